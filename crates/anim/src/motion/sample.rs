//! The value of a chain, and the pose of a motion, at a time.

use super::{Interpolation, KeyChain, KeyValue, Motion};
use crate::{Error, Pose};

impl<T: KeyValue> KeyChain<T> {
    /// Returns the value at a time, or `None` if there are no keys or the time is NaN.
    #[inline]
    pub fn sample(&self, time: f32) -> Option<T> {
        if time.is_nan() {
            return None;
        }
        self.sample_before_key(self.times.partition_point(|&key| key <= time), time)
    }

    /// Samples the segment that ends at key `next`.
    #[inline]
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
            Interpolation::Spline | Interpolation::Cubic => {
                let [from, leaving, arriving, to] = self.hermite_segment(previous);
                // The Hermite basis, arranged so that a level segment gives its value exactly.
                let rest = 1.0 - fraction;
                let bend = (leaving * rest - arriving * fraction) * (span * fraction * rest);
                let value = from + (to - from) * (fraction * fraction * (3.0 - 2.0 * fraction)) + bend;
                value.checked().unwrap_or(from)
            }
        })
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
        let neighbour = |index: usize, near: T| Some((*self.times.get(index)?, self.values[index].aligned(near)));
        let Some(middle) = chord((from.time, from.value), (to.time, end)) else {
            return [from.value, T::ZERO, T::ZERO, end];
        };
        // At the ends of the chain and at a jump, the curve follows its one chord.
        let before = neighbour(index.wrapping_sub(1), from.value).and_then(|key| chord(key, (from.time, from.value)));
        let after = neighbour(index + 2, end).and_then(|key| chord((to.time, end), key));
        let leaving = before.map_or(middle.0, |before| T::smooth_slope(before, middle));
        let arriving = after.map_or(middle.0, |after| T::smooth_slope(middle, after));
        [from.value, leaving, arriving, end]
    }
}

impl Motion {
    /// Overwrites `pose` with the exact pose at a time in seconds, which is clamped to the motion's length.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the time is NaN.
    pub fn sample(&self, time: f32, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton().check_matches(pose.skeleton())?;
        if time.is_nan() {
            return Err(Error::NotFinite("the time"));
        }
        let time = time.clamp(0.0, self.length());
        pose.reset();
        for (bone, chains) in self.bones() {
            if let Some(translation) = chains.translation.sample(time) {
                pose.rows.set_translation(bone, translation);
            }
            if let Some(rotation) = chains.rotation.sample(time) {
                pose.rows.set_rotation(bone, rotation);
            }
            if let Some(scale) = chains.scale.sample(time) {
                pose.rows.set_scale(bone, scale);
            }
        }
        for (channel, chain) in self.channels() {
            if let Some(value) = chain.sample(time) {
                pose.rows.channels_mut()[channel] = value;
            }
        }
        Ok(())
    }
}
