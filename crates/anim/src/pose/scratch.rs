//! Working memory that the characters on a thread share, so that it stays in the cache.

use std::cell::Cell;

use bunraku_math::glam::Quat;

use crate::Skeleton;
use crate::rows::Rows;

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Bare numbers, which belong to no skeleton and keep none alive. They grow to fit the largest.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) poses: [Rows; Self::POSES],
    /// Two for each bone, for blending in model space.
    pub(crate) rotations: Vec<[Quat; 2]>,
    /// The bones and channels that the buffers fit.
    size: Option<(usize, usize)>,
}

impl Scratch {
    /// A layer's pose and a clip's, and the four that an inertial switch compares.
    const POSES: usize = 6;

    /// Lends buffers that fit a skeleton, and hold anything. A call from within `work` gets others.
    #[inline(always)]
    pub(crate) fn with<R>(skeleton: &Skeleton, work: impl FnOnce(&mut Self) -> R) -> R {
        // The spare is gone while its thread ends.
        let mut scratch = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let size = Some((skeleton.bones().len(), skeleton.channels().len()));
        if scratch.size != size {
            scratch.poses.iter_mut().for_each(|pose| pose.resize_like(skeleton.rest_rows()));
            scratch.rotations.resize(skeleton.bones().len(), [Quat::IDENTITY; 2]);
            scratch.size = size;
        }
        let result = work(&mut scratch);
        _ = SPARE.try_with(|spare| spare.set(Some(scratch)));
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::chain_of;

    #[test]
    fn a_call_from_within_gets_buffers_of_its_own() {
        let bone = crate::Bone::new("", None, crate::Transform::IDENTITY);
        let (small, large) = (Skeleton::new([bone]).unwrap(), chain_of(20));
        Scratch::with(&large, |outer| {
            assert_eq!(Scratch::with(&small, |inner| inner.rotations.len()), 1);
            assert_eq!(outer.rotations.len(), 20);
        });
    }
}
