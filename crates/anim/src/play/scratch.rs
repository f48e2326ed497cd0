//! Working memory that the characters on a thread share, so that it stays in the cache.

use std::cell::RefCell;

use crate::{Pose, Skeleton};

/// A thread keeps buffers for this many skeletons; further ones take turns in the last.
const MAX_SKELETONS: usize = 32;

thread_local! {
    static POOL: RefCell<Vec<Scratch>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Scratch {
    pub(super) mixing: Mixing,
    /// For the two sides of an inertial switch.
    pub(super) probes: [Pose; 3],
}

/// What it takes to make one pose.
pub(super) struct Mixing {
    pub(super) clip: Pose,
    pub(super) layer: Pose,
}

impl Scratch {
    fn new(skeleton: &Skeleton) -> Self {
        let pose = || Pose::new(skeleton);
        Self { mixing: Mixing { clip: pose(), layer: pose() }, probes: [pose(), pose(), pose()] }
    }

    /// Lends buffers that fit the skeleton of `pose`, and hold anything. `work` must not ask for more.
    #[inline]
    pub(super) fn with<R>(pose: &mut Pose, mut work: impl FnMut(&mut Pose, &mut Self) -> R) -> R {
        let pooled = POOL.try_with(|pool| {
            let mut pool = pool.borrow_mut();
            let found = pool.iter().position(|scratch| scratch.mixing.clip.skeleton().matches(pose.skeleton()));
            let index = found.unwrap_or_else(|| Self::admit(&mut pool, pose));
            work(pose, &mut pool[index])
        });
        // The pool is gone while its thread ends.
        pooled.unwrap_or_else(|_| work(pose, &mut Self::new(&pose.skeleton().clone())))
    }

    #[cold]
    fn admit(pool: &mut Vec<Self>, pose: &Pose) -> usize {
        if let Some(Self { mixing, probes }) = pool.get_mut(MAX_SKELETONS - 1) {
            probes.iter_mut().chain([&mut mixing.clip, &mut mixing.layer]).for_each(|buffer| buffer.clone_from(pose));
        } else {
            pool.push(Self::new(pose.skeleton()));
        }
        pool.len() - 1
    }
}
