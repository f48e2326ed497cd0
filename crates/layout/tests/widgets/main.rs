//! The rules of flex layout, widgets, navigation, timelines and HUD files, through the public API.

mod controls;
mod files;
mod flex;
mod lists;
mod navigation;
mod redrawing;
mod reloading;
mod scrolling;
mod timelines;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Button, EventKind, Hud, HudSpec, Input, Object, ObjectId, Pointer, Region, Viewport, Widget};

const FRAME: f64 = 1.0 / 60.0;
const LEFT: Vec2 = Vec2::NEG_X;
const UP: Vec2 = Vec2::NEG_Y;
const RIGHT: Vec2 = Vec2::X;
const DOWN: Vec2 = Vec2::Y;

fn hud() -> Hud {
    Hud::new(Viewport::new([800.0, 600.0])).unwrap()
}

fn block(width: f32, height: f32) -> Object {
    Object::new(Region::rect(0.0, 0.0, width, height))
}

fn button(width: f32, height: f32) -> Widget {
    Widget::button("").with_object(|button| button.with_size([width, height]))
}

fn up(position: impl Into<Vec2>) -> Pointer {
    Pointer::at(position)
}

fn down(position: impl Into<Vec2>) -> Pointer {
    up(position).with_down(Button::Primary, true)
}

fn tap(position: impl Into<Vec2>) -> Pointer {
    up(position).with_pressed(Button::Primary, true)
}

fn towards(direction: Vec2) -> Input {
    Input::new().with_direction(direction)
}

fn step(hud: &mut Hud, input: impl Into<Input>) -> Vec<(ObjectId, EventKind)> {
    hud.update(FRAME, &input.into()).events().iter().map(|event| (event.object, event.kind)).collect()
}

/// Returns where the focus is after each step.
fn walk<const N: usize>(hud: &mut Hud, directions: [Vec2; N]) -> [ObjectId; N] {
    directions.map(|direction| {
        step(hud, towards(direction));
        hud.focus().unwrap()
    })
}

/// Returns an object's left, top, width and height on the screen.
fn place(hud: &mut Hud, id: ObjectId) -> [f32; 4] {
    let bounds = hud.bounds(id).unwrap();
    let [min, max] = [bounds.min, bounds.max].map(|corner| hud.to_screen(id, corner).unwrap());
    [min.x, min.y, max.x - min.x, max.y - min.y].map(|length| (length * 100.0).round() / 100.0)
}

fn middle(hud: &mut Hud, id: ObjectId) -> Vec2 {
    let [x, y, width, height] = place(hud, id);
    Vec2::new(x + width / 2.0, y + height / 2.0)
}

/// Reads a file, of which the version is left out.
fn spec(mut file: serde_json::Value) -> HudSpec {
    file["version"] = 1.into();
    serde_json::from_value(file).unwrap()
}
