use bunraku_math::glam::Vec3;

use super::{KeyChain, Motion};

/// A bone that is scaled to nothing has this gain, so that dividing by it is safe.
const MIN_GAIN: f32 = 1e-12;

/// Each bone's lever arm: how much an error in its own space is magnified in model space.
pub(crate) struct Levers {
    /// For each bone, the most that its space is scaled.
    pub(crate) gain: Vec<f32>,
    /// For each bone, how far away the farthest thing that it carries can be.
    pub(crate) reach: Vec<f32>,
    /// The shell distance: how far from each bone its skin is taken to lie.
    pub(crate) shell: f32,
}

impl Levers {
    pub(crate) fn of(motion: &Motion, shell: f32) -> Self {
        let (skeleton, bones) = (&motion.skeleton, motion.skeleton.bones());
        let largest = |chain: Option<&KeyChain<Vec3>>, rest: Vec3, size: fn(Vec3) -> f32| {
            chain.and_then(|chain| chain.values().iter().copied().map(size).reduce(f32::max)).unwrap_or(size(rest))
        };
        let mut gain = vec![1.0f32; bones.len()];
        for bone in skeleton.parents_first() {
            let chain = motion.bone(bone).map(|chains| &chains.scale);
            let own = largest(chain, bones[bone].rest.scale, |scale| scale.abs().max_element());
            gain[bone] = (own * bones[bone].parent.map_or(1.0, |parent| gain[parent])).max(MIN_GAIN);
        }

        let mut reach = vec![shell; bones.len()];
        for bone in skeleton.parents_first().rev() {
            if let Some(parent) = bones[bone].parent {
                let chain = motion.bone(bone).map(|chains| &chains.translation);
                let length = gain[parent] * largest(chain, bones[bone].rest.translation, Vec3::length);
                reach[parent] = reach[parent].max(length + reach[bone]);
            }
        }
        Self { gain, reach, shell }
    }
}
