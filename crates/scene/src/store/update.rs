//! Making all nodes fresh: blocks that are mostly stale in a sweep, and the rest one by one.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::Store;
use super::bits::Ones;
use super::kernel::Factors;
use super::locals::Packed;
use super::streams::{STREAMS, Stream, advance, next_stretch};
use crate::glam::Mat4;

impl Store {
    pub(crate) fn update(&mut self) {
        self.checkpoints.clear();
        self.refreshed.insert_all(&self.stale);
        let detours = dispatch!(self.level, simd => self.sweep(simd));

        // `changed` holds the rest meanwhile, since queueing a node takes it out of `stale`.
        let mut rest = std::mem::take(&mut self.changed);
        rest.clear();
        rest.insert_all(&self.stale);
        rest.iter().for_each(|place| self.enqueue(place));
        self.flush();
        rest.clear();

        self.stale.clear();
        self.changed = std::mem::replace(&mut self.refreshed, rest);
        self.count_detours(detours);
    }

    /// Shares the work out among the streams, and again whenever one runs dry. Returns how many nodes lay before
    /// their parents.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S) -> usize {
        let (mut words, mut detours) = (std::mem::take(&mut self.scratch), 0);
        loop {
            for word in self.stale.used_words() {
                if !next_stretch(self.stale.word(word)).is_empty() {
                    words.push(word as u32);
                }
            }
            let share = words.len() / STREAMS;
            let mut streams = std::array::from_fn(|stream| Stream::new(&words[stream * share..][..share]));
            while let Some(count) = advance(&mut streams, &self.stale) {
                for stream in &streams {
                    detours += self.enqueue_parents(simd, stream.block..stream.block + count, stream.floor);
                }
                self.flush();
                self.compute_stretches(simd, streams.each_ref().map(|stream| stream.block), count);
            }
            words.clear();
            if share == 0 {
                self.scratch = words;
                return detours;
            }
        }
    }

    /// Queues each stale parent that does not come before its child in `blocks`. From the block `floor` up to those,
    /// all is fresh, which settles most lanes without a look at the parent.
    #[inline(always)]
    fn enqueue_parents<S: Simd>(&mut self, simd: S, blocks: Range<usize>, floor: usize) -> usize {
        let mut heights = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (blocks.start - floor) as u32 * 8;
        let mut doubtful = 0;
        for (index, parents) in self.tree.parents.as_chunks().0[blocks.clone()].iter().enumerate() {
            // A parent below the floor wraps round to a large number.
            doubtful |=
                (u32x8::load_array_ref(simd, parents) - floor as u32 * 8).simd_ge(heights).to_bitmask() << (index * 8);
            heights += 8;
        }
        let mut detours = 0;
        for place in Ones(doubtful).map(|bit| blocks.start * 8 + bit) {
            detours += usize::from(self.tree.parent(place) > place);
            self.enqueue(self.tree.parent(place));
        }
        detours
    }

    /// Computes `count` blocks from each of `firsts` on. Fresh nodes get the matrix that they had, and holes one
    /// that nobody reads.
    #[inline(always)]
    fn compute_stretches<S: Simd>(&mut self, simd: S, firsts: [usize; STREAMS], count: usize) {
        let (locals, parents, worlds) = (self.locals.as_chunks().0, self.tree.parents.as_chunks().0, &mut *self.worlds);
        let [now, next, ..] = self.factors.as_chunks_mut::<STREAMS>().0 else {
            unreachable!("there is room for two sets")
        };
        let (mut now, mut next) = (now, next);
        for (factors, &first) in now.iter_mut().zip(&firsts) {
            factors.fill(simd, locals[first].each_ref());
        }
        for step in 0..count {
            let blocks = firsts.map(|first| first + step);
            let mut group = Group { simd, blocks, parents: blocks.map(|block| &parents[block]), factors: now, worlds };
            // Written out, so that each lane is picked by a constant, and the next blocks are prepared in the time
            // that lanes spend waiting for their parents.
            let upcoming = (step + 1 < count).then_some(locals);
            group.compute_lane(0);
            group.prepare_next(0, upcoming, next);
            group.compute_lane(1);
            group.compute_lane(2);
            group.compute_lane(3);
            group.prepare_next(1, upcoming, next);
            group.compute_lane(4);
            group.compute_lane(5);
            group.prepare_next(2, upcoming, next);
            group.compute_lane(6);
            group.compute_lane(7);
            std::mem::swap(&mut now, &mut next);
        }
        for first in firsts {
            self.stale.remove_run(first * 8, count * 8);
        }
    }
}

/// One block of each stream.
struct Group<'a, S: Simd> {
    simd: S,
    blocks: [usize; STREAMS],
    parents: [&'a [u32; 8]; STREAMS],
    factors: &'a [Factors; STREAMS],
    worlds: &'a mut [Mat4],
}

impl<S: Simd> Group<'_, S> {
    #[inline(always)]
    fn compute_lane(&mut self, lane: usize) {
        for stream in 0..STREAMS {
            let world = self.factors[stream].under(self.simd, &self.worlds[self.parents[stream][lane] as usize], lane);
            self.worlds.as_chunks_mut::<8>().0[self.blocks[stream]][lane] = world;
        }
    }

    #[inline(always)]
    fn prepare_next(&self, stream: usize, locals: Option<&[[Packed; 8]]>, next: &mut [Factors; STREAMS]) {
        if let Some(locals) = locals {
            next[stream].fill(self.simd, locals[self.blocks[stream] + 1].each_ref());
        }
    }
}
