use std::sync::Arc;

use bunraku_anim::{Image, Mesh};

use super::mipmaps::Mipmaps;

/// Bounds the memory and the time that decoding takes.
const MAX_IMAGES: usize = 128;

/// Decodes each image once.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Textures {
    entries: Vec<Entry>,
    is_full: bool,
}

#[derive(Clone, Debug)]
struct Entry {
    image: Image,
    decoded: Result<Arc<Mipmaps>, String>,
    is_used: bool,
}

impl Textures {
    /// Decodes what a mesh is painted with.
    pub(crate) fn prepare(&mut self, mesh: &Mesh) {
        if let Some(texture) = &mesh.material.base_color_texture {
            self.decoded(&texture.image);
        }
    }

    pub(super) fn decoded(&mut self, image: &Image) -> Option<Arc<Mipmaps>> {
        let bytes = image.bytes().ok()?;
        let is_same = |entry: &Entry| entry.image.bytes().is_ok_and(|known| std::ptr::eq(known, bytes));
        let index = self.entries.iter().position(is_same).unwrap_or(self.entries.len());
        if index == MAX_IMAGES {
            self.is_full = true;
            return None;
        }
        if index == self.entries.len() {
            let decoded = match image.media_type() {
                Some(kind @ "image/ktx2") => Err(format!("there is no decoder for {kind}")),
                _ => Mipmaps::decode(bytes).map(Arc::new).map_err(|error| error.to_string()),
            };
            self.entries.push(Entry { image: image.clone(), decoded, is_used: true });
        }
        self.entries[index].is_used = true;
        self.entries[index].decoded.clone().ok()
    }

    /// Forgets the images that have not been asked for since the last call.
    #[doc(hidden)]
    pub fn forget_unused(&mut self) {
        self.entries.retain(|entry| entry.is_used);
        for entry in &mut self.entries {
            entry.is_used = false;
        }
        self.is_full = false;
    }

    /// Says which images were loaded and are not drawn. Their reader has told of those that cannot be loaded.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let undecoded = self.entries.iter().filter_map(|Entry { image, decoded, .. }| {
            Some(format!("the texture {:?} is not drawn: {}", image.name(), decoded.as_ref().err()?))
        });
        undecoded.chain(self.is_full.then(|| format!("only the first {MAX_IMAGES} textures are drawn")))
    }
}
