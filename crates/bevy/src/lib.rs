#![doc = include_str!("../README.md")]

mod assets;
mod character;
mod convert;
#[cfg(feature = "hud")]
mod hud;
mod joints;
mod log;
mod rig;
mod sets;
mod systems;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

use bevy::prelude::*;

#[cfg(feature = "hud")]
pub use assets::HudAsset;
pub use assets::{ClipsAsset, GraphAsset, ModelAsset};
pub use bunraku_anim::{self as anim, Fade};
#[cfg(feature = "hud")]
pub use bunraku_layout as layout;
#[cfg(feature = "hud")]
pub use bunraku_text as text;
pub use character::{Character, Posing};
pub use convert::Convert;
#[cfg(feature = "hud")]
pub use hud::{HudEvent, HudReady, HudView, UsedInput};
pub use joints::{JointMode, Joints, Socket};
pub use sets::BunrakuSystems;
pub use systems::{CharacterReady, ClipEvent, Travel};

/// The asset path of the built-in puppet, which has clips such as `idle`, `walk`, `run` and `wave`.
#[cfg(feature = "puppet")]
pub const PUPPET: &str = "embedded://bevy_bunraku/puppet.glb";

/// Adds characters and HUDs. It goes after `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BunrakuPlugin;

impl Plugin for BunrakuPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((assets::plugin, systems::plugin));
        #[cfg(feature = "hud")]
        app.add_plugins(hud::plugin);
        #[cfg(feature = "puppet")]
        embed_puppet(app);
    }
}

#[cfg(feature = "puppet")]
fn embed_puppet(app: &App) {
    use bevy::asset::io::embedded::EmbeddedAssetRegistry;
    use bunraku_io::{Document, Format, WriteOptions};

    let path = PUPPET.trim_start_matches("embedded://");
    match Document::from(bunraku_preview::puppet()).to_bytes(Format::Glb, &WriteOptions::default()) {
        Ok((glb, _)) => app.world().resource::<EmbeddedAssetRegistry>().insert_asset(path.into(), path.as_ref(), glb),
        Err(cause) => error!("{PUPPET}: {cause}"),
    }
}
