//! Models, clips, graphs and HUD files as Bevy assets.
//!
//! Each asset holds its content in an `Arc`. A reload makes a new one, so its users notice by comparing addresses.

mod clips;
mod graph;
#[cfg(feature = "hud")]
mod hud;
mod model;
mod reading;
mod scene;
mod skinning;

use bevy::prelude::*;

pub(crate) use clips::ClipSource;
pub use clips::ClipsAsset;
pub use graph::GraphAsset;
pub(crate) use graph::GraphFile;
#[cfg(feature = "hud")]
pub use hud::HudAsset;
pub use model::ModelAsset;
pub(crate) use model::ModelFile;
pub(crate) use scene::NodeIndex;

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<ModelAsset>().register_asset_loader(model::ModelLoader);
    app.init_asset::<ClipsAsset>().register_asset_loader(clips::ClipsLoader);
    app.init_asset::<GraphAsset>().register_asset_loader(graph::GraphLoader);
    #[cfg(feature = "hud")]
    app.init_asset::<HudAsset>().register_asset_loader(hud::HudLoader);
    scene::plugin(app);
}
