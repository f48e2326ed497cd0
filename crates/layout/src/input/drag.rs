//! Dragging and dropping.

use super::Interaction;
use super::pointer::{Grip, Tracked};
use crate::compute;
use crate::glam::Vec2;
use crate::id::Key;
use crate::param::undo_vector;
use crate::tree::{Node, Tree};
use crate::{Drag, EventKind, ObjectId};

/// An object is not moved to make up for less than this many pixels, which is rounding.
const LEAST_MOVE: f32 = 1e-3;

impl Grip {
    pub(super) fn take(tree: &Tree, pressed: Key, position: Vec2) -> Option<Self> {
        // A view with nothing to scroll must not turn an unsteady click into a drag.
        let is_draggable = |node: &Node| node.object.drag.is_some() && (node.scroll.is_none() || node.overflows);
        let object = tree.upwards(pressed).find(|&key| is_draggable(&tree.nodes[key]))?;
        let node = &tree.nodes[object];
        let point = node.placed.to_local(position)?;
        Some(Self { object, dragging: false, mode: node.object.drag?, point, position, home: Vec2::ZERO })
    }

    /// Brings the point that was pressed under the pointer.
    fn pull(&self, tree: &mut Tree) {
        match self.mode {
            Drag::Report => {}
            Drag::Carry => tree.carry(self.object, self.point, self.position),
            Drag::Move => {
                let node = &tree.nodes[self.object];
                let gap = self.position - node.placed.world.transform_point2(self.point);
                let translation = node.object.param.translation + self.in_parent(tree, gap);
                if gap.length() > LEAST_MOVE && translation.is_finite() {
                    self.translate(tree, translation);
                }
            }
        }
    }

    fn translate(&self, tree: &mut Tree, translation: Vec2) {
        // An object that has been removed needs no putting back.
        tree.overwrite(self.object, |values| values.param.translation = translation).ok();
    }

    /// Converts a movement on the screen to the space of the object's parent.
    fn in_parent(&self, tree: &Tree, movement: Vec2) -> Vec2 {
        let parent = tree.parent(self.object).map(|parent| &tree.nodes[parent].placed);
        parent
            .filter(|parent| !parent.collapsed)
            .and_then(|parent| undo_vector(&parent.world, movement))
            .unwrap_or_default()
    }
}

impl Interaction {
    pub(super) fn follow_drag(&mut self, tree: &mut Tree, tracked: &mut Tracked) {
        let Some(mut grip) = tracked.grip else { return };
        compute::refresh(tree);
        if !grip.dragging {
            let taken = self.pointers.iter().any(|other| other.dragged() == Some(grip.object));
            let far_enough = tree.canvas.distance(grip.position, tracked.position) > self.options.drag_distance;
            if taken || !far_enough || !self.accepts(tree, grip.object) {
                return;
            }
            grip.dragging = true;
            grip.home = tree.nodes[grip.object].object.param.translation;
            self.emit(tree, tracked.event(grip.object, EventKind::DragStart));
        }
        let movement = tracked.position - std::mem::replace(&mut grip.position, tracked.position);
        if movement != Vec2::ZERO {
            let movement = grip.in_parent(tree, movement);
            self.emit(tree, tracked.event(grip.object, EventKind::Drag(movement)));
        }
        grip.pull(tree);
        tracked.grip = Some(grip);
    }

    pub(super) fn drop_target(&self, tree: &Tree, topmost: Option<Key>) -> Option<Key> {
        tree.nearest(topmost?, |object| object.drop_target).filter(|&target| self.accepts(tree, target))
    }

    pub(super) fn finish_drag(&mut self, tree: &mut Tree, tracked: &mut Tracked) {
        if let Some(object) = tracked.dragged() {
            let topmost = compute::hit(tree, tracked.position, Some(object));
            if let Some(target) = self.drop_target(tree, topmost) {
                self.emit(tree, tracked.event(object, EventKind::Drop(ObjectId(target))));
            }
        }
        self.end_drag(tree, tracked);
    }

    pub(super) fn cancel_drag(&mut self, tree: &mut Tree, tracked: &mut Tracked) {
        if let Some(grip) = tracked.grip.filter(|grip| grip.dragging && grip.mode == Drag::Move) {
            grip.translate(tree, grip.home);
        }
        self.end_drag(tree, tracked);
    }

    fn end_drag(&mut self, tree: &mut Tree, tracked: &mut Tracked) {
        if let Some(object) = tracked.dragged() {
            tree.let_go(object);
            self.emit(tree, tracked.event(object, EventKind::DragEnd));
        }
        tracked.grip = None;
    }
}
