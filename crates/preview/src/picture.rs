use tiny_skia::{Color, Pixmap};

use crate::Error;

/// An opaque image in sRGB, with the origin at the top left.
///
/// ```
/// let picture = bunraku_preview::Picture::new(4, 3, [255, 128, 0])?;
/// assert_eq!(picture.pixel(3, 2), Some([255, 128, 0]));
/// assert!(picture.to_png()?.starts_with(b"\x89PNG"));
/// # Ok::<(), bunraku_preview::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) pixmap: Pixmap,
}

impl Picture {
    /// Returns a picture filled with one colour.
    ///
    /// # Errors
    ///
    /// If a side is not from 1 to 8192 pixels.
    pub fn new(width: u32, height: u32, [red, green, blue]: [u8; 3]) -> Result<Self, Error> {
        let pixmap = (width.max(height) <= 8192).then(|| Pixmap::new(width, height)).flatten();
        let mut pixmap = pixmap.ok_or(Error::Invalid("a side of a picture must be from 1 to 8192 pixels"))?;
        pixmap.fill(Color::from_rgba8(red, green, blue, 255));
        Ok(Self { pixmap })
    }

    /// Returns the width in pixels.
    pub fn width(&self) -> u32 {
        self.pixmap.width()
    }

    /// Returns the height in pixels.
    pub fn height(&self) -> u32 {
        self.pixmap.height()
    }

    /// Returns red, green and blue, or `None` outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        if x >= self.width() || y >= self.height() {
            return None;
        }
        let pixel = self.pixmap.pixel(x, y)?;
        Some([pixel.red(), pixel.green(), pixel.blue()])
    }

    /// Returns four bytes for each pixel, row after row.
    pub fn as_rgba(&self) -> &[u8] {
        self.pixmap.data()
    }

    /// Copies another picture into this one, with its top left corner at `(x, y)`. What does not fit is left out.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        let (width, other_width) = (4 * self.width() as usize, 4 * other.width() as usize);
        let start = 4 * x.min(self.width()) as usize;
        let count = other_width.min(width - start);
        for (row, source) in
            self.pixmap.data_mut().chunks_mut(width).skip(y as usize).zip(other.as_rgba().chunks(other_width))
        {
            row[start..][..count].copy_from_slice(&source[..count]);
        }
    }

    /// Returns the bytes of a PNG file.
    ///
    /// # Errors
    ///
    /// If the encoder fails.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.pixmap.encode_png().map_err(Error::encoding)
    }
}
