//! Rigs, clips and measures that the tests of playback share.
#![allow(dead_code, reason = "each test target uses a part")]

use std::f32::consts::TAU;

use bunraku_anim::glam::{Quat, Vec3, vec3};
#[allow(unused_imports, reason = "each test target uses a part")]
pub(crate) use bunraku_anim::strategies::{rotations, vectors};
use bunraku_anim::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) const FRAME: f64 = 1.0 / 60.0;

pub(crate) const ROOT: usize = 0;
pub(crate) const HIPS: usize = 1;
pub(crate) const SPINE: usize = 2;
pub(crate) const HEAD: usize = 3;
pub(crate) const LEGS: [[usize; 3]; 2] = [[4, 5, 6], [7, 8, 9]];
pub(crate) const LEG_LENGTH: f32 = 0.9;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 256, ..Config::default() }
}

/// Stands on y = 0 and faces +z. Channel 0 belongs to the head, and channel 1 to no bone.
pub(crate) fn biped() -> Skeleton {
    let bone = |parent, x, y| Bone::new("", parent, Transform::from_translation(vec3(x, y, 0.0)));
    let mut bones = vec![bone(None, 0.0, 0.0), bone(Some(ROOT), 0.0, 1.0), bone(Some(HIPS), 0.0, 0.2)];
    bones.push(bone(Some(SPINE), 0.0, 0.4));
    for ([hip, knee, _], x) in LEGS.into_iter().zip([0.1, -0.1]) {
        bones.extend([bone(Some(HIPS), x, 0.0), bone(Some(hip), 0.0, -0.45), bone(Some(knee), 0.0, -0.45)]);
    }
    let mut smile = Channel::new("smile", 0.0);
    smile.bone = Some(HEAD);
    Skeleton::with_channels(bones, [smile, Channel::new("noise", 0.5)]).unwrap()
}

/// Returns linear keys at 61 phases from 0 to 1.
pub(crate) fn chain<T: KeyValue>(length: f32, value: impl Fn(f32) -> T) -> KeyChain<T> {
    let keys = (0..=60).map(|key| key as f32 / 60.0).map(|phase| Key::new(phase * length, value(phase)));
    KeyChain::from_keys(Interpolation::Linear, keys).unwrap()
}

pub(crate) fn bake(mut motion: Motion, events: &[Event]) -> Clip {
    events.iter().for_each(|event| _ = motion.add_event(event.clone()).unwrap());
    Clip::bake(&motion).unwrap()
}

/// Returns a loop in which nothing moves but channel 0, which tells the phase.
pub(crate) fn timer(length: f32, events: &[Event]) -> Clip {
    let mut motion = Motion::empty("timer", &biped(), length).unwrap();
    let keys = [Key::new(0.0, 0.0), Key::new(length, 1.0)];
    *motion.channel_mut(0).unwrap() = KeyChain::from_keys(Interpolation::Linear, keys).unwrap();
    bake(motion, events)
}

/// Returns a smooth loop of every bone but the root, and of a channel. Each seed gives another.
pub(crate) fn dance(seed: u8, length: f32, events: &[Event]) -> Clip {
    let skeleton = biped();
    let mut motion = Motion::empty("dance", &skeleton, length).unwrap();
    let seed = f32::from(seed);
    for bone in 1..skeleton.bones().len() {
        let wave = |phase: f32| (vec3(1.0, 2.3, 4.1) * (seed + bone as f32) + phase * TAU).map(f32::sin);
        let chains = motion.bone_mut(bone).unwrap();
        chains.rotation = RotationChain::Quaternion(chain(length, |phase| Quat::from_scaled_axis(wave(phase) * 0.5)));
        chains.translation = chain(length, |phase| skeleton.bones()[bone].rest.translation + wave(phase) * 0.05);
    }
    *motion.channel_mut(1).unwrap() = chain(length, |phase| (seed + phase * TAU).sin());
    bake(motion, events)
}

/// Returns a cycle whose root travels `stride` along z, with each foot down for the part `stance` of it.
pub(crate) fn gait(length: f32, stride: f32, stance: f32) -> Clip {
    let skeleton = biped();
    let posed = |phase: f32| {
        let mut pose = Pose::new(&skeleton);
        pose.set_local(HIPS, Transform::from_translation(Vec3::Y * 0.88)).unwrap();
        for (leg, (x, shift)) in LEGS.into_iter().zip([(0.1, 0.0), (-0.1, 0.5)]) {
            let phase = (phase + shift).fract();
            let swing = ((phase - stance) / (1.0 - stance)).max(0.0);
            let z = stride * (stance / 2.0 - phase + Ease::SmoothStep.apply(swing));
            let ankle = vec3(x, 0.1 + 0.15 * (swing * TAU / 2.0).sin(), z);
            TwoBoneIk::new(&skeleton, leg).unwrap().solve(&mut pose, ankle, Some(vec3(x, 0.5, 9.0)), 1.0).unwrap();
        }
        pose
    };
    let mut motion = Motion::empty("gait", &skeleton, length).unwrap();
    motion.bone_mut(ROOT).unwrap().translation = chain(length, |phase| Vec3::Z * stride * phase);
    motion.bone_mut(HIPS).unwrap().translation = chain(length, |_| Vec3::Y * 0.88);
    for bone in LEGS.into_iter().flatten() {
        let rotation = |phase| posed(phase).local(bone).unwrap().rotation;
        motion.bone_mut(bone).unwrap().rotation = RotationChain::Quaternion(chain(length, rotation));
    }
    bake(motion, &[Event::point("left", 0.0), Event::point("right", length / 2.0)])
}

pub(crate) fn sampled(clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(time, &mut pose).unwrap();
    pose
}

pub(crate) fn position(pose: &Pose, bone: usize) -> Vec3 {
    pose.model_matrix(bone).unwrap().w_axis.truncate()
}

/// Returns every entry of the model matrices, and the channels.
pub(crate) fn numbers(pose: &Pose) -> Vec<f32> {
    let numbers = [pose.to_model_matrices().as_arrays().as_flattened(), pose.channels()].concat();
    assert!(numbers.iter().all(|number| number.is_finite()), "{pose:?} is not finite");
    numbers
}

/// Returns the largest difference between those numbers.
pub(crate) fn difference(a: &Pose, b: &Pose) -> f32 {
    numbers(a).iter().zip(numbers(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

pub(crate) fn loop_mode() -> impl Strategy<Value = LoopMode> {
    prop::sample::select(&[LoopMode::Once, LoopMode::Loop, LoopMode::PingPong][..])
}

/// Steps in seconds, each a whole number of ticks: zero, frames, tenths, whole laps of 1.1 s, or anything.
pub(crate) fn steps() -> impl Strategy<Value = Vec<f64>> {
    const SECOND: u64 = Playhead::TICKS_PER_SECOND;
    let multiples = |unit: u64, most: u64| (0..most).prop_map(move |count| count * unit);
    let ticks =
        prop_oneof![multiples(SECOND / 60, 3), multiples(SECOND / 10, 12), multiples(SECOND / 10 * 11, 4), 0..SECOND];
    prop::collection::vec(ticks.prop_map(|ticks| ticks as f64 / SECOND as f64), 1..24)
}
