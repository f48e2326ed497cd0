//! A file that is loaded only for its motions.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bunraku_anim::{BoneMap, Clip, ClipSet, Error, Model, Motion, RetargetOptions};
use bunraku_io::takes::{Names, is_empty_take, name_or_file_stem};

use super::reading::{read_bytes, read_document};

/// The motions of a glTF, VRMA, FBX, .x, BVH or baked file, for [`Character::with_clips`](crate::Character::with_clips).
/// The file's meshes and textures never reach the renderer.
#[derive(Asset, Debug, TypePath)]
pub struct ClipsAsset(pub(crate) Arc<ClipSource>);

/// What a file has to play.
#[derive(Debug)]
pub(crate) struct ClipSource {
    pub(crate) path: String,
    /// Of a baked file, only the skeleton.
    pub(crate) model: Model,
    baked: Vec<Clip>,
}

impl ClipSource {
    pub(super) fn from_model(model: Model, context: &LoadContext) -> Self {
        Self { path: context.path().to_string(), model, baked: Vec::new() }
    }

    /// Returns `None` for a file of another kind.
    pub(super) fn from_baked(bytes: &[u8], context: &LoadContext) -> Result<Option<Self>, Error> {
        if !ClipSet::is_baked_file(bytes) && context.path().path().extension().is_none_or(|found| found != "bunraku") {
            return Ok(None);
        }
        let set = ClipSet::from_bytes(bytes)?;
        Ok(Some(Self { baked: set.clips().to_vec(), ..Self::from_model(Model::new(set.skeleton().clone()), context) }))
    }

    /// Returns the clips for a model, under the names that `bunraku bake` gives. Those that do not fit it are logged.
    pub(crate) fn clips_for(&self, target: &Model) -> Vec<Clip> {
        let mut made: Vec<(String, Result<Clip, Error>)> = Vec::new();
        for clip in &self.baked {
            made.push((clip.name().to_owned(), clip.bind(target.skeleton())));
        }
        let mut names = Names::default();
        for (_, motion) in self.model.motions().filter(|(_, motion)| !is_empty_take(motion)) {
            let name = names.unique(&name_or_file_stem(motion.name(), self.path.as_ref()));
            let clip = self.transfer(motion, target).and_then(|mut motion| {
                motion.set_name(name.clone());
                Clip::bake(&motion)
            });
            made.push((name, clip));
        }

        let mut failed = made.iter().filter_map(|(name, clip)| Some((name, clip.as_ref().err()?)));
        if let Some((name, cause)) = failed.next() {
            let others = match failed.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            error!("{}: the clip {name:?}{others} cannot be played on this model: {cause}", self.path);
        }
        made.into_iter().filter_map(|(_, clip)| clip.ok()).collect()
    }

    /// Binds a motion if the rig is the same, and retargets it otherwise.
    fn transfer(&self, motion: &Motion, target: &Model) -> Result<Motion, Error> {
        let (from, to) = (self.model.skeleton(), target.skeleton());
        if from == to {
            return Ok(motion.clone());
        }
        let by_name = BoneMap::by_name(from, to);
        if by_name.check_bind(motion).is_ok() {
            return by_name.bind(motion);
        }
        let map = BoneMap::detect(from, to)?;
        map.retarget_with(motion, &RetargetOptions::from_skins(&map, &self.model, target)?)
    }
}

#[derive(TypePath)]
pub(super) struct ClipsLoader;

impl AssetLoader for ClipsLoader {
    type Asset = ClipsAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<ClipsAsset> {
        let bytes = read_bytes(reader).await?;
        let source = match ClipSource::from_baked(&bytes, context)? {
            Some(baked) => baked,
            None => ClipSource::from_model(read_document(&bytes, context).await?.into_model(), context),
        };
        Ok(ClipsAsset(source.into()))
    }

    fn extensions(&self) -> &[&str] {
        &["bunraku", "bvh"]
    }
}
