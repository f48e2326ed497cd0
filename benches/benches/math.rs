//! Euler conversion, beside glam's scalar forms.

use std::hint::black_box;
use std::time::Duration;

use bunraku_math::glam::{EulerRot, Quat, Vec3};
use bunraku_math::{Euler, EulerOrder};
use criterion::{Criterion, Throughput};

const COUNT: usize = 1024;

/// Angles over two turns, each moved by a few degrees from one frame to the next.
fn frame(number: usize) -> Vec<Euler> {
    let angles = |index: usize| Vec3::new(1.3, 2.9, 4.7).map(|rate| 360.0 * (rate * index as f32).sin());
    (0..COUNT).map(|index| Euler::from_degrees(angles(index) + 3.0 * number as f32, EulerOrder::Zxy)).collect()
}

fn fill<T: Copy, U>(output: &mut [U], input: &[T], convert: impl Fn(T) -> U) {
    for (output, &input) in output.iter_mut().zip(black_box(input)) {
        *output = convert(input);
    }
    black_box(output);
}

fn glam_to_euler(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z)
}

fn glam_from_euler(angles: Euler) -> Quat {
    let radians = angles.to_radians();
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

fn main() {
    let frames = [0, 1].map(|number| frame(number).into_iter().map(Euler::to_quat).collect::<Vec<_>>());
    let (mut angles, mut radians, mut rotations) = (frame(0), vec![Vec3::ZERO; COUNT], frames[0].clone());
    Euler::nearest_slice(&mut angles, &frames[1]).unwrap();
    for (&found, &rotation) in angles.iter().zip(&frames[1]) {
        let theirs = glam_from_euler(Euler::from_radians(glam_to_euler(rotation), found.order));
        assert!(found.to_quat().dot(theirs).abs() > 0.9999, "the two sides disagree");
    }

    let criterion = Criterion::default().warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    let mut group = criterion.benchmark_group("quat-to-euler");
    group.throughput(Throughput::Elements(COUNT as u64));
    let mut upcoming = frames.iter().cycle();
    let mut next = || upcoming.next().unwrap();
    group.bench_function("glam", |bencher| bencher.iter(|| fill(&mut radians, next(), glam_to_euler)));
    group.bench_function("nearest-slice", |bencher| {
        bencher.iter(|| Euler::nearest_slice(black_box(&mut angles), next()))
    });
    group.bench_function("nearest", |bencher| {
        bencher.iter(|| black_box(&mut angles).iter_mut().zip(next()).for_each(|(old, &new)| *old = old.nearest(new)));
    });
    group.bench_function("from-quat", |bencher| {
        bencher.iter(|| fill(&mut angles, next(), |rotation| Euler::from_quat(rotation, EulerOrder::Zxy)));
    });
    group.finish();

    let mut group = criterion.benchmark_group("euler-to-quat");
    group.throughput(Throughput::Elements(COUNT as u64));
    group.bench_function("glam", |bencher| bencher.iter(|| fill(&mut rotations, &angles, glam_from_euler)));
    group.bench_function("to-quat", |bencher| bencher.iter(|| fill(&mut rotations, &angles, Euler::to_quat)));
    group.finish();
    criterion.final_summary();
}
