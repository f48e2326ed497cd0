//! Following any curve with straight lines, within a tolerance.
//!
//! Each segment is probed against the line between its ends, and cut into equal parts until every part passes.

use bunraku_math::glam::{Quat, Vec3};

use super::sample::hermite;
use super::value::{Interpolate, Measure};
use super::{EulerChain, Interpolation, Key, KeyChain, KeyValue};
use crate::motion::refine::{Candidates, MARGIN, parts_for, probes};
use crate::{Error, Euler};

/// Rotations are cut into pieces that turn no farther than this; probes could miss whole turns otherwise.
const MAX_TURN_DEGREES: f32 = 90.0;
/// A fit may add this many keys, and `ADDED_KEYS_A_KEY` for each that there was.
const ADDED_KEYS: usize = 1 << 17;
const ADDED_KEYS_A_KEY: usize = 64;
/// A cubic quaternion segment's top speed is looked for at the ends of this many equal parts.
const SPEED_PROBES: usize = 16;
/// These keep that speed, in radians a segment, finite where the curve passes through zero.
const MIN_MAGNITUDE: f32 = 0.02;
const MAX_SPEED: f32 = 1e3;

/// A chain, and what its keys mean.
pub(in crate::motion) trait Form {
    type Stored: KeyValue;
    type Value: KeyValue;

    fn chain(&self) -> &KeyChain<Self::Stored>;
    fn decode(&self, stored: Self::Stored) -> Self::Value;
    fn encode(&self, value: Self::Value, previous: Option<Self::Stored>) -> Self::Stored;
    /// Returns at least how far, in degrees, the segment after key `index` turns.
    fn turn_degrees(&self, index: usize) -> f32;
}

impl<T: KeyValue> Form for KeyChain<T> {
    type Stored = T;
    type Value = T;

    fn chain(&self) -> &Self {
        self
    }

    fn decode(&self, stored: T) -> T {
        stored
    }

    fn encode(&self, value: T, previous: Option<T>) -> T {
        previous.map_or(value, |previous| value.aligned(previous))
    }

    fn turn_degrees(&self, index: usize) -> f32 {
        if !T::NORMALISED {
            return 0.0;
        }
        if self.interpolation == Interpolation::Linear {
            return self.values[index].distance(self.values[index + 1]);
        }
        // Where the curve passes near zero, normalising makes it turn fast.
        let (segment, span) = (self.hermite_segment(index), self.times[index + 1] - self.times[index]);
        let speeds = (0..=SPEED_PROBES).map(|step| hermite(segment, span, step as f32 / SPEED_PROBES as f32));
        let speeds = speeds.map(|(value, slope)| slope.magnitude() * span / value.magnitude().max(MIN_MAGNITUDE));
        2.0 * speeds.fold(0.0, f32::max).min(MAX_SPEED).to_degrees()
    }
}

impl Form for EulerChain {
    type Stored = Vec3;
    type Value = Quat;

    fn chain(&self) -> &KeyChain<Vec3> {
        &self.degrees
    }

    fn decode(&self, degrees: Vec3) -> Quat {
        self.rotation_of(degrees)
    }

    fn encode(&self, rotation: Quat, previous: Option<Vec3>) -> Vec3 {
        let inner = self.pre.conjugate() * rotation * self.post.conjugate();
        Euler::from_degrees(previous.unwrap_or_default(), self.order).nearest(inner).degrees
    }

    fn turn_degrees(&self, index: usize) -> f32 {
        self.degrees.turn_degrees_after(index)
    }
}

/// Returns linear keys, or step keys for a step chain, that follow `source` in the form of `target`.
///
/// `interruption` gives the value of a foreign key that lies just before key `index` of the source. The source is
/// not followed across such a key, and the next is encoded nearest to it.
pub(super) fn fit<S: Form, T: Form<Value = S::Value>>(
    source: &S,
    target: &T,
    tolerance: f32,
    interruption: impl Fn(usize) -> Option<T::Stored>,
) -> Result<KeyChain<T::Stored>, Error> {
    if !(tolerance > 0.0 && tolerance.is_finite()) {
        return Err(Error::Invalid("a tolerance must be positive and finite"));
    }
    let chain = source.chain();
    let stepped = chain.interpolation == Interpolation::Step;
    let limit = ADDED_KEYS + (1 + ADDED_KEYS_A_KEY) * chain.len();
    let mut fitter = Fitter { source, target, tolerance, limit, keys: Vec::new(), ahead: Candidates::default() };
    for (index, key) in chain.keys().enumerate() {
        let (foreign, last) = (interruption(index), fitter.keys.last().copied());
        if !stepped && foreign.is_none() && last.is_some_and(|last| last.time < key.time) {
            fitter.follow(index - 1)?;
        } else {
            let value = target.encode(source.decode(key.value), foreign.or(last.map(|last| last.value)));
            fitter.keys.push(Key::new(key.time, value));
        }
    }
    KeyChain::from_keys(if stepped { Interpolation::Step } else { Interpolation::Linear }, fitter.keys)
}

struct Fitter<'a, S, T: Form> {
    source: &'a S,
    target: &'a T,
    tolerance: f32,
    limit: usize,
    keys: Vec<Key<T::Stored>>,
    /// The times that are still to get keys.
    ahead: Candidates,
}

impl<S: Form, T: Form<Value = S::Value>> Fitter<'_, S, T> {
    /// Adds the keys for the segment after key `index`, whose own key is the last so far.
    fn follow(&mut self, index: usize) -> Result<(), Error> {
        let chain = self.source.chain();
        let (start, end) = (chain.times[index], chain.key_at(index + 1));
        self.ahead = Candidates::new(&[end.time]);
        self.cut(start, (self.source.turn_degrees(index) / MAX_TURN_DEGREES).ceil() as usize)?;
        let rounding = chain.values[index].rounding().max(end.value.rounding());
        while let (Some(&from), Some(time)) = (self.keys.last(), self.ahead.first()) {
            let stored = chain.sample(time).filter(|_| time < end.time).unwrap_or(end.value);
            let to = Key::new(time, self.target.encode(self.source.decode(stored), Some(from.value)));
            let allowed = (MARGIN * self.tolerance).max(rounding + to.value.rounding());
            if !self.cut(from.time, parts_for(self.error(from, to) / allowed))? {
                self.keys.push(to);
                self.ahead.pass(1);
            }
        }
        Ok(())
    }

    /// Cuts the span from `start` to the next time ahead into equal parts. Returns whether that added a time.
    fn cut(&mut self, start: f32, parts: usize) -> Result<bool, Error> {
        if parts.saturating_add(self.keys.len() + self.ahead.len()) > self.limit {
            return Err(Error::TooLarge { what: "the number of keys", limit: self.limit });
        }
        Ok(self.ahead.cut(start, parts) > 0)
    }

    fn error(&self, from: Key<T::Stored>, to: Key<T::Stored>) -> f32 {
        let span = to.time - from.time;
        let errors = probes(from.time, to.time).filter_map(|time| {
            let found = self.target.decode(from.value.mix(to.value, (time - from.time) / span));
            Some(found.distance(self.source.decode(self.source.chain().sample(time)?)))
        });
        errors.fold(0.0, f32::max)
    }
}
