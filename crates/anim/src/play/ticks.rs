//! The unit in which running clocks count.

use crate::Error;
use crate::error::check_step;

/// A nanosecond is a whole number of ticks, and so is a frame at 24, 25, 30, 48, 50, 60, 72, 90, 120, 144 or 240 Hz.
pub(crate) const PER_SECOND: i64 = 9_000_000_000;

/// Eight years. No length or distance is longer, so that the sum of three cannot overflow.
pub(crate) const MAX: i64 = 1 << 61;

/// Milliseconds, and the frames of those rates, are whole numbers of 1/18,000 s.
const GRID: i64 = PER_SECOND / 18_000;

/// Rounds a count that is not negative. `f64::round` is a library call on the baseline x86-64.
#[inline]
pub(crate) fn round(ticks: f64) -> i64 {
    ((ticks + 0.5) as i64).min(MAX)
}

/// Converts a time that is not negative. The nearest `f32` to 1.1 or to 17/24 stands for just that, so that a loop
/// ends on the frame that its author meant and stays there.
#[inline]
pub(crate) fn from_time(time: f32) -> i64 {
    let exact = f64::from(time) * PER_SECOND as f64;
    let ticks = round(exact);
    let on_grid = (ticks + GRID / 2) / GRID * GRID;
    if ticks as f64 != exact && to_time(on_grid) == time { on_grid.min(MAX) } else { ticks }
}

#[inline]
pub(crate) fn to_time(ticks: i64) -> f32 {
    (ticks as f64 * (PER_SECOND as f64).recip()) as f32
}

/// A step that was widened from an `f32`, such as a clip's length, is read as that time is.
#[inline]
pub(crate) fn from_step(seconds: f64) -> Result<i64, Error> {
    check_step(seconds)?;
    let narrow = seconds as f32;
    Ok(if f64::from(narrow) == seconds { from_time(narrow) } else { round(seconds * PER_SECOND as f64) })
}
