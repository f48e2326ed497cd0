//! The events of the last update.
//!
//! The log holds sweeps rather than events, so an update costs the same however many laps it makes. Reading merges
//! the layers by time, with one `Head` for each.

use std::ops::Range;

use smallvec::SmallVec;

use super::EventKind;
use super::player::Timing;
use super::sweep::{Crossing, Cursor, Sweep};
use crate::{Clip, Error, LoopMode};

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
    /// Whether this stands in for a log that is being read, and no update has come since.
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
        let room = if events == 0 || self.is_lent { 0 } else { layers * (2 * events + 2 * CHANGES) };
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

    /// Has the next update begin with what `fire` records for a layer.
    pub(super) fn fire_next_update(&mut self, layer: usize, fire: impl FnOnce(&mut Recorder<'_>)) {
        let mut ends = Self::default();
        fire(&mut Recorder { log: &mut ends, layer, tick: 0 });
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
        Events { log: self, heads: Heads::new(), is_timed: None }
    }

    /// Returns whether several layers have records, so that their events need moments to be put in order.
    fn list_heads(&self, heads: &mut Heads) -> bool {
        let layers = || self.records.iter().map(|record| record.layer);
        let firing = (0..=layers().max().unwrap_or(0)).filter(|&layer| layers().any(|other| other == layer));
        let is_timed = firing.clone().count() > 1;
        heads.extend(firing.filter_map(|layer| self.head(layer, 0, Cursor::default(), is_timed)));
        is_timed
    }

    fn take_first(&self, heads: &mut Heads, is_timed: bool) -> Option<FiredEvent<'_>> {
        let first = (0..heads.len()).min_by_key(|&head| heads[head].moment)?;
        let Head { record, cursor, index, kind, .. } = heads[first];
        let Record { layer, ref clip, ref fired, .. } = self.records[record];
        let next = match fired {
            Fired::One(..) => self.head(layer, record + 1, Cursor::default(), is_timed),
            Fired::Crossed { .. } => self.head(layer, record, cursor, is_timed),
        };
        match next {
            Some(next) => heads[first] = next,
            None => _ = heads.remove(first),
        }
        Some(FiredEvent { name: &clip.events()[index].name, kind, clip, index, layer })
    }

    /// Returns a layer's next event, from a place in the record `first` on.
    fn head(&self, layer: usize, first: usize, mut cursor: Cursor, is_timed: bool) -> Option<Head> {
        for (record, own) in self.records.iter().enumerate().skip(first).filter(|(_, own)| own.layer == layer) {
            let (sweep, timing, muted) = match &own.fired {
                &Fired::One(index, kind) => {
                    return Some(Head { record, cursor, moment: (own.tick, true), index, kind });
                }
                Fired::Crossed { sweep, timing, muted } => (sweep, timing, &self.muted[muted.clone()]),
            };
            // A ping-pong crosses a point again as soon as it has turned.
            let first_pass = sweep.from.length - if sweep.mode == LoopMode::Loop { 0 } else { sweep.from.progress() };
            while let Some(Crossing { index, kind, distance }) = sweep.next_crossing(own.clip.events(), &mut cursor) {
                if distance > first_pass || !muted.contains(&index) {
                    let ticks = if is_timed { timing.tick_at(distance) } else { 0 };
                    return Some(Head { record, cursor, moment: (own.tick + ticks, ticks == 0), index, kind });
                }
            }
            cursor = Cursor::default();
        }
        None
    }
}

struct Events<'a> {
    log: &'a EventLog,
    heads: Heads,
    /// `None` until the heads are listed, which for most updates they never are.
    is_timed: Option<bool>,
}

impl<'a> Iterator for Events<'a> {
    type Item = FiredEvent<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<FiredEvent<'a>> {
        if self.log.is_empty() {
            return None;
        }
        let is_timed = *self.is_timed.get_or_insert_with(|| self.log.list_heads(&mut self.heads));
        self.log.take_first(&mut self.heads, is_timed)
    }
}

/// The next event of one layer, and the place from which to look for the one after.
#[derive(Clone, Copy)]
struct Head {
    record: usize,
    cursor: Cursor,
    moment: Moment,
    index: usize,
    kind: EventKind,
}

/// One for each layer that has events left, lowest first.
type Heads = SmallVec<[Head; 8]>;

/// A tick of the update, and whether the event fired on starting from that tick. Those sort after the events that fired
/// on arriving at it, just as they would if one update ended there and another began.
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
