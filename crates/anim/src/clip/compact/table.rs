//! All that describes a compact clip, in one block of memory with its codes.
//!
//! With many clips in play, most of a sample's time goes to waiting for memory, once for each block that it follows.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use prefetch_index::prefetch_index;

use super::stream::{Group, Stream};
use super::{Constant, Grid, Lane, WINDOW};

/// The parts of a table, in their order. The codes follow.
#[derive(Clone, Copy)]
enum Part {
    Frames,
    RotationConstants,
    RotationGroups,
    LinearConstants,
    LinearGroups,
    Keys,
}

#[derive(Clone)]
pub(super) struct Table {
    words: Arc<[u32]>,
    /// Where each part ends.
    ends: [u32; 6],
    /// Whether the key times are stored. Otherwise they are the frames' times.
    has_keys: bool,
}

/// The rotations, or the linear numbers: translations, scales and channels. Targets count from the first of the kind.
pub(super) struct Numbers {
    pub(super) constants: Vec<Constant>,
    pub(super) lanes: Vec<Lane>,
}

/// A table that is laid out, and waits for its codes.
pub(super) struct Layout<'a> {
    frames: Grid<'a>,
    keys: Grid<'a>,
    kinds: [(Vec<Constant>, Vec<Group>); 2],
    pub(super) code_bytes: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(frames: Grid<'a>, keys: Grid<'a>, kinds: [Numbers; 2]) -> Self {
        let mut code_bytes = 0;
        let [rotations, linear] = kinds;
        let rotation_groups = Group::lay_out(&rotations.lanes, frames.len(), &mut code_bytes);
        let linear_groups = Group::lay_out(&linear.lanes, frames.len(), &mut code_bytes);
        let kinds = [(rotations.constants, rotation_groups), (linear.constants, linear_groups)];
        Self { frames, keys, kinds, code_bytes }
    }

    pub(super) fn streams(&self) -> [Stream<'_>; 2] {
        self.kinds.each_ref().map(|(constants, groups)| Stream { constants, groups })
    }

    pub(super) fn to_table(&self, bits: &[u8]) -> Table {
        let ([rotations, linear], has_keys) = (self.streams(), self.keys != self.frames);
        let parts: [&[u32]; 6] = [
            cast_slice(self.frames.0),
            cast_slice(rotations.constants),
            cast_slice(rotations.groups),
            cast_slice(linear.constants),
            cast_slice(linear.groups),
            if has_keys { cast_slice(self.keys.0) } else { &[] },
        ];
        let (mut words, mut ends) = (Vec::new(), [0; 6]);
        for (end, part) in ends.iter_mut().zip(parts) {
            words.extend_from_slice(part);
            *end = words.len() as u32;
        }
        let first_code = words.len();
        words.resize(first_code + (bits.len() + WINDOW).div_ceil(size_of::<u32>()), 0);
        bytemuck::cast_slice_mut(&mut words[first_code..])[..bits.len()].copy_from_slice(bits);
        Table { words: words.into(), ends, has_keys }
    }
}

impl Table {
    pub(super) fn words(&self) -> &Arc<[u32]> {
        &self.words
    }

    pub(super) fn first_code(&self) -> u32 {
        self.ends[Part::Keys as usize]
    }

    /// Asks for each cache line that sampling reads.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        const WORDS_PER_LINE: usize = 16;
        for line in 0..=(self.ends[Part::LinearGroups as usize] as usize).div_ceil(WORDS_PER_LINE) {
            prefetch_index(&*self.words, line * WORDS_PER_LINE);
        }
    }

    #[inline(always)]
    pub(super) fn frames(&self) -> Grid<'_> {
        Grid(self.part(Part::Frames))
    }

    pub(super) fn keys(&self) -> Grid<'_> {
        if self.has_keys { Grid(self.part(Part::Keys)) } else { self.frames() }
    }

    /// Returns the rotations, and the linear numbers.
    #[inline(always)]
    pub(super) fn streams(&self) -> [Stream<'_>; 2] {
        [
            Stream { constants: self.part(Part::RotationConstants), groups: self.part(Part::RotationGroups) },
            Stream { constants: self.part(Part::LinearConstants), groups: self.part(Part::LinearGroups) },
        ]
    }

    #[inline(always)]
    fn part<T: Pod>(&self, part: Part) -> &[T] {
        let start = (part as usize).checked_sub(1).map_or(0, |before| self.ends[before]);
        cast_slice(&self.words[start as usize..self.ends[part as usize] as usize])
    }
}
