use std::ops::Range;

use super::resize_exactly;

/// A set of places. Walking or clearing it skips 4,096 absent places at a step.
#[derive(Clone, Default)]
pub(super) struct Bits {
    words: Vec<u64>,
    /// One bit for each word, set if the word may be other than zero.
    summary: Vec<u64>,
}

impl Bits {
    /// No member may lie at `places` or beyond.
    pub(super) fn resize(&mut self, places: usize) {
        let words = places.div_ceil(64);
        for word in words..self.words.len() {
            self.summary[word / 64] &= !(1 << (word % 64));
        }
        resize_exactly(&mut self.words, words, 0);
        resize_exactly(&mut self.summary, words.div_ceil(64), 0);
    }

    #[inline(always)]
    pub(super) fn contains(&self, place: usize) -> bool {
        self.words[place / 64] >> (place % 64) & 1 != 0
    }

    /// Returns the members in one block, a bit for each lane.
    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> u8 {
        (self.words[block / 8] >> (block % 8 * 8)) as u8
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, place: usize) {
        self.insert_word(place / 64, 1 << (place % 64));
    }

    #[inline(always)]
    pub(super) fn insert_range(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.insert_word(start / 64, u64::MAX >> (64 - count) << (start % 64));
            start += count;
        }
    }

    pub(super) fn insert_all(&mut self, other: &Self) {
        other.used_words().for_each(|word| self.insert_word(word, other.words[word]));
    }

    #[inline(always)]
    fn insert_word(&mut self, word: usize, members: u64) {
        self.words[word] |= members;
        self.summary[word / 64] |= 1 << (word % 64);
    }

    /// Returns whether `place` was a member.
    #[inline(always)]
    pub(super) fn remove(&mut self, place: usize) -> bool {
        let was_member = self.contains(place);
        self.words[place / 64] &= !(1 << (place % 64));
        was_member
    }

    #[inline(always)]
    pub(super) fn remove_block(&mut self, block: usize) {
        self.words[block / 8] &= !(0xff << (block % 8 * 8));
    }

    pub(super) fn clear(&mut self) {
        for (index, summary) in self.summary.iter_mut().enumerate() {
            Ones(std::mem::take(summary)).for_each(|word| self.words[index * 64 + word] = 0);
        }
    }

    /// Returns `false` only if nothing has been inserted since the set was cleared.
    pub(super) fn is_used(&self) -> bool {
        self.summary.iter().any(|&summary| summary != 0)
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.used_words().flat_map(|word| Ones(self.words[word]).map(move |bit| word * 64 + bit))
    }

    /// Appends the blocks that hold a member, in order.
    pub(super) fn list_blocks(&self, blocks: &mut Vec<u32>) {
        for word in self.used_words() {
            let (first, mut members) = (word as u32 * 8, self.words[word]);
            if members == u64::MAX {
                blocks.extend(first..first + 8);
                continue;
            }
            while members != 0 {
                let byte = members.trailing_zeros() / 8;
                blocks.push(first + byte);
                members &= !(0xff << (byte * 8));
            }
        }
    }

    #[inline]
    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.summary.iter().enumerate().flat_map(|(index, &summary)| Ones(summary).map(move |bit| index * 64 + bit))
    }
}

/// The indices of the set bits, lowest first.
pub(super) struct Ones(pub(super) u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}
