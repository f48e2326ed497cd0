use super::key_value::KeyValue;
use crate::Error;

/// No key lies farther from zero, and no motion is longer, in seconds.
pub(crate) const MAX_TIME: f32 = 1e9;

/// How a chain gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each key until the next, and takes the new value on the key.
    Step,
    /// A straight line; for quaternions, the shortest arc at constant speed (slerp).
    #[default]
    Linear,
    /// A smooth curve whose tangents follow from the neighbouring keys. Numbers and vectors never overshoot.
    Spline,
    /// A Hermite curve with the keys' own tangents, as in glTF. Quaternions keep their signs, and are normalised.
    Cubic,
    /// A spline that goes round the seam of a loop: its first and last keys count as one moment, and share their slope.
    #[doc(alias = "cyclic", alias = "periodic")]
    LoopSpline,
}

impl Interpolation {
    /// Returns whether tangents follow from the neighbouring keys.
    pub(crate) fn is_spline(self) -> bool {
        matches!(self, Self::Spline | Self::LoopSpline)
    }

    pub(crate) fn is_curved(self) -> bool {
        self.is_spline() || self == Self::Cubic
    }
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "keyframe")]
pub struct Key<T> {
    /// In seconds.
    pub time: f32,
    /// The value at that time.
    pub value: T,
    /// Change per second on arriving. Only [`Interpolation::Cubic`] reads it.
    pub in_tangent: T,
    /// Change per second on leaving. Only [`Interpolation::Cubic`] reads it.
    pub out_tangent: T,
}

impl<T: KeyValue> Key<T> {
    /// Returns a key with zero tangents.
    pub fn new(time: f32, value: T) -> Self {
        Self { time, value, in_tangent: T::ZERO, out_tangent: T::ZERO }
    }

    /// Returns the key with these tangents, in change per second.
    #[must_use]
    pub fn with_tangents(self, in_tangent: T, out_tangent: T) -> Self {
        Self { in_tangent, out_tangent, ..self }
    }

    /// Returns the key as a chain holds it, or the reason why none can.
    pub(crate) fn checked(self) -> Result<Self, &'static str> {
        if !(-MAX_TIME..=MAX_TIME).contains(&self.time) {
            return Err("has a time that is not finite or is over 1e9 seconds from zero");
        }
        if !(self.value.finite() && self.in_tangent.finite() && self.out_tangent.finite()) {
            return Err("has a value that is not finite");
        }
        // Adding zero turns -0.0 into 0.0.
        Ok(Self { time: self.time + 0.0, value: self.value.checked().ok_or("is a rotation of zero length")?, ..self })
    }
}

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
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
    pub(super) values: Vec<T>,
    /// In and out for each key, or empty while all are zero.
    pub(super) tangents: Vec<[T; 2]>,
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

    pub(crate) fn times(&self) -> &[f32] {
        &self.times
    }

    #[inline]
    pub(super) fn key_at(&self, index: usize) -> Key<T> {
        let [in_tangent, out_tangent] = self.tangents.get(index).copied().unwrap_or([T::ZERO; 2]);
        Key { time: self.times[index], value: self.values[index], in_tangent, out_tangent }
    }

    /// The key must be checked, and belong at `index`.
    pub(super) fn insert_at(&mut self, index: usize, key: Key<T>) {
        let tangents = [key.in_tangent, key.out_tangent];
        if !self.tangents.is_empty() || tangents != [T::ZERO; 2] {
            self.tangents.resize(self.len(), [T::ZERO; 2]);
            self.tangents.insert(index, tangents);
        }
        self.times.insert(index, key.time);
        self.values.insert(index, key.value);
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
