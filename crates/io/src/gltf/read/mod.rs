//! From an asset to a model.

mod channels;
mod exact;
mod materials;
mod meshes;
mod motions;
mod primitive;
mod skeleton;

use bunraku_anim::Model;
pub(super) use motions::{MotionReader, target};
pub(super) use skeleton::Rig;

use super::asset::Asset;
use super::extensions;
use super::json::Fields;
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// With the model come its rig, and which primitive of its node's mesh each of its meshes is.
pub(super) fn model(
    asset: &Asset,
    options: &ReadOptions,
    images: &mut SideImages,
    warnings: &mut Warnings,
) -> Result<(Model, Rig, Vec<usize>), Error> {
    let unknown_extensions = extensions::check_required(&asset.json)?;
    let rig = Rig::read(&asset.json, options, warnings)?;
    let mut model = Model::new(rig.skeleton.clone());
    let materials = materials::MaterialReader::new(asset, images, options);
    let primitives = meshes::read(asset, &rig, unknown_extensions, materials, options, &mut model, warnings)?;
    let mut motions = MotionReader::new(asset, &rig, options);
    for index in 0..asset.json.list("animations")?.len() {
        model.add_motion(motions.read(index, warnings)?)?;
    }
    Ok((model, rig, primitives))
}

/// A running total that must stay within a limit, however often the file uses the same data.
struct Budget {
    what: &'static str,
    spent: usize,
    limit: usize,
}

impl Budget {
    fn new(what: &'static str, limit: usize) -> Self {
        // Whatever the limit, the size in bytes of what passes must not overflow.
        Self { what, spent: 0, limit: limit.min(usize::MAX / 4) }
    }

    fn spend(&mut self, count: usize, each: usize) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(count.saturating_mul(each));
        Error::check_limit(self.what, self.spent, self.limit)
    }
}
