use std::f32::consts::TAU;

use bunraku_anim::{Error, Event, Interpolation, Key, KeyChain, Motion, RotationChain, Skeleton, Symmetry, Track};
use bunraku_math::glam::{Vec3, vec3};

use super::gait::{Foot, Gait, Posture};
use super::rig::*;

const WALK: Gait = Gait {
    seconds: 1.0,
    stride: 1.2,
    landing: [0.075, 0.29],
    stance: [0.1, 0.3, 0.6],
    pitch: [-16.0, 50.0],
    lift: 0.05,
    hips: [0.02, 0.015, 0.0],
    sway: 0.018,
    lean: 3.0,
    twist: 6.0,
    arm_swing: 17.0,
    elbow_bend: 20.0,
};

const RUN: Gait = Gait {
    seconds: 0.7,
    stride: 2.4,
    landing: [0.06, 0.28],
    stance: [0.05, 0.125, 0.3],
    pitch: [-10.0, 52.0],
    lift: 0.3,
    hips: [0.055, 0.035, 0.13],
    sway: 0.008,
    lean: 12.0,
    twist: 9.0,
    arm_swing: 38.0,
    elbow_bend: 92.0,
};

/// Enough that, between keys, a planted foot strays by about a millimetre.
const STEPS_A_CYCLE: usize = 40;

pub(super) fn idle(skeleton: &Skeleton) -> Result<Motion, Error> {
    let postures = (0..=12).map(|step| (step as f32 / 4.0, standing((step % 12) as f32 / 12.0)));
    record(Motion::new("idle", skeleton, 3.0)?, Interpolation::Spline, postures)
}

pub(super) fn walk(skeleton: &Skeleton) -> Result<Motion, Error> {
    cycle("walk", skeleton, &WALK)
}

pub(super) fn run(skeleton: &Skeleton) -> Result<Motion, Error> {
    cycle("run", skeleton, &RUN)
}

pub(super) fn wave(skeleton: &Skeleton) -> Result<Motion, Error> {
    const SECONDS: f32 = 2.4;
    // The time, how far the arm is raised, and how far the hand is swung outwards.
    #[rustfmt::skip]
    const BEATS: [[f32; 3]; 10] = [
        [0.0, 0.0, 0.0], [0.05, 0.0, 0.0], [0.55, 1.0, -1.0], [0.8, 1.0, 1.0], [1.05, 1.0, -1.0],
        [1.3, 1.0, 1.0], [1.55, 1.0, -1.0], [1.8, 0.95, 0.6], [2.3, 0.0, 0.0], [SECONDS, 0.0, 0.0],
    ];
    let postures = BEATS.map(|[time, raised, outwards]| {
        let mut posture = standing((time / SECONDS).fract());
        // Written for the left arm. With the upper arm out and turned over, the elbow bends upwards.
        let arm = [
            (SHOULDER, vec3(0.0, 0.0, 10.0)),
            (UPPER_ARM, vec3(-88.0 + 4.0 * outwards, 62.0, -12.0)),
            (FOREARM, vec3(-70.0 + 22.0 * outwards, 0.0, 0.0)),
            (HAND, vec3(16.0 * outwards, 0.0, 0.0)),
        ];
        for (bone, degrees) in arm {
            posture.set(Side::Right, bone, posture.degrees[bone].lerp(degrees, raised));
        }
        posture.degrees[CHEST] += vec3(-2.0, 0.0, -4.0) * raised;
        posture.degrees[HEAD] += vec3(-3.0, 0.0, 7.0) * raised;
        (time, posture)
    });
    record(Motion::new("wave", skeleton, SECONDS)?, Interpolation::Spline, postures)
}

/// One breath, while the weight shifts to one foot and to the other.
fn standing(phase: f32) -> Posture {
    let (lean, breath) = ((phase * TAU).sin(), 0.5 - 0.5 * (phase * TAU).cos());
    let mut posture = Posture::new(vec3(0.014 * lean, -0.009 + 0.003 * breath, 0.0), Vec3::Z * 1.2 * lean);
    posture.degrees[SPINE] = vec3(1.5 - breath, 0.0, -1.2 * lean);
    posture.degrees[CHEST] = vec3(1.0 - 3.0 * breath, 1.5 * lean, -0.6 * lean);
    posture.degrees[HEAD] = vec3(2.0 * breath - 1.0, 6.0 * lean, 0.0);
    for side in Side::BOTH {
        posture.set(side, SHOULDER, Vec3::Z * 2.5 * breath);
        posture.set(side, UPPER_ARM, vec3(2.0 + 2.0 * breath, 0.0, -1.5 * breath));
        posture.set(side, FOREARM, Vec3::X * (-12.0 - 3.0 * breath));
        posture.set(side, HAND, Vec3::Z * -6.0);
        posture.place_foot(side, Foot::planted(0.105, 0.0, 0.0));
    }
    posture
}

/// Keys both sides over half the cycle, and pastes the symmetric copy of all that as the other half.
fn cycle(name: &str, skeleton: &Skeleton, gait: &Gait) -> Result<Motion, Error> {
    let phases = (0..=STEPS_A_CYCLE / 2).map(|step| step as f32 / STEPS_A_CYCLE as f32);
    let postures = phases.map(|phase| (phase * gait.seconds, gait.posture(phase)));
    let mut motion = record(Motion::new(name, skeleton, gait.seconds)?, Interpolation::Linear, postures)?;

    let keyed = (HIPS..BONE_COUNT).map(Track::Rotation).chain([Track::Translation(HIPS)]);
    let other_half = motion.copy_symmetric(&motion.select_tracks(keyed, ..), &Symmetry::new(skeleton))?;
    motion.paste(&other_half, gait.seconds / 2.0)?;

    let travel = [Key::new(0.0, Vec3::ZERO), Key::new(gait.seconds, Vec3::Z * gait.stride)];
    motion.bone_mut(ROOT)?.translation = KeyChain::from_keys(Interpolation::Linear, travel)?;
    for (side, time) in [(Side::Left, 0.0), (Side::Right, gait.seconds / 2.0)] {
        motion.add_event(Event::point(format!("step{}", side.suffix()), time))?;
    }
    Ok(motion)
}

/// Keys every bone but the root at each of the times.
fn record(
    mut motion: Motion,
    interpolation: Interpolation,
    postures: impl IntoIterator<Item = (f32, Posture)>,
) -> Result<Motion, Error> {
    let postures: Vec<_> = postures.into_iter().collect();
    let chain = |value: &dyn Fn(&Posture) -> Vec3| {
        KeyChain::from_keys(interpolation, postures.iter().map(|(time, posture)| Key::new(*time, value(posture))))
    };
    motion.bone_mut(HIPS)?.translation = chain(&|posture| posture.hips)?;
    for bone in HIPS..BONE_COUNT {
        if let RotationChain::Euler(euler) = &mut motion.bone_mut(bone)?.rotation {
            euler.degrees = chain(&|posture| posture.degrees[bone])?;
        }
    }
    Ok(motion)
}
