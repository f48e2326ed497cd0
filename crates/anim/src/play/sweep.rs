//! The path that one step takes through a motion, in ticks, and the events on it.
//!
//! A sweep is a run of *passes*, each one way between two wraps or turns. Its crossings are not stored: each is found
//! as the least, by distance, that comes after the one before.

use std::ops::Range;

use super::{EventKind, ticks};
use crate::{Event, LoopMode};

/// A place in a motion, and the way that playback faces there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mark {
    pub(super) position: i64,
    pub(super) length: i64,
    pub(super) forward: bool,
}

impl Mark {
    /// Checks a mark that was loaded.
    #[cfg(feature = "serde")]
    pub(super) fn is_valid(self) -> bool {
        (0..=self.length).contains(&self.position) && self.length <= ticks::MAX
    }

    /// Turns a position into its distance from the end that is behind, and back.
    #[inline]
    pub(super) fn along(&self, position: i64) -> i64 {
        if self.forward { position } else { self.length - position }
    }

    #[inline]
    pub(super) fn progress(&self) -> i64 {
        self.along(self.position)
    }

    /// Returns the progress at which an event is entered and left, or `None` if it lies outside the motion.
    pub(super) fn edges(&self, event: &Event) -> Option<(i64, i64)> {
        let start = (event.time >= 0.0).then(|| ticks::from_time(event.time)).filter(|&start| start <= self.length)?;
        let end = event.end.map_or(start, |end| ticks::from_time(end).clamp(start, self.length));
        Some(if self.forward { (start, end) } else { (self.along(end), self.along(start)) })
    }

    /// Returns the positions from this one on that can be reached without meeting an event or an end.
    pub(super) fn event_free(&self, events: &[Event]) -> Range<i64> {
        let edges = events.iter().filter_map(|event| self.edges(event)).flat_map(<[i64; 2]>::from);
        let next = edges.filter(|&edge| edge > self.progress()).fold(self.length, i64::min);
        if self.forward { self.position..next } else { self.along(next) + 1..self.position + 1 }
    }

    /// Returns the spans that have begun and not ended on arriving here.
    pub(super) fn open_spans(self, events: &[Event]) -> impl Iterator<Item = (usize, &Event)> + Clone {
        let is_open = move |(enter, leave)| (enter..leave).contains(&self.progress());
        events.iter().enumerate().filter(move |(_, event)| self.edges(event).is_some_and(is_open))
    }
}

/// What came before a sweep, which decides the events at its very start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    /// Nothing, or a seek: points there fire, and spans around it begin.
    Fresh,
    /// A sweep the other way: points there have fired, but the edge of a span is crossed again.
    Turned,
    /// A sweep the same way, which has fired all that is there.
    Continued,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sweep {
    pub(super) from: Mark,
    pub(super) to: Mark,
    pub(super) distance: i64,
    /// How often it wraps or turns round. Reaching an end exactly counts.
    pub(super) turns: i64,
    pub(super) mode: LoopMode,
    pub(super) start: Start,
}

/// An edge of an event that a sweep passes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub(super) index: usize,
    pub(super) kind: EventKind,
    /// From the start of the sweep.
    pub(super) distance: i64,
}

/// How far the crossings of a sweep have been gone through.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pass: i64,
    last: Option<Order>,
}

impl Sweep {
    #[inline]
    pub(super) fn new(from: Mark, distance: i64, mode: LoopMode, start: Start) -> Self {
        let reach = from.progress() + distance;
        let is_still = distance == 0 && start == Start::Continued;
        if reach < from.length || mode == LoopMode::Once || from.length == 0 || is_still {
            let reach = reach.min(from.length);
            let to = Mark { position: from.along(reach), ..from };
            return Self { from, to, distance: reach - from.progress(), turns: 0, mode, start };
        }
        let turns = reach / from.length;
        let facing = Self::facing(from, mode, turns);
        let to = Mark { position: facing.along(reach % from.length), ..facing };
        Self { from, to, distance, turns, mode, start }
    }

    #[inline]
    fn facing(from: Mark, mode: LoopMode, turns: i64) -> Mark {
        Mark { forward: from.forward != (mode == LoopMode::PingPong && turns % 2 == 1), ..from }
    }

    /// Returns the sweep as it goes on from `last`, or `None` if it starts somewhere else.
    ///
    /// New weights in a blend space can move a clip by a rounding error, which must not skip or repeat an event.
    pub(super) fn resumed_from(&self, last: Mark) -> Option<Self> {
        // A microsecond.
        const ROUNDING: i64 = ticks::PER_SECOND / 1_000_000;
        let from = Mark { position: last.position, ..self.from };
        let mut gap = self.from.progress() - from.progress();
        if self.mode == LoopMode::Loop && 2 * gap.abs() > from.length {
            gap -= gap.signum() * from.length;
        }
        let start = if last.forward == from.forward { Start::Continued } else { Start::Turned };
        (last.length == from.length && gap.abs() <= ROUNDING)
            .then(|| Self::new(from, (self.distance + gap).clamp(0, ticks::MAX), self.mode, start))
    }

    /// Returns what is passed, in order. Each item costs a look at every event, however many laps there are.
    pub(super) fn crossings(self, events: &[Event]) -> impl Iterator<Item = Crossing> + Clone {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || self.next_crossing(events, &mut cursor))
    }

    pub(super) fn next_crossing(&self, events: &[Event], cursor: &mut Cursor) -> Option<Crossing> {
        loop {
            if let Some((order, crossing)) = self.next_in_pass(events, cursor.pass, cursor.last) {
                cursor.last = Some(order);
                return Some(crossing);
            }
            if cursor.pass == self.turns || events.iter().all(|event| self.from.edges(event).is_none()) {
                return None;
            }
            *cursor = Cursor { pass: cursor.pass + 1, last: None };
        }
    }

    /// A pass runs one way, between two turns.
    fn next_in_pass(&self, events: &[Event], pass: i64, last: Option<Order>) -> Option<(Order, Crossing)> {
        let facing = Self::facing(self.from, self.mode, pass);
        let origin = pass * facing.length - self.from.progress();
        let mut next: Option<(Order, Crossing)> = None;
        for (index, event) in events.iter().enumerate() {
            let Some((enter, leave)) = facing.edges(event) else { continue };
            let tie_break = if facing.forward { index } else { events.len() - index };
            let mut offer = |kind, distance, rank| {
                let order = (distance, rank, tie_break);
                if distance <= self.distance && Some(order) > last && next.is_none_or(|(best, _)| order < best) {
                    next = Some((order, Crossing { index, kind, distance }));
                }
            };
            if enter < leave {
                let [begin, end] = self.span_edges(pass, origin + enter, origin + leave);
                if let Some(distance) = begin {
                    offer(EventKind::Begin, distance, Rank::Enter);
                }
                if let Some(distance) = end {
                    offer(EventKind::End, distance, Rank::Leave);
                }
            } else if self.meets_instant(pass, enter, origin + enter) {
                if event.end.is_none() {
                    offer(EventKind::Point, origin + enter, Rank::Enter);
                } else {
                    offer(EventKind::Begin, origin + enter, Rank::Enter);
                    offer(EventKind::End, origin + enter, Rank::LeaveAtOnce);
                }
            }
        }
        next
    }

    /// Returns the distances at which a span begins and ends, for those of its edges that are not behind.
    fn span_edges(&self, pass: i64, enter: i64, leave: i64) -> [Option<i64>; 2] {
        match self.start {
            Start::Fresh if pass == 0 => [enter.max(0), leave].map(|edge| (leave > 0).then_some(edge)),
            Start::Continued if pass == 0 => [enter, leave].map(|edge| (edge > 0).then_some(edge)),
            _ => [enter, leave].map(|edge| (edge >= 0).then_some(edge)),
        }
    }

    /// Returns whether an event of no length fires. At a ping-pong's turn it fires on arriving, and not on leaving.
    fn meets_instant(&self, pass: i64, progress: i64, distance: i64) -> bool {
        let is_rebound = self.mode == LoopMode::PingPong && pass > 0 && progress == 0;
        let is_new = self.start == Start::Fresh || (self.start == Start::Continued && pass > 0);
        !is_rebound && (distance > 0 || (distance == 0 && is_new))
    }
}

/// By distance, then rank, then the event's index, counted from the end when playing backwards.
type Order = (i64, Rank, usize);

/// At one instant, what was open ends before anything begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Leave,
    Enter,
    LeaveAtOnce,
}
