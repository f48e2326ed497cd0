//! What the readers and writers of BVH, .x and FBX share.

pub(crate) mod cursor;
pub(crate) mod losses;
pub(crate) mod names;
pub(crate) mod output;
pub(crate) mod surface;
