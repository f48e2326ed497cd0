use std::f32::consts::{FRAC_PI_2, TAU};

use super::{Region, Shape};
use crate::Rect;
use crate::glam::Vec2;

/// A region with the bounds that its placement gave it.
#[derive(Clone, Copy)]
pub(crate) struct SizedRegion<'a> {
    pub(super) region: &'a Region,
    pub bounds: Rect,
}

impl SizedRegion<'_> {
    #[inline]
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let fractions = || (point - self.bounds.min) / self.bounds.size();
        self.bounds.contains(point)
            && match &self.region.shape {
                Shape::Rect | Shape::NineSlice { .. } => true,
                Shape::Rounded { radius } => {
                    let radius = self.fitted(*radius);
                    let past_straight = (point - self.bounds.center()).abs() - (self.bounds.size() * 0.5 - radius);
                    past_straight.max(Vec2::ZERO).length_squared() <= radius * radius
                }
                Shape::Ellipse => (fractions() * 2.0 - 1.0).length_squared() <= 1.0,
                Shape::Sector(sector) => sector.contains(fractions() * 2.0 - 1.0),
                Shape::Mesh(mesh) => mesh.contains(fractions()),
            }
    }

    /// Returns the least rectangle that holds the shape. Only a sector's is smaller than its bounds.
    #[inline]
    pub(crate) fn extent(&self) -> Rect {
        match &self.region.shape {
            Shape::Sector(sector) => self.bounds.part(sector.extent),
            _ => self.bounds,
        }
    }

    /// Returns whether the shape is all of its bounds, with the picture stretched over them.
    #[inline]
    pub(crate) fn is_rect(&self) -> bool {
        self.region.shape == Shape::Rect
    }

    /// Returns a large rectangle that lies wholly in the shape, if the shape is a box.
    pub(crate) fn inner_rect(&self) -> Option<Rect> {
        // A quarter circle comes 1 - 1/√2 of its radius in from the corner; the rest allows for chords.
        const CORNER_DEPTH: f32 = 0.35;
        match self.region.shape {
            Shape::Rect | Shape::NineSlice { .. } => Some(self.bounds),
            Shape::Rounded { radius } => Some(self.bounds.inset((self.fitted(radius) * CORNER_DEPTH).into())),
            _ => None,
        }
    }

    /// Returns the pivot, which keeps its fraction of the bounds when they are resized.
    #[inline]
    pub(crate) fn pivot(&self) -> Vec2 {
        let Region { bounds, pivot, .. } = *self.region;
        if bounds == self.bounds {
            return pivot;
        }
        let fractions = (pivot - bounds.min) / bounds.size();
        self.bounds.at(Vec2::select(fractions.is_finite_mask(), fractions, Vec2::splat(0.5)))
    }

    /// Returns the start and the clockwise sweep of a full radial fill, in radians.
    pub(crate) fn arc(&self) -> (f32, f32) {
        match &self.region.shape {
            Shape::Sector(sector) => (sector.start_radians, sector.sweep_radians),
            _ => (-FRAC_PI_2, TAU),
        }
    }

    /// Returns the part of the texture that is shown.
    pub(crate) fn uv(&self) -> Rect {
        self.region.uv
    }

    pub(super) fn fitted(&self, radius: f32) -> f32 {
        radius.min(self.bounds.size().min_element() * 0.5)
    }
}
