//! The 256 colours of a GIF's frames.

use std::collections::HashMap;

use gif::Frame;

/// A palette is learnt from at most this many pixels.
const SAMPLES: usize = 30_000;

/// Bounds the memory of the table of colours that have been met.
const MAX_KNOWN: usize = 1 << 20;

/// Learning a palette takes longer than drawing a frame, so one serves for as long as it fits. That also keeps still
/// parts of the picture from flickering.
#[derive(Default)]
pub(crate) struct Palette {
    colors: Vec<[u8; 3]>,
    /// For each colour that has been met, the nearest entry and the square of the distance to it.
    known: HashMap<u32, (u8, u32)>,
    /// On the frame that it was learnt from.
    error: QuantizationError,
}

/// Squared distances from pixels to their entries.
#[derive(Clone, Copy, Default)]
struct QuantizationError {
    mean: f32,
    worst: u32,
}

impl QuantizationError {
    /// Allows twice the first frame's error, and a margin that the eye does not notice, in case that had none.
    fn is_near(self, first: Self) -> bool {
        const MEAN_MARGIN: f32 = 1.0;
        const WORST_MARGIN: u32 = 20 * 20;
        self.mean <= 2.0 * first.mean + MEAN_MARGIN && self.worst <= 2 * first.worst + WORST_MARGIN
    }
}

impl Palette {
    /// Returns the frame for an opaque picture.
    pub(crate) fn frame(&mut self, [width, height]: [u16; 2], pixels: &[[u8; 4]]) -> Frame<'static> {
        let kept = if self.colors.is_empty() { None } else { Some(self.indices(pixels)) };
        let indices = match kept {
            Some((indices, error)) if error.is_near(self.error) => indices,
            _ => {
                *self = Self::learn(pixels);
                let (indices, error) = self.indices(pixels);
                self.error = error;
                indices
            }
        };
        Frame::from_palette_pixels(width, height, indices, self.colors.as_flattened(), None)
    }

    /// A run of equal pixels counts once, so that a plain background does not outweigh the figure.
    fn learn(pixels: &[[u8; 4]]) -> Self {
        let runs = || pixels.chunk_by(PartialEq::eq);
        let mut samples: Vec<_> = runs().step_by(runs().count().div_ceil(SAMPLES)).map(|run| run[0]).collect();
        let colors = Frame::from_rgba_speed(samples.len() as u16, 1, samples.as_flattened_mut(), 1).palette;
        Self { colors: colors.unwrap_or_default().as_chunks().0.to_vec(), ..Self::default() }
    }

    fn indices(&mut self, pixels: &[[u8; 4]]) -> (Vec<u8>, QuantizationError) {
        if self.known.len() > MAX_KNOWN {
            self.known.clear();
        }
        let (mut indices, mut total, mut worst) = (Vec::with_capacity(pixels.len()), 0, 0);
        for run in pixels.chunk_by(PartialEq::eq) {
            let entry = self.known.entry(u32::from_le_bytes(run[0]));
            let (index, distance) = *entry.or_insert_with(|| nearest(&self.colors, run[0]));
            indices.resize(indices.len() + run.len(), index);
            total += u64::from(distance) * run.len() as u64;
            worst = distance.max(worst);
        }
        (indices, QuantizationError { mean: total as f32 / pixels.len() as f32, worst })
    }
}

fn nearest(colors: &[[u8; 3]], pixel: [u8; 4]) -> (u8, u32) {
    let distance = |color: &[u8; 3]| (0..3).map(|part| u32::from(color[part].abs_diff(pixel[part])).pow(2)).sum();
    (0..=u8::MAX).zip(colors.iter().map(distance)).min_by_key(|&(_, distance)| distance).unwrap_or_default()
}
