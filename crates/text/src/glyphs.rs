//! The glyph cache. Each glyph in the atlas counts its references, and unreferenced ones are evicted, least recently
//! used first.
//!
//! If referenced glyphs alone fill the atlas, further ones are rasterised at a lower resolution or left out. The atlas
//! is rebuilt once a quarter of the others have been released.

use std::collections::HashMap;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Atlas, Rect};
use etagere::{AllocId, Allocation, AtlasAllocator, size2};
use swash::FontRef;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Join, Stroke, Vector};

use crate::label::Face;

/// Clear pixels around each glyph, so that filtering takes nothing from its neighbours.
const BORDER: u32 = 1;
/// A glyph is rasterised no larger than this fraction of the atlas's side.
const MAX_GLYPH_FRACTION: f32 = 0.25;
/// A glyph is rasterised at this many subpixel offsets along x.
pub(crate) const SUBPIXEL_STEPS: f32 = 4.0;

/// Identifies one bitmap of a glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    /// From [`GlyphCache::face_id`].
    pub face: u32,
    pub id: u16,
    pub subpixel: u8,
    /// The bits of the em's size and of the outline's width, in pixels.
    pub size: u32,
    pub outline: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sprite {
    /// In pixels from the glyph's origin.
    pub rect: Rect,
    pub uv: Rect,
    /// Whether it has colours of its own, as an emoji has.
    pub is_colored: bool,
}

#[derive(Clone, Debug)]
struct Entry {
    /// `None` for a glyph without ink.
    bitmap: Option<(Sprite, AllocId)>,
    /// Whether the bitmap is blurred or missing because the atlas was full.
    is_degraded: bool,
    references: u32,
    last_used: u64,
}

pub(crate) struct GlyphCache {
    allocator: AtlasAllocator,
    entries: HashMap<GlyphKey, Entry>,
    faces: Vec<Face>,
    clock: u64,
    /// How many entries are referenced and not degraded.
    in_use: usize,
    /// That count when a glyph last found no room, if one has.
    in_use_when_full: Option<usize>,
    scaler: ScaleContext,
}

impl Clone for GlyphCache {
    fn clone(&self) -> Self {
        let (allocator, entries, faces) = (self.allocator.clone(), self.entries.clone(), self.faces.clone());
        Self { allocator, entries, faces, scaler: ScaleContext::new(), ..*self }
    }
}

impl GlyphCache {
    pub(crate) fn new(side: u32) -> Self {
        let mut allocator = AtlasAllocator::new(size2(side as i32, side as i32));
        // The first place is the top left corner, where the atlas has its white spot.
        allocator.allocate(size2(Atlas::WHITE_SIDE as i32, Atlas::WHITE_SIDE as i32));
        let (entries, faces, scaler) = Default::default();
        Self { allocator, entries, faces, clock: 0, in_use: 0, in_use_when_full: None, scaler }
    }

    pub(crate) fn face_id(&mut self, face: &Face) -> u32 {
        if let Some(index) = self.faces.iter().position(|known| known == face) {
            return index as u32;
        }
        self.faces.push(face.clone());
        self.faces.len() as u32 - 1
    }

    /// Keeps a glyph in the atlas until it is released, and returns its sprite if it has ink. If there is no room
    /// for it at any resolution, it has none.
    pub(crate) fn acquire(&mut self, key: GlyphKey, atlas: &mut Atlas) -> Option<Sprite> {
        if !self.entries.contains_key(&key) {
            let mut is_degraded = false;
            let bitmap = self.insert(key, atlas, &mut is_degraded);
            self.entries.insert(key, Entry { bitmap, is_degraded, references: 0, last_used: 0 });
        }
        let entry = self.entries.get_mut(&key)?;
        if entry.references == 0 && !entry.is_degraded {
            self.in_use += 1;
        }
        entry.references += 1;
        entry.bitmap.map(|(sprite, _)| sprite)
    }

    pub(crate) fn release(&mut self, key: GlyphKey) {
        self.clock += 1;
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.references -= 1;
            entry.last_used = self.clock;
            if entry.references == 0 && !entry.is_degraded {
                self.in_use -= 1;
            }
        }
    }

    /// Returns whether the atlas was full, and no longer is.
    pub(crate) fn has_room_again(&self) -> bool {
        self.in_use_when_full.is_some_and(|then| self.in_use < then - then / 4)
    }

    /// A glyph that is too large for the atlas, or for what is left of it, is rasterised smaller and stretched.
    fn insert(&mut self, key: GlyphKey, atlas: &mut Atlas, is_degraded: &mut bool) -> Option<(Sprite, AllocId)> {
        let (side, glyph_size) = (atlas.side() as f32, f32::from_bits(key.size) + 2.0 * f32::from_bits(key.outline));
        let best_resolution = (side * MAX_GLYPH_FRACTION / glyph_size).min(1.0);
        for resolution in [best_resolution, best_resolution / 2.0, best_resolution / 4.0] {
            let image = self.rasterize(key, resolution)?;
            let (width, height) = (image.placement.width, image.placement.height);
            let padded = [width + 2 * BORDER, height + 2 * BORDER];
            let Some(Allocation { id, rectangle }) = self.allocate(padded) else {
                (*is_degraded, self.in_use_when_full) = (true, Some(self.in_use));
                continue;
            };
            let corner = [rectangle.min.x as u32, rectangle.min.y as u32];
            let is_colored = image.content == Content::Color;
            atlas.write(corner, padded, |x, y| {
                let (x, y) = (x.wrapping_sub(BORDER), y.wrapping_sub(BORDER));
                match (x < width && y < height).then(|| (y * width + x) as usize) {
                    None => [255, 255, 255, 0],
                    Some(index) if is_colored => image.data.as_chunks().0[index],
                    Some(index) => [255, 255, 255, image.data[index]],
                }
            });
            let ink = Vec2::new(width as f32, height as f32);
            // A quad ends in the middle of the border, where it has faded to nothing.
            let around = |min: Vec2, by: f32| Rect { min: (min - 0.5) / by, max: (min + ink + 0.5) / by };
            let bearing = Vec2::new(image.placement.left as f32, -image.placement.top as f32);
            let (rect, uv) =
                (around(bearing, resolution), around(corner.map(|edge| (edge + BORDER) as f32).into(), side));
            return Some((Sprite { rect, uv, is_colored }, id));
        }
        None
    }

    fn rasterize(&mut self, key: GlyphKey, resolution: f32) -> Option<Image> {
        let Face { font, coordinates } = &self.faces[key.face as usize];
        let [size, outline] = [key.size, key.outline].map(|bits| f32::from_bits(bits) * resolution);
        let data = FontRef::from_index(font.data.data(), font.index as usize)?;
        let builder = self.scaler.builder_with_id(data, [font.data.id(), font.index.into()]);
        let mut scaler = builder.size(size).normalized_coords(coordinates).build();
        let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
        let mut render = Render::new(if outline > 0.0 { &sources[2..] } else { &sources });
        render.offset(Vector::new(f32::from(key.subpixel) / SUBPIXEL_STEPS * resolution, 0.0));
        if outline > 0.0 {
            render.style(*Stroke::new(2.0 * outline).join(Join::Round));
        }
        let image = render.render(&mut scaler, key.id).filter(|_| size > 0.0)?;
        image.data.iter().any(|&byte| byte > 0).then_some(image)
    }

    /// Evicts the older half of the unreferenced glyphs, as often as it takes to find room.
    fn allocate(&mut self, [width, height]: [u32; 2]) -> Option<Allocation> {
        loop {
            if let Some(allocation) = self.allocator.allocate(size2(width as i32, height as i32)) {
                return Some(allocation);
            }
            let idle = self.entries.iter().filter(|(_, entry)| entry.references == 0);
            let mut idle: Vec<(u64, GlyphKey)> = idle.map(|(&key, entry)| (entry.last_used, key)).collect();
            if idle.is_empty() {
                return None;
            }
            idle.sort_unstable_by_key(|&(last_used, _)| last_used);
            for (_, key) in &idle[..idle.len().div_ceil(2)] {
                if let Some((_, id)) = self.entries.remove(key).and_then(|entry| entry.bitmap) {
                    self.allocator.deallocate(id);
                }
            }
        }
    }
}
