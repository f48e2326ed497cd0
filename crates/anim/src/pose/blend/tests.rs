//! Each kernel of blending against its scalar form, at every level.

use bunraku_math::glam::{Quat, Vec4};
use bunraku_math::simd::levels;
use fearless_simd::dispatch;
use proptest::prelude::*;

use super::kernels::{self, Weights};
use crate::testing::{beside, check_each, five_poses, seeded};
use crate::{Mask, Pose, Transform};

/// Gives every bone and channel another weight.
fn ramp(pose: &Pose) -> Mask {
    let mut mask = Mask::empty(pose.skeleton());
    (0..pose.locals().len()).for_each(|bone| mask.set_bone(bone, bone as f32 / 20.0).unwrap());
    (0..pose.channels().len()).for_each(|channel| mask.set_channel(channel, 1.0 - channel as f32 / 11.0).unwrap());
    mask
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_mean_is_its_scalar_form(poses in five_poses()) {
        let weights = [0.1, 0.4, 0.0, 0.3, 0.2];
        let local = |_, locals: &[Transform]| {
            let weighted = || locals.iter().zip(weights);
            let sum = weighted().fold(Vec4::ZERO, |sum, (local, weight)| sum + beside(local.rotation, sum) * weight);
            Transform {
                translation: weighted().map(|(local, weight)| local.translation * weight).sum(),
                rotation: Quat::from_vec4(sum.normalize()),
                scale: weighted().map(|(local, weight)| local.scale * weight).sum(),
            }
        };
        for level in levels() {
            let mut found = poses[2].clone();
            dispatch!(level, simd => kernels::mean(simd, &mut found.rows, poses.iter().map(|pose| &pose.rows).zip(weights)));
            check_each(&found, &poses, local, |_, values| values.iter().zip(weights).map(|(value, weight)| value * weight).sum());
        }
    }

    #[test]
    fn a_masked_blend_is_its_scalar_form(poses in five_poses()) {
        let mask = ramp(&poses[0]);
        let weights = Weights { overall: 0.8, mask: Some(&mask) };
        let local = |bone, locals: &[Transform]| {
            let weight = 0.8 * mask.bone(bone).unwrap();
            Transform { rotation: locals[0].rotation.lerp(locals[1].rotation, weight), ..locals[0].lerp(locals[1], weight) }
        };
        for level in levels() {
            let mut found = poses[0].clone();
            dispatch!(level, simd => kernels::blend_rotations(simd, &mut found.rows, &poses[1].rows, weights));
            dispatch!(level, simd => kernels::blend_linear(simd, &mut found.rows, &poses[1].rows, weights));
            check_each(&found, &poses, local, |index, at| at[0] + (at[1] - at[0]) * 0.8 * mask.channel(index).unwrap());
        }
    }

    #[test]
    fn an_added_difference_is_its_scalar_form(poses in five_poses()) {
        let mask = ramp(&poses[0]);
        let weights = Weights { overall: 0.8, mask: Some(&mask) };
        let local = |bone, locals: &[Transform]| {
            let (weight, [base, other, reference]) = (0.8 * mask.bone(bone).unwrap(), [locals[0], locals[1], locals[2]]);
            Transform {
                translation: base.translation + (other.translation - reference.translation) * weight,
                rotation: base.rotation * Quat::IDENTITY.lerp(reference.rotation.inverse() * other.rotation, weight),
                scale: base.scale * (1.0 + (other.scale / reference.scale - 1.0) * weight),
            }
        };
        for level in levels() {
            let mut found = poses[0].clone();
            dispatch!(level, simd => kernels::add(simd, &mut found.rows, &poses[1].rows, &poses[2].rows, weights));
            check_each(&found, &poses, local, |index, at| at[0] + (at[1] - at[2]) * 0.8 * mask.channel(index).unwrap());
        }
    }
}
