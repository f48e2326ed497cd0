//! World matrices through `&self`, which cannot store what it works out in the arrays.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Simd, dispatch};

use super::Store;
use super::kernel::Descent;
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
            self.refresh(place);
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
        let mut world = self.worlds[place];
        let mut descent = Descent::new(simd, &self.locals, path[length - 1] as usize);
        for &place in path[..length].iter().rev() {
            world = descent.step(&world, place as usize);
        }
        Some(world)
    }

    #[inline(always)]
    fn down_long_path<S: Simd>(&self, simd: S, mut place: usize) -> Mat4 {
        let mut known = self.checkpoints.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.worlds.resize(self.ids.len().div_ceil(SPACING), None);
        let mut world = loop {
            if !self.stale.contains(place) {
                break self.worlds[place];
            }
            if let Some(world) = is_checkpoint(place).then(|| known.worlds[place / SPACING]).flatten() {
                break world;
            }
            known.path.push(place as u32);
            place = self.tree.parent(place);
        };
        let mut descent = Descent::new(simd, &self.locals, place);
        while let Some(place) = known.path.pop() {
            world = descent.step(&world, place as usize);
            if is_checkpoint(place as usize) {
                known.worlds[place as usize / SPACING] = Some(world);
                known.places.push(place);
            }
        }
        world
    }
}
