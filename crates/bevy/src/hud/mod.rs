//! HUDs, fed from Bevy's input and drawn by its 2D renderer.

mod devices;
mod draw;
mod pins;
mod update;
mod view;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::input::InputSystems;
use bevy::prelude::*;

pub use update::{HudEvent, HudReady, UsedInput};
pub use view::HudView;

use crate::sets::BunrakuSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<UsedInput>().add_message::<HudEvent>();
    app.configure_sets(PreUpdate, BunrakuSystems::HudInput.after(InputSystems));
    app.add_systems(
        PreUpdate,
        (update::apply_files, update::fit_window, update::update).chain().in_set(BunrakuSystems::HudInput),
    );
    app.configure_sets(
        PostUpdate,
        BunrakuSystems::DrawHud
            .after(BunrakuSystems::WriteGlobal)
            .after(CameraUpdateSystems)
            .before(AssetEventSystems)
            .before(VisibilitySystems::VisibilityPropagate),
    );
    app.add_systems(
        PostUpdate,
        (
            update::fit_window,
            draw::start_drawings,
            pins::follow_camera,
            draw::draw.run_if(resource_exists::<Assets<ColorMaterial>>),
        )
            .chain()
            .in_set(BunrakuSystems::DrawHud),
    );
}
