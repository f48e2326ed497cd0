//! Sharing the stale blocks out among streams that advance in step.

use std::ops::Range;

use super::bits::Bits;

/// A child has to wait for its parent's matrix, so the sweep works on this many distant blocks in turn.
pub(super) const STREAMS: usize = 3;

/// With this many stale nodes in a block, it is faster to compute all eight than to pick them out.
const WORTH_A_WHOLE_BLOCK: u32 = 4;

/// One stream's way through its share of the words of stale bits.
pub(super) struct Stream<'a> {
    words: &'a [u32],
    /// The blocks at hand run from `block` to `end`.
    pub(super) block: usize,
    end: usize,
    /// The stream has swept every block from this one up to `block`.
    pub(super) floor: usize,
}

impl<'a> Stream<'a> {
    pub(super) fn new(words: &'a [u32]) -> Self {
        Self { words, block: 0, end: 0, floor: 0 }
    }

    /// Moves on to the next blocks that are worth computing whole, and returns how many they are.
    #[inline(always)]
    fn advance(&mut self, stale: &Bits) -> Option<usize> {
        loop {
            let (&word, rest) = self.words.split_first()?;
            let stretch = next_stretch(stale.word(word as usize));
            if !stretch.is_empty() {
                self.block = word as usize * 8 + stretch.start;
                if self.block != self.end {
                    self.floor = self.block;
                }
                return Some(stretch.len());
            }
            self.words = rest;
        }
    }
}

/// Moves every stream on by as many blocks as they all have in a row, and returns that number.
#[inline(always)]
pub(super) fn advance(streams: &mut [Stream; STREAMS], stale: &Bits) -> Option<usize> {
    let mut count = usize::MAX;
    for stream in streams.iter_mut() {
        count = count.min(stream.advance(stale)?);
    }
    streams.iter_mut().for_each(|stream| stream.end = stream.block + count);
    Some(count)
}

/// Returns the first neighbouring blocks, of the eight in a word of stale bits, that are worth computing whole.
#[inline(always)]
pub(super) fn next_stretch(stale: u64) -> Range<usize> {
    match stale.count_ones() {
        64 => return 0..8,
        ..WORTH_A_WHOLE_BLOCK => return 0..0,
        _ => {}
    }
    let is_worth = |block: usize| u32::from(stale.to_le_bytes()[block].count_ones() >= WORTH_A_WHOLE_BLOCK);
    let blocks = (0..8).fold(0, |blocks, block| blocks | is_worth(block) << block);
    let first = blocks.trailing_zeros().min(8);
    first as usize..(first + (blocks >> first).trailing_ones()) as usize
}
