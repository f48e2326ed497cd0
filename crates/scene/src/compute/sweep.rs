//! Computing the parts of the arrays that are mostly dirty, a *block* of eight nodes at a time.
//!
//! The sweep goes up the arrays in several streams, each taking one word of 64 nodes at a step. A parent is *far* if
//! its child's stream has not just passed it: it lies after the child, or well before. Far parents are looked for one
//! step ahead, so that there is time to prefetch them, and those that are dirty go through the queue first.

use std::cell::Cell;

use fearless_simd::{prelude::*, u32x8};
use prefetch_index::prefetch_index;

use super::Queue;
use super::kernel::LocalBlock;
use super::streams::{Position, STREAMS, Streams, is_dense};
use crate::glam::Mat4;
use crate::storage::{Nodes, Ones, PackedLocal, WORLD};

const BLOCKS_PER_WORD: usize = 8;

/// How many nodes ahead each stream prefetches.
const LOOKAHEAD: usize = 32;

/// The streams share out this many words at a time. They are then far enough apart that few chains span two of them,
/// and near enough that a parent from earlier in the arrays has mostly been computed.
const WINDOW: usize = 512;

/// Leaves dirty only the nodes that are better picked out one by one. Marking must not be deferred.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, nodes: &mut Nodes, queue: &mut Queue) {
    let (mut window, mut first_word) = ([0; WINDOW], 0);
    loop {
        let words = next_dense_words(nodes, first_word, &mut window);
        if words.len() < STREAMS {
            return;
        }
        first_word = words[0] as usize;
        run_streams(simd, nodes, queue, Streams::new(words));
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

/// What a step queues waits until the step before it is computed, since it may lie below those nodes.
#[inline(always)]
fn run_streams<S: Simd>(simd: S, nodes: &mut Nodes, queue: &mut Queue, mut streams: Streams) {
    let mut scratch = [[LocalBlock::default(); STREAMS]; 2];
    let mut next = prepare_step(simd, nodes, queue, &mut streams);
    while let Some(words) = next {
        queue.compute(simd.level(), nodes);
        next = prepare_step(simd, nodes, queue, &mut streams);
        compute_words(simd, nodes, words, &mut scratch);
    }
}

/// Returns the next word of each stream, with its flags cleared and its dirty far parents queued.
#[inline(always)]
fn prepare_step<S: Simd>(
    simd: S,
    nodes: &mut Nodes,
    queue: &mut Queue,
    streams: &mut Streams,
) -> Option<[usize; STREAMS]> {
    let positions = streams.advance(nodes.dirty.flags())?;
    let (mut dirty_parents, mut count) = ([0; STREAMS * 64], 0);
    for position in positions {
        let parents = &nodes.tree.parents().as_chunks().0[position.word];
        for bit in Ones(with_far_parent(simd, parents, position)) {
            prefetch_index(&*nodes.worlds, parents[bit] as usize);
            // Kept or dropped without a branch, which would often be mispredicted.
            dirty_parents[count] = parents[bit];
            count += usize::from(nodes.dirty.flags().contains(parents[bit] as usize));
        }
    }
    for &parent in &dirty_parents[..count] {
        queue.push_path(nodes, parent as usize);
    }
    for position in positions {
        nodes.dirty.clean_run(position.word * 64, 64);
    }
    Some(positions.map(|position| position.word))
}

/// Returns a bit for each node of a word, set if its parent is far and is not the world.
#[inline(always)]
fn with_far_parent<S: Simd>(simd: S, parents: &[u32; 64], position: Position) -> u64 {
    let first_swept = position.first_swept as u32 * 64;
    let mut offsets = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (position.word as u32 * 64 - first_swept);
    let mut bits = 0;
    for (block, parents) in parents.as_chunks().0.iter().enumerate() {
        let parents = u32x8::load_array_ref(simd, parents);
        // A parent before the swept words wraps round to a large number.
        let is_far = (parents - first_swept).simd_ge(offsets) & !parents.simd_eq(WORLD as u32);
        bits |= is_far.to_bitmask() << (block * 8);
        offsets += 8;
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
        prefetch_index(&word[block], LOOKAHEAD + lane);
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
