//! A HUD file as it is written. `docs/hud-files.md` says what each field means.

use serde::Deserialize;

use super::literals::{Hex, Names, Numbers, OrderedMap, Version};
use crate::{Align, Drag, Ease, Fill, FocusScope, Part, TextAlign};

/// The content of a HUD file: objects, styles, templates and timelines, for [`Hud::load`](crate::Hud::load).
///
/// `bunraku_io::open_hud` reads one from RON or JSON, and so can any deserializer that tells numbers from lists.
///
/// ```
/// use bunraku_layout::{Hud, HudSpec, Viewport};
///
/// let spec: HudSpec = serde_json::from_str(
///     r#"{"version": 1, "objects": [{"name": "volume", "widget": "slider", "text": "Volume", "value": 0.8}]}"#,
/// )?;
/// let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
/// hud.load(&spec)?;
/// assert_eq!(hud.find("volume").and_then(|slider| hud.value(slider)), Some(0.8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HudSpec {
    #[serde(rename = "version")]
    _version: Version,
    #[serde(default)]
    pub(super) styles: OrderedMap<ObjectSpec>,
    #[serde(default)]
    pub(super) templates: OrderedMap<ObjectSpec>,
    #[serde(default)]
    pub(super) objects: Vec<ObjectSpec>,
    #[serde(default)]
    pub(super) timelines: OrderedMap<TimelineSpec>,
}

/// An object, a template, a style or a part.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ObjectSpec {
    pub name: Option<String>,
    pub template: Option<String>,
    pub style: Names,
    pub children: Vec<ObjectSpec>,

    pub widget: Option<WidgetKind>,
    pub on: Option<bool>,
    pub range: Option<Numbers<2>>,
    pub value: Option<f32>,
    pub step: Option<f32>,
    pub tab: Option<String>,
    pub rows: Option<usize>,
    pub row_height: Option<f32>,
    pub tooltip: Option<String>,
    pub parts: Option<Box<PartsSpec>>,

    pub size: Option<Numbers<2>>,
    pub radius: Option<f32>,
    pub ellipse: Option<bool>,
    pub ring: Option<Box<RingSpec>>,
    pub polygon: Option<Vec<Numbers<2>>>,
    pub nine_slice: Option<Box<SliceSpec>>,
    pub pivot: Option<Numbers<2>>,
    pub uv: Option<Numbers<4>>,
    pub paint: Option<Hex>,
    pub texture: Option<u64>,
    pub custom: Option<u64>,
    pub fill: Option<Fill>,
    pub fill_amount: Option<f32>,

    pub anchor: Option<AnchorName>,
    pub span: Option<Numbers<4>>,
    pub margin: Option<Numbers<4>>,
    pub padding: Option<Numbers<4>>,
    pub min_size: Option<Numbers<2>>,
    pub max_size: Option<Numbers<2>>,
    pub grow: Option<f32>,
    pub layout: Option<Axis>,
    pub gap: Option<f32>,
    pub wrap: Option<bool>,
    pub align: Option<Align>,
    pub justify: Option<Align>,

    pub text: Option<String>,
    pub spans: Option<Vec<SpanSpec>>,
    pub characters: Option<usize>,
    pub font: Option<String>,
    pub font_size: Option<f32>,
    pub text_color: Option<Hex>,
    pub line_height: Option<f32>,
    pub text_align: Option<TextAlign>,
    pub vertical_align: Option<Align>,
    pub text_wrap: Option<bool>,
    pub max_lines: Option<u32>,
    pub outline: Option<Box<OutlineSpec>>,
    pub shadow: Option<Box<ShadowSpec>>,

    pub translation: Option<Numbers<2>>,
    pub rotation: Option<f32>,
    pub scale: Option<Numbers<2>>,
    pub tint: Option<Hex>,
    pub alpha: Option<f32>,
    pub states: Option<Box<StatesSpec>>,

    pub z: Option<i32>,
    pub visible: Option<bool>,
    pub enabled: Option<bool>,
    pub hittable: Option<bool>,
    pub clipping: Option<bool>,
    pub overlay: Option<bool>,
    pub focusable: Option<bool>,
    pub modal: Option<bool>,
    pub scope: Option<FocusScope>,
    pub neighbors: Option<Box<NeighborsSpec>>,
    pub drag: Option<Drag>,
    pub drop_target: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WidgetKind {
    Label,
    Button,
    Toggle,
    Slider,
    Tabs,
    ScrollView,
    List,
}

impl WidgetKind {
    pub(super) fn name(self) -> &'static str {
        ["label", "button", "toggle", "slider", "tabs", "scroll_view", "list"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AnchorName {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    Stretch,
    Screen,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Axis {
    Row,
    Column,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PartsSpec {
    label: Option<Box<ObjectSpec>>,
    track: Option<Box<ObjectSpec>>,
    fill: Option<Box<ObjectSpec>>,
    knob: Option<Box<ObjectSpec>>,
    tab_bar: Option<Box<ObjectSpec>>,
    tab: Option<Box<ObjectSpec>>,
    scroll_bar: Option<Box<ObjectSpec>>,
    tooltip: Option<Box<ObjectSpec>>,
}

impl PartsSpec {
    pub(super) fn iter(&self) -> impl Iterator<Item = (Part, &'static str, &ObjectSpec)> {
        let all = [
            (Part::Label, "label", &self.label),
            (Part::Track, "track", &self.track),
            (Part::Fill, "fill", &self.fill),
            (Part::Knob, "knob", &self.knob),
            (Part::TabBar, "tab_bar", &self.tab_bar),
            (Part::Tab, "tab", &self.tab),
            (Part::ScrollBar, "scroll_bar", &self.scroll_bar),
            (Part::Tooltip, "tooltip", &self.tooltip),
        ];
        all.into_iter().filter_map(|(part, name, spec)| Some((part, name, spec.as_deref()?)))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RingSpec {
    pub inner: f32,
    pub outer: f32,
    pub start: Option<f32>,
    pub sweep: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SliceSpec {
    pub border: Numbers<4>,
    pub uv_border: Numbers<4>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpanSpec {
    pub text: String,
    pub color: Option<Hex>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OutlineSpec {
    pub width: f32,
    pub color: Hex,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShadowSpec {
    pub offset: Numbers<2>,
    pub color: Hex,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StatesSpec {
    pub seconds: f32,
    pub ease: Ease,
    pub of_parent: Option<bool>,
    pub normal: Option<StateSpec>,
    pub checked: Option<StateSpec>,
    pub focused: Option<StateSpec>,
    pub hover: Option<StateSpec>,
    pub pressed: Option<StateSpec>,
    pub disabled: Option<StateSpec>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StateSpec {
    pub paint: Option<Hex>,
    pub translation: Option<Numbers<2>>,
    pub rotation: Option<f32>,
    pub scale: Option<Numbers<2>>,
    pub tint: Option<Hex>,
    pub alpha: Option<f32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NeighborsSpec {
    pub left: Option<String>,
    pub up: Option<String>,
    pub right: Option<String>,
    pub down: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TimelineSpec {
    pub keys: OrderedMap<Vec<KeySpec>>,
    pub loop_from: Option<f32>,
    #[serde(default)]
    pub autoplay: bool,
    pub template: Option<String>,
    #[serde(default)]
    pub removes: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KeySpec {
    pub at: f32,
    #[serde(default)]
    pub ease: Ease,
    pub translation: Option<Numbers<2>>,
    pub rotation: Option<f32>,
    pub scale: Option<Numbers<2>>,
    pub tint: Option<Hex>,
    pub alpha: Option<f32>,
    pub fill_amount: Option<f32>,
    pub characters: Option<usize>,
}
