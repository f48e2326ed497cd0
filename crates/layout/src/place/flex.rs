use crate::error::{finite, not_negative};
use crate::glam::Vec2;
use crate::{Edges, Error};

/// How content is aligned in a larger space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Align {
    /// At the left or the top.
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Over all of it. Across a row or column, children without a size grow; along it, the gaps do.
    #[doc(alias = "space-between")]
    Stretch,
}

/// Lays out, as CSS's flexbox does, the visible children whose placement is [`Auto`](crate::Placement::Auto).
///
/// Where a side of its region is zero, the container is as large as its content, and a child as large as its own
/// content and its [`Sizing`] make it.
///
/// ```
/// use bunraku_layout::{Flex, Hud, Object, Region, Viewport};
///
/// let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
/// let bar = hud.add(None, Object::container(Flex::row(4.0)).with_padding(8.0))?;
/// for _ in 0..3 {
///     hud.add(bar, Object::new(Region::rect(0.0, 0.0, 40.0, 40.0)))?;
/// }
/// assert_eq!(hud.bounds(bar).map(|bounds| bounds.size()), Some([144.0, 56.0].into()));
/// # Ok::<(), bunraku_layout::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "flexbox")]
#[must_use]
pub struct Flex {
    pub(crate) gap: f32,
    pub(crate) is_row: bool,
    pub(crate) wraps: bool,
    pub(crate) align: Align,
    pub(crate) justify: Align,
}

impl Flex {
    /// From left to right, with children in the middle of the height.
    pub fn row(gap: f32) -> Self {
        Self { gap, is_row: true, wraps: false, align: Align::Center, justify: Align::Start }
    }

    /// From top to bottom, with children stretched over the width.
    pub fn column(gap: f32) -> Self {
        Self { is_row: false, align: Align::Stretch, ..Self::row(gap) }
    }

    /// Begins another row or column where the next child does not fit.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// Aligns each child across the row or column.
    #[doc(alias = "align-items")]
    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Aligns the children along the row or column. They begin at its start otherwise.
    #[doc(alias = "justify-content")]
    pub fn with_justify(self, justify: Align) -> Self {
        Self { justify, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the gap", &[self.gap])
    }
}

/// How an object with text or a [`Flex`], or the child of one, gets its size. Nothing but the margin is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sizing {
    /// Room inside the bounds, around the text or the flex's children.
    pub padding: Edges,
    /// Room around the object in its parent's flex.
    pub margin: Edges,
    /// The minimum width and height.
    pub min: Vec2,
    /// The maximum width and height. Zero is no limit, and so is infinity, the default.
    pub max: Vec2,
    /// The object's share of the room that is left along its parent's flex; 0 by default.
    pub grow: f32,
}

impl Default for Sizing {
    fn default() -> Self {
        Self { padding: Edges::ZERO, margin: Edges::ZERO, min: Vec2::ZERO, max: Vec2::INFINITY, grow: 0.0 }
    }
}

impl Sizing {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the padding", &self.padding.to_array())?;
        finite("the margin", &self.margin.to_array())?;
        not_negative("the least size", &self.min.to_array())?;
        not_negative("the greatest size", &self.max.to_array().map(|side| side.clamp(f32::MIN, f32::MAX)))?;
        not_negative("the growth", &[self.grow])
    }
}
