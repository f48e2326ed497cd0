//! The value of a chain at a time.

use super::{Interpolation, KeyChain, KeyValue};

impl<T: KeyValue> KeyChain<T> {
    /// Returns the value at a time, or `None` if there are no keys or the time is NaN.
    #[inline]
    pub fn sample(&self, time: f32) -> Option<T> {
        if time.is_nan() {
            return None;
        }
        self.sample_before_key(self.times.partition_point(|&key| key <= time), time)
    }

    /// Tries the segment that ends at key `next` before searching, and leaves the one found there. The chains of a
    /// motion mostly have the same times.
    #[inline(always)]
    pub(in crate::motion) fn sample_near(&self, next: &mut usize, time: f32) -> Option<T> {
        if self.times.len() < 2 {
            return self.values.first().copied();
        }
        let around = self.times.get(next.wrapping_sub(1)..*next + 1);
        if !matches!(around, Some(&[start, end]) if start <= time && time < end) {
            *next = self.times.partition_point(|&key| key <= time);
        }
        self.sample_before_key(*next, time)
    }

    /// Samples the segment that ends at key `next`.
    #[inline(always)]
    fn sample_before_key(&self, next: usize, time: f32) -> Option<T> {
        let Some(previous) = next.checked_sub(1) else { return self.values.first().copied() };
        let (start, from) = (self.times[previous], self.values[previous]);
        if next == self.times.len() || time == start {
            return Some(from);
        }
        let (span, to) = (self.times[next] - start, self.values[next]);
        let fraction = (time - start) / span;
        Some(match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear => from.mix(to, fraction),
            Interpolation::Spline | Interpolation::LoopSpline | Interpolation::Cubic => {
                self.sample_curve(previous, span, fraction)
            }
        })
    }

    fn sample_curve(&self, index: usize, span: f32, fraction: f32) -> T {
        let [from, leaving, arriving, to] = self.hermite_segment(index);
        // The Hermite basis, arranged so that a level segment gives its value exactly.
        let rest = 1.0 - fraction;
        let bend = (leaving * rest - arriving * fraction) * (span * fraction * rest);
        let value = from + (to - from) * (fraction * fraction * (3.0 - 2.0 * fraction)) + bend;
        value.checked().unwrap_or(from)
    }

    /// Returns the start, the slope on leaving it, the slope on arriving, and the end of the curve after key `index`.
    #[inline]
    pub(crate) fn hermite_segment(&self, index: usize) -> [T; 4] {
        let (from, to) = (self.key_at(index), self.key_at(index + 1));
        if self.interpolation == Interpolation::Cubic {
            return [from.value, from.out_tangent, to.in_tangent, to.value];
        }
        let end = to.value.aligned(from.value);
        let chord = |start: (f32, T), end: (f32, T)| {
            let span = end.0 - start.0;
            (span > 0.0).then(|| ((end.1 - start.1) * span.recip(), span))
        };
        let neighbour = |index: usize, near: T| match self.times.get(index) {
            Some(&time) => Some((time, self.values[index].aligned(near))),
            None => self.key_over_the_seam(index == self.len(), near),
        };
        let Some(middle) = chord((from.time, from.value), (to.time, end)) else {
            return [from.value, T::ZERO, T::ZERO, end];
        };
        // At a jump, and at the ends of a chain that does not loop, the curve follows its one chord.
        let before = neighbour(index.wrapping_sub(1), from.value).and_then(|key| chord(key, (from.time, from.value)));
        let after = neighbour(index + 2, end).and_then(|key| chord((to.time, end), key));
        let leaving = before.map_or(middle.0, |before| T::smooth_slope(before, middle));
        let arriving = after.map_or(middle.0, |after| T::smooth_slope(middle, after));
        [from.value, leaving, arriving, end]
    }

    /// Returns the time and the value of the key that would follow the last, or go before the first, whose value is
    /// `end`. The chain must have two keys.
    fn key_over_the_seam(&self, follows: bool, end: T) -> Option<(f32, T)> {
        let last = self.len() - 1;
        let (own_end, other_end, neighbour) = if follows { (last, 0, 1) } else { (0, last, last - 1) };
        let time = self.times[own_end] + (self.times[neighbour] - self.times[other_end]);
        let value = self.values[neighbour].rebased(self.values[other_end], end);
        (self.interpolation == Interpolation::LoopSpline).then_some((time, value))
    }
}

/// Returns the value, not normalised, and the slope at a fraction of a Hermite segment.
pub(super) fn hermite<T: KeyValue>([from, leaving, arriving, to]: [T; 4], span: f32, fraction: f32) -> (T, T) {
    let (chord, rest) = (to - from, 1.0 - fraction);
    let bend = (leaving * rest - arriving * fraction) * (span * fraction * rest);
    let slope = chord * (6.0 * fraction * rest / span)
        + leaving * (rest * (1.0 - 3.0 * fraction))
        + arriving * (fraction * (3.0 * fraction - 2.0));
    (from + chord * (fraction * fraction * (3.0 - 2.0 * fraction)) + bend, slope)
}
