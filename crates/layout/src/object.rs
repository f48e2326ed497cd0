use std::sync::Arc;

use crate::error::finite;
use crate::glam::{Affine2, Vec2};
use crate::param::inverse_transform_point;
use crate::{
    Arrangement, Color, Drag, Edges, Error, Fill, Flex, FocusScope, Param, Placement, Region, Sizing, States, Text,
};

/// What an object shows. A [`Color`] converts into [`Paint::Solid`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// Nothing. The object can still be hit, clip and hold children.
    None,
    /// One colour, which unlike [`Param::color`] does not tint the children.
    Solid(Color),
    /// The texture that the renderer knows by this id.
    Texture(u64),
    /// Content that the renderer knows by this key, and draws from a [`Custom`](crate::Custom) entry.
    /// The region should cover it: an object whose region is out of sight gets no entry.
    Custom(u64),
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self::Solid(color)
    }
}

/// A [`Region`] with a [`Param`], and the options for how it looks and behaves.
///
/// It works alone, with [`contains`](Self::contains) and [`DrawList::push`](crate::DrawList::push). Text, layout and
/// input take a [`Hud`](crate::Hud).
///
/// ```
/// use bunraku_layout::{Object, Param, Region};
///
/// let param = Param::from_translation([310.0, 85.0]).with_rotation_degrees(30.0);
/// let panel = Object::new(Region::rect(0.0, 0.0, 200.0, 80.0)).with_param(param);
/// assert!(panel.contains([410.0, 125.0]));
/// assert!(!panel.contains([315.0, 160.0]));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
// In this order, so that what a move reads spans few cache lines.
#[repr(C)]
#[doc(alias("node", "element"))]
pub struct Object {
    /// Makes the object a container that lines its children up.
    pub arrangement: Option<Arrangement>,
    /// The way in which the shape fills as `fill_amount` grows.
    pub fill: Fill,
    /// Whether the object lies above all that are not overlays, and outside its ancestors' clips, as a tooltip does.
    pub overlay: bool,
    /// What dragging this object or a descendant does.
    pub drag: Option<Drag>,
    /// Whether a drag that ends on this object or a descendant drops here.
    pub drop_target: bool,
    /// Whether this object gets the wheel in place of its descendants.
    pub scrollable: bool,
    /// Whether navigation, or a press on this object or a descendant, can give it the focus.
    pub focusable: bool,
    /// Whether left and right send this object [`Adjust`](crate::EventKind::Adjust) while it has the focus, in place
    /// of moving the focus.
    pub adjustable: bool,
    /// While the object is visible, only it and its descendants get input and the focus. The topmost one counts.
    pub modal: bool,
    /// How the focus moves among the descendants.
    pub scope: Option<FocusScope>,
    /// Siblings are drawn from low to high `z`, and in their order where it is equal. Children lie above parents.
    pub z: i32,
    /// Padding, limits and growth.
    pub sizing: Sizing,
    /// What [`Hud::find`](crate::Hud::find) knows the object by.
    pub name: Option<Arc<str>>,
    /// What is shown; white at first.
    pub paint: Paint,
    /// Where the object lies in its parent.
    pub placement: Placement,
    /// Makes the object a container that gives its children places and sizes. It overrules an arrangement.
    pub flex: Option<Flex>,
    /// Text that is drawn over the paint, within the bounds less the padding.
    pub text: Option<Text>,
    /// Params and paints for hover, press and so on, applied on top of the object's own.
    pub states: Option<States>,
    /// The shape that is drawn and hit.
    pub region: Region,
    /// When false, the object and its descendants are neither drawn nor hit, and leave no gap in a container.
    pub visible: bool,
    /// When false, the object and its descendants still block the pointer, but get no input.
    pub enabled: bool,
    /// When false, the pointer goes through to what is beneath. The children decide for themselves.
    pub hittable: bool,
    /// Whether descendants are drawn and hit only inside this object's shape.
    pub clipping: bool,
    /// How much of the shape is drawn, from 0 to 1. The empty part is still hit.
    pub fill_amount: f32,
    /// How many `char`s of the text are drawn; infinite at first. The others keep their room.
    #[doc(alias = "typewriter")]
    pub visible_characters: f32,
    /// Applied on top of the placement, so it never moves the object's neighbours.
    pub param: Param,
}

impl Object {
    /// Makes a white object that can be hit.
    pub fn new(region: Region) -> Self {
        Self {
            region,
            param: Param::IDENTITY,
            paint: Paint::Solid(Color::WHITE),
            fill: Fill::Right,
            fill_amount: 1.0,
            visible: true,
            placement: Placement::Auto,
            arrangement: None,
            states: None,
            z: 0,
            enabled: true,
            clipping: false,
            hittable: true,
            drag: None,
            drop_target: false,
            scrollable: false,
            focusable: false,
            modal: false,
            visible_characters: f32::INFINITY,
            text: None,
            flex: None,
            sizing: Sizing::default(),
            overlay: false,
            adjustable: false,
            scope: None,
            name: None,
        }
    }

    /// Makes an object that only holds others: it shows nothing and lets the pointer through.
    pub fn group(region: Region) -> Self {
        Self::new(region).with_paint(Paint::None).pass_through()
    }

    /// Makes a [`group`](Self::group) that is as large as its text.
    pub fn label(text: impl Into<Text>) -> Self {
        Self::group(Region::rect(0.0, 0.0, 0.0, 0.0)).with_text(text)
    }

    /// Makes a [`group`](Self::group) that is as large as its children.
    pub fn container(flex: Flex) -> Self {
        Self::group(Region::rect(0.0, 0.0, 0.0, 0.0)).with_flex(flex)
    }

    /// Sets [`name`](#structfield.name).
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Resizes the [`region`](#structfield.region), which keeps its shape.
    #[must_use]
    pub fn with_size(self, size: impl Into<Vec2>) -> Self {
        Self { region: self.region.with_size(size), ..self }
    }

    /// Sets [`text`](#structfield.text).
    #[must_use]
    pub fn with_text(self, text: impl Into<Text>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Sets [`flex`](#structfield.flex).
    #[must_use]
    pub fn with_flex(self, flex: Flex) -> Self {
        Self { flex: Some(flex), ..self }
    }

    /// Sets [`Sizing::padding`].
    #[must_use]
    pub fn with_padding(mut self, padding: impl Into<Edges>) -> Self {
        self.sizing.padding = padding.into();
        self
    }

    /// Sets [`Sizing::grow`].
    #[must_use]
    pub fn with_grow(mut self, grow: f32) -> Self {
        self.sizing.grow = grow;
        self
    }

    /// Sets [`Sizing::min`].
    #[must_use]
    pub fn with_min_size(mut self, min: impl Into<Vec2>) -> Self {
        self.sizing.min = min.into();
        self
    }

    /// Sets [`Sizing::max`].
    #[must_use]
    pub fn with_max_size(mut self, max: impl Into<Vec2>) -> Self {
        self.sizing.max = max.into();
        self
    }

    /// Sets [`scope`](#structfield.scope).
    #[must_use]
    pub fn with_scope(self, scope: FocusScope) -> Self {
        Self { scope: Some(scope), ..self }
    }

    /// Sets [`param`](#structfield.param).
    #[must_use]
    pub fn with_param(self, param: Param) -> Self {
        Self { param, ..self }
    }

    /// Sets [`paint`](#structfield.paint).
    #[must_use]
    pub fn with_paint(self, paint: impl Into<Paint>) -> Self {
        Self { paint: paint.into(), ..self }
    }

    /// Makes the object a gauge that is filled to `fill_amount`.
    #[must_use]
    pub fn with_fill(self, fill: Fill, fill_amount: f32) -> Self {
        Self { fill, fill_amount, ..self }
    }

    /// Sets [`placement`](#structfield.placement), from an [`Anchor`](crate::Anchor), a [`Pin`](crate::Pin) or a
    /// [`Rect`](crate::Rect).
    #[must_use]
    pub fn with_placement(self, placement: impl Into<Placement>) -> Self {
        Self { placement: placement.into(), ..self }
    }

    /// Makes the object a container.
    #[must_use]
    pub fn with_arrangement(self, arrangement: Arrangement) -> Self {
        Self { arrangement: Some(arrangement), ..self }
    }

    /// Gives the object per-state params, which it shares with all others that are given the same.
    #[must_use]
    pub fn with_states(self, states: &States) -> Self {
        Self { states: Some(states.clone()), ..self }
    }

    /// Sets [`z`](#structfield.z).
    #[must_use]
    pub fn with_z(self, z: i32) -> Self {
        Self { z, ..self }
    }

    /// Lets the object be dragged with the primary button.
    #[must_use]
    pub fn with_drag(self, drag: Drag) -> Self {
        Self { drag: Some(drag), ..self }
    }

    /// Clears [`visible`](#structfield.visible).
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { visible: false, ..self }
    }

    /// Clears [`enabled`](#structfield.enabled).
    #[must_use]
    pub fn disabled(self) -> Self {
        Self { enabled: false, ..self }
    }

    /// Clears [`hittable`](#structfield.hittable), as suits a label or an icon on a button.
    #[must_use]
    pub fn pass_through(self) -> Self {
        Self { hittable: false, ..self }
    }

    /// Sets [`clipping`](#structfield.clipping).
    #[must_use]
    pub fn clipping(self) -> Self {
        Self { clipping: true, ..self }
    }

    /// Sets [`drop_target`](#structfield.drop_target).
    #[must_use]
    pub fn drop_target(self) -> Self {
        Self { drop_target: true, ..self }
    }

    /// Sets [`scrollable`](#structfield.scrollable).
    #[must_use]
    pub fn scrollable(self) -> Self {
        Self { scrollable: true, ..self }
    }

    /// Sets [`focusable`](#structfield.focusable).
    #[must_use]
    pub fn focusable(self) -> Self {
        Self { focusable: true, ..self }
    }

    /// Sets [`modal`](#structfield.modal).
    #[must_use]
    pub fn modal(self) -> Self {
        Self { modal: true, ..self }
    }

    /// Takes a point of the region to the parent's space, by the param alone.
    pub fn to_parent(&self, point: impl Into<Vec2>) -> Vec2 {
        self.transform().transform_point2(point.into())
    }

    /// Undoes [`to_parent`](Self::to_parent); `None` at zero scale.
    pub fn to_local(&self, point: impl Into<Vec2>) -> Option<Vec2> {
        inverse_transform_point(&self.transform(), point.into())
    }

    /// Returns whether a point of the parent's space lies in the shape.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        self.to_local(point).is_some_and(|local| self.region.contains(local))
    }

    pub(crate) fn transform(&self) -> Affine2 {
        self.param.to_affine(self.region.pivot())
    }

    /// Returns whether a container gives this object a place.
    pub(crate) fn is_in_flow(&self) -> bool {
        self.visible && matches!(self.placement, Placement::Auto)
    }

    /// Returns whether the object's content can have a say in its size.
    #[inline]
    pub(crate) fn is_measured(&self) -> bool {
        self.text.is_some() || self.flex.is_some()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.visible_characters.is_nan() {
            return Err(Error::NotFinite("the number of characters"));
        }
        self.sizing.validate()?;
        self.flex.as_ref().map_or(Ok(()), Flex::validate)?;
        self.text.as_ref().map_or(Ok(()), Text::validate)?;
        self.region.validate()?;
        self.param.validate()?;
        self.placement.validate()?;
        finite("the fill amount", &[self.fill_amount])?;
        if let Paint::Solid(color) = self.paint {
            finite("the paint", &color.to_array())?;
        }
        self.arrangement.as_ref().map_or(Ok(()), Arrangement::validate)?;
        self.states.as_ref().map_or(Ok(()), States::validate)
    }
}
