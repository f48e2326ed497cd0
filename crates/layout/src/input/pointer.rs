//! Hovering, pressing, clicking and scrolling.

use super::Interaction;
use super::snapshot::BUTTONS;
use crate::compute;
use crate::glam::Vec2;
use crate::id::Key;
use crate::param::inverse_transform_point;
use crate::tree::Tree;
use crate::{Button, Drag, Event, EventKind, Input, Pointer};

/// Transforms that differ by less than this differ by rounding.
const MIN_DISPLACEMENT: f32 = 1e-3;

/// Who has captured a pointer's button.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Capture {
    Up,
    /// It went down where the HUD has nothing.
    Game,
    /// It is the HUD's, but no object's: it went down on a disabled one, or its press was cancelled.
    Swallowed,
    On(Key),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TrackedPointer {
    id: u64,
    pub position: Vec2,
    pub drag: Option<DragState>,
    hover: Option<Key>,
    /// Where the pointer last really hit the hovered object, in that object's space without its states.
    hover_anchor: Option<Vec2>,
    captures: [Capture; BUTTONS.len()],
}

impl TrackedPointer {
    pub(super) fn event(&self, object: Key, kind: EventKind) -> Event {
        Event { pointer: Some(self.id), position: Some(self.position), ..Event::new(object, kind) }
    }

    pub(super) fn dragged(&self) -> Option<Key> {
        self.drag.filter(|drag| drag.dragging).map(|drag| drag.object)
    }

    fn is_captured_by_hud(&self) -> bool {
        self.captures.iter().any(|capture| matches!(capture, Capture::Swallowed | Capture::On(_)))
    }
}

/// A click that a second one can make double. It has no pointer id, because each tap of a finger gets a new one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    object: Key,
    button: Button,
    position: Vec2,
    time: f64,
}

/// A press that is a drag or may become one.
#[derive(Clone, Copy, Debug)]
pub(super) struct DragState {
    pub object: Key,
    pub dragging: bool,
    pub mode: Drag,
    /// The point of the object that was pressed.
    pub point: Vec2,
    /// Where the pointer was at the press, and from then on at the last drag event.
    pub position: Vec2,
    /// The object's translation when the drag began.
    pub start_translation: Vec2,
}

impl Interaction {
    /// Returns whether the HUD used the pointer.
    pub(super) fn follow_pointer(&mut self, tree: &mut Tree, pointer: &Pointer) -> bool {
        let index = self.pointers.iter().position(|tracked| tracked.id == pointer.id).unwrap_or_else(|| {
            let captures = [Capture::Up; BUTTONS.len()];
            self.pointers.push(TrackedPointer {
                id: pointer.id,
                position: Vec2::NEG_ONE,
                drag: None,
                hover: None,
                hover_anchor: None,
                captures,
            });
            self.pointers.len() - 1
        });
        let mut tracked = self.pointers[index];
        if pointer.position.is_finite() {
            tracked.position = pointer.position;
        }
        let held_game = tracked.captures.contains(&Capture::Game);
        let mut used = tracked.is_captured_by_hud();

        self.cancel_lost_presses(tree, &mut tracked);
        self.follow_drag(tree, &mut tracked);
        let topmost = match tracked.dragged() {
            Some(dragged) => compute::hit(tree, tracked.position, Some(dragged)),
            None => self.object_under(tree, &mut tracked),
        };
        let hover = match tracked.dragged() {
            Some(_) => self.drop_target(tree, topmost),
            None => topmost.filter(|&key| self.accepts(tree, key)),
        };
        self.set_hover(tree, &mut tracked, hover);

        for button in BUTTONS {
            used |= self.follow_button(tree, &mut tracked, pointer, button);
        }
        used |= self.scroll(tree, &tracked, topmost, pointer.wheel);
        self.pointers[index] = tracked;
        used || (!held_game && (topmost.is_some() || self.modal().is_some()))
    }

    pub(super) fn forget_missing_pointers(&mut self, tree: &mut Tree, input: &Input) {
        let is_missing = |tracked: &TrackedPointer| input.pointers.iter().all(|pointer| pointer.id != tracked.id);
        while let Some(index) = self.pointers.iter().position(is_missing) {
            let mut tracked = self.pointers.remove(index);
            for button in BUTTONS {
                self.cancel(tree, &mut tracked, button);
            }
            self.set_hover(tree, &mut tracked, None);
        }
    }

    /// Returns whether there was a press to cancel.
    pub(super) fn cancel_all(&mut self, tree: &mut Tree) -> bool {
        let events_before = self.events.len();
        for index in 0..self.pointers.len() {
            let mut tracked = self.pointers[index];
            for button in BUTTONS {
                self.cancel(tree, &mut tracked, button);
            }
            self.pointers[index] = tracked;
        }
        self.events.len() > events_before
    }

    /// Returns the object under a pointer. One that its own hover or press state has moved away still counts, or it
    /// would flicker between two states.
    fn object_under(&self, tree: &mut Tree, tracked: &mut TrackedPointer) -> Option<Key> {
        let hit = compute::hit(tree, tracked.position, None);
        let has_states = |key| tree.nodes.get(key).is_some_and(|node| node.placed.has_states);
        if hit == tracked.hover && !hit.is_some_and(has_states) && !tracked.is_captured_by_hud() {
            return hit;
        }
        let held = tracked
            .captures
            .iter()
            .filter_map(|&capture| if let Capture::On(key) = capture { Some(key) } else { None });
        let mut left = tracked.hover.into_iter().chain(held).take_while(|&key| Some(key) != hit);
        if let Some(kept) = left.find(|&key| self.keeps_hover(tree, tracked, key, hit)) {
            return Some(kept);
        }
        let movable = hit.filter(|&key| tree.nodes[key].placed.has_states);
        tracked.hover_anchor =
            movable.and_then(|key| inverse_transform_point(&compute::resting_world(tree, key), tracked.position));
        hit
    }

    /// Returns whether the pointer would still be on `key` if no state had moved it. `hit` is what it is really on.
    fn keeps_hover(&self, tree: &Tree, tracked: &TrackedPointer, key: Key, hit: Option<Key>) -> bool {
        let Some(node) = tree.nodes.get(key).filter(|node| node.placed.has_states && node.object.hittable) else {
            return false;
        };
        let (position, rest) = (tracked.position, compute::resting_world(tree, key));
        let contains_at_rest = |key| {
            inverse_transform_point(&compute::resting_world(tree, key), position)
                .is_some_and(|at| tree.nodes[key].sized_region().contains(at))
        };
        let hover_anchor =
            tracked.hover_anchor.filter(|_| tracked.hover == Some(key)).map(|at| rest.transform_point2(at));
        let is_still = hover_anchor.is_some_and(|at| tree.canvas.distance(at, position) <= self.options.drag_distance);
        let is_covered = hit.is_some_and(|hit| match tree.is_within(hit, key) {
            true => contains_at_rest(hit),
            false => tree.nodes[hit].draw_index > node.draw_index,
        });
        let is_moved = !rest.abs_diff_eq(node.placed.world, MIN_DISPLACEMENT);
        let is_visible = tree.canvas.screen.contains(position) && compute::is_inside_clips(tree, node, position);
        is_moved && is_visible && !is_covered && self.accepts(tree, key) && (is_still || contains_at_rest(key))
    }

    fn cancel_lost_presses(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer) {
        for button in BUTTONS {
            let Capture::On(object) = tracked.captures[button as usize] else { continue };
            let dragged = tracked.dragged().filter(|_| button == Button::Primary);
            if !self.accepts(tree, object) || dragged.is_some_and(|dragged| !self.accepts(tree, dragged)) {
                self.cancel(tree, tracked, button);
            }
        }
    }

    fn cancel(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer, button: Button) {
        let Capture::On(object) = tracked.captures[button as usize] else { return };
        tracked.captures[button as usize] = Capture::Swallowed;
        if button == Button::Primary {
            self.cancel_drag(tree, tracked);
        }
        self.emit(tree, tracked.event(object, EventKind::Cancel(button)));
    }

    fn set_hover(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer, hover: Option<Key>) {
        let before = std::mem::replace(&mut tracked.hover, hover);
        if before != hover {
            for (object, kind) in [(before, EventKind::Leave), (hover, EventKind::Enter)] {
                if let Some(object) = object {
                    self.emit(tree, tracked.event(object, kind));
                }
            }
        }
    }

    /// Returns whether the button went down on the HUD.
    fn follow_button(
        &mut self,
        tree: &mut Tree,
        tracked: &mut TrackedPointer,
        pointer: &Pointer,
        button: Button,
    ) -> bool {
        let (down, pressed) = (pointer.down[button as usize], pointer.pressed[button as usize]);
        let mut capture = Capture::Up;
        if pressed || (down && tracked.captures[button as usize] == Capture::Up) {
            // A button that was down and has been pressed again came up in between.
            self.release(tree, tracked, button);
            capture = self.press(tree, tracked, button);
            tracked.captures[button as usize] = capture;
        }
        if !down {
            self.release(tree, tracked, button);
        }
        matches!(capture, Capture::Swallowed | Capture::On(_))
    }

    fn press(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer, button: Button) -> Capture {
        let topmost = self.object_under(tree, tracked);
        let Some(object) = topmost.filter(|&key| self.accepts(tree, key)) else {
            if topmost.is_some() || self.modal().is_some() {
                return Capture::Swallowed;
            }
            self.move_focus(tree, None);
            return Capture::Game;
        };
        self.emit(tree, tracked.event(object, EventKind::Press(button)));
        self.focus_pressed(tree, object);
        if button == Button::Primary {
            tracked.drag = DragState::new(tree, object, tracked.position);
        }
        Capture::On(object)
    }

    fn release(&mut self, tree: &mut Tree, tracked: &mut TrackedPointer, button: Button) {
        let Capture::On(object) = std::mem::replace(&mut tracked.captures[button as usize], Capture::Up) else {
            return;
        };
        let clicks = tracked.dragged().is_none() && self.object_under(tree, tracked) == Some(object);
        if button == Button::Primary {
            self.finish_drag(tree, tracked);
        }
        self.emit(tree, tracked.event(object, EventKind::Release(button)));
        if clicks {
            self.click(tree, tracked, object, button);
        }
    }

    fn click(&mut self, tree: &mut Tree, tracked: &TrackedPointer, object: Key, button: Button) {
        self.emit(tree, tracked.event(object, EventKind::Click(button)));
        let double = self.last_click.take().is_some_and(|first| {
            (first.object, first.button) == (object, button)
                && self.clock - first.time <= f64::from(self.options.double_click_seconds)
                && tree.canvas.distance(first.position, tracked.position) <= self.options.double_click_distance
        });
        if double {
            self.emit(tree, tracked.event(object, EventKind::DoubleClick(button)));
        } else {
            self.last_click = Some(Click { object, button, position: tracked.position, time: self.clock });
        }
    }

    /// Returns whether an object got the wheel.
    fn scroll(&mut self, tree: &mut Tree, tracked: &TrackedPointer, topmost: Option<Key>, wheel: Vec2) -> bool {
        let Some(topmost) = topmost.filter(|_| wheel != Vec2::ZERO && wheel.is_finite()) else { return false };
        let scrollable = tree.nearest(topmost, |object| object.scrollable);
        let Some(object) = scrollable.into_iter().chain([topmost]).find(|&key| self.accepts(tree, key)) else {
            return false;
        };
        self.emit(tree, tracked.event(object, EventKind::Scroll(wheel)));
        true
    }
}
