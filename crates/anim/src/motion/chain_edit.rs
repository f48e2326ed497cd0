//! Adding, changing and removing the keys of one chain.

use super::time::{TimeMap, indices_in, same_time};
use super::{Interpolation, Key, KeyChain, KeyValue};
use crate::Error;

impl<T: KeyValue> KeyChain<T> {
    /// Returns the position of the key nearest to `time`, if it is within
    /// [`KEY_TIME_TOLERANCE`](crate::KEY_TIME_TOLERANCE). Of a jump's two keys that is the second.
    pub fn find(&self, time: f32) -> Option<usize> {
        let distance = |index: &usize| (self.times[*index] - time).abs();
        indices_in(&self.times, time..=time).rev().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Adds a key and returns its position. If its time is [occupied](Self::find), the key that is there stays as it
    /// is, and its position is returned.
    ///
    /// # Errors
    ///
    /// If the key is not finite, is over 1e9 seconds from zero, or is a zero quaternion.
    pub fn insert(&mut self, key: Key<T>) -> Result<usize, Error> {
        let key = checked(key)?;
        Ok(self.find(key.time).unwrap_or_else(|| {
            let index = self.times.partition_point(|&time| time < key.time);
            self.insert_at(index, key);
            index
        }))
    }

    /// Sets the value at a time, and returns the key's position. A key that is [there](Self::find) already keeps its
    /// own time and tangents.
    ///
    /// ```
    /// let mut chain = bunraku_anim::KeyChain::default();
    /// chain.set(1.0, 5.0)?;
    /// assert_eq!(chain.set(1.00001, 7.0)?, 0);
    /// assert_eq!((chain.len(), chain.sample(1.0)), (1, Some(7.0)));
    /// # Ok::<(), bunraku_anim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`insert`](Self::insert).
    pub fn set(&mut self, time: f32, value: T) -> Result<usize, Error> {
        let key = checked(Key::new(time, value))?;
        let index = self.insert(key)?;
        self.values[index] = key.value;
        Ok(index)
    }

    /// Puts a jump in place of any keys at `time`, and returns the position of its second key.
    ///
    /// # Errors
    ///
    /// As [`insert`](Self::insert).
    pub fn set_jump(&mut self, time: f32, before: T, after: T) -> Result<usize, Error> {
        self.merge([Key::new(time, before), Key::new(time, after)])?;
        Ok(self.times.partition_point(|&other| other <= time) - 1)
    }

    /// Adds keys that are in order of time, in one pass over the chain. They replace the keys that they land on.
    ///
    /// # Errors
    ///
    /// As [`from_keys`](Self::from_keys).
    pub fn merge(&mut self, keys: impl IntoIterator<Item = Key<T>>) -> Result<(), Error> {
        let added = Self::from_keys(self.interpolation, keys)?;
        let mut merged = self.with_room(self.len() + added.len());
        let mut old = self.keys().peekable();
        for key in added.keys() {
            while let Some(next) = old.next_if(|next| next.time < key.time || same_time(key.time, next.time)) {
                if !same_time(key.time, next.time) {
                    merged.push(next);
                }
            }
            merged.push(key);
        }
        for key in old {
            merged.push(key);
        }
        *self = merged;
        Ok(())
    }

    /// Removes the key at a position, and returns it.
    ///
    /// # Errors
    ///
    /// If there is no such key.
    pub fn remove(&mut self, index: usize) -> Result<Key<T>, Error> {
        let key = self.key(index).ok_or(Error::NoSuchKey(index))?;
        self.times.remove(index);
        self.values.remove(index);
        if !self.tangents.is_empty() {
            self.tangents.remove(index);
        }
        Ok(key)
    }

    /// Keeps only the keys for which `keep` is true. It sees them earliest first.
    pub fn retain(&mut self, keep: impl FnMut(&Key<T>) -> bool) {
        *self = self.with_keys(self.keys().filter(keep));
    }

    /// Sets how the chain gets from one key to the next. The keys, and their tangents, stay as they are.
    pub fn set_interpolation(&mut self, interpolation: Interpolation) {
        self.interpolation = interpolation;
    }

    /// Returns the chain with each value and each tangent passed through a function.
    pub(crate) fn mapped(&self, value: impl Fn(T) -> T, tangent: impl Fn(T) -> T) -> Result<Self, Error> {
        let map = |key: Key<T>| {
            Key::new(key.time, value(key.value)).with_tangents(tangent(key.in_tangent), tangent(key.out_tangent))
        };
        Self::from_keys(self.interpolation, self.keys().map(map))
    }

    /// Returns the chain of the keys at exactly these ascending times, or with `inside` false, of the others.
    pub(super) fn picked(&self, times: &[f32], inside: bool) -> Self {
        let mut times = times.iter().peekable();
        self.with_keys(self.keys().filter(|key| {
            while times.next_if(|&&time| time < key.time).is_some() {}
            (times.peek() == Some(&&key.time)) == inside
        }))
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

    /// Returns a chain of this interpolation. The keys must be checked and in order.
    pub(super) fn with_keys(&self, keys: impl Iterator<Item = Key<T>>) -> Self {
        let mut chain = self.with_room(keys.size_hint().0);
        for key in keys {
            chain.push(key);
        }
        chain
    }

    fn with_room(&self, count: usize) -> Self {
        Self { times: Vec::with_capacity(count), values: Vec::with_capacity(count), ..Self::new(self.interpolation) }
    }

    fn push(&mut self, key: Key<T>) {
        self.insert_at(self.len(), key);
    }
}

impl<T: KeyValue> KeyChain<T> {
    /// Makes sure that there is a key at `time`, and returns its position. A new one takes the value, and in a cubic
    /// chain the slope, that the curve has there.
    ///
    /// # Errors
    ///
    /// If the chain is empty, or the time is not within 1e9 seconds of zero.
    pub fn insert_on_curve(&mut self, time: f32) -> Result<usize, Error> {
        if let Some(index) = self.find(time) {
            return Ok(index);
        }
        let key = self.key_on_curve(time).ok_or(Error::Invalid("the chain has no value at that time"))?;
        let index = self.insert(key)?;
        // Beyond its ends the chain was level, whatever tangents pointed there.
        if !self.tangents.is_empty() {
            if index == 0 {
                self.tangents[1][0] = T::ZERO;
            } else if index + 1 == self.len() {
                self.tangents[index - 1][1] = T::ZERO;
            }
        }
        Ok(index)
    }
}

fn checked<T: KeyValue>(key: Key<T>) -> Result<Key<T>, Error> {
    key.checked().map_err(|reason| Error::InvalidKey { index: 0, reason })
}
