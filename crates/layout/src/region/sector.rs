use std::f32::consts::{FRAC_PI_2, TAU};

use crate::error::{finite, not_negative};
use crate::glam::Vec2;
use crate::{Error, Rect};

/// A part of the ring whose outer radius is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sector {
    /// The inner radius.
    pub hole: f32,
    pub start_radians: f32,
    /// Clockwise, from 0 to a whole turn.
    pub sweep_radians: f32,
    /// The part of the circle's bounds that the sector reaches, in fractions.
    pub extent: Rect,
}

impl Sector {
    pub(super) fn new(hole: f32, start_degrees: f32, sweep_degrees: f32) -> Self {
        // An infinite sweep has to stay infinite, to be refused.
        let sweep = if sweep_degrees.is_finite() { sweep_degrees.clamp(-360.0, 360.0) } else { sweep_degrees };
        let start_radians = ((start_degrees + sweep.min(0.0)) % 360.0).to_radians();
        let mut sector = Self { hole, start_radians, sweep_radians: sweep.abs().to_radians(), extent: Rect::UNIT };

        let ends = [start_radians, start_radians + sector.sweep_radians].map(Vec2::from_angle);
        let bulges = (0..4).map(|quarter| quarter as f32 * FRAC_PI_2).filter(|&radians| sector.spans(radians));
        let outermost = ends.into_iter().chain(ends.map(|end| end * hole)).chain(bulges.map(Vec2::from_angle));
        sector.extent = Rect::from_points(outermost.map(|point| point * 0.5 + 0.5));
        sector
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        (self.hole * self.hole..=1.0).contains(&point.length_squared()) && self.spans(point.to_angle())
    }

    pub(super) fn is_whole(&self) -> bool {
        self.sweep_radians >= TAU
    }

    fn spans(&self, radians: f32) -> bool {
        self.is_whole() || (radians - self.start_radians).rem_euclid(TAU) < self.sweep_radians
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        finite("the sector's angle", &[self.start_radians, self.sweep_radians])?;
        not_negative("the inner radius", &[self.hole, 1.0 - self.hole])
    }
}
