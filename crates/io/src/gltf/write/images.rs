//! Images in side files. They stay there when the new file can stand in for the old, and are embedded otherwise.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use bunraku_anim::Image;
use serde_json::json;

use super::Target;
use super::output::Output;
use crate::gltf::json::{Fields, Place, remove, visit_fields};
use crate::gltf::{Source, uri};
use crate::warning::Warnings;

pub(super) fn embed(output: &mut Output, source: &Source, target: &Target, warnings: &mut Warnings) {
    let is_beside = target.source_folder.zip(target.path).is_some_and(|(folder, path)| folder.holds(path));
    let keeps_links = is_beside && target.format == source.format;
    let mut embedded: HashMap<PathBuf, (usize, String)> = HashMap::new();
    for (index, image) in source.asset.json.list("images").unwrap_or_default().iter().enumerate() {
        let link = image.text("uri");
        if !is_link(link) {
            continue;
        }
        let mut embed = || {
            let folder = target.source_folder.ok_or_else(|| io::Error::other("the model was not read from a file"))?;
            let path = uri::follow(link, source.options.allow_outside_folder, |name| folder.locate(name))?;
            if keeps_links {
                return Ok(());
            }
            if !embedded.contains_key(&path) {
                let image = Image::new(link, crate::files::read(&path, source.options.max_file_bytes)?);
                let bytes = image.bytes().map_err(io::Error::other)?;
                let media_type = image.media_type().map(String::from).or_else(|| type_by_extension(bytes, &path));
                let media_type = media_type.ok_or_else(|| io::Error::other("it is not an image"))?;
                embedded.insert(path.clone(), (output.add_view(bytes, json!({})), media_type));
            }
            let (image, (view, media_type)) = (&mut output.json["images"][index], embedded[&path].clone());
            remove(image, "uri");
            image["bufferView"] = view.into();
            image["mimeType"] = media_type.into();
            Ok::<_, io::Error>(())
        };
        // A link that we may not follow works as well as it did, so long as the file has not moved.
        if let Some(error) = embed().err().filter(|error| !keeps_links || error.kind() == io::ErrorKind::NotFound) {
            let cause = format_args!("the texture {link:?} cannot be read, and only its reference is kept: {error}");
            warnings.add_at(Place("images", index), cause);
        }
    }
    if !is_beside {
        visit_fields(&source.asset.json["extensions"], &mut |key, value| {
            if let Some(link) = value.as_str().filter(|link| key == "uri" && is_link(link)) {
                warnings.add_at("extensions", format_args!("the side file {link:?} is not copied"));
            }
        });
    }
}

fn is_link(link: &str) -> bool {
    !link.is_empty() && !uri::is_data(link)
}

fn type_by_extension(bytes: &[u8], path: &Path) -> Option<String> {
    let extension = path.extension().filter(|_| !bytes.is_empty())?.to_str()?.to_ascii_lowercase();
    match &*extension {
        "jpg" => Some("image/jpeg".to_owned()),
        "png" | "jpeg" | "webp" | "ktx" | "ktx2" | "tga" | "tif" | "tiff" | "exr" | "hdr" | "basis" => {
            Some(format!("image/{extension}"))
        }
        _ => None,
    }
}
