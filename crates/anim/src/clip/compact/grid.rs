//! Ascending times, stored as runs of even steps.

use bytemuck::{Pod, Zeroable};

use super::MAX_FRAMES;
use crate::Error;
use crate::clip::bytes::{Reader, Writer};

/// A time counts as on an even step if it is off by no more than the rounding of `f32`, or by this share of a step.
const STEP_SLACK: f64 = 1e-4;
/// The rounding of a time, relative to it.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
/// The steps of a run are at least this many times that rounding.
const MIN_STEP: f64 = 16.0;

/// The end of one run, and the start of the next. Its time is exact.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::clip) struct Knot {
    time: f32,
    index: u32,
}

/// A capture needs two knots, and times without any pattern one each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::clip) struct Grid<'a>(pub(in crate::clip) &'a [Knot]);

impl<'a> Grid<'a> {
    /// The times must ascend strictly.
    pub(in crate::clip) fn knots_through(times: &[f32]) -> Vec<Knot> {
        let (mut knots, mut index) = (Vec::new(), 0);
        while let Some(&time) = times.get(index) {
            knots.push(Knot { time, index: index as u32 });
            index += even_steps(&times[index..]);
        }
        knots
    }

    #[inline(always)]
    pub(in crate::clip) fn len(self) -> usize {
        self.0.last().map_or(0, |last| last.index as usize + 1)
    }

    /// Returns the steps a second, over the whole length.
    pub(super) fn mean_rate(self) -> f32 {
        self.0.last().map_or(0.0, |last| last.index as f32 / last.time)
    }

    pub(in crate::clip) fn times(self) -> impl Iterator<Item = f32> + 'a {
        let runs = self.0.windows(2).flat_map(|run| (0..run[1].index - run[0].index).map(|step| time_in(run, step)));
        runs.chain(self.0.last().map(|last| last.time))
    }

    /// Returns the index before a time, which is clamped, and the fraction to the next. The end is a fraction of 1
    /// from the last index but one.
    #[inline(always)]
    pub(super) fn locate(self, time: f32) -> (usize, f32) {
        let [_, inner @ .., _] = self.0 else { return (0, 0.0) };
        let run = inner.partition_point(|knot| knot.time <= time);
        let (start, end) = (self.0[run], self.0[run + 1]);
        let steps = end.index - start.index;
        let passed = f64::from(time.max(start.time).min(end.time)) - f64::from(start.time);
        let position = passed * f64::from(steps) / (f64::from(end.time) - f64::from(start.time));
        let step = (position as u32).min(steps - 1);
        ((start.index + step) as usize, (position - f64::from(step)) as f32)
    }

    /// Returns how many of the times are not after `time`.
    pub(in crate::clip) fn count_up_to(self, time: f32) -> usize {
        let next = self.0.partition_point(|knot| knot.time <= time);
        let Some(run) = self.0.get(next.wrapping_sub(1)..next + 1) else {
            return if next == 0 { 0 } else { self.len() };
        };
        // Rounding can put a listed time on either side of its exact place.
        let near = self.locate(time).0 as u32 - run[0].index;
        let passed = (near..near + 2).filter(|&step| time_in(run, step) <= time).count();
        (run[0].index + near) as usize + passed
    }

    pub(super) fn spans(self, length: f32) -> bool {
        self.0.first().is_some_and(|first| first.time == 0.0) && self.0.last().is_some_and(|last| last.time == length)
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.list(self.0, |out, knot| {
            out.float(knot.time);
            out.count(knot.index as usize);
        });
    }

    pub(super) fn read_knots(length: f32, input: &mut Reader<'_>) -> Result<Vec<Knot>, Error> {
        let knots = input.list(|input| Ok(Knot { time: input.float()?, index: input.index(MAX_FRAMES)? as u32 }))?;
        let are_inside = knots.iter().all(|knot| knot.time.is_sign_positive() && knot.time <= length);
        let ascend = knots.is_sorted_by(|start, end| {
            let steps = end.index.saturating_sub(start.index) as usize;
            start.time < end.time && (steps == 1 || (steps > 1 && has_room(start.time, end.time, steps)))
        });
        let starts = knots.first().is_none_or(|first| first.index == 0);
        input.check(are_inside && ascend && starts, "times do not ascend within the clip")?;
        Ok(knots)
    }
}

fn time_in(run: &[Knot], step: u32) -> f32 {
    let (start, end) = (f64::from(run[0].time), f64::from(run[1].time));
    (start + (end - start) * f64::from(step) / f64::from(run[1].index - run[0].index)) as f32
}

/// Returns whether `f32` can tell so many even steps well apart.
fn has_room(start: f32, end: f32, steps: usize) -> bool {
    f64::from(end - start) / steps as f64 >= MIN_STEP * ROUNDING * f64::from(end.max(f32::MIN_POSITIVE))
}

/// Returns how many steps from the first time on are even: at least one.
fn even_steps(times: &[f32]) -> usize {
    // The steps that would pass close enough to every time so far.
    let (mut shortest, mut longest) = (0.0, f64::INFINITY);
    for (steps, &time) in times.iter().enumerate().skip(1) {
        let step = (f64::from(time) - f64::from(times[0])) / steps as f64;
        if steps > 1 && !((shortest..=longest).contains(&step) && has_room(times[0], time, steps)) {
            return steps - 1;
        }
        let slack = (ROUNDING * f64::from(time)).max(STEP_SLACK * step) / steps as f64;
        (shortest, longest) = ((step - slack).max(shortest), (step + slack).min(longest));
    }
    (times.len() - 1).max(1)
}
