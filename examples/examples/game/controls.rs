//! Reads macroquad's keyboard, mouse and clock once a frame.

use bunraku_layout::{Button, Input, Pointer};
use bunraku_math::glam::Vec2;
use macroquad::input::{self, KeyCode, MouseButton, is_key_down, is_key_pressed};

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
    /// How far the mouse moved with its left button down.
    pub drag: Vec2,
    pub wheel: f32,
    last_held_at: Option<Vec2>,
}

impl Controls {
    pub(crate) fn read(&mut self) {
        self.seconds = f64::from(macroquad::time::get_frame_time()).clamp(0.0, LONGEST_FRAME);
        self.direction = direction(is_key_down);
        self.run = is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift);
        let shortcuts = [
            (is_key_pressed(KeyCode::Tab) || input::is_mouse_button_pressed(MouseButton::Right), Action::ToggleMenu),
            (is_key_pressed(KeyCode::Escape), Action::CloseMenu),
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

        let mouse = Pointer::at(position)
            .with_down(Button::Primary, down)
            .with_pressed(Button::Primary, input::is_mouse_button_pressed(MouseButton::Left))
            .with_wheel(input::mouse_wheel());
        self.hud = Input::from(mouse)
            .with_direction(direction(is_key_pressed))
            .with_activate(is_key_pressed(KeyCode::Enter))
            .with_cancel(is_key_pressed(KeyCode::Escape));
    }
}

fn direction(counts: fn(KeyCode) -> bool) -> Vec2 {
    let keys = [
        (KeyCode::W, KeyCode::Up, Vec2::NEG_Y),
        (KeyCode::A, KeyCode::Left, Vec2::NEG_X),
        (KeyCode::S, KeyCode::Down, Vec2::Y),
        (KeyCode::D, KeyCode::Right, Vec2::X),
    ];
    keys.into_iter().filter(|&(letter, arrow, _)| counts(letter) || counts(arrow)).map(|(.., way)| way).sum()
}
