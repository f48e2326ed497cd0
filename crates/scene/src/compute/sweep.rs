//! Computing the parts of the arrays that are mostly dirty, a *block* of eight nodes at a time.
//!
//! The sweep goes up the arrays in several streams, each taking one word of 64 nodes at a step. A dirty parent that its
//! child's stream will not have passed goes through the queue first: those that lie after a child before the sweep
//! begins, and the others for each window of words. Parents that lie far away are prefetched one step ahead.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};
use prefetch_index::prefetch_index;

use super::Queue;
use super::kernel::LocalBlock;
use super::streams::{Position, STREAMS, Streams, is_dense};
use crate::glam::Mat4;
use crate::storage::{Nodes, Ones, PackedLocal};

const BLOCKS_PER_WORD: usize = 8;

/// How many nodes ahead each stream prefetches.
const LOOKAHEAD: usize = 32;

/// The streams share out this many words at a time. They are then far enough apart that few chains span two of them,
/// and near enough that a parent from earlier in the arrays has mostly been computed.
const WINDOW: usize = 512;

/// Leaves dirty only the nodes that are better picked out one by one. Marking must not be deferred, and no late parent
/// may be dirty.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, nodes: &mut Nodes, queue: &mut Queue) {
    let (mut window, mut first_word, mut first_dirty) = ([0; WINDOW], 0, 0);
    loop {
        let words = next_dense_words(nodes, first_word, &mut window);
        if words.len() < STREAMS {
            return;
        }
        first_word = words[0] as usize;
        first_dirty = nodes.dirty.flags().next_word_with_members(first_dirty).unwrap_or(first_word);
        run_streams(simd, nodes, queue, Streams::new(words), first_dirty);
    }
}

/// Fills `window` with dense words from `first_word` on. The arrays may end within a word, which is left out.
#[inline(always)]
fn next_dense_words<'a>(nodes: &Nodes, mut first_word: usize, window: &'a mut [u32]) -> &'a [u32] {
    let (dirty, mut len) = (nodes.dirty.flags(), 0);
    while len < window.len()
        && let Some(word) = dirty.next_used_word(first_word)
        && word < nodes.ids().len() / 64
    {
        if is_dense(dirty, word) {
            window[len] = word as u32;
            len += 1;
        }
        first_word = word + 1;
    }
    &window[..len]
}

/// Computes the words of one window. No word before `first_dirty` has a flag.
#[inline(always)]
fn run_streams<S: Simd>(simd: S, nodes: &mut Nodes, queue: &mut Queue, mut streams: Streams, first_dirty: usize) {
    let (mut steps, mut len) = ([[0; STREAMS]; WINDOW / STREAMS], 0);
    while let Some(positions) = streams.advance(nodes.dirty.flags()) {
        for position in positions {
            push_early_parents(simd, nodes, queue, position, first_dirty);
        }
        steps[len] = positions.map(|position| position.word);
        len += 1;
    }
    queue.compute(simd.level(), nodes);

    let (steps, mut scratch) = (&steps[..len], [[LocalBlock::default(); STREAMS]; 2]);
    for (number, &words) in steps.iter().enumerate() {
        for &word in steps.get(number + 1).into_iter().flatten() {
            prefetch_far_parents(nodes, word);
        }
        for word in words {
            nodes.dirty.clean_run(word * 64, 64);
        }
        compute_words(simd, nodes, words, &mut scratch);
    }
}

/// Queues the dirty parents that lie before the words which a stream has swept.
#[inline(always)]
fn push_early_parents<S: Simd>(simd: S, nodes: &mut Nodes, queue: &mut Queue, position: Position, first_dirty: usize) {
    let Position { word, first_swept } = position;
    if word == first_swept || nodes.tree.far_from_parent().word(word) != 0 {
        let parents = &nodes.tree.parents().as_chunks().0[word];
        for child in Ones::in_word(word, with_parent_in(simd, parents, first_dirty..first_swept)) {
            queue.push_path(nodes, nodes.tree.parent(child));
        }
    }
}

#[inline(always)]
fn prefetch_far_parents(nodes: &Nodes, word: usize) {
    let parents = &nodes.tree.parents().as_chunks::<64>().0[word];
    for bit in Ones(nodes.tree.far_from_parent().word(word)) {
        prefetch_index(&*nodes.worlds, parents[bit % 64] as usize);
    }
}

/// Returns a bit for each node of a word, set if its parent lies in one of `words`.
#[inline(always)]
fn with_parent_in<S: Simd>(simd: S, parents: &[u32; 64], words: Range<usize>) -> u64 {
    let (start, len) = (words.start as u32 * 64, words.len() as u32 * 64);
    let mut bits = 0;
    for (block, parents) in parents.as_chunks().0.iter().enumerate() {
        bits |= (u32x8::load_array_ref(simd, parents) - start).simd_lt(len).to_bitmask() << (block * 8);
    }
    bits
}

/// Computes every node of `words`. Clean nodes get the matrix that they had, and holes one that nobody reads.
#[inline(always)]
fn compute_words<S: Simd>(
    simd: S,
    nodes: &mut Nodes,
    words: [usize; STREAMS],
    [now, next]: &mut [[LocalBlock; STREAMS]; 2],
) {
    let locals = words.map(|word| nodes.locals.as_chunks::<64>().0[word].as_chunks::<8>().0);
    let parents = words.map(|word| nodes.tree.parents().as_chunks::<64>().0[word].as_chunks::<8>().0);
    // A node's parent may be in the very word that is being written.
    let worlds = Cell::from_mut(&mut *nodes.worlds).as_slice_of_cells();
    let outputs = words.map(|word| worlds.as_chunks::<64>().0[word].as_chunks::<8>().0);

    let (mut now, mut next) = (now, next);
    for (matrices, locals) in now.iter_mut().zip(locals) {
        matrices.fill(simd, locals[0].each_ref());
    }
    for block in 0..BLOCKS_PER_WORD {
        let (parents, outputs) = (parents.map(|word| &word[block]), outputs.map(|word| &word[block]));
        let group = Group { simd, parents, matrices: now, worlds, outputs };
        // Written out, so that each lane is picked by a constant, and the next blocks are prepared in the time
        // that lanes spend waiting for their parents.
        group.compute_lane(0);
        prepare_next(simd, locals[0], block, &mut next[0]);
        group.compute_lane(1);
        group.compute_lane(2);
        group.compute_lane(3);
        group.compute_lane(4);
        prepare_next(simd, locals[1], block, &mut next[1]);
        group.compute_lane(5);
        group.compute_lane(6);
        group.compute_lane(7);
        std::mem::swap(&mut now, &mut next);
    }
}

/// Turns the locals that follow `block` into matrices, unless it is the last of its word.
#[inline(always)]
fn prepare_next<S: Simd>(simd: S, word: &[[PackedLocal; 8]], block: usize, matrices: &mut LocalBlock) {
    for lane in 0..8 {
        prefetch_index(word[block].as_slice(), LOOKAHEAD + lane);
    }
    if let Some(locals) = word.get(block + 1) {
        matrices.fill(simd, locals.each_ref());
    }
}

/// One block of each stream.
struct Group<'a, S: Simd> {
    simd: S,
    parents: [&'a [u32; 8]; STREAMS],
    matrices: &'a [LocalBlock; STREAMS],
    worlds: &'a [Cell<Mat4>],
    outputs: [&'a [Cell<Mat4>; 8]; STREAMS],
}

impl<S: Simd> Group<'_, S> {
    #[inline(always)]
    fn compute_lane(&self, lane: usize) {
        for stream in 0..STREAMS {
            prefetch_index(self.outputs[stream], LOOKAHEAD + lane);
            let parent = self.worlds[self.parents[stream][lane] as usize].get();
            self.outputs[stream][lane].set(self.matrices[stream].under(self.simd, &parent, lane));
        }
    }
}
