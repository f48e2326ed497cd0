//! Which world matrices are out of date, and which the last update changed.
//!
//! A node is *dirty* from when it or an ancestor is edited until its matrix is computed. `marking` sets the flags.

use std::ops::Range;

use super::BitSet;
use super::marking::Marker;
use super::tree::Tree;

#[derive(Clone, Default)]
pub(crate) struct Dirty {
    flags: BitSet,
    marker: Marker,
    /// The nodes that have been dirty since the last update and are clean again.
    cleaned: BitSet,
    /// What the last update reported.
    changed: BitSet,
}

impl Dirty {
    pub(super) fn resize(&mut self, capacity: usize) {
        for set in [&mut self.flags, &mut self.cleaned, &mut self.changed] {
            set.resize(capacity);
        }
        self.marker.resize(capacity);
    }

    #[inline(always)]
    pub(super) fn erase(&mut self, index: usize) {
        for set in [&mut self.flags, &mut self.cleaned, &mut self.changed] {
            set.remove(index);
        }
    }

    #[inline(always)]
    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        for set in [&mut self.flags, &mut self.cleaned, &mut self.changed] {
            set.relocate(from, to);
        }
    }

    /// Returns the flagged nodes. Unless marking is deferred, those are all the dirty ones.
    #[inline(always)]
    pub(crate) fn flags(&self) -> &BitSet {
        &self.flags
    }

    #[inline]
    pub(crate) fn changed(&self) -> &BitSet {
        &self.changed
    }

    #[inline(always)]
    pub(crate) fn is_deferred(&self) -> bool {
        self.marker.is_deferred()
    }

    /// While marking is deferred, a node without a flag may yet have a flagged ancestor.
    #[inline(always)]
    pub(crate) fn is_known_clean(&self, index: usize) -> bool {
        !self.is_deferred() && !self.flags.contains(index)
    }

    /// Makes a node dirty, with everything below it.
    #[inline(always)]
    pub(super) fn mark(&mut self, tree: &mut Tree, index: usize) {
        self.marker.mark(&mut self.flags, tree, index);
    }

    /// Makes neighbouring nodes dirty, with everything below them.
    #[inline(always)]
    pub(super) fn mark_run(&mut self, tree: &mut Tree, run: Range<usize>) {
        self.marker.mark_run(&mut self.flags, tree, run);
    }

    /// Flags every dirty node, and keeps it so until the next update. No node lies at `end` or beyond.
    pub(super) fn stop_deferring(&mut self, tree: &mut Tree, end: usize) {
        self.marker.stop_deferring(&mut self.flags, tree, end);
    }

    /// Flags every dirty node, and notes them for [`changed`](Self::changed).
    pub(super) fn begin_update(&mut self, tree: &mut Tree, end: usize) {
        self.marker.end_frame(&mut self.flags, tree, end);
        self.cleaned.insert_all(&self.flags);
    }

    /// Every node must have been computed.
    pub(super) fn end_update(&mut self) {
        std::mem::swap(&mut self.changed, &mut self.cleaned);
        self.cleaned.clear();
        self.flags.clear();
    }

    /// Clears the flag of a node whose matrix is about to be computed, and returns whether it was set.
    #[inline(always)]
    pub(crate) fn clean(&mut self, index: usize) -> bool {
        self.flags.remove(index)
    }

    /// Clears the flags of neighbours in one word, whose matrices are about to be computed.
    #[inline(always)]
    pub(crate) fn clean_run(&mut self, first: usize, count: usize) {
        self.flags.remove_run(first, count);
    }

    /// Notes nodes that were cleaned outside an update, which has yet to report them as changed.
    pub(crate) fn note_cleaned(&mut self, indices: &[u32]) {
        for &index in indices {
            self.cleaned.insert(index as usize);
        }
    }
}
