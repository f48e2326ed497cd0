use std::f64::consts::PI;

use smallvec::{SmallVec, smallvec};

use super::SizedRegion;
use crate::convex::HalfPlane;
use crate::glam::DVec2;

/// The way in which a gauge fills. The texture is uncovered, not squeezed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Fill {
    /// From the left to the right.
    #[default]
    Right,
    /// From the right to the left.
    Left,
    /// From the top down.
    Down,
    /// From the bottom up.
    Up,
    /// Along a ring sector's arc; on any other shape, a whole turn about the centre from twelve o'clock.
    Clockwise,
    /// As `Clockwise`, from the other end.
    CounterClockwise,
}

/// A convex area: what lies in all of its half planes.
type Window = SmallVec<[HalfPlane; 2]>;

impl Fill {
    /// Returns the filled part of a region's space, as windows that do not overlap.
    pub(crate) fn windows(self, amount: f32, region: &SizedRegion) -> SmallVec<[Window; 2]> {
        if amount >= 1.0 {
            return smallvec![Window::new()];
        }
        let amount = f64::from(amount);
        let (start, whole) = region.arc();
        let (start, whole) = (f64::from(start), f64::from(whole));
        match self {
            Self::Right => smallvec![slab(region, DVec2::X, amount)],
            Self::Left => smallvec![slab(region, DVec2::NEG_X, amount)],
            Self::Down => smallvec![slab(region, DVec2::Y, amount)],
            Self::Up => smallvec![slab(region, DVec2::NEG_Y, amount)],
            Self::Clockwise => wedges(region, start, whole * amount),
            Self::CounterClockwise => wedges(region, start + whole * (1.0 - amount), whole * amount),
        }
    }
}

fn slab(region: &SizedRegion, growth: DVec2, amount: f64) -> Window {
    let extent = region.extent();
    let origin = extent.center().as_dvec2() + growth * extent.size().as_dvec2() * (amount - 0.5);
    smallvec![HalfPlane { origin, direction: growth.perp() }]
}

/// A wedge of over half a turn is not convex, so it comes in two halves.
fn wedges(region: &SizedRegion, start_radians: f64, sweep_radians: f64) -> SmallVec<[Window; 2]> {
    let origin = region.bounds.center().as_dvec2();
    let ray = |part: f64| DVec2::from_angle(start_radians + sweep_radians * part) * region.bounds.size().as_dvec2();
    let wedge = |from: f64, to: f64| -> Window {
        smallvec![HalfPlane { origin, direction: ray(from) }, HalfPlane { origin, direction: -ray(to) }]
    };
    if sweep_radians > PI { smallvec![wedge(0.0, 0.5), wedge(0.5, 1.0)] } else { smallvec![wedge(0.0, 1.0)] }
}
