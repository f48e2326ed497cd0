//! From clips and steps of time to a character's pose, events and travel.
//!
//! An update has two passes. The first moves the clocks, and gives events and root motion. In the second the layers
//! list their work as flat tasks, which run over a few working poses.
//!
//! An `Animator` owns a `Mixer`, which is a stack of `Layer`s. A layer cross-fades between `Player`s, each a clip or a
//! blend space with a `Playhead`. Clocks count whole ticks. The path of a playhead over one step is a `Sweep`, from
//! which events and root motion are both read.

mod animator;
mod blend_space;
mod event_kind;
mod event_log;
mod event_track;
mod fade;
mod inertia;
mod layer;
mod mixer;
mod player;
mod playhead;
mod root_motion;
#[cfg(feature = "serde")]
mod saved;
mod stride;
mod sweep;
mod tasks;
pub(crate) mod ticks;
mod warp;

pub use animator::Animator;
pub(crate) use blend_space::MemberSetup;
pub use blend_space::{BlendPoint, BlendSpace};
pub use event_kind::EventKind;
pub(crate) use event_log::EventLog;
pub use event_log::FiredEvent;
pub use fade::Fade;
pub(crate) use fade::Fading;
pub use inertia::Inertia;
pub use layer::{Layer, LayerMode};
use mixer::Mixer;
pub(crate) use player::Player;
pub use playhead::{Playhead, Step};
#[cfg(feature = "serde")]
pub use saved::SavedAnimator;
#[cfg(feature = "serde")]
pub(crate) use saved::ensure;
