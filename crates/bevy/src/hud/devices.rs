//! Bevy's mouse, touches, keyboard and gamepads as a HUD's input.

use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollPixelsPerLine};
use bevy::input::touch::Touch;
use bevy::prelude::*;
use bunraku_layout::{Button, Input, Pointer};

/// The mouse's id as a pointer. A finger's is that of its touch.
pub(super) const MOUSE: u64 = u64::MAX;

const BUTTONS: [(MouseButton, Button); 3] = [
    (MouseButton::Left, Button::Primary),
    (MouseButton::Right, Button::Secondary),
    (MouseButton::Middle, Button::Middle),
];

/// With y up, as a stick has it.
const DIRECTIONS: [(KeyCode, GamepadButton, Vec2); 4] = [
    (KeyCode::ArrowUp, GamepadButton::DPadUp, Vec2::Y),
    (KeyCode::ArrowLeft, GamepadButton::DPadLeft, Vec2::NEG_X),
    (KeyCode::ArrowDown, GamepadButton::DPadDown, Vec2::NEG_Y),
    (KeyCode::ArrowRight, GamepadButton::DPadRight, Vec2::X),
];

#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    buttons: Res<'w, ButtonInput<MouseButton>>,
    scroll: Res<'w, AccumulatedMouseScroll>,
    pixels_per_line: Res<'w, MouseScrollPixelsPerLine>,
    touches: Res<'w, Touches>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    gamepads: Query<'w, 's, &'static Gamepad>,
    moves: MessageReader<'w, 's, CursorMoved>,
    /// In physical pixels.
    cursor: Local<'s, Option<Vec2>>,
}

impl Devices<'_, '_> {
    /// Finds the cursor while it is in a window, or is being dragged out of it.
    pub(super) fn follow_cursor(&mut self, entity: Entity, window: &Window) {
        let last_move = self.moves.read().filter(|moved| moved.window == entity).last();
        let mut down = self.buttons.get_pressed().chain(self.buttons.get_just_released());
        let is_dragging = self.cursor.is_some() && down.any(|&button| !self.buttons.just_pressed(button));
        *self.cursor = match window.physical_cursor_position() {
            // A window has no position for a cursor outside it, but its messages have.
            None if is_dragging => last_move.map(|moved| moved.position * window.scale_factor()).or(*self.cursor),
            position => position,
        };
    }

    /// Returns each pointer with its id, in physical pixels.
    pub(super) fn pointers(&self, window: &Window) -> impl Iterator<Item = (u64, Pointer)> {
        let scale = window.scale_factor();
        let finger = move |touch: &Touch, is_down: bool| {
            let pointer = Pointer::at((touch.position() * scale).to_array()).with_down(Button::Primary, is_down);
            (touch.id(), pointer.with_pressed(Button::Primary, self.touches.just_pressed(touch.id())))
        };
        let lifted = self.touches.iter_just_released().map(move |touch| finger(touch, false));
        let down = self.touches.iter().map(move |touch| finger(touch, true));
        let mouse = self.mouse().map(|mouse| (MOUSE, mouse));
        mouse.into_iter().chain(lifted).chain(down).map(|(id, pointer)| (id, pointer.with_id(id)))
    }

    fn mouse(&self) -> Option<Pointer> {
        let position = (*self.cursor)?;
        let mut mouse = Pointer::at(position.to_array());
        for (own, button) in BUTTONS {
            mouse =
                mouse.with_down(button, self.buttons.pressed(own)).with_pressed(button, self.buttons.just_pressed(own));
        }
        Some(mouse.with_wheel(self.scroll.to_lines(&self.pixels_per_line).delta.to_array()))
    }

    /// Returns the input of the arrows, Enter and Escape, and of every gamepad.
    pub(super) fn navigation(&self) -> Input {
        let went_down = |key: KeyCode, button: GamepadButton| {
            self.keys.just_pressed(key) || self.gamepads.iter().any(|gamepad| gamepad.just_pressed(button))
        };
        let mut direction: Vec2 = self.gamepads.iter().map(Gamepad::left_stick).sum();
        for (key, button, way) in DIRECTIONS {
            let is_held = self.keys.pressed(key) || self.gamepads.iter().any(|gamepad| gamepad.pressed(button));
            if is_held || went_down(key, button) {
                direction += way;
            }
        }
        let (direction, back) = (direction.clamp_length_max(1.0), went_down(KeyCode::Escape, GamepadButton::East));
        Input::new()
            .with_held_direction([direction.x, -direction.y])
            .with_activate(went_down(KeyCode::Enter, GamepadButton::South))
            .with_back(back)
            .with_cancel(back)
    }
}
