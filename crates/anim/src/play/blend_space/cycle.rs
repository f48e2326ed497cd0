//! Keeps the clips of a blend space in step.
//!
//! Markers cut the cycle into segments. A segment lasts the weighted mean of what it lasts in the clips, and every
//! clip is the same fraction of the way through it. Without markers there is one segment.

use super::member::Place;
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
        // Clips on their own clocks have a say only where no other has.
        let shares_of = |has_own_clock: bool| {
            parts.map(|(member, weight)| {
                let member = &self.0.members[member];
                if member.length > 0 && member.has_own_clock == has_own_clock {
                    f64::from(weight) * member.say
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
        let mut mix = Mix { members, heaviest, weights, paces, length: ticks::PER_SECOND };
        if total > 0.0 {
            mix.length = self.knot(&mix, self.0.segments).max(1);
        }
        mix
    }

    #[inline]
    pub(super) fn position(&self, mix: &Mix, place: Place) -> i64 {
        let start = if place.segment == 0 { 0 } else { self.knot(mix, place.segment) };
        let is_last = place.segment + 1 == self.0.segments;
        place.between(start, if is_last { mix.length } else { self.knot(mix, place.segment + 1) })
    }

    #[inline(always)]
    pub(super) fn place(&self, mix: &Mix, position: i64) -> Place {
        let (mut low, mut high) = ((0, 0), (self.0.segments, mix.length));
        while high.0 - low.0 > 1 {
            let middle = low.0.midpoint(high.0);
            let knot = self.knot(mix, middle);
            if knot <= position {
                low = (middle, knot);
            } else {
                high = (middle, knot);
            }
        }
        let fraction = if position < high.1 { (position - low.1) as f64 / (high.1 - low.1) as f64 } else { 1.0 };
        Place { segment: low.0, fraction }
    }

    #[inline(always)]
    fn knot(&self, mix: &Mix, index: usize) -> i64 {
        let term = |part: usize| mix.paces[part] * self.0.members[usize::from(mix.members[part])].knots[index] as f64;
        ticks::round(term(0) + term(1) + term(2))
    }
}
