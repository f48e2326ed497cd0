//! World matrices between edits, through `&self`, which cannot store what it works out in the arrays.
//!
//! A read climbs to a node whose stored matrix is right, and multiplies its way back down.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};

use super::kernel::LocalBlock;
use crate::glam::Mat4;
use crate::storage::{Nodes, WORLD};

/// A climb of this many nodes is worked out on the stack, without a lock. A longer one is cut into such pieces.
const SHORT_PATH: usize = 32;

/// One index in this many is a checkpoint.
const SPACING: usize = 32;

/// Matrices that reads have worked out along long paths, so that reading every node of a deep chain is not
/// quadratic. They hold until the next edit.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    /// The checkpoints that have a matrix.
    indices: Vec<u32>,
    /// By `index / SPACING`.
    worlds: Vec<Option<Mat4>>,
    /// The lowest node of each piece of the path at hand.
    pieces: Vec<u32>,
}

impl Checkpoints {
    pub(crate) fn new(capacity: usize) -> Self {
        let count = capacity.div_ceil(SPACING);
        let (indices, worlds) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self(Mutex::new(Cache { indices, worlds, pieces: Vec::with_capacity(capacity.div_ceil(SHORT_PATH)) }))
    }

    #[inline(always)]
    fn cache(&mut self) -> &mut Cache {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&mut self) -> bool {
        self.cache().indices.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    /// Forgets one checkpoint, and returns its index.
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let cache = self.cache();
        let index = cache.indices.pop()? as usize;
        cache.worlds[index / SPACING] = None;
        Some(index)
    }

    pub(crate) fn world(&self, level: Level, nodes: &Nodes, index: usize) -> Mat4 {
        dispatch!(level, simd => match down_short_path(simd, nodes, index) {
            Some(world) => world,
            None => self.down_long_path(simd, nodes, index),
        })
    }

    #[inline(always)]
    fn down_long_path<S: Simd>(&self, simd: S, nodes: &Nodes, mut index: usize) -> Mat4 {
        let cache = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cache.worlds.resize(nodes.ids().len().div_ceil(SPACING), None);
        let mut length = 0;
        let mut world = loop {
            if ends_climb(nodes, index) {
                break nodes.worlds[index];
            }
            if is_checkpoint(index)
                && let Some(world) = cache.worlds[index / SPACING]
            {
                break world;
            }
            if length % SHORT_PATH == 0 {
                cache.pieces.push(index as u32);
            }
            length += 1;
            index = nodes.tree.parent(index);
        };
        while let Some(mut index) = cache.pieces.pop() {
            let mut path = [0; SHORT_PATH];
            let path = &mut path[..length - cache.pieces.len() * SHORT_PATH];
            length -= path.len();
            for entry in &mut *path {
                *entry = index;
                index = nodes.tree.parents()[index as usize];
            }
            world = descend(simd, nodes, world, path, |index, world| {
                if is_checkpoint(index as usize) {
                    cache.worlds[index as usize / SPACING] = Some(world);
                    cache.indices.push(index);
                }
            });
        }
        world
    }
}

/// Scattered by Fibonacci hashing, so that no regular way of building a chain misses them all.
fn is_checkpoint(index: usize) -> bool {
    let hash = ((index / SPACING) as u32).wrapping_mul(0x9e37_79b9);
    index % SPACING == (hash >> (32 - SPACING.ilog2())) as usize
}

#[inline(always)]
fn ends_climb(nodes: &Nodes, index: usize) -> bool {
    index == WORLD || nodes.dirty.is_known_clean(index)
}

#[inline(always)]
fn down_short_path<S: Simd>(simd: S, nodes: &Nodes, mut index: usize) -> Option<Mat4> {
    let (mut path, mut length) = ([0; SHORT_PATH], 0);
    // The path is cut above its highest flagged node.
    let (mut dirty_length, mut above) = (0, index);
    while !ends_climb(nodes, index) {
        *path.get_mut(length)? = index as u32;
        length += 1;
        let parent = nodes.tree.parent(index);
        if nodes.dirty.flags().contains(index) {
            (dirty_length, above) = (length, parent);
        }
        index = parent;
    }
    if dirty_length == 0 {
        return Some(nodes.worlds[above]);
    }
    Some(descend(simd, nodes, nodes.worlds[above], &path[..dirty_length], |_, _| {}))
}

/// Multiplies `world` by the locals of `path`, which is listed from the bottom up.
#[inline(always)]
fn descend<S: Simd>(simd: S, nodes: &Nodes, mut world: Mat4, path: &[u32], mut visit: impl FnMut(u32, Mat4)) -> Mat4 {
    let mut block = LocalBlock::default();
    for indices in path.rchunks(8) {
        block.gather(simd, &nodes.locals, indices);
        for (lane, &index) in indices.iter().enumerate().rev() {
            world = block.under(simd, &world, lane);
            visit(index, world);
        }
    }
    world
}
