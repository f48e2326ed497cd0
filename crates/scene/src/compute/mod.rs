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

/// Computes every dirty node. Marking must not be deferred.
pub(crate) fn compute_all(level: Level, nodes: &mut Nodes, queue: &mut Queue) {
    if !nodes.dirty.flags().is_used() {
        return;
    }
    dispatch!(level, simd => {
        queue.push_late_parents(nodes);
        queue.compute(level, nodes);
        sweep(simd, nodes, queue);
        queue.push_all_dirty(nodes);
        queue.compute(level, nodes);
    });
}
