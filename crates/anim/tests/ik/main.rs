//! Reaching, aiming and standing.

mod chains;
mod feet;
mod limbs;
mod looking;
mod model_space;
#[path = "../playing/mod.rs"]
mod playing;
mod together;
mod twist;
