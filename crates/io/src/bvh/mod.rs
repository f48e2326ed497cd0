//! BVH.

use bunraku_anim::Model;

use crate::warning::Warnings;
use crate::{Error, ReadOptions, WriteOptions};

/// Returns whether the content starts as this format does.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    crate::text::head(bytes).to_ascii_uppercase().starts_with("HIERARCHY")
}

pub(crate) fn read(_bytes: &[u8], _options: &ReadOptions, _warnings: &mut Warnings) -> Result<Model, Error> {
    Err(Error::unsupported("BVH cannot be read yet"))
}

/// The options have been checked: the motion is in the model, and the rate is positive.
pub(crate) fn write(_model: &Model, _options: &WriteOptions, _warnings: &mut Warnings) -> Result<Vec<u8>, Error> {
    Err(Error::unsupported("BVH cannot be written yet"))
}
