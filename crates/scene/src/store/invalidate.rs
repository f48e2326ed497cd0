//! Marking subtrees stale. It stops at nodes that are stale already, so it never costs more than the update will.

use std::ops::Range;

use super::Store;
use super::bits::Ones;
use super::tree::reach;

impl Store {
    /// Must come before any change to the local or the parent of `place`.
    #[inline]
    pub(super) fn invalidate(&mut self, place: usize) {
        self.settle_checkpoints();
        if self.tree.reaches[place] == 0 {
            self.stale.insert(place);
        } else if !self.stale.contains(place) {
            self.scratch.push(place as u32);
            self.mark_listed_subtrees();
        }
    }

    /// Must come before any change to the locals in `run`.
    #[inline(always)]
    pub(super) fn invalidate_run(&mut self, run: Range<usize>) {
        self.settle_checkpoints();
        self.mark(run);
        if !self.scratch.is_empty() {
            self.mark_listed_subtrees();
        }
    }

    fn mark_listed_subtrees(&mut self) {
        while let Some(top) = self.scratch.pop() {
            let top = top as usize;
            if !self.stale.contains(top) {
                self.mark(top..self.end_of_run_below(top));
            }
        }
    }

    /// Returns the end of a run from `top` on whose fresh nodes all lie below `top`. A subtree that was added in one
    /// go is one such run, and scanning for its end is much faster than following its links.
    #[inline(always)]
    fn end_of_run_below(&self, top: usize) -> usize {
        let (mut word, mut ahead) = (top / 64, u64::MAX << (top % 64) << 1);
        loop {
            let fresh = !self.stale.word(word) & ahead;
            if fresh == 0 && ahead == u64::MAX {
                return word * 64;
            }
            // A node whose parent lies just before it needs no look.
            for place in Ones(fresh & !self.tree.followers.word(word)).map(|bit| word * 64 + bit) {
                if place == self.end || !(top..place).contains(&self.tree.parent(place)) {
                    return place;
                }
            }
            (word, ahead) = (word + 1, u64::MAX);
        }
    }

    /// Marks `run`, and lists in `scratch` the children outside it that are left to mark.
    #[inline(always)]
    fn mark(&mut self, run: Range<usize>) {
        let end = run.end as u32;
        let reaches_out = |reaches: &[u32]| reaches.iter().fold(false, |any, &reach| any | (reach >= end));
        if reaches_out(&self.tree.reaches[run.clone()]) {
            for first in run.clone().step_by(16) {
                let part = first..run.end.min(first + 16);
                if reaches_out(&self.tree.reaches[part.clone()]) {
                    part.for_each(|place| self.list_children_outside(place, &run));
                }
            }
        }
        self.stale.insert_range(run);
    }

    #[inline]
    fn list_children_outside(&mut self, place: usize, run: &Range<usize>) {
        if self.tree.reaches[place] < run.end as u32 || self.stale.contains(place) {
            return;
        }
        let mut exact_reach = 0;
        for child in self.tree.children(place) {
            exact_reach = exact_reach.max(reach(place, child));
            if !run.contains(&child) {
                self.scratch.push(child as u32);
            }
        }
        self.tree.reaches[place] = exact_reach;
    }
}
