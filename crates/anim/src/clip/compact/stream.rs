//! Where the lanes of one kind lie in the bits. Every offset follows from the lanes' rates and widths.

use bytemuck::{Pod, Zeroable};

use super::{Lane, Range, Rate, WINDOW};

/// What a group's description takes in memory, however few lanes it has.
pub(in crate::clip) const GROUP_BYTES: usize = size_of::<Group>();

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::clip) struct Constant {
    /// The index of the number in the pose.
    pub(in crate::clip) target: u32,
    pub(in crate::clip) value: f32,
}

/// The numbers of one kind that are not at rest.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a> {
    pub(super) constants: &'a [Constant],
    pub(super) groups: &'a [Group],
}

/// Up to eight lanes whose codes lie in one window of a row. The last is repeated to fill it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Group {
    /// From the top: 20 bits of target, 7 of the code's first bit in the window, and 5 of its width.
    pub(super) fields: [u32; 8],
    pub(super) ranges: [u32; 8],
    /// Where the window lies in the first row.
    first_byte: u32,
    pub(super) row_bytes: u32,
    rate: u32,
}

impl Group {
    pub(super) const TARGET_SHIFT: u32 = 12;
    pub(super) const START_SHIFT: u32 = 5;
    pub(super) const START_BITS: u32 = 0x7f;
    pub(super) const WIDTH_BITS: u32 = 0x1f;

    /// Lays out lanes after so many `bytes` of codes, and adds theirs. The groups are of use only if that sum fits in
    /// a `u32`.
    pub(super) fn lay_out(lanes: &[Lane], frames: usize, bytes: &mut usize) -> Vec<Self> {
        let mut groups = Vec::<Self>::new();
        for section in lanes.chunk_by(|one, other| one.rate == other.rate) {
            let rate = section[0].rate;
            let row_bytes = section.iter().map(|lane| usize::from(lane.width)).sum::<usize>().div_ceil(8);
            let (mut bit, mut window_bit, mut slot) = (0, 0, 8);
            for lane in section {
                let width = usize::from(lane.width);
                if slot == 8 || bit + width > window_bit + 8 * WINDOW {
                    let first_byte = bytes.saturating_add(bit / 8) as u32;
                    groups.push(Self {
                        fields: [0; 8],
                        ranges: [0; 8],
                        first_byte,
                        row_bytes: row_bytes as u32,
                        rate: rate.0.into(),
                    });
                    (window_bit, slot) = (bit / 8 * 8, 0);
                }
                let (start, last) = ((bit - window_bit) as u32, groups.len() - 1);
                let field = lane.target << Self::TARGET_SHIFT | start << Self::START_SHIFT | width as u32;
                groups[last].fields[slot..].fill(field);
                groups[last].ranges[slot..].fill(lane.range.0);
                bit += width;
                slot += 1;
            }
            *bytes = bytes.saturating_add(row_bytes.saturating_mul(rate.points(frames)));
        }
        groups
    }

    #[inline(always)]
    pub(super) fn rate(&self) -> Rate {
        Rate(self.rate as u8)
    }

    /// Returns where the window lies in a control point's row.
    #[inline(always)]
    pub(super) fn window(&self, point: usize) -> usize {
        self.first_byte as usize + point * self.row_bytes as usize
    }

    fn lanes(&self) -> impl Iterator<Item = PackedLane> + '_ {
        let slots = (0..8).filter(|&slot| slot == 0 || self.fields[slot] != self.fields[slot - 1]);
        slots.map(|slot| {
            let (field, range) = (self.fields[slot], Range(self.ranges[slot]));
            let (start, width) =
                ((field >> Self::START_SHIFT & Self::START_BITS) as usize, (field & Self::WIDTH_BITS) as u8);
            PackedLane {
                lane: Lane { target: field >> Self::TARGET_SHIFT, rate: self.rate(), width, range },
                first_byte: self.window(0) + start / 8,
                first_bit: start % 8,
                row_bytes: self.row_bytes as usize,
            }
        })
    }
}

/// A lane, and where its codes are.
#[derive(Clone, Copy)]
pub(super) struct PackedLane {
    pub(super) lane: Lane,
    first_byte: usize,
    first_bit: usize,
    row_bytes: usize,
}

impl PackedLane {
    pub(super) fn read(&self, bits: &[u8], point: usize) -> u32 {
        let bytes = &bits[self.first_byte + point * self.row_bytes..];
        u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) >> self.first_bit & ((1 << self.lane.width) - 1)
    }

    /// The code's bits must still be zero.
    pub(super) fn write(&self, bits: &mut [u8], point: usize, code: u32) {
        let bytes = &mut bits[self.first_byte + point * self.row_bytes..];
        for (byte, part) in bytes.iter_mut().zip((code << self.first_bit).to_le_bytes()) {
            *byte |= part;
        }
    }
}

impl<'a> Stream<'a> {
    /// Returns the lanes in the order in which they were given.
    pub(super) fn lanes(self) -> impl Iterator<Item = PackedLane> + 'a {
        self.groups.iter().flat_map(Group::lanes)
    }

    #[inline(always)]
    pub(super) fn write_constants(self, numbers: &mut [f32]) {
        for constant in self.constants {
            numbers[constant.target as usize] = constant.value;
        }
    }
}
