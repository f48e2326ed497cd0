use std::ops::Range;

use super::convex::{Convex, Corner};
use crate::Rect;
use crate::glam::{DVec2, Vec2};

/// The area that a clipping object leaves to its descendants: convex polygons on the screen.
#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub polygons: Range<usize>,
    pub bounds: Rect,
}

#[derive(Clone, Debug)]
struct Polygon {
    points: Range<usize>,
    bounds: Rect,
}

/// The polygons of all clips of a frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Clips {
    polygons: Vec<Polygon>,
    points: Vec<DVec2>,
    /// `points` as the renderer gets them.
    rounded: Vec<Vec2>,
}

impl Clips {
    pub(super) fn clear(&mut self) {
        self.polygons.clear();
        self.points.clear();
        self.rounded.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.polygons.len()
    }

    pub(super) fn push(&mut self, polygon: &Convex) {
        let start = self.points.len();
        self.points.extend(polygon.corners().iter().map(|corner| corner.position));
        self.rounded.extend(self.points[start..].iter().map(|point| point.as_vec2()));
        self.polygons.push(Polygon { points: start..self.points.len(), bounds: polygon.bounds() });
    }

    /// Makes a clip of the polygons that were pushed since there were `start`.
    pub(super) fn since(&self, start: usize) -> Clip {
        let corners = self.polygons[start..].iter().flat_map(|polygon| [polygon.bounds.min, polygon.bounds.max]);
        Clip { polygons: start..self.len(), bounds: Rect::around(corners) }
    }

    pub(super) fn outline(&self, polygon: usize) -> &[Vec2] {
        &self.rounded[self.polygons[polygon].points.clone()]
    }

    /// Puts the part of `piece` that lies in one polygon into `part`. Returns whether there is any.
    pub(super) fn intersect(&self, polygon: usize, piece: &[Corner], bounds: Rect, part: &mut Convex) -> bool {
        let polygon = &self.polygons[polygon];
        polygon.bounds.overlaps(bounds) && {
            part.set(piece);
            part.intersect(&self.points[polygon.points.clone()])
        }
    }
}
