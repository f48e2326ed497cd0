//! Packed files into which the `compressed` target puts its input, in place of one stream of meshopt or Draco.

use std::error::Error;

use crate::glb::Glb;

pub const PACKED: [&[u8]; 4] = [
    include_bytes!("../../crates/io/tests/gltf/packed/meshopt_ext.glb"),
    include_bytes!("../../crates/io/tests/gltf/packed/meshopt_khr.glb"),
    include_bytes!("../../crates/io/tests/gltf/packed/draco_edgebreaker.glb"),
    include_bytes!("../../crates/io/tests/gltf/packed/draco_sequential.glb"),
];

/// For each stream, its file and the JSON pointer to what gives its range.
pub struct Streams(Vec<(Glb, String)>);

impl Streams {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let mut streams = Vec::new();
        for file in PACKED {
            let glb = Glb::from_bytes(file)?;
            let draco = &glb.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"];
            let mut pointers = vec![format!("/bufferViews/{}", draco["bufferView"])];
            for view in 0..glb.json["bufferViews"].as_array().map_or(0, Vec::len) {
                pointers.extend(
                    ["EXT", "KHR"].map(|by| format!("/bufferViews/{view}/extensions/{by}_meshopt_compression")),
                );
            }
            pointers.retain(|pointer| glb.json.pointer(pointer).is_some());
            streams.extend(pointers.into_iter().map(|pointer| (glb.clone(), pointer)));
        }
        Ok(Self(streams))
    }

    /// Returns the inputs that give the files as they are: the number of a stream, and its bytes.
    pub fn seeds(&self) -> impl Iterator<Item = Vec<u8>> {
        self.0.iter().zip(0..).filter_map(|((glb, pointer), number)| {
            let range = glb.json.pointer(pointer)?;
            let [start, length] = ["byteOffset", "byteLength"].map(|key| range[key].as_u64().unwrap_or(0) as usize);
            Some([&[number], &glb.binary[start..start + length]].concat())
        })
    }

    /// Returns the file with an input in it, or `None` if its first byte is not the number of a stream.
    pub fn with(&self, input: &[u8]) -> Option<Vec<u8>> {
        let (&number, stream) = input.split_first()?;
        let (mut glb, pointer) = self.0.get(usize::from(number))?.clone();
        let range = glb.json.pointer_mut(&pointer)?;
        range["byteOffset"] = glb.binary.len().into();
        range["byteLength"] = stream.len().into();
        glb.binary.extend(stream);
        Some(glb.into_bytes())
    }
}
