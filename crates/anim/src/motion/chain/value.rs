//! What a key can hold, and the arithmetic that sampling and fitting need of it.

use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

use bunraku_math::glam::{Quat, Vec3, Vec4};

use crate::rows::unit_rotation;

/// A dot product of unit quaternions that is nearer to zero than this may have the wrong sign in `f32`.
const UNSURE_SIGN: f32 = 1e-5;
/// Below this many radians, an arc is its chord in `f32`.
const SMALL_ANGLE: f32 = 1e-4;
/// A quaternion counts as at least this long, so that a spline through zero has a finite slope.
const MIN_LENGTH: f32 = 1e-6;

/// What a [`KeyChain`](crate::KeyChain) can hold: `f32`, `Vec3` or `Quat`. It cannot be implemented elsewhere.
pub trait KeyValue: Measure + Send + Sync + 'static {}

impl KeyValue for f32 {}
impl KeyValue for Vec3 {}
impl KeyValue for Quat {}

/// The arithmetic of keys. It is public in a private module, which seals `KeyValue`.
pub trait Interpolate:
    Copy + Debug + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
    const ZERO: Self;

    fn finite(self) -> bool;

    /// Returns the value as a key holds it, or `None` if no key can.
    fn checked(self) -> Option<Self> {
        self.finite().then_some(self)
    }

    #[inline]
    fn mix(self, next: Self, fraction: f32) -> Self {
        self + (next - self) * fraction
    }

    /// Returns the same value in the form that lies nearest to `other`.
    #[inline]
    fn aligned(self, _other: Self) -> Self {
        self
    }

    /// Returns what is to `to` as this value is to `from`.
    #[inline]
    fn rebased(self, from: Self, to: Self) -> Self {
        self - from + to
    }

    /// Returns a spline's slope at a key from the slope and duration of the segment on each side.
    fn smooth_slope(before: (Self, f32), after: (Self, f32)) -> Self;
}

impl Interpolate for f32 {
    const ZERO: Self = 0.0;

    fn finite(self) -> bool {
        self.is_finite()
    }

    /// Fritsch and Butland's weighted harmonic mean, with which a curve never passes its keys.
    #[inline]
    fn smooth_slope((before, before_span): (Self, f32), (after, after_span): (Self, f32)) -> Self {
        if before * after <= 0.0 {
            return 0.0;
        }
        let (first, second) = (2.0 * after_span + before_span, after_span + 2.0 * before_span);
        (first + second) / (first / before + second / after)
    }
}

impl Interpolate for Vec3 {
    const ZERO: Self = Vec3::ZERO;

    fn finite(self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn smooth_slope(before: (Self, f32), after: (Self, f32)) -> Self {
        let slope = |axis: usize| f32::smooth_slope((before.0[axis], before.1), (after.0[axis], after.1));
        Vec3::new(slope(0), slope(1), slope(2))
    }
}

impl Interpolate for Quat {
    const ZERO: Self = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);

    fn finite(self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn checked(self) -> Option<Self> {
        unit_rotation(self)
    }

    #[inline]
    fn mix(self, next: Self, fraction: f32) -> Self {
        let next = next.aligned(self);
        let cosine = self.dot(next);
        if cosine > 0.9 {
            return self * arc_weight(1.0 - fraction, cosine) + next * arc_weight(fraction, cosine);
        }
        let angle = cosine.acos();
        (self * ((1.0 - fraction) * angle).sin() + next * (fraction * angle).sin()).normalize()
    }

    #[inline]
    fn aligned(self, other: Self) -> Self {
        // Keys half a turn apart have a dot product so small that f32 rounding can change its sign.
        let dot = self.dot(other);
        let opposite = if dot.abs() > UNSURE_SIGN { dot < 0.0 } else { self.as_dquat().dot(other.as_dquat()) < 0.0 };
        if opposite { -self } else { self }
    }

    #[inline]
    fn rebased(self, from: Self, to: Self) -> Self {
        (to * from.conjugate() * self).aligned(to)
    }

    /// The slope of the parabola through three keys, which does not depend on the choice of axes.
    #[inline]
    fn smooth_slope((before, before_span): (Self, f32), (after, after_span): (Self, f32)) -> Self {
        (before * after_span + after * before_span) * (before_span + after_span).recip()
    }
}

/// Returns `sin(fraction * angle) / sin(angle)` from its power series in `cos(angle) - 1`, whose terms have the
/// ratios `(fraction² - n²) / (n (2n + 1))`. Four give 2e-7 for cosines above 0.9.
#[inline]
fn arc_weight(fraction: f32, cosine: f32) -> f32 {
    let counts = Vec4::new(1.0, 2.0, 3.0, 4.0);
    let ratios = (fraction * fraction - counts * counts) * (counts * (2.0 * counts + 1.0)).recip() * (cosine - 1.0);
    fraction * (1.0 + ratios.x * (1.0 + ratios.y * (1.0 + ratios.z * (1.0 + ratios.w))))
}

/// What fitting a curve needs to know of a key's value.
pub trait Measure: Interpolate {
    /// Whether values are normalised, so that a piece of a cubic curve is no cubic curve itself.
    const NORMALISED: bool = false;

    fn magnitude(self) -> f32;

    /// For rotations, in degrees.
    fn distance(self, other: Self) -> f32 {
        (self - other).magnitude()
    }

    /// Returns the distance that rounding to `f32` can put between two values of about this size.
    fn rounding(self) -> f32 {
        4.0 * f32::EPSILON * self.magnitude()
    }

    /// Returns the derivative of `self.mix(next, fraction)` by `fraction`.
    fn line_slope(self, next: Self, _fraction: f32) -> Self {
        next - self
    }

    /// Returns the slope of a curve after normalising, from its value and slope before.
    fn normalised_slope(self, slope: Self) -> Self {
        slope
    }
}

impl Measure for f32 {
    fn magnitude(self) -> f32 {
        self.abs()
    }
}

impl Measure for Vec3 {
    fn magnitude(self) -> f32 {
        self.as_dvec3().length() as f32
    }
}

impl Measure for Quat {
    const NORMALISED: bool = true;

    fn magnitude(self) -> f32 {
        self.length()
    }

    /// From the chord, because the arc cosine of a dot product is blind below 0.04°.
    fn distance(self, other: Self) -> f32 {
        let chord = (self - other).length().min((self + other).length());
        4.0 * (0.5 * chord).asin().to_degrees()
    }

    fn rounding(self) -> f32 {
        1e-4
    }

    fn line_slope(self, next: Self, fraction: f32) -> Self {
        let angle = 0.5 * self.distance(next).to_radians();
        if angle < SMALL_ANGLE {
            return next - self;
        }
        (next * (fraction * angle).cos() - self * ((1.0 - fraction) * angle).cos()) * (angle / angle.sin())
    }

    fn normalised_slope(self, slope: Self) -> Self {
        let length = self.length().max(MIN_LENGTH);
        let unit = self / length;
        (slope - unit * unit.dot(slope)) / length
    }
}
