//! Images in side files, and images in a form that glTF can hold.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use bunraku_anim::Image;

use crate::files::Folder;
use crate::warning::Warnings;

/// Hands out one image for each side file. A file is looked for at once, and read when its bytes are asked for.
pub(crate) struct SideImages<'a> {
    folder: Option<&'a Folder>,
    known: HashMap<String, Image>,
}

impl<'a> SideImages<'a> {
    pub(crate) fn new(folder: Option<&'a Folder>) -> Self {
        Self { folder, known: HashMap::new() }
    }

    /// Returns the image at a path as FBX and .x give it, which is often one of the author's machine.
    pub(crate) fn named(&mut self, path: &str, warnings: &mut Warnings) -> Image {
        let path = path.replace("\\\\", "/").replace('\\', "/");
        self.found_by(&path, |folder| folder.find(&path), warnings)
    }

    /// `find` returns the path of the file from the folder.
    pub(crate) fn found_by(
        &mut self,
        path: &str,
        find: impl FnOnce(&Folder) -> io::Result<String>,
        warnings: &mut Warnings,
    ) -> Image {
        let name = path.rsplit('/').next().unwrap_or_default();
        let absent = |reason: String| Image::deferred(name, Some(path), || Err(reason));
        let look = || match self.folder.map(|folder| (find(folder), folder.clone())) {
            None => absent("the model was not read from a file".into()),
            Some((Ok(found), folder)) => Image::deferred(name, Some(&found.clone()), move || {
                folder.read(&found).map_err(|error| error.to_string())
            }),
            Some((Err(error), _)) => {
                warnings.add(format_args!("the texture {path:?} cannot be read: {error}"));
                absent(error.to_string())
            }
        };
        self.known.entry(path.to_owned()).or_insert_with(look).clone()
    }
}

/// Returns an image as PNG or JPEG, which are all that glTF holds without an extension, with its media type.
pub(crate) fn portable(image: &Image) -> Result<(Cow<'_, [u8]>, &'static str), String> {
    let bytes = image.bytes().map_err(|error| error.to_string())?;
    match image.media_type() {
        Some(kind @ ("image/png" | "image/jpeg")) => Ok((bytes.into(), kind)),
        kind => match to_png(bytes, kind) {
            Ok(png) => Ok((png.into(), "image/png")),
            Err(error) => Err(format!("the image {:?} cannot be converted to PNG: {error}", image.name())),
        },
    }
}

#[cfg(feature = "images")]
fn to_png(bytes: &[u8], media_type: Option<&str>) -> image::ImageResult<Vec<u8>> {
    use image::{ImageFormat, ImageReader};

    let mut reader = ImageReader::new(io::Cursor::new(bytes)).with_guessed_format()?;
    // TGA has no signature.
    if media_type.is_none() {
        reader.set_format(ImageFormat::Tga);
    }
    let mut png = io::Cursor::new(Vec::new());
    reader.decode()?.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

#[cfg(not(feature = "images"))]
fn to_png(_: &[u8], _: Option<&str>) -> Result<Vec<u8>, &'static str> {
    Err("that needs the `images` feature of bunraku-io, which is off")
}
