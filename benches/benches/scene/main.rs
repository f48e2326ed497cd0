//! A scene's frame (the edits, the update, and reading what changed) beside a plain scalar hierarchy.
//!
//! `benches/peers` plays the same frames against Bevy.

#![allow(missing_docs, unreachable_pub)]

mod scalar;
mod side;
mod trees;
mod work;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

use scalar::ScalarSide;
use side::{SceneSide, Side, assert_agreement};
use trees::{NODES, Shape};
use work::Work;

fn check(work: Work, shape: Shape) {
    let (mut ours, mut scalar) = (SceneSide::default(), ScalarSide::default());
    let mut trees = work.prepare(shape, NODES / 10, &mut [&mut ours, &mut scalar]);
    let frame = work.frame(&mut trees, 1);
    frame.play(&trees, &mut ours);
    frame.play(&trees, &mut scalar);
    assert_agreement(&trees, &ours, &scalar);
}

/// Nothing is built until the benchmark runs. Where the frames reshape the scene, each sample starts from a new one.
fn frames<S: Side + Default>(work: Work, shape: Shape) -> impl FnMut(&mut criterion::Bencher) {
    let prepare = move || {
        let mut side = S::default();
        (work.prepare(shape, NODES, &mut [&mut side]), side)
    };
    let (checked, mut state) = (LazyCell::new(move || check(work, shape)), None);
    move |bencher| {
        LazyCell::force(&checked);
        state.take_if(|_| work == Work::Reparent);
        let (trees, side) = state.get_or_insert_with(prepare);
        bencher.iter_custom(|count| {
            (1..=count as usize).map(|number| work.frame(trees, number).play(trees, side)[0]).sum()
        });
    }
}

fn scene(criterion: &mut Criterion) {
    for work in Work::ALL {
        let mut group = criterion.benchmark_group(work.name());
        group.throughput(Throughput::Elements(NODES as u64)).sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
        for shape in Shape::ALL {
            group.bench_function(format!("{}/bunraku", shape.name()), frames::<SceneSide>(work, shape));
            group.bench_function(format!("{}/scalar", shape.name()), frames::<ScalarSide>(work, shape));
        }
        group.finish();
    }
}

criterion_group!(benches, scene);
criterion_main!(benches);
