//! Copying keys out of one chain, and pasting them into another that may hold its rotations in another form.

use bunraku_math::glam::{Quat, Vec3};

use super::convert::{EDIT_TOLERANCE_DEGREES, Rewinding};
use super::fit::Form;
use super::value::Measure;
use super::{EulerChain, Interpolation, Key, KeyChain, KeyValue, RotationChain};
use crate::motion::time::{indices_in, same_time};
use crate::{Error, EulerOrder};

impl<T: KeyValue> KeyChain<T> {
    /// Returns a chain with keys at these ascending times: this chain's own where it has some, else from its curve.
    pub(in crate::motion) fn sampled(&self, times: &[f32], rest: T) -> Result<Self, Error> {
        let mut keys: Vec<Key<T>> = Vec::with_capacity(times.len());
        for &time in times {
            if keys.last().is_some_and(|last| time <= last.time || same_time(last.time, time)) {
                continue;
            }
            let passed = keys.last().map_or(f32::NEG_INFINITY, |last| last.time);
            // Beyond its ends the chain is level, whatever tangents point there.
            let own = indices_in(&self.times, time..=time).map(|index| {
                let key = self.key_at(index);
                let within = |inside: bool, slope: T| if inside { slope } else { T::ZERO };
                key.with_tangents(within(index > 0, key.in_tangent), within(index + 1 < self.len(), key.out_tangent))
            });
            let count = keys.len();
            keys.extend(own.filter(|key| key.time > passed));
            if keys.len() == count {
                keys.push(self.key_on_curve(time).unwrap_or(Key::new(time, rest)));
            }
        }
        Self::from_keys(self.interpolation, keys)
    }

    pub(in crate::motion) fn paste(&mut self, source: &Self) -> Result<Vec<f32>, Error> {
        // A lone key in the default interpolation is a new motion's rest key, so the source's interpolation wins.
        if self.is_empty() || (self.len() == 1 && self.interpolation == Interpolation::default()) {
            self.interpolation = source.interpolation;
        }
        if self.interpolation != Interpolation::Cubic {
            self.merge(source.keys())?;
            return Ok(source.times.clone());
        }
        // Between cubic quaternions of opposite sign lies a whole turn.
        let (mut source, before) = (source.to_cubic()?, self.value_before(source.times[0]));
        if before.is_some_and(|before| source.values[0].aligned(before) != source.values[0]) {
            source = source.mapped(|value| value * -1.0, |slope| slope * -1.0)?;
        }
        self.merge(source.keys())?;
        Ok(source.times)
    }

    /// Returns the value of the last key before `time`, or else of the first key.
    fn value_before(&self, time: f32) -> Option<T> {
        self.values.get(indices_in(&self.times, ..time).end.saturating_sub(1)).copied()
    }
}

impl RotationChain {
    pub(in crate::motion) fn paste(&mut self, source: &Self, rewind: bool) -> Result<Vec<f32>, Error> {
        if self.is_empty() {
            self.clone_from(source);
            return Ok(source.times().to_vec());
        }
        // A new motion's rest key takes the source's order and frame, so that a capture's keys stay exact.
        if let (Self::Euler(chain), Self::Euler(source)) = (&mut *self, source)
            && chain.order == EulerOrder::default()
            && chain.degrees.values == [Vec3::ZERO]
            && source.degrees.interpolation == Interpolation::Linear
            && !chain.has_form_of(source)
        {
            let resting = source.encode(chain.decode(Vec3::ZERO), None);
            *chain = EulerChain { degrees: chain.degrees.mapped(|_| resting, |slope| slope)?, ..*source };
        }
        match (self, source) {
            (Self::Quaternion(chain), Self::Quaternion(source)) => chain.paste(source),
            (Self::Quaternion(chain), _) => chain.paste(&converted(source, chain)?),
            (Self::Euler(chain), _) => {
                let degrees = match source {
                    Self::Euler(source) if source.has_form_of(chain) && !rewind => source.degrees.clone(),
                    Self::Euler(source) if source.has_form_of(chain) => rewound(&source.degrees, chain),
                    _ => converted(source, chain)?,
                };
                chain.degrees.paste(&degrees)
            }
        }
    }
}

fn converted<T: Form<Value = Quat>>(source: &RotationChain, target: &T) -> Result<KeyChain<T::Stored>, Error> {
    let (times, stepped) = (source.times(), target.chain().interpolation == Interpolation::Step);
    source.fitted(target, EDIT_TOLERANCE_DEGREES, |index| {
        let first = source.sample(times[index]).unwrap_or_default();
        // Keys added between steps would be steps of their own.
        let alone = || target.chain().value_before(times[index]).filter(|_| stepped);
        preceding(target, times, index, first).or_else(alone)
    })
}

/// Returns angles that keep their turns between keys, but begin each run nearest to the key before it.
fn rewound(source: &KeyChain<Vec3>, target: &EulerChain) -> KeyChain<Vec3> {
    let mut rewinding = None;
    let mut chain = source.with_room(source.len());
    for (index, key) in source.keys().enumerate() {
        if let Some(near) = preceding(target, &source.times, index, target.decode(key.value)) {
            rewinding = Some(Rewinding::new(key.value, near, target.order));
        }
        chain.push(rewinding.map_or(key, |rewinding| rewinding.key(key)));
    }
    chain
}

/// Returns the key of `target` that pasted key `index` has to be near, or `None` if that is the pasted key before it.
fn preceding<T: Form<Value = Quat>>(target: &T, times: &[f32], index: usize, rotation: Quat) -> Option<T::Stored> {
    let (chain, time) = (target.chain(), times[index]);
    let Some(&previous) = times.get(index.wrapping_sub(1)) else {
        // Pasting a rotation onto itself must not undo the turns that led to it.
        let replaced = chain.find(time).map(|index| chain.values[index]);
        let same = replaced.filter(|&stored| target.decode(stored).distance(rotation) < EDIT_TOLERANCE_DEGREES);
        return same.or(chain.value_before(time));
    };
    let between = indices_in(&chain.times, ..=previous).end..indices_in(&chain.times, ..time).end;
    between.last().map(|index| chain.values[index])
}
