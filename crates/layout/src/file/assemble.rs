//! Chooses an object's widget, and gives it its values and children.

use super::layers::Layers;
use super::spec::{ObjectSpec, WidgetKind};
use super::style::{paint, text_of};
use crate::{Object, Region, Text, Widget};

const DEFAULT_ROW_HEIGHT: f32 = 32.0;

/// Makes a widget in its default style. Each child is paired with the title of its tab, if it has one.
pub(super) fn assemble(
    kind: Option<WidgetKind>,
    layers: &Layers,
    mut children: Vec<(Option<&str>, Widget)>,
) -> Result<Widget, String> {
    check_fields(kind, layers)?;
    let text = layers.get(text_of).unwrap_or_else(|| Text::new(""));
    let mut widget = match kind {
        None => Object::group(Region::rect(0.0, 0.0, 0.0, 0.0)).into(),
        Some(WidgetKind::Label) => Widget::label(text),
        // The children are its content, so an empty text must take no room.
        Some(WidgetKind::Button) if text.as_str().is_empty() && !children.is_empty() => {
            Widget::button(text).with_object(|button| Object { text: None, ..button })
        }
        Some(WidgetKind::Button) => Widget::button(text),
        Some(WidgetKind::Toggle) => Widget::toggle(text, layers.get(|spec| spec.on).unwrap_or(false)),
        Some(WidgetKind::Slider) => {
            let [min, max] = layers.get(|spec| spec.range).map_or([0.0, 1.0], |range| range.0);
            let slider = Widget::slider(text, min..=max, layers.get(|spec| spec.value).unwrap_or(min));
            match layers.get(|spec| spec.step) {
                Some(step) => slider.with_step(step),
                None => slider,
            }
        }
        Some(WidgetKind::Tabs) => {
            let pages: Option<Vec<_>> = children.drain(..).map(|(title, page)| Some((title?, page))).collect();
            Widget::tabs(pages.ok_or("each child of tabs needs a title, in the field tab")?)
        }
        Some(WidgetKind::ScrollView) => Widget::scroll_view([0.0; 2]),
        Some(WidgetKind::List) => {
            if children.len() != 1 {
                return Err("a list needs one child, as its row".into());
            }
            let (_, row) = children.remove(0);
            let row_height = layers.get(|spec| spec.row_height).unwrap_or(DEFAULT_ROW_HEIGHT);
            Widget::list([0.0; 2], layers.get(|spec| spec.rows).unwrap_or(0), row_height, row)
        }
    };
    if children.iter().any(|(title, _)| title.is_some()) {
        return Err("a child has the field tab, so this needs the widget tabs".into());
    }
    widget.children.extend(children.into_iter().map(|(_, child)| child));
    let takes_input =
        |spec: &ObjectSpec| spec.focusable == Some(true) || spec.drop_target == Some(true) || spec.drag.is_some();
    widget.object.hittable |= layers.iter().any(|spec| paint(spec).is_some() || takes_input(spec));
    if let Some(tooltip) = layers.get(|spec| spec.tooltip.as_deref()) {
        widget = widget.with_tooltip(tooltip);
    }
    Ok(widget)
}

/// Refuses fields that only another kind of widget has.
fn check_fields(kind: Option<WidgetKind>, layers: &Layers) -> Result<(), String> {
    for spec in layers.iter() {
        let fields = [
            ("on", spec.on.is_some(), WidgetKind::Toggle),
            ("range", spec.range.is_some(), WidgetKind::Slider),
            ("value", spec.value.is_some(), WidgetKind::Slider),
            ("step", spec.step.is_some(), WidgetKind::Slider),
            ("rows", spec.rows.is_some(), WidgetKind::List),
            ("row_height", spec.row_height.is_some(), WidgetKind::List),
        ];
        for (field, is_given, owner) in fields {
            if is_given && kind != Some(owner) {
                return Err(format!("the field {field} needs the widget {}", owner.name()));
            }
        }
        if matches!(kind, Some(WidgetKind::Tabs | WidgetKind::ScrollView | WidgetKind::List)) && text_of(spec).is_some()
        {
            return Err("this widget has no text of its own".into());
        }
    }
    Ok(())
}
