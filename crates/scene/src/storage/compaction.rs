//! Closing holes a little at a time, so that no call moves the whole scene.
//!
//! A pass pushes a *gap* through the arrays from front to back. The gap swallows each hole that it meets, and each
//! node slides down over it, so the nodes keep their order. At the back the gap becomes room for new nodes. Adding
//! and removing nodes pay for the steps. Filling holes with new nodes instead would scatter the trees.

use std::ops::Range;

use super::{Nodes, WORLD};

/// The steps that one added node pays for. A step passes one index.
const STEPS_PER_ADD: usize = 32;

/// The steps that one removed node pays for, once the arrays are a third holes.
const STEPS_PER_REMOVAL: usize = 8;

/// A pass begins once there is a hole for this many nodes. An update computes holes along with their neighbours.
const NODES_PER_HOLE: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Compactor {
    /// The holes that the pass has gathered, or `None` between passes.
    gap: Option<Range<usize>>,
}

impl Compactor {
    /// Returns how long the arrays must be for any coming and going of up to `max_len` nodes.
    ///
    /// A pass ends within a 31st of that many additions. There is spare room for two: the holes that appear behind
    /// the gap stay until the next.
    pub(crate) fn capacity_for(max_len: usize) -> usize {
        (WORLD + 1 + max_len + max_len / 14 + 1).next_multiple_of(8)
    }

    /// Leaves room at the end for one node.
    #[inline]
    pub(crate) fn make_room(&mut self, nodes: &mut Nodes) {
        let room = nodes.capacity() - nodes.end();
        let is_room_short = room <= nodes.end() / (STEPS_PER_ADD - 1) + 1;
        if self.gap.is_some() || is_room_short || nodes.holes() > nodes.len / NODES_PER_HOLE {
            self.advance(nodes, STEPS_PER_ADD);
        }
        // Only in small scenes, where rounding counts.
        if nodes.end() == nodes.capacity() {
            self.close_all_holes(nodes);
        }
    }

    /// Without this, a scene that only shrinks would leave its nodes ever further apart.
    pub(crate) fn after_remove(&mut self, nodes: &mut Nodes, removed: usize) {
        if nodes.holes() > nodes.len / 2 {
            self.advance(nodes, removed.saturating_mul(STEPS_PER_REMOVAL));
        }
    }

    pub(crate) fn close_all_holes(&mut self, nodes: &mut Nodes) {
        self.gap = None;
        self.advance(nodes, usize::MAX);
    }

    fn advance(&mut self, nodes: &mut Nodes, steps: usize) {
        let mut gap = self.gap.take().unwrap_or(WORLD + 1..WORLD + 1);
        let stop = gap.end.saturating_add(steps).min(nodes.end());
        for index in gap.end..stop {
            if nodes.holds_node(index) {
                if gap.start < index {
                    nodes.relocate(index, gap.start);
                }
                gap.start += 1;
            }
        }
        if stop == nodes.end() {
            nodes.truncate(gap.start);
        } else {
            self.gap = Some(gap.start..stop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scene, Transform};

    #[test]
    fn no_addition_moves_more_than_its_steps_whatever_was_removed_before() {
        const MAX_LEN: usize = 1500;
        for wave in [1, 7, 60, 400, 1400] {
            let (mut scene, mut living, mut moved) = (Scene::new(), Vec::new(), 0);
            scene.reserve(MAX_LEN).unwrap();
            let capacity = scene.nodes.capacity();
            for number in 0..5 * MAX_LEN {
                if living.len() == MAX_LEN {
                    for _ in 0..1 + number * 31 % wave {
                        scene.remove(living.swap_remove(number * 389 % living.len())).unwrap();
                    }
                }
                let before = scene.nodes.ids().to_vec();
                living.push(scene.add(None, Transform::IDENTITY).unwrap());
                let arrivals = scene.nodes.indices().filter(|&index| scene.nodes.id(index) != before[index]).count();
                assert!(arrivals <= 1 + STEPS_PER_ADD, "{arrivals} nodes moved, in waves of {wave}");
                moved += arrivals - 1;
            }
            assert!(moved > MAX_LEN / 2, "only {moved} nodes moved, in waves of {wave}");
            assert_eq!(scene.nodes.capacity(), capacity);
        }
    }
}
