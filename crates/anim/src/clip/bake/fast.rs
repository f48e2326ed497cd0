//! Choosing the frames of the fast storage.
//!
//! One pass runs over the candidate times. From each frame it goes to the farthest that a straight line reaches
//! within tolerance, and adds times when even the next is too far. Errors are measured on packed frames through the
//! sampler itself, so they include quantising.

use std::collections::VecDeque;

use fearless_simd::{Level, dispatch};

use super::metric::Metric;
use super::survey::{Survey, moving_numbers};
use super::{BakeOptions, Splitter, too_large};
use crate::clip::fast::{Between, FastFrames, Precision, Tracks, Words};
use crate::motion::refine::{Candidates, MARGIN, probes};
use crate::{Error, Motion, Pose};

/// The share of the tolerance that 16-bit rotations may use before floats take their place.
const QUANTISING: f32 = 0.5;
/// A number that never uses more than this share of the tolerance is taken to be still.
const NOISE: f32 = 0.02;
/// A frame's time, and its two entries in the lookup table.
const TIMELINE_BYTES: usize = 12;
/// How many exact poses are kept. Most frames are tried two or three times in short order.
const CACHED_POSES: usize = 4;

pub(super) fn bake(
    motion: &Motion,
    metric: &mut Metric<'_>,
    survey: &Survey,
    options: &BakeOptions,
) -> Result<FastFrames, Error> {
    let first = metric.sample_exact(0.0)?.clone();
    let mut attempt = |precision: Precision, noise: f32| {
        let tracks = Tracks::new(&first.rows, &moving_numbers(motion, metric, noise), precision);
        // Nearly all of such times become frames, so the size is known before the work is done.
        if survey.is_thinned && survey.times.len().saturating_mul(frame_bytes(&tracks)) > options.max_bytes {
            return Err(too_large(options));
        }
        Baker::new(metric, options, tracks, first.clone(), &survey.times).run(&survey.key_times)
    };
    let mut frames = attempt(Precision::Snorm16, NOISE);
    // Fall back on float rotations, and then on keeping all noise, which adds up along a long chain of bones.
    for noise in [NOISE, 0.0] {
        if let Err(Error::ToleranceNotMet { .. }) = frames {
            frames = attempt(Precision::Float32, noise);
        }
    }
    frames
}

fn frame_bytes(tracks: &Tracks) -> usize {
    tracks.rows_per_frame() * size_of::<Words>() + TIMELINE_BYTES
}

struct Baker<'a, 'motion> {
    metric: &'a mut Metric<'motion>,
    options: &'a BakeOptions,
    tracks: Tracks,
    ahead: Candidates,
    /// The exact poses that were last packed, and their times.
    cache: VecDeque<(f32, Pose)>,
    times: Vec<f32>,
    words: Vec<Words>,
    /// The last frame that was kept, and its time.
    anchor: (f32, Vec<Words>),
    /// The frame that is being tried.
    candidate: Vec<Words>,
    baked: Pose,
}

impl<'a, 'motion> Baker<'a, 'motion> {
    fn new(
        metric: &'a mut Metric<'motion>,
        options: &'a BakeOptions,
        tracks: Tracks,
        baked: Pose,
        times: &[f32],
    ) -> Self {
        let candidate = vec![Words::default(); tracks.rows_per_frame()];
        let (anchor, ahead, cache) = ((0.0, candidate.clone()), Candidates::new(times), VecDeque::new());
        Self { metric, options, tracks, ahead, cache, times: Vec::new(), words: Vec::new(), anchor, candidate, baked }
    }

    fn run(mut self, key_times: &[f32]) -> Result<FastFrames, Error> {
        self.keep(1)?;
        let mut splitter = Splitter::default();
        while self.ahead.first().is_some() {
            let error = self.error_to(1)?;
            if error <= MARGIN {
                let reach = self.farthest()?;
                self.keep(reach)?;
            } else {
                splitter.split(&mut self.ahead, self.anchor.0, error / MARGIN)?;
            }
        }
        Ok(FastFrames::new(self.tracks, self.times, self.words.into(), key_times.into()))
    }

    /// Returns how many times ahead the next frame can lie, given that one is near enough.
    fn farthest(&mut self) -> Result<usize, Error> {
        let (mut near, mut far) = (1, self.ahead.len() + 1);
        // Doubling, then halving to within an eighth, keeps the work in proportion to the times passed.
        while far - near > 1 + near / 8 || (far > self.ahead.len() && near < self.ahead.len()) {
            let reach = if far > self.ahead.len() { (2 * near).min(self.ahead.len()) } else { near.midpoint(far) };
            if self.error_to(reach)? <= MARGIN {
                near = reach;
            } else {
                far = reach;
            }
        }
        Ok(near)
    }

    /// Makes a frame at the time `reach` ahead, and passes those before it.
    fn keep(&mut self, reach: usize) -> Result<(), Error> {
        let time = self.pack(reach)?;
        self.metric.set_exact(&self.cache[0].1);
        // The only error here is from quantising.
        let limit = if self.tracks.precision == Precision::Snorm16 { QUANTISING } else { MARGIN };
        if self.error_at(1.0)? > limit {
            return Err(Error::ToleranceNotMet { time });
        }
        if (self.times.len() + 1) * frame_bytes(&self.tracks) > self.options.max_bytes {
            return Err(too_large(self.options));
        }
        self.ahead.pass(reach);
        self.times.push(time);
        self.words.extend(&self.candidate);
        self.anchor.0 = time;
        self.anchor.1.clone_from(&self.candidate);
        Ok(())
    }

    /// Makes the time `reach` ahead the candidate, and returns it. Its pose is then the first in the cache.
    fn pack(&mut self, reach: usize) -> Result<f32, Error> {
        let time = self.ahead.nth(reach - 1);
        let cached = self.cache.iter().position(|cached| cached.0 == time);
        let pose = match cached.and_then(|index| self.cache.remove(index)) {
            Some((_, pose)) => pose,
            None => self.metric.sample_exact(time)?.clone(),
        };
        self.tracks.pack(&pose.rows, &self.anchor.1, &mut self.candidate);
        self.cache.truncate(CACHED_POSES - 1);
        self.cache.push_front((time, pose));
        Ok(time)
    }

    /// Returns the error of a straight line to the time `reach` ahead: the worst, or the first that is too large.
    fn error_to(&mut self, reach: usize) -> Result<f32, Error> {
        let (start, end) = (self.anchor.0, self.pack(reach)?);
        let from_the_middle = (reach / 2..reach).chain(0..reach / 2);
        let mut worst = 0.0f32;
        // The times that are passed come first, from the middle on, because that is where a line most often fails.
        for step in from_the_middle.clone().filter(|&step| step > 0) {
            worst = worst.max(self.error_on_line(start, end, self.ahead.nth(step - 1))?);
            if worst > MARGIN {
                return Ok(worst);
            }
        }
        for step in from_the_middle {
            let from = if step == 0 { start } else { self.ahead.nth(step - 1) };
            for time in probes(from, self.ahead.nth(step)) {
                worst = worst.max(self.error_on_line(start, end, time)?);
                if worst > MARGIN {
                    return Ok(worst);
                }
            }
        }
        Ok(worst)
    }

    /// Returns the error at a time between the anchor, which is at `start`, and the candidate, which is at `end`.
    fn error_on_line(&mut self, start: f32, end: f32, time: f32) -> Result<f32, Error> {
        self.metric.sample_exact(time)?;
        self.error_at((time - start) / (end - start))
    }

    /// Compares a point between the anchor and the candidate with the metric's exact pose.
    fn error_at(&mut self, fraction: f32) -> Result<f32, Error> {
        // At a frame's own time the sampler starts from that frame.
        let (from, fraction) = if fraction < 1.0 { (&self.anchor.1, fraction) } else { (&self.candidate, 0.0) };
        let between = Between { from, to: &self.candidate, fraction };
        dispatch!(Level::new(), simd => self.tracks.sample(simd, between, &mut self.baked.rows, &[]));
        self.metric.error(&self.baked)
    }
}
