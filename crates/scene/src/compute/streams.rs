//! Sharing the dense words out among streams that advance in step.
//!
//! A *word* is the 64 nodes whose dirty flags share a `u64`. It is *dense* if so many of them are dirty that it is
//! faster to compute them all than to pick those out.

use crate::storage::BitSet;

/// A child has to wait for its parent's matrix, so the sweep works on this many distant words in turn.
pub(super) const STREAMS: usize = 2;

/// A node costs the queue about twice what it costs the sweep.
const DENSE: u32 = 32;

#[inline(always)]
pub(super) fn is_dense(dirty: &BitSet, word: usize) -> bool {
    dirty.word(word).count_ones() >= DENSE
}

/// Where one stream is.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub(super) word: usize,
    /// The stream has swept every word from this one up to `word`.
    pub(super) first_swept: usize,
}

pub(super) struct Streams<'a> {
    /// The words that each stream has yet to visit.
    shares: [std::slice::Iter<'a, u32>; STREAMS],
    positions: Option<[Position; STREAMS]>,
}

impl<'a> Streams<'a> {
    /// Gives each stream as many of the words as the others, and leaves out the odd ones at the end.
    pub(super) fn new(words: &'a [u32]) -> Self {
        let share = words.len() / STREAMS;
        Self { shares: std::array::from_fn(|stream| words[stream * share..][..share].iter()), positions: None }
    }

    /// Moves every stream to its next word that is still dense, or returns `None` if one has run dry.
    #[inline(always)]
    pub(super) fn advance(&mut self, dirty: &BitSet) -> Option<[Position; STREAMS]> {
        let mut positions = [Position::default(); STREAMS];
        for (stream, share) in self.shares.iter_mut().enumerate() {
            let word = *share.find(|&&word| is_dense(dirty, word as usize))? as usize;
            let first_swept = match self.positions {
                Some(last) if last[stream].word + 1 == word => last[stream].first_swept,
                _ => word,
            };
            positions[stream] = Position { word, first_swept };
        }
        self.positions = Some(positions);
        self.positions
    }
}
