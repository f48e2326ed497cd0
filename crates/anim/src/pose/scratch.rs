//! Working memory that the characters on a thread share, so that it stays in the cache.

use std::cell::Cell;

use bunraku_math::glam::Quat;

use super::cache::SpaceCache;
use crate::Skeleton;
use crate::rows::Rows;

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Buffers that belong to no skeleton and keep none alive. They grow to fit the largest skeleton.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) working: Working,
    /// For inertialization: the old and the new pose, each now and a moment later.
    probes: [Rows; 4],
    /// The bones and channels that `working` fits.
    size: Option<(usize, usize)>,
}

/// The buffers that a list of pose tasks runs over.
#[derive(Default)]
pub(crate) struct Working {
    pub(crate) poses: [Rows; 2],
    /// Two for each bone, for blending in model space.
    pub(crate) rotations: Vec<[Quat; 2]>,
}

impl Scratch {
    /// Lends buffers that fit a skeleton, with stale contents. A nested call gets buffers of its own.
    #[inline(always)]
    pub(crate) fn with<R>(skeleton: &Skeleton, work: impl FnOnce(&mut Self) -> R) -> R {
        // The spare is gone while its thread ends.
        let mut scratch = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        if scratch.size != Some((skeleton.bones().len(), skeleton.channels().len())) {
            scratch.fit(skeleton);
        }
        let result = work(&mut scratch);
        _ = SPARE.try_with(|spare| spare.set(Some(scratch)));
        result
    }

    fn fit(&mut self, skeleton: &Skeleton) {
        let (bones, rest) = (skeleton.bones().len(), skeleton.rest_rows());
        for pose in self.working.poses.iter_mut() {
            pose.resize_like(rest);
        }
        self.working.rotations.resize(bones.max(self.working.rotations.len()), [Quat::IDENTITY; 2]);
        for probe in self.probes.iter_mut().filter(|probe| probe.all().len() < rest.all().len()) {
            probe.resize_like(rest);
        }
        SpaceCache::fit_shared(bones);
        self.size = Some((bones, skeleton.channels().len()));
    }

    pub(crate) fn probes(&mut self) -> (&mut [Rows; 4], &mut Working) {
        for probe in self.probes.iter_mut() {
            probe.resize_like(&self.working.poses[0]);
        }
        (&mut self.probes, &mut self.working)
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
            assert_eq!(Scratch::with(&small, |inner| inner.working.rotations.len()), 1);
            assert_eq!(outer.working.rotations.len(), 20);
        });
    }
}
