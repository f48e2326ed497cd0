use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::glam::Vec2;

/// The side of a tile in pixels. A tile is the unit of upload: 16 KiB, with room for a word or two of text.
const TILE_SIDE: u32 = 64;
const CLEAR: [u8; 4] = [255, 255, 255, 0];

/// Shared by all atlases, so that a renderer that is handed another one finds all of it new.
static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);

/// The square texture that a HUD's glyphs are in: RGBA with straight alpha, to be filtered linearly.
///
/// Plain colours are drawn from a white spot of it, so that panels and their labels are one batch.
///
/// ```
/// # fn upload(x: u32, y: u32, side: u32, rgba: &[u8]) {}
/// # let list = bunraku_layout::DrawList::new();
/// let mut uploaded = 0; // Kept with the texture.
/// if let Some(atlas) = list.atlas() {
///     for patch in atlas.changes_since(uploaded) {
///         upload(patch.x, patch.y, patch.side, patch.rgba);
///     }
///     uploaded = atlas.version();
/// }
/// ```
#[derive(Clone)]
#[doc(alias("glyph atlas", "font texture"))]
pub struct Atlas {
    tiles_per_side: u32,
    tiles: Vec<Tile>,
    version: u64,
}

/// Has no pixels until it is first written to.
#[derive(Clone, Default)]
struct Tile {
    version: u64,
    pixels: Vec<[u8; 4]>,
}

/// A square part of an [`Atlas`] that has changed, to upload.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Patch<'a> {
    /// The left edge, in pixels.
    pub x: u32,
    /// The top edge, in pixels.
    pub y: u32,
    /// The width and height, in pixels.
    pub side: u32,
    /// Four bytes for each pixel, row after row.
    pub rgba: &'a [u8],
}

impl Atlas {
    /// The id by which a [`Batch`](crate::Batch) names the atlas.
    pub const TEXTURE: u64 = u64::MAX;
    /// The side of the white spot in the top left corner.
    #[doc(hidden)]
    pub const WHITE_SIDE: u32 = 4;

    pub(crate) fn new(side: u32) -> Self {
        let tiles_per_side = side.div_ceil(TILE_SIDE);
        let mut atlas =
            Self { tiles_per_side, tiles: vec![Tile::default(); tiles_per_side.pow(2) as usize], version: 0 };
        atlas.write([0, 0], [Self::WHITE_SIDE; 2], |_, _| [255; 4]);
        atlas
    }

    /// Returns the width and height in pixels. They change only when the HUD is given other fonts.
    #[doc(alias = "size")]
    pub fn side(&self) -> u32 {
        self.tiles_per_side * TILE_SIDE
    }

    /// Returns a number that grows whenever the atlas changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns the parts that have changed since the atlas had this version; for 0, all that are in use.
    pub fn changes_since(&self, version: u64) -> impl Iterator<Item = Patch<'_>> {
        let tiles = if version < self.version { &self.tiles[..] } else { &[] };
        (0..).zip(tiles).filter(move |(_, tile)| tile.version > version).map(|(index, tile): (u32, _)| Patch {
            x: index % self.tiles_per_side * TILE_SIDE,
            y: index / self.tiles_per_side * TILE_SIDE,
            side: TILE_SIDE,
            rgba: tile.pixels.as_flattened(),
        })
    }

    /// Returns a pixel, for a renderer without a GPU. It is transparent outside the atlas.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let pixel = self.locate(x, y).and_then(|(tile, pixel)| self.tiles[tile].pixels.get(pixel));
        pixel.copied().unwrap_or(CLEAR)
    }

    /// Fills a rectangle with what `pixel` gives for each column and row of it.
    #[doc(hidden)]
    pub fn write(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) {
        self.version = NEXT_VERSION.fetch_add(1, Ordering::Relaxed);
        for y in 0..height {
            for x in 0..width {
                let Some((tile, index)) = self.locate(left + x, top + y) else { continue };
                let tile = &mut self.tiles[tile];
                tile.version = self.version;
                tile.pixels.resize(TILE_SIDE.pow(2) as usize, CLEAR);
                tile.pixels[index] = pixel(x, y);
            }
        }
    }

    pub(crate) fn white_uv(&self) -> Vec2 {
        Vec2::splat(Self::WHITE_SIDE as f32 * 0.5 / self.side() as f32)
    }

    /// Returns the index of a pixel's tile, and its index there.
    fn locate(&self, x: u32, y: u32) -> Option<(usize, usize)> {
        (x.max(y) < self.side()).then(|| {
            (
                (y / TILE_SIDE * self.tiles_per_side + x / TILE_SIDE) as usize,
                (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE) as usize,
            )
        })
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Atlas").field("side", &self.side()).field("version", &self.version).finish()
    }
}
