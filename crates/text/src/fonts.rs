use std::collections::HashMap;
use std::fmt;

use bunraku_layout::glam::Vec2;
use bunraku_layout::typeset::{AvailableWidth, LabelId, Quad, Typesetter, View};
use bunraku_layout::{Align, Atlas, Color, Rect, Text};

use crate::glyphs::{GlyphCache, GlyphKey, SUBPIXEL_STEPS};
use crate::label::Label;
use crate::shaper::Shaper;

const DEFAULT_ATLAS_SIDE: u32 = 2048;

/// Why a font was refused. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes for the font with this name are of another kind, or are damaged.
    #[error("the font {0:?} is not TrueType or OpenType, or is damaged")]
    NotAFont(String),
    /// There is a font with this name already.
    #[error("there is a font {0:?} already")]
    NameTaken(String),
}

/// The fonts of a HUD, for [`Hud::set_fonts`](bunraku_layout::Hud::set_fonts).
///
/// Each character comes from the first font that has it: the one that its style names, then the game's in the order
/// in which they were added, the one named `default`, and last the fallbacks. The system's fonts are never used.
#[derive(Clone)]
pub struct Fonts {
    shaper: Shaper,
    /// How many of the shaper's fonts come before the default.
    added: usize,
    atlas_side: u32,
    glyphs: GlyphCache,
    /// Each with the glyphs that it has acquired from the cache.
    labels: HashMap<LabelId, (Label, Vec<GlyphKey>)>,
}

impl Fonts {
    /// Makes a set with only the default font; an empty one without the feature `default-font`.
    pub fn new() -> Self {
        let (atlas_side, labels) = (DEFAULT_ATLAS_SIDE, HashMap::new());
        #[cfg_attr(not(feature = "default-font"), allow(unused_mut))]
        let mut shaper = Shaper::new();
        #[cfg(feature = "default-font")]
        shaper.insert(0, "default", ttf_noto_sans::REGULAR);
        Self { shaper, added: 0, atlas_side, glyphs: GlyphCache::new(atlas_side), labels }
    }

    /// Adds a TrueType or OpenType font, under a name for styles to ask for.
    ///
    /// # Errors
    /// If the bytes are not such a font, or the name is taken, in upper or lower case.
    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<(), Error> {
        self.insert(self.added, name, bytes)?;
        self.added += 1;
        Ok(())
    }

    /// As [`add`](Self::add), but after the default font: for a script that the others lack.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn add_fallback(&mut self, name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<(), Error> {
        self.insert(self.shaper.names.len(), name, bytes)
    }

    /// Returns whether any of the fonts has a glyph for a character. One that none has is drawn as a box.
    pub fn has_glyph(&self, character: char) -> bool {
        self.shaper.has_glyph(character)
    }

    /// Sets the side of the atlas in pixels, which is rounded up to a power of two from 128 to 8,192. It is 2,048
    /// by default.
    #[must_use]
    #[doc(alias = "atlas size")]
    pub fn with_atlas_side(self, pixels: u32) -> Self {
        Self { atlas_side: pixels.clamp(128, 8192).next_power_of_two(), ..self }
    }

    fn insert(
        &mut self,
        index: usize,
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        if self.shaper.names.iter().any(|taken| taken.to_lowercase() == name.to_lowercase()) {
            return Err(Error::NameTaken(name.into()));
        }
        if self.shaper.insert(index, name, bytes) { Ok(()) } else { Err(Error::NotAFont(name.into())) }
    }
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Fonts").field("names", &self.shaper.names).finish_non_exhaustive()
    }
}

/// One pass over a label's glyphs.
#[derive(Clone, Copy)]
struct Layer {
    offset: Vec2,
    outline: f32,
    /// `None` for the text's own.
    color: Option<Color>,
}

/// Returns the passes that a text needs, back to front: shadows, the outline, and the glyphs themselves.
fn layers(text: &Text) -> impl Iterator<Item = Layer> {
    let body = Layer { offset: Vec2::ZERO, outline: 0.0, color: None };
    let outline = text.style().outline.filter(|&(width, _)| width > 0.0);
    let outline = outline.map(|(outline, color)| Layer { outline, color: Some(color), ..body });
    let shadow_of = |layer| text.style().shadow.map(|(offset, color)| Layer { offset, color: Some(color), ..layer });
    [outline.and_then(shadow_of), shadow_of(body), outline, Some(body)].into_iter().flatten()
}

#[doc(hidden)]
impl Typesetter for Fonts {
    fn clone_box(&self) -> Box<dyn Typesetter> {
        Box::new(self.clone())
    }

    fn reset(&mut self) -> u32 {
        self.labels.clear();
        self.glyphs = GlyphCache::new(self.atlas_side);
        self.atlas_side
    }

    fn names(&self) -> Vec<String> {
        self.shaper.names.clone()
    }

    fn measure(&mut self, id: LabelId, text: &Text, width: AvailableWidth) -> Vec2 {
        let (label, _) = self.labels.entry(id).or_default();
        label.set_text(text, &mut self.shaper);
        label.measure(text, width)
    }

    fn draw(&mut self, id: LabelId, text: &Text, view: View, atlas: &mut Atlas, quads: &mut Vec<Quad>) {
        self.hide(id);
        let (label, acquired) = self.labels.entry(id).or_default();
        label.set_text(text, &mut self.shaper);
        label.arrange(text, view.size.x, &mut self.shaper);
        let (style, scale) = (text.style(), view.pixels_per_unit);
        let spare = view.size.y - label.height;
        let top = match style.vertical_align {
            Align::Center => spare / 2.0,
            Align::End => spare,
            _ => 0.0,
        };
        let first_hidden =
            text.as_str().char_indices().nth(view.characters as usize).map_or(usize::MAX, |(byte, _)| byte);

        for layer in layers(text) {
            for glyph in label.glyphs.iter().filter(|glyph| glyph.byte < first_hidden) {
                let mut origin = (glyph.position + layer.offset + Vec2::new(0.0, top)) * scale;
                let mut subpixel = 0;
                if view.is_pixel_aligned {
                    let x = (origin.x * SUBPIXEL_STEPS).round() / SUBPIXEL_STEPS;
                    origin = Vec2::new(x.floor(), origin.y.round());
                    subpixel = ((x - x.floor()) * SUBPIXEL_STEPS) as u8;
                }
                let face = self.glyphs.face_id(&label.faces[glyph.face]);
                let [size, outline] = [style.size, layer.outline].map(|length| (length * scale).to_bits());
                let key = GlyphKey { face, id: glyph.id, subpixel, size, outline };
                acquired.push(key);
                let Some(sprite) = self.glyphs.acquire(key, atlas) else { continue };
                let own = text.color_at(glyph.byte);
                let color =
                    layer.color.unwrap_or(if sprite.is_colored { Color::WHITE.with_alpha(own.alpha) } else { own });
                let rect = Rect { min: (origin + sprite.rect.min) / scale, max: (origin + sprite.rect.max) / scale };
                quads.push(Quad { rect, uv: sprite.uv, color });
            }
        }
    }

    fn clear_atlas_if_useful(&mut self) -> bool {
        let has_room = self.glyphs.has_room_again();
        if has_room {
            for (_, acquired) in self.labels.values_mut() {
                acquired.clear();
            }
            self.glyphs = GlyphCache::new(self.atlas_side);
        }
        has_room
    }

    fn hide(&mut self, id: LabelId) {
        if let Some((_, acquired)) = self.labels.get_mut(&id) {
            for key in acquired.drain(..) {
                self.glyphs.release(key);
            }
        }
    }

    fn remove(&mut self, id: LabelId) {
        self.hide(id);
        self.labels.remove(&id);
    }
}
