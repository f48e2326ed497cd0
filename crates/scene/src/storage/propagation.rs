//! Handing dirty flags down the whole scene at once, after marking was deferred.
//!
//! If only a few nodes have stayed still, they are found from their roots, and all others are flagged. Otherwise a
//! pass goes up the arrays, in which each node takes its parent's flag. It misses a node that lies before a parent
//! which gets its own flag in that pass; those are left for another pass, or to be marked through their links.

use std::hint::select_unpredictable;

use super::tree::Tree;
use super::{BitSet, Ones, WORLD};

/// Following one link takes about as long as a pass does for this many nodes.
const NODES_PER_LINK: usize = 32;

/// Deep trees that lie in no order would need a pass for every other level.
const MAX_PASSES: usize = 8;

/// Flags the descendants of flagged nodes, but for a few subtrees, whose tops it leaves in the empty list `missed`.
/// No node lies at `end` or beyond.
pub(super) fn propagate(flags: &mut BitSet, tree: &Tree, end: usize, missed: &mut Vec<u32>) {
    let few = end / NODES_PER_LINK;
    let still = &mut *missed;
    if list_still(flags, tree, end, few, still) {
        flags.insert_all(tree.has_parent());
        for index in still.drain(..) {
            flags.remove(index as usize);
        }
        return;
    }
    for _ in 0..MAX_PASSES {
        inherit(flags, &tree.parents()[..end]);
        missed.clear();
        list_missed(flags, tree, missed);
        if missed.len() <= few {
            break;
        }
    }
}

/// Lists the nodes that have no flag on or above them, less the childless roots. Returns `false` on finding that there
/// are more than `limit`.
fn list_still(flags: &BitSet, tree: &Tree, end: usize, limit: usize, still: &mut Vec<u32>) -> bool {
    for word in 0..end.div_ceil(64) {
        for root in Ones::in_word(word, !tree.has_parent().word(word) & !flags.word(word)) {
            // Holes have no parent either, and count as leaves.
            if root != WORLD && root < end && !tree.is_leaf(root) {
                still.push(root as u32);
            }
        }
        // Each of these has a child, which is probably still as well.
        if 2 * still.len() > limit {
            return false;
        }
    }
    let (mut visited, mut links) = (0, 0);
    while let Some(&parent) = still.get(visited) {
        visited += 1;
        for child in tree.children(parent as usize) {
            links += 1;
            if links > limit {
                return false;
            }
            if !flags.contains(child) {
                still.push(child as u32);
            }
        }
    }
    true
}

/// Lets each node in turn take its parent's flag.
fn inherit(flags: &mut BitSet, parents: &[u32]) {
    for (word, parents) in parents.chunks(64).enumerate() {
        // The word stays in a register, so that no node waits for its neighbour's store.
        let mut bits = flags.word(word);
        for bit in Ones(!bits & u64::MAX >> (64 - parents.len())) {
            let parent = parents[bit] as usize;
            let parents_word = select_unpredictable(parent / 64 == word, bits, flags.word(parent / 64));
            bits |= (parents_word >> (parent % 64) & 1) << bit;
        }
        flags.insert_word(word, bits);
    }
}

fn list_missed(flags: &BitSet, tree: &Tree, missed: &mut Vec<u32>) {
    for word in tree.before_parent().used_words() {
        for index in Ones::in_word(word, tree.before_parent().word(word) & !flags.word(word)) {
            if flags.contains(tree.parent(index)) {
                missed.push(index as u32);
            }
        }
    }
}
