//! The value of a chain, and the pose of a motion, at a time.

use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::{Lanes, QuatX8, Vec3X8};
use fearless_simd::{Level, dispatch, prelude::*};

use super::{EulerChain, Interpolation, KeyChain, KeyValue, Motion, RotationChain};
use crate::rows::Rows;
use crate::{Error, EulerOrder, Pose, Transform};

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
    fn sample_near(&self, next: &mut usize, time: f32) -> Option<T> {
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
        let value = self.values[neighbour].carried(self.values[other_end], end);
        (self.interpolation == Interpolation::LoopSpline).then_some((time, value))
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
        dispatch!(Level::new(), simd => self.sample_bones(simd, time, &mut pose.rows));
        let mut next = 0;
        for (channel, chain) in self.channels() {
            if let Some(value) = chain.sample_near(&mut next, time) {
                pose.rows.channels_mut()[channel] = value;
            }
        }
        Ok(())
    }

    /// Returns one bone's transform at a time within the motion. The bone must exist.
    pub(crate) fn sample_local(&self, time: f32, bone: usize) -> Transform {
        let rest = self.skeleton().bones()[bone].rest;
        let Some(chains) = self.bone(bone) else { return rest };
        let rotation = match &chains.rotation {
            RotationChain::Quaternion(chain) => chain.sample(time),
            RotationChain::Euler(chain) => chain.degrees.sample(time).map(|degrees| chain.rotation_of(degrees)),
        };
        Transform {
            translation: chains.translation.sample(time).unwrap_or(rest.translation),
            rotation: rotation.unwrap_or(rest.rotation),
            scale: chains.scale.sample(time).unwrap_or(rest.scale),
        }
    }

    #[inline(always)]
    fn sample_bones<S: Simd>(&self, simd: S, time: f32, rows: &mut Rows) {
        let mut next = 0;
        let mut batch = EulerBatch::default();
        for (bone, chains) in self.bones() {
            if let Some(translation) = chains.translation.sample_near(&mut next, time) {
                rows.set_translation(bone, translation);
            }
            if let Some(scale) = chains.scale.sample_near(&mut next, time) {
                rows.set_scale(bone, scale);
            }
            match &chains.rotation {
                RotationChain::Quaternion(chain) => {
                    if let Some(rotation) = chain.sample_near(&mut next, time) {
                        rows.set_rotation(bone, rotation);
                    }
                }
                RotationChain::Euler(chain) => {
                    if let Some(degrees) = chain.degrees.sample_near(&mut next, time) {
                        if batch.len == 8 || batch.order != chain.order {
                            batch.flush(simd, rows);
                        }
                        batch.push(bone, chain, degrees);
                    }
                }
            }
        }
        batch.flush(simd, rows);
    }
}

/// Up to eight bones' angles in one order, waiting to become rotations together.
#[derive(Default)]
struct EulerBatch {
    len: usize,
    order: EulerOrder,
    bones: [usize; 8],
    degrees: [Lanes; 3],
    pre: [Quat; 8],
    post: [Quat; 8],
}

impl EulerBatch {
    #[inline(always)]
    fn push(&mut self, bone: usize, chain: &EulerChain, degrees: Vec3) {
        let lane = self.len % 8;
        (self.bones[lane], self.pre[lane], self.post[lane]) = (bone, chain.pre, chain.post);
        (self.degrees[0].0[lane], self.degrees[1].0[lane], self.degrees[2].0[lane]) = degrees.into();
        (self.len, self.order) = (lane + 1, chain.order);
    }

    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, rows: &mut Rows) {
        if self.len == 0 {
            return;
        }
        let euler = QuatX8::from_euler(Vec3X8::load(simd, &self.degrees), self.order);
        let mut rotations = [Lanes::default(); 4];
        (QuatX8::gather(simd, &self.pre) * euler * QuatX8::gather(simd, &self.post)).store(&mut rotations);
        let first = self.bones[0];
        // Bones come in ascending order, so this means a whole group.
        if self.len == 8 && first.is_multiple_of(8) && self.bones[7] == first + 7 {
            rows.split_mut().0[first / 8] = rotations;
        } else {
            for (lane, &bone) in self.bones.iter().enumerate().take(self.len) {
                rows.set_rotation(bone, Quat::from_array(rotations.map(|component| component.0[lane])));
            }
        }
        self.len = 0;
    }
}

#[cfg(test)]
mod tests;
