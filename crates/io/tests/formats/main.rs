//! BVH, .x and FBX, on files that the tests make.

// The formats share helpers, and none of them uses all.
#![allow(dead_code)]

#[cfg(feature = "bvh")]
mod bvh_read;
#[cfg(feature = "bvh")]
mod bvh_write;
mod compare;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_looks;
mod models;
#[cfg(feature = "graph")]
mod ron_messages;
mod support;
#[cfg(feature = "x")]
mod x_encodings;
#[cfg(feature = "x")]
mod x_read;
#[cfg(feature = "x")]
mod x_write;
