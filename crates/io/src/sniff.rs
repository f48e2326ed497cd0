//! Telling formats apart by their content.

use crate::Format;

impl Format {
    /// Tells the format from a file's first bytes. Only formats whose feature is on are recognised.
    pub fn from_content(bytes: &[u8]) -> Option<Self> {
        #[cfg(feature = "gltf")]
        if let Some(format) = crate::gltf::sniff(bytes) {
            return Some(format);
        }
        #[cfg(feature = "x")]
        if crate::x::sniff(bytes) {
            return Some(Self::X);
        }
        #[cfg(feature = "bvh")]
        if crate::bvh::sniff(bytes) {
            return Some(Self::Bvh);
        }
        #[cfg(feature = "fbx")]
        if crate::fbx::sniff(bytes) {
            return Some(Self::Fbx);
        }
        None
    }
}
