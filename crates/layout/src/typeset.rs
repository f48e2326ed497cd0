//! What a HUD asks of `bunraku-text`, so that this crate needs no font code.

use std::fmt;
use std::panic::AssertUnwindSafe;

use crate::glam::Vec2;
use crate::{Atlas, Color, Rect, Text};

/// Names the text of one object, so that its shaping can be kept.
pub type LabelId = u64;

/// The width that a text is measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AvailableWidth {
    /// The narrowest that breaks no word.
    MinContent,
    /// This width.
    Definite(f32),
    /// Wide enough for no wrapping.
    MaxContent,
}

/// How a text is seen.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Of the box that it is aligned in, whose top left corner is the origin.
    pub size: Vec2,
    /// How finely to draw the glyphs.
    pub pixels_per_unit: f32,
    /// Whether texels map one to one to pixels: the origin is on a pixel's corner, and nothing is rotated or scaled.
    pub is_pixel_aligned: bool,
    /// How many characters are shown.
    pub characters: f32,
}

/// A glyph, or its outline or shadow.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// In the text's box.
    pub rect: Rect,
    /// In the atlas.
    pub uv: Rect,
    /// Before the object's tint.
    pub color: Color,
}

/// Shapes, measures and rasterises text.
pub trait Typesetter: Send + Sync + 'static {
    /// Returns a copy, for a copy of the HUD.
    fn clone_box(&self) -> Box<dyn Typesetter>;
    /// Forgets all labels and glyphs, and returns the side of the empty atlas that goes with that.
    fn reset(&mut self) -> u32;
    /// Returns the names of the fonts.
    fn names(&self) -> Vec<String>;
    /// Returns the size of a text.
    fn measure(&mut self, label: LabelId, text: &Text, width: AvailableWidth) -> Vec2;
    /// Appends a text's quads, back to front. Their glyphs stay in the atlas until the label is drawn again, hidden
    /// or removed.
    fn draw(&mut self, label: LabelId, text: &Text, view: View, atlas: &mut Atlas, quads: &mut Vec<Quad>);
    /// Empties the atlas if glyphs had found it full and would now fit. Returns whether it has, in which case every
    /// label has to be drawn again.
    fn clear_atlas_if_useful(&mut self) -> bool;
    /// Notes that a label is no longer drawn.
    fn hide(&mut self, label: LabelId);
    /// Forgets a label.
    fn remove(&mut self, label: LabelId);
}

/// The typesetter of a HUD, if it has one. It is only reached through `&mut`, so a panic leaves nothing shared.
#[derive(Default)]
pub(crate) struct Fonts(AssertUnwindSafe<Option<Box<dyn Typesetter>>>);

impl Fonts {
    pub(crate) fn new(typesetter: impl Typesetter) -> Self {
        Self(AssertUnwindSafe(Some(Box::new(typesetter))))
    }

    pub(crate) fn get(&mut self) -> Option<&mut dyn Typesetter> {
        self.0.0.as_deref_mut()
    }
}

impl Clone for Fonts {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.as_ref().map(|typesetter| typesetter.clone_box())))
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Fonts").field(&self.0.is_some()).finish()
    }
}
