//! What needs an image to be decoded.

use std::io::Cursor;

use bunraku_anim::Image;
use image::imageops::{FilterType, resize};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgba, RgbaImage};

use super::Packing;

const MAX_SIDE: u32 = 8192;

pub(super) fn to_png(image: &Image) -> Result<Vec<u8>, String> {
    encode(&decode(image)?)
}

/// Returns the packed image as PNG.
pub(super) fn pack(packing: &Packing) -> Result<Vec<u8>, String> {
    match packing {
        Packing::Alpha { color, opacity } => {
            let [mut color, opacity] = at_one_size([color.as_ref(), Some(opacity)])?;
            // A map without any transparency of its own is grey, and white where the surface is solid.
            let channel = if opacity.pixels().any(|pixel| pixel[3] < u8::MAX) { 3 } else { 1 };
            for (color, opacity) in color.pixels_mut().zip(opacity.pixels()) {
                color[3] = opacity[channel];
            }
            encode(&color.into())
        }
        Packing::MetalAndRoughness { metal, roughness, is_glossiness } => {
            let [mut packed, roughness] = at_one_size([metal.as_ref(), roughness.as_ref()])?;
            for (packed, &Rgba([_, green, ..])) in packed.pixels_mut().zip(roughness.pixels()) {
                *packed = Rgba([u8::MAX, if *is_glossiness { u8::MAX - green } else { green }, packed[2], u8::MAX]);
            }
            encode(&DynamicImage::from(packed).into_rgb8().into())
        }
    }
}

/// Returns two images at the greater of their sizes. One that is not given is white.
fn at_one_size(images: [Option<&Image>; 2]) -> Result<[RgbaImage; 2], String> {
    let white = || Ok(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
    let [first, second] = images.map(|image| image.map_or_else(white, |image| decode(image).map(RgbaImage::from)));
    let (first, second) = (first?, second?);
    let (width, height) = (first.width().max(second.width()), first.height().max(second.height()));
    Ok([first, second].map(|image| resize(&image, width, height, FilterType::Triangle)))
}

fn decode(image: &Image) -> Result<DynamicImage, String> {
    let bytes = image.bytes().map_err(|error| error.to_string())?;
    // TGA has no signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    reader.decode().map_err(|error| format!("the image {:?} cannot be decoded: {error}", image.name()))
}

fn encode(image: &DynamicImage) -> Result<Vec<u8>, String> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(png.into_inner())
}
