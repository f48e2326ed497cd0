//! Checks every case of `euler.json` and `nearest.json` in the folder named by `BUNRAKU_CORPUS`.

use std::io::Write;
use std::path::PathBuf;

use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::{Euler, EulerOrder, simd};
use serde_json::Value;

const QUAT_TOLERANCE: f32 = 2e-6;
const DEGREES_TOLERANCE: f32 = 2e-3;

/// Returns no cases only when the variable is unset.
fn cases(file: &str) -> Vec<Value> {
    let Some(folder) = std::env::var_os("BUNRAKU_CORPUS") else {
        // Written past the test harness, which hides what a passing test prints.
        std::io::stderr().write_all(format!("skipped {file}: BUNRAKU_CORPUS is not set\n").as_bytes()).unwrap();
        return Vec::new();
    };
    // Cargo runs tests in the package's folder; a relative path is meant from the workspace's.
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(file);
    let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let cases: Vec<Value> = serde_json::from_slice(&bytes).unwrap();
    assert!(!cases.is_empty(), "{} has no cases", path.display());
    cases
}

fn numbers(case: &Value, field: &str) -> Vec<f32> {
    serde_json::from_value(case[field].clone()).unwrap()
}

fn angles(case: &Value, field: &str) -> Euler {
    let order = EulerOrder::ALL.into_iter().find(|order| case["order"] == order.to_string()).unwrap();
    Euler::from_degrees(Vec3::from_slice(&numbers(case, field)), order)
}

fn rotation(case: &Value) -> Quat {
    Quat::from_slice(&numbers(case, "quat"))
}

fn assert_rotation(found: Euler, case: &Value) {
    let matches = |expected| found.to_quat().abs_diff_eq(expected, QUAT_TOLERANCE);
    assert!(matches(rotation(case)) || matches(-rotation(case)), "{found:?} for {case}");
}

fn assert_angles(found: Euler, case: &Value, field: &str) {
    assert!(found.degrees.abs_diff_eq(angles(case, field).degrees, DEGREES_TOLERANCE), "{found:?} for {case}");
}

#[test]
fn conversions_match_the_corpus() {
    for case in &cases("euler.json") {
        let given = angles(case, "degrees");
        let found = Euler::from_quat(rotation(case), given.order);
        assert_rotation(given, case);
        assert_rotation(found, case);
        if case["principal"] == true {
            assert_angles(found, case, "degrees");
        }
    }
}

#[test]
fn nearest_angles_match_the_corpus() {
    let cases = cases("nearest.json");
    let previous: Vec<Euler> = cases.iter().map(|case| angles(case, "previous_degrees")).collect();
    let rotations: Vec<Quat> = cases.iter().map(rotation).collect();
    for (case, previous) in cases.iter().zip(&previous) {
        assert_angles(previous.nearest(rotation(case)), case, "nearest_degrees");
    }
    for level in simd::levels() {
        let mut found = previous.clone();
        bunraku_math::nearest_euler(level, &mut found, &rotations);
        cases.iter().zip(found).for_each(|(case, found)| assert_angles(found, case, "nearest_degrees"));
    }
}
