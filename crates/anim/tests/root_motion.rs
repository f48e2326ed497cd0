//! Travel that is taken out of clips and handed to the caller.

mod playing;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bunraku_anim::glam::{Mat4, Quat, Vec3, vec3};
use bunraku_anim::*;
use playing::*;
use proptest::prelude::*;

/// Returns a clip of 1.1 s whose root bobs and leans along an arc: `way` long, turning by `radians`.
fn arc(way: f32, radians: f32) -> Clip {
    let mut motion = Motion::empty("arc", &biped(), 1.1).unwrap();
    let root = motion.bone_mut(ROOT).unwrap();
    root.translation = chain(1.1, |phase| on_arc(way * phase, radians * phase).with_y(0.1 * (phase * TAU).sin()));
    let turn = |phase: f32| Quat::from_rotation_y(radians * phase) * Quat::from_rotation_x(0.2 * (phase * TAU).sin());
    root.rotation = RotationChain::Quaternion(chain(1.1, turn));
    bake(motion, &[])
}

fn on_arc(way: f32, radians: f32) -> Vec3 {
    if radians == 0.0 {
        Vec3::Z * way
    } else {
        vec3(2.0 * (radians / 2.0).sin().powi(2), 0.0, radians.sin()) * way / radians
    }
}

fn rooted(root: RootMotion, skeleton: &Skeleton) -> Animator {
    let mut animator = Animator::new(skeleton);
    animator.set_root_motion(Some(root)).unwrap();
    animator
}

fn walker() -> Animator {
    rooted(RootMotion::new(&biped(), ROOT).unwrap(), &biped())
}

fn travel(animator: &mut Animator, steps: &[f64]) -> Transform {
    steps.iter().fold(Transform::IDENTITY, |place, &step| place * animator.update(step).unwrap())
}

#[track_caller]
fn assert_near(found: Transform, expected: Transform, limit: f32) {
    assert!(found.abs_diff_eq(expected, limit), "{found:?} is not {expected:?}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_cut_of_a_time_adds_up_to_the_same_travel(
        steps in steps(), mode in loop_mode(), speed in -3.0..3.0f32, radians in -7.0..7.0f32, axes: [bool; 3], yaw: bool,
    ) {
        let (clip, root) = (arc(1.5, radians), RootMotion::new(&biped(), ROOT).unwrap().with_axes(axes).with_yaw(yaw));
        let mut playhead = Playhead::from_clip(&clip);
        playhead.set_loop_mode(mode);
        playhead.set_speed(speed).unwrap();
        let at_once = root.travel(&clip, &playhead.clone().advance(steps.iter().sum()).unwrap()).unwrap();

        let mut animator = rooted(root, &biped());
        *animator.play(&clip, Fade::NONE).unwrap() = playhead;
        assert_near(travel(&mut animator, &steps), at_once, 1e-4);
    }

    #[test]
    fn any_cut_of_a_fading_blend_adds_up_to_the_same_travel(
        steps in steps(), weight in 0.0..1.0f32, radians in -2.0..2.0f32, inertial: bool,
    ) {
        let mut animator = walker();
        animator.play(&arc(0.5, 0.0), Fade::NONE).unwrap();
        let space = BlendSpace::new([(0.0, &arc(1.0, radians)), (1.0, &gait(0.7, 1.5, 0.4))]).unwrap();
        animator.play_blend(&space, if inertial { Fade::inertial(0.5) } else { Fade::seconds(0.5) }).unwrap();
        animator.set_blend_point(weight).unwrap();
        let at_once = animator.clone().update(steps.iter().sum()).unwrap();
        assert_near(travel(&mut animator, &steps), at_once, 1e-3);
    }

    /// Hips that carry the travel, under an armature that is turned, scaled and perhaps mirrored.
    #[test]
    fn travel_and_pose_together_are_the_motion_under_any_armature(
        turn in rotations(), shift in vectors(1.0), size in 0.01..3.0f32, mirror: bool, hips in rotations(),
        axes: [bool; 3], yaw: bool, time in 0.0..1.0f32,
    ) {
        let scale = vec3(if mirror { -size } else { size }, size, size);
        let armature = Transform { translation: shift, rotation: turn, scale };
        let in_model = |phase: f32| Mat4::from_rotation_translation(
            Quat::from_rotation_y(2.0 * phase) * Quat::from_rotation_z(0.3 * phase),
            vec3(0.2 + phase, 1.0 + 0.3 * phase, 2.0 * phase * phase),
        );
        let start = armature.to_mat4() * Mat4::from_quat(hips);
        let start = Mat4::from_cols(start.x_axis, start.y_axis, start.z_axis, Mat4::IDENTITY.w_axis);
        let local = |phase| Transform::from_mat4(armature.to_mat4().inverse() * in_model(phase) * start);
        let skeleton = Skeleton::new([Bone::new("", None, armature), Bone::new("", Some(0), local(0.0))]).unwrap();
        let mut motion = Motion::empty("", &skeleton, 1.0).unwrap();
        motion.bone_mut(1).unwrap().translation = chain(1.0, |phase| local(phase).translation);
        motion.bone_mut(1).unwrap().rotation = RotationChain::Quaternion(chain(1.0, |phase| local(phase).rotation));
        let clip = bake(motion, &[]);

        let mut animator = rooted(RootMotion::new(&skeleton, 1).unwrap().with_axes(axes).with_yaw(yaw), &skeleton);
        animator.play(&clip, Fade::NONE).unwrap();
        let place = travel(&mut animator, &[f64::from(time) / 2.0; 2]);
        let whole = sampled(&clip, time).model_matrix(1).unwrap();
        prop_assert!((place.to_mat4() * animator.socket(1).unwrap()).abs_diff_eq(whole, 1e-4));

        let expected = Quat::from_rotation_y(if yaw { 2.0 * time } else { 0.0 });
        prop_assert!(place.rotation.dot(expected).abs() > 1.0 - 1e-5);
        let moved = place.transform_point(vec3(0.2, 1.0, 0.0)) - vec3(0.2, 1.0, 0.0);
        let taken = Vec3::select(axes.into(), whole.w_axis.truncate() - vec3(0.2, 1.0, 0.0), Vec3::ZERO);
        prop_assert!(moved.abs_diff_eq(taken, 1e-4), "{moved} is not {taken}");
    }
}

#[test]
fn four_laps_of_a_quarter_turn_close_a_circle_and_backwards_undoes_them() {
    let mut animator = walker();
    animator.play(&arc(FRAC_PI_2, FRAC_PI_2), Fade::NONE).unwrap();
    let half = travel(&mut animator, &[FRAME; 132]);
    assert_near(
        half,
        Transform { translation: Vec3::X * 2.0, rotation: Quat::from_rotation_y(PI), scale: Vec3::ONE },
        5e-4,
    );
    assert_near(half * animator.update(2.2).unwrap(), Transform::IDENTITY, 5e-4);

    let onward = animator.update(3.21).unwrap();
    animator.layer_mut(0).unwrap().playhead_mut().unwrap().set_speed(-1.0).unwrap();
    assert_near(onward * animator.update(3.21).unwrap(), Transform::IDENTITY, 1e-5);
}

#[test]
fn a_million_laps_in_one_step_go_a_million_strides() {
    let mut animator = walker();
    animator.play(&gait(1.1, 1.25, 0.6), Fade::NONE).unwrap();
    assert_eq!(animator.update(1.1e6).unwrap().translation, Vec3::Z * 1.25e6);
}

#[test]
fn the_pose_stays_on_the_spot_and_keeps_its_bob_and_lean() {
    let (clip, mut animator) = (arc(2.0, 1.0), walker());
    animator.play(&clip, Fade::NONE).unwrap();
    animator.update(1.1 * 2.25).unwrap();
    let expected = Transform { translation: Vec3::Y * 0.1, rotation: Quat::from_rotation_x(0.2), scale: Vec3::ONE };
    assert_near(animator.pose().local(ROOT).unwrap(), expected, 1e-3);
}

#[test]
fn a_blend_goes_the_mean_stride_and_turn_each_cycle() {
    let space = BlendSpace::new([(-1.0, &arc(1.0, -2.0)), (1.0, &arc(3.0, 2.0))]).unwrap();
    for (point, way, radians) in [(0.0, 2.0, 0.0), (0.5, 2.5, 1.0), (-1.0, 1.0, -2.0)] {
        let mut animator = walker();
        animator.set_blend_point(point).unwrap();
        animator.play_blend(&space, Fade::NONE).unwrap();
        let (translation, rotation) = (on_arc(3.0 * way, 3.0 * radians), Quat::from_rotation_y(3.0 * radians));
        assert_near(travel(&mut animator, &[FRAME; 198]), Transform { translation, rotation, scale: Vec3::ONE }, 2e-3);
    }
}

#[test]
fn a_fade_goes_the_mean_of_both_speeds() {
    for fade in [Fade::seconds(1.1), Fade::inertial(1.1)] {
        let mut animator = walker();
        animator.play(&arc(1.0, 0.0), Fade::NONE).unwrap();
        animator.play(&arc(3.0, 0.0), fade).unwrap();
        assert_near(travel(&mut animator, &[FRAME; 132]), Transform::from_translation(Vec3::Z * 5.0), 1e-3);
    }
}

#[test]
fn a_layer_moves_the_character_by_its_weight_on_the_root() {
    let upper_body = Mask::from_branch(&biped(), SPINE).unwrap();
    for (mode, mask, way) in [
        (LayerMode::Override, None, 1.5),
        (LayerMode::ModelSpace, Some(upper_body), 1.0),
        (LayerMode::Additive(Pose::new(&biped())), None, 1.0),
    ] {
        let mut animator = walker();
        animator.play(&arc(1.0, 0.0), Fade::NONE).unwrap();
        let layer = animator.add_layer(mode, mask).unwrap();
        animator.layer_mut(layer).unwrap().play(&arc(3.0, 0.0), Fade::NONE).unwrap();
        animator.layer_mut(layer).unwrap().set_weight(0.25).unwrap();
        assert_near(animator.update(1.1).unwrap(), Transform::from_translation(Vec3::Z * way), 1e-4);
    }
}

#[test]
fn a_seek_a_pause_and_a_zero_step_go_nowhere() {
    let mut animator = walker();
    animator.play(&arc(1.1, 0.0), Fade::NONE).unwrap().seek(0.5).unwrap();
    assert_eq!(animator.update(0.0).unwrap(), Transform::IDENTITY);
    assert_near(animator.update(0.1).unwrap(), Transform::from_translation(Vec3::Z * 0.1), 1e-5);
    animator.layer_mut(0).unwrap().playhead_mut().unwrap().set_paused(true);
    assert_eq!(animator.update(1.0).unwrap(), Transform::IDENTITY);
}

#[test]
fn another_skeleton_and_a_missing_bone_are_refused() {
    let other = Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap();
    assert_eq!(RootMotion::new(&other, 1), Err(Error::NoSuchBone(1)));
    let root = RootMotion::new(&other, 0).unwrap();
    assert_eq!(root.remove(&arc(1.0, 0.0), &mut Pose::new(&other)), Err(Error::OtherSkeleton));
    assert_eq!(walker().set_root_motion(Some(root)), Err(Error::OtherSkeleton));
}
