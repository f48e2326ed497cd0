//! One array for each part of a node.
//!
//! A node's *dense index* is its position in all of them. Indices follow the order in which nodes were added, so what
//! a game adds together and writes together stays together in memory. A removed node leaves a *hole*.

use std::ops::Range;

use bunraku_math::Matrices;
use prefetch_index::prefetch_index;

use super::dirty::Dirty;
use super::tree::Tree;
use super::{PackedLocal, WORLD, prefetch_local, resize_exactly};
use crate::id::Slots;
use crate::{Error, Local, NodeId, Transform};

/// How many locals ahead to prefetch, while nodes are written in order.
const WRITE_LOOKAHEAD: usize = 32;

/// How many writes ahead to prefetch, while they are evenly spaced.
const STRIDE_LOOKAHEAD: usize = 12;

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    pub(crate) slots: Slots,
    /// [`NodeId::NONE`] for the world, in holes and from `end` on.
    ids: Vec<NodeId>,
    pub(crate) tree: Tree,
    pub(crate) locals: Vec<PackedLocal>,
    pub(crate) worlds: Matrices,
    pub(crate) dirty: Dirty,
    pub(crate) len: usize,
    /// How many nodes there is room for.
    max_len: usize,
    /// The highest index in use.
    last: usize,
    /// A guess at the index of the next node to be written. Any number will do.
    next_written: usize,
    /// How far that guess was off at the last write.
    last_skip: usize,
}

impl Nodes {
    /// Gives every array `capacity` entries, a multiple of eight, of which at most `max_len` will hold nodes.
    pub(crate) fn resize(&mut self, max_len: usize, capacity: usize) {
        self.max_len = max_len;
        self.slots.set_capacity(max_len);
        self.dirty.resize(capacity);
        if capacity == self.capacity() {
            return;
        }
        resize_exactly(&mut self.ids, capacity, NodeId::NONE);
        self.tree.resize(capacity);
        resize_exactly(&mut self.locals, capacity, PackedLocal::IDENTITY);
        let old_worlds = std::mem::replace(&mut self.worlds, Matrices::new(capacity));
        let kept = old_worlds.len().min(capacity);
        self.worlds[..kept].copy_from_slice(&old_worlds[..kept]);
    }

    pub(crate) fn max_len(&self) -> usize {
        self.max_len
    }

    pub(super) fn capacity(&self) -> usize {
        self.ids.len()
    }

    /// Returns the index that the next node gets.
    pub(super) fn end(&self) -> usize {
        self.last + 1
    }

    pub(super) fn holes(&self) -> usize {
        self.last - self.len
    }

    #[inline]
    pub(super) fn holds_node(&self, index: usize) -> bool {
        self.ids[index] != NodeId::NONE
    }

    /// Returns the indices that hold a node, in order.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.end()).filter(|&index| self.holds_node(index))
    }

    #[inline]
    pub(crate) fn index(&self, node: NodeId) -> Result<usize, Error> {
        self.slots.dense_index(node).ok_or(Error::NoSuchNode(node))
    }

    /// [`index`](Self::index) for the first of `count` nodes that are about to be written.
    ///
    /// Games mostly write nodes in the order of adding. Checking that guess is faster than looking up, because the
    /// write need not wait for it, and where it holds the next locals are worth prefetching. So they are where
    /// writes are evenly spaced, as those to the roots of like trees are.
    #[inline(always)]
    pub(crate) fn index_to_write(&mut self, node: NodeId, count: usize) -> Result<usize, Error> {
        let mut index = self.next_written;
        if self.last_skip == 0 && self.ids.get(index) == Some(&node) {
            prefetch_index(&self.locals, index + WRITE_LOOKAHEAD);
        } else {
            index = self.index(node)?;
            let skip = index.wrapping_sub(self.next_written);
            let stride = if skip == self.last_skip { skip.wrapping_add(count) } else { 0 };
            prefetch_local(&self.locals, index.wrapping_add(stride.wrapping_mul(STRIDE_LOOKAHEAD)));
            self.last_skip = skip;
        }
        self.next_written = index + count;
        Ok(index)
    }

    #[inline]
    pub(crate) fn id(&self, index: usize) -> NodeId {
        self.ids[index]
    }

    #[inline]
    pub(crate) fn ids(&self) -> &[NodeId] {
        &self.ids
    }

    pub(crate) fn local(&self, index: usize) -> Local {
        self.locals[index].to_local()
    }

    /// Returns whether `index` is `top` or lies below it.
    pub(crate) fn is_within(&self, index: usize, top: usize) -> bool {
        let clean_below_dirty = self.dirty.flags().contains(top) && self.dirty.is_known_clean(index);
        !clean_below_dirty && self.tree.is_within(index, top)
    }

    #[inline(always)]
    pub(crate) fn set_local(&mut self, index: usize, local: PackedLocal) {
        self.locals[index] = local;
        self.dirty.mark(&mut self.tree, index);
    }

    /// See [`Dirty::stop_deferring`].
    pub(crate) fn stop_deferring(&mut self) {
        self.dirty.stop_deferring(&mut self.tree, self.last + 1);
    }

    /// See [`Dirty::begin_update`].
    pub(crate) fn begin_update(&mut self) {
        self.dirty.begin_update(&mut self.tree, self.last + 1);
    }

    /// See [`Dirty::end_update`].
    pub(crate) fn end_update(&mut self) {
        self.dirty.end_update();
    }

    /// Gives the nodes of `run` the first of `locals`.
    #[inline(always)]
    pub(crate) fn set_locals(&mut self, run: Range<usize>, locals: &[Transform]) {
        self.dirty.mark_run(&mut self.tree, run.clone());
        for (packed, local) in self.locals[run].iter_mut().zip(locals) {
            prefetch_index(std::slice::from_ref(packed), WRITE_LOOKAHEAD);
            *packed = PackedLocal::from_transform(local);
        }
    }

    /// `parent` must not be within the subtree of `index`.
    pub(crate) fn set_parent(&mut self, index: usize, parent: usize) {
        self.dirty.mark(&mut self.tree, index);
        self.tree.unlink(index);
        self.tree.link(index, parent);
    }

    /// Adds a node at the end, where there must be room.
    pub(crate) fn push(&mut self, parent: usize, local: &Local) -> NodeId {
        self.last += 1;
        self.len += 1;
        let index = self.last;
        self.ids[index] = self.slots.insert(index);
        self.tree.link(index, parent);
        self.set_local(index, PackedLocal::new(local));
        self.ids[index]
    }

    /// Removes a subtree from the leaves up, and returns how many nodes it had.
    pub(crate) fn remove(&mut self, top: usize) -> usize {
        let (mut index, old_len) = (top, self.len);
        while self.holds_node(top) {
            while let Some(child) = self.tree.first_child(index) {
                index = child;
            }
            let parent = self.tree.parent(index);
            self.tree.unlink(index);
            self.tree.erase(index);
            self.dirty.erase(index);
            self.slots.remove(std::mem::replace(&mut self.ids[index], NodeId::NONE));
            self.len -= 1;
            index = parent;
        }
        old_len - self.len
    }

    /// Moves a node into a hole; see [`Tree::relocate`].
    #[inline(always)]
    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        self.ids[to] = std::mem::replace(&mut self.ids[from], NodeId::NONE);
        self.slots.set_dense_index(self.ids[to], to);
        self.locals[to] = self.locals[from];
        self.worlds[to] = self.worlds[from];
        self.dirty.relocate(from, to);
        self.tree.relocate(from, to);
    }

    /// Gives up the indices from `end` on, which must all be holes.
    pub(super) fn truncate(&mut self, end: usize) {
        assert!(end > WORLD);
        self.last = end - 1;
    }
}
