//! Movement over the ground: a shift, and a turn about y.
//!
//! It is in ground space: model space with its axes taken in turn, so that y is up.

use std::ops::Mul;

use bunraku_math::Transform;
use bunraku_math::glam::{DVec2, DVec3, Quat};

use super::Axis;

/// A turn, then a translation. In `f64`, because a step is the small difference of two long distances.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Travel {
    pub(crate) translation: DVec3,
    /// The cosine and sine of half the angle: a quaternion's w and y.
    pub(crate) half_turn: DVec2,
}

impl Travel {
    pub(crate) const NONE: Self = Self { translation: DVec3::ZERO, half_turn: DVec2::X };

    #[inline]
    pub(crate) fn turn(&self, vector: DVec3) -> DVec3 {
        rotate(self.half_turn.rotate(self.half_turn), vector)
    }

    #[inline]
    pub(crate) fn transform_point(&self, point: DVec3) -> DVec3 {
        self.translation + self.turn(point)
    }

    #[inline]
    pub(crate) fn inverse(self) -> Self {
        let back = Self { half_turn: self.half_turn * DVec2::new(1.0, -1.0), ..self };
        Self { translation: -back.turn(self.translation), ..back }
    }

    #[inline]
    pub(crate) fn rotation(&self, up: Axis) -> Quat {
        Quat::from_vec4(up.to_model(DVec3::Y * self.half_turn.y).extend(self.half_turn.x as f32))
    }

    /// Keeps the rotation's twist about `up`, and drops its tilt and the scale.
    pub(crate) fn from_transform(transform: Transform, up: Axis) -> Self {
        Self { translation: up.to_ground(transform.translation), half_turn: twist(transform.rotation, up) }
    }

    #[inline]
    pub(crate) fn to_transform(self, up: Axis) -> Transform {
        Transform { translation: up.to_model(self.translation), rotation: self.rotation(up), ..Transform::IDENTITY }
    }

    /// Returns the even arc that ends here, turning the shorter way.
    #[inline]
    pub(crate) fn to_arc(self) -> TravelArc {
        if self.half_turn.y == 0.0 {
            return TravelArc { path: self.translation, half_angle: 0.0 };
        }
        let DVec2 { x: cosine, y: sine } = self.half_turn * self.half_turn.x.signum();
        let half_angle = sine.atan2(cosine);
        TravelArc { path: rotate(DVec2::new(cosine, -sine) * (half_angle / sine), self.translation), half_angle }
    }
}

impl Mul for Travel {
    type Output = Self;

    #[inline]
    fn mul(self, next: Self) -> Self {
        Self { translation: self.transform_point(next.translation), half_turn: self.half_turn.rotate(next.half_turn) }
    }
}

/// Travel along an arc, at an even speed and rate of turn. It is the logarithm of a [`Travel`], and can be scaled and
/// added.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TravelArc {
    /// The velocity in the character's own turning space, times the duration.
    pub(crate) path: DVec3,
    pub(crate) half_angle: f64,
}

impl TravelArc {
    /// Returns `self + other * factor`.
    #[inline]
    pub(crate) fn plus(self, other: Self, factor: f64) -> Self {
        Self { path: self.path + other.path * factor, half_angle: self.half_angle + other.half_angle * factor }
    }

    #[inline]
    pub(crate) fn to_travel(self) -> Travel {
        if self.half_angle == 0.0 {
            return Travel { translation: self.path, ..Travel::NONE };
        }
        // The chord points half-way round, and is shorter than the arc by sin(a) / a.
        let half_turn = DVec2::from_angle(self.half_angle);
        Travel { translation: rotate(half_turn * (half_turn.y / self.half_angle), self.path), half_turn }
    }
}

/// Returns a rotation's twist about `up`, as the cosine and sine of half its angle. Upside down it is taken as none.
pub(crate) fn twist(rotation: Quat, up: Axis) -> DVec2 {
    DVec2::new(rotation.w.into(), up.to_ground(rotation.xyz()).y).normalize_or(DVec2::X)
}

/// Turns about y by the angle of `by`, and scales x and z by its length.
#[inline]
fn rotate(by: DVec2, vector: DVec3) -> DVec3 {
    DVec3::new(by.x * vector.x + by.y * vector.z, vector.y, by.x * vector.z - by.y * vector.x)
}
