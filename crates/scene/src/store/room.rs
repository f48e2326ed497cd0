//! Adding and removing nodes, and keeping the arrays dense and barely larger than they need be.

use bunraku_math::Matrices;

use super::locals::Packed;
use super::{ORIGIN, Store, resize_exactly};
use crate::{Error, Local, NodeId};

/// Places, spare ones included, have to fit in 32 bits.
const MOST_NODES: usize = 1 << 30;

impl Store {
    pub(crate) fn add(&mut self, parent: Option<NodeId>, local: &Local) -> Result<NodeId, Error> {
        local.check()?;
        if self.len == MOST_NODES {
            return Err(Error::Full);
        }
        self.settle_checkpoints();
        if self.end == self.ids.len() {
            self.make_room();
        }
        let parent = parent.map_or(Ok(ORIGIN), |parent| self.place(parent))?;
        let place = self.end;
        (self.end, self.len) = (place + 1, self.len + 1);
        self.ids[place] = self.slots.insert(place);
        self.tree.link(place, parent);
        self.locals[place] = Packed::new(local);
        self.stale.insert(place);
        Ok(self.ids[place])
    }

    /// Removes the whole subtree. Any node may have another place afterwards.
    pub(crate) fn remove(&mut self, top: usize) {
        self.settle_checkpoints();
        self.tree.unlink(top);
        self.scratch.push(top as u32);
        while let Some(place) = self.scratch.pop() {
            let place = place as usize;
            self.scratch.extend(self.tree.children(place).map(|child| child as u32));
            self.slots.remove(std::mem::replace(&mut self.ids[place], NodeId::NONE));
            self.tree.erase(place);
            for set in [&mut self.stale, &mut self.refreshed, &mut self.changed] {
                set.remove(place);
            }
            self.len -= 1;
        }
        while self.end > ORIGIN + 1 && self.ids[self.end - 1] == NodeId::NONE {
            self.end -= 1;
        }
        if self.holes() > self.len / 2 {
            self.close_holes();
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.settle_checkpoints();
        self.close_holes();
        self.resize(self.end);
        self.scratch = Vec::new();
    }

    /// Leaves a tenth to a fifth of the places free, so the cost is spread over that many additions.
    #[cold]
    fn make_room(&mut self) {
        self.close_holes();
        if self.end + self.end / 10 >= self.ids.len() {
            self.resize(self.end + self.end / 5 + 1);
        }
    }

    /// Gives every array at least this many places, in whole blocks.
    pub(super) fn resize(&mut self, places: usize) {
        let places = places.next_multiple_of(8);
        resize_exactly(&mut self.ids, places, NodeId::NONE);
        self.tree.resize(places);
        resize_exactly(&mut self.locals, places, Packed::IDENTITY);
        let old_worlds = std::mem::replace(&mut self.worlds, Matrices::new(places));
        let kept = old_worlds.len().min(places);
        self.worlds[..kept].copy_from_slice(&old_worlds[..kept]);
        for set in [&mut self.stale, &mut self.refreshed, &mut self.changed] {
            set.resize(places);
        }
        self.checkpoints = Default::default();
    }
}
