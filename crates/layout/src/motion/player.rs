use super::values::{Fields, Values};
use crate::tree::{Key, Tree};
use crate::{Error, Event, EventKind, Tween};

/// Names one run of a tween, to know its [`Finished`](EventKind::Finished) event by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TweenId(u64);

/// Which tween may write each field of an object. Interrupting a tween is taking its fields away.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Owners([u64; Fields::COUNT]);

/// No tween has this number.
const NOBODY: u64 = 0;

impl Owners {
    #[inline]
    pub(crate) fn release(&mut self, fields: Fields) {
        self.give(fields, NOBODY);
    }

    #[inline]
    fn give(&mut self, fields: Fields, tween: u64) {
        for index in (0..Fields::COUNT).filter(|&index| fields.has(Fields::single(index))) {
            self.0[index] = tween;
        }
    }

    fn fields_of(&self, tween: u64) -> Fields {
        (0..Fields::COUNT)
            .fold(Fields::NONE, |fields, index| fields | Fields::single(index).only_if(self.0[index] == tween))
    }
}

#[derive(Clone, Debug)]
struct Running {
    id: TweenId,
    object: Key,
    tween: Tween,
    start: Values,
    elapsed: f64,
}

/// The tweens that are running, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Player {
    running: Vec<Running>,
    started: u64,
}

impl Player {
    pub(crate) fn start(&mut self, tree: &mut Tree, object: Key, tween: Tween) -> Result<TweenId, Error> {
        tween.validate()?;
        let node = tree.nodes.get_mut(object).ok_or(Error::NoSuchObject)?;
        self.started += 1;
        let id = TweenId(self.started);
        node.animated = true;
        node.owners.give(tween.fields(), id.0);
        self.running.push(Running { id, object, tween, start: Values::of(&node.object), elapsed: 0.0 });
        Ok(id)
    }

    pub(crate) fn advance(&mut self, tree: &mut Tree, seconds: f64, events: &mut Vec<Event>) {
        self.running.retain_mut(|running| {
            let Some(node) = tree.nodes.get_mut(running.object) else { return false };
            let fields = node.owners.fields_of(running.id.0);
            if fields.is_empty() {
                return false;
            }
            running.elapsed += seconds;
            let (sampled, ended) = running.tween.sample(&running.start, running.elapsed);
            let old = Values::of(&node.object);
            let new = old.with(fields, &sampled);
            // Between targets near the limits of f32 the way can overflow.
            if new != old && new.param.validate().is_ok() && new.fill_amount.is_finite() {
                new.write_to(&mut node.object);
                tree.mark(running.object);
            }
            if ended {
                events.push(Event::new(running.object, EventKind::Finished(running.id)));
            }
            !ended
        });
    }
}
