//! The events of the last update. Laps are not gone through until their events are asked for.

use std::ops::Range;

use smallvec::SmallVec;

use super::player::Timing;
use super::sweep::Sweep;
use crate::{Clip, Error, Layer, LoopMode};

/// Which part of an [`Event`](crate::Event) was passed.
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

/// Room is kept for each layer to change its clip this often in one update.
const CHANGES: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct EventLog {
    /// Those of each layer are in order of time.
    records: Vec<Record>,
    muted: Vec<usize>,
    /// Whether this stands in for a log that is being gone through, and no update has come since.
    is_lent: bool,
    /// What the next update starts with.
    carried: Vec<Record>,
}

#[derive(Clone, Debug)]
struct Record {
    layer: usize,
    /// The ticks of the update that had passed.
    tick: i64,
    clip: Clip,
    fired: Fired,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate in a frame")]
enum Fired {
    One(usize, EventKind),
    /// All that is crossed, but for the first crossing of the events in this part of `muted`.
    Crossed {
        sweep: Sweep,
        timing: Timing,
        muted: Range<usize>,
    },
}

/// Writes to the log for one layer, at one tick of an update.
pub(super) struct Recorder<'a> {
    pub(super) log: &'a mut EventLog,
    pub(super) layer: usize,
    pub(super) tick: i64,
}

impl Recorder<'_> {
    pub(super) fn fire(&mut self, clip: &Clip, index: usize, kind: EventKind) {
        self.push(clip, Fired::One(index, kind));
    }

    pub(super) fn fire_crossed(&mut self, clip: &Clip, sweep: Sweep, timing: Timing, muted: &[usize]) {
        let first = self.log.muted.len();
        self.log.muted.extend_from_slice(muted);
        self.push(clip, Fired::Crossed { sweep, timing, muted: first..first + muted.len() });
    }

    fn push(&mut self, clip: &Clip, fired: Fired) {
        self.log.records.push(Record { layer: self.layer, tick: self.tick, clip: clip.clone(), fired });
    }
}

impl EventLog {
    /// Makes room for layers that play clips of up to this many events.
    pub(super) fn reserve(&mut self, events: usize, layers: usize) {
        let room = if events == 0 { 0 } else { layers * (2 * events + 2 * CHANGES) };
        self.records.reserve(room.saturating_sub(self.records.len()));
        self.muted.reserve(room.saturating_sub(self.muted.len()));
    }

    #[inline(always)]
    pub(super) fn begin_update(&mut self) {
        self.is_lent = false;
        if !(self.is_empty() && self.carried.is_empty()) {
            self.records.clear();
            self.muted.clear();
            self.records.append(&mut self.carried);
        }
    }

    /// Has the next update end the open spans of a layer that is taken away.
    pub(crate) fn end_spans_of(&mut self, layer: &Layer, index: usize) {
        let mut ends = Self::default();
        layer.events.clone().fall_silent(&mut Recorder { log: &mut ends, layer: index, tick: 0 });
        self.carried.append(&mut ends.records);
    }

    #[cfg(feature = "serde")]
    pub(super) fn forget_all(&mut self) {
        self.carried.clear();
        self.begin_update();
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Takes the log out of its owner while `act` goes through it.
    #[inline]
    pub(crate) fn lend<T>(
        owner: &mut T,
        log_of: impl Fn(&mut T) -> &mut Self,
        mut act: impl FnMut(&mut T, FiredEvent<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if log_of(owner).is_empty() {
            return Ok(());
        }
        let carried = std::mem::take(&mut log_of(owner).carried);
        let log = std::mem::replace(log_of(owner), Self { is_lent: true, carried, ..Self::default() });
        let acted = log.events().try_for_each(|event| act(owner, event));
        if log_of(owner).is_lent {
            let carried = std::mem::take(&mut log_of(owner).carried);
            *log_of(owner) = Self { carried, ..log };
        }
        acted
    }

    /// Returns the events of all layers in order of time, the lower layer first where that is equal.
    #[inline]
    pub(crate) fn events(&self) -> impl Iterator<Item = FiredEvent<'_>> {
        // Most updates fire nothing, and then the queues are never made.
        let mut queues: Option<SmallVec<[_; 8]>> = None;
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let queues = queues.get_or_insert_with(|| {
                let layers = || self.records.iter().map(|record| record.layer);
                let firing = (0..=layers().max().unwrap_or(0)).filter(|&layer| layers().any(|other| other == layer));
                let is_timed = firing.clone().count() > 1;
                firing.map(|layer| self.of_layer(layer, is_timed).peekable()).collect()
            });
            let heads = queues.iter_mut().filter_map(|queue| Some((queue.peek()?.0, queue)));
            heads.min_by_key(|(moment, _)| *moment)?.1.next().map(|(_, event)| event)
        })
    }

    /// Returns a layer's events, each with its moment if `is_timed`.
    fn of_layer(&self, layer: usize, is_timed: bool) -> impl Iterator<Item = (Moment, FiredEvent<'_>)> {
        self.records.iter().filter(move |record| record.layer == layer).flat_map(move |record| {
            let (one, crossed) = match &record.fired {
                &Fired::One(index, kind) => (Some((0, index, kind)), None),
                Fired::Crossed { sweep, timing, muted } => (None, Some((sweep, timing, &self.muted[muted.clone()]))),
            };
            let (clip, events) = (&record.clip, record.clip.events());
            let crossed = crossed.map(|(sweep, timing, muted)| {
                // A ping-pong crosses a point again as soon as it has turned.
                let first_pass =
                    sweep.from.length - if sweep.mode == LoopMode::Loop { 0 } else { sweep.from.progress() };
                let heard =
                    sweep.crossings(events).filter(move |at| at.distance > first_pass || !muted.contains(&at.index));
                heard.map(move |at| (if is_timed { timing.tick_at(at.distance) } else { 0 }, at.index, at.kind))
            });
            one.into_iter().chain(crossed.into_iter().flatten()).map(move |(ticks, index, kind)| {
                ((record.tick + ticks, ticks == 0), FiredEvent { name: &events[index].name, kind, clip, index, layer })
            })
        })
    }
}

/// A tick of the update, and whether the event came of starting there. That is after all that came of arriving there,
/// as it is when one update ends at the tick and another begins.
type Moment = (i64, bool);

impl Clone for EventLog {
    fn clone(&self) -> Self {
        let (records, muted) = (Vec::with_capacity(self.records.capacity()), Vec::with_capacity(self.muted.capacity()));
        let mut log = Self { records, muted, ..Self::default() };
        log.clone_from(self);
        log
    }

    fn clone_from(&mut self, source: &Self) {
        self.is_lent = false;
        self.records.clone_from(&source.records);
        self.muted.clone_from(&source.muted);
        self.carried.clone_from(&source.carried);
    }
}
