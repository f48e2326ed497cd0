//! The stages of a character's frame, in their order.

mod advance;
mod local;
mod place;
mod spawn;
mod view;

use bevy::app::AnimationSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::SimulationLightSystems;
use bevy::prelude::*;

pub use advance::{ClipEvent, Travel};
pub use spawn::CharacterReady;

use crate::rig::{Rigs, build_rigs};
use crate::sets::BunrakuSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Rigs>().add_message::<ClipEvent>();
    app.add_systems(
        SpawnScene,
        (build_rigs, spawn::start_characters, spawn::clear_unused_joints, spawn::fill_sockets).chain(),
    );
    app.configure_sets(
        PostUpdate,
        (
            (BunrakuSystems::Advance, BunrakuSystems::Adjust, BunrakuSystems::WriteLocal)
                .chain()
                .in_set(AnimationSystems)
                .before(TransformSystems::Propagate),
            BunrakuSystems::WriteGlobal
                .after(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::UpdateFrusta)
                .before(VisibilitySystems::CheckVisibility)
                .before(SimulationLightSystems::UpdateBounds)
                .before(SimulationLightSystems::UpdateDirectionalLightCascades),
        ),
    );
    app.add_systems(
        PostUpdate,
        (
            (local::switch_modes, local::read_ragdolls, advance::advance, advance::locate_children)
                .chain()
                .in_set(BunrakuSystems::Advance),
            (local::write_locals, place::mark_children).in_set(BunrakuSystems::WriteLocal),
            (place::place_joints, place::place_leaves, place::place_subtrees)
                .chain()
                .in_set(BunrakuSystems::WriteGlobal),
            (view::follow_view, view::write_morph_weights)
                .chain()
                .after(BunrakuSystems::WriteGlobal)
                .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
        ),
    );
}
