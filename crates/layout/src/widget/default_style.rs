//! How widgets look until they are restyled.

use crate::glam::Vec2;
use crate::{
    Align, Anchor, Color, Drag, Ease, Edges, Flex, FocusScope, Object, Paint, Param, Region, State, States, Text,
    TextAlign,
};

const DARK: Color = Color::hex(0x12151f);
const SLATE: Color = Color::hex(0x39425a);
const HOVER: Color = Color::hex(0x4a5675);
const FOCUS: Color = Color::hex(0x3f6296);
const PRESS: Color = Color::hex(0x2c4468);
const ACCENT: Color = Color::hex(0x5aa9f0);
const RADIUS: f32 = 6.0;
const PADDING: Edges = Edges::symmetric(12.0, 6.0);
const FADE_SECONDS: f32 = 0.1;

fn rounded([width, height]: [f32; 2], radius: f32, color: Color) -> Object {
    Object::new(Region::rounded_rect(0.0, 0.0, width, height, radius)).with_paint(color)
}

fn states() -> States {
    States::new(FADE_SECONDS, Ease::QuadOut)
}

fn control_states() -> States {
    states()
        .with_paint(State::Focused, FOCUS)
        .with_paint(State::Hover, HOVER)
        .with_paint(State::Pressed, PRESS)
        .with(State::Disabled, Param::from_color(Color::WHITE.with_alpha(0.4)))
}

fn control() -> Object {
    rounded([0.0; 2], RADIUS, SLATE).with_padding(PADDING).with_states(&control_states()).focusable()
}

pub(super) fn button(mut text: Text) -> Object {
    let style = text.style_mut();
    style.vertical_align = Align::Center;
    if style.align == TextAlign::Start {
        style.align = TextAlign::Center;
    }
    control().with_text(text)
}

/// Holds a label and a track.
pub(super) fn row() -> Object {
    control().with_paint(Paint::None).with_flex(Flex::row(16.0))
}

pub(super) fn toggle_track() -> Object {
    let states = states().of_parent().with_paint(State::Checked, ACCENT);
    rounded([40.0, 22.0], 11.0, DARK).with_states(&states).pass_through()
}

pub(super) fn toggle_knob() -> Object {
    let states = states().of_parent().with(State::Checked, Param::from_translation([18.0, 0.0]));
    let knob = Object::new(Region::ellipse(0.0, 0.0, 16.0, 16.0)).with_placement(Anchor::LEFT.with_margin(3.0));
    knob.with_states(&states).pass_through()
}

pub(super) fn slider() -> Object {
    Object { adjustable: true, ..row().with_drag(Drag::Report).with_min_size([0.0, 28.0]) }
}

pub(super) fn slider_track() -> Object {
    rounded([120.0, 6.0], 3.0, DARK).with_grow(1.0).pass_through()
}

pub(super) fn slider_fill() -> Object {
    rounded([0.0; 2], 3.0, ACCENT).with_placement(Anchor::STRETCH).pass_through()
}

pub(super) fn slider_knob() -> Object {
    Object::new(Region::ellipse(0.0, 0.0, 16.0, 16.0)).with_placement(Anchor::LEFT).pass_through()
}

pub(super) fn tabs() -> Object {
    Object::container(Flex::column(8.0))
}

pub(super) fn tab_bar() -> Object {
    Object::container(Flex::row(4.0).with_align(Align::Stretch)).with_scope(FocusScope::WrapHorizontal)
}

pub(super) fn tab(title: Text) -> Object {
    button(title).with_paint(DARK).with_states(&control_states().with_paint(State::Checked, SLATE)).with_grow(1.0)
}

pub(super) fn list(size: Vec2) -> Object {
    let view = Object::new(Region::rect(0.0, 0.0, size.x, size.y)).with_paint(Paint::None).clipping().scrollable();
    // The padding keeps the content clear of the bar.
    view.with_drag(Drag::Report).with_scope(FocusScope::Open).with_padding(Edges { right: 12.0, ..Edges::ZERO })
}

pub(super) fn scroll_view(size: Vec2) -> Object {
    list(size).with_flex(Flex::column(4.0))
}

pub(super) fn scroll_bar() -> Object {
    let states = states().with_paint(State::Hover, ACCENT).with_paint(State::Pressed, ACCENT);
    let bar = rounded([8.0, 8.0], 4.0, Color::WHITE.with_alpha(0.35)).with_placement(Anchor::RIGHT);
    bar.with_states(&states).with_drag(Drag::Report).with_z(i32::MAX).hidden()
}

pub(super) fn tooltip(text: Text) -> Object {
    let tooltip = rounded([0.0; 2], RADIUS, DARK.with_alpha(0.95)).with_text(text).with_padding(PADDING);
    let tooltip = tooltip.with_max_size([320.0, f32::INFINITY]).with_placement(Anchor::TOP);
    Object { overlay: true, ..tooltip.pass_through().hidden() }
}
