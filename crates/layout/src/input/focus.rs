//! The focus, what is sent to it, and modal objects.

use std::iter::successors;

use super::Interaction;
use super::repeat::along_axis;
use crate::compute;
use crate::glam::Vec2;
use crate::id::Key;
use crate::tree::{Node, Tree};
use crate::{Error, Event, EventKind, Input};

/// A modal object that is open.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenModal {
    pub modal: Key,
    /// Gets the focus back when it closes.
    focus_before: Option<Key>,
}

impl Interaction {
    pub(crate) fn set_focus(&mut self, tree: &mut Tree, focus: Option<Key>) -> Result<(), Error> {
        if let Some(key) = focus {
            tree.node(key)?;
            compute::refresh(tree);
            let allowed = tree.modal().is_none_or(|modal| tree.is_within(key, modal));
            let Node { object, placed, .. } = &tree.nodes[key];
            if !(allowed && object.focusable && placed.shown && placed.enabled) {
                return Err(Error::NotFocusable);
            }
        }
        self.follow_modal(tree);
        self.move_focus(tree, focus);
        Ok(())
    }

    /// Notes a modal object that has opened or closed, and takes the focus from an object that may not keep it.
    pub(super) fn follow_modal(&mut self, tree: &mut Tree) {
        compute::refresh(tree);
        let modal = tree.modal();
        let changed = modal != self.modal();
        let (mut focus, next_focus) = (self.focus, self.next_focus.take());
        if let Some(lost) = focus.filter(|&key| !changed && !self.can_focus(tree, key)) {
            focus = if tree.nodes.contains_key(lost) { self.next_focus_after(tree, lost) } else { next_focus };
        }
        if changed {
            let still_open = self.open_modals.iter().position(|open| Some(open.modal) == modal);
            match (modal, still_open) {
                (Some(modal), None) => self.open_modals.push(OpenModal { modal, focus_before: focus }),
                _ => {
                    let kept = still_open.map_or(0, |index| index + 1);
                    focus = self.open_modals.drain(kept..).next().and_then(|closed| closed.focus_before);
                }
            }
        }
        focus = focus.filter(|&key| self.can_focus(tree, key));
        if changed && modal.is_some() {
            // The modal object may still be sliding in from off the screen, with nothing visible yet.
            let first_visible = || self.candidates(tree, tree.root).next().map(|(key, _)| self.enter(tree, key));
            let any = || tree.back_to_front().map(|(key, _)| key).find(|&key| self.can_focus(tree, key));
            focus = focus.or_else(first_visible).or_else(any);
        }
        self.move_focus(tree, focus);
    }

    /// A press on something that cannot have the focus clears it, except in a modal object.
    pub(super) fn focus_pressed(&mut self, tree: &mut Tree, pressed: Key) {
        let focus = tree.nearest(pressed, |object| object.focusable).filter(|&key| self.accepts(tree, key));
        if focus.is_some() || self.modal().is_none() {
            self.move_focus(tree, focus);
            // Scrolling would take the object from under the pointer.
            self.scroll_target = None;
        }
    }

    pub(crate) fn move_focus(&mut self, tree: &mut Tree, focus: Option<Key>) {
        let before = std::mem::replace(&mut self.focus, focus);
        if before != focus {
            self.scroll_target = focus;
            if let Some(key) = before {
                self.emit(tree, Event::new(key, EventKind::Blur));
            }
            if let Some(focus) = focus {
                self.emit(tree, Event::new(focus, EventKind::Focus));
                for scope in
                    tree.self_and_ancestors(focus).skip(1).filter(|&key| tree.nodes[key].object.scope.is_some())
                {
                    self.last_focus.insert(scope, focus);
                }
            }
        }
    }

    /// Picks the next focus, if the focus is in a subtree that is about to be removed.
    pub(crate) fn pick_next_focus(&mut self, tree: &mut Tree, top: Key) {
        if let Some(holder) = self.next_focus.or(self.focus).filter(|&holder| tree.is_within(holder, top)) {
            compute::refresh(tree);
            // When a whole top-level menu goes, nothing gets the focus.
            let is_menu = holder != top && tree.parent(top) == Some(tree.root);
            self.next_focus = if is_menu { None } else { self.nearest_focusable_sibling(tree, top) };
        }
    }

    /// Returns whether the HUD used the direction, the activation or the going back.
    pub(super) fn navigate(&mut self, tree: &mut Tree, seconds: f64, input: &Input, is_focus_lost: bool) -> bool {
        let is_still = input.direction == Vec2::ZERO && input.held_direction == Vec2::ZERO && !self.repeat.is_held();
        if is_still && !input.activate && !input.back {
            return false;
        }
        let repeated = self.repeat.step(input.held_direction, seconds, &self.options);
        if let Some(direction) = input.direction.try_normalize().or(repeated) {
            compute::refresh(tree);
            let sideways = along_axis(direction).x as i32;
            match self.focus.filter(|&key| sideways != 0 && tree.nodes[key].object.adjustable) {
                Some(focus) => self.emit(tree, Event::new(focus, EventKind::Adjust(sideways))),
                None => self.move_focus(tree, self.neighbor(tree, direction).or(self.focus)),
            }
            self.scroll_target = self.focus;
        }
        if input.activate
            && !is_focus_lost
            && let Some(focus) = self.focus
        {
            self.emit(tree, Event::new(focus, EventKind::Activate));
        }
        if input.back
            && let Some(receiver) = self.modal().or(self.focus)
        {
            self.emit(tree, Event::new(receiver, EventKind::Back));
        }
        let is_given =
            input.direction.try_normalize().is_some() || self.repeat.is_held() || input.activate || input.back;
        is_given && (self.focus.is_some() || self.modal().is_some())
    }

    pub(crate) fn can_focus(&self, tree: &Tree, key: Key) -> bool {
        tree.nodes.get(key).is_some_and(|node| node.object.focusable) && self.accepts(tree, key)
    }

    /// Returns the next focus after a node that has been hidden or disabled, itself or through an ancestor. Outside a
    /// focus scope there is none.
    fn next_focus_after(&self, tree: &Tree, lost: Key) -> Option<Key> {
        tree.nearest(lost, |object| object.scope.is_some())?;
        let top = tree.self_and_ancestors(lost).take_while(|&key| key == lost || !self.accepts(tree, key)).last()?;
        let is_menu = top != lost && tree.parent(top).is_none_or(|parent| parent == tree.root);
        if is_menu { None } else { self.nearest_focusable_sibling(tree, top) }
    }

    /// Returns the first focusable node in the siblings after `top`, or else the last in those before it. Failing
    /// that, it tries the same from each ancestor below the top level.
    fn nearest_focusable_sibling(&self, tree: &Tree, top: Key) -> Option<Key> {
        let mut levels =
            tree.self_and_ancestors(top).take_while(|&key| key == top || tree.parent(key) != Some(tree.root));
        levels.find_map(|level| {
            let links = |key: Key| tree.nodes[key].links;
            let within = |key| tree.subtree(key).filter(|&key| self.can_focus(tree, key));
            let mut after = successors(links(level).next, |&key| links(key).next);
            let mut before = successors(links(level).previous, |&key| links(key).previous);
            after.find_map(|key| within(key).next()).or_else(|| before.find_map(|key| within(key).last()))
        })
    }
}
