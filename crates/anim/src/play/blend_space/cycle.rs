//! Keeps the clips of a blend space in step.
//!
//! Markers cut the cycle into segments. A segment lasts the weighted mean of what it lasts in the clips, and every
//! clip is the same fraction of the way through it. Without markers there is one segment.

use super::{BlendPoint, BlendSpace};
use crate::play::player::Stack;
use crate::play::sweep::{Mark, Sweep};
use crate::play::ticks;
use crate::{Clip, Error, LoopMode};

const MAX_SEGMENTS: usize = 4096;

#[derive(Debug)]
pub(super) struct Member {
    pub(super) clip: Clip,
    /// How often the clip plays in a cycle.
    pub(super) laps: usize,
    length: i64,
    /// Where in the clip the cycle starts.
    offset: i64,
    /// Ticks of the clip from there to the start of each segment, and to the end of the last.
    knots: Box<[i64]>,
}

impl Member {
    #[inline]
    fn whole(&self) -> i64 {
        self.knots[self.knots.len() - 1]
    }

    /// Returns the ticks from the start of the cycle.
    #[inline(always)]
    fn at(&self, place: Place) -> i64 {
        place.between(self.knots[place.segment], self.knots[place.segment + 1])
    }

    #[inline(always)]
    fn time(&self, place: Place) -> f32 {
        ticks::to_time(self.wrap(self.at(place)))
    }

    /// Turns ticks from the start of the cycle into a position in the clip.
    #[inline]
    fn wrap(&self, ticks: i64) -> i64 {
        let position = self.offset + ticks;
        match position - self.length {
            ..=0 => position,
            over if over < self.length => over,
            over => over % self.length,
        }
    }
}

/// A place in the cycle that does not depend on the weights.
#[derive(Clone, Copy, Debug)]
struct Place {
    segment: usize,
    fraction: f64,
}

impl Place {
    /// Rounding never reaches an end, so that all clips pass a marker in the same step.
    #[inline(always)]
    fn between(self, start: i64, end: i64) -> i64 {
        match self.fraction {
            ..=0.0 => start,
            1.0.. => end,
            fraction => start + ticks::round(fraction * (end - start) as f64).max(1).min(end - start - 1).max(0),
        }
    }
}

/// The clips that have weight at one point.
#[derive(Clone, Copy, Debug)]
pub(in crate::play) struct Mix {
    members: [u16; 3],
    weights: [f32; 3],
    /// What a tick of each clip adds to the cycle.
    paces: [f64; 3],
    pub(in crate::play) length: i64,
}

impl Mix {
    #[inline]
    pub(in crate::play) fn weights(&self) -> impl Iterator<Item = (usize, f32)> + Clone + use<> {
        let (members, weights) = (self.members, self.weights);
        (0..3).map(move |part| (usize::from(members[part]), weights[part])).filter(|&(_, weight)| weight > 0.0)
    }

    /// Returns the first of the heaviest members.
    #[inline]
    pub(in crate::play) fn heaviest(&self) -> usize {
        let heavier = |best: usize, part: usize| if self.weights[part] > self.weights[best] { part } else { best };
        self.members[heavier(heavier(0, 1), 2)].into()
    }
}

impl BlendSpace {
    #[inline]
    pub(in crate::play) fn mix(&self, point: BlendPoint) -> Mix {
        let parts = self.0.triangles.weights(point.0);
        let share = |(member, weight): (usize, f32)| f64::from(weight) * f64::from(self.0.members[member].length > 0);
        let total: f64 = parts.map(share).iter().sum();
        let pace = |part: (usize, f32)| match share(part) {
            0.0 => 0.0,
            share => share / (total * f64::from(self.0.members[part.0].clip.speed())),
        };
        let (members, weights) = (parts.map(|part| part.0 as u16), parts.map(|part| part.1));
        let mut mix = Mix { members, weights, paces: parts.map(pace), length: ticks::PER_SECOND };
        if total > 0.0 {
            mix.length = self.knot(&mix, self.segments()).max(1);
        }
        mix
    }

    /// Returns the position under the weights of `new` at which each clip is where it was under those of `old`.
    #[inline]
    pub(in crate::play) fn convert(&self, position: i64, old: &Mix, new: &Mix) -> i64 {
        let place = self.place(old, position);
        let (start, end) = self.bounds(new, place.segment);
        place.between(start, end)
    }

    /// Adds each clip that has weight to a stack.
    #[inline(always)]
    pub(in crate::play) fn sample_at(
        &self,
        mix: &Mix,
        position: i64,
        weight: f32,
        stack: &mut Stack<'_>,
    ) -> Result<(), Error> {
        let place = self.place(mix, position);
        for (&member, &share) in mix.members.iter().zip(&mix.weights) {
            if share > 0.0 {
                let member = &self.0.members[usize::from(member)];
                stack.add(&member.clip, member.time(place), weight * share)?;
            }
        }
        Ok(())
    }

    pub(in crate::play) fn time(&self, mix: &Mix, member: usize, position: i64) -> f32 {
        self.0.members[member].time(self.place(mix, position))
    }

    /// Returns the position in a clip that plays once in a cycle.
    #[inline(always)]
    pub(in crate::play) fn sole_position(&self, mix: &Mix, member: usize, position: i64) -> Option<i64> {
        let member = &self.0.members[member];
        (member.laps == 1).then(|| member.wrap(member.at(self.place(mix, position))))
    }

    #[inline]
    pub(in crate::play) fn clip(&self, member: usize) -> &Clip {
        &self.0.members[member].clip
    }

    /// Returns a clip's part in a sweep through the cycle.
    #[inline]
    pub(in crate::play) fn follow(&self, mix: &Mix, member: usize, cycle: &Sweep) -> Sweep {
        let member = &self.0.members[member];
        let unrolled =
            |mark: Mark| Mark { position: member.at(self.place(mix, mark.position)), length: member.whole(), ..mark };
        let (from, to) = (unrolled(cycle.from), unrolled(cycle.to));
        let distance = cycle.turns.saturating_mul(member.whole()).saturating_add(to.progress() - from.progress());
        let mut from = Mark { position: member.wrap(from.position), length: member.length, ..from };
        let mode = if self.0.has_markers { LoopMode::Loop } else { cycle.mode };
        if self.0.has_markers && from.progress() == from.length {
            from.position = from.along(0);
        }
        Sweep::new(from, distance.clamp(0, ticks::MAX), mode, cycle.start)
    }

    #[inline]
    fn segments(&self) -> usize {
        self.0.members[0].knots.len() - 1
    }

    #[inline]
    fn knot(&self, mix: &Mix, index: usize) -> i64 {
        let term = |part: usize| mix.paces[part] * self.0.members[usize::from(mix.members[part])].knots[index] as f64;
        ticks::round(term(0) + term(1) + term(2))
    }

    #[inline]
    fn bounds(&self, mix: &Mix, segment: usize) -> (i64, i64) {
        let start = if segment == 0 { 0 } else { self.knot(mix, segment) };
        (start, if segment + 1 == self.segments() { mix.length } else { self.knot(mix, segment + 1) })
    }

    #[inline(always)]
    fn place(&self, mix: &Mix, position: i64) -> Place {
        let (mut low, mut high) = ((0, 0), (self.segments(), mix.length));
        while high.0 - low.0 > 1 {
            let middle = low.0.midpoint(high.0);
            let knot = self.knot(mix, middle);
            *(if knot <= position { &mut low } else { &mut high }) = (middle, knot);
        }
        let fraction = if position < high.1 { (position - low.1) as f64 / (high.1 - low.1) as f64 } else { 1.0 };
        Place { segment: low.0, fraction }
    }
}

/// A clip's markers over one lap, starting with the first name: each one's position, and which name it has.
type Markers = Vec<(i64, usize)>;

pub(super) fn members(clips: &[&Clip], names: &[&str]) -> Result<Box<[Member]>, Error> {
    let markers: Vec<Markers> = clips.iter().map(|clip| markers_of(clip, names)).collect();
    let is_used = |name: &&str| markers.iter().flatten().any(|marker| names[marker.1] == *name);
    if let Some(missing) = names.iter().find(|name| !is_used(name)) {
        return Err(Error::NoSuchName { kind: "event", name: (*missing).to_owned() });
    }
    let marked = || clips.iter().zip(&markers).filter(|(_, markers)| !markers.is_empty());
    let segments = (1..=MAX_SEGMENTS)
        .find(|count| marked().all(|(_, markers)| count % markers.len() == 0))
        .ok_or(Error::TooLarge { what: "the number of markers in a cycle", limit: MAX_SEGMENTS })?;
    let order = |markers: &Markers| markers.iter().map(|marker| marker.1).cycle().take(segments).collect::<Vec<_>>();
    if marked().zip(marked().skip(1)).any(|((_, one), (_, next))| order(one) != order(next)) {
        return Err(Error::Invalid("the clips of a blend space must pass the same markers in the same order"));
    }

    // A clip without markers is cut where the first one with markers is.
    let pattern = marked().next().map(|(clip, markers)| marked_member(clip, markers, segments));
    let member = |(clip, markers): (&&Clip, &Markers)| match markers.is_empty() {
        true => plain_member(clip, pattern.as_ref().map_or(&[0, 1], |pattern| &pattern.knots)),
        false => marked_member(clip, markers, segments),
    };
    Ok(clips.iter().zip(&markers).map(member).collect())
}

fn markers_of(clip: &Clip, names: &[&str]) -> Markers {
    let length = ticks::from_time(clip.length());
    let marker = |event: &crate::Event| {
        let name = names.iter().position(|name| *name == event.name).filter(|_| event.time <= clip.length())?;
        Some((ticks::from_time(event.time).checked_rem(length)?, name))
    };
    let mut markers: Markers = clip.events().iter().filter_map(marker).collect();
    // The end of a loop is its start, and a marker may be on both.
    markers.sort_unstable();
    markers.dedup();
    let first = markers.iter().position(|marker| marker.1 == 0).unwrap_or(0);
    markers[..first].iter_mut().for_each(|marker| marker.0 += length);
    markers.rotate_left(first);
    markers
}

fn marked_member(clip: &Clip, markers: &Markers, segments: usize) -> Member {
    let (length, offset, count) = (ticks::from_time(clip.length()), markers[0].0, markers.len());
    let knot = |index: usize| {
        let laps = length.saturating_mul((index / count) as i64);
        laps.saturating_add(markers[index % count].0 - offset).min(ticks::MAX)
    };
    Member { clip: clip.clone(), laps: segments / count, length, offset, knots: (0..=segments).map(knot).collect() }
}

fn plain_member(clip: &Clip, pattern: &[i64]) -> Member {
    let length = ticks::from_time(clip.length());
    let whole = i128::from(pattern[pattern.len() - 1]);
    let knots = pattern.iter().map(|&knot| (i128::from(knot) * i128::from(length) / whole) as i64).collect();
    Member { clip: clip.clone(), laps: 1, length, offset: 0, knots }
}
