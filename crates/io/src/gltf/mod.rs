//! glTF 2.0, which is also the save format.

mod accessor;
mod asset;
mod checksum;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod extras;
mod json;
#[cfg(feature = "meshopt")]
mod meshopt;
mod read;
mod sampler;
mod springs;
mod track;
mod uri;
mod vrm;
mod write;

use std::fmt;

use bunraku_anim::{Mesh, Model, MotionId, SpringSettings};
pub(crate) use write::{Target, write};

use self::asset::{Asset, Resolve};
use self::read::Rig;
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::{Error, Format, ReadOptions, text};

/// The file that a model was read from, and what was made of it.
pub(crate) struct Source {
    asset: Asset,
    format: Format,
    options: ReadOptions,
    rig: Rig,
    meshes: Vec<Mesh>,
    /// Which primitive of its node's mesh each of those is.
    primitives: Vec<usize>,
    /// The motion that each animation became.
    motions: Vec<MotionId>,
}

impl Source {
    pub(crate) fn springs(&self) -> Result<SpringSettings, Error> {
        springs::read(&self.asset.json, &self.rig.skeleton)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("format", &self.format).finish_non_exhaustive()
    }
}

pub(crate) fn sniff(bytes: &[u8]) -> Option<Format> {
    if bytes.starts_with(container::MAGIC) {
        return Some(Format::Glb);
    }
    text::head(bytes).starts_with('{').then_some(Format::Gltf)
}

pub(crate) fn read(
    bytes: &[u8],
    format: Format,
    options: &ReadOptions,
    resolve: Resolve,
    images: &mut SideImages,
    warnings: &mut Warnings,
) -> Result<(Model, Source), Error> {
    let asset = Asset::load(bytes, format, options, resolve, warnings)?;
    let (mut model, rig, primitives) = read::model(&asset, options, images, warnings)?;
    model.set_roles(vrm::roles(&asset.json, rig.skeleton.bones().len(), warnings))?;
    let (meshes, motions) = (model.sparse_meshes().to_vec(), model.motions().map(|(id, _)| id).collect());
    Ok((model, Source { asset, format, options: options.clone(), rig, meshes, primitives, motions }))
}
