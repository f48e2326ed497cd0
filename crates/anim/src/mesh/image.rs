use std::fmt;
use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock};

use crate::Error;

type Load = Box<dyn FnOnce() -> Result<Vec<u8>, String> + Send + UnwindSafe>;

/// Where each kind of file has its signature, and its media type.
const SIGNATURES: [(usize, &[u8], &str); 10] = [
    (0, b"\x89PNG", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (8, b"WEBP", "image/webp"),
    (0, b"\xabKTX 20", "image/ktx2"),
    (4, b"ftypavi", "image/avif"),
    (0, b"DDS ", "image/vnd-ms.dds"),
    (0, b"GIF8", "image/gif"),
    (0, b"BM", "image/bmp"),
    (0, b"II*\0", "image/tiff"),
    (0, b"MM\0*", "image/tiff"),
];

/// The encoded bytes of an image, such as those of a PNG file, which may be loaded only when they are first asked for.
///
/// Clones share the bytes. Two images are equal if their bytes are, so comparing may load them.
///
/// ```
/// use bunraku_anim::Image;
///
/// let image = Image::new("Skin", b"\x89PNG and the rest".to_vec());
/// assert_eq!(image.media_type(), Some("image/png"));
/// ```
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    name: String,
    path: Option<String>,
    bytes: LazyLock<Result<Vec<u8>, String>, Load>,
}

impl Image {
    /// Returns an image that is in memory.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::deferred(name, None, || Ok(bytes))
    }

    /// Returns an image whose bytes, or the reason why there are none, come from `load`. That is called once at most.
    #[doc(hidden)]
    pub fn deferred(
        name: impl Into<String>,
        path: Option<&str>,
        load: impl FnOnce() -> Result<Vec<u8>, String> + Send + UnwindSafe + 'static,
    ) -> Self {
        let bytes = LazyLock::new(Box::new(load) as Load);
        Self(Arc::new(Shared { name: name.into(), path: path.map(String::from), bytes }))
    }

    /// Returns the name, which may be empty or the same as another image's.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Returns the path of the image's own file, from the model's folder, unless the image lies inside the model.
    pub fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// Returns the bytes, and loads them if this is the first call.
    ///
    /// # Errors
    ///
    /// If they cannot be loaded.
    pub fn bytes(&self) -> Result<&[u8], Error> {
        let name = || self.path().unwrap_or(self.name()).to_owned();
        self.0.bytes.as_deref().map_err(|reason| Error::Image { name: name(), reason: reason.clone() })
    }

    /// Returns the media type that the first bytes tell, such as `image/png`. TGA has no signature, and gives `None`.
    #[doc(alias = "mime_type")]
    pub fn media_type(&self) -> Option<&'static str> {
        let bytes = self.bytes().ok()?;
        let has = |start: usize, signature| bytes.get(start..).is_some_and(|rest| rest.starts_with(signature));
        SIGNATURES.into_iter().find(|&(start, signature, _)| has(start, signature)).map(|(.., name)| name)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || match (self.bytes(), other.bytes()) {
                (Ok(ours), Ok(theirs)) => ours == theirs,
                (Err(_), Err(_)) => (self.name(), self.path()) == (other.name(), other.path()),
                _ => false,
            }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("name", &self.name()).field("path", &self.path()).finish_non_exhaustive()
    }
}
