//! World matrices through `&self`, which cannot store what it works out in the arrays.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Simd, dispatch};

use super::Store;
use super::kernel::Factors;
use crate::NodeId;
use crate::glam::Mat4;

/// A path of this many stale nodes is worked out on the stack, without a lock.
const SHORT_PATH: usize = 32;

/// One place in this many is a checkpoint.
const SPACING: usize = 32;

/// Matrices that reads have worked out along long stale paths, so that reading every node of a deep chain is not
/// quadratic. They hold until the next edit.
#[derive(Default)]
pub(super) struct Checkpoints(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// The checkpoints that have a matrix.
    places: Vec<u32>,
    /// By `place / SPACING`.
    worlds: Vec<Option<Mat4>>,
    path: Vec<u32>,
}

impl Checkpoints {
    pub(super) fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    #[inline(always)]
    fn known(&mut self) -> &mut Known {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn pop(&mut self) -> Option<usize> {
        let known = self.known();
        let place = known.places.pop()? as usize;
        known.worlds[place / SPACING] = None;
        Some(place)
    }
}

impl Clone for Checkpoints {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Scattered by Fibonacci hashing, so that no regular way of building a chain misses them all.
fn is_checkpoint(place: usize) -> bool {
    let hash = ((place / SPACING) as u32).wrapping_mul(0x9e37_79b9);
    place % SPACING == (hash >> (32 - SPACING.ilog2())) as usize
}

impl Store {
    #[inline]
    pub(crate) fn world(&self, place: usize) -> Mat4 {
        if self.stale.contains(place) { self.stale_world(place) } else { self.worlds[place] }
    }

    #[inline]
    pub(crate) fn changed(&self) -> impl Iterator<Item = (NodeId, Mat4)> {
        let (is_edited, worlds) = (self.stale.is_used(), &*self.worlds);
        self.changed
            .iter()
            .map(move |place| (self.ids[place], if is_edited { self.world(place) } else { worlds[place] }))
    }

    /// Stores for good what reads have worked out, before an edit makes it doubtful. Merely forgetting it would
    /// make editing and reading in turn quadratic.
    #[inline(always)]
    pub(super) fn settle_checkpoints(&mut self) {
        if !self.checkpoints.known().places.is_empty() {
            self.refresh_checkpoints();
        }
    }

    #[cold]
    fn refresh_checkpoints(&mut self) {
        while let Some(place) = self.checkpoints.pop() {
            self.refreshed_world(place);
        }
    }

    #[cold]
    fn stale_world(&self, place: usize) -> Mat4 {
        dispatch!(self.level, simd => match self.down_short_path(simd, place) {
            Some(world) => world,
            None => self.down_long_path(simd, place),
        })
    }

    #[inline(always)]
    fn down_short_path<S: Simd>(&self, simd: S, mut place: usize) -> Option<Mat4> {
        let (mut path, mut length) = ([0; SHORT_PATH], 0);
        while self.stale.contains(place) {
            *path.get_mut(length)? = place as u32;
            (place, length) = (self.tree.parent(place), length + 1);
        }
        Some(self.descend(simd, self.worlds[place], &path[..length], |_, _| {}))
    }

    #[inline(always)]
    fn down_long_path<S: Simd>(&self, simd: S, mut place: usize) -> Mat4 {
        let known = &mut *self.checkpoints.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.worlds.resize(self.ids.len().div_ceil(SPACING), None);
        let above = loop {
            if !self.stale.contains(place) {
                break self.worlds[place];
            }
            if let Some(world) = is_checkpoint(place).then(|| known.worlds[place / SPACING]).flatten() {
                break world;
            }
            known.path.push(place as u32);
            place = self.tree.parent(place);
        };
        let world = self.descend(simd, above, &known.path, |place, world| {
            if is_checkpoint(place as usize) {
                known.worlds[place as usize / SPACING] = Some(world);
                known.places.push(place);
            }
        });
        known.path.clear();
        world
    }

    /// Multiplies `world` by the locals of `path`, which is listed from the bottom up.
    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, mut world: Mat4, path: &[u32], mut visit: impl FnMut(u32, Mat4)) -> Mat4 {
        let mut factors = Factors::default();
        for places in path.rchunks(8) {
            factors.gather(simd, &self.locals, places);
            for (lane, &place) in places.iter().enumerate().rev() {
                world = factors.under(simd, &world, lane);
                visit(place, world);
            }
        }
        world
    }
}
