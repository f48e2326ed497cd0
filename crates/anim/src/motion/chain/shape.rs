//! What a chain's keys say about its curve, without sampling it.

use bunraku_math::glam::Vec3;

use super::{Interpolation, KeyChain, KeyValue};

impl<T: KeyValue> KeyChain<T> {
    /// Returns about how far the curve gets from its first key, by some measure of a difference.
    pub(crate) fn sway(&self, measure: impl Fn(T) -> f32) -> f32 {
        let Some(&first) = self.values.first() else { return 0.0 };
        let is_cubic = self.interpolation == Interpolation::Cubic;
        // A cubic curve does not take the shortest way between rotations.
        let offsets =
            self.values.iter().map(|&value| measure(if is_cubic { value } else { value.aligned(first) } - first));
        let bulges = (1..self.len()).filter(|_| is_cubic).map(|index| {
            let [_, leaving, arriving, _] = self.hermite_segment(index - 1);
            (measure(leaving) + measure(arriving)) * (self.times[index] - self.times[index - 1])
        });
        offsets.chain(bulges).fold(0.0, f32::max)
    }

    /// Returns by how much the slope changes at a key, a second. On a curve it is the change over the segments on
    /// either side, which may be all that makes the key stand out.
    pub(crate) fn bend_at(&self, index: usize) -> f32 {
        let value = self.values[index];
        let chord = |other: usize| {
            let span = self.times.get(other).map_or(0.0, |time| time - self.times[index]);
            if span == 0.0 { T::ZERO } else { (self.values[other].aligned(value) - value) * span.recip() }
        };
        let [before, after] = [index.wrapping_sub(1), index + 1].map(chord);
        let between_chords = (after - before).magnitude();
        if self.interpolation != Interpolation::Cubic {
            return between_chords;
        }
        let key = self.key_at(index);
        between_chords + (key.in_tangent - before).magnitude() + (key.out_tangent - after).magnitude()
    }
}

impl KeyChain<Vec3> {
    /// Returns at least how far Euler angles in degrees turn in the segment after key `index`, at its top speed.
    pub(crate) fn turn_degrees_after(&self, index: usize) -> f32 {
        let chord = (self.values[index + 1] - self.values[index]).abs().element_sum();
        match self.interpolation {
            Interpolation::Step => 0.0,
            Interpolation::Linear => chord,
            Interpolation::Spline | Interpolation::LoopSpline | Interpolation::Cubic => {
                let [_, leaving, arriving, _] = self.hermite_segment(index);
                let span = self.times[index + 1] - self.times[index];
                // A Hermite curve with level ends is steepest in its middle, at 1.5 times its chord.
                1.5 * chord + (leaving.abs() + arriving.abs()).element_sum() * span
            }
        }
    }
}
