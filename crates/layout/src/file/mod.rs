//! HUD files: what they say, and how that becomes widgets and timelines.

mod assemble;
mod compile;
mod layers;
mod literals;
mod spec;
mod style;

pub(crate) use compile::{Blueprint, Sheet};
pub use spec::HudSpec;
