use crate::error::{finite, not_negative};
use crate::glam::{BVec2, Vec2};
use crate::{Edges, Error, Rect};

/// Ties an object to its parent's bounds, so that it follows when they change.
///
/// ```
/// use bunraku_layout::Anchor;
///
/// let minimap = Anchor::TOP_RIGHT.with_margin(16.0);
/// let bar_along_the_bottom = Anchor::span([0.0, 1.0], [1.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    fractions: Rect,
    margin: Edges,
}

impl Anchor {
    /// In the top left corner.
    pub const TOP_LEFT: Self = Self::point(0.0, 0.0);
    /// In the middle of the top side.
    pub const TOP: Self = Self::point(0.5, 0.0);
    /// In the top right corner.
    pub const TOP_RIGHT: Self = Self::point(1.0, 0.0);
    /// In the middle of the left side.
    pub const LEFT: Self = Self::point(0.0, 0.5);
    /// In the middle.
    pub const CENTER: Self = Self::point(0.5, 0.5);
    /// In the middle of the right side.
    pub const RIGHT: Self = Self::point(1.0, 0.5);
    /// In the bottom left corner.
    pub const BOTTOM_LEFT: Self = Self::point(0.0, 1.0);
    /// In the middle of the bottom side.
    pub const BOTTOM: Self = Self::point(0.5, 1.0);
    /// In the bottom right corner.
    pub const BOTTOM_RIGHT: Self = Self::point(1.0, 1.0);
    /// Stretched over the whole parent.
    pub const STRETCH: Self = Self { fractions: Rect::UNIT, margin: Edges::ZERO };

    /// Puts the object's point at these fractions of its width and height on the same point of the parent.
    pub const fn point(x: f32, y: f32) -> Self {
        Self { fractions: Rect::new(x, y, 0.0, 0.0), margin: Edges::ZERO }
    }

    /// Stretches the object between two points, given as fractions of the parent; `max` is not less than `min`.
    /// Along an axis where they are equal it keeps its size, as with [`point`](Self::point).
    pub fn span(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { fractions: Rect { min: min.into(), max: max.into() }, margin: Edges::ZERO }
    }

    /// Keeps this much room around the object. A negative margin lets it stick out.
    #[must_use]
    pub fn with_margin(self, margin: impl Into<Edges>) -> Self {
        Self { margin: margin.into(), ..self }
    }

    /// Returns the place of an object of `size` in `parent`.
    pub(crate) fn place(&self, size: Vec2, parent: Rect) -> Rect {
        let stretched = parent.part(self.fractions).inset(self.margin);
        let with_margin = size + self.margin.top_left() + self.margin.bottom_right();
        let corner = parent.at(self.fractions.min) - with_margin * self.fractions.min + self.margin.top_left();
        let stretches = self.stretches();
        Rect {
            min: Vec2::select(stretches, stretched.min, corner),
            max: Vec2::select(stretches, stretched.max, corner + size),
        }
    }

    pub(super) fn stretches(&self) -> BVec2 {
        self.fractions.min.cmplt(self.fractions.max)
    }

    /// Returns how wide an object can be and stay in `parent`.
    pub(crate) fn room(&self, parent: Rect) -> f32 {
        parent.size().x - self.margin.sum().x
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        not_negative("the anchor's span", &self.fractions.size().to_array())?;
        finite("the margin", &self.margin.to_array())
    }
}
