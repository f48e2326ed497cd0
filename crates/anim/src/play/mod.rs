//! From clips and steps of time to a character's pose, events and travel.

mod animator;
mod blend_space;
mod events;
mod fade;
mod inertia;
mod layer;
mod mixer;
mod player;
mod playhead;
mod root_motion;
mod scratch;
mod sweep;
mod ticks;
mod travel;

use crate::Mask;
use crate::error::checked_weight;
pub use animator::Animator;
pub use blend_space::{BlendPoint, BlendSpace};
pub use events::{EventKind, FiredEvent};
pub use fade::Fade;
pub use inertia::Inertia;
pub use layer::{Layer, LayerMode};
pub use playhead::{Playhead, Step};
pub use root_motion::RootMotion;
