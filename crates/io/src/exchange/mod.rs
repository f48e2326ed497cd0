//! What the readers and writers of BVH, .x and FBX share.

pub(crate) mod cursor;
