use std::iter::successors;

use slotmap::SlotMap;

use super::node::Links;
use super::{Node, Tree};
use crate::Object;
use crate::id::Key;

pub(crate) fn children(nodes: &SlotMap<Key, Node>, parent: Key) -> impl Iterator<Item = Key> {
    successors(nodes.get(parent).and_then(|node| node.links.first_child), |&child| nodes[child].links.next)
}

impl Tree {
    pub(crate) fn parent(&self, key: Key) -> Option<Key> {
        self.nodes.get(key)?.links.parent
    }

    pub(crate) fn children(&self, parent: Key) -> impl Iterator<Item = Key> {
        children(&self.nodes, parent)
    }

    /// Returns whether `key` is `top` or one of its descendants.
    pub(crate) fn is_within(&self, key: Key, top: Key) -> bool {
        self.self_and_ancestors(key).any(|ancestor| ancestor == top)
    }

    /// Returns the node, or else its nearest ancestor, whose object passes `test`.
    pub(crate) fn nearest(&self, key: Key, test: impl Fn(&Object) -> bool) -> Option<Key> {
        self.self_and_ancestors(key).find(|&ancestor| test(&self.nodes[ancestor].object))
    }

    /// Returns a node and then its ancestors.
    pub(crate) fn self_and_ancestors(&self, key: Key) -> impl Iterator<Item = Key> {
        successors(Some(key), |&key| self.parent(key))
    }

    /// Returns `top` and its descendants, parents first.
    pub(crate) fn subtree(&self, top: Key) -> impl Iterator<Item = Key> {
        successors(self.nodes.contains_key(top).then_some(top), move |&key| self.next_within(key, top))
    }

    /// Returns the node after `key` in a walk of the subtree of `top`.
    #[inline]
    pub(crate) fn next_within(&self, key: Key, top: Key) -> Option<Key> {
        self.nodes[key].links.first_child.or_else(|| self.next_past(key, top))
    }

    /// As [`next_within`](Self::next_within), but passes over the descendants of `key`.
    #[inline]
    pub(crate) fn next_past(&self, key: Key, top: Key) -> Option<Key> {
        self.self_and_ancestors(key).take_while(|&ancestor| ancestor != top).find_map(|key| self.nodes[key].links.next)
    }

    pub(super) fn link(&mut self, key: Key, parent: Key, next: Option<Key>) {
        let previous = self.link_before(parent, next).replace(key);
        *self.link_after(parent, previous) = Some(key);
        let links = &mut self.nodes[key].links;
        *links = Links { parent: Some(parent), previous, next, ..*links };
    }

    pub(super) fn unlink(&mut self, key: Key) {
        if let Links { parent: Some(parent), previous, next, .. } = self.nodes[key].links {
            *self.link_after(parent, previous) = next;
            *self.link_before(parent, next) = previous;
        }
    }

    /// Returns the link to what follows a child; for `None`, to the first.
    fn link_after(&mut self, parent: Key, child: Option<Key>) -> &mut Option<Key> {
        match child {
            Some(child) => &mut self.nodes[child].links.next,
            None => &mut self.nodes[parent].links.first_child,
        }
    }

    /// Returns the link to what precedes a child; for `None`, to the last.
    fn link_before(&mut self, parent: Key, child: Option<Key>) -> &mut Option<Key> {
        match child {
            Some(child) => &mut self.nodes[child].links.previous,
            None => &mut self.nodes[parent].links.last_child,
        }
    }
}
