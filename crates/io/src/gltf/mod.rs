//! glTF 2.0.
#![allow(dead_code)]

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
    _: Format,
    _: &ReadOptions,
    _: &mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>,
    warnings: &mut Warnings,
) -> Result<(Model, Source), Error> {
    warnings.add_at("glTF", crate::text::decode(bytes, &mut Warnings::default()).len());
    Err(Error::unsupported("glTF cannot be read yet").at("glTF"))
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
