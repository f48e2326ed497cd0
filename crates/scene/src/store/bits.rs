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

    /// Returns the members among the 64 places from `word * 64` on; past the end, none.
    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    /// Counts the members from `place` downwards, up to the first gap or the start of the word.
    #[inline(always)]
    pub(super) fn run_ending_at(&self, place: usize) -> usize {
        (self.words[place / 64] << (63 - place % 64)).leading_ones() as usize
    }

    #[inline(always)]
    pub(super) fn set(&mut self, place: usize, is_member: bool) {
        self.remove(place);
        self.insert_word(place / 64, u64::from(is_member) << (place % 64));
    }

    #[inline]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        let (has_a, has_b) = (self.contains(a), self.contains(b));
        if has_a != has_b {
            self.set(a, has_b);
            self.set(b, has_a);
        }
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

    #[inline(always)]
    pub(super) fn remove(&mut self, place: usize) {
        self.remove_run(place, 1);
    }

    /// The places must lie in one word, as those of a block do.
    #[inline(always)]
    pub(super) fn remove_run(&mut self, first: usize, count: usize) {
        self.words[first / 64] &= !(u64::MAX >> (64 - count) << (first % 64));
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

    /// Returns, in order, the words that may hold a member.
    #[inline]
    pub(super) fn used_words(&self) -> impl Iterator<Item = usize> {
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
