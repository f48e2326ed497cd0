//! The angle at the middle joint of a limb.

use std::f64::consts::PI;

use bunraku_math::glam::{DVec2, DVec3};

/// The way from a limb's first joint to its end, as the middle joint bends from straight:
/// `upper + straight * cos(angle) + across * sin(angle)`.
///
/// The end runs on a circle, or on an ellipse if a bone of the limb is scaled unevenly.
pub(super) struct Bend {
    pub(super) upper: DVec3,
    pub(super) straight: DVec3,
    pub(super) across: DVec3,
}

impl Bend {
    /// `angle` is a cosine and a sine, here and below.
    pub(super) fn end(&self, angle: DVec2) -> DVec3 {
        self.upper + self.straight * angle.x + self.across * angle.y
    }

    /// Returns the length when straight.
    pub(super) fn length(&self) -> f64 {
        self.end(DVec2::X).length()
    }

    /// Returns the angle at which the end comes nearest to being `distance` away.
    pub(super) fn angle_for(&self, distance: f64) -> DVec2 {
        let (upper, lower) = (self.upper.length_squared(), self.straight.length_squared());
        let distortion = (lower - self.across.length_squared()).abs() + self.straight.dot(self.across).abs();
        if distortion > 1e-5 * lower {
            return self.search(distance);
        }
        let cosine = ((distance * distance - upper - lower) / (2.0 * (upper * lower).sqrt())).clamp(-1.0, 1.0);
        DVec2::new(cosine, (1.0 - cosine * cosine).sqrt())
    }

    /// On an ellipse the law of cosines fails, and the limb need not be longest when straight.
    fn search(&self, distance: f64) -> DVec2 {
        const PARTS: u32 = 32;
        let excess = |angle: f64| self.end(DVec2::from_angle(angle)).length() - distance;
        let angles = (0..=PARTS).map(|part| f64::from(part) * PI / f64::from(PARTS));
        let extreme = |sign: f64| {
            let best = angles.clone().max_by(|&a, &b| (sign * excess(a)).total_cmp(&(sign * excess(b)))).unwrap_or(0.0);
            let margin = PI / f64::from(PARTS);
            bisect((best - margin).max(0.0), (best + margin).min(PI), |at| sign * (excess(at + 1e-6) - excess(at)))
        };
        DVec2::from_angle(bisect(extreme(1.0), extreme(-1.0), excess))
    }
}

/// Returns where `value` stops being positive on the way from one number to the other, or else the nearer end.
fn bisect(mut from: f64, mut to: f64, value: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..28 {
        let middle = from.midpoint(to);
        *(if value(middle) > 0.0 { &mut from } else { &mut to }) = middle;
    }
    from
}
