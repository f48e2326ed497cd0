//! Finding images, and bringing them into a form that glTF can hold.

#[cfg(feature = "images")]
mod pixels;
mod side;

use std::borrow::Cow;

use bunraku_anim::Image;
pub(crate) use side::SideImages;

/// Maps that FBX keeps in images of their own, and glTF in the channels of one.
#[cfg_attr(not(feature = "images"), allow(dead_code))]
pub(crate) enum Packing {
    Alpha { color: Option<Image>, opacity: Image },
    MetalAndRoughness { metal: Option<Image>, roughness: Option<Image>, is_glossiness: bool },
}

impl Packing {
    /// Returns the image, which is made when its bytes are asked for; or `None` without the `images` feature.
    #[cfg(feature = "images")]
    pub(crate) fn into_image(self, name: &str) -> Option<Image> {
        Some(Image::deferred(name, None, move || pixels::pack(&self)))
    }

    #[cfg(not(feature = "images"))]
    pub(crate) fn into_image(self, _name: &str) -> Option<Image> {
        None
    }
}

/// Returns an image as PNG or JPEG, which are all that glTF holds without an extension, with its media type.
pub(crate) fn to_png_or_jpeg(image: &Image) -> Result<(Cow<'_, [u8]>, &'static str), String> {
    let bytes = image.bytes().map_err(|error| error.to_string())?;
    match image.media_type() {
        Some(kind @ ("image/png" | "image/jpeg")) => Ok((bytes.into(), kind)),
        #[cfg(feature = "images")]
        _ => Ok((pixels::to_png(image)?.into(), "image/png")),
        #[cfg(not(feature = "images"))]
        _ => Err(format!("the image {:?} is not PNG or JPEG, and the `images` feature is off", image.name())),
    }
}
