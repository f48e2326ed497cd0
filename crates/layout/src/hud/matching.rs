//! Finds the objects of a file again in the next version of it.
//!
//! An object of the new file takes the place of the old one that has the same parent, name and kind, or failing that
//! the same name alone; so ids, the focus and scrolling carry on. Of that object, what the game or the player has
//! changed since the old file set it is kept, and the rest follows the new file.

use std::collections::HashMap;
use std::iter::successors;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use crate::file::Sheet;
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
    /// Those that nothing has taken the place of yet.
    pub old: HashMap<Key, Record>,
    /// The old nodes under each parent, last first.
    by_place: HashMap<(Key, Identity), Vec<Key>>,
    by_name: HashMap<Identity, Key>,
    census: HashMap<&'a str, usize>,
    /// The latest child that each node has been given.
    latest: HashMap<Key, Key>,
    pub new: Vec<(Key, Record)>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(tree: &Tree, records: Vec<(Key, Record)>, sheet: &'a Sheet) -> Self {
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

    pub(super) fn place(&mut self, tree: &mut Tree, parent: Key, widget: &Widget) -> Key {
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
