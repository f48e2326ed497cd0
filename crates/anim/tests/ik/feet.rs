use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

fn hills(point: Vec3) -> Ground {
    let height = 0.2 * (1.3 * point.z).sin() + 0.15 * point.x;
    Ground::new(height, vec3(-0.15, 1.0, -0.26 * (1.3 * point.z).cos()))
}

fn planter() -> FootPlanter {
    FootPlanter::new(&biped(), HIPS, &LEGS).unwrap()
}

/// What one ankle did in a walk, in metres.
#[derive(Default)]
struct Record {
    frames_planted: usize,
    /// The farthest from where it was planted.
    slide: f32,
    /// The most that it was off its standing height while planted.
    hover: f32,
    /// The longest move in a frame.
    fastest: f32,
}

/// Walks for ten seconds, with the body going `pace` times as far as the root motion says.
fn walk(weight: f32, pace: f32, ground: fn(Vec3) -> Ground) -> Record {
    let (walk, run) = (gait(1.1, 1.1, 0.6), gait(0.7, 1.7, 0.4));
    let (mut animator, mut feet, mut record) = (Animator::new(&biped()), planter(), Record::default());
    animator.set_root_motion(Some(RootMotion::new(&biped(), ROOT).unwrap())).unwrap();
    animator.set_blend_point(weight).unwrap();
    let space = BlendSpace::with_markers([(0.0, &walk), (1.0, &run)], &["left", "right"]).unwrap();
    animator.play_blend(&space, Fade::NONE).unwrap();

    let (mut place, mut planted_at, mut last) = (Transform::from_rotation(Quat::from_rotation_y(0.4)), None, None);
    for _ in 0..600 {
        let stand = |pose: &mut Pose, travel: Transform| {
            place = place * Transform { translation: travel.translation * pace, ..travel };
            place.translation.y = ground(place.translation).height;
            feet.plant(pose, place, FRAME, |point| Some(ground(point)))
        };
        animator.update_with(FRAME, stand).unwrap();
        let ankle = place.transform_point(position(animator.pose(), LEGS[0][2]));
        record.fastest = record.fastest.max(last.replace(ankle).map_or(0.0, |last| ankle.distance(last)));
        planted_at = feet.is_planted(0).then(|| planted_at.unwrap_or(ankle));
        if let Some(planted_at) = planted_at {
            record.frames_planted += 1;
            record.slide = record.slide.max((ankle - planted_at).with_y(0.0).length());
            record.hover = record.hover.max((ankle.y - ground(ankle).height - 0.1).abs());
        }
    }
    record
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_planted_foot_slides_under_a_hundredth_of_the_leg_at_any_blend_and_pace(
        weight in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0f32], pace in 0.8..1.2f32,
    ) {
        let record = walk(weight, pace, hills);
        prop_assert!(record.frames_planted > 200, "planted for {} frames", record.frames_planted);
        prop_assert!(record.slide < 0.01 * LEG_LENGTH, "slid {}", record.slide);
        prop_assert!(record.hover < 0.06 * LEG_LENGTH, "hovered {}", record.hover);
    }

    #[test]
    fn feet_stand_on_a_slope_under_a_turned_and_scaled_armature(
        turn in rotations(), size in 0.01..5.0f32, mirror: bool, slope in -0.5..0.5f32, world_size in 0.5..2.0f32,
    ) {
        let armature = Transform { rotation: turn, scale: vec3(if mirror { -size } else { size }, size, size), ..Transform::IDENTITY };
        let mut bones = biped().bones().to_vec();
        bones[HIPS].rest = Transform::from_mat4(armature.to_mat4().inverse() * bones[HIPS].rest.to_mat4());
        bones[ROOT].rest = armature;
        let skeleton = Skeleton::new(bones).unwrap();
        let (mut pose, normal) = (Pose::new(&skeleton), vec3(-slope, 1.0, 0.0).normalize());
        let place = Transform { translation: Vec3::Z * 3.0, ..Transform::from_scale(Vec3::splat(world_size)) };
        let mut feet = FootPlanter::new(&skeleton, HIPS, &LEGS).unwrap();
        feet.plant(&mut pose, place, FRAME, |point| Some(Ground::new(slope * point.x, normal))).unwrap();

        for [_, knee, ankle] in LEGS {
            let foot = place.to_mat4() * pose.model_matrix(ankle).unwrap();
            prop_assert!((foot.w_axis.truncate().dot(normal) / world_size - 0.1).abs() < 1e-4);
            prop_assert!(foot.y_axis.truncate().normalize().distance(normal) < 1e-4);
            prop_assert!(position(&pose, knee).z > -1e-3);
        }
        prop_assert!(position(&pose, HIPS).y < 1.0 - 0.099 * slope.abs());
    }
}

#[test]
fn a_foot_takes_stairs_without_a_jump() {
    let flat = walk(0.0, 1.0, |_| Ground::new(0.0, Vec3::Y));
    let stairs = walk(0.0, 1.0, |point| Ground::new(0.18 * (point.z / 0.507 + 0.9).floor(), Vec3::Y));
    assert!(stairs.fastest < 2.0 * flat.fastest && stairs.slide < 0.01 * LEG_LENGTH);
}

#[test]
fn level_ground_no_ground_and_a_weight_of_zero_leave_the_pose_alone() {
    let walking = sampled(&gait(1.0, 1.0, 0.6), 0.2);
    let level = |height| Some(Ground::new(height, Vec3::Y));
    for (ground, weight) in
        [(level(0.0), 1.0), (None, 1.0), (level(-9.0), 1.0), (level(f32::NAN), 1.0), (level(0.2), 0.0)]
    {
        let (mut pose, mut feet) = (walking.clone(), planter());
        feet.set_weight(weight).unwrap();
        feet.plant(&mut pose, Transform::IDENTITY, FRAME, |_| ground).unwrap();
        assert!(difference(&pose, &walking) < 1e-5);
    }
}

#[test]
fn a_foot_that_is_said_to_be_in_contact_is_held_until_a_reset() {
    let mut feet = planter();
    feet.set_contact(0, Some(true)).unwrap();
    let stand = |feet: &mut FootPlanter, z: f32| {
        let (mut pose, place) = (Pose::new(&biped()), Transform::from_translation(Vec3::Z * z));
        feet.plant(&mut pose, place, FRAME, |_| Some(Ground::new(0.0, Vec3::Y))).unwrap();
        LEGS.map(|leg| place.transform_point(position(&pose, leg[2])).z)
    };
    stand(&mut feet, 0.0);
    let [held, free] = stand(&mut feet, 0.2);
    assert!(held.abs() < 1e-5 && (free - 0.2).abs() < 1e-5);
    feet.reset();
    assert!((stand(&mut feet, 5.0)[0] - 5.0).abs() < 1e-5);
}

#[test]
fn a_foot_that_rolls_over_its_toe_is_held_there() {
    let ([_, _, ankle], toe) = (LEGS[0], biped().bones().len());
    let mut bones = biped().bones().to_vec();
    bones.push(Bone::new("", Some(ankle), Transform::from_translation(vec3(0.0, -0.08, 0.15))));
    let skeleton = Skeleton::new(bones).unwrap();
    let (mut feet, mut first) = (FootPlanter::new(&skeleton, HIPS, &LEGS).unwrap(), None);
    feet.set_contact(0, Some(true)).unwrap();
    for frame in 0..30u8 {
        // The heel rises, while the whole body drifts up a slope.
        let (mut pose, pitch) = (Pose::new(&skeleton), Quat::from_rotation_x(f32::from(frame) * 0.02));
        let hips = position(&pose, HIPS) + skeleton.bones()[toe].rest.translation
            - pitch * skeleton.bones()[toe].rest.translation;
        pose.set_local(HIPS, Transform::from_translation(hips)).unwrap();
        pose.set_local(ankle, Transform { rotation: pitch, ..skeleton.bones()[ankle].rest }).unwrap();
        let place = Transform::from_translation(vec3(0.0, 0.2, 1.0) * 0.004 * f32::from(frame));
        feet.plant(&mut pose, place, FRAME, |at| Some(Ground::new(0.2 * at.z, vec3(0.0, 1.0, -0.2)))).unwrap();
        let at = place.transform_point(position(&pose, toe));
        assert!(at.distance(*first.get_or_insert(at)) < 0.01 * LEG_LENGTH);
    }
}

#[test]
fn bad_input_is_refused() {
    let (mut pose, mut feet) = (Pose::new(&biped()), planter());
    assert!(FootPlanter::new(&biped(), SPINE, &LEGS).is_err() && feet.set_contact(2, None).is_err());
    for (place, step) in [
        (Transform::from_scale(Vec3::ZERO), FRAME),
        (Transform::from_translation(Vec3::NAN), FRAME),
        (Transform::IDENTITY, -1.0),
    ] {
        assert!(feet.plant(&mut pose, place, step, |point| Some(hills(point))).is_err());
    }
    assert_eq!(pose, Pose::new(&biped()));
}

/// Stands the left foot on a step, with its knee turned, and returns the pose.
fn on_a_step(feet: &mut FootPlanter, knee_degrees: f32, height: f32) -> Pose {
    let (mut pose, knee) = (Pose::new(&biped()), LEGS[0][1]);
    let rotation = Quat::from_rotation_x(knee_degrees.to_radians());
    pose.set_local(knee, Transform { rotation, ..biped().bones()[knee].rest }).unwrap();
    feet.reset();
    let step = |point: Vec3| Some(Ground::new(if point.x > 0.0 { height } else { 0.0 }, Vec3::Y));
    feet.plant(&mut pose, Transform::IDENTITY, FRAME, step).unwrap();
    pose
}

#[test]
fn an_overstretched_knee_bends_forwards_on_a_step_and_is_left_alone_on_level_ground() {
    for degrees in [-5.0, -10.0, -30.0f32] {
        assert!(position(&on_a_step(&mut planter(), degrees, 0.2), LEGS[0][1]).z > 0.2);
        let level = on_a_step(&mut planter(), degrees, 0.0).local(LEGS[0][1]).unwrap();
        assert!(level.rotation.abs_diff_eq(Quat::from_rotation_x(degrees.to_radians()), 1e-4));
    }
}

#[test]
fn a_knee_that_the_motion_bends_backwards_keeps_that_side() {
    let mut feet = planter();
    for degrees in [-60.0, -10.0, 0.0, 10.0] {
        assert!(position(&on_a_step(&mut feet, degrees, 0.3), LEGS[0][1]).z < -0.05);
    }
}

#[test]
fn off_the_ground_the_body_keeps_up_with_a_fall() {
    let mut feet = planter();
    for frame in 0..30 {
        let (mut pose, place) = (Pose::new(&biped()), Transform::from_translation(Vec3::NEG_Y * 0.2 * frame as f32));
        feet.plant(&mut pose, place, FRAME, |_| None).unwrap();
        assert!(position(&pose, HIPS).distance(Vec3::Y) < 1e-4 && (position(&pose, LEGS[0][2]).y - 0.1).abs() < 1e-4);
    }
}

#[test]
fn the_knee_of_a_bow_leg_comes_out_forwards() {
    let [hip, knee, ankle] = LEGS[0];
    // Without a toe, only the pose tells the hinge.
    for (has_toe, bends) in [(true, &[-10.0, 0.0, 10.0, 28.0, 34.0, 36.0f32][..]), (false, &[10.0, 28.0, 34.0, 36.0])] {
        let mut bones = biped().bones().to_vec();
        bones[knee].rest.translation += vec3(0.008, 0.0, -0.002);
        bones[ankle].rest.translation -= vec3(0.008, 0.0, -0.002);
        bones.extend(has_toe.then(|| Bone::new("", Some(ankle), Transform::from_translation(vec3(0.0, -0.08, 0.15)))));
        let skeleton = Skeleton::new(bones).unwrap();
        for degrees in bends {
            let (mut pose, rotation) = (Pose::new(&skeleton), Quat::from_rotation_x(degrees.to_radians()));
            pose.set_local(knee, Transform { rotation, ..skeleton.bones()[knee].rest }).unwrap();
            let step = |point: Vec3| Some(Ground::new(if point.x > 0.0 { 0.2 } else { 0.0 }, Vec3::Y));
            FootPlanter::new(&skeleton, HIPS, &LEGS)
                .unwrap()
                .plant(&mut pose, Transform::IDENTITY, FRAME, step)
                .unwrap();
            let thigh = position(&pose, knee) - position(&pose, hip);
            assert!(thigh.z > 0.1 && thigh.x.abs() < 0.08, "{has_toe}, {degrees}: {thigh}");
        }
    }
}

#[test]
fn an_overstretched_knee_without_a_toe_bends_as_it_does_at_rest() {
    let [_, knee, ankle] = LEGS[0];
    for ahead in [0.01, -0.01f32] {
        let mut bones = biped().bones().to_vec();
        (bones[knee].rest.translation.z, bones[ankle].rest.translation.z) = (ahead, -ahead);
        let skeleton = Skeleton::new(bones).unwrap();
        let (mut pose, rotation) = (Pose::new(&skeleton), Quat::from_rotation_x(-0.175 * ahead.signum()));
        pose.set_local(knee, Transform { rotation, ..skeleton.bones()[knee].rest }).unwrap();
        let step = |point: Vec3| Some(Ground::new(if point.x > 0.0 { 0.2 } else { 0.0 }, Vec3::Y));
        FootPlanter::new(&skeleton, HIPS, &LEGS).unwrap().plant(&mut pose, Transform::IDENTITY, FRAME, step).unwrap();
        assert!(position(&pose, knee).z * ahead.signum() > 0.1);
    }
}
