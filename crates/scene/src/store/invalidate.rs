//! Marking subtrees stale. It stops at nodes that are stale already, so it never costs more than the update will.

use std::ops::Range;

use super::Store;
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
                self.mark(top..self.end_of_fresh_descendants(top));
            }
        }
    }

    /// Returns the first place after `top` that does not hold a fresh node below it. A subtree that was added in
    /// one go is one such run, and scanning for its end is much faster than following its links.
    #[inline(always)]
    fn end_of_fresh_descendants(&self, top: usize) -> usize {
        let is_next = |&(place, &parent): &(usize, &u32)| {
            (top..place).contains(&(parent as usize)) && !self.stale.contains(place)
        };
        top + 1 + (top + 1..).zip(&self.tree.parents[top + 1..]).take_while(is_next).count()
    }

    /// Marks `run`, and lists in `scratch` the children outside it that are left to mark.
    #[inline(always)]
    fn mark(&mut self, run: Range<usize>) {
        let end = run.end as u32;
        if self.tree.reaches[run.clone()].iter().fold(0, |most, &reach| reach.max(most)) >= end {
            for place in run.clone() {
                if self.tree.reaches[place] >= end && !self.stale.contains(place) {
                    self.list_children_outside(place, &run);
                }
            }
        }
        self.stale.insert_range(run);
    }

    #[inline]
    fn list_children_outside(&mut self, place: usize, run: &Range<usize>) {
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
