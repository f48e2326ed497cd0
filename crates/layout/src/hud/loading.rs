//! Loads or hot-reloads a file, and spawns its templates.

use std::collections::HashMap;
use std::sync::Arc;

use bunraku_math::names::unknown;

use super::Hud;
use super::matching::{Matcher, Record, Value};
use crate::file::{CompiledFile, Prefab};
use crate::id::Key;
use crate::tree::Tree;
use crate::values::Values;
use crate::{Error, HudSpec, ObjectId, Part, TimelineId, Widget};

/// A timeline of a spawned template.
#[derive(Clone, Copy, Debug)]
struct Spawned {
    top: ObjectId,
    timeline: TimelineId,
    removes: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    compiled: Arc<CompiledFile>,
    /// In the file's order.
    records: Vec<(Key, Record)>,
    timelines: Vec<(String, TimelineId)>,
    spawned: Vec<Spawned>,
}

/// HUD files. These need the feature `serde`.
impl Hud {
    /// Adds the objects and timelines of a file at the top level, in the place of the file that was loaded before.
    ///
    /// Objects that both files have keep their ids, their focus, their scrolling and the children that the game gave
    /// them. Values, texts, params, paints, placements and being visible or enabled are kept if the game or the player
    /// has changed them. Timelines keep their ids and their times. Give the HUD its fonts first.
    ///
    /// # Errors
    /// If the file has a name that is not known or a value that is out of range, or is over a limit.
    #[doc(alias("reload", "hot reload"))]
    pub fn load(&mut self, file: &HudSpec) -> Result<(), Error> {
        let compiled = Arc::new(CompiledFile::new(file, self.tree.fonts.get().map(|fonts| fonts.names()))?);
        let old = std::mem::replace(&mut self.loaded.compiled, compiled.clone());
        let prefab = &compiled.objects;
        let records = std::mem::take(&mut self.loaded.records);
        self.unlink_neighbors(&old.objects, &records);
        let changed = self.changed_values(&records);

        let mut matcher = Matcher::new(&self.tree, records, prefab);
        let root = self.tree.root;
        for widget in &prefab.widgets {
            let place = &mut |tree: &mut Tree, parent, widget: &Widget| matcher.place(tree, parent, widget);
            self.controls.build(&mut self.tree, &mut self.interaction, root, widget, place);
        }
        let Matcher { old: unmatched, new: mut records, .. } = matcher;
        for (key, record) in &mut records {
            record.value = self.value_of(ObjectId(*key));
        }
        for (id, value) in changed {
            // The new file may have no such tab, or no such widget.
            self.restore(id, value).ok();
        }
        let mut unmatched: Vec<Key> = unmatched.into_keys().collect();
        unmatched.sort_unstable();
        for key in unmatched {
            self.remove(ObjectId(key));
        }

        let names = self.index_names(records.iter().map(|&(key, _)| key));
        self.link_neighbors(prefab, &names);
        self.loaded.records = records;
        self.load_timelines(prefab, &names)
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
    #[doc(alias("instantiate", "prefab"))]
    pub fn spawn(&mut self, parent: impl Into<Option<ObjectId>>, template: &str) -> Result<ObjectId, Error> {
        let compiled = self.loaded.compiled.clone();
        let Some((_, prefab)) = compiled.templates.iter().find(|(name, _)| name == template) else {
            let known = compiled.templates.iter().map(|(name, _)| name.as_str());
            return Err(Error::InFile(unknown("template", template, known)));
        };
        let top = self.add_widget(parent, &prefab.widgets[0])?;
        let names = self.index_names(self.tree.subtree(top.0));
        self.link_neighbors(prefab, &names);
        for named_timeline in &prefab.timelines {
            let timeline = self.add_timeline(named_timeline.bind(|name| names.named(name)))?;
            self.play(timeline)?;
            self.loaded.spawned.push(Spawned { top, timeline, removes: named_timeline.removes });
        }
        Ok(top)
    }

    /// Drops the timelines of spawned copies that have ended or lost their objects, and the copies that go with them.
    pub(super) fn remove_finished_spawns(&mut self) {
        let mut spawned = std::mem::take(&mut self.loaded.spawned);
        spawned.retain(|&Spawned { top, timeline, removes }| {
            let has_ended = self.player.playing(timeline).ok().is_none_or(|playing| playing.is_at_end());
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

    /// Timelines that both files have play on with their new keyframes.
    fn load_timelines(&mut self, prefab: &Prefab, names: &NameIndex) -> Result<(), Error> {
        let mut old: HashMap<String, TimelineId> = self.loaded.timelines.drain(..).collect();
        let file_values: HashMap<Key, Values> =
            self.loaded.records.iter().map(|(key, record)| (*key, Values::of(&record.object))).collect();
        for named_timeline in &prefab.timelines {
            let timeline = named_timeline.bind(|name| names.named(name));
            let id = match old.remove(&named_timeline.name).and_then(|id| Some((id, self.player.playing(id).ok()?))) {
                Some((id, playing)) => {
                    playing.replace(&mut self.tree, timeline, &file_values);
                    id
                }
                None => {
                    let id = self.add_timeline(timeline)?;
                    if named_timeline.autoplay {
                        self.play(id)?;
                    }
                    id
                }
            };
            self.loaded.timelines.push((named_timeline.name.clone(), id));
        }
        for id in old.into_values() {
            if let Some(mut playing) = self.player.timelines.remove(id.0) {
                playing.replace(&mut self.tree, Default::default(), &file_values);
            }
        }
        Ok(())
    }

    fn index_names(&self, keys: impl Iterator<Item = Key>) -> NameIndex {
        let mut names = NameIndex::default();
        for key in keys {
            if let Some(node) = self.tree.nodes.get(key)
                && let Some(name) = &node.object.name
            {
                names.0.entry(name.clone()).or_default().push(ObjectId(key));
            }
        }
        names
    }

    /// Copies of a template have the same names, so the neighbor is the nearest in the tree that has its name.
    fn link_neighbors(&mut self, prefab: &Prefab, names: &NameIndex) {
        for neighbor in &prefab.neighbors {
            for from in names.named(&neighbor.from) {
                let below = |top| names.named(&neighbor.to).find(|to| self.tree.is_within(to.0, top));
                let to = self.tree.self_and_ancestors(from.0).find_map(below);
                self.set_neighbor(from, neighbor.direction, to).ok();
            }
        }
    }

    fn unlink_neighbors(&mut self, prefab: &Prefab, records: &[(Key, Record)]) {
        for neighbor in &prefab.neighbors {
            for (key, record) in records {
                if record.object.name.as_deref() == Some(&neighbor.from) {
                    // The game may have removed the object.
                    self.set_neighbor(ObjectId(*key), neighbor.direction, None).ok();
                }
            }
        }
    }

    /// Returns the widgets' values that the game or the player has changed since the file set them.
    fn changed_values(&self, records: &[(Key, Record)]) -> Vec<(ObjectId, Value)> {
        let mut changed = Vec::new();
        for (key, record) in records {
            let id = ObjectId(*key);
            if let Some(value) = self.value_of(id)
                && Some(value) != record.value
            {
                changed.push((id, value));
            }
        }
        changed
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
struct NameIndex(HashMap<Arc<str>, Vec<ObjectId>>);

impl NameIndex {
    fn named(&self, name: &str) -> impl Iterator<Item = ObjectId> + use<'_> {
        self.0.get(name).into_iter().flatten().copied()
    }
}
