//! The plugin in a Bevy app that has no renderer.

mod agreement;
mod attachments;
mod files;
mod game;
mod hud;
mod lifetime;
mod meshes;
mod playing;
mod posing;
