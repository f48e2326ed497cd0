//! The plugin in a Bevy app that has no renderer.

mod agreement;
mod attachments;
mod files;
mod game;
#[cfg(feature = "hud")]
mod hud;
mod lifetime;
mod meshes;
mod playing;
mod posing;
