//! Cutting convex polygons.
//!
//! This is done in f64: cuts leave very short edges, and in f32 the line through one, when it cuts in its turn,
//! would be off by pixels.

use crate::Rect;
use crate::glam::{DAffine2, DVec2, Vec2};

/// Polygons below this many square pixels are dropped.
const LEAST_AREA: f64 = 1e-5;
/// An edge below this many pixels has no direction to trust.
const LEAST_EDGE: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub position: DVec2,
    pub uv: Vec2,
}

/// All that lies to the right, on screen, of a line that goes from `origin` along `direction`.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    pub origin: DVec2,
    pub direction: DVec2,
}

impl HalfPlane {
    fn depth(&self, corner: &Corner) -> f64 {
        self.direction.perp_dot(corner.position - self.origin)
    }
}

/// A convex polygon that is being worked on. It keeps its memory from one use to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Convex {
    corners: Vec<Corner>,
    spare: Vec<Corner>,
}

impl Convex {
    pub(super) fn corners(&self) -> &[Corner] {
        &self.corners
    }

    pub(super) fn set(&mut self, corners: &[Corner]) {
        self.corners.clear();
        self.corners.extend_from_slice(corners);
    }

    /// Takes the polygon to the screen and makes it clockwise there. Returns whether it has an area.
    pub(super) fn project(&mut self, transform: &DAffine2) -> bool {
        for corner in &mut self.corners {
            corner.position = transform.transform_point2(corner.position);
        }
        let area = self.area();
        if area < 0.0 {
            self.corners.reverse();
        }
        area.abs() >= LEAST_AREA
    }

    /// Keeps the part inside a clockwise convex outline. Returns whether that has an area.
    pub(super) fn intersect(&mut self, outline: &[DVec2]) -> bool {
        for (&origin, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            if origin.distance_squared(to) > LEAST_EDGE * LEAST_EDGE {
                self.cut(HalfPlane { origin, direction: to - origin });
            }
        }
        self.area() >= LEAST_AREA
    }

    /// Keeps the part inside `plane` (Sutherland and Hodgman's method).
    pub(super) fn cut(&mut self, plane: HalfPlane) {
        if self.corners.iter().all(|corner| plane.depth(corner) >= 0.0) {
            return;
        }
        self.spare.clear();
        for (from, to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (from_depth, to_depth) = (plane.depth(from), plane.depth(to));
            if from_depth >= 0.0 {
                self.spare.push(*from);
            }
            if from_depth * to_depth < 0.0 {
                let weight = from_depth / (from_depth - to_depth);
                let position = from.position + (to.position - from.position) * weight;
                self.spare.push(Corner { position, uv: from.uv.lerp(to.uv, weight as f32) });
            }
        }
        // Swapping would hand the larger buffer to whichever role comes next, and the other would grow later.
        self.corners.clear();
        self.corners.extend_from_slice(&self.spare);
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().map(|corner| corner.position.as_vec2()))
    }

    fn area(&self) -> f64 {
        let Some((first, rest)) = self.corners.split_first() else { return 0.0 };
        let spoke = |corner: &Corner| corner.position - first.position;
        0.5 * rest.windows(2).map(|pair| spoke(&pair[0]).perp_dot(spoke(&pair[1]))).sum::<f64>()
    }
}
