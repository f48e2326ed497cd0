//! Reading and saving glTF, on files that the tests make.
#![cfg(feature = "gltf")]

#[cfg(all(feature = "meshopt", feature = "draco"))]
mod compressed;
mod damaged;
mod extras;
mod keeping;
mod materials;
mod read_meshes;
mod read_motions;
mod save;
mod side_files;
mod springs;
mod support;
mod vrm;
