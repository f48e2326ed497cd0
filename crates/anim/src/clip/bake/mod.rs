//! Choosing a clip's frames.
//!
//! One pass runs over the stops, the times at which a frame may be needed. From each frame it goes to the farthest
//! stop that a straight line reaches within tolerance, and adds stops when even the next is too far. Errors are
//! measured on packed frames through the sampler itself, so they include quantising.

mod judge;
mod survey;

use fearless_simd::{Level, dispatch};
use judge::Judge;
use survey::Survey;

use super::sample::Between;
use super::tracks::{Precision, Tracks, Words};
use crate::{Error, Motion, Pose};

/// Where a segment is probed. Linear interpolation is farthest from a bend in the middle, and from an S or an arc
/// at constant speed at 1/2 ± √3/6.
const PROBES: [f32; 3] = [0.5, 0.2113, 0.7887];
/// The share of the tolerance that a probe may use; the rest is for the times between probes.
const MARGIN: f32 = 0.8;
/// The share of the tolerance that 16-bit rotations may use before floats take their place.
const QUANTISING: f32 = 0.5;
/// A smooth stretch that needs more stops than this is fighting rounding errors.
const MAX_ADDED_STOPS: usize = 4096;
/// A frame's time, and its two entries in the lookup table.
const TIMELINE_BYTES: usize = 12;

/// How closely a [`Clip`](crate::Clip) has to follow its motion, in model space, and how large it may be.
///
/// ```
/// let mut options = bunraku_anim::BakeOptions::default();
/// options.position_tolerance = 1e-4;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The error in a bone's position, as a share of the skeleton's size. The default is 0.0005.
    ///
    /// The size is the longest side that the box around the bones has at any time, but at least 1% of their
    /// distance from the origin.
    pub position_tolerance: f32,
    /// The error in each of a bone's axes, as a share of its length. The default is 0.0015, about 0.09°.
    ///
    /// An axis counts as at least 0.1% of the longest that its bone has at any time.
    pub axis_tolerance: f32,
    /// The error in a float channel, unless rounding to `f32` makes more. The default is 0.001.
    pub channel_tolerance: f32,
    /// The most memory for frames. The default is 256 MiB.
    pub max_bytes: usize,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { position_tolerance: 5e-4, axis_tolerance: 1.5e-3, channel_tolerance: 1e-3, max_bytes: 256 << 20 }
    }
}

pub(super) struct Frames {
    pub(super) tracks: Tracks,
    pub(super) times: Vec<f32>,
    pub(super) words: Vec<Words>,
    pub(super) key_times: Vec<f32>,
}

pub(super) fn bake(motion: &Motion, options: &BakeOptions) -> Result<Frames, Error> {
    let tolerances = [options.position_tolerance, options.axis_tolerance, options.channel_tolerance];
    if !tolerances.iter().all(|tolerance| tolerance.is_finite() && *tolerance > 0.0) {
        return Err(Error::Invalid("a tolerance must be positive and finite"));
    }
    // Each cut through a turn costs several frames of at least 64 bytes.
    let survey = Survey::of(motion, options.max_bytes / 256).ok_or(too_large(options))?;
    let mut judge = Judge::new(motion, options, &survey.stops)?;
    let first = judge.look_at(0.0)?.clone();
    let mut attempt = |precision: Precision| {
        let tracks = Tracks::new(&first.rows, &survey.moves, precision);
        Baker::new(&mut judge, options, tracks, first.clone(), &survey.stops).run()
    };
    let frames = match attempt(Precision::Half) {
        Err(Error::ToleranceNotMet { .. }) => attempt(Precision::Full),
        result => result,
    };
    Ok(Frames { key_times: survey.key_times, ..frames? })
}

fn too_large(options: &BakeOptions) -> Error {
    Error::TooLarge { what: "the clip's size in bytes", limit: options.max_bytes }
}

struct Baker<'a, 'motion> {
    judge: &'a mut Judge<'motion>,
    options: &'a BakeOptions,
    tracks: Tracks,
    /// The stops ahead, the next one last.
    ahead: Vec<f32>,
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
        judge: &'a mut Judge<'motion>,
        options: &'a BakeOptions,
        tracks: Tracks,
        baked: Pose,
        stops: &[f32],
    ) -> Self {
        let candidate = vec![Words::default(); tracks.rows_per_frame()];
        let (anchor, ahead) = ((0.0, candidate.clone()), stops.iter().rev().copied().collect());
        Self { judge, options, tracks, ahead, times: Vec::new(), words: Vec::new(), anchor, candidate, baked }
    }

    fn run(mut self) -> Result<Frames, Error> {
        self.keep(1)?;
        // The end of the stretch between two of the first stops that is being split, and the stops added to it.
        let (mut stretch_end, mut added) = (0.0, 0);
        while let Some(&next) = self.ahead.last() {
            let error = self.error_to(1)?;
            if error <= MARGIN {
                let reach = self.farthest()?;
                self.keep(reach)?;
                continue;
            }
            if next > stretch_end {
                (stretch_end, added) = (next, 0);
            }
            let count = self.split(next, error);
            added += count;
            if count == 0 || added > MAX_ADDED_STOPS {
                return Err(Error::ToleranceNotMet { time: next });
            }
        }
        Ok(Frames { tracks: self.tracks, times: self.times, words: self.words, key_times: Vec::new() })
    }

    /// Adds evenly spaced stops before `end`, and returns how many. The error falls with the square of the span.
    fn split(&mut self, end: f32, error: f32) -> usize {
        let start = self.anchor.0;
        let parts = (error / MARGIN).sqrt().ceil().clamp(2.0, 8.0);
        let before = self.ahead.len();
        for part in (1..parts as usize).rev() {
            let time = start + (end - start) * (part as f32 / parts);
            if start < time && self.ahead.last().is_some_and(|&next| time < next) {
                self.ahead.push(time);
            }
        }
        self.ahead.len() - before
    }

    /// Returns how many stops ahead the next frame can lie, given that one is near enough.
    fn farthest(&mut self) -> Result<usize, Error> {
        let (mut near, mut far) = (1, self.ahead.len() + 1);
        // Doubling, then halving to within an eighth, keeps the work in proportion to the stops passed.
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

    /// Makes a frame at the stop `reach` ahead, and passes those before it.
    fn keep(&mut self, reach: usize) -> Result<(), Error> {
        let time = self.pack(reach)?;
        // The judge is still looking at this time, and the only error there is from quantising.
        let limit = if self.tracks.precision == Precision::Half { QUANTISING } else { MARGIN };
        if self.error_at(1.0)? > limit {
            return Err(Error::ToleranceNotMet { time });
        }
        if (self.times.len() + 1) * (size_of_val(&*self.candidate) + TIMELINE_BYTES) > self.options.max_bytes {
            return Err(too_large(self.options));
        }
        self.ahead.truncate(self.ahead.len() - reach);
        self.times.push(time);
        self.words.extend(&self.candidate);
        self.anchor.0 = time;
        self.anchor.1.clone_from(&self.candidate);
        Ok(())
    }

    /// Makes the stop `reach` ahead the candidate, and returns its time.
    fn pack(&mut self, reach: usize) -> Result<f32, Error> {
        let time = self.ahead[self.ahead.len() - reach];
        self.tracks.pack(&self.judge.look_at(time)?.rows, &self.anchor.1, &mut self.candidate);
        Ok(time)
    }

    /// Returns the error of a straight line to the stop `reach` ahead: the worst, or the first that is too large.
    fn error_to(&mut self, reach: usize) -> Result<f32, Error> {
        let (start, end) = (self.anchor.0, self.pack(reach)?);
        let first = self.ahead.len() - reach;
        let mut worst = 0.0f32;
        // The stops come first, from the middle on, because that is where a line most often fails.
        for (probes, skip) in [(&[0.0][..], 1), (&PROBES[..], 0)] {
            let middle = skip.max(reach / 2);
            for step in (middle..reach).chain(skip..middle) {
                let to = self.ahead[first + reach - 1 - step];
                let from = if step == 0 { start } else { self.ahead[first + reach - step] };
                for probe in probes {
                    let time = from + (to - from) * probe;
                    self.judge.look_at(time)?;
                    worst = worst.max(self.error_at((time - start) / (end - start))?);
                    if worst > MARGIN {
                        return Ok(worst);
                    }
                }
            }
        }
        Ok(worst)
    }

    /// Compares a point between the anchor and the candidate with the pose that the judge is looking at.
    fn error_at(&mut self, fraction: f32) -> Result<f32, Error> {
        // At a frame's own time the sampler starts from that frame.
        let (from, fraction) = if fraction < 1.0 { (&self.anchor.1, fraction) } else { (&self.candidate, 0.0) };
        let between = Between { from, to: &self.candidate, fraction };
        dispatch!(Level::new(), simd => self.tracks.sample(simd, between, &mut self.baked.rows, &[]));
        self.judge.error(&self.baked)
    }
}
