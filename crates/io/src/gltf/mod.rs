//! glTF 2.0.
#![allow(dead_code)]

mod accessor;
mod asset;
mod container;
mod extensions;
mod json;
mod read;
mod track;
mod uri;

use std::path::Path;

use bunraku_anim::Model;

use crate::files::Folder;
use crate::warning::Warnings;
use crate::{Error, Format, ReadOptions, WriteOptions};

#[derive(Debug)]
pub(crate) struct Source;

pub(crate) struct Target<'a> {
    pub(crate) format: Format,
    pub(crate) path: Option<&'a Path>,
    pub(crate) source_folder: Option<&'a Folder>,
}

pub(crate) fn sniff(bytes: &[u8]) -> Option<Format> {
    if bytes.starts_with(b"glTF") {
        Some(Format::Glb)
    } else {
        crate::text::head(bytes).starts_with('{').then_some(Format::Gltf)
    }
}

pub(crate) fn read(
    bytes: &[u8],
    format: Format,
    options: &ReadOptions,
    resolve: asset::Resolve,
    warnings: &mut Warnings,
) -> Result<(Model, Source), Error> {
    let asset = asset::Asset::load(bytes, format, options, resolve, warnings)?;
    Ok((read::model(&asset, options, warnings)?.0, Source))
}

pub(crate) fn write(
    _: &Model,
    _: Option<&Source>,
    target: &Target,
    _: &WriteOptions,
    _: &mut Warnings,
) -> Result<Vec<u8>, Error> {
    let _ = target.source_folder.zip(target.path).map(|(folder, path)| folder.holds(path));
    Err(Error::unsupported("glTF cannot be written yet"))
}
