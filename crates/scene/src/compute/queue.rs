//! Computing single nodes, wherever they lie. They are listed first, so that their cache misses overlap and their
//! locals become matrices eight at a time.

use fearless_simd::{Level, Simd, dispatch};
use prefetch_index::prefetch_index;

use super::kernel::LocalBlock;
use crate::glam::Mat4;
use crate::storage::{Nodes, Ones, PackedLocal, WORLD, prefetch_local};

/// How many blocks of eight ahead the queue prefetches: about as many as it computes while a cache miss lasts.
const LOOKAHEAD: usize = 5;

/// Late parents are queued about this many at a time. A batch has room for one more word of them.
const BATCH: usize = 192;

/// Past this many generations, paths are few and perhaps long, and are climbed one by one.
const GENERATIONS: usize = 5;

/// Nodes whose matrix is still to be computed, parents first. Queueing a path clears its dirty flags.
///
/// Marking must not be deferred while it is in use, and it is empty between the scene's calls.
#[derive(Default)]
pub(crate) struct Queue {
    indices: Vec<u32>,
}

impl Queue {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { indices: Vec::with_capacity(capacity) }
    }

    pub(crate) fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Queues the dirty parents that lie after a child, which a sweep would come to too late. They are taken in the
    /// order of the arrays, which keeps their cache misses near each other.
    #[inline(always)]
    pub(super) fn push_late_parents(&mut self, nodes: &mut Nodes) {
        if !nodes.tree.late_parents().is_used() {
            return;
        }
        let (mut batch, mut len, mut first_word) = ([0; BATCH + 64], 0, 0);
        while let Some(word) = nodes.dirty.flags().next_used_word(first_word) {
            for parent in Ones::in_word(word, nodes.dirty.flags().word(word) & nodes.tree.late_parents().word(word)) {
                batch[len] = parent as u32;
                len += 1;
            }
            if len >= BATCH {
                self.push_paths(nodes, &mut batch[..std::mem::take(&mut len)], 0);
            }
            first_word = word + 1;
        }
        self.push_paths(nodes, &mut batch[..len], 0);
    }

    /// Queues the dirty nodes in the order of the arrays, and leaves their flags. No late parent may be dirty.
    #[inline(always)]
    pub(super) fn push_all_dirty(&mut self, nodes: &Nodes) {
        let mut first_word = 0;
        while let Some(word) = nodes.dirty.flags().next_used_word(first_word) {
            let mut bits = nodes.dirty.flags().word(word);
            // With the count known, the list checks its room once for the word.
            self.indices.extend((0..bits.count_ones()).map(|_| word as u32 * 64 + take_lowest(&mut bits)));
            first_word = word + 1;
        }
    }

    /// Queues a node and its ancestors, as far as they are dirty.
    #[inline(always)]
    pub(crate) fn push_path(&mut self, nodes: &mut Nodes, index: usize) {
        if !nodes.dirty.flags().contains(index) {
            return;
        }
        if nodes.dirty.flags().contains(nodes.tree.parent(index)) {
            self.push_long_path(nodes, index);
        } else {
            nodes.dirty.clean(index);
            self.indices.push(index as u32);
        }
    }

    /// [`push_path`](Self::push_path) for many dirty nodes, a generation at a time. Their paths are mostly short but
    /// of no predictable length, so nodes are kept or dropped without a branch.
    fn push_paths(&mut self, nodes: &mut Nodes, batch: &mut [u32], generation: usize) {
        if generation == GENERATIONS || batch.is_empty() {
            for &index in &*batch {
                self.push_path(nodes, index as usize);
            }
            return;
        }
        let (mut parents, mut len) = ([0; BATCH + 64], 0);
        for &index in &*batch {
            parents[len] = nodes.tree.parents()[index as usize];
            len += usize::from(nodes.dirty.flags().contains(parents[len] as usize));
        }
        self.push_paths(nodes, &mut parents[..len], generation + 1);

        let mut len = 0;
        for next in 0..batch.len() {
            let index = batch[next];
            batch[len] = index;
            len += usize::from(nodes.dirty.clean(index as usize));
        }
        self.indices.extend_from_slice(&batch[..len]);
    }

    /// Climbs a run of neighbours at a step, and then turns the list round.
    #[inline(always)]
    fn push_long_path(&mut self, nodes: &mut Nodes, mut index: usize) {
        let start = self.indices.len();
        while nodes.dirty.flags().contains(index) {
            let top = top_of_dirty_run(nodes, index);
            nodes.dirty.clean_run(top, index + 1 - top);
            self.indices.push(index as u32);
            if top < index {
                self.indices.extend((top as u32..index as u32).rev());
            }
            index = nodes.tree.parent(top);
        }
        self.indices[start..].reverse();
    }

    /// Computes the queued nodes, and empties the queue.
    #[inline]
    pub(crate) fn compute(&mut self, level: Level, nodes: &mut Nodes) {
        if !self.indices.is_empty() {
            self.compute_out_of_line(level, nodes);
        }
    }

    #[inline(never)]
    fn compute_out_of_line(&mut self, level: Level, nodes: &mut Nodes) {
        // The world fills up the last block; computing it does no harm.
        self.indices.resize(self.indices.len().next_multiple_of(8), WORLD as u32);
        dispatch!(level, simd => compute_blocks(simd, nodes, self.indices.as_chunks().0));
        self.indices.clear();
    }
}

/// Clears the lowest set bit, and returns its position.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> u32 {
    let position = bits.trailing_zeros();
    *bits &= bits.wrapping_sub(1);
    position
}

/// Climbs from a dirty node for as long as the parent is dirty and lies just before, within one word of flags.
#[inline(always)]
fn top_of_dirty_run(nodes: &Nodes, index: usize) -> usize {
    let after_dirty_parent = nodes.tree.next_to_parent().word(index / 64) & nodes.dirty.flags().word(index / 64) << 1;
    index - (after_dirty_parent << (63 - index % 64)).leading_ones() as usize
}

#[inline(always)]
fn compute_blocks<S: Simd>(simd: S, nodes: &mut Nodes, blocks: &[[u32; 8]]) {
    // With one length, the arrays share a bounds check.
    let len = nodes.worlds.len();
    let mut arrays =
        Arrays { parents: &nodes.tree.parents()[..len], locals: &nodes.locals[..len], worlds: &mut nodes.worlds };
    for &index in blocks.iter().take(LOOKAHEAD).flatten() {
        arrays.prefetch(index);
    }

    let [mut now, mut next] = [&mut LocalBlock::default(), &mut LocalBlock::default()];
    now.gather(simd, arrays.locals, &blocks[0]);
    for (number, block) in blocks.iter().enumerate() {
        let ahead = blocks.get(number + LOOKAHEAD).unwrap_or(block);
        // The next block is prepared halfway, while these lanes wait for their parents.
        for lane in 0..4 {
            arrays.prefetch(ahead[lane]);
            arrays.compute(simd, block[lane], now, lane);
        }
        if let Some(block) = blocks.get(number + 1) {
            next.gather(simd, arrays.locals, block);
        }
        for lane in 4..8 {
            arrays.prefetch(ahead[lane]);
            arrays.compute(simd, block[lane], now, lane);
        }
        std::mem::swap(&mut now, &mut next);
    }
}

struct Arrays<'a> {
    parents: &'a [u32],
    locals: &'a [PackedLocal],
    worlds: &'a mut [Mat4],
}

impl Arrays<'_> {
    #[inline(always)]
    fn prefetch(&self, index: u32) {
        prefetch_local(self.locals, index as usize);
        prefetch_index(&*self.worlds, index as usize);
        prefetch_index(&*self.worlds, self.parents[index as usize] as usize);
    }

    /// Computes a node whose local matrix is in a lane of `matrices`.
    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, index: u32, matrices: &LocalBlock, lane: usize) {
        let parent = self.parents[index as usize] as usize;
        self.worlds[index as usize] = matrices.under(simd, &self.worlds[parent], lane);
    }
}
