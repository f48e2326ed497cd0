use bunraku_math::glam::{Quat, Vec3};

use super::interpolate::Interpolate;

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
        if angle < 1e-4 {
            return next - self;
        }
        (next * (fraction * angle).cos() - self * ((1.0 - fraction) * angle).cos()) * (angle / angle.sin())
    }

    fn normalised_slope(self, slope: Self) -> Self {
        let length = self.length().max(1e-6);
        let unit = self / length;
        (slope - unit * unit.dot(slope)) / length
    }
}
