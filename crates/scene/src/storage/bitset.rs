use std::ops::Range;

use super::resize_exactly;

/// A set of dense indices. Walking or clearing it skips 4,096 absent indices at a step.
#[derive(Clone, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    /// One bit for each word, set if the word may be other than zero.
    summary: Vec<u64>,
}

impl BitSet {
    /// No member may lie at `capacity` or beyond.
    pub(crate) fn resize(&mut self, capacity: usize) {
        let words = capacity.div_ceil(64);
        for word in words..self.words.len() {
            self.summary[word / 64] &= !(1 << (word % 64));
        }
        resize_exactly(&mut self.words, words, 0);
        resize_exactly(&mut self.summary, words.div_ceil(64), 0);
    }

    #[inline(always)]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 != 0
    }

    /// Returns the members among the 64 indices from `word * 64` on; past the end, none.
    #[inline(always)]
    pub(crate) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    pub(crate) fn count(&self) -> usize {
        self.used_words().map(|word| self.words[word].count_ones() as usize).sum()
    }

    /// Counts the members from `index` downwards, up to the first gap or the start of the word.
    #[inline(always)]
    pub(crate) fn run_ending_at(&self, index: usize) -> usize {
        (self.words[index / 64] << (63 - index % 64)).leading_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, is_member: bool) {
        if self.contains(index) != is_member {
            self.words[index / 64] ^= 1 << (index % 64);
            self.summary[index / 4096] |= 1 << (index / 64 % 64);
        }
    }

    /// `to` must not be a member.
    #[inline(always)]
    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        if self.contains(from) {
            self.remove(from);
            self.insert(to);
        }
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, index: usize) {
        self.insert_word(index / 64, 1 << (index % 64));
    }

    #[inline(always)]
    pub(crate) fn insert_range(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.insert_word(start / 64, u64::MAX >> (64 - count) << (start % 64));
            start += count;
        }
    }

    pub(crate) fn insert_all(&mut self, other: &Self) {
        for word in other.used_words() {
            self.insert_word(word, other.words[word]);
        }
    }

    #[inline(always)]
    pub(crate) fn insert_word(&mut self, word: usize, members: u64) {
        let bits = &mut self.words[word];
        if *bits == 0 {
            self.summary[word / 64] |= 1 << (word % 64);
        }
        *bits |= members;
    }

    /// Returns whether `index` was a member.
    #[inline(always)]
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let word = &mut self.words[index / 64];
        let before = *word;
        *word &= !(1 << (index % 64));
        *word != before
    }

    /// The indices must lie in one word.
    #[inline(always)]
    pub(crate) fn remove_run(&mut self, first: usize, count: usize) {
        self.words[first / 64] &= !(u64::MAX >> (64 - count) << (first % 64));
    }

    pub(crate) fn clear(&mut self) {
        for (index, summary) in self.summary.iter_mut().enumerate() {
            for word in Ones(std::mem::take(summary)) {
                self.words[index * 64 + word] = 0;
            }
        }
    }

    /// Returns `false` only if nothing has been inserted since the set was cleared.
    pub(crate) fn is_used(&self) -> bool {
        self.summary.iter().any(|&summary| summary != 0)
    }

    /// Returns, in order, the words that may hold a member.
    #[inline]
    pub(crate) fn used_words(&self) -> impl Iterator<Item = usize> {
        self.summary.iter().enumerate().flat_map(|(index, &summary)| Ones(summary).map(move |bit| index * 64 + bit))
    }

    /// Returns the first word from `first` on that does hold a member.
    #[inline(always)]
    pub(crate) fn next_word_with_members(&self, first: usize) -> Option<usize> {
        let mut word = self.next_used_word(first)?;
        while self.words[word] == 0 {
            word = self.next_used_word(word + 1)?;
        }
        Some(word)
    }

    /// Returns the first word from `first` on that may hold a member.
    #[inline(always)]
    pub(crate) fn next_used_word(&self, first: usize) -> Option<usize> {
        let mut index = first / 64;
        let mut summary = self.summary.get(index)? & u64::MAX << (first % 64);
        while summary == 0 {
            index += 1;
            summary = *self.summary.get(index)?;
        }
        Some(index * 64 + summary.trailing_zeros() as usize)
    }
}

/// The indices of the set bits, lowest first.
pub(crate) struct Ones(pub(crate) u64);

impl Ones {
    /// Returns the dense indices that `bits` stand for, as the word with this number of a set.
    #[inline(always)]
    pub(crate) fn in_word(word: usize, bits: u64) -> impl Iterator<Item = usize> {
        Self(bits).map(move |bit| word * 64 + bit)
    }
}

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}
