//! Each stage of a character's frame beside its plain scalar form, for 1,000 characters of 64 bones.

use std::hint::black_box;

use bunraku_anim::{Clip, Interpolation, Matrices, Pose, Transform};
use bunraku_benches::{CHARACTERS, LENGTH, Phases, Rotations, humanoid, scalar, smooth_motion, smooth_motion_with};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};

const BONES: usize = 64;

/// Times `work` for every character of the crowd, at the character's next time.
fn crowd(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, mut work: impl FnMut(usize, f32)) {
    let mut phases = Phases::new(CHARACTERS);
    group.throughput(Throughput::Elements((CHARACTERS * BONES) as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| phases.advance().iter().enumerate().for_each(|(character, &time)| work(character, time)));
    });
}

fn interpolation(criterion: &mut Criterion) {
    use Interpolation::{Cubic, Linear, Spline, Step};
    let rig = humanoid(BONES);
    let mut pose = Pose::new(&rig);
    let mut group = criterion.benchmark_group("motion");
    for (name, rotations) in [
        ("euler-step", Rotations::Euler(Step)),
        ("euler-linear", Rotations::Euler(Linear)),
        ("euler-spline", Rotations::Euler(Spline)),
        ("quaternion-step", Rotations::Quaternion(Step)),
        ("quaternion-slerp", Rotations::Quaternion(Linear)),
        ("quaternion-cubic", Rotations::Quaternion(Cubic)),
    ] {
        let motion = smooth_motion_with(&rig, 1, rotations, LENGTH, 61);
        crowd(&mut group, name, |_, time| motion.sample(time, black_box(&mut pose)).unwrap());
    }
}

fn stages(criterion: &mut Criterion) {
    let rig = humanoid(BONES);
    let motions = [1, 2].map(|seed| smooth_motion(&rig, seed));
    let clips = motions.each_ref().map(|motion| Clip::bake(motion).unwrap());
    let plain_clips = motions.each_ref().map(scalar::Clip::new);
    let [mut pose, mut other] = [(); 2].map(|()| Pose::new(&rig));
    let [mut plain, mut plain_other] = [[Transform::IDENTITY; BONES]; 2];
    let mut matrices = vec![Matrices::new(BONES); CHARACTERS];

    clips[1].sample(0.7, &mut other).unwrap();
    plain_clips[1].sample(0.7, &mut plain_other);
    scalar::local_to_model(&rig, &plain_other, &mut matrices[0]);
    let agree = other.to_model_matrices().iter().zip(matrices[0].iter()).all(|(a, b)| a.abs_diff_eq(*b, 1.5e-3));
    assert!(agree, "the clip and its scalar form differ");

    let mut group = criterion.benchmark_group("sample");
    crowd(&mut group, "clip", |_, time| clips[0].sample(time, black_box(&mut pose)).unwrap());
    crowd(&mut group, "scalar", |_, time| plain_clips[0].sample(time, black_box(&mut plain)));
    group.finish();

    let mut group = criterion.benchmark_group("blend");
    crowd(&mut group, "pose", |_, time| black_box(&mut pose).blend(&other, time / LENGTH).unwrap());
    crowd(&mut group, "scalar", |_, time| scalar::blend(black_box(&mut plain), &plain_other, time / LENGTH));
    group.finish();

    let mut group = criterion.benchmark_group("local-to-model");
    crowd(&mut group, "pose", |index, _| black_box(&pose).write_model_matrices(&mut matrices[index]).unwrap());
    crowd(&mut group, "scalar", |index, _| scalar::local_to_model(&rig, black_box(&plain), &mut matrices[index]));
    group.finish();

    let mut group = criterion.benchmark_group("frame");
    crowd(&mut group, "clip", |index, time| {
        clips[0].sample(time, &mut pose).unwrap();
        clips[1].sample(time, &mut other).unwrap();
        pose.blend(&other, 0.4).unwrap();
        pose.write_model_matrices(&mut matrices[index]).unwrap();
    });
    crowd(&mut group, "scalar", |index, time| {
        plain_clips[0].sample(time, &mut plain);
        plain_clips[1].sample(time, &mut plain_other);
        scalar::blend(&mut plain, &plain_other, 0.4);
        scalar::local_to_model(&rig, &plain, &mut matrices[index]);
    });
}

fn bake(criterion: &mut Criterion) {
    let rig = humanoid(BONES);
    let standard = smooth_motion(&rig, 1);
    let minute = smooth_motion_with(&rig, 1, Rotations::Euler(Interpolation::Linear), 60.0, 7201);
    let mut group = criterion.benchmark_group("bake");
    group.sample_size(10);
    group.bench_function("standard", |bencher| bencher.iter(|| Clip::bake(&standard).unwrap()));
    group.bench_function("minute-at-120-hz", |bencher| bencher.iter(|| Clip::bake(&minute).unwrap()));
}

criterion_group!(benches, interpolation, stages, bake);
criterion_main!(benches);
