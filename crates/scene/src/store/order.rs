//! Moving nodes to other places. Ids stay as they are, and `checkpoints` must be empty.

use super::{ORIGIN, Store, touch};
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
            while self.send_home(place, &mut new_places) {}
        }
        self.end = ORIGIN + 1 + self.len;
        self.tree.finish_moving(self.end);
        for (place, &node) in self.ids[..self.end].iter().enumerate().filter(|&(_, &node)| node != NodeId::NONE) {
            self.slots.set_place(node, place);
        }
        new_places.clear();
        self.scratch = new_places;
    }

    /// Swaps the node at `place` to its new place, then the one that comes back, and so on for a few swaps, which
    /// are listed first so that their cache misses overlap. Returns whether there may be more to do.
    fn send_home(&mut self, place: usize, new_places: &mut [u32]) -> bool {
        let (mut homes, mut count) = ([0u32; 32], 0);
        while count < homes.len() && ![0, place].contains(&(new_places[place] as usize)) {
            homes[count] = new_places[place];
            new_places.swap(place, homes[count] as usize);
            count += 1;
        }
        let listed = homes[..count].iter().map(|&home| home as usize);
        touch(listed.clone().map(|home| {
            let links = self.tree.parents[home] ^ self.tree.first_child(home).unwrap_or(0) as u32;
            links ^ self.ids[home].index() as u32 ^ self.locals[home].ends() ^ self.worlds[home].x_axis.x.to_bits()
        }));
        listed.for_each(|home| self.swap(place, home));
        count == homes.len()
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
