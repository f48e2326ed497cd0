//! From a quaternion to angles, without a matrix.
//!
//! For the angles `a`, `m`, `c` about x, y, z in that sequence, as complex numbers:
//!
//! ```text
//! difference = (w + y) + (x - z) i = sqrt(1 + sin m) * exp(i (a - c) / 2)
//! sum        = (w - y) + (x + z) i = sqrt(1 - sin m) * exp(i (a + c) / 2)
//! ```
//!
//! At gimbal lock one of the two vanishes and the other loses no precision.

use glam::{DVec2, Quat};

use crate::EulerOrder;

/// A rotation this close to gimbal lock is at it. Rounding leaves an `f32` quaternion up to about 4e-7 away.
pub(super) const LOCK_RADIANS: f64 = 1e-6;

/// Angles whose rotation is this close to the one asked for already fit it.
pub(super) const FIT_DEGREES: f64 = 5e-5;

/// Adding this rounds to a whole number, and leaves that in the low bits. Without SSE4.1, `round` is a call.
pub(super) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// All the angles that give one rotation: degrees in the sequence applied, as if the order were right-handed.
pub(super) enum Solution {
    /// The principal angles. The others are `(a + 180, 180 - m, c + 180)`, and whole turns on either.
    Free { angles: [f64; 3], middle_sin: f64 },
    /// The middle angle is `90 * side`, and only `a - side * c` is fixed.
    Locked { side: f64, outer: f64 },
}

impl Solution {
    /// Returns `None` for a quaternion that is zero or not finite.
    pub(super) fn new(rotation: Quat, order: EulerOrder) -> Option<Self> {
        let [x, y, z] = order.to_sequence(rotation.xyz().to_array()).map(f64::from);
        let (y, w) = (y * f64::from(order.handedness()), f64::from(rotation.w));
        let (difference, sum) = (DVec2::new(w + y, x - z), DVec2::new(w - y, x + z));
        // The sine and cosine carry the squared length of the quaternion as a factor.
        let norm = (difference.length_squared() + sum.length_squared()) / 2.0;
        let (sin, cos) = (2.0 * (w * y - x * z), (difference.length_squared() * sum.length_squared()).sqrt());
        if !norm.is_normal() {
            return None;
        }
        Some(if cos > LOCK_RADIANS * norm {
            let conjugate = DVec2::new(difference.x, -difference.y);
            let angles = [sum.rotate(difference), DVec2::new(cos, sin), sum.rotate(conjugate)].map(argument);
            Self::Free { angles, middle_sin: sin / norm }
        } else {
            let half = if sin > 0.0 { difference } else { sum };
            Self::Locked { side: sin.signum(), outer: argument(half.rotate(half)) }
        })
    }

    pub(super) fn principal(&self) -> [f64; 3] {
        match *self {
            Self::Free { angles, .. } => angles,
            Self::Locked { side, outer } => [0.0, 90.0 * side, -side * outer],
        }
    }

    pub(super) fn nearest(&self, previous: [f64; 3]) -> [f64; 3] {
        let change = |angles: [f64; 3]| [0, 1, 2].map(|index| angles[index] - previous[index]);
        let (angles, middle_sin) = match *self {
            Self::Free { angles: [a, m, c], middle_sin } => {
                let [one, other] = [[a, m, c], [a + 180.0, 180.0 - m, c + 180.0]]
                    .map(|angles| [0, 1, 2].map(|index| wind(angles[index], previous[index])));
                let distance = |angles| change(angles).iter().map(|step| step * step).sum::<f64>();
                (if distance(other) < distance(one) { other } else { one }, middle_sin)
            }
            Self::Locked { side, outer } => {
                let [a, m, c] = previous;
                let share = wind(outer - (a - side * c), 0.0) / 2.0;
                ([a + share, wind(90.0 * side, m), c - side * share], side)
            }
        };
        // The squared angle between the two rotations, to second order: the outer axes are not at right angles.
        let [a, m, c] = change(angles);
        let squared_error = a * a + m * m + c * c - 2.0 * middle_sin * a * c;
        if squared_error <= FIT_DEGREES * FIT_DEGREES { previous } else { angles }
    }
}

/// Returns whether two quaternions of any length are within [`FIT_DEGREES`] of each other.
pub(super) fn fits(one: Quat, other: Quat) -> bool {
    let turn = one.as_dquat().conjugate() * other.as_dquat();
    2.0 * turn.xyz().length() <= FIT_DEGREES.to_radians() * turn.w.abs()
}

/// Returns the direction of a complex number in degrees, with a half turn always positive.
fn argument(number: DVec2) -> f64 {
    (number.y + 0.0).atan2(number.x).to_degrees()
}

/// Adds to `degrees` the whole turns that bring it nearest to `target`.
fn wind(degrees: f64, target: f64) -> f64 {
    degrees + 360.0 * ((target - degrees) * (1.0 / 360.0) + ROUNDER - ROUNDER)
}
