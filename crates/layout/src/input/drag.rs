//! Dragging and dropping.

use super::Interaction;
use super::pointer::{DragState, TrackedPointer};
use crate::compute;
use crate::glam::Vec2;
use crate::id::Key;
use crate::param::inverse_transform_vector;
use crate::tree::{Node, Tree};
use crate::{Drag, EventKind, ObjectId};

/// An object is not moved to make up for less than this many pixels, which is rounding.
const MIN_MOVE: f32 = 1e-3;

impl DragState {
    /// Returns `None` unless the pressed object or one of its ancestors can be dragged.
    pub(super) fn new(tree: &Tree, pressed: Key, position: Vec2) -> Option<Self> {
        // A view with nothing to scroll must not turn an unsteady click into a drag.
        let is_draggable = |node: &Node| node.object.drag.is_some() && (node.scroll.is_none() || node.overflows);
        let object = tree.self_and_ancestors(pressed).find(|&key| is_draggable(&tree.nodes[key]))?;
        let node = &tree.nodes[object];
        let point = node.placed.to_local(position)?;
        Some(Self { object, dragging: false, mode: node.object.drag?, point, position, start_translation: Vec2::ZERO })
    }

    /// Brings the point that was pressed under the pointer.
    fn move_object(&self, tree: &mut Tree) {
        match self.mode {
            Drag::Report => {}
            Drag::Carry => tree.carry(self.object, self.point, self.position),
            Drag::Move => {
                let node = &tree.nodes[self.object];
                let gap = self.position - node.placed.world.transform_point2(self.point);
                let translation = node.object.param.translation + self.in_parent(tree, gap);
                if gap.length() > MIN_MOVE && translation.is_finite() {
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
            .and_then(|parent| inverse_transform_vector(&parent.world, movement))
            .unwrap_or_default()
    }
}

impl Interaction {
    pub(super) fn follow_drag(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer) {
        let Some(mut drag) = tracked.drag else { return };
        compute::refresh(tree);
        if !drag.dragging {
            let taken = self.pointers.iter().any(|other| other.dragged() == Some(drag.object));
            let far_enough = tree.canvas.distance(drag.position, tracked.position) > self.options.drag_distance;
            if taken || !far_enough || !self.accepts(tree, drag.object) {
                return;
            }
            drag.dragging = true;
            drag.start_translation = tree.nodes[drag.object].object.param.translation;
            self.emit(tree, tracked.event(drag.object, EventKind::DragStart));
        }
        let movement = tracked.position - std::mem::replace(&mut drag.position, tracked.position);
        if movement != Vec2::ZERO {
            let movement = drag.in_parent(tree, movement);
            self.emit(tree, tracked.event(drag.object, EventKind::Drag(movement)));
        }
        drag.move_object(tree);
        tracked.drag = Some(drag);
    }

    pub(super) fn drop_target(&self, tree: &Tree, topmost: Option<Key>) -> Option<Key> {
        tree.nearest(topmost?, |object| object.drop_target).filter(|&target| self.accepts(tree, target))
    }

    pub(super) fn finish_drag(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer) {
        if let Some(object) = tracked.dragged() {
            let topmost = compute::hit(tree, tracked.position, Some(object));
            if let Some(target) = self.drop_target(tree, topmost) {
                self.emit(tree, tracked.event(object, EventKind::Drop(ObjectId(target))));
            }
        }
        self.end_drag(tree, tracked);
    }

    pub(super) fn cancel_drag(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer) {
        if let Some(drag) = tracked.drag.filter(|drag| drag.dragging && drag.mode == Drag::Move) {
            drag.translate(tree, drag.start_translation);
        }
        self.end_drag(tree, tracked);
    }

    fn end_drag(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer) {
        if let Some(object) = tracked.dragged() {
            tree.release_carry(object);
            self.emit(tree, tracked.event(object, EventKind::DragEnd));
        }
        tracked.drag = None;
    }
}
