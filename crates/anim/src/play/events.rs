//! Which events a layer fires as its clips come and go.

use std::ops::Range;

use smallvec::SmallVec;

use super::player::{Lead, Player, Timing};
use super::sweep::{Mark, Start, Sweep};
use crate::{Clip, Event, LoopMode};

/// Which part of an [`Event`] was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// An event without an end.
    Point,
    /// A span was entered, from either side.
    Begin,
    /// A span was left, or its clip was interrupted.
    End,
}

/// An event that an [`Animator`](crate::Animator) passed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FiredEvent<'a> {
    /// The event's name.
    pub name: &'a str,
    /// Whether it is a point, or the beginning or end of a span.
    pub kind: EventKind,
    /// The clip that holds it.
    pub clip: &'a Clip,
    /// Its position among the clip's events.
    pub index: usize,
    /// The layer that played the clip.
    pub layer: usize,
}

/// A layer's events in the last step, and what the next needs to know so that none is lost or doubled.
#[derive(Clone, Debug, Default)]
pub(super) struct EventTrack {
    /// The last lead, and its last sweep.
    last: Option<(Clip, Sweep)>,
    /// Where the lead can go on to without anything happening.
    calm: Range<i64>,
    /// Present if that sweep belongs to the last step and crosses anything.
    timing: Option<Timing>,
    /// What a change of lead fires before the sweep.
    at_start: Vec<(Clip, usize, EventKind)>,
    /// The lead's points whose next crossing an earlier lead has already fired.
    muted: Vec<usize>,
}

impl EventTrack {
    /// Makes room for a change between clips of up to this many events.
    pub(super) fn reserve(&mut self, events: usize) {
        self.at_start.reserve((2 * events).saturating_sub(self.at_start.len()));
        self.muted.reserve(2 * events);
    }

    /// Forgets the events of the last step.
    #[inline]
    pub(super) fn clear(&mut self) {
        if !self.is_quiet() {
            self.timing = None;
            self.at_start.clear();
        }
    }

    /// Takes note of a glide, if it has changed nothing but the lead's position, and returns whether that is so.
    #[inline(always)]
    pub(super) fn glide(&mut self, player: &Player) -> bool {
        let lead = player.lead_clip();
        let Some((clip, last)) = &mut self.last else { return lead.events().is_empty() };
        let position = player.lead_position().filter(|position| clip.ptr_eq(lead) && self.calm.contains(position));
        position.map(|position| last.to.position = position).is_some()
    }

    /// Takes note of a step that is not zero. Without a lead, open spans end.
    pub(super) fn record(&mut self, lead: Option<Lead<'_>>) {
        let Some(lead) = lead else {
            return self.fall_silent();
        };
        self.drop_spent_mutes(&lead.sweep);
        if let Some((clip, last)) = &mut self.last
            && clip.ptr_eq(lead.clip)
            && lead.sweep.start != Start::Fresh
            && let Some(resumed) = lead.sweep.resumed_from(last.to)
        {
            *last = resumed;
        } else {
            self.change_lead(&lead);
        }
        if let Some((clip, sweep)) = &self.last {
            self.timing = sweep.crossings(clip.events()).next().map(|_| lead.timing());
            // A mute is spent by the sweep that crosses it, so while there is one, every sweep has to be looked at.
            self.calm = if self.muted.is_empty() { sweep.to.calm(clip.events()) } else { 0..0 };
        }
    }

    fn fall_silent(&mut self) {
        self.muted.clear();
        if let Some((clip, sweep)) = self.last.take() {
            let open = sweep.to.open_spans(clip.events());
            self.at_start.extend(open.map(|(index, _)| (clip.clone(), index, EventKind::End)));
        }
    }

    #[inline]
    fn drop_spent_mutes(&mut self, next: &Sweep) {
        if let Some((clip, last)) = self.last.as_ref().filter(|_| !self.muted.is_empty()) {
            let was_crossed = |index: usize| last.crossings(&clip.events()[index..=index]).next().is_some();
            self.muted.retain(|&index| last.to.forward == next.from.forward && !was_crossed(index));
        }
    }

    #[cold]
    fn change_lead(&mut self, lead: &Lead<'_>) {
        if lead.sweep.start == Start::Fresh {
            self.fall_silent();
            self.last = Some((lead.clip.clone(), lead.sweep));
            return;
        }
        let sweep = Sweep::new(lead.sweep.from, lead.sweep.distance, lead.sweep.mode, Start::Continued);
        let last = self.last.replace((lead.clip.clone(), sweep));
        let (old, new) = (last.as_ref().map(|(clip, sweep)| (clip, sweep.to)), (lead.clip, sweep.from));
        self.fire_unmatched_spans(old, Some(new), EventKind::End);
        self.fire_unmatched_spans(Some(new), old, EventKind::Begin);

        let stale = self.muted.len();
        if let (Some(space), Some((clip, mark))) = (lead.space(), old)
            && let (Some(old_laps), Some(new_laps)) = (space.laps_of(clip), space.laps_of(lead.clip))
        {
            let wraps = sweep.mode == LoopMode::Loop;
            let old = InCycle { clip, mark: Mark { forward: sweep.from.forward, ..mark }, laps: old_laps, wraps };
            self.settle_points(&old, &InCycle { clip: lead.clip, mark: sweep.from, laps: new_laps, wraps });
        }
        self.muted.drain(..stale);
    }

    /// A span that is open under one name in both clips carries on.
    fn fire_unmatched_spans(&mut self, here: Option<(&Clip, Mark)>, there: Option<(&Clip, Mark)>, kind: EventKind) {
        let Some((clip, mark)) = here else { return };
        let count =
            |mark: Mark, events, name: &str| mark.open_spans(events).filter(|(_, span)| span.name == name).count();
        for (index, span) in mark.open_spans(clip.events()) {
            let matches = there.map_or(0, |(other, mark)| count(mark, other.events(), &span.name));
            if count(mark, &clip.events()[..index], &span.name) >= matches {
                self.at_start.push((clip.clone(), index, kind));
            }
        }
    }

    /// Two clips of a blend space may have the same footstep at different phases, with the playhead between them.
    /// If the old lead has fired it, the new one's is muted; if neither would, it fires now.
    fn settle_points(&mut self, old: &InCycle<'_>, new: &InCycle<'_>) {
        let stale = self.muted.len();
        for (index, point, ahead) in new.points() {
            let namesakes = old.points().filter(|(_, other, _)| other.name == point.name);
            let crossings = namesakes.flat_map(|(other, _, nearest)| old.around(nearest).map(move |at| (other, at)));
            let Some((other, at)) = crossings.min_by(|a, b| (a.1 - ahead).abs().total_cmp(&(b.1 - ahead).abs())) else {
                continue;
            };
            let has_fired = at <= 0.0 || (at <= old.laps.recip() && self.muted[..stale].contains(&other));
            match (has_fired, ahead > 0.0) {
                (true, true) => self.muted.push(index),
                (false, false) => self.at_start.push((new.clip.clone(), index, EventKind::Point)),
                _ => {}
            }
        }
    }

    /// Returns the events of the last step, each with the tick of the step at which it happened if `is_timed`.
    fn fired(&self, layer: usize, is_timed: bool) -> impl Iterator<Item = (i64, FiredEvent<'_>)> {
        let at_start = self.at_start.iter().map(|(clip, index, kind)| (0, clip, *index, *kind));
        let crossed = self.timing.iter().zip(&self.last).flat_map(move |(timing, (clip, sweep))| {
            let tick = move |distance| if is_timed { timing.tick_at(distance) } else { 0 };
            (sweep.crossings(clip.events()))
                .filter(move |crossing| crossing.distance > sweep.from.length || !self.muted.contains(&crossing.index))
                .map(move |crossing| (tick(crossing.distance), clip, crossing.index, crossing.kind))
        });
        at_start.chain(crossed).map(move |(tick, clip, index, kind)| {
            (tick, FiredEvent { name: &clip.events()[index].name, kind, clip, index, layer })
        })
    }

    #[inline]
    fn is_quiet(&self) -> bool {
        self.timing.is_none() && self.at_start.is_empty()
    }
}

/// Returns the events of all layers in order of time, the lower layer first where that is equal.
#[inline]
pub(super) fn merge<'a>(tracks: impl Iterator<Item = &'a EventTrack> + Clone) -> impl Iterator<Item = FiredEvent<'a>> {
    let firing = tracks.enumerate().filter(|(_, track)| !track.is_quiet());
    let count = firing.clone().count();
    // Most steps fire nothing, and then the queues are never made.
    let mut queues: Option<SmallVec<[_; 8]>> = None;
    std::iter::from_fn(move || {
        if count == 0 {
            return None;
        }
        let queue = |(layer, track): (usize, &'a EventTrack)| track.fired(layer, count > 1).peekable();
        let queues = queues.get_or_insert_with(|| firing.clone().map(queue).collect());
        let heads = queues.iter_mut().filter_map(|queue| Some((queue.peek()?.0, queue)));
        heads.min_by_key(|(tick, _)| *tick)?.1.next().map(|(_, event)| event)
    })
}

/// A clip of a blend space at one moment.
struct InCycle<'a> {
    clip: &'a Clip,
    mark: Mark,
    /// Laps of the clip in a cycle of the space.
    laps: f64,
    wraps: bool,
}

impl InCycle<'_> {
    /// Returns each point with how far ahead its nearest crossing is, in cycles. At zero or less it has been passed.
    fn points(&self) -> impl Iterator<Item = (usize, &Event, f64)> {
        let Mark { length, .. } = self.mark;
        let points = self.clip.events().iter().enumerate().filter(move |(_, event)| event.end.is_none() && length > 0);
        points.filter_map(move |(index, event)| {
            let ahead = self.mark.edges(event)?.0 - self.mark.progress();
            let nearest = if self.wraps { (ahead + length / 2).rem_euclid(length) - length / 2 } else { ahead };
            Some((index, event, nearest as f64 / (length as f64 * self.laps)))
        })
    }

    /// Returns a crossing, and those of the laps before and after it.
    fn around(&self, ahead: f64) -> impl Iterator<Item = f64> {
        let lap = if self.wraps { self.laps.recip() } else { 0.0 };
        [ahead, ahead - lap, ahead + lap].into_iter()
    }
}
