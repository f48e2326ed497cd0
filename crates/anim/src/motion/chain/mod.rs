//! Keyframe curves, which know nothing of bones or motions.
//!
//! This file has [`KeyChain`] with all that reads, adds and removes its keys. `sample` evaluates it, and `curve` gives
//! the same curve in another interpolation. The other files each hold one algorithm that a motion's edits use.

mod convert;
mod curve;
mod edit;
mod fit;
mod key;
mod paste;
mod reduce;
mod rotation;
mod sample;
mod shape;
mod value;

pub(super) use convert::{EDIT_TOLERANCE_DEGREES, Rewinding};
pub(super) use edit::AnyChain;
pub(super) use fit::Form;
pub use key::{Interpolation, Key};
pub use rotation::{EulerChain, RotationChain};
pub use value::KeyValue;

use super::time::{indices_in, same_time};
use crate::Error;

/// Keys in order of time, and how to get from one to the next.
///
/// Outside its keys a chain holds the nearest one. Two keys at exactly one time make a jump: the first is arrived
/// at, and the second is the value at that time.
///
/// ```
/// use bunraku_anim::{Interpolation, Key, KeyChain};
///
/// let chain = KeyChain::from_keys(Interpolation::Linear, [Key::new(0.0, 10.0), Key::new(2.0, 30.0)])?;
/// assert_eq!(chain.sample(0.5), Some(15.0));
/// assert_eq!(chain.sample(9.0), Some(30.0));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "curve")]
pub struct KeyChain<T> {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<T>,
    /// In and out for each key, or empty while all are zero.
    tangents: Vec<[T; 2]>,
}

impl<T: KeyValue> KeyChain<T> {
    /// Returns a chain without keys.
    pub fn new(interpolation: Interpolation) -> Self {
        Self { interpolation, times: Vec::new(), values: Vec::new(), tangents: Vec::new() }
    }

    /// Returns a chain of exactly these keys, however close their times. Quaternions are normalised.
    ///
    /// # Errors
    ///
    /// If a key is earlier than the one before it, is not finite, is over 1e9 seconds from zero, or is a zero
    /// quaternion.
    pub fn from_keys(interpolation: Interpolation, keys: impl IntoIterator<Item = Key<T>>) -> Result<Self, Error> {
        let mut chain = Self::new(interpolation);
        for (index, key) in keys.into_iter().enumerate() {
            let key = key.checked().map_err(|reason| Error::InvalidKey { index, reason })?;
            if chain.times.last().is_some_and(|&last| key.time < last) {
                return Err(Error::InvalidKey { index, reason: "is earlier than the key before it" });
            }
            chain.insert_at(index, key);
        }
        Ok(chain)
    }

    /// Returns how the chain gets from one key to the next.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Returns the number of keys.
    pub fn len(&self) -> usize {
        self.times.len()
    }

    /// Returns whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    /// Returns the key at a position in the chain.
    pub fn key(&self, index: usize) -> Option<Key<T>> {
        (index < self.len()).then(|| self.key_at(index))
    }

    /// Returns the keys, earliest first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = Key<T>> + ExactSizeIterator + Clone + '_ {
        (0..self.len()).map(|index| self.key_at(index))
    }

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
        if let Some(index) = self.find(key.time) {
            return Ok(index);
        }
        let index = self.times.partition_point(|&time| time < key.time);
        self.insert_at(index, key);
        Ok(index)
    }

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

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn times(&self) -> &[f32] {
        &self.times
    }

    #[inline]
    fn key_at(&self, index: usize) -> Key<T> {
        let [in_tangent, out_tangent] = self.tangents.get(index).copied().unwrap_or([T::ZERO; 2]);
        Key { time: self.times[index], value: self.values[index], in_tangent, out_tangent }
    }

    /// The key must be checked, and belong at `index`.
    pub(in crate::motion) fn insert_at(&mut self, index: usize, key: Key<T>) {
        let tangents = [key.in_tangent, key.out_tangent];
        if !self.tangents.is_empty() || tangents != [T::ZERO; 2] {
            self.tangents.resize(self.len(), [T::ZERO; 2]);
            self.tangents.insert(index, tangents);
        }
        self.times.insert(index, key.time);
        self.values.insert(index, key.value);
    }

    /// Returns the chain with each value and each tangent passed through a function.
    pub(crate) fn mapped(&self, value: impl Fn(T) -> T, tangent: impl Fn(T) -> T) -> Result<Self, Error> {
        let map = |key: Key<T>| {
            Key::new(key.time, value(key.value)).with_tangents(tangent(key.in_tangent), tangent(key.out_tangent))
        };
        Self::from_keys(self.interpolation, self.keys().map(map))
    }

    /// Returns a chain of this interpolation. The keys must be checked and in order.
    pub(in crate::motion) fn with_keys(&self, keys: impl Iterator<Item = Key<T>>) -> Self {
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

impl<T: KeyValue> Default for KeyChain<T> {
    fn default() -> Self {
        Self::new(Interpolation::default())
    }
}

impl<T: KeyValue> PartialEq for KeyChain<T> {
    fn eq(&self, other: &Self) -> bool {
        self.interpolation == other.interpolation && self.keys().eq(other.keys())
    }
}

fn checked<T: KeyValue>(key: Key<T>) -> Result<Key<T>, Error> {
    key.checked().map_err(|reason| Error::InvalidKey { index: 0, reason })
}
