//! Which extensions stand in the way of reading a file.

use std::collections::HashSet;

use serde_json::Value;

use super::json::{Fields, visit_fields};
use crate::Error;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const POINTER: &str = "KHR_animation_pointer";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const TRANSFORM: &str = "KHR_texture_transform";
pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The reader deals with these where it meets them, or they change nothing that it reads.
const KNOWN: [&str; 10] = [
    DRACO,
    POINTER,
    INSTANCING,
    MESHOPT[0],
    MESHOPT[1],
    "KHR_mesh_quantization",
    VISIBILITY,
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp_json_ld",
];

/// By convention, the word after the vendor's prefix says what an extension applies to. These change no bone or motion.
const IGNORABLE_TOPICS: [&str; 8] =
    ["audio", "physics", "materials", "material", "texture", "textures", "techniques", "lights"];

/// Returns the name and content of a view's or buffer's meshopt extension.
pub(super) fn meshopt(object: &Value) -> Option<(&'static str, &Value)> {
    MESHOPT.into_iter().find_map(|name| Some((name, object["extensions"].field(name)?)))
}

/// What a decoder fails on is left out like what we have no decoder for, so that the skeleton and motions still open.
#[cfg(any(feature = "meshopt", feature = "draco"))]
pub(super) fn undecodable(name: &str, error: Error) -> Error {
    if error.kind() == crate::ErrorKind::TooLarge {
        return error;
    }
    Error::unsupported(format_args!("the data is compressed with {name}, and cannot be decoded: {error}"))
}

/// Refuses a file whose bones or motions may depend on an unknown extension, and returns the unknown ones that
/// only meshes depend on.
pub(super) fn check_required(json: &Value) -> Result<HashSet<&str>, Error> {
    let is_ignorable = |name: &str| name.split('_').nth(1).is_some_and(|word| IGNORABLE_TOPICS.contains(&word));
    let required = json.list("extensionsRequired")?.iter().filter_map(Value::as_str);
    let unknown: Vec<&str> = required.filter(|name| !KNOWN.contains(name) && !is_ignorable(name)).collect();
    if unknown.is_empty() {
        return Ok(HashSet::new());
    }
    let vital = used_in(json, &["nodes", "skins", "animations", "accessors", "bufferViews", "buffers"]);
    let harmless = used_in(json, &["meshes", "materials", "textures", "images", "samplers", "cameras"]);
    match unknown.iter().find(|name| vital.contains(*name) || !harmless.contains(*name)) {
        Some(name) => {
            Err(Error::unsupported(format_args!("the extension {name} is not supported")).at("extensionsRequired"))
        }
        None => Ok(unknown.into_iter().collect()),
    }
}

/// Returns the names of an object's own extensions.
pub(super) fn names(object: &Value) -> impl Iterator<Item = &str> {
    object["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys().map(String::as_str))
}

fn used_in<'a>(json: &'a Value, lists: &[&str]) -> HashSet<&'a str> {
    let mut used = HashSet::new();
    for list in lists {
        visit_fields(&json[list], &mut |key, value| {
            if let ("extensions", Some(extensions)) = (key, value.as_object()) {
                used.extend(extensions.keys().map(String::as_str));
            }
        });
    }
    used
}
