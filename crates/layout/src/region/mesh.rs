use std::sync::Arc;

use crate::error::finite;
use crate::glam::{DVec2, Vec2};
use crate::{Error, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Triangle {
    /// In fractions of the region's bounds, clockwise on screen.
    pub corners: [Vec2; 3],
    pub uvs: [Vec2; 3],
}

/// Triangles that all have an area.
#[derive(Clone, Debug)]
pub(super) struct Mesh(Arc<[Triangle]>);

impl Mesh {
    pub(super) fn new(
        points: &[Vec2],
        uvs: Option<&[Vec2]>,
        triangles: &[[usize; 3]],
        bounds: Rect,
    ) -> Result<Self, Error> {
        finite("the region's size", &bounds.size().to_array())?;
        let fractions: Vec<Vec2> = points.iter().map(|&point| (point - bounds.min) / bounds.size()).collect();
        let uvs = uvs.unwrap_or(&fractions);
        if uvs.len() != points.len() {
            return Err(Error::LengthMismatch { points: points.len(), uvs: uvs.len() });
        }
        let with_area = triangles.iter().filter_map(|&[a, b, c]| {
            let area = orientation(fractions[a], fractions[b], fractions[c]);
            let clockwise = if area > 0.0 { [a, b, c] } else { [a, c, b] };
            (area != 0.0 && orientation(points[a], points[b], points[c]) != 0.0)
                .then(|| Triangle { corners: clockwise.map(|i| fractions[i]), uvs: clockwise.map(|i| uvs[i]) })
        });
        let triangles: Arc<[Triangle]> = with_area.collect();
        if triangles.is_empty() { Err(Error::NoArea) } else { Ok(Self(triangles)) }
    }

    pub(super) fn triangles(&self) -> &[Triangle] {
        &self.0
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        self.0.iter().any(|&Triangle { corners: [a, b, c], .. }| {
            orientation(a, b, point) >= 0.0 && orientation(b, c, point) >= 0.0 && orientation(c, a, point) >= 0.0
        })
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// Twice the triangle's area, positive if it is clockwise on screen. In f64, so that no point slips between the
/// two triangles of a shared edge.
pub(super) fn orientation(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c] = [a, b, c].map(DVec2::from);
    (a - c).perp_dot(b - c)
}

/// Returns triangles of three consecutive points, one for every `step` points.
pub(super) fn consecutive(points: usize, step: usize) -> Vec<[usize; 3]> {
    (2..points).step_by(step).map(|last| [last - 2, last - 1, last]).collect()
}

/// Returns the points if they are finite and at least three.
pub(super) fn checked<P: Into<Vec2> + Copy>(points: &[P]) -> Result<Vec<Vec2>, Error> {
    if points.len() < 3 { Err(Error::TooFewPoints(points.len())) } else { finite_points(points) }
}

pub(super) fn finite_points<P: Into<Vec2> + Copy>(points: &[P]) -> Result<Vec<Vec2>, Error> {
    let points: Vec<Vec2> = points.iter().map(|&point| point.into()).collect();
    match points.iter().position(|point| !point.is_finite()) {
        Some(index) => Err(Error::PointNotFinite(index)),
        None => Ok(points),
    }
}
