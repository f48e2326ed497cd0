//! The materials of new meshes, with their textures and images, each written once.

use std::collections::HashMap;

use bunraku_anim::glam::{Affine2, Vec2, Vec3};
use bunraku_anim::{AlphaMode, Image, Mesh, Texture};
use serde_json::{Value, json};

use super::output::{Output, named};
use crate::gltf::extensions::{EMISSIVE_STRENGTH, TRANSFORM, UNLIT};
use crate::gltf::json::{from_float, from_floats, push};
use crate::gltf::sampler;
use crate::images::to_png_or_jpeg;
use crate::warning::Warnings;

#[derive(Default)]
pub(super) struct MaterialWriter {
    /// The index of each item that was written, by its list and its JSON.
    items: HashMap<(&'static str, String), usize>,
    /// By the address of the bytes; `None` for one that cannot be written.
    images: HashMap<usize, Option<usize>>,
}

impl MaterialWriter {
    pub(super) fn add(&mut self, output: &mut Output, mesh: &Mesh, warnings: &mut Warnings) -> usize {
        let (material, color) = (&*mesh.material, mesh.color.map(|component| component.clamp(0.0, 1.0)));
        let unit = |factor: f32| from_float(factor.clamp(0.0, 1.0));
        let mut json = named(&material.name);
        let mut pbr = json!({
            "baseColorFactor": from_floats(&color),
            "metallicFactor": unit(material.metallic),
            "roughnessFactor": unit(material.roughness),
        });
        let mut set = |owner: &mut Value, key: &str, texture: &Option<Texture>, factor: Option<(&str, Value)>| {
            if let Some(info) = texture.as_ref().and_then(|texture| self.texture(output, mesh, texture, warnings)) {
                owner[key] = info;
                if let Some((name, factor)) = factor {
                    owner[key][name] = factor;
                }
            }
        };
        set(&mut pbr, "baseColorTexture", &material.base_color_texture, None);
        set(&mut pbr, "metallicRoughnessTexture", &material.metallic_roughness_texture, None);
        set(&mut json, "normalTexture", &material.normal_texture, Some(("scale", from_float(material.normal_scale))));
        let strength = ("strength", unit(material.occlusion_strength));
        set(&mut json, "occlusionTexture", &material.occlusion_texture, Some(strength));
        set(&mut json, "emissiveTexture", &material.emissive_texture, None);
        json["pbrMetallicRoughness"] = pbr;

        let emissive = Vec3::from(material.emissive).max(Vec3::ZERO);
        let strength = emissive.max_element().max(1.0);
        json["emissiveFactor"] = from_floats(&(emissive / strength).to_array());
        if strength > 1.0 {
            output.add_extension(&mut json, EMISSIVE_STRENGTH, json!({ "emissiveStrength": from_float(strength) }));
        }
        if material.unlit {
            output.add_extension(&mut json, UNLIT, json!({}));
        }
        json["doubleSided"] = material.double_sided.into();
        match material.alpha_mode {
            AlphaMode::Mask(cutoff) => {
                json["alphaMode"] = "MASK".into();
                json["alphaCutoff"] = from_float(cutoff.max(0.0));
            }
            AlphaMode::Opaque if color[3] == 1.0 => {}
            _ => json["alphaMode"] = "BLEND".into(),
        }
        self.once(output, "materials", json)
    }

    fn texture(
        &mut self,
        output: &mut Output,
        mesh: &Mesh,
        texture: &Texture,
        warnings: &mut Warnings,
    ) -> Option<Value> {
        if mesh.uvs.is_empty() || mesh.uv_set(texture.uv_set).is_empty() {
            warnings.add(format_args!("the mesh {:?} has no coordinates for a texture, which is left out", mesh.name));
            return None;
        }
        let source = self.image(output, &texture.image, warnings)?;
        let sampler = self.once(output, "samplers", sampler::write(texture.sampler));
        let index = self.once(output, "textures", json!({ "source": source, "sampler": sampler }));
        let mut info = json!({ "index": index, "texCoord": texture.uv_set });
        if texture.transform != Affine2::IDENTITY {
            let Affine2 { matrix2, translation } = texture.transform;
            let along = matrix2.x_axis.normalize_or(Vec2::X);
            let transform = json!({
                "offset": from_floats(&translation.to_array()),
                "rotation": from_float(-along.y.atan2(along.x)),
                "scale": from_floats(&[along.dot(matrix2.x_axis), along.perp_dot(matrix2.y_axis)]),
            });
            output.add_extension(&mut info, TRANSFORM, transform);
        }
        Some(info)
    }

    fn image(&mut self, output: &mut Output, image: &Image, warnings: &mut Warnings) -> Option<usize> {
        let mut add = || {
            let (bytes, media_type) = match to_png_or_jpeg(image) {
                Ok(encoded) => encoded,
                Err(cause) => {
                    warnings.add(format_args!("a texture is left out: {cause}"));
                    return None;
                }
            };
            let mut json = named(image.name());
            json["bufferView"] = output.add_view(&bytes, json!({})).into();
            json["mimeType"] = media_type.into();
            Some(push(&mut output.json, "images", json))
        };
        match image.bytes() {
            Ok(bytes) => *self.images.entry(bytes.as_ptr().addr()).or_insert_with(add),
            Err(_) => add(),
        }
    }

    fn once(&mut self, output: &mut Output, list: &'static str, item: Value) -> usize {
        *self.items.entry((list, item.to_string())).or_insert_with(|| push(&mut output.json, list, item))
    }
}
