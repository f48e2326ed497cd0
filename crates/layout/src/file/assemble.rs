//! Chooses an object's widget, and gives it its values and children.

use super::layers::Layers;
use super::spec::{Kind, ObjectSpec};
use super::style::{paint, words};
use crate::{Object, Region, Text, Widget};

const DEFAULT_ROW_HEIGHT: f32 = 32.0;

/// Makes a widget in its default looks. Each child comes after the title of its tab, if it has one.
pub(super) fn assemble(
    kind: Option<Kind>,
    layers: &Layers,
    mut children: Vec<(Option<&str>, Widget)>,
) -> Result<Widget, String> {
    check_fields(kind, layers)?;
    let text = layers.get(words).unwrap_or_else(|| Text::new(""));
    let mut widget = match kind {
        None => Object::group(Region::rect(0.0, 0.0, 0.0, 0.0)).into(),
        Some(Kind::Label) => Widget::label(text),
        // The words are the children's.
        Some(Kind::Button) if text.as_str().is_empty() && !children.is_empty() => {
            Widget::button(text).with_object(|button| Object { text: None, ..button })
        }
        Some(Kind::Button) => Widget::button(text),
        Some(Kind::Toggle) => Widget::toggle(text, layers.get(|spec| spec.on).unwrap_or(false)),
        Some(Kind::Slider) => {
            let [min, max] = layers.get(|spec| spec.range).map_or([0.0, 1.0], |range| range.0);
            let slider = Widget::slider(text, min..=max, layers.get(|spec| spec.value).unwrap_or(min));
            layers.get(|spec| spec.step).into_iter().fold(slider, Widget::with_step)
        }
        Some(Kind::Tabs) => {
            let pages: Option<Vec<_>> = children.drain(..).map(|(title, page)| Some((title?, page))).collect();
            Widget::tabs(pages.ok_or("each child of tabs needs a title, in the field tab")?)
        }
        Some(Kind::ScrollView) => Widget::scroll_view([0.0; 2]),
        Some(Kind::List) => {
            let row = children.pop().filter(|_| children.is_empty()).ok_or("a list needs one child, as its row")?.1;
            let row_height = layers.get(|spec| spec.row_height).unwrap_or(DEFAULT_ROW_HEIGHT);
            Widget::list([0.0; 2], layers.get(|spec| spec.rows).unwrap_or(0), row_height, row)
        }
    };
    if children.iter().any(|(title, _)| title.is_some()) {
        return Err("a child has the field tab, so this needs the widget tabs".into());
    }
    widget.children.extend(children.into_iter().map(|(_, child)| child));
    let takes_input = |spec: &ObjectSpec| spec.focusable.or(spec.drop_target) == Some(true) || spec.drag.is_some();
    widget.object.hittable |= layers.iter().any(|spec| paint(spec).is_some() || takes_input(spec));
    Ok(layers.get(|spec| spec.tooltip.as_deref()).into_iter().fold(widget, Widget::with_tooltip))
}

/// Refuses fields that only another kind of widget has.
fn check_fields(kind: Option<Kind>, layers: &Layers) -> Result<(), String> {
    for spec in layers.iter() {
        let fields = [
            ("on", spec.on.is_some(), Kind::Toggle),
            ("range", spec.range.is_some(), Kind::Slider),
            ("value", spec.value.is_some(), Kind::Slider),
            ("step", spec.step.is_some(), Kind::Slider),
            ("rows", spec.rows.is_some(), Kind::List),
            ("row_height", spec.row_height.is_some(), Kind::List),
        ];
        if let Some((field, _, owner)) =
            fields.into_iter().find(|&(_, is_given, owner)| is_given && kind != Some(owner))
        {
            return Err(format!("the field {field} needs the widget {}", owner.name()));
        }
        if matches!(kind, Some(Kind::Tabs | Kind::ScrollView | Kind::List)) && words(spec).is_some() {
            return Err("this widget has no text of its own".into());
        }
    }
    Ok(())
}
