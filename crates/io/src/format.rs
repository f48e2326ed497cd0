use std::fmt;
use std::path::Path;

/// A kind of file.
///
/// ```
/// use bunraku_io::Format;
///
/// assert_eq!(Format::from_path("Walk.BVH"), Some(Format::Bvh));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF 2.0, which .vrm and .vrma files are too.
    Glb,
    /// glTF 2.0 as JSON.
    Gltf,
    /// Biovision motion capture.
    Bvh,
    /// DirectX: text, binary or compressed. It is written as text.
    X,
    /// FBX, binary or ASCII. It is read, but not written.
    Fbx,
}

impl Format {
    const ALL: [Self; 5] = [Self::Glb, Self::Gltf, Self::Bvh, Self::X, Self::Fbx];

    /// Tells the format from a path's extension, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let usual = Self::ALL.into_iter().map(|format| (format.extension(), format));
        let mut known = usual.chain([("vrm", Self::Glb), ("vrma", Self::Glb)]);
        known.find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, format)| format)
    }

    /// Returns the usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::Bvh => "bvh",
            Self::X => "x",
            Self::Fbx => "fbx",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Glb => "binary glTF",
            Self::Gltf => "glTF",
            Self::Bvh => "BVH",
            Self::X => "DirectX .x",
            Self::Fbx => "FBX",
        })
    }
}
