//! Loads a file over the one before it.
//!
//! An object of the new file takes the place of the old one that has the same parent, name and kind, or failing that
//! the same name alone; so ids, the focus and scrolling carry on. Of that object, what the game or the player has
//! changed since the old file set it is kept, and the rest follows the new file.

use std::collections::HashMap;
use std::iter::successors;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use bunraku_math::names::unknown;

use super::Hud;
use crate::file::{Blueprint, Sheet};
use crate::id::Key;
use crate::tree::Tree;
use crate::values::Values;
use crate::widget::Role;
use crate::{Error, HudSpec, Object, ObjectId, Part, TimelineId, Widget};

/// What makes two objects of two files the same, together with where they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    name: Option<Arc<str>>,
    role: Discriminant<Role>,
    part: Option<Part>,
}

/// A widget's value.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    On(bool),
    Number(f32),
    Page(ObjectId),
    Rows(usize),
}

/// An object as the file made it.
#[derive(Clone, Debug)]
struct Record {
    identity: Identity,
    parent: Key,
    object: Object,
    value: Option<Value>,
}

/// A timeline of a spawned template.
#[derive(Clone, Copy, Debug)]
struct Spawned {
    top: ObjectId,
    timeline: TimelineId,
    removes: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    blueprint: Arc<Blueprint>,
    /// In the file's order.
    records: Vec<(Key, Record)>,
    timelines: Vec<(String, TimelineId)>,
    spawned: Vec<Spawned>,
}

/// Puts the objects of a new file in the tree, in the old file's nodes where it can.
#[derive(Default)]
struct Matcher<'a> {
    /// Those that nothing has taken the place of yet.
    old: HashMap<Key, Record>,
    /// The old nodes under each parent, last first.
    by_place: HashMap<(Key, Identity), Vec<Key>>,
    by_name: HashMap<Identity, Key>,
    census: HashMap<&'a str, usize>,
    /// The latest child that each node has been given.
    latest: HashMap<Key, Key>,
    new: Vec<(Key, Record)>,
}

impl<'a> Matcher<'a> {
    fn new(tree: &Tree, records: Vec<(Key, Record)>, sheet: &'a Sheet) -> Self {
        let mut matcher = Self { census: sheet.census(), ..Self::default() };
        for (key, record) in records.into_iter().rev().filter(|&(key, _)| tree.nodes.contains_key(key)) {
            matcher.by_place.entry((record.parent, record.identity.clone())).or_default().push(key);
            matcher.by_name.insert(record.identity.clone(), key);
            matcher.old.insert(key, record);
        }
        matcher
    }

    fn claim(&mut self, parent: Key, identity: &Identity) -> Option<(Key, Record)> {
        let is_unique = identity.name.as_deref().is_some_and(|name| self.census.get(name) == Some(&1));
        let in_place = self.by_place.get_mut(&(parent, identity.clone())).and_then(Vec::pop);
        self.old.remove_entry(&in_place.or(self.by_name.get(identity).copied().filter(|_| is_unique))?)
    }

    fn place(&mut self, tree: &mut Tree, parent: Key, widget: &Widget) -> Key {
        let Widget { object, role, part, .. } = widget;
        let identity = Identity { name: object.name.clone(), role: discriminant(role), part: *part };
        let claimed = self.claim(parent, &identity);
        // The first goes where the old file's first was, so that the game's own children stay on their side of them.
        let next = match self.latest.get(&parent) {
            Some(&previous) => tree.nodes[previous].links.next,
            None => {
                let own = claimed.as_ref().map(|&(key, _)| key);
                tree.children(parent).find(|&child| Some(child) == own || self.old.contains_key(&child))
            }
        };
        let (key, needs_moving, is_moved_by_game) = match claimed {
            Some((key, old)) => {
                tree.replace(key, merge(&old.object, &tree.nodes[key].object, object));
                let is_in_order = successors(next, |&sibling| tree.nodes[sibling].links.next).any(|later| later == key);
                (key, !is_in_order, tree.parent(key) != Some(old.parent))
            }
            None => (tree.add(parent, object.clone()), true, false),
        };
        // The game may have put the parent inside this object, which then stays where it is.
        if !is_moved_by_game && (!needs_moving || tree.reattach(key, parent, next).is_ok()) {
            self.latest.insert(parent, key);
        }
        self.new.push((key, Record { identity, parent, object: object.clone(), value: None }));
        key
    }
}

/// Returns the new file's object, with what has been changed in the old file's.
fn merge(old: &Object, live: &Object, new: &Object) -> Object {
    fn pick<T: PartialEq>(old: T, live: T, new: T) -> T {
        if live == old { new } else { live }
    }
    let mut merged = new.clone();
    Values::of(new).with(Values::of(old).differences(&Values::of(live)), &Values::of(live)).write_to(&mut merged);
    merged.visible = pick(old.visible, live.visible, new.visible);
    merged.enabled = pick(old.enabled, live.enabled, new.enabled);
    merged.paint = pick(old.paint, live.paint, new.paint);
    merged.placement = pick(old.placement, live.placement, new.placement);
    if let Some((words, styled)) = live.text.as_ref().zip(new.text.as_ref()).filter(|_| live.text != old.text) {
        merged.text = Some(words.clone().with_style(styled.style().clone()));
    }
    merged
}

/// HUD files. These need the feature `serde`.
impl Hud {
    /// Adds the objects and timelines of a file at the top level, in the place of the file that was loaded before.
    ///
    /// Objects that both files have keep their ids, their focus, their scrolling and the children that the game gave
    /// them. Values, words, params, paints, placements and being visible or enabled are kept if the game or the player
    /// has changed them. Timelines keep their ids and their times. Give the HUD its fonts first.
    ///
    /// # Errors
    /// If the file has a name that is not known or a value that is out of range, or is over a limit.
    #[doc(alias = "reload")]
    pub fn load(&mut self, file: &HudSpec) -> Result<(), Error> {
        let blueprint = Arc::new(Blueprint::new(file, self.tree.fonts.get().map(|fonts| fonts.names()))?);
        let (old, sheet) = (std::mem::replace(&mut self.loaded.blueprint, blueprint.clone()), &blueprint.objects);
        let records = std::mem::take(&mut self.loaded.records);
        for neighbour in &old.objects.neighbours {
            for (key, _) in records.iter().filter(|(_, record)| record.object.name.as_deref() == Some(&neighbour.from))
            {
                self.set_neighbour(ObjectId(*key), neighbour.direction, None).ok();
            }
        }
        let changed = records.iter().filter_map(|(key, record)| {
            Some((ObjectId(*key), self.value_of(ObjectId(*key)).filter(|&value| Some(value) != record.value)?))
        });
        let changed: Vec<_> = changed.collect();

        let (mut matcher, root) = (Matcher::new(&self.tree, records, sheet), self.tree.root);
        for widget in &sheet.widgets {
            let place = &mut |tree: &mut Tree, parent, widget: &Widget| matcher.place(tree, parent, widget);
            self.controls.build(&mut self.tree, &mut self.interaction, root, widget, place);
        }
        let Matcher { old: left_over, new: mut records, .. } = matcher;
        for (key, record) in &mut records {
            record.value = self.value_of(ObjectId(*key));
        }
        for (id, value) in changed {
            // The new file may have no such tab, or no such widget.
            self.restore(id, value).ok();
        }
        let mut left_over: Vec<Key> = left_over.into_keys().collect();
        left_over.sort_unstable();
        left_over.into_iter().for_each(|key| drop(self.remove(ObjectId(key))));

        let cast = self.cast_of(records.iter().map(|&(key, _)| key));
        self.link_neighbours(sheet, &cast);
        self.loaded.records = records;
        self.load_timelines(sheet, &cast)
    }

    /// Returns the timeline that has a name in the loaded file.
    ///
    /// # Errors
    /// If there is none. The error gives the nearest name.
    pub fn timeline(&self, name: &str) -> Result<TimelineId, Error> {
        let found = self.timelines().find(|&(known, _)| known == name).map(|(_, id)| id);
        found.ok_or_else(|| Error::InFile(unknown("timeline", name, self.timelines().map(|(known, _)| known))))
    }

    /// As [`find`](Self::find), for an object that has to be there.
    ///
    /// # Errors
    /// If there is none. The error gives the nearest name.
    pub fn named(&self, name: &str) -> Result<ObjectId, Error> {
        let known = self.tree.subtree(self.tree.root).filter_map(|key| self.tree.nodes[key].object.name.as_deref());
        self.find(name).ok_or_else(|| Error::InFile(unknown("object", name, known)))
    }

    /// Returns the timelines of the loaded file with their names, except those of templates.
    pub fn timelines(&self) -> impl Iterator<Item = (&str, TimelineId)> {
        self.loaded.timelines.iter().map(|(name, id)| (name.as_str(), *id))
    }

    /// Adds a copy of one of the loaded file's templates as the last child of `parent`, and plays the template's
    /// timelines on it. Loading a file later leaves the copy as it is.
    ///
    /// # Errors
    /// If the parent has been removed, or there is no such template.
    #[doc(alias = "instantiate")]
    pub fn spawn(&mut self, parent: impl Into<Option<ObjectId>>, template: &str) -> Result<ObjectId, Error> {
        let blueprint = self.loaded.blueprint.clone();
        let Some((_, sheet)) = blueprint.templates.iter().find(|(name, _)| name == template) else {
            let known = blueprint.templates.iter().map(|(name, _)| name.as_str());
            return Err(Error::InFile(unknown("template", template, known)));
        };
        let top = self.add_widget(parent, &sheet.widgets[0])?;
        let cast = self.cast_of(self.tree.subtree(top.0));
        self.link_neighbours(sheet, &cast);
        for script in &sheet.scripts {
            let timeline = self.add_timeline(script.cast(|name| cast.named(name)))?;
            self.play(timeline)?;
            self.loaded.spawned.push(Spawned { top, timeline, removes: script.removes });
        }
        Ok(top)
    }

    /// Drops the timelines of spawned copies that have ended or lost their objects, and the copies that go with them.
    pub(super) fn sweep_spawned(&mut self) {
        let mut spawned = std::mem::take(&mut self.loaded.spawned);
        spawned.retain(|&Spawned { top, timeline, removes }| {
            let has_ended = self.tweens.playing(timeline).ok().is_none_or(|playing| playing.is_at_end());
            if has_ended && removes {
                self.remove(top);
            }
            let goes_on = !has_ended && self.object(top).is_some();
            if !goes_on {
                self.remove_timeline(timeline);
            }
            goes_on
        });
        self.loaded.spawned = spawned;
    }

    fn load_timelines(&mut self, sheet: &Sheet, cast: &Cast) -> Result<(), Error> {
        let mut old: HashMap<String, TimelineId> = self.loaded.timelines.drain(..).collect();
        let written: HashMap<Key, Values> =
            self.loaded.records.iter().map(|(key, record)| (*key, Values::of(&record.object))).collect();
        for script in &sheet.scripts {
            let timeline = script.cast(|name| cast.named(name));
            let id = match old.remove(&script.name).and_then(|id| Some((id, self.tweens.playing(id).ok()?))) {
                Some((id, playing)) => {
                    playing.replace(&mut self.tree, timeline, &written);
                    id
                }
                None => {
                    let id = self.add_timeline(timeline)?;
                    if script.autoplay {
                        self.play(id)?;
                    }
                    id
                }
            };
            self.loaded.timelines.push((script.name.clone(), id));
        }
        for id in old.into_values() {
            if let Some(mut playing) = self.tweens.timelines.remove(id.0) {
                playing.replace(&mut self.tree, Default::default(), &written);
            }
        }
        Ok(())
    }

    fn cast_of(&self, keys: impl Iterator<Item = Key>) -> Cast {
        let mut cast = Cast::default();
        for (key, name) in keys.filter_map(|key| Some((key, self.tree.nodes.get(key)?.object.name.clone()?))) {
            cast.0.entry(name).or_default().push(ObjectId(key));
        }
        cast
    }

    /// Copies of a template have the same names, so the neighbour is the nearest in the tree that has its name.
    fn link_neighbours(&mut self, sheet: &Sheet, cast: &Cast) {
        for neighbour in &sheet.neighbours {
            for from in cast.named(&neighbour.from) {
                let below = |top| cast.named(&neighbour.to).find(|to| self.tree.is_within(to.0, top));
                let to = self.tree.upwards(from.0).find_map(below);
                self.set_neighbour(from, neighbour.direction, to).ok();
            }
        }
    }

    fn value_of(&self, id: ObjectId) -> Option<Value> {
        let page = self.tab(id).and_then(|index| self.parts(id, Part::Page).nth(index));
        (self.is_on(id).map(Value::On))
            .or(self.value(id).map(Value::Number))
            .or(self.row_count(id).map(Value::Rows))
            .or(page.map(Value::Page))
    }

    fn restore(&mut self, id: ObjectId, value: Value) -> Result<(), Error> {
        match value {
            Value::On(is_on) => self.set_on(id, is_on),
            Value::Number(number) => self.set_value(id, number),
            Value::Rows(count) => self.set_row_count(id, count),
            Value::Page(page) => {
                let index = self.parts(id, Part::Page).position(|other| other == page);
                self.set_tab(id, index.ok_or(Error::NoSuchObject)?)
            }
        }
    }
}

/// The objects that have each name.
#[derive(Default)]
struct Cast(HashMap<Arc<str>, Vec<ObjectId>>);

impl Cast {
    fn named(&self, name: &str) -> impl Iterator<Item = ObjectId> + use<'_> {
        self.0.get(name).into_iter().flatten().copied()
    }
}
