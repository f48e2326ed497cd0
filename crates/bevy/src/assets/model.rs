//! A file that a character is spawned from.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bunraku_anim::{Clip, Skeleton, SpringSettings};
use bunraku_io::Document;

use super::clips::ClipSource;
use super::reading::{read_bytes, read_document};
use super::scene::Scene;

/// A glTF, VRM, FBX, .x, BVH or baked file, for [`Character::new`](crate::Character::new).
#[derive(Asset, Debug, TypePath)]
pub struct ModelAsset(pub(crate) Arc<ModelFile>);

impl ModelAsset {
    /// Returns the skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        self.0.source.model.skeleton()
    }

    /// Returns the file's own clips.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// Returns a VRM file's settings for [`SpringBones`](bunraku_anim::SpringBones). Other files have none.
    pub fn springs(&self) -> &SpringSettings {
        &self.0.springs
    }
}

/// What a model's file holds.
#[derive(Debug)]
pub(crate) struct ModelFile {
    pub(crate) source: ClipSource,
    pub(crate) clips: Vec<Clip>,
    pub(crate) scene: Scene,
    springs: SpringSettings,
}

#[derive(TypePath)]
pub(super) struct ModelLoader;

impl AssetLoader for ModelLoader {
    type Asset = ModelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<ModelAsset> {
        let bytes = read_bytes(reader).await?;
        let baked = ClipSource::from_baked(&bytes, context)?;
        let document = match &baked {
            Some(baked) => Document::from(baked.model.clone()),
            None => read_document(&bytes, context).await?,
        };
        let scene = Scene::load(&document, &bytes, context).await?;
        let springs = document.springs().inspect_err(|cause| warn!("{}: {cause}", context.path())).unwrap_or_default();
        let source = baked.unwrap_or_else(|| ClipSource::from_model(document.into_model(), context));
        let clips = source.clips_for(&source.model);
        Ok(ModelAsset(Arc::new(ModelFile { source, clips, scene, springs })))
    }

    /// A load that is typed comes here whatever its extension. One that is not leaves glTF to Bevy.
    fn extensions(&self) -> &[&str] {
        &["fbx", "x"]
    }
}
