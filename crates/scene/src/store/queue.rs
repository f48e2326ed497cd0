//! Making single nodes fresh, wherever they lie.

use fearless_simd::{Simd, dispatch};

use super::{ORIGIN, Store, touch};
use crate::glam::Mat4;

/// The longest run fits.
const CAPACITY: usize = 64;

/// Nodes that count as fresh and whose matrices are still to be computed, parents first.
#[derive(Clone)]
pub(super) struct Queue {
    places: [u32; CAPACITY],
    len: usize,
}

impl Queue {
    pub(super) const EMPTY: Self = Self { places: [0; CAPACITY], len: 0 };
}

impl Store {
    /// Like [`world`](Self::world), and stores what it works out.
    pub(crate) fn refreshed_world(&mut self, place: usize) -> Mat4 {
        self.enqueue(place);
        self.flush();
        self.worlds[place]
    }

    /// Queues `bottom` and its ancestors, as far as they are stale.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, bottom: usize) {
        if self.stale.contains(bottom) {
            self.enqueue_stale(bottom);
        }
    }

    /// The path is taken a run at a time. The climb turns the parent link at the top of each run round, to point at
    /// the run below, and the descent turns it back, so a path of any length needs no memory.
    fn enqueue_stale(&mut self, bottom: usize) {
        if !self.stale.contains(self.tree.parent(bottom)) {
            return self.push(bottom, bottom);
        }
        let (mut above, mut last) = (bottom, ORIGIN);
        while self.stale.contains(above) {
            let first = self.top_of_stale_run(above);
            let parent = std::mem::replace(&mut self.tree.parents[first], last as u32);
            (above, last) = (parent as usize, above);
        }
        while last != ORIGIN {
            let first = self.top_of_stale_run(last);
            let below = std::mem::replace(&mut self.tree.parents[first], above as u32);
            self.push(first, last);
            (above, last) = (last, below as usize);
        }
    }

    /// Climbs from a stale node for as long as the parent is stale and lies just before, within one word of bits.
    #[inline(always)]
    fn top_of_stale_run(&self, place: usize) -> usize {
        place - self.tree.followers.run_ending_at(place).min(self.stale.run_ending_at(place) - 1)
    }

    #[inline(always)]
    fn push(&mut self, first: usize, last: usize) {
        let count = last + 1 - first;
        if self.queue.len + count > CAPACITY {
            self.compute_queue();
        }
        for (entry, place) in self.queue.places[self.queue.len..][..count].iter_mut().zip(first as u32..) {
            *entry = place;
        }
        self.queue.len += count;
        self.stale.remove_run(first, count);
        self.refreshed.insert_range(first..last + 1);
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) {
        if self.queue.len > 0 {
            self.compute_queue();
        }
    }

    #[inline(never)]
    fn compute_queue(&mut self) {
        dispatch!(self.level, simd => self.compute_queue_with(simd));
    }

    #[inline(always)]
    fn compute_queue_with<S: Simd>(&mut self, simd: S) {
        let places = &self.queue.places[..std::mem::take(&mut self.queue.len)];
        let worlds = &mut *self.worlds;
        let corner = |place: usize| worlds[place].x_axis.x.to_bits();
        touch(
            places
                .iter()
                .map(|&place| place as usize)
                .map(|place| self.locals[place].ends() ^ corner(place) ^ corner(self.tree.parent(place))),
        );

        for (factors, places) in self.factors.iter_mut().zip(places.chunks(8)) {
            factors.gather(simd, &self.locals, places);
        }

        // Down a chain, the parent's matrix comes from registers, which is twice as fast as through memory.
        let (mut last, mut world) = (ORIGIN, Mat4::IDENTITY);
        for (factors, places) in self.factors.iter().zip(places.chunks(8)) {
            for (lane, &place) in places.iter().enumerate() {
                let parent = self.tree.parent(place as usize);
                world = if parent == last {
                    factors.under(simd, &world, lane)
                } else {
                    factors.under(simd, &worlds[parent], lane)
                };
                last = place as usize;
                worlds[last] = world;
            }
        }
    }
}
