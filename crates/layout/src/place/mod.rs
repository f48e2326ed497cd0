//! Where objects lie before their params apply.

mod anchor;
mod arrangement;
mod flex;
mod pin;
mod viewport;

pub use anchor::Anchor;
pub use arrangement::Arrangement;
pub(crate) use arrangement::Table;
pub use flex::{Align, Flex, Sizing};
pub(crate) use pin::Camera;
pub use pin::{DepthRange, Pin};
pub(crate) use viewport::Canvas;
pub use viewport::{Fit, Viewport};

use crate::error::{in_coordinate_range, not_negative};
use crate::glam::BVec2;
use crate::{Error, Rect};

/// Where an object lies in its parent. Its [`Param`](crate::Param) applies on top.
///
/// An [`Anchor`], a [`Pin`] and a [`Rect`] each convert into one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Placement {
    /// In the next cell if the parent is a container. Otherwise the region's coordinates are the parent's.
    #[default]
    Auto,
    /// By the parent's bounds, or by the safe area if there is no parent.
    Anchor(Anchor),
    /// Over a point of the 3D world.
    Pin(Pin),
    /// Moved and resized to this rectangle of the parent's space.
    Rect(Rect),
    /// Over the whole screen, whatever the safe area and the fit: for a backdrop.
    Screen,
}

impl Placement {
    pub(crate) fn is_pin(&self) -> bool {
        matches!(self, Self::Pin(_))
    }

    /// Returns the axes along which the placement sets the object's size.
    pub(crate) fn stretches(&self) -> BVec2 {
        match self {
            Self::Auto | Self::Pin(_) => BVec2::FALSE,
            Self::Anchor(anchor) => anchor.stretches(),
            Self::Rect(_) | Self::Screen => BVec2::TRUE,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Auto | Self::Screen => Ok(()),
            Self::Anchor(anchor) => anchor.validate(),
            Self::Pin(pin) => pin.validate(),
            Self::Rect(rect) => {
                not_negative("the placement's size", &rect.size().to_array())?;
                in_coordinate_range("the placement's size", *rect)
            }
        }
    }
}

impl From<Anchor> for Placement {
    fn from(anchor: Anchor) -> Self {
        Self::Anchor(anchor)
    }
}

impl From<Pin> for Placement {
    fn from(pin: Pin) -> Self {
        Self::Pin(pin)
    }
}

impl From<Rect> for Placement {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}
