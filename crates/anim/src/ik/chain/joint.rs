//! A joint's rotation from rest, as a twist about its axis and then a swing of that axis.
//!
//! Both are kept as the tangent of a quarter of the angle (modified Rodrigues parameters), in a `Vec4` of *angles*:
//! the swing along its own axis in x, y and z, and the twist in w. That needs no trigonometry, and makes the limits a
//! disc and an interval, so that any mix of allowed angles is allowed.

use bunraku_math::glam::{Quat, Vec3, Vec3A, Vec4};

use crate::Error;

/// A free joint swings and twists up to this, so that it can pass a half turn.
const FREE_DEGREES: f32 = 270.0;
/// The weight of a cone joint's twist against its swing. It is low so that a tail bends before it twists.
const TWIST_WEIGHT: f32 = 0.3;
/// Angles that differ by less than this are the same but for rounding.
const ROUNDING: f32 = 1e-6;
/// A swing is at the cone's rim from this share of the limit, both squared.
const AT_RIM: f32 = 0.9999;

/// How far a joint of a [`ChainIk`](crate::ChainIk) may turn from its rest rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum JointLimit {
    /// It turns any way.
    Free,
    /// A ball joint.
    Cone {
        /// The most that the direction to the next joint leans, from 0 to 180.
        swing_degrees: f32,
        /// The most that it turns about that direction, to either side, from 0 to 180.
        twist_degrees: f32,
    },
    /// It turns about one axis only.
    Hinge {
        /// In the bone's own space.
        axis: Vec3,
        /// The least angle, from -180.
        min_degrees: f32,
        /// The most, up to 180.
        max_degrees: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    axis: Vec3A,
    max_swing: f32,
    twists: [f32; 2],
    twist_weight: f32,
}

/// A degree of freedom of a joint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Freedom {
    /// The change of the angles for a unit of it, and the turn that this makes, in radians about each axis.
    pub(super) change: Vec4,
    pub(super) spin: Vec3A,
    /// Whether a limit stops it from going back, and from going on.
    pub(super) is_stopped: [bool; 2],
}

impl Joint {
    /// `along` is the vector to the next joint, in the bone's own space.
    pub(super) fn new(limit: JointLimit, along: Vec3A) -> Result<Self, Error> {
        let tangent = |degrees: f32| (degrees.to_radians() / 4.0).tan();
        let cone = |swing: f32, twist: f32| Self {
            axis: along.normalize_or(Vec3A::Y),
            max_swing: tangent(swing),
            twists: [-tangent(twist), tangent(twist)],
            twist_weight: TWIST_WEIGHT,
        };
        match limit {
            JointLimit::Free => Ok(cone(FREE_DEGREES, FREE_DEGREES)),
            JointLimit::Cone { swing_degrees, twist_degrees } => {
                if ![swing_degrees, twist_degrees].iter().all(|degrees| (0.0..=180.0).contains(degrees)) {
                    return Err(Error::Invalid("a cone's angles must be from 0 to 180 degrees"));
                }
                Ok(cone(swing_degrees, twist_degrees))
            }
            JointLimit::Hinge { axis, min_degrees, max_degrees } => {
                if !(-180.0 <= min_degrees && min_degrees <= max_degrees && max_degrees <= 180.0) {
                    return Err(Error::Invalid("a hinge's angles must be in order, from -180 to 180 degrees"));
                }
                let axis = axis.try_normalize().ok_or(Error::Invalid("a hinge's axis is zero or not finite"))?;
                Ok(Self {
                    axis: axis.into(),
                    max_swing: 0.0,
                    twists: [min_degrees, max_degrees].map(tangent),
                    twist_weight: 1.0,
                })
            }
        }
    }

    /// Returns the allowed angles that are nearest to a rotation from rest.
    pub(super) fn angles_of(&self, rotation: Quat) -> Vec4 {
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let twist = (self.axis * self.axis.dot(rotation.xyz().into())).extend(rotation.w).normalize_or(Vec4::W);
        let swing = rotation * Quat::from_vec4(twist).conjugate();
        self.limit((swing.xyz() / (1.0 + swing.w)).extend(self.axis.dot(Vec3A::from_vec4(twist)) / (1.0 + twist.w)))
    }

    #[inline]
    pub(super) fn limit(&self, angles: Vec4) -> Vec4 {
        let swing = Vec3A::from_vec4(angles).reject_from_normalized(self.axis).clamp_length_max(self.max_swing);
        swing.extend(angles.w.max(self.twists[0]).min(self.twists[1]))
    }

    #[inline]
    pub(super) fn rotation(&self, angles: Vec4) -> Quat {
        turn(Vec3A::from_vec4(angles)) * turn(self.axis * angles.w)
    }

    /// Returns angles for numbers from -1 to 1, which span the limits, or a quarter turn where those are wider.
    pub(super) fn restart_angles(&self, numbers: Vec4) -> Vec4 {
        const QUARTER_TURN: f32 = std::f32::consts::SQRT_2 - 1.0;
        // Overshoot, since the solutions that are hardest to find have joints at their limits.
        let numbers = numbers * 1.5;
        let (middle, radius) = (self.twists[0].midpoint(self.twists[1]), (self.twists[1] - self.twists[0]) / 2.0);
        let radius = if self.max_swing > 0.0 { radius.min(QUARTER_TURN) } else { radius };
        self.limit((numbers.truncate() * self.max_swing.min(QUARTER_TURN)).extend(middle + numbers.w * radius))
    }

    /// Returns the degrees of freedom: farther from the cone's middle, around it, and about the axis.
    #[inline]
    pub(super) fn freedoms(&self, angles: Vec4) -> [Freedom; 3] {
        let swing = Vec3A::from_vec4(angles);
        let (square, is_hinge) = (swing.length_squared(), self.max_swing == 0.0);
        let out = if square > ROUNDING * ROUNDING { swing / square.sqrt() } else { self.axis.any_orthonormal_vector() };
        let (around, scale) = (self.axis.cross(out), (1.0 + square) / 4.0);
        let is_at_rim = square >= AT_RIM * self.max_swing * self.max_swing;
        [
            Freedom { change: (out * scale).extend(0.0), spin: out, is_stopped: [is_hinge, is_at_rim] },
            Freedom {
                change: (around * scale).extend(0.0),
                spin: (around * (1.0 - square) + 2.0 * swing.cross(around)) / (1.0 + square),
                is_stopped: [is_hinge; 2],
            },
            Freedom {
                change: Vec4::W * (self.twist_weight * (1.0 + angles.w * angles.w) / 4.0),
                spin: turn(swing) * self.axis * self.twist_weight,
                is_stopped: [angles.w <= self.twists[0] + ROUNDING, angles.w >= self.twists[1] - ROUNDING],
            },
        ]
    }
}

/// Returns the turn about a vector whose length is the tangent of a quarter of the angle.
#[inline]
fn turn(tangent: Vec3A) -> Quat {
    let square = tangent.length_squared();
    Quat::from_vec4((tangent * 2.0).extend(1.0 - square) / (1.0 + square))
}
