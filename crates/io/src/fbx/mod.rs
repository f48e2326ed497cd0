//! FBX.

use bunraku_anim::Model;

use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// Returns whether the content starts as this format does.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX Binary") || crate::text::head(bytes).starts_with("; FBX")
}

pub(crate) fn read(_bytes: &[u8], _options: &ReadOptions, _warnings: &mut Warnings) -> Result<Model, Error> {
    Err(Error::unsupported("FBX cannot be read yet"))
}
