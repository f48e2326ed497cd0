//! Tweens, timelines, and the transitions between states.

mod player;
mod timeline;
mod tween;

pub(crate) use player::{Player, TimelinePlayback};
pub use timeline::{Keyframe, Timeline};
pub use tween::Tween;
