//! From a point in a blend space to the weights of the clips around it.
//!
//! The clips' points get a greedy triangulation. Inside a triangle the weights are barycentric; outside all of them
//! they are those of the nearest point on an edge.

use bunraku_math::glam::{DVec2, Vec2};

use crate::Error;

/// A point this near an edge lies on it, as a fraction of the edge's length. It keeps slivers out of a row of points
/// that rounding has bent.
const ON_EDGE: f64 = 1e-4;
/// An axis counts as at least this share of the longer one, so that rounding across a line is not scaled up.
const MIN_ASPECT: f64 = 1e-4;
/// Keeps the scale finite for a single point.
const MIN_EXTENT: f64 = 1e-30;

/// The points joined into triangles, or only into edges if they lie on a line.
#[derive(Debug)]
pub(super) struct Triangles {
    /// Each axis is scaled to the same extent, since one may be in degrees and the other in metres a second.
    scale: DVec2,
    points: Vec<DVec2>,
    /// Corners ascend, in these and in the edges.
    triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
}

impl Triangles {
    /// Takes the shortest edges that do not cross. Unlike Delaunay's rule, that has no trouble with a grid or a ring.
    pub(super) fn new(points: impl Iterator<Item = Vec2>) -> Result<Self, Error> {
        let mut points: Vec<DVec2> = points.map(|point| point.as_dvec2()).collect();
        let (low, high) = points.iter().fold((points[0], points[0]), |(low, high), &at| (low.min(at), high.max(at)));
        let extent = high - low;
        let scale =
            extent.max(DVec2::splat(extent.max_element() * MIN_ASPECT)).map(|size| size.max(MIN_EXTENT).recip());
        for point in points.iter_mut() {
            *point *= scale;
        }

        let count = points.len();
        let mut candidates: Vec<[usize; 2]> = (0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let length = |&[a, b]: &[usize; 2]| points[a].distance_squared(points[b]);
        candidates.sort_by(|a, b| length(a).total_cmp(&length(b)));
        if candidates.first().is_some_and(|shortest| length(shortest) == 0.0) {
            return Err(Error::Invalid("two clips of a blend space are at the same point"));
        }

        let mut joined = Self { scale, points, triangles: Vec::new(), edges: Vec::new() };
        for edge in candidates {
            if !joined.edges.iter().any(|&other| joined.cross(edge, other)) && !joined.passes_a_point(edge) {
                joined.edges.push(edge);
            }
        }
        joined.edges.sort_unstable();
        joined.triangles = joined.faces();
        Ok(joined)
    }

    /// Returns three points, in ascending order where they have weight, and weights that add up to 1.
    #[inline]
    pub(super) fn weights(&self, point: Vec2) -> [(usize, f32); 3] {
        let point = point.as_dvec2() * self.scale;
        for &corners in &self.triangles {
            if let Some(weights) = self.barycentric(corners, point) {
                return std::array::from_fn(|corner| (corners[corner], weights[corner] as f32));
            }
        }
        // Distances are compared by their difference, which a far point does not round away.
        let mut best = (self.points[0], [0, 0], 0.0);
        for &edge in &self.edges {
            let fraction = self.project(edge, point).clamp(0.0, 1.0);
            let foot = self.points[edge[0]].lerp(self.points[edge[1]], fraction);
            if (foot - best.0).dot(2.0 * point - foot - best.0) > 0.0 {
                best = (foot, edge, fraction);
            }
        }
        let (_, [from, to], fraction) = best;
        [(from, (1.0 - fraction) as f32), (to, fraction as f32), (0, 0.0)]
    }

    fn faces(&self) -> Vec<[usize; 3]> {
        let onward =
            |[a, b]: [usize; 2]| self.edges.iter().filter(move |edge| edge[0] == b).map(move |to| [a, b, to[1]]);
        let is_face = |&corners: &[usize; 3]| {
            let holds = |other: usize| self.barycentric(corners, self.points[other]).is_some();
            self.edges.binary_search(&[corners[0], corners[2]]).is_ok()
                && (0..self.points.len()).all(|other| corners.contains(&other) || !holds(other))
        };
        self.edges.iter().copied().flat_map(onward).filter(is_face).collect()
    }

    /// Returns `None` outside the triangle.
    #[inline]
    fn barycentric(&self, corners: [usize; 3], point: DVec2) -> Option<[f64; 3]> {
        let [a, b, c] = corners;
        let areas = [self.side([b, c], point), self.side([c, a], point), self.side([a, b], point)];
        let whole = areas[0] + areas[1] + areas[2];
        (whole != 0.0 && areas.iter().all(|area| area * whole >= 0.0)).then(|| areas.map(|area| area / whole))
    }

    /// Returns twice the area between an edge and a point, positive on the left.
    #[inline]
    fn side(&self, [from, to]: [usize; 2], point: DVec2) -> f64 {
        (self.points[to] - self.points[from]).perp_dot(point - self.points[from])
    }

    #[inline]
    fn project(&self, [from, to]: [usize; 2], point: DVec2) -> f64 {
        let along = self.points[to] - self.points[from];
        (point - self.points[from]).dot(along) / along.length_squared()
    }

    fn cross(&self, edge: [usize; 2], other: [usize; 2]) -> bool {
        let divides = |edge, [a, b]: [usize; 2]| {
            let (a, b) = (self.offset(edge, self.points[a]), self.offset(edge, self.points[b]));
            a * b < 0.0 && a.abs().max(b.abs()) > ON_EDGE
        };
        divides(edge, other) && divides(other, edge)
    }

    fn passes_a_point(&self, edge: [usize; 2]) -> bool {
        let is_between = |point| (f64::MIN_POSITIVE..1.0).contains(&self.project(edge, point));
        self.points.iter().any(|&point| self.offset(edge, point).abs() <= ON_EDGE && is_between(point))
    }

    /// Returns a point's signed distance from an edge's line, as a fraction of the edge's length.
    fn offset(&self, edge: [usize; 2], point: DVec2) -> f64 {
        self.side(edge, point) / self.points[edge[0]].distance_squared(self.points[edge[1]])
    }
}
