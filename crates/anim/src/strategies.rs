//! Random rigs, poses and motions for property tests, with proptest. Those of `bunraku-math` are here too.
//!
//! ```
//! use bunraku_anim::strategies::{motions, skeletons};
//! use bunraku_anim::Pose;
//! use proptest::prelude::*;
//!
//! proptest!(|(motion in skeletons(8).prop_flat_map(motions), time in 0.0..1.0_f32)| {
//!     let mut pose = Pose::new(motion.skeleton());
//!     motion.sample(time, &mut pose)?;
//!     prop_assert!(pose.locals().all(|local| local.is_finite()));
//! });
//! ```

use bunraku_math::glam::Vec3;
pub use bunraku_math::strategies::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Bone, Channel, Error, EulerChain, Interpolation, Key, KeyChain, KeyValue};
use crate::{Motion, Pose, RotationChain, Skeleton, Transform};

/// Gives forests of up to `max_bones`, or of none, with up to ten float channels. Half have children before their parents.
///
/// Bones are named `bone 0`, `bone 1` and so on. Each rests within 1 of its parent along each axis, and is scaled by from
/// 0.8 to 1.25.
pub fn skeletons(max_bones: usize) -> impl Strategy<Value = Skeleton> {
    // A bone's parent is that share of the way through the bones before it. From 1 on it is a root.
    let bones = vec((0.0..1.1f32, locals()), 0..=max_bones);
    valid((bones, any::<bool>(), 0..11usize), |(bones, is_reversed, channels)| {
        let count = bones.len();
        let reorder = |index: usize| if is_reversed { count - 1 - index } else { index };
        let bone = |index: usize| {
            let (share, rest) = bones[reorder(index)];
            let parent = (share * reorder(index) as f32) as usize;
            Bone::new(format!("bone {index}"), (parent < reorder(index)).then(|| reorder(parent)), rest)
        };
        let channel = |index: usize| Channel::new(format!("channel {index}"), index as f32);
        Skeleton::with_channels((0..count).map(bone), (0..channels).map(channel))
    })
}

/// Gives poses in which every bone is placed as [`skeletons`] rests them, and every channel is within 2 of zero.
pub fn poses(skeleton: Skeleton) -> impl Strategy<Value = Pose> {
    let values = (vec(locals(), skeleton.bones().len()), vec(-2.0..2.0f32, skeleton.channels().len()));
    valid(values, move |(locals, channels)| {
        let mut pose = Pose::new(&skeleton);
        for (bone, local) in locals.into_iter().enumerate() {
            pose.set_local(bone, local)?;
        }
        for (channel, value) in channels.into_iter().enumerate() {
            pose.set_channel(channel, value)?;
        }
        Ok(pose)
    })
}

/// Gives motions of one second, with step, linear, spline and cubic chains, as quaternions and as Euler angles. They have
/// jumps, keys outside that second, and bones without keys.
pub fn motions(skeleton: Skeleton) -> impl Strategy<Value = Motion> {
    let bone = prop::option::weighted(0.8, (chains(vectors(1.0)), rotation_chains(), chains(scales())));
    let tracks = (vec(bone, skeleton.bones().len()), vec(chains(-2.0..2.0f32), skeleton.channels().len()));
    valid(tracks, move |(bones, channels)| {
        let mut motion = Motion::empty("", &skeleton, 1.0)?;
        for (bone, made) in bones.into_iter().enumerate() {
            if let Some(made) = made {
                let chains = motion.bone_mut(bone)?;
                (chains.translation, chains.rotation, chains.scale) = made;
            }
        }
        for (channel, chain) in channels.into_iter().enumerate() {
            *motion.channel_mut(channel)? = chain;
        }
        Ok(motion)
    })
}

/// Builds values from parts that are always valid.
fn valid<S: Strategy, T: std::fmt::Debug>(
    parts: S,
    build: impl Fn(S::Value) -> Result<T, Error>,
) -> impl Strategy<Value = T> {
    parts.prop_map(move |parts| build(parts).expect("the parts are within every limit"))
}

fn scales() -> impl Strategy<Value = Vec3> + Clone {
    [0.8..1.25f32, 0.8..1.25, 0.8..1.25].prop_map(Vec3::from_array)
}

fn locals() -> impl Strategy<Value = Transform> {
    (vectors(1.0), rotations(), scales()).prop_map(|(translation, rotation, scale)| Transform {
        translation,
        rotation,
        scale,
    })
}

/// Times lie on a coarse grid that overhangs the motion, so that there are jumps, and keys that are never reached.
fn chains<T: KeyValue>(values: impl Strategy<Value = T> + Clone) -> impl Strategy<Value = KeyChain<T>> {
    use Interpolation::{Cubic, Linear, Spline, Step};
    let keys = vec((-1..9, values.clone(), values.clone(), values), 0..4);
    valid((prop::sample::select(&[Step, Linear, Spline, Cubic][..]), keys), |(interpolation, mut keys)| {
        keys.sort_by_key(|key| key.0);
        let key = |(tick, value, arriving, leaving): (i32, T, T, T)| {
            Key::new(tick as f32 / 7.0, value).with_tangents(arriving * 0.3, leaving * 0.3)
        };
        KeyChain::from_keys(interpolation, keys.into_iter().map(key))
    })
}

fn rotation_chains() -> impl Strategy<Value = RotationChain> {
    let parts = (euler_orders(), chains(vectors(200.0)), rotations(), rotations());
    let euler = valid(parts, |(order, degrees, pre, post)| EulerChain::new(order, degrees).with_frame(pre, post));
    prop_oneof![chains(rotations()).prop_map(RotationChain::Quaternion), euler.prop_map(RotationChain::Euler)]
}
