//! Key times: their limits, when two count as one, and how an edit moves them.

use std::ops::{Bound, Range, RangeBounds};

use crate::Error;

/// No key lies farther from zero, and no motion is longer, in seconds.
pub(crate) const MAX_TIME: f32 = 1e9;

/// Edits take times this close, in seconds, for the same time.
///
/// Past 14 minutes `f32` itself is coarser, and the tolerance grows with it: 0.4 ms at an hour.
pub const KEY_TIME_TOLERANCE: f32 = 1e-4;

fn tolerance_at(time: f32) -> f32 {
    KEY_TIME_TOLERANCE.max(time.abs().min(MAX_TIME) * f32::EPSILON)
}

pub(super) fn same_time(first: f32, second: f32) -> bool {
    (first - second).abs() <= tolerance_at(first)
}

/// Returns which of the ascending `times` lie in `span`. One within the tolerance of a bound counts as on it.
pub(super) fn indices_in(times: &[f32], span: impl RangeBounds<f32>) -> Range<usize> {
    let before =
        |bound: f32| (!bound.is_nan()).then(|| times.partition_point(|&time| time < bound - tolerance_at(bound)));
    let up_to =
        |bound: f32| (!bound.is_nan()).then(|| times.partition_point(|&time| time <= bound + tolerance_at(bound)));
    let start = match span.start_bound() {
        Bound::Included(&bound) => before(bound),
        Bound::Excluded(&bound) => up_to(bound),
        Bound::Unbounded => Some(0),
    };
    let end = match span.end_bound() {
        Bound::Included(&bound) => up_to(bound),
        Bound::Excluded(&bound) => before(bound),
        Bound::Unbounded => Some(times.len()),
    };
    start.zip(end).map_or(0..0, |(start, end)| start..end.max(start))
}

/// Returns the time at which an edit puts a key.
pub(super) fn checked_time(time: f64) -> Result<f32, Error> {
    if time.is_nan() {
        Err(Error::NotFinite("the time"))
    } else if time < -f64::from(KEY_TIME_TOLERANCE) {
        Err(Error::Invalid("a key would land before time 0"))
    } else if time > f64::from(MAX_TIME) {
        Err(Error::Invalid("a key would land after 1e9 seconds"))
    } else {
        Ok(time.max(0.0) as f32 + 0.0)
    }
}

/// Takes the time `from` to `to`, and stretches the others about it.
#[derive(Clone, Copy)]
pub(super) struct TimeMap {
    pub(super) from: f32,
    pub(super) to: f32,
    pub(super) factor: f32,
}

impl TimeMap {
    pub(super) fn apply(self, time: f32) -> Result<f32, Error> {
        checked_time(f64::from(self.to) + (f64::from(time) - f64::from(self.from)) * f64::from(self.factor))
    }
}
