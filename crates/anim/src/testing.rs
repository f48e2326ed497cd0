//! Random rigs and motions for the unit tests.

use bunraku_math::glam::{Quat, Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Bone, Channel, EulerChain, EulerOrder, Interpolation, Key, KeyChain, KeyValue};
use crate::{Motion, Pose, RotationChain, Skeleton, Transform};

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

fn vector(low: f32, high: f32) -> impl Strategy<Value = Vec3> + Clone {
    [low..high, low..high, low..high].prop_map(Vec3::from_array)
}

pub(crate) fn rotation() -> impl Strategy<Value = Quat> + Clone {
    vector(-4.0, 4.0).prop_map(Quat::from_scaled_axis)
}

fn transform() -> impl Strategy<Value = Transform> {
    (vector(-1.0, 1.0), rotation(), vector(0.8, 1.25)).prop_map(|(translation, rotation, scale)| Transform {
        translation,
        rotation,
        scale,
    })
}

/// Forests of any size up to `most`, half of them with children before their parents.
pub(crate) fn skeleton(most: usize) -> impl Strategy<Value = Skeleton> {
    let bones = prop::collection::vec((0.0..1.1f32, transform()), 0..=most);
    (bones, any::<bool>(), 0..11usize).prop_map(|(bones, reversed, channels)| {
        let count = bones.len();
        let place = |index: usize| if reversed { count - 1 - index } else { index };
        let bone = |at: usize| {
            let (share, rest) = bones[place(at)];
            let parent = (share * place(at) as f32) as usize;
            Bone::new("", (parent < place(at)).then(|| place(parent)), rest)
        };
        Skeleton::with_channels((0..count).map(bone), (0..channels).map(|index| Channel::new("", index as f32)))
            .unwrap()
    })
}

pub(crate) fn pose(skeleton: Skeleton) -> impl Strategy<Value = Pose> {
    let locals = prop::collection::vec(transform(), skeleton.bones().len());
    (locals, prop::collection::vec(-2.0..2.0f32, skeleton.channels().len())).prop_map(move |(locals, values)| {
        let mut pose = Pose::new(&skeleton);
        locals.into_iter().enumerate().for_each(|(bone, local)| pose.set_local(bone, local).unwrap());
        values.into_iter().enumerate().for_each(|(channel, value)| pose.set_channel(channel, value).unwrap());
        pose
    })
}

/// Times lie on a coarse grid that overhangs the motion, so that there are jumps, and keys that are never reached.
fn chain<T: KeyValue>(value: impl Strategy<Value = T> + Clone) -> impl Strategy<Value = KeyChain<T>> {
    use Interpolation::{Cubic, Linear, Spline, Step};
    let keys = prop::collection::vec((-1..9, value.clone(), value.clone(), value), 0..4);
    (prop::sample::select(&[Step, Linear, Spline, Cubic][..]), keys).prop_map(|(interpolation, mut keys)| {
        keys.sort_by_key(|key| key.0);
        let key = |(tick, value, arriving, leaving): (i32, T, T, T)| {
            Key::new(tick as f32 / 7.0, value).with_tangents(arriving * 0.3, leaving * 0.3)
        };
        KeyChain::from_keys(interpolation, keys.into_iter().map(key)).unwrap()
    })
}

fn rotation_chain() -> impl Strategy<Value = RotationChain> {
    let euler = (prop::sample::select(&EulerOrder::ALL[..]), chain(vector(-200.0, 200.0)), rotation(), rotation());
    prop_oneof![
        chain(rotation()).prop_map(RotationChain::Quaternion),
        euler.prop_map(|(order, degrees, pre, post)| {
            RotationChain::Euler(EulerChain::new(order, degrees).with_frame(pre, post).unwrap())
        }),
    ]
}

/// One second long, with every kind of chain, and bones that have none.
pub(crate) fn motion(skeleton: Skeleton) -> impl Strategy<Value = Motion> {
    let bone = prop::option::weighted(0.8, (chain(vector(-1.0, 1.0)), rotation_chain(), chain(vector(0.8, 1.25))));
    let bones = prop::collection::vec(bone, skeleton.bones().len());
    (bones, prop::collection::vec(chain(-2.0..2.0f32), skeleton.channels().len())).prop_map(move |(bones, channels)| {
        let mut motion = Motion::empty("", &skeleton, 1.0).unwrap();
        for (bone, made) in bones.into_iter().enumerate() {
            if let Some(made) = made {
                let chains = motion.bone_mut(bone).unwrap();
                (chains.translation, chains.rotation, chains.scale) = made;
            }
        }
        channels.into_iter().enumerate().for_each(|(index, chain)| *motion.channel_mut(index).unwrap() = chain);
        motion
    })
}

#[track_caller]
pub(crate) fn assert_near(found: Transform, expected: Transform, limit: f32) {
    assert!(found.to_mat4().abs_diff_eq(expected.to_mat4(), limit), "{found:?} is not {expected:?}");
}

pub(crate) fn poses() -> impl Strategy<Value = Vec<Pose>> {
    skeleton(20).prop_flat_map(|skeleton| prop::collection::vec(pose(skeleton), 5))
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
