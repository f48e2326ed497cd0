//! The turns that solvers make.

use bunraku_math::glam::{Quat, Vec3A};

/// Below this length the cross product is only rounding: the directions are opposite, and any axis will do.
const OPPOSITE: f32 = 1e-6;

/// Returns the shortest turn from one direction to another, or none if either has no length.
#[inline]
pub(crate) fn turn_between(from: Vec3A, to: Vec3A) -> Quat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => turn_between_units(from, to),
        _ => Quat::IDENTITY,
    }
}

/// Unlike `Quat::from_rotation_arc`, this is exact for the smallest turns and for those near a half turn.
#[inline]
pub(crate) fn turn_between_units(from: Vec3A, to: Vec3A) -> Quat {
    let halfway = from + to;
    let cosine = 0.5 * halfway.length_squared();
    let turn = from.cross(halfway).extend(cosine);
    let length = turn.length();
    Quat::from_vec4(if length > OPPOSITE { turn / length } else { from.any_orthonormal_vector().extend(0.0) })
}

/// Returns a part of a turn, which may be of any length.
#[inline]
pub(crate) fn scale_turn(turn: Quat, part: f32) -> Quat {
    if part < 1.0 { Quat::IDENTITY.slerp(turn.normalize(), part) } else { turn }
}
