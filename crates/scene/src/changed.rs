//! Going through what the last update changed.

use std::iter::Zip;
use std::slice::Iter;

use prefetch_index::prefetch_index;

use crate::glam::Mat4;
use crate::storage::Ones;
use crate::{NodeId, Scene};

/// How many matrices ahead to prefetch, where most have changed.
const LOOKAHEAD: usize = 32;

impl Scene {
    /// Returns the nodes whose world matrix changed between the last two updates, each once, with that matrix.
    ///
    /// A node counts when it was added, or it or an ancestor was written or reparented, even if the numbers came
    /// out the same. The list holds until the next update, less the nodes that are removed.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = (NodeId, Mat4)> {
        Changed::new(self)
    }
}

/// Takes the flags a word at a time: a full word as a slice of the arrays, and any other bit by bit.
struct Changed<'a> {
    scene: &'a Scene,
    /// Whether there have been edits since the update, so that a stored matrix may be out of date.
    is_edited: bool,
    next_word: usize,
    run: Zip<Iter<'a, NodeId>, Iter<'a, Mat4>>,
    /// What is left of the word before `next_word`.
    bits: Ones,
    /// [`LOOKAHEAD`] if that word was mostly full, and otherwise zero.
    lookahead: usize,
}

impl<'a> Changed<'a> {
    #[inline]
    fn new(scene: &'a Scene) -> Self {
        let is_edited = scene.nodes.dirty.flags().is_used();
        Self { scene, is_edited, next_word: 0, run: [].iter().zip(&[]), bits: Ones(0), lookahead: 0 }
    }

    #[inline(always)]
    fn next_index(&mut self) -> Option<usize> {
        let changed = self.scene.nodes.dirty.changed();
        loop {
            if let Some(bit) = self.bits.next() {
                return Some((self.next_word - 1) * 64 + bit);
            }
            let word = changed.next_used_word(self.next_word)?;
            (self.next_word, self.bits) = (word + 1, Ones(changed.word(word)));
        }
    }

    #[inline(always)]
    fn next_stored(&mut self) -> Option<(NodeId, Mat4)> {
        let nodes = &self.scene.nodes;
        loop {
            if let Some((&node, world)) = self.run.next() {
                prefetch_index(std::slice::from_ref(world), LOOKAHEAD);
                return Some((node, *world));
            }
            if let Some(bit) = self.bits.next() {
                let index = (self.next_word - 1) * 64 + bit;
                prefetch_index(&*nodes.worlds, index + self.lookahead);
                return Some((nodes.id(index), nodes.worlds[index]));
            }
            let word = nodes.dirty.changed().next_used_word(self.next_word)?;
            self.next_word = word + 1;
            match nodes.dirty.changed().word(word) {
                u64::MAX => self.run = nodes.ids()[word * 64..][..64].iter().zip(&nodes.worlds[word * 64..][..64]),
                bits => {
                    self.bits = Ones(bits);
                    self.lookahead = if bits.count_ones() >= u64::BITS / 2 { LOOKAHEAD } else { 0 };
                }
            }
        }
    }
}

impl Iterator for Changed<'_> {
    type Item = (NodeId, Mat4);

    // The two ways share no code, so that the compiler makes a loop of each. A call within the usual one would keep the
    // caller's numbers out of registers.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if !self.is_edited {
            return self.next_stored();
        }
        let index = self.next_index()?;
        Some((self.scene.nodes.id(index), self.scene.computed_world(index)))
    }
}
