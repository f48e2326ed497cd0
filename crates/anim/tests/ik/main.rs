//! Reaching, aiming and standing.

mod feet;
mod limbs;
#[path = "../playing/mod.rs"]
mod playing;
