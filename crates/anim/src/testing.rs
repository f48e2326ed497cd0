//! What the unit tests share.

use bunraku_math::glam::{Quat, Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Bone, Interpolation, Key, KeyChain, KeyValue, Pose, Skeleton, Transform, strategies};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}

pub(crate) fn chain_of(count: usize) -> Skeleton {
    Skeleton::new((0..count).map(|bone| Bone::new("", bone.checked_sub(1), Transform::from_translation(Vec3::X))))
        .unwrap()
}

pub(crate) fn keys<T: KeyValue>(interpolation: Interpolation, keys: impl IntoIterator<Item = (f32, T)>) -> KeyChain<T> {
    KeyChain::from_keys(interpolation, keys.into_iter().map(|(time, value)| Key::new(time, value))).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: Transform, expected: Transform, limit: f32) {
    assert!(found.to_mat4().abs_diff_eq(expected.to_mat4(), limit), "{found:?} is not {expected:?}");
}

pub(crate) fn five_poses() -> impl Strategy<Value = Vec<Pose>> {
    strategies::skeletons(20).prop_flat_map(|skeleton| prop::collection::vec(strategies::poses(skeleton), 5))
}

/// `local` and `channel` make the expected value from an index and the value in each pose.
#[track_caller]
pub(crate) fn check_each(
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

pub(crate) fn beside(rotation: Quat, other: Vec4) -> Vec4 {
    Vec4::from(rotation) * other.dot(rotation.into()).signum()
}
