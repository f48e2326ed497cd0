//! Setting dirty flags as nodes are edited.
//!
//! An edit flags the node's subtree, and stops at nodes that are flagged already. One flag then tells a reader whether
//! the stored matrix will do, and an update visits nothing else.
//!
//! When much of the scene moves, it is cheaper to hand all flags down at once. So marking has a budget for each frame,
//! and past it is *deferred*: an edit flags only its own node, readers look at the ancestors' flags too, and the update
//! begins with `propagation`.

use std::ops::Range;

use super::propagation::propagate;
use super::tree::Tree;
use super::{BitSet, Ones};

/// Marking one run of neighbours takes about as long as propagation does for this many nodes.
const NODES_PER_RUN: usize = 32;

/// After a frame that deferred and moved most of the scene, the next will probably do the same, and gets only this
/// part of the budget. That is still enough for a few edits to need no propagation.
const BUSY_BUDGET_DIVISOR: usize = 64;

/// Even the smallest scene may mark this many runs.
const MIN_BUDGET: usize = 8;

/// This many child bounds are tested at once.
const BOUNDS_PER_TEST: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Marker {
    /// How many more runs may be marked before the next update.
    budget: usize,
    is_deferred: bool,
    /// The tops of the subtrees that are left to mark. Empty between calls.
    stack: Vec<u32>,
}

impl Marker {
    pub(super) fn resize(&mut self, capacity: usize) {
        self.stack = Vec::with_capacity(capacity);
    }

    #[inline(always)]
    pub(super) fn is_deferred(&self) -> bool {
        self.is_deferred
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, flags: &mut BitSet, tree: &mut Tree, index: usize) {
        if self.is_deferred {
            return flags.insert(index);
        }
        if flags.contains(index) {
            return;
        }
        if tree.is_leaf(index) {
            flags.insert(index);
        } else {
            self.mark_subtree(flags, tree, index);
        }
    }

    #[inline(always)]
    pub(super) fn mark_run(&mut self, flags: &mut BitSet, tree: &mut Tree, run: Range<usize>) {
        if !self.is_deferred {
            self.stack_children_outside(flags, tree, &run);
        }
        flags.insert_range(run);
        if !self.stack.is_empty() {
            self.mark_stacked_subtrees(flags, tree);
        }
    }

    /// Flags every dirty node, and lifts the budget for the rest of the frame.
    pub(super) fn stop_deferring(&mut self, flags: &mut BitSet, tree: &mut Tree, end: usize) {
        self.budget = usize::MAX;
        if self.is_deferred {
            self.is_deferred = false;
            propagate(flags, tree, end, &mut self.stack);
            self.mark_stacked_subtrees(flags, tree);
        }
    }

    /// Flags every dirty node, and sets the next frame's budget.
    pub(super) fn end_frame(&mut self, flags: &mut BitSet, tree: &mut Tree, end: usize) {
        let was_deferred = self.is_deferred;
        self.stop_deferring(flags, tree, end);
        let is_busy = was_deferred && flags.count() > end / 2;
        self.budget = MIN_BUDGET + end / NODES_PER_RUN / if is_busy { BUSY_BUDGET_DIVISOR } else { 1 };
    }

    #[inline(never)]
    fn mark_subtree(&mut self, flags: &mut BitSet, tree: &mut Tree, top: usize) {
        self.stack.push(top as u32);
        self.mark_stacked_subtrees(flags, tree);
    }

    fn mark_stacked_subtrees(&mut self, flags: &mut BitSet, tree: &mut Tree) {
        while let Some(top) = self.stack.pop() {
            let top = top as usize;
            if flags.contains(top) {
                continue;
            }
            if tree.is_leaf(top) {
                flags.insert(top);
            } else if self.budget == 0 {
                self.is_deferred = true;
                flags.insert(top);
            } else {
                self.budget -= 1;
                let run = top..end_of_run_below(flags, tree, top);
                self.stack_children_outside(flags, tree, &run);
                flags.insert_range(run);
            }
        }
    }

    /// Stacks the children that the unflagged nodes of `run` have outside it.
    #[inline(always)]
    fn stack_children_outside(&mut self, flags: &BitSet, tree: &mut Tree, run: &Range<usize>) {
        let may_have_any = |tree: &Tree, part: Range<usize>| {
            tree.child_bounds()[part].iter().fold(false, |any, &bound| any | (bound >= run.end as u32))
        };
        if !may_have_any(tree, run.clone()) {
            return;
        }
        for first in run.clone().step_by(BOUNDS_PER_TEST) {
            let part = first..run.end.min(first + BOUNDS_PER_TEST);
            if !may_have_any(tree, part.clone()) {
                continue;
            }
            for index in part {
                if tree.child_bounds()[index] >= run.end as u32 && !flags.contains(index) {
                    tree.visit_children(index, |child| {
                        if !run.contains(&child) {
                            self.stack.push(child as u32);
                        }
                    });
                }
            }
        }
    }
}

/// Returns the end of a run from `top` on whose unflagged nodes all lie below `top`. A subtree that was added in one go
/// is one such run, and scanning for its end is much faster than following its links.
#[inline(always)]
fn end_of_run_below(flags: &BitSet, tree: &Tree, top: usize) -> usize {
    let (mut word, mut ahead) = (top / 64, u64::MAX << (top % 64) << 1);
    loop {
        let unflagged = !flags.word(word) & ahead;
        if unflagged == 0 && ahead == u64::MAX {
            return word * 64;
        }
        // A node whose parent lies just before it needs no look.
        for index in Ones::in_word(word, unflagged & !tree.next_to_parent().word(word)) {
            if !tree.parents().get(index).is_some_and(|&parent| (top..index).contains(&(parent as usize))) {
                return index;
            }
        }
        (word, ahead) = (word + 1, u64::MAX);
    }
}
