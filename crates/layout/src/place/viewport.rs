use crate::error::{not_negative, positive};
use crate::glam::{Affine2, Vec2};
use crate::{Edges, Error, Rect};

/// How a HUD that was made for one resolution meets a screen of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Fit {
    /// All of the reference fits on the screen, and anchors spread out into the room that is left.
    #[default]
    Expand,
    /// All of the reference fits on the screen, in the middle, and anchors keep to it.
    Letterbox,
    /// The reference covers the screen, and anchors move in to stay on it.
    Shrink,
    /// The screen is as many units wide as the reference.
    Width,
    /// The screen is as many units high as the reference.
    Height,
    /// Each axis is scaled for itself, which distorts shapes.
    Stretch,
}

/// The screen, and how the HUD's units become its pixels.
///
/// ```
/// use bunraku_layout::{Fit, Viewport};
///
/// let viewport = Viewport::new([3840.0, 2160.0]).with_reference([1280.0, 720.0], Fit::Expand).with_safe_area(48.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    size: Vec2,
    reference: Option<(Vec2, Fit)>,
    scale_factor: f32,
    safe_area: Edges,
}

/// What follows from a viewport. Rectangles are in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Canvas {
    pub screen: Rect,
    /// What top-level objects are anchored to.
    pub safe: Rect,
    /// Pixels to a unit.
    pub scale: Vec2,
    origin: Vec2,
}

impl Viewport {
    /// Describes a screen of this many pixels, one to a unit. A size of zero, as of a minimised window, is allowed.
    pub fn new(size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), reference: None, scale_factor: 1.0, safe_area: Edges::ZERO }
    }

    /// Scales the HUD, made for a screen of `size` units, to the real one.
    #[must_use]
    pub fn with_reference(self, size: impl Into<Vec2>, fit: Fit) -> Self {
        Self { reference: Some((size.into(), fit)), ..self }
    }

    /// Makes everything this many times larger. Without a reference, pass the display's scale factor. A reference
    /// already makes up for the display, so with one pass only the player's choice of HUD size.
    #[must_use]
    pub fn with_scale_factor(self, scale_factor: f32) -> Self {
        Self { scale_factor, ..self }
    }

    /// Keeps anchors and held pins this many pixels from the screen's edges, clear of a notch or of overscan.
    #[must_use]
    pub fn with_safe_area(self, insets: impl Into<Edges>) -> Self {
        Self { safe_area: insets.into(), ..self }
    }

    /// Returns the size of the screen in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub(crate) fn to_canvas(self) -> Result<Canvas, Error> {
        not_negative("the viewport's size", &self.size.to_array())?;
        not_negative("the safe area", &self.safe_area.to_array())?;
        positive("the scale factor", &[self.scale_factor])?;
        let screen = Rect::from_min_size(Vec2::ZERO, self.size);
        let (mut frame, mut scale) = (screen, Vec2::ONE);
        if let Some((reference, fit)) = self.reference {
            positive("the reference size", &reference.to_array())?;
            scale = fit.scale(self.size.max(Vec2::ONE) / reference);
            if fit == Fit::Letterbox {
                frame = Rect::from_min_size((self.size - reference * scale) * 0.5, reference * scale);
            }
        }
        scale *= self.scale_factor;
        positive("the viewport's scale", &scale.to_array())?;
        let safe = frame.intersection(screen.inset(self.safe_area)).inset(Edges::ZERO);
        Ok(Canvas { screen, safe, scale, origin: frame.min })
    }
}

impl Fit {
    fn scale(self, ratios: Vec2) -> Vec2 {
        match self {
            Self::Expand | Self::Letterbox => Vec2::splat(ratios.min_element()),
            Self::Shrink => Vec2::splat(ratios.max_element()),
            Self::Width => Vec2::splat(ratios.x),
            Self::Height => Vec2::splat(ratios.y),
            Self::Stretch => ratios,
        }
    }
}

impl Canvas {
    /// Returns the transform from units to pixels.
    pub(crate) fn transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, 0.0, self.origin)
    }

    pub(crate) fn safe_units(&self) -> Rect {
        Rect { min: (self.safe.min - self.origin) / self.scale, max: (self.safe.max - self.origin) / self.scale }
    }

    /// Returns how many units lie between two points of the screen.
    pub(crate) fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        ((to - from) / self.scale).length()
    }
}
