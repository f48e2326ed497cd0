//! Choosing what the compact storage holds.
//!
//! The frames are the survey's times, and more where a straight line between two strays. Each number is then a
//! [`Curve`](curve::Curve) over the frames, with a list of ways to code it. The [`search`] picks one for each, and the
//! [`Rig`] measures what that does in model space. The result is checked through the sampler itself.

mod curve;
mod joint;
mod rig;
mod search;

use curve::{Coding, Curve};
use fearless_simd::{Level, dispatch};
use rig::Rig;

use super::deviation::measure;
use super::metric::Metric;
use super::{Splitter, Survey};
use crate::clip::compact::{CompactFrames, Constant, Grid, MAX_FRAMES, MAX_LINEAR, MAX_NUMBERS};
use crate::motion::refine::{Candidates, probes};
use crate::{Error, Motion, Pose};

/// The most frames times bones and channels, unless the clip may have fewer bits than that.
/// The search takes about 250 bytes of memory for each.
const MAX_SAMPLES: usize = 1 << 21;
/// In tolerances: how far a straight line between exact frames may stray, and what coding may add to that.
const CHORD_ERROR: f32 = 1.5;
const CODING_ERROR: f32 = 1.5;
/// A motion with at least this many keys a second, and [`RECORDING_KEYS`] in all, is a recording.
const RECORDING_RATE: f32 = 20.0;
const RECORDING_KEYS: usize = 16;
/// What a recording does between its keys is an accident of its file format. So it gets at most one new frame for
/// this many keys, and [`FEW_FRAMES`] more.
const KEYS_A_NEW_FRAME: usize = 8;
const FEW_FRAMES: usize = 24;
/// The largest number that is coded. It leaves room, as a fit overshoots its values and its range is rounded outwards.
const MAX_VALUE: f32 = MAX_LINEAR / 16.0;
/// The shares of the tolerance that the search aims at in turn. It rounds differently from the sampler.
const ERROR_TARGETS: [f32; 4] = [0.99, 0.9, 0.7, 0.4];

/// Returns `None` for a motion that is too large for the search, or needs more digits than a lane has.
pub(super) fn bake(
    motion: &Motion,
    metric: &mut Metric<'_>,
    survey: &Survey,
    max_bytes: usize,
) -> Result<Option<CompactFrames>, Error> {
    let (skeleton, rest) = (motion.skeleton(), motion.skeleton().rest_rows());
    let samples_a_frame = (skeleton.bones().len() + skeleton.channels().len()).max(1);
    let max_samples = MAX_SAMPLES.min(max_bytes.saturating_mul(8));
    let max_frames = MAX_FRAMES.min(max_samples / samples_a_frame);
    if survey.times.len() > max_frames || survey.key_times.len() > MAX_FRAMES || rest.floats().len() >= MAX_NUMBERS {
        return Ok(None);
    }
    let Some((times, chord_error)) = choose_frames(motion, metric, survey, max_frames)? else { return Ok(None) };
    let (knots, key_knots) = (Grid::knots_through(&times), Grid::knots_through(&survey.key_times));
    let mut poses = Vec::with_capacity(times.len());
    for time in Grid(&knots).times() {
        poses.push(metric.sample_exact(time)?.clone());
    }
    if poses.iter().flat_map(|pose| pose.rows.floats()).any(|number| number.abs() > MAX_VALUE) {
        return Ok(None);
    }
    let mut rig = Rig::new(&poses, metric);

    for max_error in ERROR_TARGETS {
        let Some(channels) = code_channels(&poses, metric, max_error) else { break };
        if !search::run(&mut rig, max_error) {
            break;
        }
        let (mut constants, mut lanes) = (rig.fixed_numbers(rest), Vec::new());
        let channels = channels.iter().enumerate();
        let channels = channels.map(|(index, (coding, codes))| (rest.number_of_channel(index), *coding, &codes[..]));
        for (target, coding, codes) in rig.codings(rest).chain(channels) {
            match coding {
                Coding::Rest => {}
                Coding::Constant(value) => constants.push(Constant { target: target as u32, value }),
                Coding::Lane(lane) => lanes.push((lane.at(target), codes)),
            }
        }
        let frames = CompactFrames::pack(&knots, &key_knots, rest, &constants, lanes);
        let sample = |time: f32, pose: &mut Pose| {
            dispatch!(Level::new(), simd => frames.sample(simd, rest, time, &mut pose.rows, &[]));
        };
        let errors = measure(metric, &times, sample)?;
        if errors.on_frames.max(errors.channels) <= 1.0 && errors.between_frames <= chord_error + CODING_ERROR {
            return Ok(Some(frames));
        }
    }
    Ok(None)
}

/// Returns the frames' times and how far a line between them may stray, or `None` if there would be too many.
fn choose_frames(
    motion: &Motion,
    metric: &mut Metric<'_>,
    survey: &Survey,
    max_frames: usize,
) -> Result<Option<(Vec<f32>, f32)>, Error> {
    let (keys, count) = (survey.key_times.len(), survey.times.len());
    let is_recording = !survey.is_thinned && keys >= RECORDING_KEYS && keys as f32 >= RECORDING_RATE * motion.length();
    let max_frames =
        if is_recording { max_frames.min(count + count / KEYS_A_NEW_FRAME + FEW_FRAMES) } else { max_frames };
    let mut chord_error = CHORD_ERROR;
    loop {
        match frame_times(metric, &survey.times, chord_error, max_frames)? {
            None if is_recording && chord_error.is_finite() => chord_error *= 2.0,
            times => return Ok(times.map(|times| (times, chord_error))),
        }
    }
}

/// Adds times until blending the exact poses at them follows the motion. Returns `None` if that takes too many.
fn frame_times(
    metric: &mut Metric<'_>,
    candidates: &[f32],
    chord_error: f32,
    max_frames: usize,
) -> Result<Option<Vec<f32>>, Error> {
    let (mut ahead, mut splitter) = (Candidates::new(&candidates[1..]), Splitter::default());
    let (mut times, mut start, mut from) = (vec![0.0], 0.0, metric.sample_exact(0.0)?.clone());
    let mut line = from.clone();
    // This fails on a first pose that is not finite, which no probe would see in a motion of no length.
    metric.error(&line)?;
    while let Some(end) = ahead.first() {
        let to = metric.sample_exact(end)?.clone();
        let mut error = 0.0f32;
        for time in probes(start, end) {
            line.clone_from(&from);
            line.blend(&to, (time - start) / (end - start))?;
            metric.sample_exact(time)?;
            error = error.max(metric.error(&line)?);
        }
        if error > chord_error {
            splitter.split(&mut ahead, start, error / chord_error)?;
        } else {
            times.push(end);
            ahead.pass(1);
            (start, from) = (end, to);
        }
        if times.len() + ahead.len() > max_frames {
            return Ok(None);
        }
    }
    Ok(Some(times))
}

/// A channel moves nothing else, so each takes the smallest coding that is within `max_error` of its own tolerance.
fn code_channels(poses: &[Pose], metric: &Metric<'_>, max_error: f32) -> Option<Vec<(Coding, Vec<u32>)>> {
    let channels = poses[0].skeleton().channels().iter().enumerate();
    channels
        .map(|(index, channel)| {
            let values: Vec<f32> = poses.iter().map(|pose| pose.channels()[index]).collect();
            Curve::smallest_within(&values, channel.rest, |value| max_error * metric.channel_allowance(value))
        })
        .collect()
}
