//! Asking for a time's codes before the table that describes them has arrived.
//!
//! With many clips in play, a sample mostly waits for memory. This makes it one wait, where it would be one for the
//! table and another for the codes.

use prefetch_index::prefetch_index;

use super::Grid;
use super::stream::Stream;

/// Few clips have more sections than this, and the narrowest are left out.
const SECTIONS: usize = 6;

/// Where the rows of the widest sections lie, if frames are evenly spaced. A wrong guess only costs time.
#[derive(Clone, Copy)]
pub(super) struct Prefetcher {
    frames_per_second: f32,
    sections: [Section; SECTIONS],
}

#[derive(Clone, Copy, Default)]
struct Section {
    first_byte: u32,
    row_bytes: u16,
    rate: u8,
}

impl Prefetcher {
    pub(super) fn new(frames: Grid<'_>, streams: [Stream<'_>; 2]) -> Self {
        let mut widest = Vec::new();
        for stream in streams {
            for groups in stream.groups.chunk_by(|one, other| one.rate() == other.rate()) {
                let (first_byte, rate) = (groups[0].window(0) as u32, groups[0].rate().0);
                widest.push(Section {
                    first_byte,
                    row_bytes: groups[0].row_bytes.try_into().unwrap_or(u16::MAX),
                    rate,
                });
            }
        }
        widest.sort_by_key(|section| std::cmp::Reverse(section.row_bytes));
        let sections = std::array::from_fn(|index| widest.get(index).or(widest.first()).copied().unwrap_or_default());
        Self { frames_per_second: frames.mean_rate(), sections }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, bits: &[u8], time: f32) {
        let frame = (time * self.frames_per_second) as u32;
        for &Section { first_byte, row_bytes, rate } in &self.sections {
            let row_bytes = usize::from(row_bytes);
            let row =
                (frame.wrapping_shr(rate.into()) as usize).wrapping_mul(row_bytes).wrapping_add(first_byte as usize);
            // The start of the row, that of the next, and its end.
            for rows in 0..3 {
                prefetch_index(bits, row.wrapping_add(rows * row_bytes));
            }
        }
    }
}
