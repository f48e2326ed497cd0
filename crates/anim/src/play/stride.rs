//! Where a clip is between two footfalls, so that a transition can start the next clip on the same foot.

use super::ticks;
use crate::Clip;
use crate::clip::FOOTFALLS;

/// A fraction of the way from a footfall to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    /// 0 for left and 1 for right.
    pub(super) side: usize,
    pub(super) fraction: f64,
}

/// Returns each footfall's side and position with that of the next, round the seam for the last.
fn steps(clip: &Clip) -> impl Iterator<Item = (usize, i64, i64)> {
    let length = ticks::from_time(clip.length());
    let footfalls = clip.events().iter().filter_map(move |event| {
        let side = FOOTFALLS.iter().position(|name| *name == event.name)?;
        let position = ticks::from_time(event.time);
        (position < length).then_some((side, position))
    });
    let positions = footfalls.clone().map(|(_, position)| position);
    let first_of_next_lap = positions.clone().next().map(|first| first + length);
    let next_positions = positions.skip(1).chain(first_of_next_lap);
    footfalls.zip(next_positions).map(|((side, from), to)| (side, from, to))
}

pub(super) fn of(clip: &Clip, position: i64) -> Option<Stride> {
    let (_, first, _) = steps(clip).next()?;
    let position = if position < first { position + ticks::from_time(clip.length()) } else { position };
    let (side, from, to) = steps(clip).find(|&(_, from, to)| (from..to).contains(&position))?;
    Some(Stride { side, fraction: (position - from) as f64 / (to - from) as f64 })
}

/// Returns the earliest position at which the clip is in that part of its stride.
pub(super) fn position(clip: &Clip, stride: Stride) -> Option<i64> {
    let length = ticks::from_time(clip.length());
    let same_side = steps(clip).filter(|&(side, ..)| side == stride.side);
    same_side.map(|(_, from, to)| (from + ticks::round(stride.fraction * (to - from) as f64)) % length).min()
}
