//! The system sets that a game orders its own systems by.

use bevy::prelude::*;

/// The stages of a frame, in their order. All but `HudInput` are in `PostUpdate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum BunrakuSystems {
    /// HUDs take their input, in `PreUpdate`.
    HudInput,
    /// Characters move on, apply their root motion, write their events and are posed.
    Advance,
    /// Empty, for the game's IK and springs; see [`Character::adjust`](crate::Character::adjust).
    #[doc(alias = "inverse kinematics")]
    Adjust,
    /// Joints in [`JointMode::Local`](crate::JointMode) get their `Transform`. Bevy's propagation comes next.
    WriteLocal,
    /// The other joints, and all that hangs on them, get their `GlobalTransform`.
    WriteGlobal,
    /// HUDs are turned into meshes.
    DrawHud,
}
