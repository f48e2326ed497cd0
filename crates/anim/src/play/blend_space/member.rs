//! A clip of a blend space, cut at its markers.

use super::BlendPoint;
use crate::play::ticks;
use crate::{Clip, Error};

/// A cycle has as many segments as the least common multiple of the clips' numbers of markers, up to this.
const MAX_SEGMENTS: usize = 4096;

/// What a member is made from.
pub(crate) struct MemberSetup {
    pub(crate) point: BlendPoint,
    pub(crate) clip: Clip,
    /// With `None` it has one if the space has markers and the clip has none of them.
    pub(crate) has_own_clock: Option<bool>,
    /// Whether it is synchronised by its markers. Otherwise they are ignored.
    pub(crate) follows_markers: bool,
    /// How much the clip counts in the length of a cycle, beside its blend weight.
    pub(crate) pace_weight: f64,
}

impl MemberSetup {
    pub(crate) fn new((point, clip): (impl Into<BlendPoint>, &Clip)) -> Self {
        Self { point: point.into(), clip: clip.clone(), has_own_clock: None, follows_markers: true, pace_weight: 1.0 }
    }
}

#[derive(Debug)]
pub(super) struct Member {
    pub(super) clip: Clip,
    /// How often the clip plays in a cycle.
    pub(super) laps: usize,
    pub(super) has_own_clock: bool,
    /// How much the clip counts in the length of a cycle, beside its blend weight.
    pub(super) pace_weight: f64,
    /// The clip's speed, in multiples of 2⁻³².
    rate: i64,
    pub(super) length: i64,
    /// Where in the clip the cycle starts.
    offset: i64,
    /// Ticks of the clip from there to the start of each segment, and to the end of the last.
    pub(super) knots: Box<[i64]>,
}

impl Member {
    /// Returns the ticks of the clip in a whole cycle.
    #[inline(always)]
    pub(super) fn cycle_length(&self) -> i64 {
        self.knots[self.knots.len() - 1]
    }

    /// Returns the ticks from the start of the cycle.
    #[inline(always)]
    pub(super) fn at(&self, sync: SyncPosition) -> i64 {
        sync.between(self.knots[sync.segment], self.knots[sync.segment + 1])
    }

    /// Returns the clip's times at both ends of a range, unless the seam of its loop lies between them.
    #[inline(always)]
    pub(super) fn times_within_a_lap(&self, SyncRange { segment, fractions }: SyncRange) -> Option<[f32; 2]> {
        let &[start, end] = self.knots.get(segment..)?.first_chunk()?;
        let (length, span) = (self.length as f64, (end - start) as f64);
        let [from, to] = fractions.map(|fraction| (self.offset + start) as f64 + fraction * span);
        let lap = if from < length { 0.0 } else { length };
        let is_within = to >= lap && to - lap < length && from - lap < length;
        is_within.then(|| [from, to].map(|position| ((position - lap) * (ticks::PER_SECOND as f64).recip()) as f32))
    }

    /// Returns the first place in the cycle at which the clip is at a position.
    pub(super) fn sync_position_of(&self, position: i64) -> SyncPosition {
        let ticks = (position - self.offset).rem_euclid(self.length.max(1));
        let segment = self.knots[1..self.knots.len() - 1].partition_point(|&knot| knot <= ticks);
        let (start, end) = (self.knots[segment], self.knots[segment + 1]);
        SyncPosition { segment, fraction: (ticks - start) as f64 / (end - start).max(1) as f64 }
    }

    /// Returns the ticks of the clip that pass in so many of its own clock.
    #[inline(always)]
    pub(super) fn scale(&self, ticks: i64) -> i128 {
        (i128::from(ticks) * i128::from(self.rate)) >> 32
    }

    #[inline]
    pub(super) fn on_own_clock(&self, ticks: i64) -> i64 {
        self.scale(ticks).rem_euclid(self.length.max(1).into()) as i64
    }

    /// Turns ticks from the start of the cycle into a position in the clip.
    #[inline(always)]
    pub(super) fn wrap(&self, ticks: i64) -> i64 {
        let position = self.offset + ticks;
        match position - self.length {
            ..=0 => position,
            over if over < self.length => over,
            over => over % self.length,
        }
    }
}

/// A position in the cycle as a segment between markers and a fraction of it. It does not depend on the weights.
#[derive(Clone, Copy, Debug)]
pub(super) struct SyncPosition {
    pub(super) segment: usize,
    pub(super) fraction: f64,
}

impl SyncPosition {
    /// Rounding never reaches an end, so that all clips pass a marker in the same step.
    #[inline(always)]
    pub(super) fn between(self, start: i64, end: i64) -> i64 {
        match self.fraction {
            ..=0.0 => start,
            1.0.. => end,
            fraction => start + ticks::round(fraction * (end - start) as f64).max(1).min(end - start - 1).max(0),
        }
    }
}

/// Two positions in one segment.
#[derive(Clone, Copy)]
pub(in crate::play) struct SyncRange {
    pub(super) segment: usize,
    pub(super) fractions: [f64; 2],
}

/// A clip's markers over one lap, starting with the first name: each one's position, and which name it has.
type Markers = Vec<(i64, usize)>;

pub(super) fn members(setups: &[MemberSetup], names: &[&str]) -> Result<Box<[Member]>, Error> {
    let mut markers: Vec<Markers> = setups.iter().map(|setup| markers_of(&setup.clip, names)).collect();
    let is_used = |name: &&str| markers.iter().flatten().any(|marker| names[marker.1] == *name);
    if let Some(missing) = names.iter().find(|name| !is_used(name)) {
        return Err(Error::NoSuchName { kind: "event", name: (*missing).to_owned() });
    }
    for (setup, markers) in setups.iter().zip(&mut markers) {
        if setup.has_own_clock == Some(true) || !setup.follows_markers {
            markers.clear();
        }
    }
    let marked = || setups.iter().zip(&markers).filter(|(_, markers)| !markers.is_empty());
    let segments = (1..=MAX_SEGMENTS)
        .find(|count| marked().all(|(_, markers)| count % markers.len() == 0))
        .ok_or(Error::TooLarge { what: "the number of markers in a cycle", limit: MAX_SEGMENTS })?;
    let order = |markers: &Markers| markers.iter().map(|marker| marker.1).cycle().take(segments).collect::<Vec<_>>();
    if marked().zip(marked().skip(1)).any(|((_, one), (_, next))| order(one) != order(next)) {
        return Err(Error::Invalid("the clips of a blend space must pass the same markers in the same order"));
    }

    // A clip without markers is cut where the first one with markers is.
    let pattern = marked().next().map(|(setup, markers)| marked_member(setup, markers, segments));
    let pattern_knots: &[i64] = pattern.as_ref().map_or(&[0, 1], |pattern| &pattern.knots);
    let member = |(setup, markers): (&MemberSetup, &Markers)| {
        if markers.is_empty() {
            let has_own_clock = setup.has_own_clock.unwrap_or(!names.is_empty());
            Member { has_own_clock, ..plain_member(setup, pattern_knots) }
        } else {
            marked_member(setup, markers, segments)
        }
    };
    Ok(setups.iter().zip(&markers).map(member).collect())
}

/// Returns whether the clip passes the two markers in turn, all the way round.
pub(super) fn alternates(clip: &Clip, names: [&str; 2]) -> bool {
    let markers = markers_of(clip, &names);
    !markers.is_empty() && markers.chunks(2).all(|pair| matches!(pair, [(_, 0), (_, 1)]))
}

fn markers_of(clip: &Clip, names: &[&str]) -> Markers {
    let length = ticks::from_time(clip.length());
    let mut markers = Markers::new();
    for event in clip.events().iter().filter(|event| event.time <= clip.length()) {
        if let Some(name) = names.iter().position(|name| *name == event.name)
            && length > 0
        {
            markers.push((ticks::from_time(event.time) % length, name));
        }
    }
    // The end of a loop is its start, and a marker may be on both.
    markers.sort_unstable();
    markers.dedup();
    let first = markers.iter().position(|marker| marker.1 == 0).unwrap_or(0);
    for marker in markers[..first].iter_mut() {
        marker.0 += length;
    }
    markers.rotate_left(first);
    markers
}

fn marked_member(setup: &MemberSetup, markers: &Markers, segments: usize) -> Member {
    let (length, offset, count) = (ticks::from_time(setup.clip.length()), markers[0].0, markers.len());
    let knot = |index: usize| {
        let laps = length.saturating_mul((index / count) as i64);
        laps.saturating_add(markers[index % count].0 - offset).min(ticks::MAX)
    };
    Member { laps: segments / count, offset, knots: (0..=segments).map(knot).collect(), ..plain_member(setup, &[0, 1]) }
}

fn plain_member(setup: &MemberSetup, pattern: &[i64]) -> Member {
    let (clip, length) = (setup.clip.clone(), ticks::from_time(setup.clip.length()));
    let rate = (f64::from(clip.speed()) * 2.0_f64.powi(32)) as i64;
    let whole = i128::from(pattern[pattern.len() - 1]);
    let knots = pattern.iter().map(|&knot| (i128::from(knot) * i128::from(length) / whole) as i64).collect();
    Member { clip, laps: 1, has_own_clock: false, pace_weight: setup.pace_weight, rate, length, offset: 0, knots }
}
