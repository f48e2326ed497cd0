//! When a foot is planted, and where that puts it.
//!
//! In each stance the foot is left where it is at one moment, the flattest, and its slipping is undone from there both
//! ways. The correction fades out in the swing. A loop is worked through three times, and the middle lap kept.

use std::ops::Range;

use bunraku_math::glam::{DVec3, Quat, Vec3};

use super::{Frame, Timing};
use crate::humanoid::Steps;
use crate::retarget::alignment::arc;

/// An ankle or a toe is planted while it is slower and lower than these, in leg lengths a second and in leg lengths.
const PLANTED_SPEED: f64 = 0.3;
const PLANTED_HEIGHT: f64 = 0.1;
/// It is also slow if its mean velocity over this many seconds either side is, since captures tremble.
const SMOOTHING: f32 = 0.025;
/// A break in a contact, and a contact, that are shorter than these in seconds are none.
const SHORTEST: [f32; 2] = [0.05, 0.025];
/// A correction fades over at most this many seconds of a swing.
const FADE: f32 = 0.3;
/// A foot that would be held farther off than this, in legs and in radians, is dragged: the source slides it.
const MAX_OFFSET: f32 = 0.25;
const MAX_TURN: f32 = 0.5;

/// How a foot is moved from where it would be: its ankle's offset, and its turn as a scaled axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Goal {
    pub(super) offset: Vec3,
    pub(super) turn: Vec3,
}

/// Returns the velocity of the ground under a motion that runs on the spot.
pub(super) fn ground(steps: &Steps) -> DVec3 {
    if steps.ground.length() > PLANTED_SPEED { steps.ground } else { DVec3::ZERO }
}

/// Returns a foot's goal in each frame. `ground` is a velocity, and `leg` a length, of the target.
pub(super) fn goals(
    frames: &[Frame],
    steps: &Steps,
    side: usize,
    timing: Timing,
    ground: Vec3,
    up: Vec3,
    leg: f32,
) -> Vec<Goal> {
    let (count, laps) = (timing.count, if timing.loops { 3 } else { 1 });
    let [ankle, toe] = [0, 1].map(|part| planted(steps, side, part, timing, laps * count));
    // Undoes the slip over one interval, forwards or backwards.
    let hold = |goal: Goal, interval: usize, is_forwards: bool| {
        let [mut from, mut to] = [0, 1].map(|end| frames[interval % count + end].legs[side].target);
        let mut carried = ground * timing.interval;
        if !is_forwards {
            (from, to, carried) = (to, from, -carried);
        }
        let turn = Quat::from_scaled_axis(goal.turn);
        let (before, after) = (turn * (from[3] - from[2]), turn * (to[3] - to[2]));
        let mut offset = goal.offset + carried - (to[2] - from[2]);
        if !ankle[interval] {
            offset += before - after;
        }
        let turn =
            if ankle[interval] && toe[interval] { (arc(after, before) * turn).to_scaled_axis() } else { goal.turn };
        Goal { offset: offset.clamp_length_max(MAX_OFFSET * leg), turn: turn.clamp_length_max(MAX_TURN) }
    };

    let stances = runs((0..laps * count).map(|interval| ankle[interval] || toe[interval]));
    let mut goals = vec![Goal::default(); laps * count + 1];
    for stance in &stances {
        let flat = runs(stance.clone().map(|interval| ankle[interval] && toe[interval]));
        let flattest = flat.into_iter().max_by_key(Range::len).unwrap_or(0..stance.len());
        let anchor = stance.start + flattest.start.midpoint(flattest.end);
        goals[anchor].offset = up * frames[anchor % count].legs[side].shortfall;
        for interval in anchor..stance.end {
            goals[interval + 1] = hold(goals[interval], interval, true);
        }
        for interval in (stance.start..anchor).rev() {
            goals[interval] = hold(goals[interval + 1], interval, false);
        }
    }
    let toe_height = |frame: usize, goal: Goal| {
        let [_, _, ankle, toe] = frames[if timing.loops { frame % count } else { frame }].legs[side].target;
        (ankle + goal.offset + Quat::from_scaled_axis(goal.turn) * (toe - ankle)).dot(up)
    };
    fade(&mut goals, &stances, timing.steps_in(FADE), up, toe_height);
    goals[laps / 2 * count..][..=count].to_vec()
}

/// Returns for each interval whether the source's ankle (0) or toe (1) is planted.
fn planted(steps: &Steps, side: usize, part: usize, timing: Timing, intervals: usize) -> Vec<bool> {
    let (moment, reach) = (|interval: usize| &steps.moments[interval % timing.count], timing.steps_in(SMOOTHING));
    let is_planted = |interval: usize| {
        let around = interval.saturating_sub(reach)..(interval + reach + 1).min(intervals);
        let velocity =
            around.clone().map(|other| moment(other).velocities[side][part]).sum::<DVec3>() / around.len() as f64;
        let is_slow = |velocity: DVec3| velocity.distance(ground(steps)) < PLANTED_SPEED;
        (is_slow(velocity) || is_slow(moment(interval).velocities[side][part]))
            && moment(interval).heights[side][part] - steps.floor[part] < PLANTED_HEIGHT
    };
    let mut planted: Vec<bool> = (0..intervals).map(is_planted).collect();
    // First fill the short breaks, then drop the short contacts.
    for state in [false, true] {
        for run in runs(planted.iter().map(|&is_planted| is_planted == state)) {
            if run.len() < timing.steps_in(SHORTEST[usize::from(state)]) && run.start > 0 && run.end < intervals {
                planted[run].fill(!state);
            }
        }
    }
    planted
}

/// Carries the goal at each end of a stance into the swing beside it, without pushing the toe into the ground.
fn fade(
    goals: &mut [Goal],
    stances: &[Range<usize>],
    longest: usize,
    up: Vec3,
    toe_height: impl Fn(usize, Goal) -> f32,
) {
    for (index, stance) in stances.iter().enumerate() {
        let before = index.checked_sub(1).map_or(longest, |last| stance.start - stances[last].end).min(longest);
        let after = stances.get(index + 1).map_or(longest, |next| next.start - stance.end).min(longest);
        for (edge, direction, length) in [(stance.start, -1, before), (stance.end, 1, after)] {
            let held = goals[edge];
            for step in 1..length {
                let frame = edge.wrapping_add_signed(direction * step as isize);
                let Some(goal) = goals.get_mut(frame) else { break };
                let lowest = toe_height(edge, held).min(toe_height(frame, *goal));
                let share = 1.0 - step as f32 / length as f32;
                let weight = share * share * (3.0 - 2.0 * share);
                goal.offset += held.offset * weight;
                goal.turn += held.turn * weight;
                goal.offset += up * (lowest - toe_height(frame, *goal)).max(0.0);
            }
        }
    }
}

/// Returns the runs of true.
fn runs(flags: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, _) in flags.enumerate().filter(|&(_, flag)| flag) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
