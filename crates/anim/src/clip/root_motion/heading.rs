//! Which way a bone faces over the ground.
//!
//! No one direction of the body will do: forwards points up in a roll, and sideways does in a cartwheel. So each clip
//! takes the direction that stays most level in it.

use std::f64::consts::{PI, TAU};

use bunraku_math::glam::{DVec2, DVec3, Quat, Vec3};

use super::Axis;
use super::travel::twist;

/// A direction that tips further than about 75° from level says too little of the heading.
const MIN_LEVEL: f64 = 0.25;

/// Angles are in radians, from the way that the character faces.
#[derive(Clone, Copy, Debug)]
pub(super) enum Heading {
    /// The clip does not turn. Only a re-faced one has an angle.
    Fixed(f64),
    /// That of `direction`, in the bone's own space, less `zero`.
    Follows { direction: Vec3, zero: f64 },
    /// The clip tumbles about every axis, so its net turn is spread over its time.
    Spread { start: f64, per_second: f64 },
}

impl Heading {
    /// Finds the heading of a bone from its rotations in model space, at times that start with zero.
    pub(super) fn find(times: &[f32], rotations: &[Quat], up: Axis) -> Self {
        let first = rotations[0];
        let in_bone = |level: DVec2| first.conjugate() * up.to_model(DVec3::new(level.x, 0.0, level.y));
        let tip = |direction: Vec3, rotation: Quat| up.to_ground(rotation * direction).y;

        // The least eigenvector of the tips' second moments, among the directions that start level.
        let (mut difference, mut product) = (0.0, 0.0);
        for &rotation in rotations {
            let [x, z] = [DVec2::X, DVec2::Y].map(|level| tip(in_bone(level), rotation));
            difference += x * x - z * z;
            product += 2.0 * x * z;
        }
        let direction = in_bone(DVec2::from_angle(product.atan2(difference) / 2.0).perp());

        if rotations.iter().all(|&rotation| 1.0 - tip(direction, rotation).powi(2) > MIN_LEVEL * MIN_LEVEL) {
            return Self::Follows { direction, zero: bearing(first * direction, up) };
        }
        let net = turn_between(first, rotations[rotations.len() - 1], up);
        Self::Spread { start: 0.0, per_second: net / f64::from(times[times.len() - 1].max(f32::MIN_POSITIVE)) }
    }

    /// Returns the heading with an angle added to it at all times.
    pub(super) fn plus(self, angle: f64) -> Self {
        match self {
            Self::Fixed(fixed) => Self::Fixed(fixed + angle),
            Self::Follows { direction, zero } => Self::Follows { direction, zero: zero - angle },
            Self::Spread { start, per_second } => Self::Spread { start: start + angle, per_second },
        }
    }

    #[inline]
    pub(super) fn at(self, time: f32, rotation: Quat, up: Axis) -> f64 {
        match self {
            Self::Fixed(angle) => angle,
            Self::Follows { direction, zero } => bearing(rotation * direction, up) - zero,
            Self::Spread { start, per_second } => start + per_second * f64::from(time),
        }
    }

    /// Returns the heading at each time, with whole turns counted.
    pub(super) fn unwrapped(self, times: &[f32], rotations: &[Quat], up: Axis) -> Vec<f64> {
        let mut angles = Vec::with_capacity(times.len());
        let mut last = 0.0;
        for (&time, &rotation) in times.iter().zip(rotations) {
            let angle = self.at(time, rotation, up);
            last = angle + TAU * ((last - angle) / TAU).round();
            angles.push(last);
        }
        angles
    }
}

/// Returns the turn about `up` from one rotation to another, the shorter way.
pub(super) fn turn_between(from: Quat, to: Quat, up: Axis) -> f64 {
    (2.0 * twist(to * from.conjugate(), up).to_angle() + PI).rem_euclid(TAU) - PI
}

#[inline]
fn bearing(direction: Vec3, up: Axis) -> f64 {
    let direction = up.to_ground(direction);
    direction.x.atan2(direction.z)
}
