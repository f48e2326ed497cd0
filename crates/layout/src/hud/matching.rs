//! Reconciles the objects of a reloaded file with those of its last version.
//!
//! An object of the new file takes the place of the old one that has the same parent, name and kind, or failing that
//! the same name alone; so ids, the focus and scrolling carry on. Of that object, what the game or the player has
//! changed since the old file set it is kept, and the rest follows the new file.

use std::collections::HashMap;
use std::iter::successors;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use crate::file::Prefab;
use crate::id::Key;
use crate::tree::Tree;
use crate::values::Values;
use crate::widget::Role;
use crate::{Object, ObjectId, Part, Widget};

/// What makes two objects of two files the same, together with where they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    name: Option<Arc<str>>,
    role: Discriminant<Role>,
    part: Option<Part>,
}

/// A widget's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    On(bool),
    Number(f32),
    Page(ObjectId),
    Rows(usize),
}

/// An object as the file made it.
#[derive(Clone, Debug)]
pub(super) struct Record {
    identity: Identity,
    parent: Key,
    pub object: Object,
    pub value: Option<Value>,
}

/// Puts the objects of a new file in the tree, in the old file's nodes where it can.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    /// The old objects that have not been matched yet.
    pub old: HashMap<Key, Record>,
    /// The old nodes under each parent, last first.
    by_parent: HashMap<(Key, Identity), Vec<Key>>,
    by_name: HashMap<Identity, Key>,
    /// How many objects of the new file have each name.
    name_counts: HashMap<&'a str, usize>,
    /// The child that was last placed under each node.
    last_placed: HashMap<Key, Key>,
    pub new: Vec<(Key, Record)>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(tree: &Tree, records: Vec<(Key, Record)>, prefab: &'a Prefab) -> Self {
        let mut matcher = Self { name_counts: prefab.name_counts(), ..Self::default() };
        for (key, record) in records.into_iter().rev().filter(|&(key, _)| tree.nodes.contains_key(key)) {
            matcher.by_parent.entry((record.parent, record.identity.clone())).or_default().push(key);
            matcher.by_name.insert(record.identity.clone(), key);
            matcher.old.insert(key, record);
        }
        matcher
    }

    /// Takes the old object that a new one matches, if there is one.
    fn take_match(&mut self, parent: Key, identity: &Identity) -> Option<(Key, Record)> {
        let is_unique = identity.name.as_deref().is_some_and(|name| self.name_counts.get(name) == Some(&1));
        let same_parent = self.by_parent.get_mut(&(parent, identity.clone())).and_then(Vec::pop);
        let key = match same_parent {
            Some(key) => key,
            None if is_unique => *self.by_name.get(identity)?,
            None => return None,
        };
        self.old.remove_entry(&key)
    }

    /// Updates the matching old node or adds a new one, and puts it after the siblings that were placed before it.
    pub(super) fn place(&mut self, tree: &mut Tree, parent: Key, widget: &Widget) -> Key {
        let Widget { object, role, part, .. } = widget;
        let identity = Identity { name: object.name.clone(), role: discriminant(role), part: *part };
        let matched = self.take_match(parent, &identity);
        // The first goes where the old file's first was, so that the game's own children stay on their side of them.
        let next = match self.last_placed.get(&parent) {
            Some(&previous) => tree.nodes[previous].links.next,
            None => {
                let own = matched.as_ref().map(|&(key, _)| key);
                tree.children(parent).find(|&child| Some(child) == own || self.old.contains_key(&child))
            }
        };
        let (key, needs_moving, is_moved_by_game) = match matched {
            Some((key, old)) => {
                tree.replace(key, merge(&old.object, &tree.nodes[key].object, object));
                let is_in_order = successors(next, |&sibling| tree.nodes[sibling].links.next).any(|later| later == key);
                (key, !is_in_order, tree.parent(key) != Some(old.parent))
            }
            None => (tree.add(parent, object.clone()), true, false),
        };
        if !is_moved_by_game {
            // The game may have put the parent inside this object, which then stays where it is.
            let is_placed = !needs_moving || tree.reattach(key, parent, next).is_ok();
            if is_placed {
                self.last_placed.insert(parent, key);
            }
        }
        self.new.push((key, Record { identity, parent, object: object.clone(), value: None }));
        key
    }
}

/// A three-way merge: returns `new`, with each field that `live` has changed from `old`.
fn merge(old: &Object, live: &Object, new: &Object) -> Object {
    fn pick<T: PartialEq>(old: T, live: T, new: T) -> T {
        if live == old { new } else { live }
    }
    let mut merged = new.clone();
    let changed = Values::of(old).differences(&Values::of(live));
    Values::of(new).with(changed, &Values::of(live)).write_to(&mut merged);
    merged.visible = pick(old.visible, live.visible, new.visible);
    merged.enabled = pick(old.enabled, live.enabled, new.enabled);
    merged.paint = pick(old.paint, live.paint, new.paint);
    merged.placement = pick(old.placement, live.placement, new.placement);
    if live.text != old.text
        && let (Some(live_text), Some(new_text)) = (&live.text, &new.text)
    {
        merged.text = Some(live_text.clone().with_style(new_text.style().clone()));
    }
    merged
}
