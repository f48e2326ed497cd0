//! Checks every probe of `hud.json` in the folder named by `BUNRAKU_CORPUS`, whose answers are Chromium's.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use bunraku_layout::{Hud, Object, ObjectId, Param, Region, Viewport};
use serde_json::Value;

fn numbers<const N: usize>(value: &Value) -> [f32; N] {
    serde_json::from_value::<Vec<f32>>(value.clone()).unwrap().try_into().unwrap()
}

fn object(case: &Value) -> Object {
    let shape = if let Some(polygon) = case["polygon"].as_array() {
        Region::polygon(&polygon.iter().map(numbers::<2>).collect::<Vec<_>>()).unwrap()
    } else {
        let [x, y, width, height] = numbers(&case["rect"]);
        Region::rect(x, y, width, height)
    };
    let param = Param::from_translation(numbers::<2>(&case["translation"]))
        .with_rotation_degrees(case["rotation_degrees"].as_f64().unwrap() as f32)
        .with_scale(numbers::<2>(&case["scale"]));
    let region = shape.with_pivot(numbers::<2>(&case["pivot"]));
    let mut object = Object::new(region).with_param(param);
    object.clipping = case["clip"].as_bool().unwrap();
    object
}

#[test]
fn every_probe_hits_what_chromium_hits() {
    let Some(folder) = std::env::var_os("BUNRAKU_CORPUS") else {
        // Written past the test harness, which hides what a passing test prints.
        return std::io::stderr().write_all(b"skipped hud.json: BUNRAKU_CORPUS is not set\n").unwrap();
    };
    // Cargo runs tests in the package's folder; a relative path is meant from the workspace's.
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join("hud.json");
    let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let corpus: Value = serde_json::from_slice(&bytes).unwrap();

    let mut probes = 0;
    for (number, scene) in corpus["scenes"].as_array().unwrap().iter().enumerate() {
        let mut hud = Hud::new(Viewport::new(numbers::<2>(&corpus["viewport"]))).unwrap();
        let mut ids: HashMap<u64, ObjectId> = HashMap::new();
        for case in scene["objects"].as_array().unwrap() {
            let parent = case["parent"].as_u64().map(|parent| ids[&parent]);
            ids.insert(case["id"].as_u64().unwrap(), hud.add(parent, object(case)).unwrap());
        }
        for probe in scene["probes"].as_array().unwrap() {
            let expected = probe["hit"].as_u64().map(|hit| ids[&hit]);
            assert_eq!(hud.hit_test(numbers::<2>(&probe["point"])), expected, "scene {number}, probe {probe}");
            probes += 1;
        }
    }
    assert!(probes > 0, "{} has no probes", path.display());
    println!("{probes} probes agree");
}
