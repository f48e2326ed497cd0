use crate::glam::{Affine2, Vec2};

/// A rectangle along the axes. It holds its top and left edges but not the other two, so tiles never overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    pub(crate) const UNIT: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };
    pub(crate) const UNBOUNDED: Self = Self { min: Vec2::MIN, max: Vec2::MAX };
    pub(crate) const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    /// Makes a rectangle from its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// Returns the width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the middle.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Returns whether `point` is inside.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        (point.x >= self.min.x) & (point.x < self.max.x) & (point.y >= self.min.y) & (point.y < self.max.y)
    }

    pub(crate) fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Returns the least rectangle that holds `points`; an empty one if there are none.
    pub(crate) fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, point| Self { min: rect.min.min(point), max: rect.max.max(point) })
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Returns the point at these fractions of the width and height.
    pub(crate) fn at(&self, fractions: Vec2) -> Vec2 {
        self.min + fractions * self.size()
    }

    /// Returns the part that `fractions` is of the unit square.
    pub(crate) fn part(&self, fractions: Self) -> Self {
        Self { min: self.at(fractions.min), max: self.at(fractions.max) }
    }

    pub(crate) fn intersection(&self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(crate) fn overlaps(&self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    #[inline]
    pub(crate) fn contains_rect(&self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        self.size().is_finite()
    }

    #[inline]
    pub(crate) fn expanded(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn translated(&self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Returns the least move that brings this rectangle into `frame`; if it is larger, its top left corner.
    pub(crate) fn offset_into(&self, frame: Self) -> Vec2 {
        (frame.max - self.max).min(Vec2::ZERO).max(frame.min - self.min)
    }

    /// Moves the edges inwards. Edges that would pass each other meet halfway.
    pub(crate) fn inset(&self, edges: Edges) -> Self {
        let inner = Self { min: self.min + edges.top_left(), max: self.max - edges.bottom_right() };
        Self { min: inner.min.min(inner.center()), max: inner.max.max(inner.center()) }
    }

    /// Returns the least rectangle that holds this one after `transform`.
    #[inline]
    pub(crate) fn transformed(&self, transform: &Affine2) -> Self {
        let center = transform.transform_point2(self.center());
        let half_size = transform.matrix2.abs() * (self.size() * 0.5);
        Self { min: center - half_size, max: center + half_size }
    }
}

/// A length for each side of a rectangle. One `f32` converts into the same length all round.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Edges {
    /// The left side.
    pub left: f32,
    /// The top side.
    pub top: f32,
    /// The right side.
    pub right: f32,
    /// The bottom side.
    pub bottom: f32,
}

impl Edges {
    /// No length on any side.
    pub const ZERO: Self = Self { left: 0.0, top: 0.0, right: 0.0, bottom: 0.0 };

    /// Makes one length for the left and right, and another for the top and bottom.
    pub const fn symmetric(horizontal: f32, vertical: f32) -> Self {
        Self { left: horizontal, top: vertical, right: horizontal, bottom: vertical }
    }

    pub(crate) fn top_left(&self) -> Vec2 {
        Vec2::new(self.left, self.top)
    }

    pub(crate) fn bottom_right(&self) -> Vec2 {
        Vec2::new(self.right, self.bottom)
    }

    /// Returns left plus right, and top plus bottom.
    pub(crate) fn sum(&self) -> Vec2 {
        self.top_left() + self.bottom_right()
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }
}

impl From<f32> for Edges {
    fn from(length: f32) -> Self {
        Self { left: length, top: length, right: length, bottom: length }
    }
}
