//! The rules of input, through the public API.

mod dragging;
mod focus;
mod pairing;
mod pointers;
mod states;

use bunraku_layout::{Button, EventKind, Hud, Input, Object, ObjectId, Pointer, Region, Viewport};

const FRAME: f64 = 1.0 / 60.0;
const PRESS: EventKind = EventKind::Press(Button::Primary);
const RELEASE: EventKind = EventKind::Release(Button::Primary);
const CANCEL: EventKind = EventKind::Cancel(Button::Primary);
const CLICK: EventKind = EventKind::Click(Button::Primary);

fn hud() -> Hud {
    Hud::new(Viewport::new([800.0, 600.0])).unwrap()
}

fn square(x: f32, y: f32) -> Object {
    Object::new(Region::rect(x, y, 100.0, 100.0))
}

fn up(x: f32, y: f32) -> Pointer {
    Pointer::at([x, y])
}

fn down(x: f32, y: f32) -> Pointer {
    up(x, y).with_down(Button::Primary, true)
}

/// A press and a release within one frame.
fn tap(x: f32, y: f32) -> Pointer {
    up(x, y).with_pressed(Button::Primary, true)
}

fn step(hud: &mut Hud, input: impl Into<Input>) -> Vec<(ObjectId, EventKind)> {
    hud.update(FRAME, &input.into()).events().iter().map(|event| (event.object, event.kind)).collect()
}
