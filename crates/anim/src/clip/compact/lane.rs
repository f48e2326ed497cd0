//! One moving number: which frames have its control points, and what their codes mean.

/// The most bits in a code: as many as an `f32` holds exactly.
pub(in crate::clip) const MAX_WIDTH: u8 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::clip) struct Lane {
    /// The index of the number in the pose.
    pub(in crate::clip) target: u32,
    pub(in crate::clip) rate: Rate,
    /// The bits in a code, at least one.
    pub(in crate::clip) width: u8,
    pub(in crate::clip) range: Range,
}

/// A control point lies on every frame whose index is a multiple of two to this power, and on the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::clip) struct Rate(pub(in crate::clip) u8);

impl Rate {
    /// Returns the rates that differ for so many frames, the fastest first. One frame has none.
    pub(in crate::clip) fn all(frames: usize) -> impl Iterator<Item = Self> {
        let count = if frames > 1 { (frames - 1).next_power_of_two().ilog2() as u8 + 1 } else { 0 };
        (0..count).map(Self)
    }

    pub(in crate::clip) fn points(self, frames: usize) -> usize {
        (frames - 1).div_ceil(1 << self.0) + 1
    }

    /// Returns how many frames lie from a control point, which is not the last, to the next.
    #[inline(always)]
    pub(in crate::clip) fn steps_after(self, point: usize, frames: usize) -> usize {
        (1 << self.0).min(frames - 1 - (point << self.0))
    }

    /// Returns the control point before a frame, the frame's fraction to the next point, and the fraction that one
    /// frame adds. The frame must not be the last.
    #[inline(always)]
    pub(super) fn locate(self, frame: usize, frames: usize) -> (usize, f32, f32) {
        let point = frame >> self.0;
        let share = 1.0 / self.steps_after(point, frames) as i32 as f32;
        (point, (frame - (point << self.0)) as i32 as f32 * share, share)
    }
}

/// A code stands for `low + code * step`. The top 20 bits are those of `low`, and the other 12 are the exponent and
/// the first four fraction bits of `step`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::clip) struct Range(pub(super) u32);

impl Range {
    pub(super) const STEP_BITS: u32 = 0xfff;
    pub(super) const STEP_SHIFT: u32 = 19;

    /// Returns the finest range whose codes of `width` bits reach from `low` to `high`.
    pub(in crate::clip) fn covering(low: f32, high: f32, width: u8) -> Self {
        let away_from_zero = if low < 0.0 { Self::STEP_BITS } else { 0 };
        let low_bits = (low.to_bits() + away_from_zero) & !Self::STEP_BITS;
        let step = ((high - f32::from_bits(low_bits)) / ((1u32 << width) - 1) as f32).max(f32::MIN_POSITIVE);
        Self(low_bits | step.to_bits().div_ceil(1 << Self::STEP_SHIFT))
    }

    pub(in crate::clip) fn low(self) -> f32 {
        f32::from_bits(self.0 & !Self::STEP_BITS)
    }

    pub(in crate::clip) fn step(self) -> f32 {
        f32::from_bits((self.0 & Self::STEP_BITS) << Self::STEP_SHIFT)
    }

    /// Returns the nearest code.
    pub(in crate::clip) fn encode(self, value: f64, width: u8) -> u32 {
        (((value - f64::from(self.low())) / f64::from(self.step()) + 0.5) as u32).min((1 << width) - 1)
    }

    pub(in crate::clip) fn decode(self, code: u32) -> f32 {
        self.low() + code as f32 * self.step()
    }

    /// Returns whether no code stands for more than `limit` either way.
    pub(in crate::clip) fn is_within(self, width: u8, limit: f32) -> bool {
        self.low().abs() <= limit && self.decode((1 << width) - 1).abs() <= limit
    }
}
