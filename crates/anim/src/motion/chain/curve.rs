//! The same curve in other keys: as a cubic, as straight lines, without jumps, cut short, or backwards.

use super::fit::fit;
use super::sample::hermite;
use super::{Interpolation, Key, KeyChain, KeyValue};
use crate::Error;
use crate::motion::refine::MARGIN;
use crate::motion::time::TimeMap;

/// How closely cubic quaternion keys follow a curve that they cannot hold exactly.
const CUBIC_TOLERANCE_DEGREES: f32 = 1e-3;
const MAX_HALVINGS: u32 = 8;

impl<T: KeyValue> KeyChain<T> {
    /// Returns the same curve with strictly ascending times, as most file formats want.
    ///
    /// The first key of a jump moves to the `f32` just before, so that no time lies on the ramp. A chain that begins
    /// with a jump at time 0 loses that key instead.
    #[must_use]
    pub fn without_jumps(&self) -> Self {
        let mut keys: Vec<Key<T>> = Vec::with_capacity(self.len());
        for key in self.keys() {
            if let Some(arrival) = keys.pop_if(|last| last.time == key.time) {
                let time = key.time.next_down();
                if keys.last().map_or(key.time != 0.0, |last| last.time < time) {
                    keys.push(Key { time, ..arrival });
                }
            }
            keys.push(key);
        }
        self.with_keys(keys.into_iter())
    }

    /// Returns a step chain's curve as level lines and jumps.
    pub(super) fn steps_as_jumps(&self, interpolation: Interpolation) -> Self {
        let keys = self.keys().enumerate().flat_map(|(index, key)| {
            let held = self.key(index.wrapping_sub(1)).filter(|last| last.time < key.time && last.value != key.value);
            held.map(|last| Key::new(key.time, last.value)).into_iter().chain([Key::new(key.time, key.value)])
        });
        Self::new(interpolation).with_keys(keys)
    }

    /// Returns the chain with each quaternion's sign nearest to the one before. Only a cubic curve would change.
    pub(super) fn with_aligned_signs(mut self) -> Self {
        for index in 1..self.len() {
            self.values[index] = self.values[index].aligned(self.values[index - 1]);
        }
        self
    }

    /// Returns the chain played backwards from `length`. Its keys must lie between 0 and `length`.
    pub(super) fn reversed(&self, length: f32) -> Result<Self, Error> {
        let mut reversed = self.retimed(TimeMap { from: 0.0, to: length, factor: -1.0 })?;
        // A step's value lies after its key, so each value now begins where it used to end.
        if self.interpolation == Interpolation::Step && reversed.times.pop().is_some() {
            reversed.times.insert(0, 0.0);
        }
        Ok(reversed)
    }

    /// Returns a linear chain, [without jumps](Self::without_jumps), that is everywhere within `tolerance` of this
    /// one: a distance, or for quaternions degrees. Every key's time stays, and keys are added as needed.
    ///
    /// A tolerance finer than `f32` can hold at the keys' size counts as that.
    ///
    /// # Errors
    ///
    /// If the tolerance is not positive, or more than 131,072 keys and 64 for each key would be added.
    pub fn to_linear(&self, tolerance: f32) -> Result<Self, Error> {
        Ok(fit(self, self, tolerance, |_| None)?.straightened())
    }

    /// The chain must be a linear or a step chain.
    pub(super) fn straightened(&self) -> Self {
        match self.interpolation {
            Interpolation::Step => self.steps_as_jumps(Interpolation::Linear).without_jumps(),
            _ => self.without_jumps(),
        }
    }

    /// Returns the same curve as a [cubic](Interpolation::Cubic) chain. Steps become jumps.
    ///
    /// It is exact, except that linear quaternions gain keys until they are followed within 0.001°.
    ///
    /// # Errors
    ///
    /// If a slope is too steep for `f32`.
    pub fn to_cubic(&self) -> Result<Self, Error> {
        match self.interpolation {
            Interpolation::Cubic => return Ok(self.clone()),
            Interpolation::Step => return Ok(self.steps_as_jumps(Interpolation::Cubic).with_aligned_signs()),
            Interpolation::Linear | Interpolation::Spline | Interpolation::LoopSpline => {}
        }
        let source = self.clone().with_aligned_signs();
        let mut keys = Vec::with_capacity(self.len());
        for (index, key) in source.keys().enumerate() {
            let arriving = index.checked_sub(1).map_or(T::ZERO, |before| source.end_slopes(before)[1]);
            source.extend_cubic(&mut keys, key.with_tangents(arriving, source.end_slopes(index)[0]), MAX_HALVINGS);
        }
        Self::from_keys(Interpolation::Cubic, keys)
    }

    /// Returns the curve between two times, moved to begin at 0. A spline that loses keys becomes a cubic.
    pub(super) fn trimmed(&self, start: f32, end: f32) -> Result<Self, Error> {
        let first = self.times.partition_point(|&time| time < start);
        let past = self.times.partition_point(|&time| time <= end);
        if self.interpolation.is_spline() && past - first < self.len() {
            return self.to_cubic()?.trimmed(start, end);
        }
        let opening = self.key_on_curve(start).filter(|_| first > 0 && self.times.get(first) != Some(&start));
        let mut keys: Vec<Key<T>> = opening.into_iter().collect();
        let halvings = if self.interpolation == Interpolation::Cubic { MAX_HALVINGS } else { 0 };
        for index in first..past {
            self.extend_cubic(&mut keys, self.key_at(index), halvings);
        }
        if past < self.len()
            && keys.last().is_none_or(|last| last.time < end)
            && let Some(closing) = self.key_on_curve(end)
        {
            self.extend_cubic(&mut keys, closing, halvings);
        }
        Self::from_keys(self.interpolation, keys.into_iter().map(|key| Key { time: key.time - start, ..key }))
    }

    /// Returns a key with the curve's value at a time, and in a cubic chain its slope.
    pub(super) fn key_on_curve(&self, time: f32) -> Option<Key<T>> {
        let slope = if self.interpolation == Interpolation::Cubic { self.slope_at(time) } else { T::ZERO };
        Some(Key::new(time, self.sample(time)?).with_tangents(slope, slope))
    }

    /// Returns the slopes on leaving key `index` and on arriving at the next.
    fn end_slopes(&self, index: usize) -> [T; 2] {
        match self.times.get(index..index + 2) {
            Some(&[start, end]) if start < end && self.interpolation == Interpolation::Linear => {
                let (from, to) = (self.values[index], self.values[index + 1]);
                [0.0, 1.0].map(|fraction| from.line_slope(to, fraction) * (end - start).recip())
            }
            Some(&[start, end]) if start < end => {
                let [_, leaving, arriving, _] = self.hermite_segment(index);
                [leaving, arriving]
            }
            _ => [T::ZERO; 2],
        }
    }

    fn slope_at(&self, time: f32) -> T {
        let index = self.times.partition_point(|&key| key <= time).wrapping_sub(1);
        let Some(&[start, end]) = self.times.get(index..index.wrapping_add(2)) else { return T::ZERO };
        let (span, fraction) = (end - start, (time - start) / (end - start));
        if self.interpolation == Interpolation::Linear {
            return self.values[index].line_slope(self.values[index + 1], fraction) * span.recip();
        }
        let (value, slope) = hermite(self.hermite_segment(index), span, fraction);
        value.normalised_slope(slope)
    }

    /// Appends `key`, after as many keys of this curve as a cubic from the last of `keys` needs to follow it.
    fn extend_cubic(&self, keys: &mut Vec<Key<T>>, key: Key<T>, halvings: u32) {
        if let Some(&last) = keys.last().filter(|_| T::NORMALISED && halvings > 0) {
            let span = key.time - last.time;
            let strays = |share: f32| {
                let time = last.time + span * share;
                let segment = [last.value, last.out_tangent, key.in_tangent, key.value];
                let found = hermite(segment, span, (time - last.time) / span).0.checked();
                let error = found.zip(self.sample(time)).map_or(0.0, |(found, exact)| found.distance(exact));
                time < key.time && error > MARGIN * CUBIC_TOLERANCE_DEGREES
            };
            let middle = last.time + 0.5 * span;
            if let Some(value) = self.sample(middle).filter(|_| [0.25, 0.5, 0.75].into_iter().any(strays)) {
                let slope = self.slope_at(middle);
                self.extend_cubic(keys, Key::new(middle, value).with_tangents(slope, slope), halvings - 1);
                return self.extend_cubic(keys, key, halvings - 1);
            }
        }
        keys.push(key);
    }
}
