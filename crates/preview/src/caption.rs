//! A line of text in the corner of a picture.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use crate::Picture;

const MARGIN: usize = 8;
const INK: [u8; 3] = [36, 42, 60];

impl Picture {
    /// What does not fit is left out.
    pub(crate) fn write_caption(&mut self, text: &str) {
        let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size20);
        let (width, mut left) = (self.width() as usize, MARGIN);
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for glyph in text.chars().filter_map(|letter| raster(letter).or_else(|| raster('?'))) {
            if left + glyph.width() > width {
                return;
            }
            for (row, coverages) in pixels.chunks_mut(width).skip(MARGIN).zip(glyph.rows()) {
                for (pixel, &coverage) in row[left..].iter_mut().zip(coverages) {
                    for (channel, ink) in pixel.iter_mut().zip(INK) {
                        let mixed =
                            u32::from(*channel) * u32::from(255 - coverage) + u32::from(ink) * u32::from(coverage);
                        *channel = (mixed / 255) as u8;
                    }
                }
            }
            left += glyph.width();
        }
    }
}
