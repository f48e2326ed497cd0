use bunraku_math::glam::{Mat4, Quat, Vec3, Vec4};
use bunraku_math::strategies::{transforms, vectors};
use bunraku_math::{Error, Matrices, Transform};
use proptest::prelude::*;

use crate::seeded;

fn close(found: Mat4, expected: Mat4) -> bool {
    let size = expected.to_cols_array().into_iter().fold(1.0, |size, element| element.abs().max(size));
    found.abs_diff_eq(expected, 1e-5 * size)
}

fn with_even_scale(transform: Transform) -> Transform {
    Transform { scale: Vec3::splat(transform.scale.x), ..transform }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn splitting_restores_the_matrix_even_with_collapsed_axes(mut transform in transforms(), collapsed in any::<[bool; 3]>()) {
        transform.scale = Vec3::select(collapsed.into(), Vec3::ZERO, transform.scale);
        let split = Transform::try_from_mat4(transform.to_mat4()).unwrap();
        prop_assert!(close(split.to_mat4(), transform.to_mat4()));
        prop_assert!(split.rotation.is_normalized() && split.scale.y >= 0.0 && split.scale.z >= 0.0);
    }

    #[test]
    fn dropping_shear_keeps_the_determinant(parent in transforms(), child in transforms()) {
        let expected = parent.scale.element_product() * child.scale.element_product();
        let found = Transform::from_mat4(parent.to_mat4() * child.to_mat4()).scale.element_product();
        prop_assert!((found / expected - 1.0).abs() < 1e-3);
    }

    #[test]
    fn any_matrix_splits_into_finite_parts(elements in prop::array::uniform16(prop_oneof![
        any::<u32>().prop_map(f32::from_bits),
        prop::sample::select(&[0.0, 0.0, 0.0, 1.0, -1.0, f32::MAX, f32::NAN, f32::INFINITY][..]),
    ])) {
        let split = Transform::from_cols_array(&elements);
        prop_assert!(split.is_finite() && split.rotation.is_normalized());
    }

    #[test]
    fn points_move_as_the_matrix_moves_them_and_come_back(transform in transforms(), point in vectors(5.0)) {
        let moved = transform.transform_point(point);
        prop_assert!(moved.abs_diff_eq(transform.to_mat4().transform_point3(point), 1e-4));
        prop_assert!(transform.inverse_transform_point(moved).unwrap().abs_diff_eq(point, 1e-3));
    }

    #[test]
    fn a_product_without_shear_equals_that_of_the_matrices(parent in transforms(), child in transforms()) {
        let mirroring = Transform { scale: parent.scale.signum(), ..parent };
        let unturned = Transform { rotation: Quat::IDENTITY, ..child };
        for (parent, child) in [(with_even_scale(parent), child), (mirroring, child), (parent, unturned)] {
            prop_assert!(close((parent * child).to_mat4(), parent.to_mat4() * child.to_mat4()));
        }
    }

    #[test]
    fn an_inverse_without_shear_undoes_the_transform(transform in transforms()) {
        let mirroring = Transform { scale: transform.scale.signum(), ..transform };
        for transform in [with_even_scale(transform), mirroring, Transform { rotation: Quat::IDENTITY, ..transform }] {
            prop_assert!(close(transform.try_inverse().unwrap().to_mat4(), transform.to_mat4().inverse()));
        }
    }

    #[test]
    fn arrays_carry_a_transform_to_an_older_glam_and_back(transform in transforms()) {
        let (translation, rotation, scale) = transform.to_arrays();
        let turn = glam_027::Quat::from_array(rotation);
        let theirs = glam_027::Mat4::from_scale_rotation_translation(scale.into(), turn, translation.into());
        prop_assert!(theirs.abs_diff_eq(glam_027::Mat4::from_cols_array(&transform.to_cols_array()), 1e-5));
        prop_assert!(close(Transform::from_cols_array(&theirs.to_cols_array()).to_mat4(), transform.to_mat4()));
        prop_assert_eq!(Transform::from_arrays(translation, rotation, scale), transform);

        let mut matrices = Matrices::new(2);
        matrices[1] = transform.to_mat4();
        prop_assert!(theirs.abs_diff_eq(glam_027::Mat4::from_cols_array(&matrices.as_arrays()[1]), 1e-5));
    }

    #[cfg(feature = "mint")]
    #[test]
    fn mint_carries_a_transform_to_an_older_glam_and_back(transform in transforms()) {
        let (translation, rotation, scale) = transform.to_mint();
        let (translation, rotation, scale) = (translation.into(), rotation.into(), scale.into());
        let theirs = glam_027::Mat4::from_scale_rotation_translation(scale, rotation, translation);
        prop_assert!(theirs.abs_diff_eq(mint::ColumnMatrix4::from(transform).into(), 1e-5));
        prop_assert!(close(Transform::from(mint::ColumnMatrix4::from(theirs)).to_mat4(), transform.to_mat4()));
        prop_assert_eq!(Transform::from_mint(translation, rotation, scale), transform);
    }
}

#[test]
fn what_a_transform_cannot_hold_is_reported() {
    let leaning = Mat4 { y_axis: Vec4::new(1.0, 1.0, 0.0, 0.0), ..Mat4::IDENTITY };
    assert_eq!(Transform::try_from_mat4(leaning), Err(Error::Shear { degrees: 45.0 }));
    assert_eq!(Transform::try_from_mat4(Mat4 { z_axis: Vec4::ONE, ..Mat4::IDENTITY }), Err(Error::NotAffine));
    assert_eq!(Transform::try_from_mat4(Mat4::NAN), Err(Error::NotFinite));
}

#[test]
fn parallel_axes_collapse_into_one() {
    let split = Transform::from_mat4(Mat4 { y_axis: Vec4::X, ..Mat4::IDENTITY });
    assert_eq!(split, Transform::from_scale(Vec3::new(1.0, 0.0, 1.0)));
}

#[test]
fn there_is_no_inverse_with_zero_scale_or_shear() {
    assert_eq!(Transform::from_scale(Vec3::new(1.0, 0.0, 1.0)).try_inverse(), None);
    let stretched = Transform::from_scale(Vec3::new(1.0, 3.0, 1.0));
    assert_eq!(Transform { rotation: Quat::from_rotation_z(0.5), ..stretched }.try_inverse(), None);
}

#[test]
fn lerp_turns_the_shortest_way() {
    let end = Transform { translation: Vec3::X, rotation: -Quat::from_rotation_y(1.0), scale: Vec3::splat(3.0) };
    let half = Transform { translation: Vec3::X / 2.0, rotation: Quat::from_rotation_y(0.5), scale: Vec3::splat(2.0) };
    assert!(Transform::IDENTITY.lerp(end, 0.5).abs_diff_eq(half, 1e-6));
}
