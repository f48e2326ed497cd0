//! A HUD file.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bunraku_layout::HudSpec;

use super::reading::read_bytes;

/// A HUD in RON or JSON, for [`HudView::with_file`](crate::HudView::with_file).
#[derive(Asset, Debug, TypePath)]
pub struct HudAsset(pub(crate) Arc<HudSpec>);

impl From<HudSpec> for HudAsset {
    fn from(spec: HudSpec) -> Self {
        Self(spec.into())
    }
}

#[derive(TypePath)]
pub(super) struct HudLoader;

impl AssetLoader for HudLoader {
    type Asset = HudAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<HudAsset> {
        Ok(bunraku_io::hud_from_bytes(&read_bytes(reader).await?, context.path().path())?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["hud.ron", "hud.json"]
    }
}
