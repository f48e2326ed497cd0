//! Cutting convex polygons.
//!
//! This is done in f64: cuts leave very short edges, and in f32 the line through one, when it cuts in its turn,
//! would be off by pixels.

use crate::Rect;
use crate::glam::{DAffine2, DVec2, Vec2};

/// Polygons below this many square pixels are dropped.
pub(crate) const MIN_AREA: f64 = 1e-5;
/// An edge below this many pixels has no direction to trust.
const MIN_EDGE: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub position: DVec2,
    pub uv: Vec2,
}

/// All that lies to the right, on screen, of a line that goes from `origin` along `direction`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub origin: DVec2,
    pub direction: DVec2,
}

impl HalfPlane {
    pub(crate) fn opposite(self) -> Self {
        Self { direction: -self.direction, ..self }
    }

    fn signed_distance(&self, point: DVec2) -> f64 {
        self.direction.perp_dot(point - self.origin)
    }
}

/// Returns the sides of a clockwise outline, each from one corner to the next.
pub(crate) fn edges(outline: &[Corner]) -> impl Iterator<Item = HalfPlane> {
    let pairs = outline.iter().zip(outline.iter().cycle().skip(1));
    let sides = pairs.map(|(from, to)| HalfPlane { origin: from.position, direction: to.position - from.position });
    sides.filter(|side| side.direction.length_squared() > MIN_EDGE * MIN_EDGE)
}

pub(crate) fn bounds(corners: &[Corner]) -> Rect {
    Rect::from_points(corners.iter().map(|corner| corner.position.as_vec2()))
}

/// Returns the area, which is negative if the corners go anticlockwise on screen.
pub(crate) fn area(corners: &[Corner]) -> f64 {
    let Some((first, rest)) = corners.split_first() else { return 0.0 };
    let spoke = |corner: &Corner| corner.position - first.position;
    0.5 * rest.windows(2).map(|pair| spoke(&pair[0]).perp_dot(spoke(&pair[1]))).sum::<f64>()
}

/// A convex polygon that is being worked on. It keeps its memory from one use to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Convex {
    corners: Vec<Corner>,
    spare: Vec<Corner>,
}

impl Convex {
    pub(crate) fn corners(&self) -> &[Corner] {
        &self.corners
    }

    pub(crate) fn set(&mut self, corners: &[Corner]) {
        self.corners.clear();
        self.corners.extend_from_slice(corners);
    }

    /// Takes the polygon to the screen and makes it clockwise there. Returns whether it has an area.
    pub(crate) fn project(&mut self, transform: &DAffine2) -> bool {
        for corner in &mut self.corners {
            corner.position = transform.transform_point2(corner.position);
        }
        let area = area(&self.corners);
        if area < 0.0 {
            self.corners.reverse();
        }
        area.abs() >= MIN_AREA
    }

    /// Keeps the part inside a clockwise convex outline. Returns whether that has an area.
    pub(crate) fn intersect(&mut self, outline: &[Corner]) -> bool {
        for edge in edges(outline) {
            self.cut(edge);
        }
        self.has_area()
    }

    /// Returns whether an edge passes through the inside of this polygon, which is clockwise.
    pub(crate) fn is_crossed_by(&self, edge: HalfPlane) -> bool {
        let least = MIN_EDGE * edge.direction.length();
        let has_corner =
            |side: f64| self.corners.iter().any(|corner| side * edge.signed_distance(corner.position) > least);
        if !(has_corner(1.0) && has_corner(-1.0)) {
            return false;
        }
        // The part of the edge, from 0 to 1, that is inside all sides so far (Cyrus and Beck's method).
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for side in edges(&self.corners) {
            let (from, to) = (side.signed_distance(edge.origin), side.signed_distance(edge.origin + edge.direction));
            match (from < 0.0, to < 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(from / (from - to)),
                (false, true) => leaves = leaves.min(from / (from - to)),
                (false, false) => {}
            }
        }
        enters < leaves
    }

    /// Returns whether the mean of the corners lies inside a clockwise convex outline.
    pub(crate) fn has_middle_in(&self, outline: &[Corner]) -> bool {
        let middle = self.corners.iter().map(|corner| corner.position).sum::<DVec2>() / self.corners.len() as f64;
        edges(outline).all(|edge| edge.signed_distance(middle) > 0.0)
    }

    /// Keeps the part inside `plane` (Sutherland and Hodgman's method).
    pub(crate) fn cut(&mut self, plane: HalfPlane) {
        if self.corners.iter().all(|corner| plane.signed_distance(corner.position) >= 0.0) {
            return;
        }
        self.spare.clear();
        for (from, to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (from_depth, to_depth) = (plane.signed_distance(from.position), plane.signed_distance(to.position));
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

    pub(crate) fn has_area(&self) -> bool {
        area(&self.corners) >= MIN_AREA
    }
}
