//! Sets the fields of one object from its layers, and leaves alone what they do not mention.

use super::layers::Layers;
use super::literals::{Hex, Numbers};
use super::spec::{AnchorName, Axis, KeySpec, ObjectSpec, StateSpec, StatesSpec};
use crate::glam::Vec2;
use crate::{Anchor, Flex, Keyframe, Object, Paint, Param, Placement, Rect, Region, State, States, Text, TextStyle};

/// The check that a polygon does not cross itself takes quadratic time.
const MAX_CORNERS: usize = 256;

pub(super) fn restyle(object: &mut Object, layers: &Layers) -> Result<(), String> {
    set_region(&mut object.region, layers)?;
    set_layout(object, layers)?;
    set_input(object, layers);
    layers.set(&mut object.paint, paint);
    layers.set(&mut object.fill, |spec| spec.fill);
    layers.set(&mut object.fill_amount, |spec| spec.fill_amount);
    layers.set(&mut object.visible_characters, |spec| spec.characters.map(|count| count as f32));
    layers.set(&mut object.param.translation, |spec| spec.translation);
    layers.set(&mut object.param.rotation_degrees, |spec| spec.rotation);
    layers.set(&mut object.param.scale, |spec| spec.scale);
    layers.set(&mut object.param.color, |spec| Some(spec.tint?.0));
    layers.set(&mut object.param.color.alpha, |spec| spec.alpha);
    if let Some(spec) = layers.get(|spec| spec.states.as_deref()) {
        object.states = Some(states(spec, object.states.as_ref().is_some_and(States::is_of_parent)));
    }
    restyle_text(object, layers);
    Ok(())
}

pub(super) fn restyle_text(object: &mut Object, layers: &Layers) {
    let Some(text) = &mut object.text else { return };
    let style: &mut TextStyle = text.style_mut();
    layers.set(&mut style.font, |spec| spec.font.as_deref().map(|name| Some(name.into())));
    layers.set(&mut style.size, |spec| spec.font_size);
    layers.set(&mut style.color, |spec| Some(spec.text_color?.0));
    layers.set(&mut style.line_height, |spec| spec.line_height);
    layers.set(&mut style.align, |spec| spec.text_align);
    layers.set(&mut style.vertical_align, |spec| spec.vertical_align);
    layers.set(&mut style.wrap, |spec| spec.text_wrap);
    layers.set(&mut style.max_lines, |spec| spec.max_lines);
    layers.set(&mut style.outline, |spec| spec.outline.as_ref().map(|outline| (outline.width, outline.color.0)));
    layers
        .set(&mut style.shadow, |spec| spec.shadow.as_ref().map(|shadow| (Vec2::from(shadow.offset), shadow.color.0)));
}

/// Returns a layer's `text` followed by its `spans`, if it has either.
pub(super) fn text_of(spec: &ObjectSpec) -> Option<Text> {
    if spec.text.is_none() && spec.spans.is_none() {
        return None;
    }
    let mut text = Text::new(spec.text.as_deref().unwrap_or(""));
    for span in spec.spans.iter().flatten() {
        text = text.with_span(&span.text, span.color.map(|Hex(color)| color));
    }
    Some(text)
}

pub(super) fn paint(spec: &ObjectSpec) -> Option<Paint> {
    let solid = spec.paint.map(|Hex(color)| if color.alpha == 0.0 { Paint::None } else { Paint::Solid(color) });
    spec.custom.map(Paint::Custom).or(spec.texture.map(Paint::Texture)).or(solid)
}

fn set_region(region: &mut Region, layers: &Layers) -> Result<(), String> {
    let size = layers.get(|spec| spec.size.map(Vec2::from));
    if let Some(shape) = layers.get(|spec| shape(spec, size.unwrap_or(region.bounds().size()))) {
        *region = shape?;
    }
    if let Some(size) = size {
        *region = region.clone().with_size(size);
    }
    if let Some(pivot) = layers.get(|spec| spec.pivot) {
        *region = region.clone().with_pivot(pivot);
    }
    if let Some(Numbers([x, y, width, height])) = layers.get(|spec| spec.uv) {
        *region = region.clone().with_uv(Rect::new(x, y, width, height));
    }
    Ok(())
}

/// Returns the shape that a layer gives, if it gives one.
fn shape(spec: &ObjectSpec, size: Vec2) -> Option<Result<Region, String>> {
    if let Some(corners) = &spec.polygon {
        return Some(polygon(corners));
    }
    let Vec2 { x: width, y: height } = size;
    let region = if let Some(ring) = &spec.ring {
        // By default a whole ring, from twelve o'clock.
        Region::ring_sector(ring.inner, ring.outer, ring.start.unwrap_or(-90.0), ring.sweep.unwrap_or(360.0))
    } else if let Some(slice) = &spec.nine_slice {
        Region::nine_slice(Rect::new(0.0, 0.0, width, height), slice.border, slice.uv_border)
    } else if spec.ellipse == Some(true) {
        Region::ellipse(0.0, 0.0, width, height)
    } else if let Some(radius) = spec.radius.filter(|&radius| radius != 0.0) {
        Region::rounded_rect(0.0, 0.0, width, height, radius)
    } else if spec.radius.is_some() || spec.ellipse.is_some() {
        // `radius: 0` and `ellipse: false` override the shape of a lower layer.
        Region::rect(0.0, 0.0, width, height)
    } else {
        return None;
    };
    Some(Ok(region))
}

fn polygon(corners: &[Numbers<2>]) -> Result<Region, String> {
    if corners.len() > MAX_CORNERS {
        return Err(format!("a polygon has up to {MAX_CORNERS} corners"));
    }
    Region::polygon(corners).map_err(|error| error.to_string())
}

fn set_layout(object: &mut Object, layers: &Layers) -> Result<(), String> {
    layers.set(&mut object.placement, placement);
    if let Some(margin) = layers.get(|spec| spec.margin) {
        object.sizing.margin = margin.into();
        if let Placement::Anchor(anchor) = &mut object.placement {
            *anchor = anchor.with_margin(margin);
        }
    }
    layers.set(&mut object.sizing.padding, |spec| spec.padding);
    layers.set(&mut object.sizing.min, |spec| spec.min_size);
    layers.set(&mut object.sizing.max, |spec| spec.max_size);
    layers.set(&mut object.sizing.grow, |spec| spec.grow);

    let gap = object.flex.map_or(0.0, |flex| flex.gap);
    match layers.get(|spec| spec.layout) {
        Some(Axis::Row) => object.flex = Some(Flex::row(gap)),
        Some(Axis::Column) => object.flex = Some(Flex::column(gap)),
        None => {}
    }
    if let Some(flex) = &mut object.flex {
        layers.set(&mut flex.gap, |spec| spec.gap);
        layers.set(&mut flex.wraps, |spec| spec.wrap);
        layers.set(&mut flex.align, |spec| spec.align);
        layers.set(&mut flex.justify, |spec| spec.justify);
    } else if layers.iter().any(has_flex_fields) {
        return Err("gap, wrap, align and justify need a layout; text has text_wrap and text_align".into());
    }
    Ok(())
}

fn has_flex_fields(spec: &ObjectSpec) -> bool {
    spec.gap.is_some() || spec.wrap.is_some() || spec.align.is_some() || spec.justify.is_some()
}

fn placement(spec: &ObjectSpec) -> Option<Placement> {
    if let Some(Numbers([left, top, right, bottom])) = spec.span {
        return Some(Anchor::span([left, top], [right, bottom]).into());
    }
    Some(Placement::Anchor(match spec.anchor? {
        AnchorName::TopLeft => Anchor::TOP_LEFT,
        AnchorName::Top => Anchor::TOP,
        AnchorName::TopRight => Anchor::TOP_RIGHT,
        AnchorName::Left => Anchor::LEFT,
        AnchorName::Center => Anchor::CENTER,
        AnchorName::Right => Anchor::RIGHT,
        AnchorName::BottomLeft => Anchor::BOTTOM_LEFT,
        AnchorName::Bottom => Anchor::BOTTOM,
        AnchorName::BottomRight => Anchor::BOTTOM_RIGHT,
        AnchorName::Stretch => Anchor::STRETCH,
        AnchorName::Screen => return Some(Placement::Screen),
    }))
}

fn set_input(object: &mut Object, layers: &Layers) {
    layers.set(&mut object.z, |spec| spec.z);
    layers.set(&mut object.visible, |spec| spec.visible);
    layers.set(&mut object.enabled, |spec| spec.enabled);
    layers.set(&mut object.hittable, |spec| spec.hittable);
    layers.set(&mut object.clipping, |spec| spec.clipping);
    layers.set(&mut object.overlay, |spec| spec.overlay);
    layers.set(&mut object.focusable, |spec| spec.focusable);
    layers.set(&mut object.modal, |spec| spec.modal);
    layers.set(&mut object.scope, |spec| spec.scope);
    layers.set(&mut object.drag, |spec| spec.drag);
    layers.set(&mut object.drop_target, |spec| spec.drop_target);
}

fn states(spec: &StatesSpec, was_of_parent: bool) -> States {
    let mut states = States::new(spec.seconds, spec.ease);
    if spec.of_parent.unwrap_or(was_of_parent) {
        states = states.of_parent();
    }
    let all = [
        (State::Normal, &spec.normal),
        (State::Checked, &spec.checked),
        (State::Focused, &spec.focused),
        (State::Hover, &spec.hover),
        (State::Pressed, &spec.pressed),
        (State::Disabled, &spec.disabled),
    ];
    for (state, spec) in all {
        let Some(spec) = spec else { continue };
        if let Some(Hex(color)) = spec.paint {
            states = states.with_paint(state, color);
        }
        if let Some(param) = param(spec) {
            states = states.with(state, param);
        }
    }
    states
}

/// A state that only paints has no param, and so leaves that of a state of lower priority in force.
fn param(spec: &StateSpec) -> Option<Param> {
    let StateSpec { translation, rotation, scale, tint, alpha, .. } = *spec;
    if translation.is_none() && rotation.is_none() && scale.is_none() && tint.is_none() && alpha.is_none() {
        return None;
    }
    let color = tint.map(|Hex(color)| color).unwrap_or_default();
    Some(Param {
        translation: translation.map_or(Vec2::ZERO, Vec2::from),
        rotation_degrees: rotation.unwrap_or(0.0),
        scale: scale.map_or(Vec2::ONE, Vec2::from),
        color: color.with_alpha(alpha.unwrap_or(color.alpha)),
    })
}

pub(super) fn keyframe(spec: &KeySpec) -> Keyframe {
    let mut key = Keyframe::at(spec.at).with_ease(spec.ease);
    if let Some(translation) = spec.translation {
        key = key.with_translation(translation);
    }
    if let Some(degrees) = spec.rotation {
        key = key.with_rotation_degrees(degrees);
    }
    if let Some(scale) = spec.scale {
        key = key.with_scale(scale);
    }
    if let Some(Hex(color)) = spec.tint {
        key = key.with_color(color);
    }
    if let Some(alpha) = spec.alpha {
        key = key.with_alpha(alpha);
    }
    if let Some(amount) = spec.fill_amount {
        key = key.with_fill(amount);
    }
    if let Some(count) = spec.characters {
        key = key.with_characters(count);
    }
    key
}
