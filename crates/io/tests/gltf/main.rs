//! Reading and saving glTF, on files that the tests make.
#![cfg(feature = "gltf")]

mod damaged;
mod extras;
mod keeping;
mod read_meshes;
mod read_motions;
mod save;
mod side_files;
mod springs;
mod support;
