//! From a model to a file. A model that came from glTF is written over its own JSON, so the rest of that stays.

mod exact;
mod images;
mod keys;
mod materials;
mod meshes;
mod motions;
mod nodes;
mod output;
mod pack;
mod playable;
mod prune;
mod references;
mod removal;
mod skins;

use std::collections::HashMap;
use std::path::Path;

use bunraku_anim::{Bone, Model, Motion, MotionId};
use serde_json::Value;

use self::output::Output;
use self::removal::Removal;
use super::extras::Extras;
use super::json::{Fields, set_list};
use super::{Source, container, extensions, uri};
use crate::files::Folder;
use crate::warning::Warnings;
use crate::{Error, Format, WriteOptions};

/// What is being written, and where.
pub(crate) struct Target<'a> {
    pub(crate) format: Format,
    pub(crate) path: Option<&'a Path>,
    /// Where the source's side files are.
    pub(crate) source_folder: Option<&'a Folder>,
}

pub(crate) fn write(
    model: &Model,
    mut source: Option<&Source>,
    target: &Target,
    options: &WriteOptions,
    warnings: &mut Warnings,
) -> Result<Vec<u8>, Error> {
    let removal = source.filter(|source| source.has_skeleton_of(model));
    let removal = removal.and_then(|source| Removal::find(source, model.sparse_meshes()));
    if source.is_some() && removal.is_none() {
        source = None;
        warnings.add("the skeleton or meshes were replaced, so the file's extensions and extras are not kept");
    }
    let removal = removal.unwrap_or_default();
    let chosen = |(id, _): &(MotionId, &Motion)| options.motion.is_none_or(|only| only == *id);
    let planned = motions::plan(model.motions().filter(chosen), model.skeleton(), source, warnings)?;
    let animations = planned.iter().map(|plan| plan.animation.clone()).collect();

    let mut output = Output::new(source)?;
    match source {
        Some(source) => {
            prune::replace_animations(&mut output.json, animations);
            let places: HashMap<MotionId, usize> = model.motions().filter(chosen).map(|(id, _)| id).zip(0..).collect();
            let new_indices: Vec<_> = source.motions.iter().map(|id| places.get(id).copied()).collect();
            if new_indices.iter().zip(0..).any(|(new, old)| *new != Some(old)) {
                references::renumber_animations(&mut output.json, &new_indices, warnings);
            }
            removal.apply(&mut output.json);
            nodes::append_bones(&mut output, model.skeleton());
            images::embed(&mut output, source, target, warnings);
        }
        None => {
            nodes::add_bones(&mut output, model.skeleton());
            set_list(&mut output.json, "animations", animations);
        }
    }
    let new_meshes = &model.sparse_meshes()[removal.kept..];
    meshes::add(&mut output, model.skeleton(), new_meshes, source.is_none(), warnings)?;
    motions::add(&mut output, &planned, warnings)?;

    let has_new_keys = planned.iter().any(|plan| plan.motion.is_some());
    let has_new_channels = source.is_none_or(|source| source.rig.skeleton.channels() != model.skeleton().channels());
    if has_new_keys
        || has_new_channels
        || !new_meshes.is_empty()
        || matches!(Extras::of(&output.json), Extras::Current(_))
    {
        exact::list_channels(&mut output, model.skeleton(), warnings);
    }
    warn_if_not_vrm(&output.json, target, warnings);
    let binary = pack::pack(&mut output, source, warnings)?;
    serialize(output.json, &binary, source, target.format, warnings)
}

impl Source {
    /// Bones and channels may have been added.
    fn has_skeleton_of(&self, model: &Model) -> bool {
        let (old, new) = (&self.rig.skeleton, model.skeleton());
        let same = |(old, new): (&Bone, &Bone)| (&old.name, old.parent, old.rest) == (&new.name, new.parent, new.rest);
        old.bones().len() <= new.bones().len()
            && old.bones().iter().zip(new.bones()).all(same)
            && new.channels().starts_with(old.channels())
    }
}

/// A name does not make a file VRM, and its humanoid map and licence are not ours to invent.
fn warn_if_not_vrm(json: &Value, target: &Target, warnings: &mut Warnings) {
    let extension = target.path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    let (kind, names): (_, &[&str]) = match extension.to_str() {
        Some("vrm") => ("VRM", &["VRM", "VRMC_vrm"]),
        Some("vrma") => ("VRMA", &["VRMC_vrm_animation"]),
        _ => return,
    };
    if !extensions::names(json).any(|name| names.contains(&name)) {
        warnings.add(format_args!("the model has no {kind} data, so the file is plain binary glTF"));
    }
}

fn serialize(
    mut json: Value,
    binary: &[u8],
    source: Option<&Source>,
    format: Format,
    warnings: &mut Warnings,
) -> Result<Vec<u8>, Error> {
    let chunks = source.map_or(&[][..], |source| &source.asset.chunks);
    if json["asset"].field("version").is_none_or(|version| !version.is_string()) {
        json["asset"]["version"] = "2.0".into();
    }
    if format == Format::Glb {
        return container::assemble(&serde_json::to_vec(&json).map_err(Error::invalid)?, binary, chunks);
    }
    if !chunks.is_empty() {
        warnings.add("a .gltf file cannot hold the extra chunks of the .glb file");
    }
    // One file can be replaced in one step, which two cannot.
    if !binary.is_empty() {
        json["buffers"][0]["uri"] = uri::encode_data(binary).into();
    }
    let mut bytes = serde_json::to_vec_pretty(&json).map_err(Error::invalid)?;
    bytes.push(b'\n');
    Ok(bytes)
}
