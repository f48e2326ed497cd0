use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

/// Even in size, and mirrored along any axes.
fn local() -> impl Strategy<Value = Transform> {
    (vectors(1.0), rotations(), 0.7..1.4f32, vectors(1.0)).prop_map(|(translation, rotation, size, signs)| Transform {
        translation,
        rotation,
        scale: signs.signum() * size,
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_is_read_is_never_stale_whatever_changed_the_pose(
        changes in prop::collection::vec((0..9, 0..10usize, local(), prop::collection::vec(0..10usize, 0..4)), 30),
    ) {
        let (clip, mut pose) = (dance(1, 1.0, &[]), Pose::new(&biped()));
        let other = sampled(&clip, 0.3);
        for (change, bone, local, reads) in changes {
            match change {
                0 | 1 => pose.set_local(bone, local).unwrap(),
                2 => pose.set_model_position(bone, local.translation).unwrap(),
                3 => pose.set_model_rotation(bone, local.rotation).unwrap(),
                4 => clip.sample(bone as f32 / 10.0, &mut pose).unwrap(),
                5 => pose.blend(&other, 0.5).unwrap(),
                6 => pose.clone_from(&other),
                7 => pose.reset(),
                _ => TwoBoneIk::new(&biped(), LEGS[bone % 2]).unwrap().solve(&mut pose, local.translation, None, 1.0).unwrap(),
            }
            for bone in reads {
                prop_assert_eq!(pose.clone().model_transform(bone), pose.model_transform(bone));
            }
        }
    }

    #[test]
    fn a_bone_is_read_as_its_matrix_has_it_and_goes_where_it_is_put(
        locals in prop::collection::vec(local(), 10), bone in 0..10usize, position in vectors(2.0), rotation in rotations(),
    ) {
        let mut pose = Pose::new(&biped());
        locals.into_iter().enumerate().for_each(|(bone, local)| pose.set_local(bone, local).unwrap());
        let before = pose.model_transform(bone).unwrap();
        prop_assert!(before.to_mat4().abs_diff_eq(pose.to_model_matrices()[bone], 1e-4));
        pose.set_model_position(bone, position).unwrap();
        pose.set_model_rotation(bone, rotation).unwrap();
        let expected = Transform { translation: position, rotation, ..before };
        prop_assert!(expected.to_mat4().abs_diff_eq(pose.to_model_matrices()[bone], 1e-4));
    }
}

#[test]
fn an_animator_hands_over_a_fresh_pose_each_frame() {
    let mut animator = Animator::new(&biped());
    animator.play(&dance(1, 1.0, &[]), Fade::seconds(0.1)).unwrap();
    for _ in 0..20 {
        let read = |pose: &mut Pose, _| {
            assert!(pose.model_transform(HEAD).unwrap().translation.distance(position(pose, HEAD)) < 1e-5);
            Ok(())
        };
        animator.update_with(FRAME, read).unwrap();
    }
}

#[test]
fn a_rider_that_is_updated_within_its_mounts_frame_has_spaces_of_its_own() {
    let [mut mount, mut rider] = [1, 2].map(|seed| {
        let mut animator = Animator::new(&biped());
        animator.play(&dance(seed, 1.0, &[]), Fade::NONE).unwrap();
        animator
    });
    let read = |pose: &mut Pose, _| {
        assert!(pose.model_transform(HEAD).unwrap().translation.distance(position(pose, HEAD)) < 1e-5);
        Ok(())
    };
    for _ in 0..3 {
        let carry = |pose: &mut Pose, travel| {
            read(pose, travel)?;
            rider.update_with(FRAME, read)?;
            read(pose, travel)
        };
        mount.update_with(FRAME, carry).unwrap();
    }
    assert_ne!(position(mount.pose(), HEAD), position(rider.pose(), HEAD));
}

#[test]
fn a_deep_chain_whose_parents_come_last_is_read() {
    let bone = |bone: usize| Bone::new("", (bone < 49_999).then_some(bone + 1), Transform::from_translation(Vec3::X));
    let mut pose = Pose::new(&biped());
    pose.model_transform(HEAD);
    pose.clone_from(&Pose::new(&Skeleton::new((0..50_000).map(bone)).unwrap()));
    assert_eq!(pose.model_transform(0).unwrap().translation.x, 50_000.0);
}

#[test]
fn bad_bones_and_numbers_are_refused() {
    let mut pose = Pose::new(&biped());
    pose.set_local(HIPS, Transform::from_scale(vec3(1.0, 0.0, 1.0))).unwrap();
    let before = pose.clone();
    assert!(pose.model_transform(10).is_none() && pose.set_model_position(10, Vec3::ZERO).is_err());
    assert!(pose.set_model_position(ROOT, Vec3::NAN).is_err() && pose.set_model_position(HEAD, Vec3::ONE).is_err());
    assert!(pose.set_model_rotation(HEAD, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)).is_err());
    assert_eq!(pose, before);
}
