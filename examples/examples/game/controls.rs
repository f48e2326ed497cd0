//! Reads macroquad's keyboard, mouse and clock once a frame.

use bunraku_layout::Input;
use bunraku_math::glam::Vec2;
use macroquad::input::{self, KeyCode, MouseButton, is_key_down, is_key_pressed};

use crate::glue;
use crate::interface::Action;

/// After a stall the game slows down rather than leaps.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Controls {
    pub seconds: f64,
    pub hud: Input,
    pub actions: Vec<Action>,
    /// On the screen, with y down.
    pub direction: Vec2,
    pub run: bool,
    pub back: bool,
    /// How far the mouse moved with its left button down.
    pub drag: Vec2,
    pub wheel: f32,
    last_held_at: Option<Vec2>,
}

impl Controls {
    pub(crate) fn read(&mut self) {
        self.seconds = f64::from(macroquad::time::get_frame_time()).clamp(0.0, LONGEST_FRAME);
        self.direction = glue::direction();
        self.back = is_key_pressed(KeyCode::Escape);
        self.run = is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift);
        let shortcuts = [
            (is_key_pressed(KeyCode::Tab) || input::is_mouse_button_pressed(MouseButton::Right), Action::ToggleMenu),
            (is_key_pressed(KeyCode::C), Action::ToggleCrowd),
            (is_key_pressed(KeyCode::Space), Action::Jump),
            (is_key_pressed(KeyCode::F), Action::Attack),
            (is_key_pressed(KeyCode::H), Action::Hurt),
        ];
        self.actions.extend(shortcuts.into_iter().filter_map(|(pressed, action)| pressed.then_some(action)));

        let (position, down) = (Vec2::from(input::mouse_position()), input::is_mouse_button_down(MouseButton::Left));
        self.drag = self.last_held_at.map_or(Vec2::ZERO, |last| position - last);
        self.last_held_at = down.then_some(position);
        self.wheel = input::mouse_wheel().1;
        self.hud = glue::input();
    }
}
