//! What the edits of a motion do to each of its chains.

use super::{Interpolation, Key, KeyChain, KeyValue};
use crate::Error;
use crate::motion::time::{TimeMap, same_time};

/// A cubic key's new tangents are measured over this many seconds either side.
const TANGENT_STEP: f32 = 2e-3;

impl<T: KeyValue> KeyChain<T> {
    /// Replaces the value at a time by a function of it. `rest` is the value of a chain without keys.
    pub(in crate::motion) fn change(&mut self, time: f32, rest: T, change: impl FnOnce(T) -> T) -> Result<(), Error> {
        let old = self.find(time).map(|index| self.values[index]).or(self.sample(time));
        let value = change(old.unwrap_or(rest)).checked().ok_or(Error::NotFinite("the key's value"))?;
        if self.is_empty() {
            self.set(0.0, rest)?;
        }
        let index = self.insert_on_curve(time)?;
        self.values[index] = value;
        Ok(())
    }

    pub(in crate::motion) fn set_slopes(
        &mut self,
        time: f32,
        slopes: [Option<f32>; 2],
        set: impl Fn(T, f32) -> T,
    ) -> Result<(), Error> {
        *self = self.to_cubic()?;
        let index = self.find(time).ok_or(Error::Invalid("there is no key at that time"))?;
        let key = self.key_at(index);
        let tangent = |old: T, slope: Option<f32>| slope.map_or(old, |slope| set(old, slope));
        let key = key.with_tangents(tangent(key.in_tangent, slopes[0]), tangent(key.out_tangent, slopes[1]));
        key.checked().map_err(|reason| Error::InvalidKey { index, reason })?;
        self.remove(index)?;
        self.insert_at(index, key);
        Ok(())
    }

    /// Passes each key through a function of its time and value. A cubic's tangents go along.
    pub(crate) fn warp(&mut self, warp: impl Fn(f32, T) -> T) -> Result<(), Error> {
        let warped = |key: Key<T>| {
            let tangent = |slope: T| {
                let [before, after] = [-TANGENT_STEP, TANGENT_STEP].map(|step| {
                    let value = key.value + slope * step;
                    warp(key.time + step, value) - value
                });
                slope + (after - before) * (0.5 / TANGENT_STEP)
            };
            let moved = Key { value: warp(key.time, key.value), ..key };
            match self.interpolation {
                Interpolation::Cubic => moved.with_tangents(tangent(key.in_tangent), tangent(key.out_tangent)),
                _ => moved,
            }
        };
        *self = Self::from_keys(self.interpolation, self.keys().map(warped))?;
        Ok(())
    }

    /// Returns the chain of the keys at exactly these ascending times, or with `inside` false, of the others.
    fn picked(&self, times: &[f32], inside: bool) -> Self {
        let mut times = times.iter().peekable();
        let mut picked = Self::new(self.interpolation);
        for key in self.keys() {
            while times.next_if(|&&time| time < key.time).is_some() {}
            let is_listed = times.peek() == Some(&&key.time);
            if is_listed == inside {
                picked.push(key);
            }
        }
        picked
    }

    /// Returns the chain at other times. Where that squeezes keys onto one time, the last of them stays.
    pub(super) fn retimed(&self, map: TimeMap) -> Result<Self, Error> {
        let mut keys: Vec<Key<T>> = Vec::with_capacity(self.len());
        let mut previous = f32::NAN;
        for step in 0..self.len() {
            let key = self.key_at(if map.factor < 0.0 { self.len() - 1 - step } else { step });
            let time = map.apply(key.time)?;
            while !same_time(previous, key.time) && keys.last().is_some_and(|last| same_time(last.time, time)) {
                keys.pop();
            }
            let [arriving, leaving] = [key.in_tangent, key.out_tangent].map(|slope| slope * map.factor.recip());
            let (arriving, leaving) = if map.factor < 0.0 { (leaving, arriving) } else { (arriving, leaving) };
            keys.push(Key::new(time, key.value).with_tangents(arriving, leaving));
            previous = key.time;
        }
        Self::from_keys(self.interpolation, keys)
    }
}

/// The edits that do not depend on what a chain holds. Lists of times are ascending.
pub(in crate::motion) trait AnyChain {
    fn times(&self) -> &[f32];
    fn interpolation(&self) -> Interpolation;
    fn convert(&mut self, interpolation: Interpolation) -> Result<(), Error>;
    /// Keeps the keys at these times, or with `inside` false, the others.
    fn keep(&mut self, times: &[f32], inside: bool);
    /// Moves the keys at these times, and returns where they landed.
    fn retime(&mut self, times: &[f32], map: TimeMap) -> Result<Vec<f32>, Error>;
    fn trim(&mut self, start: f32, end: f32) -> Result<(), Error>;
    fn reverse(&mut self, length: f32) -> Result<(), Error>;
    /// Makes sure that there is a key at a time.
    fn add_key(&mut self, time: f32) -> Result<(), Error>;
}

impl<T: KeyValue> AnyChain for KeyChain<T> {
    fn times(&self) -> &[f32] {
        &self.times
    }

    fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    fn convert(&mut self, interpolation: Interpolation) -> Result<(), Error> {
        if interpolation == Interpolation::Cubic {
            *self = self.to_cubic()?;
        }
        self.interpolation = interpolation;
        Ok(())
    }

    fn keep(&mut self, times: &[f32], inside: bool) {
        *self = self.picked(times, inside);
    }

    fn retime(&mut self, times: &[f32], map: TimeMap) -> Result<Vec<f32>, Error> {
        let moved = self.picked(times, true).retimed(map)?;
        self.keep(times, false);
        self.merge(moved.keys())?;
        Ok(moved.times)
    }

    fn trim(&mut self, start: f32, end: f32) -> Result<(), Error> {
        *self = self.trimmed(start, end)?;
        Ok(())
    }

    fn reverse(&mut self, length: f32) -> Result<(), Error> {
        *self = self.reversed(length)?;
        Ok(())
    }

    fn add_key(&mut self, time: f32) -> Result<(), Error> {
        self.insert_on_curve(time).map(drop)
    }
}
