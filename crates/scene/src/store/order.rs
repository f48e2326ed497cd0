//! Moving nodes to other places. Ids stay as they are, and `checkpoints` must be empty.

use super::{ORIGIN, Store};
use crate::NodeId;

/// An update in which fewer than one node in this many lies before its parent is fast enough as it is.
const FEW_DETOURS: usize = 32;

impl Store {
    pub(super) fn holes(&self) -> usize {
        self.end - 1 - self.len
    }

    /// Moves the nodes together, in the same order.
    pub(super) fn close_holes(&mut self) {
        if self.holes() > 0 {
            let mut new_places = self.blank_places();
            self.places().zip(1..).for_each(|(place, new_place)| new_places[place] = new_place);
            self.rearrange(new_places);
        }
    }

    /// Sorts the nodes depth first once their disorder has cost the updates about as much as sorting does.
    pub(super) fn count_detours(&mut self, detours: usize) {
        if detours > self.len / FEW_DETOURS {
            self.detours += detours;
        }
        if self.detours > self.len {
            self.detours = 0;
            let mut new_places = self.blank_places();
            self.tree.descendants(ORIGIN).zip(1..).for_each(|(place, new_place)| new_places[place] = new_place);
            self.rearrange(new_places);
        }
    }

    fn blank_places(&mut self) -> Vec<u32> {
        self.scratch.reserve_exact(self.ids.len());
        self.scratch.resize(self.end, 0);
        std::mem::take(&mut self.scratch)
    }

    /// `new_places` has zero for the origin and the holes, and each number from 1 to `len` once.
    #[cold]
    fn rearrange(&mut self, mut new_places: Vec<u32>) {
        self.tree.renumber(&new_places);
        for place in 0..self.end {
            // Each swap brings one node home.
            while ![0, place].contains(&(new_places[place] as usize)) {
                let home = new_places[place] as usize;
                new_places.swap(place, home);
                self.swap(place, home);
            }
        }
        self.end = ORIGIN + 1 + self.len;
        self.tree.finish_moving(self.end);
        for (place, &node) in self.ids[..self.end].iter().enumerate().filter(|&(_, &node)| node != NodeId::NONE) {
            self.slots.set_place(node, place);
        }
        new_places.clear();
        self.scratch = new_places;
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.ids.swap(a, b);
        self.tree.swap(a, b);
        self.locals.swap(a, b);
        self.worlds.swap(a, b);
        for set in [&mut self.stale, &mut self.refreshed, &mut self.changed] {
            set.swap(a, b);
        }
    }
}
