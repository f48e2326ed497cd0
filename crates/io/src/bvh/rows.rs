//! The MOTION section.

use super::hierarchy::Hierarchy;
use super::words::Words;
use crate::exchange::cursor::Line;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// The numbers of one or more frames.
#[derive(Debug)]
pub(super) struct Rows {
    numbers: Vec<f32>,
    width: usize,
    frame_time: f64,
    /// The last frame's time.
    pub(super) length: f32,
}

impl Rows {
    /// Reads the rest of the file. Returns `None` if it holds no frames.
    pub(super) fn read(
        words: &mut Words<'_>,
        hierarchy: &Hierarchy,
        options: &ReadOptions,
        warnings: &mut Warnings,
    ) -> Result<Option<Self>, Error> {
        if !words.accept("MOTION") {
            warnings.add("there is no MOTION section, so only the skeleton was read");
            return Ok(None);
        }
        let header = Header::read(words)?;
        let width = hierarchy.width;
        let (mut numbers, layout) = read_numbers(words, hierarchy, options)?;
        layout.check(numbers.len(), header.frames)?;

        let mut frames = numbers.len().checked_div(width).or(header.frames).unwrap_or(0);
        if numbers.len() > frames * width {
            warnings.add_at(words.line(), "the last row is truncated, and was left out");
        }
        if let Some(declared) = header.frames.filter(|&declared| declared != frames) {
            warnings.add(format_args!("the header says {declared} frames, but there are {frames} rows to read"));
        }
        if frames == 0 {
            return Ok(None);
        }
        numbers.truncate(frames * width);

        let is_still = || numbers.iter().zip(&numbers[width..]).all(|(number, next)| number == next);
        if frames > 1 && header.frame_time == 0.0 && is_still() {
            warnings.add_at(header.line, "no time passes between frames that are all alike, so one was read");
            numbers.truncate(width);
            frames = 1;
        }
        Ok(Some(Self { numbers, width, frame_time: header.frame_time, length: header.length_of(frames)? }))
    }

    /// Returns each frame's time and numbers.
    pub(super) fn iter(&self) -> impl Iterator<Item = (f32, &[f32])> {
        let rows = self.numbers.chunks_exact(self.width.max(1)).enumerate();
        rows.map(|(frame, row)| ((frame as f64 * self.frame_time) as f32, row))
    }
}

struct Header {
    frames: Option<usize>,
    /// Zero if the file does not give it.
    frame_time: f64,
    /// The line of the frame time, or else of MOTION.
    line: Line,
}

impl Header {
    fn read(words: &mut Words<'_>) -> Result<Self, Error> {
        let mut header = Self { frames: None, frame_time: 0.0, line: words.line() };
        loop {
            if words.accept("Frames") {
                words.accept(":");
                let (before, frames) = (*words, words.number("the number of frames")?);
                if frames < 0.0 || frames.fract() != 0.0 {
                    return Err(before.expected("a whole number of frames"));
                }
                header.frames = Some(frames as usize);
            } else if words.accept("Frame") || words.accept("FrameTime") {
                words.accept("Time");
                words.accept(":");
                header.frame_time = words.number("the frame time in seconds")?;
                header.line = words.line();
            } else {
                return Ok(header);
            }
        }
    }

    fn length_of(&self, frames: usize) -> Result<f32, Error> {
        const MAX_SECONDS: f64 = 1e9;
        let length = (frames - 1) as f64 * self.frame_time;
        if frames > 1 && self.frame_time < f64::from(f32::MIN_POSITIVE) {
            Err(self.line.error(format_args!("{frames} frames need a Frame Time above zero")))
        } else if length > MAX_SECONDS {
            Err(self.line.error(format_args!("at this frame time, {frames} frames pass the limit of 1e9 seconds")))
        } else {
            Ok(length as f32)
        }
    }
}

fn read_numbers(
    words: &mut Words<'_>,
    hierarchy: &Hierarchy,
    options: &ReadOptions,
) -> Result<(Vec<f32>, Layout), Error> {
    let (mut numbers, mut layout) = (Vec::new(), Layout::new(hierarchy.width));
    let keys_per_row = hierarchy.keys_per_row();
    while !words.is_at_end() {
        numbers.push(words.number("a finite number")? as f32);
        layout.count(words.line(), numbers.len() - 1);
        let keys = numbers.len().checked_div(hierarchy.width).unwrap_or(0).saturating_mul(keys_per_row);
        Error::check_limit("keys", keys, options.max_keys).map_err(|error| error.at(words.line()))?;
    }
    Ok((numbers, layout))
}

/// How the numbers fall on lines. One number too few would shift all that follow to other joints, so lines that are
/// not rows are accepted only where they are plainly wrapped.
struct Layout {
    width: usize,
    lines: usize,
    /// The latest line, and how many numbers it holds.
    last: Option<(Line, usize)>,
    /// The first line before that one which is not a row.
    odd: Option<(Line, usize)>,
    rows_start_lines: bool,
}

impl Layout {
    fn new(width: usize) -> Self {
        Self { width, lines: 0, last: None, odd: None, rows_start_lines: true }
    }

    fn count(&mut self, line: Line, index: usize) {
        match &mut self.last {
            Some((last, count)) if *last == line => {
                *count += 1;
                self.rows_start_lines &= !index.is_multiple_of(self.width);
            }
            _ => {
                self.odd = self.odd.or(self.last.filter(|&(_, count)| count != self.width));
                self.last = Some((line, 1));
                self.lines += 1;
            }
        }
    }

    fn check(&self, total: usize, frames: Option<usize>) -> Result<(), Error> {
        let width = self.width;
        // After a whole row, a short last line is a file that was cut off.
        let odd_last = self.last.filter(|&(_, count)| count > width || total < width);
        let Some((line, count)) = self.odd.or(odd_last) else { return Ok(()) };
        let adds_up = frames.and_then(|frames| frames.checked_mul(width)) == Some(total);
        let is_wrapped = self.rows_start_lines && width > 0 && self.lines >= 2 * (total / width) && total >= width;
        if frames != Some(self.lines) && (adds_up || is_wrapped) {
            return Ok(());
        }
        Err(line.error(format_args!("the row has {count} numbers, but the hierarchy has {width} channels")))
    }
}
