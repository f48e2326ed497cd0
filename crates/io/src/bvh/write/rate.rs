//! The choice of a frame rate.
//!
//! It starts from the lowest rate that has a frame on every key, and doubles that until playing the frames follows the
//! motion within a tolerance, or a limit is reached.

use bunraku_anim::{Interpolation, Motion, RotationChain};

use super::frames::{Frames, plain_euler_chain};
use super::grid::Grid;
use crate::Error;
use crate::warning::Warnings;

/// The most frames times bones that are written.
const MAX_SAMPLES: usize = 10_000_000;
/// The most frames times bones to which the rate is raised for the sake of accuracy.
const MAX_REFINED_SAMPLES: usize = 1_000_000;

/// The rate is doubled until the error between frames is under this, which is 0.06°.
const TOLERANCE: f32 = 1e-3;
/// An error over this, which is about 1°, earns a warning.
const VISIBLE_ERROR: f32 = 0.02;

const LOWEST_RATE: f64 = 24.0;
const USUAL_RATE: f64 = 30.0;
const HIGHEST_RATE: f64 = 240.0;
const COMMON_RATES: [f64; 9] = [24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 100.0, 120.0, 240.0];

/// The part of a frame by which a time may miss it and still count as on it.
const SLACK: f64 = 0.01;

/// The shortest gap between keys is tried as the frame time, unless that makes more frames than this for each key: two
/// keys that nearly meet are a jump, not a rate.
const MAX_FRAMES_PER_KEY: f64 = 8.0;

/// Samples a motion at the given rate, or else at the lowest that has a frame on every key and follows the curves.
pub(super) fn sample(motion: &Motion, rate: Option<f64>, warnings: &mut Warnings) -> Result<Frames, Error> {
    let length = motion.length();
    let sample = |grid: Grid| {
        Error::check_limit("frames times bones", samples(motion, grid.steps), MAX_SAMPLES)?;
        Frames::sample(motion, grid)
    };
    if rate.is_some() || length < f32::MIN_POSITIVE {
        let rate = rate.unwrap_or(USUAL_RATE);
        if !(1e-9..=1e9).contains(&rate) {
            return Err(Error::invalid("the frame rate must be between 1e-9 and 1e9"));
        }
        return sample(Grid { steps: (f64::from(length) * rate - SLACK).ceil() as usize, frame_time: rate.recip() });
    }

    let mut finer = step_counts(motion).into_iter().peekable();
    loop {
        let frames = sample(Grid::over(length, finer.next().unwrap_or(usize::MAX)))?;
        let error = frames.error(motion)?;
        if error > TOLERANCE && finer.peek().is_some() {
            continue;
        }
        if error > VISIBLE_ERROR {
            let frame_time = frames.grid.frame_time as f32;
            warnings
                .add(format_args!("frames {frame_time} s apart cannot follow this motion's jumps or quickest moves"));
        }
        return Ok(frames);
    }
}

fn samples(motion: &Motion, steps: usize) -> usize {
    steps.saturating_add(1).saturating_mul(motion.skeleton().bones().len())
}

/// Returns the numbers of steps that are worth trying, fewest first.
fn step_counts(motion: &Motion) -> Vec<usize> {
    let length = f64::from(motion.length());
    let on_keys = steps_on_keys(motion);
    let base = on_keys.map_or((length * USUAL_RATE - SLACK).ceil().max(1.0), |steps| steps as f64);
    let smooth = (base * (length * LOWEST_RATE / base - SLACK).ceil().max(1.0)) as usize;

    // A recording keeps its own rate, however low.
    let keeps_rate = |&steps: &usize| is_recording(motion, steps) || samples(motion, smooth) > MAX_SAMPLES;
    let first = on_keys.filter(keeps_rate).unwrap_or(smooth);
    let doubled = std::iter::successors(Some(smooth), |steps| steps.checked_mul(2)).skip_while(|&steps| steps <= first);
    let is_affordable = |&steps: &usize| {
        steps as f64 <= length * HIGHEST_RATE * (1.0 + SLACK) && samples(motion, steps) <= MAX_REFINED_SAMPLES
    };
    std::iter::once(first).chain(doubled.take_while(is_affordable)).collect()
}

/// Returns a number of even steps that puts a frame on every key, if the keys are even or at a common rate.
fn steps_on_keys(motion: &Motion) -> Option<usize> {
    let mut times: Vec<f32> = Vec::new();
    for (_, chains) in motion.bones() {
        times.extend(chains.translation.keys().chain(chains.scale.keys()).map(|key| key.time));
        match &chains.rotation {
            RotationChain::Euler(chain) => times.extend(chain.degrees.keys().map(|key| key.time)),
            RotationChain::Quaternion(chain) => times.extend(chain.keys().map(|key| key.time)),
        }
    }
    times.retain(|&time| time > 0.0 && time < motion.length());
    times.sort_by(f32::total_cmp);
    times.dedup();

    let length = f64::from(motion.length());
    let is_whole = |frame: f64| (frame - frame.round()).abs() <= SLACK + frame * f64::from(f32::EPSILON);
    let even = times.len() as f64 + 1.0;
    let gaps = times.windows(2).map(|pair| f64::from(pair[1] - pair[0])).chain(times.first().map(|&time| time.into()));
    let shortest_gap = gaps.fold(length, f64::min);
    let at_shortest = Some(length / shortest_gap).filter(|&steps| steps <= MAX_FRAMES_PER_KEY * even);
    let at_rates = COMMON_RATES.into_iter().map(|rate| length * rate).chain(at_shortest);
    let at_rates = at_rates.filter(|&steps| is_whole(steps)).map(f64::round);
    let fits = |&steps: &f64| steps >= 1.0 && times.iter().all(|&time| is_whole(f64::from(time) / length * steps));
    std::iter::once(even).chain(at_rates).find(fits).map(|steps| steps as usize)
}

/// Returns whether the rotations are as BVH holds them: linear Euler keys, one on each frame.
fn is_recording(motion: &Motion, steps: usize) -> bool {
    let mut turning = motion.bones().filter(|(_, chains)| !chains.rotation.is_empty()).peekable();
    turning.peek().is_some()
        && turning.all(|(bone, _)| {
            let degrees = plain_euler_chain(motion, bone).map(|chain| &chain.degrees);
            degrees.is_some_and(|keys| keys.interpolation() == Interpolation::Linear && keys.len() == steps + 1)
        })
}
