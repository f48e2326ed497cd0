//! Feet that stay planted between legs of different proportions.

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::{
    BoneMap, Interpolation, Key, KeyChain, LoopMode, Motion, Pose, RetargetOptions, RotationChain, Skeleton, TwoBoneIk,
};

use crate::moving::long_legged;
use crate::rigs::*;

const FRAMES: usize = 60;
/// The way gone in the one second of a cycle, and the share of it for which a foot is down.
const STRIDE: f32 = 0.9;
const STANCE: f32 = 0.6;

/// The left foot comes down at 0 and the right at 0.5. On the spot, the ground goes backwards.
fn walk(on_the_spot: bool) -> Motion {
    let skeleton = Rig::new(0).build();
    let poses: Vec<Pose> =
        (0..=FRAMES).map(|frame| walking(&skeleton, frame as f32 / FRAMES as f32, on_the_spot)).collect();
    let mut motion = Motion::empty("walk", &skeleton, 1.0).unwrap();
    motion.set_loop_mode(LoopMode::Loop);
    for bone in 0..COUNT {
        let locals =
            poses.iter().enumerate().map(|(frame, pose)| (frame as f32 / FRAMES as f32, pose.local(bone).unwrap()));
        let chains = motion.bone_mut(bone).unwrap();
        chains.translation = keys(
            Interpolation::Linear,
            &locals.clone().map(|(time, local)| (time, local.translation)).collect::<Vec<_>>(),
        );
        let turns = locals.map(|(time, local)| Key::new(time, local.rotation));
        chains.rotation = RotationChain::Quaternion(KeyChain::from_keys(Interpolation::Linear, turns).unwrap());
    }
    motion
}

fn walking(skeleton: &Skeleton, time: f32, on_the_spot: bool) -> Pose {
    let (mut pose, gone) = (Pose::new(skeleton), if on_the_spot { 0.0 } else { STRIDE * time });
    let mut hips = pose.local(HIPS).unwrap();
    hips.translation += vec3(0.0, -0.07, gone);
    hips.rotation = Quat::from_rotation_y(0.15 * (time * std::f32::consts::TAU).cos());
    pose.set_local(HIPS, hips).unwrap();
    for (shift, phase, x) in [(0, time % 1.0, 0.1), (RIGHT, (time + 0.5) % 1.0, -0.1)] {
        let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
        let ahead = STRIDE * (STANCE / 2.0 - phase + swing * swing * (3.0 - 2.0 * swing));
        let ankle = vec3(x, 0.1 + 0.4 * swing * (1.0 - swing), gone + ahead);
        let leg = TwoBoneIk::new(skeleton, [THIGH, SHIN, FOOT].map(|bone| bone + shift)).unwrap();
        leg.solve_with_rotation(&mut pose, ankle, Quat::IDENTITY, Some(vec3(x, 0.5, gone + 5.0)), 1.0).unwrap();
    }
    pose
}

fn retarget(motion: &Motion, target: &Rig, plant_feet: bool) -> Motion {
    let mut options = RetargetOptions::default();
    options.plant_feet = plant_feet;
    let map = BoneMap::detect(motion.skeleton(), &target.build_with(scattered_axes(2))).unwrap();
    map.retarget_with(motion, &options).unwrap()
}

/// Returns the farthest that the left ankle or toe leaves a steady line while the foot is down. The line's speed is
/// zero, unless the motion is on the spot.
fn slide(motion: &Motion, on_the_spot: bool) -> f32 {
    let frames: Vec<_> = (2..=58).map(|step| joints(motion, step as f32 / 100.0)).collect();
    let carried = (frames[56][FOOT] - frames[0][FOOT]) * Vec3::Z * f32::from(on_the_spot);
    let miss = |step: usize, bone: usize| frames[step][bone].distance(frames[0][bone] + carried * step as f32 / 56.0);
    (0..frames.len()).map(|step| miss(step, FOOT).max(miss(step, TOE))).fold(0.0, f32::max)
}

/// Wide hips, and short shins over high ankles.
fn stocky() -> Rig {
    Rig::new(1).placed(|at| vec3(at.x * 2.5, if at.y == 0.1 { 0.25 } else { at.y }, at.z))
}

#[test]
fn a_planted_foot_stays_within_a_thousandth_of_the_leg() {
    let loose_feet = stocky().with_above(HIPS, "Root", Vec3::ZERO).with_parent(FOOT, COUNT);
    for target in [long_legged(3), stocky(), loose_feet] {
        for on_the_spot in [false, true] {
            let (motion, leg) = (walk(on_the_spot), target.0[THIGH].2.y - target.0[FOOT].2.y);
            assert!(slide(&retarget(&motion, &target, false), on_the_spot) > 0.01 * leg);
            let slide = slide(&retarget(&motion, &target, true), on_the_spot);
            assert!(slide < 0.001 * leg, "{slide} on the spot: {on_the_spot}");
        }
    }
}

#[test]
fn a_loop_stays_closed_and_its_feet_on_the_ground_and_its_knees_forwards() {
    let planted = retarget(&walk(true), &stocky(), true);
    for (first, last) in joints(&planted, 0.0).into_iter().zip(joints(&planted, 1.0)) {
        assert!(first.distance(last) < 1e-3, "{first} and {last}");
    }
    assert!((joints(&planted, 0.3)[FOOT].y - 0.25).abs() < 2e-3);
    for joints in times().map(|time| joints(&planted, time)) {
        assert!(joints[TOE].y > 0.015 && joints[SHIN].z > joints[THIGH].lerp(joints[FOOT], 0.6).z);
    }
}

#[test]
fn a_single_pose_is_left_as_it_is_and_a_rig_without_legs_is_refused() {
    let mut still = walk(false);
    still.set_length(0.0).unwrap();
    assert_eq!(retarget(&still, &stocky(), true), retarget(&still, &stocky(), false));

    let (motion, mut options) = (walk(false), RetargetOptions::default());
    options.plant_feet = true;
    let mut map = BoneMap::detect(motion.skeleton(), &stocky().build()).unwrap();
    map.remove(SHIN);
    assert!(map.retarget_with(&motion, &options).unwrap_err().to_string().contains("both legs"));
}
