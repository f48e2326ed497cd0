use bunraku_math::glam::{Mat4, Quat, Vec3};
use bunraku_math::simd::levels;
use fearless_simd::dispatch;
use proptest::prelude::*;

use super::blend::kernels::blend;
use super::model_space::local_to_model;
use crate::strategies::{poses, skeletons};
use crate::testing::{assert_near, chain_of, seeded};
use crate::{Bone, Error, Pose, Skeleton, Transform};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn model_matrices_are_the_products_of_the_locals_at_every_level(pose in skeletons(40).prop_flat_map(poses)) {
        let skeleton = pose.skeleton();
        for level in levels() {
            let mut matrices = vec![Mat4::NAN; skeleton.bones().len()];
            dispatch!(level, simd => local_to_model(simd, &pose, &mut matrices));
            for (bone, matrix) in matrices.iter().enumerate() {
                let local = |bone| pose.local(bone).unwrap().to_mat4();
                let expected = skeleton.ancestors(bone).fold(local(bone), |below, above| local(above) * below);
                prop_assert!(matrix.abs_diff_eq(expected, 1e-5), "{level:?}: {matrix} is not {expected}");
                prop_assert!(pose.model_matrix(bone).unwrap().abs_diff_eq(expected, 1e-5));
            }
        }
    }

    #[test]
    fn blending_equals_its_scalar_form_at_every_level(
        (from, to) in skeletons(20).prop_flat_map(|skeleton| (poses(skeleton.clone()), poses(skeleton))),
        weight in 0.0..=1.0f32,
    ) {
        for level in levels() {
            let mut mixed = from.clone();
            dispatch!(level, simd => blend(simd, &mut mixed.rows, &to.rows, weight));
            for ((mixed, from), to) in mixed.locals().zip(from.locals()).zip(to.locals()) {
                let expected = Transform {
                    translation: from.translation.lerp(to.translation, weight),
                    rotation: from.rotation.lerp(to.rotation, weight),
                    scale: from.scale.lerp(to.scale, weight),
                };
                assert_near(mixed, expected, 2e-6);
            }
            for ((mixed, from), to) in mixed.channels().iter().zip(from.channels()).zip(to.channels()) {
                prop_assert!((mixed - (from + (to - from) * weight)).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn bad_input_changes_nothing() {
    let mut pose = Pose::new(&chain_of(3));
    let before = pose.clone();
    assert_eq!(pose.set_local(3, Transform::IDENTITY), Err(Error::NoSuchBone(3)));
    assert!(pose.set_local(0, Transform::from_scale(Vec3::NAN)).is_err());
    assert!(pose.set_local(0, Transform::from_rotation(Quat::from_array([0.0; 4]))).is_err());
    assert_eq!(pose.set_channel(0, 1.0), Err(Error::NoSuchChannel(0)));
    assert_eq!(pose.blend(&Pose::new(&chain_of(4)), 0.5), Err(Error::OtherSkeleton));
    assert!(pose.blend(&before, f32::NAN).is_err());
    assert!(pose.write_model_matrices(&mut [Mat4::ZERO; 2]).is_err());
    assert_eq!(pose, before);
}

#[test]
fn equal_skeletons_match_and_others_of_the_same_size_do_not() {
    assert!(chain_of(3).matches(&chain_of(3)));
    let star = Skeleton::new(
        [None, Some(0), Some(0)].map(|parent| Bone::new("", parent, Transform::from_translation(Vec3::X))),
    );
    assert!(!chain_of(3).matches(&star.unwrap()));
}

#[test]
fn a_cycle_is_refused_with_a_bone_that_lies_on_it() {
    let with_parents = |parents: &[Option<usize>]| {
        Skeleton::new(parents.iter().map(|&parent| Bone::new("", parent, Transform::IDENTITY)))
    };
    assert!(matches!(with_parents(&[None, Some(2), Some(3), Some(2)]), Err(Error::Cycle(2 | 3))));
    assert_eq!(with_parents(&[Some(0)]), Err(Error::Cycle(0)));
    assert_eq!(with_parents(&[Some(7)]), Err(Error::NoSuchBone(7)));
}

#[test]
fn a_very_deep_chain_does_not_recurse() {
    let matrices = Pose::new(&chain_of(200_000)).to_model_matrices();
    assert_eq!(matrices[199_999].w_axis.x, 200_000.0);
}
