//! Which events a layer fires as its clips come and go.
//!
//! Only one clip of a layer fires events: its *lead*, which is the newest clip, or the heaviest of the newest blend
//! space. When the lead changes, spans that only the old one has open end, and those that only the new one has begin.

use std::ops::Range;

use super::EventKind;
use super::event_log::Recorder;
use super::player::{Lead, Player};
use super::sweep::{Mark, Start, Sweep};
use crate::{Clip, Event, LoopMode};

/// What a layer's next step needs to know of the last, so that no event is lost or doubled.
#[derive(Debug, Default)]
pub(super) struct EventTrack {
    /// The last lead, and where it got to.
    pub(super) lead: Option<(Clip, Mark)>,
    /// Where the lead can go on to without meeting an event.
    event_free: Range<i64>,
    /// The lead's points whose next crossing an earlier lead has already fired.
    pub(super) muted: Vec<usize>,
}

impl EventTrack {
    /// Makes room for a change between clips of up to this many events.
    pub(super) fn reserve(&mut self, events: usize) {
        self.muted.reserve((2 * events).saturating_sub(self.muted.len()));
    }

    /// Moves a player on by a step that is not zero, and records what its lead passes.
    #[inline(always)]
    pub(super) fn advance(&mut self, player: &mut Player, step: i64, recorder: &mut Recorder<'_>) {
        let pace = player.playhead.pace();
        let cycle = match player.playhead.advance_within(step) {
            Some(from) if self.passes_nothing(player, from) => return,
            Some(from) => Some(player.playhead.sweep_from(from)),
            None => player.playhead.advance_ticks(step),
        };
        match cycle.as_ref().and_then(|cycle| player.lead(cycle, pace)) {
            Some(lead) => self.record(&lead, recorder),
            None => self.end_open_spans(recorder),
        }
        player.count_laps(cycle.as_ref());
    }

    /// The fast path: takes note of a step that has changed nothing but the lead's position.
    #[inline(always)]
    fn passes_nothing(&mut self, player: &Player, from: i64) -> bool {
        let Some(lead) = player.source.lead_clip() else { return false };
        let Some((clip, mark)) = &mut self.lead else { return lead.events().is_empty() };
        let Some(position) = player.lead_position(from) else { return false };
        let goes_on = mark.along(position) >= mark.progress();
        if !(goes_on && clip.ptr_eq(lead) && self.event_free.contains(&position)) {
            return false;
        }
        mark.position = position;
        true
    }

    fn record(&mut self, lead: &Lead<'_>, recorder: &mut Recorder<'_>) {
        let mut resumed = None;
        if let Some((clip, mark)) = &self.lead {
            if mark.forward != lead.sweep.from.forward {
                self.muted.clear();
            }
            if clip.ptr_eq(lead.clip) && lead.sweep.start != Start::Fresh {
                resumed = lead.sweep.resumed_from(*mark);
            }
        }
        let sweep = resumed.unwrap_or_else(|| self.change_lead(lead, recorder));
        let events = lead.clip.events();
        if sweep.crossings(events).next().is_some() {
            recorder.fire_crossed(lead.clip, sweep, lead.timing(), &self.muted);
            self.muted.retain(|&index| sweep.crossings(&events[index..=index]).next().is_none());
        }
        self.event_free = sweep.to.event_free(events);
        match &mut self.lead {
            Some((_, mark)) => *mark = sweep.to,
            None => self.lead = Some((lead.clip.clone(), sweep.to)),
        }
    }

    /// Ends the spans that are open.
    #[inline(always)]
    pub(super) fn end_open_spans(&mut self, recorder: &mut Recorder<'_>) {
        if self.lead.is_some()
            && let Some((clip, mark)) = self.lead.take()
        {
            self.muted.clear();
            Self::fire_unmatched_spans(Some((&clip, mark)), None, EventKind::End, recorder);
        }
    }

    /// Lets go of the old lead, and returns the sweep of the new.
    #[cold]
    fn change_lead(&mut self, lead: &Lead<'_>, recorder: &mut Recorder<'_>) -> Sweep {
        if lead.sweep.start == Start::Fresh {
            self.end_open_spans(recorder);
            return lead.sweep;
        }
        let sweep = Sweep::new(lead.sweep.from, lead.sweep.distance, lead.sweep.mode, Start::Continued);
        let last = self.lead.take();
        let (old, new) = (last.as_ref().map(|(clip, mark)| (clip, *mark)), (lead.clip, sweep.from));
        Self::fire_unmatched_spans(old, Some(new), EventKind::End, recorder);
        Self::fire_unmatched_spans(Some(new), old, EventKind::Begin, recorder);

        let stale = self.muted.len();
        if let (Some(space), Some((clip, mark))) = (lead.space(), old)
            && let (Some(old_laps), Some(new_laps)) = (space.laps_of(clip), space.laps_of(lead.clip))
        {
            let wraps = sweep.mode == LoopMode::Loop;
            let old = InCycle { clip, mark: Mark { forward: sweep.from.forward, ..mark }, laps: old_laps, wraps };
            self.reconcile_points(
                &old,
                &InCycle { clip: lead.clip, mark: sweep.from, laps: new_laps, wraps },
                recorder,
            );
        }
        self.muted.drain(..stale);
        sweep
    }

    /// Fires `kind` for each span that is open `here` and has no open namesake `there`. The others carry on.
    fn fire_unmatched_spans(
        here: Option<(&Clip, Mark)>,
        there: Option<(&Clip, Mark)>,
        kind: EventKind,
        recorder: &mut Recorder<'_>,
    ) {
        let Some((clip, mark)) = here else { return };
        let count =
            |mark: Mark, events, name: &str| mark.open_spans(events).filter(|(_, span)| span.name == name).count();
        for (index, span) in mark.open_spans(clip.events()) {
            let matches = there.map_or(0, |(other, mark)| count(mark, other.events(), &span.name));
            if count(mark, &clip.events()[..index], &span.name) >= matches {
                recorder.fire(clip, index, kind);
            }
        }
    }

    /// Two clips of a blend space may have the same footstep at different phases, with the playhead between them.
    /// If the old lead has fired it, the new one's is muted; if neither would, it fires now.
    fn reconcile_points(&mut self, old: &InCycle<'_>, new: &InCycle<'_>, recorder: &mut Recorder<'_>) {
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
                (false, false) => recorder.fire(new.clip, index, EventKind::Point),
                _ => {}
            }
        }
    }
}

impl Clone for EventTrack {
    fn clone(&self) -> Self {
        let mut track = Self { muted: Vec::with_capacity(self.muted.capacity()), ..Self::default() };
        track.clone_from(self);
        track
    }

    fn clone_from(&mut self, source: &Self) {
        self.lead.clone_from(&source.lead);
        self.event_free = source.event_free.clone();
        self.muted.clone_from(&source.muted);
    }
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
