//! Tweens, and params that follow an object's state.

mod player;
mod states;
mod tween;
mod values;

pub use player::TweenId;
pub(crate) use player::{Owners, Player};
pub(crate) use states::Look;
pub use states::{State, States};
pub use tween::Tween;
pub(crate) use values::Values;
