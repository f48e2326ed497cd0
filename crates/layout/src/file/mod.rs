//! HUD files: what they say, and how that becomes widgets and timelines.
//!
//! serde reads a file into the types of `spec`. For each object, `layers` lists the styles and templates that apply,
//! `assemble` builds its widget in the default style, and `style` sets the fields that the layers give. `compile`
//! drives these and checks the result.

mod assemble;
mod compile;
mod layers;
mod literals;
mod spec;
mod style;

pub(crate) use compile::{CompiledFile, Prefab};
pub use spec::HudSpec;
