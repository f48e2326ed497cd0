use super::KeyValue;
use crate::motion::time::MAX_TIME;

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
