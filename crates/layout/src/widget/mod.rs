//! Descriptions of widgets. What they do once they are in a HUD is in [`controls`](crate::controls).

mod default_style;
mod slider_range;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use slider_range::SliderRange;

use crate::error::positive;
use crate::glam::Vec2;
use crate::{Error, Object, Text};

/// Each visible row is a copy of this many objects at most.
const MAX_OBJECTS_PER_ROW: usize = 256;

/// An object within a widget, which can be restyled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The text beside a toggle or a slider.
    Label,
    /// The track that the knob of a toggle or a slider moves along.
    Track,
    /// The part of a slider's track that is below its value.
    Fill,
    /// The knob of a toggle or a slider.
    #[doc(alias("thumb", "handle"))]
    Knob,
    /// The row of tabs.
    TabBar,
    /// Each tab.
    Tab,
    /// What each tab shows.
    Page,
    /// The bar at the right of a scroll view or a list, and the one at the bottom of a scroll view.
    ScrollBar,
    /// The widget's tooltip.
    Tooltip,
}

/// What a widget does, with the value that it starts with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Role {
    Plain,
    Toggle(bool),
    Slider(SliderRange, f32),
    Tabs(usize),
    ScrollView,
    List { rows: usize, row_height: f32, row: Arc<Widget> },
}

/// A small tree of [`Object`]s with a behaviour, for [`Hud::add_widget`](crate::Hud::add_widget). Any object
/// converts into one that has none.
///
/// ```
/// use bunraku_layout::{Color, Flex, Hud, Object, Part, Viewport, Widget};
///
/// let volume = Widget::slider("Volume", 0.0..=100.0, 80.0)
///     .with_step(5.0)
///     .with_part(Part::Fill, |fill| fill.with_paint(Color::hex(0xf5c451)))
///     .with_tooltip("Of music and effects");
/// let menu = Widget::from(Object::container(Flex::column(8.0)))
///     .with_child(volume.named("volume"))
///     .with_child(Widget::button("Resume"));
///
/// let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
/// hud.add_widget(None, &menu)?;
/// assert_eq!(hud.find("volume").and_then(|slider| hud.value(slider)), Some(80.0));
/// # Ok::<(), bunraku_layout::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Widget {
    pub(crate) object: Object,
    pub(crate) role: Role,
    /// Which part it is of its owner, the nearest ancestor that is not a part. A page is both a part and an owner.
    pub(crate) part: Option<Part>,
    pub(crate) children: Vec<Widget>,
}

impl Widget {
    /// Makes a label that is as large as its text.
    pub fn label(text: impl Into<Text>) -> Self {
        Object::label(text).into()
    }

    /// Makes a button that fits its text. See [`Response::clicked`](crate::Response::clicked).
    pub fn button(text: impl Into<Text>) -> Self {
        default_style::button(text.into()).into()
    }

    /// Makes a switch with a label, which sends [`Toggled`](crate::EventKind::Toggled).
    #[doc(alias = "checkbox")]
    pub fn toggle(label: impl Into<Text>, is_on: bool) -> Self {
        let track = Self::part(Part::Track, default_style::toggle_track());
        Self::new(default_style::row(), Role::Toggle(is_on))
            .with_label(Object::label(label).with_grow(1.0))
            .with_child(track.with_child(Self::part(Part::Knob, default_style::toggle_knob())))
    }

    /// Makes a slider with a label, which sends [`ValueChanged`](crate::EventKind::ValueChanged). The range is not
    /// empty, and the value is clamped to it. Left and right move it by a twentieth, or by its step.
    pub fn slider(label: impl Into<Text>, range: RangeInclusive<f32>, value: f32) -> Self {
        let track = Self::part(Part::Track, default_style::slider_track())
            .with_child(Self::part(Part::Fill, default_style::slider_fill()))
            .with_child(Self::part(Part::Knob, default_style::slider_knob()));
        let range = SliderRange { min: *range.start(), max: *range.end(), step: None };
        Self::new(default_style::slider(), Role::Slider(range, value))
            .with_label(Object::label(label))
            .with_child(track)
    }

    /// Makes a row of tabs over their pages, which sends [`TabSelected`](crate::EventKind::TabSelected). The first
    /// is selected.
    pub fn tabs<T: Into<Text>>(pages: impl IntoIterator<Item = (T, Self)>) -> Self {
        let mut tabs = Self::new(default_style::tabs(), Role::Tabs(0))
            .with_child(Self::part(Part::TabBar, default_style::tab_bar()));
        for (title, page) in pages {
            tabs.children[0].children.push(Self::part(Part::Tab, default_style::tab(title.into())));
            tabs.children.push(Self { part: Some(Part::Page), ..page });
        }
        tabs
    }

    /// Makes a column that scrolls its children by the wheel, a drag, its bars and the focus. A side of zero is left
    /// to the layout.
    pub fn scroll_view(size: impl Into<Vec2>) -> Self {
        Self::new(default_style::scroll_view(size.into()), Role::ScrollView)
            .with_child(Self::part(Part::ScrollBar, default_style::scroll_bar()))
            .with_child(Self::part(Part::ScrollBar, default_style::scroll_bar()))
    }

    /// Makes a scroll view of any number of rows, of which only the visible ones exist. Each is a copy of `row`, for
    /// the game to fill in at [`ShowRow`](crate::EventKind::ShowRow). A row has up to 256 objects, and no list.
    #[doc(alias = "virtual list")]
    pub fn list(size: impl Into<Vec2>, rows: usize, row_height: f32, row: Self) -> Self {
        Self::new(default_style::list(size.into()), Role::List { rows, row_height, row: Arc::new(row) })
            .with_child(Self::part(Part::ScrollBar, default_style::scroll_bar()))
    }

    /// Makes a slider stop only at multiples of a step, which is over 0, from the start of its range, and at its end.
    /// Other widgets stay as they are.
    pub fn with_step(mut self, step: f32) -> Self {
        if let Role::Slider(range, _) = &mut self.role {
            range.step = Some(step);
        }
        self
    }

    /// Adds a tooltip, which shows beside the widget once the pointer or the focus has rested on it.
    pub fn with_tooltip(mut self, text: impl Into<Text>) -> Self {
        self.object.hittable = true;
        self.children.retain(|child| child.part != Some(Part::Tooltip));
        self.with_child(Self::part(Part::Tooltip, default_style::tooltip(text.into())))
    }

    /// Adds a last child.
    pub fn with_child(mut self, child: impl Into<Self>) -> Self {
        self.children.push(child.into());
        self
    }

    /// Sets the [`name`](Object#structfield.name) of the widget's own object.
    pub fn named(self, name: &str) -> Self {
        self.with_object(|object| object.named(name))
    }

    /// Restyles or places the widget's own object.
    pub fn with_object(self, change: impl FnOnce(Object) -> Object) -> Self {
        Self { object: change(self.object), ..self }
    }

    /// Restyles every part of this kind that the widget has.
    pub fn with_part(mut self, part: Part, mut change: impl FnMut(Object) -> Object) -> Self {
        self.for_each_part(part, &mut |object| *object = change(object.clone()));
        self
    }

    pub(crate) fn for_each_part(&mut self, part: Part, change: &mut dyn FnMut(&mut Object)) {
        for child in &mut self.children {
            if child.part == Some(part) {
                change(&mut child.object);
            }
            if child.is_inner_part() {
                child.for_each_part(part, change);
            }
        }
    }

    /// Returns whether the parts below this one are its owner's too.
    pub(crate) fn is_inner_part(&self) -> bool {
        self.part.is_some_and(|part| part != Part::Page)
    }

    /// Checks the widget and its descendants.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        for widget in self.descendants() {
            widget.validate_own()?;
            if let Role::List { row, .. } = &widget.role {
                row.validate()?;
            }
        }
        Ok(())
    }

    pub(crate) fn validate_own(&self) -> Result<(), Error> {
        self.object.validate()?;
        match &self.role {
            Role::Slider(range, value) => range.validate(*value),
            Role::List { row_height, row, .. } => {
                positive("the row's height", &[*row_height])?;
                if row.descendants().any(|widget| matches!(widget.role, Role::List { .. })) {
                    return Err(Error::WrongKind("fit to be a row: it holds a list"));
                }
                if row.descendants().nth(MAX_OBJECTS_PER_ROW).is_some() {
                    return Err(Error::OutOfRange("the number of objects in a row"));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Returns the widget and all below it, parents first, without the rows of lists.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let widget = stack.pop()?;
            stack.extend(widget.children.iter().rev());
            Some(widget)
        })
    }

    fn new(object: Object, role: Role) -> Self {
        Self { object, role, part: None, children: Vec::new() }
    }

    fn part(part: Part, object: Object) -> Self {
        Self { part: Some(part), ..object.into() }
    }

    /// An empty label would still leave a gap.
    fn with_label(self, label: Object) -> Self {
        let is_empty = label.text.as_ref().is_none_or(|text| text.as_str().is_empty());
        if is_empty { self } else { self.with_child(Self::part(Part::Label, label)) }
    }
}

impl From<Object> for Widget {
    fn from(object: Object) -> Self {
        Self::new(object, Role::Plain)
    }
}
