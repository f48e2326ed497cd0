//! Spatial navigation: where a step in a direction takes the focus.
//!
//! The search goes outwards from the focus, through each clip and scope around it, so a list is walked to its end
//! before anything beside it is tried. From outside a clip only what it shows counts. Objects are taken where they
//! rest, not where their states have moved them.

use super::Interaction;
use super::repeat::along_axis;
use crate::compute::resting_bounds;
use crate::glam::Vec2;
use crate::id::Key;
use crate::tree::Tree;
use crate::{Direction, FocusScope, Rect};

/// An object is further in a direction only if both its edges are, by this many pixels.
const MIN_STEP: f32 = 0.5;
/// What a pixel to the side counts for, against one straight ahead, if the two objects are not in line.
const OFF_LINE_WEIGHT: f32 = 3.0;
/// The same if they are in line, where it only settles ties.
const IN_LINE_WEIGHT: f32 = 0.1;

impl Interaction {
    /// Returns where a step leads; to the first object in sight if nothing has the focus.
    pub(super) fn neighbor(&self, tree: &Tree, direction: Vec2) -> Option<Key> {
        let Some(focus) = self.focus else {
            return self.candidates(tree, tree.root).next().map(|(key, _)| self.enter(tree, key));
        };
        let given = self.neighbors.get(focus).and_then(|neighbors| neighbors[to_direction(direction) as usize]);
        if let Some(key) = given {
            if self.can_focus(tree, key) {
                return Some(key);
            }
            if let Some((descendant, _)) = self.candidates(tree, key).next() {
                return Some(self.enter(tree, descendant));
            }
        }
        let nearest = self.nearest(tree, focus, direction)?;
        Some(self.enter(tree, nearest))
    }

    /// Returns what can have the focus within `top`, each with the part of it that the clips below `top` leave.
    pub(super) fn candidates<'a>(&'a self, tree: &'a Tree, top: Key) -> impl Iterator<Item = (Key, Rect)> {
        let inside = tree.back_to_front().filter(move |&(key, node)| {
            node.object.focusable && !node.placed.collapsed && self.accepts(tree, key) && tree.is_within(key, top)
        });
        inside.filter_map(move |(key, node)| {
            let (mut seen, mut clip) = (resting_bounds(tree, key), node.placed.clip);
            while let Some(ancestor) = clip.filter(|&clip| !tree.is_within(top, clip)) {
                seen = seen.intersection(resting_bounds(tree, ancestor));
                if seen.size().min_element() < MIN_STEP {
                    return None;
                }
                clip = tree.nodes[ancestor].placed.clip;
            }
            // A menu that has slid off the screen is out of reach.
            (clip.is_some() || seen.overlaps(tree.canvas.screen)).then_some((key, seen))
        })
    }

    fn nearest(&self, tree: &Tree, focus: Key, direction: Vec2) -> Option<Key> {
        let mut from = resting_bounds(tree, focus);
        for top in tree.self_and_ancestors(focus).skip(1) {
            let object = &tree.nodes[top].object;
            if !(object.clipping || object.scope.is_some() || top == tree.root) {
                continue;
            }
            let others = self.candidates(tree, top).filter(|&(key, _)| key != focus);
            let (best, frame) = (best_candidate(from, others, direction), resting_bounds(tree, top));
            if let Some((key, to)) = best {
                let is_scrolled_to = to.offset_into(frame).dot(direction) < -MIN_STEP;
                if top == tree.root || object.scope.is_some() || is_scrolled_to || is_in_line(from, to, direction) {
                    return Some(key);
                }
            }
            let is_horizontal = along_axis(direction).y == 0.0;
            match (object.scope, is_horizontal) {
                (Some(FocusScope::Closed), _) => return None,
                (Some(FocusScope::Wrap), _)
                | (Some(FocusScope::WrapHorizontal), true)
                | (Some(FocusScope::WrapVertical), false) => {
                    return self.wrap_around(tree, top, from, direction);
                }
                _ => {}
            }
            if object.clipping {
                from = from.translated(from.offset_into(frame));
            }
        }
        None
    }

    /// Takes the step again from beyond the far side of a scope, and keeps in line if it can.
    fn wrap_around(&self, tree: &Tree, scope: Key, from: Rect, direction: Vec2) -> Option<Key> {
        let all = Rect::from_points(self.candidates(tree, scope).flat_map(|(_, rect)| [rect.min, rect.max]));
        let from = from.translated(-direction * (all.size().length() + 1.0));
        let in_line = self.candidates(tree, scope).filter(|&(_, to)| is_in_line(from, to, direction));
        best_candidate(from, in_line, direction).map(|(key, _)| key)
    }

    /// Returns where the focus last was in the outermost scope that a step to `target` enters, or else `target`.
    pub(super) fn enter(&self, tree: &Tree, target: Key) -> Key {
        let entered = tree
            .self_and_ancestors(target)
            .take_while(|&key| !self.focus.is_some_and(|focus| tree.is_within(focus, key)));
        let last_focus = entered.filter_map(|scope| {
            let &last = self.last_focus.get(scope)?;
            let is_visible = self.candidates(tree, tree.root).any(|(key, _)| key == last);
            (is_visible && tree.is_within(last, scope)).then_some(last)
        });
        last_focus.last().unwrap_or(target)
    }
}

fn to_direction(direction: Vec2) -> Direction {
    match along_axis(direction) {
        Vec2 { x: -1.0, .. } => Direction::Left,
        Vec2 { x: 1.0, .. } => Direction::Right,
        Vec2 { y: -1.0, .. } => Direction::Up,
        _ => Direction::Down,
    }
}

fn best_candidate(from: Rect, candidates: impl Iterator<Item = (Key, Rect)>, direction: Vec2) -> Option<(Key, Rect)> {
    let scored = candidates.filter_map(|(key, to)| Some((cost(from, to, direction)?, (key, to))));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

fn half_extent(rect: Rect, axis: Vec2) -> f32 {
    rect.size().dot(axis.abs()) * 0.5
}

fn is_in_line(from: Rect, to: Rect, direction: Vec2) -> bool {
    let aside = (to.center() - from.center()).perp_dot(direction).abs();
    aside + MIN_STEP < half_extent(from, direction.perp()).max(half_extent(to, direction.perp()))
}

/// Returns how far a step from one rectangle to another is, if it goes in `direction`.
fn cost(from: Rect, to: Rect, direction: Vec2) -> Option<f32> {
    let step = to.center() - from.center();
    let (ahead, aside) = (step.dot(direction), step.perp_dot(direction).abs());
    let weight = if is_in_line(from, to, direction) { IN_LINE_WEIGHT } else { OFF_LINE_WEIGHT };
    (ahead > (half_extent(to, direction) - half_extent(from, direction)).abs() + MIN_STEP)
        .then_some(ahead + weight * aside)
}
