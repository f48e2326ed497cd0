use smallvec::SmallVec;

use crate::Button;
use crate::event::USUAL_POINTERS;
use crate::glam::Vec2;

pub(super) const BUTTONS: [Button; 3] = [Button::Primary, Button::Secondary, Button::Middle];

/// A mouse, a finger or a pen, as it is at the end of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pointer {
    pub(super) id: u64,
    pub(super) position: Vec2,
    pub(super) down: [bool; BUTTONS.len()],
    pub(super) pressed: [bool; BUTTONS.len()],
    pub(super) wheel: Vec2,
}

impl Pointer {
    /// Describes pointer 0, with no button down, at a pixel that may lie outside the screen. If the position is
    /// NaN or infinite, the pointer stays where it was.
    pub fn at(position: impl Into<Vec2>) -> Self {
        let up = [false; BUTTONS.len()];
        Self { id: 0, position: position.into(), down: up, pressed: up, wheel: Vec2::ZERO }
    }

    /// Tells this pointer from others. The id has to stay the same from frame to frame.
    pub fn with_id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    /// Says whether a button is down now. Presses and releases follow from how that changes.
    pub fn with_down(mut self, button: Button, down: bool) -> Self {
        self.down[button as usize] = down;
        self
    }

    /// Says whether a button went down since the last frame, so that a click within one frame is not lost.
    pub fn with_pressed(mut self, button: Button, pressed: bool) -> Self {
        self.pressed[button as usize] = pressed;
        self
    }

    /// Says how far the wheel turned since the last frame, with y positive away from the user. Events pass it on
    /// as it is, and a scroll view moves by [`wheel_distance`](crate::InputOptions::wheel_distance) for each 1.
    pub fn with_wheel(self, wheel: impl Into<Vec2>) -> Self {
        Self { wheel: wheel.into(), ..self }
    }
}

/// The state of the input devices for one frame. A [`Pointer`] converts into an input with nothing else.
///
/// ```
/// use bunraku_layout::{Button, Input, Pointer};
///
/// let mouse = Pointer::at([120.0, 45.0]).with_down(Button::Primary, true);
/// let input = Input::new().with_pointer(mouse).with_direction([0.0, 1.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Input {
    pub(super) pointers: SmallVec<[Pointer; USUAL_POINTERS]>,
    pub(super) direction: Vec2,
    pub(super) held_direction: Vec2,
    pub(super) activate: bool,
    pub(super) back: bool,
    pub(super) cancel: bool,
}

impl Input {
    /// Describes a frame without pointers or navigation.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pointer. One that is left out is gone, and its presses are cancelled; so give a finger that lifts one
    /// last time, with its button up. The same id may be added several times, to replay a frame's history in order.
    pub fn with_pointer(mut self, pointer: Pointer) -> Self {
        self.pointers.push(pointer);
        self
    }

    /// Moves the focus one step in a direction on the screen, with y down; zero does not move it. Give it only in
    /// the frames in which a key or a stick should count.
    pub fn with_direction(self, direction: impl Into<Vec2>) -> Self {
        Self { direction: direction.into(), ..self }
    }

    /// Says which way the keys, the d-pad or a stick are held, with y down and a length of up to 1. From half of that
    /// on, the focus moves one step along the nearest axis, and then repeats as a held key does.
    #[doc(alias = "key repeat")]
    pub fn with_held_direction(self, direction: impl Into<Vec2>) -> Self {
        Self { held_direction: direction.into(), ..self }
    }

    /// Says whether the key that goes back went down in this frame. See [`Back`](crate::EventKind::Back).
    pub fn with_back(self, back: bool) -> Self {
        Self { back, ..self }
    }

    /// Says whether the key that activates the focused object went down in this frame.
    pub fn with_activate(self, activate: bool) -> Self {
        Self { activate, ..self }
    }

    /// Says whether to cancel all presses and drags, as for Escape or when the window loses the focus.
    pub fn with_cancel(self, cancel: bool) -> Self {
        Self { cancel, ..self }
    }
}

impl From<Pointer> for Input {
    fn from(pointer: Pointer) -> Self {
        Self::new().with_pointer(pointer)
    }
}
