use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Bone, Error, Inertia, Mask, Pose, Skeleton, Transform};
use proptest::prelude::*;

use crate::playing::*;

fn any_pose() -> impl Strategy<Value = Pose> {
    let local = (vectors(0.3), vectors(0.7), vectors(0.1));
    (prop::collection::vec(local, biped().bones().len()), vectors(1.0)).prop_map(|(locals, channels)| {
        let mut pose = Pose::new(&biped());
        for (bone, (translation, turn, scale)) in locals.into_iter().enumerate() {
            let local = Transform { translation, rotation: Quat::from_scaled_axis(turn), scale: scale + 1.0 };
            pose.set_local(bone, local).unwrap();
        }
        (0..2).for_each(|channel| pose.set_channel(channel, channels[channel]).unwrap());
        pose
    })
}

fn mean(poses: &[(&Pose, f32)]) -> Pose {
    let mut pose = sampled(&dance(9, 1.0, &[]), 0.0);
    pose.set_blend(poses).unwrap();
    pose
}

fn blended(from: &Pose, to: &Pose, weight: f32) -> Pose {
    let mut pose = from.clone();
    pose.blend(to, weight).unwrap();
    pose
}

fn facing(pose: &Pose, bone: usize) -> Quat {
    let rotation = |bone| pose.local(bone).unwrap().rotation;
    pose.skeleton().ancestors(bone).fold(rotation(bone), |below, ancestor| rotation(ancestor) * below)
}

fn is_same(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, 1e-5) || a.abs_diff_eq(-b, 1e-5)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_rest_pose_fills_a_shortfall_and_an_excess_is_scaled_down(a in any_pose(), b in any_pose(), weight in 0.0..1.0f32) {
        let rest = Pose::new(&biped());
        prop_assert!(difference(&mean(&[(&a, weight)]), &blended(&rest, &a, weight)) < 1e-5);
        prop_assert!(difference(&mean(&[(&a, 7.0 - 7.0 * weight), (&b, 7.0 * weight)]), &blended(&a, &b, weight)) < 1e-5);
        prop_assert!(difference(&mean(&[(&a, f32::MAX), (&b, f32::MAX)]), &blended(&a, &b, 0.5)) < 1e-5);
        prop_assert!(difference(&mean(&[(&a, 0.0)]), &rest) == 0.0 && mean(&[]) == rest);
    }

    #[test]
    fn any_number_of_poses_blend_alike_in_any_order(poses in prop::collection::vec((any_pose(), 0.0..0.4f32), 1..12)) {
        let mut poses: Vec<(&Pose, f32)> = poses.iter().map(|(pose, weight)| (pose, *weight)).collect();
        let forwards = mean(&poses);
        poses.reverse();
        prop_assert!(difference(&forwards, &mean(&poses)) < 1e-5);
    }

    #[test]
    fn a_mask_weighs_each_bone_and_channel(a in any_pose(), b in any_pose(), weight in 0.0..1.0f32) {
        let mut mask = Mask::from_branch(&biped(), SPINE).unwrap();
        mask.set_bone(SPINE, 0.5).unwrap();
        let mut pose = a.clone();
        pose.blend_masked(&b, weight, &mask).unwrap();
        for (bone, share) in [(HIPS, 0.0), (SPINE, 0.5), (HEAD, 1.0), (LEGS[1][2], 0.0)] {
            let expected = blended(&a, &b, weight * share).local(bone).unwrap();
            prop_assert!(pose.local(bone).unwrap().abs_diff_eq(expected, 1e-6));
        }
        prop_assert_eq!(pose.channels(), [blended(&a, &b, weight).channels()[0], a.channels()[1]]);
    }

    #[test]
    fn in_model_space_the_upper_body_faces_its_own_way_however_the_hips_turn(
        mut legs in any_pose(), attack in any_pose(), hips in rotations(), weight in 0.0..1.0f32,
    ) {
        legs.set_local(HIPS, Transform::from_rotation(hips)).unwrap();
        let mut mask = Mask::from_branch(&biped(), SPINE).unwrap();
        for weight in [0.0, weight, 1.0] {
            let mut pose = legs.clone();
            pose.blend_in_model_space(&attack, weight, Some(&mask)).unwrap();
            for bone in [SPINE, HEAD].into_iter().filter(|&bone| bone == SPINE || weight.fract() == 0.0) {
                prop_assert!(is_same(facing(&pose, bone), facing(&legs, bone).lerp(facing(&attack, bone), weight)));
            }
            prop_assert_eq!(pose.local(HIPS), legs.local(HIPS));
        }
        mask.set_bone(HEAD, 0.0).unwrap();
        let mut pose = legs.clone();
        pose.blend_in_model_space(&attack, 1.0, Some(&mask)).unwrap();
        prop_assert_eq!(pose.local(HEAD), legs.local(HEAD));
    }

    #[test]
    fn a_difference_takes_its_reference_to_its_pose_and_is_undone_by_the_reverse(
        base in any_pose(), other in any_pose(), reference in any_pose(),
    ) {
        let added = |base: &Pose, other, reference, weight| {
            let mut pose = base.clone();
            pose.add_difference(other, reference, weight, None).unwrap();
            pose
        };
        prop_assert!(difference(&added(&reference, &other, &reference, 1.0), &other) < 1e-5);
        prop_assert!(difference(&added(&reference, &other, &reference, 0.3), &blended(&reference, &other, 0.3)) < 1e-5);
        prop_assert!(difference(&added(&base, &reference, &reference, 1.0), &base) < 1e-5);
        prop_assert!(difference(&added(&added(&base, &other, &reference, 1.0), &reference, &other, 1.0), &base) < 1e-5);
    }

    #[test]
    fn inertia_starts_at_the_old_pose_and_ends_at_the_new(old in any_pose(), new in any_pose()) {
        let mut inertia = Inertia::new(&biped());
        inertia.start([&old, &old], [&new, &new], -0.01, 0.3).unwrap();
        for expected in [&old, &new] {
            let mut pose = new.clone();
            inertia.apply(&mut pose).unwrap();
            prop_assert!(difference(&pose, expected) < 1e-5);
            inertia.advance(0.3).unwrap();
        }
        prop_assert!(inertia.is_finished());
    }
}

#[test]
fn a_partial_weight_in_model_space_does_not_jump_as_a_limb_passes_half_a_turn() {
    let blend = |radians: f32| {
        let (mut pose, mut raised) = (Pose::new(&biped()), Pose::new(&biped()));
        for bone in LEGS[0] {
            let local = Transform { rotation: Quat::from_rotation_x(radians), ..raised.local(bone).unwrap() };
            raised.set_local(bone, local).unwrap();
        }
        pose.blend_in_model_space(&raised, 0.5, None).unwrap();
        pose
    };
    assert!((0..200u8).map(|at| f32::from(at) / 100.0).all(|at| difference(&blend(at), &blend(at + 0.01)) < 0.03));
}

#[test]
fn a_reference_of_zero_scale_gives_no_nan() {
    let (mut pose, mut flat) = (Pose::new(&biped()), Pose::new(&biped()));
    flat.set_local(HEAD, Transform::from_scale(Vec3::ZERO)).unwrap();
    pose.add_difference(&flat, &flat, 1.0, None).unwrap();
    assert_eq!(difference(&pose, &Pose::new(&biped())), 0.0);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let stranger = Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap();
    let (alien, before) = (Pose::new(&stranger), sampled(&dance(1, 1.0, &[]), 0.3));
    let mut pose = before.clone();
    assert_eq!(pose.set_blend(&[(&before, 0.5), (&alien, 0.5)]), Err(Error::OtherSkeleton));
    assert!(pose.set_blend(&[(&before, -0.5)]).is_err() && pose.set_blend(&[(&before, f32::NAN)]).is_err());
    assert_eq!(pose.blend_masked(&before, 1.0, &Mask::full(&stranger)), Err(Error::OtherSkeleton));
    assert_eq!(pose.blend_in_model_space(&alien, 1.0, None), Err(Error::OtherSkeleton));
    assert_eq!(pose.add_difference(&before, &alien, 1.0, None), Err(Error::OtherSkeleton));
    assert_eq!(Inertia::new(&stranger).apply(&mut pose), Err(Error::OtherSkeleton));
    assert_eq!(Mask::from_branch(&stranger, 1), Err(Error::NoSuchBone(1)));
    assert_eq!(pose, before);
}
