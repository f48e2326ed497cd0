//! Reading a file and its side files through Bevy's asset sources, which are asynchronous.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetPath, AsyncReadExt, LoadContext};
use bevy::prelude::*;
use bunraku_anim::{Image, Material, Mesh};
use bunraku_io::{Document, Format, ReadOptions};

/// How many of the folders in an image's path are tried.
const MAX_FOLDERS: usize = 4;
/// Each buffer costs another reading of the model.
const MAX_BUFFERS: usize = 256;

/// Reads one byte more than any reader takes, so that it is they who name the limit.
pub(super) async fn read_bytes(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = ReadOptions::default().max_file_bytes as u64 + 1;
    AsyncReadExt::read_to_end(&mut reader.take(limit), &mut bytes).await?;
    Ok(bytes)
}

/// io cannot wait for a side file, so the model is read again with each one that it has asked for.
pub(super) async fn read_document(bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Document> {
    let mut options = ReadOptions::default();
    options.format = Format::from_path(context.path().path());
    // `read_side_file` keeps to the asset folder.
    options.allow_outside_folder = true;

    let mut side_files: HashMap<String, Result<Vec<u8>, String>> = HashMap::new();
    loop {
        let mut wanted = None;
        let read = Document::from_bytes_with(bytes, &options, |name| match side_files.get(name) {
            Some(content) => content.clone().map_err(io::Error::other),
            None => {
                wanted.get_or_insert_with(|| name.to_owned());
                Err(io::ErrorKind::WouldBlock.into())
            }
        });
        let Some(name) = wanted else {
            let document = read?;
            for warning in document.warnings() {
                warn!("{}: {warning}", context.path());
            }
            return Ok(document);
        };
        if side_files.len() == MAX_BUFFERS {
            return Err(format!("the model has over {MAX_BUFFERS} buffer files: convert it to .glb").into());
        }
        let content = read_side_file(&name, context).await;
        side_files.insert(name, content);
    }
}

/// Gives meshes the images that lie beside their model. A texture whose image is missing is left out, with a warning.
pub(super) async fn read_side_images(meshes: &mut [Mesh], context: &mut LoadContext<'_>) {
    let mut images: HashMap<String, Option<Image>> = HashMap::new();
    for mesh in meshes.iter() {
        for path in mesh.material.textures().filter_map(|texture| side_path(&texture.image)) {
            if !images.contains_key(path) {
                images.insert(path.to_owned(), find_image(path, context).await);
            }
        }
    }

    // Meshes that shared a material still do.
    let mut materials: Vec<(Arc<Material>, Arc<Material>)> = Vec::new();
    for mesh in meshes {
        let known = materials.iter().position(|(old, _)| Arc::ptr_eq(old, &mesh.material));
        let index = known.unwrap_or_else(|| {
            materials.push((mesh.material.clone(), with_images(&mesh.material, &images).into()));
            materials.len() - 1
        });
        mesh.material = materials[index].1.clone();
    }
}

/// Returns the path of an image that is not in its model's file.
fn side_path(image: &Image) -> Option<&str> {
    image.path().filter(|_| image.bytes().is_err())
}

fn with_images(material: &Material, images: &HashMap<String, Option<Image>>) -> Material {
    let mut material = material.clone();
    for slot in [
        &mut material.base_color_texture,
        &mut material.metallic_roughness_texture,
        &mut material.normal_texture,
        &mut material.occlusion_texture,
        &mut material.emissive_texture,
    ] {
        let Some(texture) = slot else { continue };
        match side_path(&texture.image).and_then(|path| images.get(path)) {
            Some(Some(image)) => texture.image = image.clone(),
            Some(None) => *slot = None,
            None => {}
        }
    }
    material
}

/// FBX and .x give paths of their author's machine, so ever shorter ends of the path are tried, and the usual subfolder.
async fn find_image(path: &str, context: &mut LoadContext<'_>) -> Option<Image> {
    let parts: Vec<&str> = path.split('/').collect();
    let name = parts[parts.len() - 1];
    let ends = (parts.len().saturating_sub(MAX_FOLDERS).max(1)..parts.len()).map(|first| parts[first..].join("/"));
    let mut first_error = None;
    for candidate in [path.to_owned()].into_iter().chain(ends).chain([format!("textures/{name}")]) {
        match read_side_file(&candidate, context).await {
            Ok(bytes) => return Some(Image::new(name, bytes)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    warn!("{}: the texture {path:?} cannot be read: {}", context.path(), first_error.unwrap_or_default());
    None
}

async fn read_side_file(name: &str, context: &mut LoadContext<'_>) -> Result<Vec<u8>, String> {
    // As a path and not as text, in which Bevy would take `#` and `://` for a label and a source.
    let path = context.path().resolve_embed(&AssetPath::from_path(name.as_ref()));
    if path.is_unapproved() || name.contains(':') {
        return Err("it is outside the asset folder".into());
    }
    context.read_asset_bytes(path).await.map_err(|error| error.to_string())
}
