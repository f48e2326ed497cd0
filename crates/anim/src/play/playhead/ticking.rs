//! A playhead as playback drives it, in ticks.

use super::{Playhead, RATE_BITS};
use crate::LoopMode;
use crate::play::sweep::{Mark, Start, Sweep};
use crate::play::ticks;

impl Playhead {
    /// The fast path: takes a step that goes on the same way and meets no end, and returns where it started. Any other
    /// is left to `advance_ticks`.
    #[inline(always)]
    pub(in crate::play) fn advance_within(&mut self, step: i64) -> Option<i64> {
        let (from, to) = (self.position, self.end_within(step)?);
        self.carry = self.scale(step) as u32;
        self.move_to(to);
        Some(from)
    }

    /// Returns where a step would end, if the fast path can take it.
    #[inline(always)]
    pub(in crate::play) fn end_within(&self, step: i64) -> Option<i64> {
        let moved = self.scale(step) >> RATE_BITS;
        let to = i128::from(self.position) + if self.returning { -moved } else { moved };
        let goes_on = !self.paused && self.last_forward == Some((self.speed > 0.0) != self.returning);
        (goes_on && to > 0 && to < self.length.into()).then_some(to as i64)
    }

    /// Returns the sweep of the step that `advance_within` has just taken.
    pub(in crate::play) fn sweep_from(&self, position: i64) -> Sweep {
        self.sweep_within(position, self.position)
    }

    #[inline(always)]
    fn sweep_within(&self, from: i64, to: i64) -> Sweep {
        let mark = |position| Mark { position, length: self.length, forward: self.last_forward == Some(true) };
        let distance = (to - from).abs();
        Sweep { from: mark(from), to: mark(to), distance, turns: 0, mode: self.mode, start: Start::Continued }
    }

    /// Returns the sweep that a step would make.
    #[inline(always)]
    pub(in crate::play) fn next_sweep(&self, step: i64) -> Option<Sweep> {
        match self.end_within(step) {
            Some(to) => Some(self.sweep_within(self.position, to)),
            None => self.clone().advance_ticks(step),
        }
    }

    #[inline(always)]
    fn scale(&self, step: i64) -> i128 {
        i128::from(step) * i128::from(self.rate) + i128::from(self.carry)
    }

    /// Returns `None` while it has not run since the start or a seek. The step must be positive.
    pub(in crate::play) fn advance_ticks(&mut self, step: i64) -> Option<Sweep> {
        if self.paused || self.speed == 0.0 {
            return Some(Sweep::new(self.mark(self.last_forward?), 0, self.mode, Start::Continued));
        }
        let scaled = self.scale(step);
        self.carry = scaled as u32;
        let distance = (scaled >> RATE_BITS).abs().min(ticks::MAX.into()) as i64;

        let forward = (self.speed > 0.0) != self.returning;
        let start = match self.last_forward {
            None => Start::Fresh,
            Some(last_forward) if last_forward == forward => Start::Continued,
            Some(_) => Start::Turned,
        };
        let sweep = Sweep::new(self.mark(forward), distance, self.mode, start);
        self.returning ^= sweep.to.forward != forward;
        (self.last_forward, self.placed) = (Some(sweep.to.forward), true);
        self.move_to(sweep.to.position);
        Some(sweep)
    }

    /// Returns the ticks until it is finished, if that is within `step`.
    pub(crate) fn ticks_to_finish(&self, step: i64) -> Option<i64> {
        if self.mode != LoopMode::Once {
            return None;
        }
        self.ticks_to_go(self.length - self.facing().progress(), step)
    }

    /// Returns whether it plays once, and has come this part of its way.
    pub(crate) fn has_passed(&self, phase: f32) -> bool {
        self.mode == LoopMode::Once && self.facing().progress() >= self.progress_at(phase)
    }

    /// Returns the ticks until it next comes to this part of its way, if that is within `step`.
    pub(crate) fn ticks_to_phase(&self, phase: f32, step: i64) -> Option<i64> {
        match self.progress_at(phase) - self.facing().progress() {
            ahead @ 1.. => self.ticks_to_go(ahead, step),
            _ if self.mode == LoopMode::Once || self.length == 0 => None,
            // One that has turned round at the seam is at its very end, and comes to its start with the next tick.
            behind => self.ticks_to_go((behind + self.length).max(1), step),
        }
    }

    /// The `f32` nearest to 0.8 stands for just that.
    fn progress_at(&self, phase: f32) -> i64 {
        (i128::from(ticks::from_time(phase)) * i128::from(self.length) / i128::from(ticks::PER_SECOND)) as i64
    }

    #[inline]
    fn ticks_to_go(&self, distance: i64, step: i64) -> Option<i64> {
        if distance == 0 {
            return Some(0);
        }
        let gets_there = !self.paused && (self.scale(step) >> RATE_BITS).abs() >= distance.into();
        gets_there.then(|| self.pace().ticks_for(distance))
    }

    /// Returns the pace of the next step.
    #[inline(always)]
    pub(in crate::play) fn pace(&self) -> Pace {
        Pace { rate: self.rate, carry: self.carry }
    }

    /// Returns where it is, and the way that it will go. One that stands still faces as it last went.
    #[inline]
    pub(in crate::play) fn facing(&self) -> Mark {
        let forward = (self.speed >= 0.0) != self.returning;
        self.mark(if self.speed == 0.0 { self.last_forward.unwrap_or(forward) } else { forward })
    }

    #[inline(always)]
    pub(in crate::play) fn position(&self) -> i64 {
        self.position
    }

    #[inline(always)]
    pub(in crate::play) fn length_ticks(&self) -> i64 {
        self.length
    }

    /// Returns the position of the same phase in another length.
    pub(in crate::play) fn position_in(&self, length: i64) -> i64 {
        (i128::from(self.position) * i128::from(length) / i128::from(self.length.max(1))) as i64
    }

    /// Moves to the matching place in a cycle of another length. This is no seek.
    #[inline]
    pub(in crate::play) fn stretch(&mut self, position: i64, length: i64) {
        self.length = length;
        self.move_to(position);
    }

    /// Places a playhead that has not run yet.
    pub(in crate::play) fn start_at(&mut self, position: i64) {
        self.placed = true;
        self.move_to(position);
    }

    /// Carries on from the phase of `other`. This is no seek either.
    pub(in crate::play) fn take_over(&mut self, other: &Self) {
        if other.placed {
            self.start_at(other.position_in(self.length));
            self.last_forward = other.last_forward;
            self.returning = other.returning && self.mode == LoopMode::PingPong;
        }
    }
}

/// A playhead's rate, and its carry at the start of a step.
#[derive(Clone, Copy, Debug)]
pub(in crate::play) struct Pace {
    rate: i64,
    carry: u32,
}

impl Pace {
    /// Returns the shortest step that goes a distance.
    pub(in crate::play) fn ticks_for(self, distance: i64) -> i64 {
        let (rate, carry) = (i128::from(self.rate), i128::from(self.carry));
        let scaled = i128::from(distance) << RATE_BITS;
        // Steps round down, which backwards is away from the start.
        let needed = if rate < 0 { scaled - (1 << RATE_BITS) + carry + 1 } else { scaled - carry };
        (needed.max(0) as u128).div_ceil(rate.unsigned_abs().max(1)).min(ticks::MAX as u128) as i64
    }
}
