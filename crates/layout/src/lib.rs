//! HUDs that move, are hit where they are drawn, and work with any renderer.
//!
//! One [`Input`] goes into [`Hud::update`]; [`Event`]s and a [`DrawList`] of clipped triangles come out.
//!
//! ```
//! use bunraku_layout::{Anchor, Button, Color, Hud, Input, Object, Pointer, Region, Tween, Viewport};
//!
//! let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
//! let shape = Region::rounded_rect(0.0, 0.0, 200.0, 80.0, 12.0);
//! let button = hud.add(None, Object::new(shape).with_placement(Anchor::CENTER))?;
//!
//! let mouse = Pointer::at([400.0, 300.0]).with_pressed(Button::Primary, true);
//! if hud.update(1.0 / 60.0, &Input::from(mouse)).clicked(button) {
//!     hud.animate(button, Tween::color(Color::hex(0xff0000), 0.2))?;
//! }
//! assert!(!hud.draw_list().vertices().is_empty());
//! # Ok::<(), bunraku_layout::Error>(())
//! ```
//!
//! y is down. Angles start at the +x axis and turn clockwise on screen. Screen positions are in pixels; all other
//! lengths are in the units that the [`Viewport`] scales to pixels.
//!
//! [`Widget`] has buttons, sliders, lists and the like. Text needs the fonts of `bunraku-text`. With the feature
//! `serde`, a HUD can be loaded from a file: see `HudSpec`.
//!
//! Objects, tweens and viewports are plain descriptions. They are checked when they are handed to a [`Hud`], which
//! refuses NaN, infinities and negative sizes with an [`Error`] and stays as it was.

mod atlas;
mod behaviour;
mod color;
mod compute;
mod controls;
mod convex;
mod draw;
mod error;
mod event;
#[cfg(feature = "serde")]
mod file;
mod hud;
mod id;
mod input;
mod motion;
mod object;
mod param;
mod place;
mod rect;
mod region;
mod states;
mod text;
mod tree;
#[doc(hidden)]
pub mod typeset;
mod values;
mod widget;

pub use atlas::{Atlas, Patch};
pub use behaviour::{Direction, Drag, FocusScope};
pub use bunraku_math::{Ease, glam};
pub use color::Color;
pub use draw::{Batch, Command, Custom, DrawList, Vertex};
pub use error::Error;
pub use event::{Button, Event, EventKind, Response};
#[cfg(feature = "serde")]
pub use file::HudSpec;
pub use hud::Hud;
pub use id::{ObjectId, TimelineId, TweenId};
pub use input::{Input, InputOptions, Pointer};
pub use motion::{Keyframe, Timeline, Tween};
pub use object::{Object, Paint};
pub use param::Param;
pub use place::{Align, Anchor, Arrangement, DepthRange, Fit, Flex, Pin, Placement, Sizing, Viewport};
pub use rect::{Edges, Rect};
pub use region::{Fill, Region};
pub use states::{State, States};
pub use text::{Text, TextAlign, TextStyle};
pub use widget::{Part, Widget};
