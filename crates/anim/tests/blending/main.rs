//! Blends of poses, blend spaces, fades and layers.

mod animator;
#[path = "../playing/mod.rs"]
mod playing;
mod poses;
mod spaces;
