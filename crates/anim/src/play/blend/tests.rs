//! Each kernel of playback against its scalar form, at every level.

use bunraku_math::glam::{Quat, Vec4};
use bunraku_math::simd::levels;
use fearless_simd::dispatch;
use proptest::prelude::*;

use super::kernels::{self, Weights};
use crate::play::inertia;
use crate::testing::{assert_near, pose, seeded, skeleton};
use crate::{Mask, Pose, Transform};

fn poses() -> impl Strategy<Value = Vec<Pose>> {
    skeleton(20).prop_flat_map(|skeleton| prop::collection::vec(pose(skeleton), 5))
}

/// Gives every bone and channel another weight.
fn ramp(pose: &Pose) -> Mask {
    let mut mask = Mask::empty(pose.skeleton());
    (0..pose.locals().len()).for_each(|bone| mask.set_bone(bone, bone as f32 / 20.0).unwrap());
    (0..pose.channels().len()).for_each(|channel| mask.set_channel(channel, 1.0 - channel as f32 / 11.0).unwrap());
    mask
}

/// `local` and `channel` make the expected value from an index and the value in each pose.
#[track_caller]
fn check(
    found: &Pose,
    poses: &[Pose],
    local: impl Fn(usize, &[Transform]) -> Transform,
    channel: impl Fn(usize, &[f32]) -> f32,
) {
    for (bone, found) in found.locals().enumerate() {
        assert_near(found, local(bone, &poses.iter().map(|pose| pose.rows.local(bone)).collect::<Vec<_>>()), 2e-5);
    }
    for (index, found) in found.channels().iter().enumerate() {
        assert!(
            (found - channel(index, &poses.iter().map(|pose| pose.channels()[index]).collect::<Vec<_>>())).abs() < 1e-5
        );
    }
}

fn beside(rotation: Quat, other: Vec4) -> Vec4 {
    Vec4::from(rotation) * other.dot(rotation.into()).signum()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_mean_is_its_scalar_form(poses in poses()) {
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
            check(&found, &poses, local, |_, values| values.iter().zip(weights).map(|(value, weight)| value * weight).sum());
        }
    }

    #[test]
    fn a_masked_blend_is_its_scalar_form(poses in poses()) {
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
            check(&found, &poses, local, |index, at| at[0] + (at[1] - at[0]) * 0.8 * mask.channel(index).unwrap());
        }
    }

    #[test]
    fn an_added_difference_is_its_scalar_form(poses in poses()) {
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
            check(&found, &poses, local, |index, at| at[0] + (at[1] - at[2]) * 0.8 * mask.channel(index).unwrap());
        }
    }

    #[test]
    fn inertia_is_its_scalar_form(poses in poses()) {
        // With an interval of 0.5 s, 0.7 of the offset and 0.1 s of its velocity are 0.5 of it and 0.2 of the next.
        let local = |_, at: &[Transform]| {
            let now = beside(at[0].rotation * at[2].rotation.inverse(), Vec4::W);
            let turn = Vec4::W * 0.3 + now * 0.5 + beside(at[1].rotation * at[3].rotation.inverse(), now) * 0.2;
            Transform {
                translation: at[4].translation + (at[0].translation - at[2].translation) * 0.5 + (at[1].translation - at[3].translation) * 0.2,
                rotation: Quat::from_vec4(turn.normalize()) * at[4].rotation,
                scale: at[4].scale + (at[0].scale - at[2].scale) * 0.5 + (at[1].scale - at[3].scale) * 0.2,
            }
        };
        let rows = |index: usize| &poses[index].rows;
        for level in levels() {
            let (mut offset, mut velocity, mut found) = (rows(0).clone(), rows(0).clone(), poses[4].clone());
            dispatch!(level, simd => {
                inertia::measure(simd, [rows(0), rows(1)], [rows(2), rows(3)], 0.5, [&mut offset, &mut velocity]);
                inertia::displace(simd, &mut found.rows, [(&offset, 0.7), (&velocity, 0.1)]);
            });
            check(&found, &poses, local, |_, at| at[4] + (at[0] - at[2]) * 0.5 + (at[1] - at[3]) * 0.2);
        }
    }
}
