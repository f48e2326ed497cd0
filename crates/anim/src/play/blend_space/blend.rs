//! A blend space as it plays: the weights at a point, and where each clip is.

use super::cycle::Mix;
use super::member::{Member, SyncPosition, SyncRange};
use super::{BlendPoint, BlendSpace};
use crate::play::stride::{self, Stride};
use crate::play::sweep::{Mark, Sweep};
use crate::play::ticks;
use crate::{Clip, LoopMode};

#[derive(Clone, Debug)]
pub(in crate::play) struct Blend {
    space: BlendSpace,
    mix: Mix,
    /// With the position in the cycle, this adds up to the time of the clips that run on their own clocks.
    pub(in crate::play) clock_offset: i64,
    pub(in crate::play) point: BlendPoint,
    /// Where the pose takes its weights from. In a graph that is ahead of `point` while a damped parameter moves.
    pub(in crate::play) pose_point: BlendPoint,
}

impl Blend {
    pub(in crate::play) fn new(space: &BlendSpace, point: BlendPoint) -> Self {
        Self { space: space.clone(), mix: space.mix(point), clock_offset: 0, point, pose_point: point }
    }

    #[inline(always)]
    pub(in crate::play) fn space(&self) -> &BlendSpace {
        &self.space
    }

    #[inline(always)]
    pub(in crate::play) fn clip(&self, member: usize) -> &Clip {
        &self.member(member).clip
    }

    #[inline(always)]
    fn member(&self, member: usize) -> &Member {
        &self.space.0.members[member]
    }

    /// Returns the ticks that a cycle takes.
    #[inline(always)]
    pub(in crate::play) fn length(&self) -> i64 {
        self.mix.length
    }

    #[inline(always)]
    pub(in crate::play) fn heaviest(&self) -> usize {
        self.mix.heaviest()
    }

    /// Some of the weights may be zero.
    #[inline(always)]
    pub(in crate::play) fn weights(&self) -> [(usize, f32); 3] {
        self.mix.weights()
    }

    #[inline(always)]
    pub(in crate::play) fn pose_weights(&self) -> [(usize, f32); 3] {
        if self.pose_point == self.point { self.weights() } else { self.space.0.triangles.weights(self.pose_point.0) }
    }

    #[inline]
    pub(in crate::play) fn set_pose_point(&mut self, point: BlendPoint) {
        self.pose_point = point;
    }

    /// Returns the position in the new cycle at which each clip is where it was.
    #[inline]
    pub(in crate::play) fn move_to(&mut self, point: BlendPoint, position: i64) -> i64 {
        self.pose_point = point;
        if point == self.point {
            return position;
        }
        let sync = self.space.sync_position(&self.mix, position);
        (self.mix, self.point) = (self.space.mix(point), point);
        let moved = self.space.position(&self.mix, sync);
        self.add_to_clock_offset(position - moved);
        moved
    }

    #[inline]
    pub(in crate::play) fn count_laps(&mut self, cycle: &Sweep) {
        let moved = if cycle.from.forward { cycle.distance } else { -cycle.distance };
        self.add_to_clock_offset(cycle.from.position + moved - cycle.to.position);
    }

    #[inline]
    fn add_to_clock_offset(&mut self, ticks: i64) {
        self.clock_offset = (self.clock_offset + ticks) % ticks::MAX;
    }

    #[inline(always)]
    pub(in crate::play) fn member_times(&self, position: i64) -> MemberTimes<'_> {
        MemberTimes {
            blend: self,
            sync: self.space.sync_position(&self.mix, position),
            own_clock: self.clock_offset + position,
        }
    }

    /// Returns a clip's position when the cycle has gone from one position to another without meeting an end, or `None`
    /// if the clip may have gone a whole lap in that.
    #[inline(always)]
    pub(in crate::play) fn position_within_a_lap(&self, member: usize, from: i64, to: i64) -> Option<i64> {
        let is_within = match self.member(member) {
            own @ Member { has_own_clock: true, .. } => 2 * own.scale((to - from).abs()) < own.length.into(),
            shared => shared.laps == 1,
        };
        if is_within { Some(self.member_times(to).position(member)) } else { None }
    }

    /// Returns the range between two positions in the cycle, unless a marker lies on it.
    #[inline(always)]
    pub(in crate::play) fn sync_range(&self, from: i64, to: i64) -> Option<SyncRange> {
        self.space.sync_range(&self.mix, from, to)
    }

    /// The fast path: returns a clip's times at both ends of a range, if it shares the cycle and meets no seam.
    #[inline(always)]
    pub(in crate::play) fn times_within_a_lap(&self, member: usize, range: SyncRange) -> Option<[f32; 2]> {
        let member = self.member(member);
        if member.has_own_clock { None } else { member.times_within_a_lap(range) }
    }

    /// `clock_offset` must be as it was when the sweep began.
    #[inline(always)]
    pub(in crate::play) fn cycle_sweep<'a>(&'a self, cycle: &'a Sweep) -> CycleSweep<'a> {
        CycleSweep {
            from: self.member_times(cycle.from.position),
            to: self.space.sync_position(&self.mix, cycle.to.position),
            cycle,
        }
    }

    pub(in crate::play) fn stride(&self, position: i64) -> Option<Stride> {
        let walking = self.weights().into_iter().filter(|&(_, weight)| weight > 0.0).filter_map(|(member, weight)| {
            Some((stride::of(self.clip(member), self.member_times(position).position(member))?, weight))
        });
        walking.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(stride, _)| stride)
    }

    pub(in crate::play) fn position_of_stride(&self, stride: Stride) -> Option<i64> {
        let mut shared = self.space.0.members.iter().filter(|member| !member.has_own_clock);
        let sync = shared.find_map(|member| Some(member.sync_position_of(stride::position(&member.clip, stride)?)))?;
        Some(self.space.position(&self.mix, sync))
    }
}

/// Where the clips are at one position in the cycle.
pub(in crate::play) struct MemberTimes<'a> {
    blend: &'a Blend,
    sync: SyncPosition,
    own_clock: i64,
}

impl MemberTimes<'_> {
    #[inline(always)]
    fn position(&self, member: usize) -> i64 {
        let member = self.blend.member(member);
        if member.has_own_clock { member.on_own_clock(self.own_clock) } else { member.wrap(member.at(self.sync)) }
    }

    #[inline(always)]
    pub(in crate::play) fn time(&self, member: usize) -> f32 {
        ticks::to_time(self.position(member))
    }
}

/// A sweep through the cycle.
pub(in crate::play) struct CycleSweep<'a> {
    from: MemberTimes<'a>,
    to: SyncPosition,
    cycle: &'a Sweep,
}

impl CycleSweep<'_> {
    /// Returns a clip's part in it.
    #[inline]
    pub(in crate::play) fn of_member(&self, member: usize) -> Sweep {
        let (cycle, blend) = (self.cycle, self.from.blend);
        let member = blend.member(member);
        let (position, distance) = if member.has_own_clock {
            let start = self.from.own_clock;
            let end = if cycle.from.forward { start + cycle.distance } else { start - cycle.distance };
            let distance = (member.scale(end) - member.scale(start)).abs().min(ticks::MAX.into());
            (member.on_own_clock(start), distance as i64)
        } else {
            let unrolled = |mark: Mark, sync| Mark { position: member.at(sync), length: member.cycle_length(), ..mark };
            let (from, to) = (unrolled(cycle.from, self.from.sync), unrolled(cycle.to, self.to));
            let laps = cycle.turns.saturating_mul(member.cycle_length());
            (member.wrap(from.position), laps.saturating_add(to.progress() - from.progress()).clamp(0, ticks::MAX))
        };
        let mut from = Mark { position, length: member.length, ..cycle.from };
        let always_loops = member.has_own_clock || blend.space.0.has_markers;
        if always_loops && from.progress() == from.length {
            from.position = from.along(0);
        }
        Sweep::new(from, distance, if always_loops { LoopMode::Loop } else { cycle.mode }, cycle.start)
    }
}
