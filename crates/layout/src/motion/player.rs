use slotmap::SlotMap;

use crate::id::{Key, TimelineKey};
use crate::tree::Tree;
use crate::values::{Fields, Values};
use crate::{Error, Event, EventKind, Timeline, TimelineId, Tween, TweenId};

#[derive(Clone, Debug)]
struct RunningTween {
    id: TweenId,
    object: Key,
    tween: Tween,
    start: Values,
    elapsed: f64,
}

/// A timeline and its playhead.
#[derive(Clone, Debug)]
pub(crate) struct TimelinePlayback {
    timeline: Timeline,
    owner: u64,
    pub seconds: f64,
    /// 1 forwards, -1 in reverse, 0 paused.
    pub speed: f64,
}

/// Advances tweens, timelines and state transitions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Player {
    /// Oldest first.
    running: Vec<RunningTween>,
    pub timelines: SlotMap<TimelineKey, TimelinePlayback>,
    /// The id of the newest tween or timeline, as an owner of fields.
    last_owner: u64,
}

impl Player {
    pub(crate) fn start(&mut self, tree: &mut Tree, object: Key, tween: Tween) -> Result<TweenId, Error> {
        tween.validate()?;
        let node = tree.nodes.get_mut(object).ok_or(Error::NoSuchObject)?;
        self.last_owner += 1;
        let id = TweenId(self.last_owner);
        node.animated = true;
        node.owners.give(tween.fields(), id.0);
        let mut start = Values::of(&node.object);
        if tween.fields().has(Fields::CHARACTERS) {
            let all = node.object.text.as_ref().map_or(0, |text| text.as_str().chars().count());
            start.characters = start.characters.clamp(0.0, all as f32);
        }
        self.running.push(RunningTween { id, object, tween, start, elapsed: 0.0 });
        Ok(id)
    }

    pub(crate) fn add_timeline(&mut self, tree: &Tree, timeline: Timeline) -> Result<TimelineId, Error> {
        timeline.validate()?;
        for track in &timeline.tracks {
            tree.node(track.object)?;
        }
        self.last_owner += 1;
        Ok(TimelineId(self.timelines.insert(TimelinePlayback {
            timeline,
            owner: self.last_owner,
            seconds: 0.0,
            speed: 0.0,
        })))
    }

    pub(crate) fn playing(&mut self, id: TimelineId) -> Result<&mut TimelinePlayback, Error> {
        self.timelines.get_mut(id.0).ok_or(Error::NoSuchTimeline)
    }

    pub(crate) fn advance(&mut self, tree: &mut Tree, seconds: f64, events: &mut Vec<Event>) {
        self.running.retain_mut(|running| {
            let Some(node) = tree.nodes.get(running.object) else { return false };
            let fields = node.owners.fields_of(running.id.0);
            if fields.is_empty() {
                return false;
            }
            running.elapsed += seconds;
            let (sampled, ended) = running.tween.sample(&running.start, running.elapsed);
            write(tree, running.object, fields, &sampled);
            if ended {
                events.push(Event::new(running.object, EventKind::Finished(running.id)));
            }
            !ended
        });
        for (key, playing) in self.timelines.iter_mut().filter(|(_, playing)| playing.speed != 0.0) {
            playing.move_to(tree, playing.seconds + seconds * playing.speed);
            let has_ended = if playing.speed > 0.0 { playing.is_at_end() } else { playing.seconds <= 0.0 };
            if has_ended {
                playing.speed = 0.0;
                if let Some(first) = playing.timeline.tracks.first() {
                    events.push(Event::new(first.object, EventKind::TimelineEnded(TimelineId(key))));
                }
            }
        }
        advance_transitions(tree, seconds as f32);
    }
}

impl TimelinePlayback {
    pub(crate) fn length(&self) -> f64 {
        self.timeline.length.into()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.timeline.loop_start.is_none() && self.seconds >= self.length()
    }

    /// Takes the timeline's fields over from whatever has them, and sets them as they are at a time.
    pub(crate) fn seek(&mut self, tree: &mut Tree, seconds: f64) {
        for track in &self.timeline.tracks {
            if let Some(node) = tree.nodes.get_mut(track.object) {
                node.animated = true;
                node.owners.give(track.field, self.owner);
            }
        }
        self.move_to(tree, seconds);
    }

    /// Swaps in a reloaded timeline, and keeps the time. A field that is no longer animated goes back to its value in
    /// `base_values`.
    #[cfg(feature = "serde")]
    pub(crate) fn replace(
        &mut self,
        tree: &mut Tree,
        timeline: Timeline,
        base_values: &std::collections::HashMap<Key, Values>,
    ) {
        let was_at_end = self.is_at_end() && self.seconds > 0.0;
        let mut is_active = self.speed != 0.0;
        for track in &std::mem::replace(&mut self.timeline, timeline).tracks {
            if let Some((node, values)) = tree.nodes.get(track.object).zip(base_values.get(&track.object))
                && node.owners.fields_of(self.owner).has(track.field)
            {
                is_active = true;
                write(tree, track.object, track.field, values);
            }
        }
        if was_at_end {
            self.seconds = self.length();
        }
        if is_active {
            // New tracks take their fields, unless something else owns them or the game has changed them.
            for track in &self.timeline.tracks {
                let (Some(node), Some(base)) = (tree.nodes.get_mut(track.object), base_values.get(&track.object))
                else {
                    continue;
                };
                let is_changed = base.differences(&Values::of(&node.object)).has(track.field);
                if node.owners.is_free(track.field) && !is_changed {
                    node.animated = true;
                    node.owners.give(track.field, self.owner);
                }
            }
        }
        self.move_to(tree, self.seconds);
    }

    fn move_to(&mut self, tree: &mut Tree, seconds: f64) {
        let length = self.length();
        self.seconds = match self.timeline.loop_start.map(f64::from) {
            Some(start) if seconds >= length => start + (seconds - start) % (length - start),
            _ => seconds.clamp(0.0, length),
        };
        for track in &self.timeline.tracks {
            if tree.nodes.get(track.object).is_some_and(|node| node.owners.fields_of(self.owner).has(track.field)) {
                write(tree, track.object, track.field, &track.sample(self.seconds as f32));
            }
        }
    }
}

fn write(tree: &mut Tree, key: Key, fields: Fields, sampled: &Values) {
    let object = &mut tree.nodes[key].object;
    let old = Values::of(object);
    let new = old.with(fields, sampled);
    // Between targets near the limits of f32 the interpolation can overflow.
    if new != old && new.param.validate().is_ok() && new.fill_amount.is_finite() && !new.characters.is_nan() {
        new.write_to(object);
        tree.mark_dirty(key);
    }
}

/// Advances the transitions between states.
fn advance_transitions(tree: &mut Tree, seconds: f32) {
    let mut fading = std::mem::take(&mut tree.fading);
    fading.retain(|&key| {
        tree.mark_dirty(key);
        tree.nodes.get_mut(key).is_some_and(|node| node.transition.advance(seconds, node.object.states.as_ref()))
    });
    tree.fading = fading;
}
