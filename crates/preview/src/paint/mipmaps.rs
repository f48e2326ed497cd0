//! A decoded image at ever smaller sizes.

use std::fmt;
use std::io::Cursor;

use bunraku_anim::{Filter, Sampler, Wrap};
use bunraku_math::glam::{Vec2, Vec4};
use image::{ImageFormat, ImageReader, ImageResult, Limits};

const MAX_DECODED_SIDE: u32 = 8192;
/// Pictures of a whole figure show no finer detail.
const MAX_KEPT_SIDE: usize = 1024;

/// From the largest level down to one pixel.
#[derive(Debug)]
pub(super) struct Mipmaps(Vec<Level>);

pub(super) struct Level {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

impl Mipmaps {
    pub(super) fn decode(bytes: &[u8]) -> ImageResult<Self> {
        // TGA has no signature.
        let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
        let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_DECODED_SIDE), Some(MAX_DECODED_SIDE));
        reader.limits(limits);
        let image = reader.decode()?.into_rgba8();
        let whole = Level { width: image.width() as usize, height: image.height() as usize, rgba: image.into_raw() };
        let whole = if whole.rgba.is_empty() { Level { width: 1, height: 1, rgba: vec![u8::MAX; 4] } } else { whole };
        let levels = std::iter::successors(Some(whole), Level::halved);
        Ok(Self(levels.filter(|level| level.width.max(level.height) <= MAX_KEPT_SIDE).collect()))
    }

    /// Returns the level for samples that each cover this share of the image.
    pub(super) fn level_for(&self, share: f32) -> &Level {
        let pixels = share * (self.0[0].width * self.0[0].height) as f32;
        // Casting takes what is negative or NaN to 0.
        &self.0[((pixels.log2() / 2.0) as usize).min(self.0.len() - 1)]
    }
}

impl Level {
    fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        if (width, height) == (self.width, self.height) {
            return None;
        }
        let mut rgba = Vec::with_capacity(4 * width * height);
        for y in (0..self.height).step_by(2) {
            for x in (0..self.width).step_by(2) {
                let (right, below) = ((x + 1).min(self.width - 1), (y + 1).min(self.height - 1));
                let sum = self.pixel(x, y) + self.pixel(right, y) + self.pixel(x, below) + self.pixel(right, below);
                let mean = sum / 4.0 + 0.5;
                rgba.extend([mean.x as u8, mean.y as u8, mean.z as u8, mean.w as u8]);
            }
        }
        Some(Self { width, height, rgba })
    }

    /// Returns red, green, blue and alpha, from 0 to 1.
    pub(super) fn sample(&self, uv: Vec2, sampler: Sampler) -> Vec4 {
        let place = uv * Vec2::new(self.width as f32, self.height as f32);
        let place = if sampler.mag_filter == Filter::Nearest { place.floor() } else { place - 0.5 };
        let (corner, share) = (place.floor(), place - place.floor());
        let [left, right] = neighbours(corner.x, self.width, sampler.wrap[0]);
        let [top, bottom] = neighbours(corner.y, self.height, sampler.wrap[1]);
        let row = |y| self.pixel(left, y).lerp(self.pixel(right, y), share.x);
        row(top).lerp(row(bottom), share.y) / 255.0
    }

    #[inline]
    fn pixel(&self, x: usize, y: usize) -> Vec4 {
        let [red, green, blue, alpha] = self.rgba.as_chunks().0[y * self.width + x];
        Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.width, self.height)
    }
}

/// Returns which of `count` pixels stand at a whole number and at the next.
fn neighbours(first: f32, count: usize, wrap: Wrap) -> [usize; 2] {
    let (first, count) = (first as i32, count as i32);
    [first, first.saturating_add(1)].map(|index| match wrap {
        Wrap::Repeat => index.rem_euclid(count),
        Wrap::Mirror => index.rem_euclid(2 * count).min(2 * count - 1 - index.rem_euclid(2 * count)),
        Wrap::Clamp => index.clamp(0, count - 1),
    } as usize)
}
