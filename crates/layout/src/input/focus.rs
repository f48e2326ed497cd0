//! The focus, navigation by direction, and modal objects.

use super::Interaction;
use crate::glam::Vec2;
use crate::tree::{Key, Node, Tree};
use crate::{Error, Event, EventKind, Input, Rect};

/// An object is further in a direction only if both its edges are, by this many pixels.
const LEAST_STEP: f32 = 0.5;
/// What a pixel to the side counts for, against one straight ahead, if the two objects are not in line.
const OFF_LINE_WEIGHT: f32 = 3.0;
/// The same if they are in line, where it only settles ties.
const IN_LINE_WEIGHT: f32 = 0.1;

/// A modal object that is open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub modal: Key,
    /// Gets the focus back when it closes.
    focus_before: Option<Key>,
}

impl Interaction {
    pub(crate) fn set_focus(&mut self, tree: &mut Tree, focus: Option<Key>) -> Result<(), Error> {
        if let Some(key) = focus {
            tree.node(key)?;
            tree.refresh();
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
        tree.refresh();
        let modal = tree.modal();
        let changed = modal != self.modal();
        let mut focus = self.focus;
        if changed {
            let still_open = self.layers.iter().position(|layer| Some(layer.modal) == modal);
            match (modal, still_open) {
                (Some(modal), None) => self.layers.push(Layer { modal, focus_before: focus }),
                _ => {
                    let kept = still_open.map_or(0, |index| index + 1);
                    focus = self.layers.drain(kept..).next().and_then(|closed| closed.focus_before);
                }
            }
        }
        focus = focus.filter(|&key| self.can_focus(tree, key));
        if changed && modal.is_some() {
            focus = focus.or_else(|| self.candidates(tree).next().map(|(key, _)| key));
        }
        self.move_focus(tree, focus);
    }

    /// A press on something that cannot have the focus clears it, except in a modal object.
    pub(super) fn focus_pressed(&mut self, tree: &mut Tree, pressed: Key) {
        let focus = tree.nearest(pressed, |object| object.focusable).filter(|&key| self.accepts(tree, key));
        if focus.is_some() || self.modal().is_none() {
            self.move_focus(tree, focus);
        }
    }

    pub(super) fn move_focus(&mut self, tree: &mut Tree, focus: Option<Key>) {
        let before = std::mem::replace(&mut self.focus, focus);
        if before != focus {
            before.into_iter().for_each(|key| self.emit(tree, Event::new(key, EventKind::Blur)));
            focus.into_iter().for_each(|key| self.emit(tree, Event::new(key, EventKind::Focus)));
        }
    }

    /// Returns whether the HUD used the direction or the activation.
    pub(super) fn navigate(&mut self, tree: &mut Tree, input: &Input) -> bool {
        let direction = input.direction.try_normalize();
        if let Some(direction) = direction {
            tree.refresh();
            let next = self.neighbour(tree, direction);
            self.move_focus(tree, next.or(self.focus));
        }
        if let Some(focus) = self.focus.filter(|_| input.activate) {
            self.emit(tree, Event::new(focus, EventKind::Activate));
        }
        (direction.is_some() || input.activate) && (self.focus.is_some() || self.modal().is_some())
    }

    fn can_focus(&self, tree: &Tree, key: Key) -> bool {
        tree.nodes.get(key).is_some_and(|node| node.object.focusable) && self.accepts(tree, key)
    }

    fn candidates<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = (Key, &'a Node)> {
        tree.back_to_front().filter(|&(key, _)| self.can_focus(tree, key))
    }

    /// Returns where a step leads; to the first object if nothing has the focus.
    fn neighbour(&self, tree: &Tree, direction: Vec2) -> Option<Key> {
        let mut candidates = self.candidates(tree).filter(|(_, node)| is_within_reach(node));
        let Some(focus) = self.focus else { return candidates.next().map(|(key, _)| key) };
        let from = tree.nodes[focus].screen_bounds();
        candidates
            .filter_map(|(key, node)| Some((key, cost(from, node.screen_bounds(), direction)?)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(key, _)| key)
    }
}

/// A row that is scrolled out of a list can be reached, so that the game can scroll to it. A menu that has slid off
/// the screen cannot.
fn is_within_reach(node: &Node) -> bool {
    let placed = &node.placed;
    !placed.collapsed
        && !placed.window.is_empty()
        && (placed.clip.is_some() || node.screen_bounds().overlaps(placed.window))
}

/// Returns how far a step from one rectangle to another is, if it goes in `direction`.
fn cost(from: Rect, to: Rect, direction: Vec2) -> Option<f32> {
    let reach = |rect: Rect, axis: Vec2| rect.size().dot(axis.abs()) * 0.5;
    let step = to.center() - from.center();
    let (ahead, aside) = (step.dot(direction), step.perp_dot(direction).abs());
    let in_line = aside + LEAST_STEP < reach(from, direction.perp()).max(reach(to, direction.perp()));
    let weight = if in_line { IN_LINE_WEIGHT } else { OFF_LINE_WEIGHT };
    (ahead > (reach(to, direction) - reach(from, direction)).abs() + LEAST_STEP).then_some(ahead + weight * aside)
}
