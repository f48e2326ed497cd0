//! The glyphs in the atlas. Each counts the labels that show it, and those that none shows make room, oldest first.
//!
//! If those that are shown fill the atlas, further glyphs are blurred or left out. They are made again once a quarter
//! of the others are no longer shown.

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
/// A glyph is rasterised for this many places within a pixel's width.
pub(crate) const PHASES: f32 = 4.0;

/// One picture of a glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    /// From [`Glyphs::face_id`].
    pub face: u32,
    pub id: u16,
    pub phase: u8,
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
    picture: Option<(Sprite, AllocId)>,
    /// Whether the picture is worse than it would be if there had been room.
    is_makeshift: bool,
    holders: u32,
    last_held: u64,
}

pub(crate) struct Glyphs {
    allocator: AtlasAllocator,
    entries: HashMap<GlyphKey, Entry>,
    faces: Vec<Face>,
    clock: u64,
    /// How many of the entries with a proper picture are held.
    held: usize,
    /// How many were when a glyph last found no room, if one has.
    held_when_full: Option<usize>,
    scaler: ScaleContext,
}

impl Clone for Glyphs {
    fn clone(&self) -> Self {
        let (allocator, entries, faces) = (self.allocator.clone(), self.entries.clone(), self.faces.clone());
        Self { allocator, entries, faces, scaler: ScaleContext::new(), ..*self }
    }
}

impl Glyphs {
    pub(crate) fn new(side: u32) -> Self {
        let mut allocator = AtlasAllocator::new(size2(side as i32, side as i32));
        // The first place is the top left corner, where the atlas has its white spot.
        allocator.allocate(size2(Atlas::WHITE_SIDE as i32, Atlas::WHITE_SIDE as i32));
        let (entries, faces, scaler) = Default::default();
        Self { allocator, entries, faces, clock: 0, held: 0, held_when_full: None, scaler }
    }

    pub(crate) fn face_id(&mut self, face: &Face) -> u32 {
        self.faces.iter().position(|known| known == face).unwrap_or_else(|| {
            self.faces.push(face.clone());
            self.faces.len() - 1
        }) as u32
    }

    /// Keeps a glyph in the atlas until it is released, and returns its sprite if it has ink. If there is no room
    /// for it at any sharpness, it has none.
    pub(crate) fn hold(&mut self, key: GlyphKey, atlas: &mut Atlas) -> Option<Sprite> {
        if !self.entries.contains_key(&key) {
            let mut is_makeshift = false;
            let picture = self.insert(key, atlas, &mut is_makeshift);
            self.entries.insert(key, Entry { picture, is_makeshift, holders: 0, last_held: 0 });
        }
        let entry = self.entries.get_mut(&key)?;
        self.held += usize::from(entry.holders == 0 && !entry.is_makeshift);
        entry.holders += 1;
        entry.picture.map(|(sprite, _)| sprite)
    }

    pub(crate) fn release(&mut self, key: GlyphKey) {
        self.clock += 1;
        if let Some(entry) = self.entries.get_mut(&key) {
            (entry.holders, entry.last_held) = (entry.holders - 1, self.clock);
            self.held -= usize::from(entry.holders == 0 && !entry.is_makeshift);
        }
    }

    /// Returns whether the atlas was full, and no longer is.
    pub(crate) fn has_room_again(&self) -> bool {
        self.held_when_full.is_some_and(|then| self.held < then - then / 4)
    }

    /// A glyph that is too large for the atlas, or for what is left of it, is rasterised smaller and stretched.
    fn insert(&mut self, key: GlyphKey, atlas: &mut Atlas, is_makeshift: &mut bool) -> Option<(Sprite, AllocId)> {
        let (side, reach) = (atlas.side() as f32, f32::from_bits(key.size) + 2.0 * f32::from_bits(key.outline));
        let sharpest = (side / 4.0 / reach).min(1.0);
        for sharpness in [sharpest, sharpest / 2.0, sharpest / 4.0] {
            let image = self.rasterize(key, sharpness)?;
            let (width, height) = (image.placement.width, image.placement.height);
            let padded = [width + 2 * BORDER, height + 2 * BORDER];
            let Some(Allocation { id, rectangle }) = self.allocate(padded) else {
                (*is_makeshift, self.held_when_full) = (true, Some(self.held));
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
                (around(bearing, sharpness), around(corner.map(|edge| (edge + BORDER) as f32).into(), side));
            return Some((Sprite { rect, uv, is_colored }, id));
        }
        None
    }

    fn rasterize(&mut self, key: GlyphKey, sharpness: f32) -> Option<Image> {
        let Face { font, coordinates } = &self.faces[key.face as usize];
        let [size, outline] = [key.size, key.outline].map(|bits| f32::from_bits(bits) * sharpness);
        let data = FontRef::from_index(font.data.data(), font.index as usize)?;
        let builder = self.scaler.builder_with_id(data, [font.data.id(), font.index.into()]);
        let mut scaler = builder.size(size).normalized_coords(coordinates).build();
        let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
        let mut render = Render::new(if outline > 0.0 { &sources[2..] } else { &sources });
        render.offset(Vector::new(f32::from(key.phase) / PHASES * sharpness, 0.0));
        if outline > 0.0 {
            render.style(*Stroke::new(2.0 * outline).join(Join::Round));
        }
        let image = render.render(&mut scaler, key.id).filter(|_| size > 0.0)?;
        image.data.iter().any(|&byte| byte > 0).then_some(image)
    }

    fn allocate(&mut self, [width, height]: [u32; 2]) -> Option<Allocation> {
        loop {
            if let Some(allocation) = self.allocator.allocate(size2(width as i32, height as i32)) {
                return Some(allocation);
            }
            let idle = self.entries.iter().filter(|(_, entry)| entry.holders == 0);
            let mut idle: Vec<(u64, GlyphKey)> = idle.map(|(&key, entry)| (entry.last_held, key)).collect();
            if idle.is_empty() {
                return None;
            }
            idle.sort_unstable_by_key(|&(last_held, _)| last_held);
            for (_, key) in &idle[..idle.len().div_ceil(2)] {
                if let Some((_, id)) = self.entries.remove(key).and_then(|entry| entry.picture) {
                    self.allocator.deallocate(id);
                }
            }
        }
    }
}
