//! Real files against the answers of other programs, from the folder that `BUNRAKU_CORPUS` names.

// The formats share the harness, and none of them uses all of it.
#![allow(dead_code)]

#[cfg(feature = "bvh")]
mod bvh;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "gltf")]
mod gltf;
mod harness;
#[cfg(all(feature = "gltf", feature = "bvh"))]
mod quirks;
#[cfg(all(feature = "gltf", feature = "bvh"))]
mod rigs;
#[cfg(feature = "gltf")]
mod saved;
#[cfg(all(feature = "bvh", feature = "x"))]
mod written;
#[cfg(feature = "x")]
mod x;
