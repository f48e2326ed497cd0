//! Shapes: how they are described, hit and cut into convex pieces.

mod fill;
mod mesh;
mod polygon;
mod sector;
mod sized;
mod tessellate;

pub use fill::Fill;
use mesh::Mesh;
use sector::Sector;
pub(crate) use sized::SizedRegion;

use crate::error::{finite, in_coordinate_range, not_negative};
use crate::glam::Vec2;
use crate::{Edges, Error, Rect};

/// A shape in its own space, with a pivot and UVs. Clones share their triangles.
///
/// The pivot starts at the centre of the bounds, and the texture is stretched over the bounds. Where a placement
/// resizes a region, the top left of its bounds stays, corner radii and nine-slice borders keep their size, and all
/// else stretches. A side of zero is left to the content, in an object with text or a [`Flex`](crate::Flex) and in
/// the child of one. Curves are drawn to within a tenth of a pixel at any scale.
///
/// ```
/// use bunraku_layout::Region;
///
/// let arrow = Region::polygon(&[[0.0, 0.0], [40.0, 20.0], [0.0, 40.0], [10.0, 20.0]])?.with_pivot([40.0, 20.0]);
/// assert!(arrow.contains([20.0, 20.0]));
/// assert!(!arrow.contains([5.0, 20.0]));
/// # Ok::<(), bunraku_layout::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "shape")]
pub struct Region {
    shape: Shape,
    bounds: Rect,
    pivot: Vec2,
    uv: Rect,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Rect,
    Rounded { radius: f32 },
    NineSlice { border: Edges, uv_border: Edges },
    Ellipse,
    Sector(Sector),
    Mesh(Mesh),
}

impl Region {
    /// Makes a rectangle from its top left corner and its size.
    pub fn rect(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Shape::Rect, Rect::new(x, y, width, height))
    }

    /// Makes a rectangle with round corners. The radius is cut down to half the shorter side.
    pub fn rounded_rect(x: f32, y: f32, width: f32, height: f32, radius: f32) -> Self {
        Self::new(Shape::Rounded { radius }, Rect::new(x, y, width, height))
    }

    /// Makes a panel whose `border` shows the texture's `uv_border`, given in fractions of the picture, unstretched.
    /// Borders that do not fit shrink.
    pub fn nine_slice(rect: Rect, border: impl Into<Edges>, uv_border: impl Into<Edges>) -> Self {
        Self::new(Shape::NineSlice { border: border.into(), uv_border: uv_border.into() }, rect)
    }

    /// Makes the ellipse that fills a rectangle.
    pub fn ellipse(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Shape::Ellipse, Rect::new(x, y, width, height))
    }

    /// Makes a part of a ring about the origin: a pie slice if `inner_radius` is 0, a whole ring from a sweep of 360°.
    ///
    /// Angles turn clockwise from the +x axis, so -90° is up; a negative sweep goes the other way. The bounds are
    /// those of the whole circle, so the sectors of one menu share a pivot, a texture and a placement.
    pub fn ring_sector(inner_radius: f32, outer_radius: f32, start_degrees: f32, sweep_degrees: f32) -> Self {
        let hole = if inner_radius == 0.0 { 0.0 } else { inner_radius / outer_radius };
        let bounds = Rect { min: Vec2::splat(-outer_radius), max: Vec2::splat(outer_radius) };
        Self::new(Shape::Sector(Sector::new(hole, start_degrees, sweep_degrees)), bounds)
    }

    /// Makes a polygon, convex or not, from its corners in either direction. A corner that repeats the one before
    /// it, or that closes the outline, is ignored.
    ///
    /// # Errors
    /// If a point is NaN or infinite, there are under three, they lie on one line, or edges cross or touch.
    pub fn polygon<P: Into<Vec2> + Copy>(points: &[P]) -> Result<Self, Error> {
        let points = mesh::checked(points)?;
        Self::from_mesh(&points, None, polygon::triangulate(&points)?)
    }

    /// Makes a shape from separate triangles, three points for each, and optionally a UV for each point.
    ///
    /// Where triangles overlap they are drawn twice, and so is whatever they clip.
    ///
    /// # Errors
    /// If a point or UV is NaN or infinite, the counts do not fit, or no triangle has an area.
    pub fn triangles<P: Into<Vec2> + Copy>(points: &[P], uvs: Option<&[P]>) -> Result<Self, Error> {
        let points = mesh::checked(points)?;
        if !points.len().is_multiple_of(3) {
            return Err(Error::IncompleteTriangle(points.len()));
        }
        Self::from_mesh(&points, uvs.map(mesh::finite_points).transpose()?, mesh::consecutive(points.len(), 3))
    }

    /// As [`triangles`](Self::triangles), but each point makes a triangle with the two before it.
    ///
    /// # Errors
    /// If a point or UV is NaN or infinite, the counts do not fit, or no triangle has an area.
    pub fn strip<P: Into<Vec2> + Copy>(points: &[P], uvs: Option<&[P]>) -> Result<Self, Error> {
        let points = mesh::checked(points)?;
        Self::from_mesh(&points, uvs.map(mesh::finite_points).transpose()?, mesh::consecutive(points.len(), 1))
    }

    /// Replaces the point, in the region's own space, about which it turns and scales.
    #[must_use]
    pub fn with_pivot(self, pivot: impl Into<Vec2>) -> Self {
        Self { pivot: pivot.into(), ..self }
    }

    /// Shows only this part of the texture, as for a picture in an atlas. A negative size flips the picture.
    #[must_use]
    pub fn with_uv(self, uv: Rect) -> Self {
        Self { uv, ..self }
    }

    /// Gives the bounds another size, as a placement does.
    #[must_use]
    pub fn with_size(self, size: impl Into<Vec2>) -> Self {
        let bounds = Rect::from_min_size(self.bounds.min, size.into());
        Self { pivot: self.sized(bounds).pivot(), bounds, ..self }
    }

    /// Returns the rectangle that placements and the texture go by.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Returns the point about which the region turns and scales.
    pub fn pivot(&self) -> Vec2 {
        self.pivot
    }

    /// Returns whether a point of the region's own space lies in the shape.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        self.sized(self.bounds).contains(point.into())
    }

    fn new(shape: Shape, bounds: Rect) -> Self {
        Self { shape, bounds, pivot: bounds.center(), uv: Rect::UNIT }
    }

    fn from_mesh(points: &[Vec2], uvs: Option<Vec<Vec2>>, triangles: Vec<[usize; 3]>) -> Result<Self, Error> {
        let bounds = Rect::from_points(points.iter().copied());
        Ok(Self::new(Shape::Mesh(Mesh::new(points, uvs.as_deref(), &triangles, bounds)?), bounds))
    }

    #[inline]
    pub(crate) fn sized(&self, bounds: Rect) -> SizedRegion<'_> {
        SizedRegion { region: self, bounds }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the region's size", &self.bounds.size().to_array())?;
        in_coordinate_range("the region's size", self.bounds)?;
        finite("the pivot", &self.pivot.to_array())?;
        finite("the UV rectangle", &self.uv.size().to_array())?;
        match &self.shape {
            Shape::Rect | Shape::Ellipse | Shape::Mesh(_) => Ok(()),
            Shape::Rounded { radius } => not_negative("the corner radius", &[*radius]),
            Shape::Sector(sector) => sector.validate(),
            Shape::NineSlice { border, uv_border } => {
                not_negative("the border", &border.to_array())?;
                not_negative("the UV border", &uv_border.to_array())
            }
        }
    }
}
