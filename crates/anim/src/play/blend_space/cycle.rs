//! Keeps the clips of a blend space in step.
//!
//! Markers cut the cycle into segments. A segment lasts the weighted mean of what it lasts in the clips, and every
//! clip is the same fraction of the way through it. Without markers there is one segment.

use std::ops::Range;

use super::member::{SyncPosition, SyncRange};
use super::{BlendPoint, BlendSpace};
use crate::play::ticks;

/// The clips that have weight at one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mix {
    members: [u16; 3],
    heaviest: u16,
    weights: [f32; 3],
    /// What a tick of each clip adds to the cycle.
    paces: [f64; 3],
    pub(super) length: i64,
    /// Where the middle segment starts. A cycle of two steps has no other knot.
    middle: i64,
}

impl Mix {
    #[inline(always)]
    pub(super) fn weights(&self) -> [(usize, f32); 3] {
        std::array::from_fn(|part| (self.members[part].into(), self.weights[part]))
    }

    /// Returns the heaviest member. Among equals that is the first that shares the cycle, so half a walk still steps.
    #[inline(always)]
    pub(super) fn heaviest(&self) -> usize {
        self.heaviest.into()
    }
}

impl BlendSpace {
    pub(super) fn mix(&self, point: BlendPoint) -> Mix {
        let parts = self.0.triangles.weights(point.0);
        // Clips on their own clocks set the pace only where no other clip has weight.
        let shares_of = |has_own_clock: bool| {
            parts.map(|(member, weight)| {
                let member = &self.0.members[member];
                if member.length > 0 && member.has_own_clock == has_own_clock {
                    f64::from(weight) * member.pace_weight
                } else {
                    0.0
                }
            })
        };
        let mut shares = shares_of(false);
        if shares == [0.0; 3] {
            shares = shares_of(true);
        }
        let total: f64 = shares.iter().sum();
        let paces = std::array::from_fn(|part| match shares[part] {
            0.0 => 0.0,
            share => share / (total * f64::from(self.0.members[parts[part].0].clip.speed())),
        });
        let (members, weights) = (parts.map(|part| part.0 as u16), parts.map(|part| part.1));
        let rank = |part: usize| (weights[part], !self.0.members[parts[part].0].has_own_clock);
        let heavier = |best: usize, part: usize| if rank(part) > rank(best) { part } else { best };
        let heaviest = members[heavier(heavier(0, 1), 2)];
        let mut mix = Mix { members, heaviest, weights, paces, length: ticks::PER_SECOND, middle: 0 };
        if total > 0.0 {
            mix.length = self.weigh_knot(&mix, self.0.segments).max(1);
            if self.0.segments > 1 {
                mix.middle = self.weigh_knot(&mix, self.0.segments / 2);
            }
        }
        mix
    }

    #[inline]
    pub(super) fn position(&self, mix: &Mix, sync: SyncPosition) -> i64 {
        let start = if sync.segment == 0 { 0 } else { self.knot(mix, sync.segment) };
        let is_last = sync.segment + 1 == self.0.segments;
        sync.between(start, if is_last { mix.length } else { self.knot(mix, sync.segment + 1) })
    }

    #[inline(always)]
    pub(super) fn sync_position(&self, mix: &Mix, position: i64) -> SyncPosition {
        let (segment, Range { start, end }) = self.segment_at(mix, position);
        let fraction = if position < end { (position - start) as f64 / (end - start) as f64 } else { 1.0 };
        SyncPosition { segment, fraction }
    }

    #[inline(always)]
    pub(super) fn sync_range(&self, mix: &Mix, from: i64, to: i64) -> Option<SyncRange> {
        let (segment, span) = self.segment_at(mix, from);
        let fraction = |position: i64| (position - span.start) as f64 / (span.end - span.start) as f64;
        (from < span.end && span.contains(&to))
            .then(|| SyncRange { segment, fractions: [fraction(from), fraction(to)] })
    }

    /// Returns the segment that a position is in, and the positions that it spans. It bisects pairs of a knot's
    /// index and position, since knots are worked out on demand.
    #[inline(always)]
    fn segment_at(&self, mix: &Mix, position: i64) -> (usize, Range<i64>) {
        let (mut low, mut high) = ((0, 0), (self.0.segments, mix.length));
        let mut middle = (self.0.segments / 2, mix.middle);
        loop {
            (low, high) = if middle.1 <= position { (middle, high) } else { (low, middle) };
            if high.0 - low.0 <= 1 {
                break;
            }
            let index = low.0.midpoint(high.0);
            middle = (index, self.weigh_knot(mix, index));
        }
        (low.0, low.1..high.1)
    }

    #[inline(always)]
    fn knot(&self, mix: &Mix, index: usize) -> i64 {
        if index == self.0.segments / 2 { mix.middle } else { self.weigh_knot(mix, index) }
    }

    /// Returns where a segment starts in the cycle: the weighted mean of where it does in the clips.
    #[inline(never)]
    fn weigh_knot(&self, mix: &Mix, index: usize) -> i64 {
        let term = |part: usize| mix.paces[part] * self.0.members[usize::from(mix.members[part])].knots[index] as f64;
        ticks::round(term(0) + term(1) + term(2))
    }
}
