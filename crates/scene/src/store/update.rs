//! Making stale nodes fresh: all of them in a sweep over the blocks, or one with its ancestors.

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::bits::Ones;
use super::kernel::{Descent, Factors};
use super::{ORIGIN, Store};
use crate::glam::Mat4;

/// A child has to wait for its parent's matrix, so the sweep works on this many distant blocks in turn.
const STREAMS: usize = 3;

/// With this many stale nodes in a block, it is faster to compute all eight than to pick them out.
const WORTH_A_WHOLE_BLOCK: u32 = 5;

impl Store {
    pub(crate) fn update(&mut self) {
        self.checkpoints.clear();
        self.refreshed.insert_all(&self.stale);
        let mut blocks = std::mem::take(&mut self.scratch);
        self.stale.list_blocks(&mut blocks);
        dispatch!(self.level, simd => self.sweep(simd, &blocks));
        blocks.clear();
        self.scratch = blocks;
        self.stale.clear();
        self.changed.clear();
        std::mem::swap(&mut self.changed, &mut self.refreshed);
    }

    /// Like [`world`](Self::world), and stores what it works out.
    pub(crate) fn refreshed_world(&mut self, place: usize) -> Mat4 {
        self.refresh(place);
        self.worlds[place]
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, blocks: &[u32]) {
        let steps = blocks.len() / STREAMS;
        for step in 0..steps {
            let (mut group, mut stale_count) = ([0; STREAMS], 0);
            for (stream, block) in group.iter_mut().enumerate() {
                *block = blocks[stream * steps + step] as usize;
                self.refresh_parents(simd, *block, blocks[stream * steps] as usize);
                stale_count += self.stale.block(*block).count_ones();
            }
            if stale_count >= WORTH_A_WHOLE_BLOCK * STREAMS as u32 {
                self.compute_blocks(simd, group);
            } else {
                for block in group {
                    self.compute_stale_lanes(simd, block);
                }
            }
        }
        for &block in &blocks[steps * STREAMS..] {
            self.refresh_parents(simd, block as usize, ORIGIN);
            self.compute_stale_lanes(simd, block as usize);
        }
    }

    /// Sees to it that each node of `block` has a parent that is fresh, or that comes before it in the block.
    /// All from `first_swept` up to `block` must be fresh, which settles most lanes without a look at the parent.
    #[inline(always)]
    fn refresh_parents<S: Simd>(&mut self, simd: S, block: usize, first_swept: usize) {
        let floor = first_swept as u32 * 8;
        let parents = u32x8::from_slice(simd, &self.tree.parents[block * 8..][..8]);
        let places = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + block as u32 * 8;
        // A parent below the floor wraps round to a large number.
        for lane in Ones((parents - floor).simd_ge(places - floor).to_bitmask()) {
            self.refresh(self.tree.parent(block * 8 + lane));
        }
    }

    /// Fresh nodes get the matrix that they had, and holes one that nobody reads.
    #[inline(always)]
    fn compute_blocks<S: Simd>(&mut self, simd: S, blocks: [usize; STREAMS]) {
        let [a, b, c] = blocks;
        let factors = [
            Factors::new(simd, &self.locals, a),
            Factors::new(simd, &self.locals, b),
            Factors::new(simd, &self.locals, c),
        ];
        let parents = self.tree.parents.as_chunks::<8>().0;
        let parents = [&parents[a], &parents[b], &parents[c]];
        let worlds = &mut *self.worlds;
        for lane in 0..8 {
            for stream in 0..STREAMS {
                let parent = &worlds[parents[stream][lane] as usize];
                worlds[blocks[stream] * 8 + lane] = factors[stream].under(simd, parent, lane);
            }
        }
        for block in blocks {
            self.stale.remove_block(block);
        }
    }

    #[inline(always)]
    fn compute_stale_lanes<S: Simd>(&mut self, simd: S, block: usize) {
        let lanes = self.stale.block(block);
        if lanes != 0 {
            let factors = Factors::new(simd, &self.locals, block);
            for lane in Ones(lanes.into()) {
                let place = block * 8 + lane;
                self.worlds[place] = factors.under(simd, &self.worlds[self.tree.parent(place)], lane);
            }
            self.stale.remove_block(block);
        }
    }

    /// Makes `place` and its ancestors fresh.
    #[inline(always)]
    pub(super) fn refresh(&mut self, place: usize) {
        if self.stale.contains(place) {
            self.refresh_stale(place);
        }
    }

    #[inline(never)]
    fn refresh_stale(&mut self, place: usize) {
        dispatch!(self.level, simd => self.refresh_path(simd, place));
    }

    /// The climb turns each parent link round to point at the child, and the descent turns it back, so a path of
    /// any length needs no memory.
    #[inline(always)]
    fn refresh_path<S: Simd>(&mut self, simd: S, bottom: usize) {
        let (mut above, mut place) = (bottom, ORIGIN);
        while self.stale.remove(above) {
            let parent = std::mem::replace(&mut self.tree.parents[above], place as u32);
            (above, place) = (parent as usize, above);
        }
        let mut descent = Descent::new(simd, &self.locals, place);
        while place != ORIGIN {
            self.worlds[place] = descent.step(&self.worlds[above], place);
            self.refreshed.insert(place);
            let child = std::mem::replace(&mut self.tree.parents[place], above as u32);
            (above, place) = (place, child as usize);
        }
    }
}
