//! Editing long motions. Each edit is timed at two sizes, ten times apart: quadratic work would show as a hundredfold.

use std::hint::black_box;

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Interpolation, Key, KeyChain, Model, Motion, Pose, Symmetry, SymmetryOptions};
use bunraku_benches::{humanoid, smooth_motion};
use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};

const SIZES: [usize; 2] = [10_000, 100_000];
const KEYS_A_SECOND: f32 = 120.0;

fn key(index: usize) -> Key<Vec3> {
    let time = index as f32 / KEYS_A_SECOND;
    Key::new(time, Vec3::new(time.sin(), time.cos(), time))
}

fn chain(count: usize) -> KeyChain<Vec3> {
    KeyChain::from_keys(Interpolation::Linear, (0..count).map(key)).unwrap()
}

/// Times half way between keys, all over the chain.
fn scattered(count: usize) -> impl Iterator<Item = f32> {
    (0..).map(move |step: usize| ((step * 7919 % count) as f32 + 0.5) / KEYS_A_SECOND)
}

fn chains(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("chain");
    for count in SIZES {
        let (mut chain, mut times) = (chain(count), scattered(count));
        group.bench_function(BenchmarkId::new("sample", count), |bencher| {
            bencher.iter(|| chain.sample(times.next().unwrap()));
        });
        group.bench_function(BenchmarkId::new("insert-and-remove-one", count), |bencher| {
            bencher.iter(|| chain.set(times.next().unwrap(), Vec3::ONE).and_then(|index| chain.remove(index)).unwrap());
        });
        group.bench_function(BenchmarkId::new("insert-all-in-order", count), |bencher| {
            bencher.iter(|| {
                let mut chain = KeyChain::default();
                (0..count).map(|index| chain.insert(key(index)).unwrap()).last()
            });
        });
        let between = (0..count).map(|index| Key::new((index as f32 + 0.5) / KEYS_A_SECOND, Vec3::ONE));
        group.bench_function(BenchmarkId::new("merge-as-many-again", count), |bencher| {
            bencher.iter_batched_ref(|| chain.clone(), |chain| chain.merge(between.clone()), BatchSize::LargeInput);
        });
    }
}

fn motions(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("motion");
    group.sample_size(20);
    for count in SIZES {
        let mut motion = Motion::new("long", &humanoid(64), key(count).time).unwrap();
        motion.bone_mut(0).unwrap().translation = chain(count);
        let tenth = motion.select([0], key(count / 2).time..key(count / 2 + count / 10).time);
        assert_eq!(tenth.len(), count / 10);
        let mut model = Model::new(motion.skeleton().clone());
        let id = model.add_motion(motion.clone()).unwrap();
        let clipboard = motion.copy(&tenth);

        group.bench_function(BenchmarkId::new("move-a-tenth", count), |bencher| {
            bencher.iter(|| motion.clone().move_keys(&tenth, 1.004).unwrap());
        });
        group.bench_function(BenchmarkId::new("move-a-tenth-and-undo", count), |bencher| {
            bencher.iter(|| (model.edit(id, |motion| motion.move_keys(&tenth, 1.004)).unwrap(), model.undo()));
        });
        group.bench_function(BenchmarkId::new("paste-a-tenth", count), |bencher| {
            bencher.iter(|| motion.clone().paste(&clipboard, 1.004).unwrap());
        });
        group.bench_function(BenchmarkId::new("reduce", count), |bencher| {
            bencher.iter(|| motion.clone().reduce_keys(1e-3).unwrap());
        });
    }
}

fn mirroring(criterion: &mut Criterion) {
    let rig = humanoid(64);
    let mut options = SymmetryOptions::default();
    options.pairs = (8..36).map(|left| (left, left + 28)).collect();
    let symmetry = Symmetry::with_options(&rig, &options).unwrap();
    let (motion, mut pose) = (smooth_motion(&rig, 1), Pose::new(&rig));
    let mut group = criterion.benchmark_group("mirror");
    group.bench_function("pose", |bencher| bencher.iter(|| symmetry.mirror_pose(black_box(&mut pose)).unwrap()));
    group.bench_function("motion", |bencher| bencher.iter(|| symmetry.mirror_motion(&motion).unwrap()));
}

criterion_group!(benches, chains, motions, mirroring);
criterion_main!(benches);
