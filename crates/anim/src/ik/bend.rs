//! The angle at the middle joint of a limb.

use std::f64::consts::PI;

use bunraku_math::glam::{Quat, Vec2, Vec3A};

/// An ellipse whose squared axes differ by less than this share is a circle but for rounding.
const CIRCLE_TOLERANCE: f32 = 2e-5;
/// So many halvings take a half turn below the precision of `f32`.
const BISECTIONS: u32 = 28;
/// Slopes are taken over this many radians, in `f64`.
const SLOPE_STEP: f64 = 1e-6;

/// An angle from 0 to a half turn, by its cosine and sine.
#[derive(Clone, Copy)]
pub(super) struct Angle {
    pub(super) cosine: f32,
    pub(super) sine: f32,
}

impl Angle {
    /// Returns the angle at which the end of two bones of these lengths comes nearest to being `distance` away.
    #[inline(always)]
    pub(super) fn reaching(distance: f32, upper: f32, lower: f32) -> Self {
        // The law of cosines in its half-angle form, which keeps its digits on a straight limb and on a folded one.
        let (longest, shortest) = (upper + lower, (upper - lower).abs());
        let distance = distance.max(shortest).min(longest);
        let (open, shut) = ((distance - shortest) * (distance + shortest), (longest - distance) * (longest + distance));
        let scale = (open + shut).recip();
        Self { cosine: (open - shut) * scale, sine: 2.0 * ((open * scale) * (shut * scale)).sqrt() }
    }

    /// Returns the turn by this angle about a unit axis, as a quaternion of a length from 1 to 2.
    #[inline]
    pub(super) fn about(self, axis: Vec3A) -> Quat {
        // Two forms of the half angle's tangent, each exact where the other cancels.
        let (sine, cosine) =
            if self.cosine >= 0.0 { (self.sine, 1.0 + self.cosine) } else { (1.0 - self.cosine, self.sine) };
        Quat::from_vec4((axis * sine).extend(cosine))
    }
}

/// The vector from a limb's first joint to its end, as the middle joint bends from straight:
/// `upper + straight * cos(angle) + across * sin(angle)`.
///
/// The end runs on a circle, or on an ellipse if a bone of the limb is scaled unevenly.
pub(super) struct Bend {
    pub(super) upper: Vec3A,
    pub(super) straight: Vec3A,
    pub(super) across: Vec3A,
}

impl Bend {
    #[inline]
    pub(super) fn end(&self, angle: Angle) -> Vec3A {
        self.upper + self.straight * angle.cosine + self.across * angle.sine
    }

    #[inline]
    pub(super) fn is_circle(&self) -> bool {
        let lower = self.straight.length_squared();
        (lower - self.across.length_squared()).abs() + self.straight.dot(self.across).abs() <= CIRCLE_TOLERANCE * lower
    }

    /// As [`Angle::reaching`]. On an ellipse the law of cosines fails, and the limb need not be longest when straight.
    #[cold]
    pub(super) fn search(&self, distance: f32) -> Angle {
        const PARTS: u32 = 32;
        let [upper, straight, across] = [self.upper, self.straight, self.across].map(|vector| vector.as_dvec3());
        let excess =
            |angle: f64| (upper + straight * angle.cos() + across * angle.sin()).length() - f64::from(distance);
        let angles = (0..=PARTS).map(|part| f64::from(part) * PI / f64::from(PARTS));
        let extreme = |sign: f64| {
            let best = angles.clone().max_by(|&a, &b| (sign * excess(a)).total_cmp(&(sign * excess(b)))).unwrap_or(0.0);
            let margin = PI / f64::from(PARTS);
            let slope = |angle: f64| sign * (excess(angle + SLOPE_STEP) - excess(angle));
            bisect((best - margin).max(0.0), (best + margin).min(PI), slope)
        };
        let found = Vec2::from_angle(bisect(extreme(1.0), extreme(-1.0), excess) as f32);
        Angle { cosine: found.x, sine: found.y }
    }
}

/// Returns where `value` stops being positive on the way from one number to the other, or else the nearer end.
fn bisect(mut from: f64, mut to: f64, value: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = from.midpoint(to);
        if value(middle) > 0.0 {
            from = middle;
        } else {
            to = middle;
        }
    }
    from
}
