use std::fmt;

use gif::{Encoder, Frame, Repeat};

use crate::palette::Palette;
use crate::{Error, Picture};

/// A GIF that loops for ever, encoded one frame at a time.
///
/// ```
/// use bunraku_preview::{Gif, Picture};
///
/// let mut gif = Gif::new(25.0)?;
/// for red in [0, 255] {
///     gif.add(&Picture::new(8, 8, [red, 0, 0])?)?;
/// }
/// assert!(gif.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), bunraku_preview::Error>(())
/// ```
pub struct Gif {
    frames_per_second: f64,
    frames: u32,
    palette: Palette,
    /// Made at the first frame, with that frame's size.
    encoder: Option<(Encoder<Vec<u8>>, [u16; 2])>,
}

impl Gif {
    /// Starts a GIF of `frames_per_second` frames a second.
    ///
    /// The format counts in hundredths of a second, so frames may differ by one of those to keep the rate.
    ///
    /// # Errors
    ///
    /// If the rate is not from 1 to 50. Browsers play a faster GIF slowly.
    pub fn new(frames_per_second: f32) -> Result<Self, Error> {
        check_rate(frames_per_second)?;
        Ok(Self { frames_per_second: frames_per_second.into(), frames: 0, palette: Palette::default(), encoder: None })
    }

    /// Adds a frame, reduced to 256 colours.
    ///
    /// # Errors
    ///
    /// If its size is not that of the first frame.
    pub fn add(&mut self, picture: &Picture) -> Result<(), Error> {
        let size = [picture.width() as u16, picture.height() as u16];
        let hundredths = |frames: u32| (f64::from(frames) * 100.0 / self.frames_per_second).round();
        let delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        let (encoder, first_size) = match &mut self.encoder {
            Some(started) => started,
            unstarted => unstarted.insert((start(size).map_err(Error::encoding)?, size)),
        };
        if size != *first_size {
            return Err(Error::Invalid("the frames of a GIF must all have one size"));
        }
        let frame = self.palette.frame(size, picture.as_rgba().as_chunks().0);
        encoder.write_frame(&Frame { delay, ..frame }).map_err(Error::encoding)?;
        self.frames += 1;
        Ok(())
    }

    /// Returns the bytes of the file.
    ///
    /// # Errors
    ///
    /// If no frame was added.
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        let (encoder, _) = self.encoder.ok_or(Error::Invalid("a GIF needs a frame"))?;
        encoder.into_inner().map_err(Error::encoding)
    }
}

impl fmt::Debug for Gif {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gif").field("frames_per_second", &self.frames_per_second).field("frames", &self.frames).finish()
    }
}

pub(crate) fn check_rate(frames_per_second: f32) -> Result<(), Error> {
    if (1.0..=50.0).contains(&frames_per_second) {
        Ok(())
    } else {
        Err(Error::Invalid("the frame rate must be from 1 to 50"))
    }
}

fn start([width, height]: [u16; 2]) -> Result<Encoder<Vec<u8>>, gif::EncodingError> {
    let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok(encoder)
}
