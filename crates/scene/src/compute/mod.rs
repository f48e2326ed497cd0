//! Working out world matrices: in a sweep where most nodes are dirty, from a queue where few are, and without
//! storing them for reads between edits. All three use one kernel.

mod kernel;
mod queue;
mod read;
mod streams;
mod sweep;

use fearless_simd::{Level, dispatch};

use crate::storage::Nodes;
pub(crate) use queue::Queue;
pub(crate) use read::Checkpoints;
use sweep::sweep;

/// The sweep computes again the nodes that went through the queue before it. Past one such node in this many, it is
/// faster to queue the others too.
const NODES_PER_LATE_PARENT: usize = 12;

/// Computes every dirty node, but may leave flags set. Marking must not be deferred.
pub(crate) fn compute_all(level: Level, nodes: &mut Nodes, queue: &mut Queue) {
    if !nodes.dirty.flags().is_used() {
        return;
    }
    dispatch!(level, simd => {
        queue.push_late_parents(nodes);
        let is_scattered = queue.indices().len() > nodes.len / NODES_PER_LATE_PARENT;
        queue.compute(level, nodes);
        if !is_scattered {
            sweep(simd, nodes, queue);
        }
        queue.push_all_dirty(nodes);
        queue.compute(level, nodes);
    });
}
