//! Materials, with textures that are embedded or lie beside the file.

use std::collections::HashMap;
use std::sync::Arc;

use bunraku_anim::glam::{Affine2, Vec2, Vec3};
use bunraku_anim::{AlphaMode, Image, Material, Texture, Wrap};
use ufbx::{MaterialMap, ShaderType};

use super::place;
use crate::exchange::surface::Look;
use crate::images::SideImages;
use crate::warning::Warnings;

pub(super) struct Materials<'a, 'b> {
    side_images: &'a mut SideImages<'b>,
    /// By the address of the content, which textures share.
    embedded: HashMap<usize, Image>,
    /// By material, and the name of the mesh's second set of coordinates.
    looks: HashMap<(u32, Option<String>), Look>,
}

impl<'a, 'b> Materials<'a, 'b> {
    pub(super) fn new(side_images: &'a mut SideImages<'b>) -> Self {
        Self { side_images, embedded: HashMap::new(), looks: HashMap::new() }
    }

    pub(super) fn look(&mut self, material: &ufbx::Material, mesh: &ufbx::Mesh, warnings: &mut Warnings) -> Look {
        let names = |index: usize| mesh.uv_sets.get(index).map(|set| set.name.to_string());
        let key = (material.element.typed_id, names(1).filter(|second| Some(second) != names(0).as_ref()));
        if !self.looks.contains_key(&key) {
            let look = self.read(material, key.1.as_deref(), warnings);
            self.looks.insert(key.clone(), look);
        }
        self.looks[&key].clone()
    }

    fn read(&mut self, source: &ufbx::Material, second_set: Option<&str>, warnings: &mut Warnings) -> Look {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut texture = |map| file(map).map(|file| self.texture(file, second_set, warnings));
        let mut material = Material::default();
        material.name = source.element.name.to_string();
        material.base_color_texture = texture(&pbr.base_color).or_else(|| texture(&fbx.diffuse_color));
        material.normal_texture = texture(&pbr.normal_map);
        material.occlusion_texture = texture(&pbr.ambient_occlusion);
        material.emissive_texture = texture(&pbr.emission_color);
        material.metallic = unit(number(&pbr.metalness).unwrap_or(0.0));
        material.roughness = unit(number(&pbr.roughness).unwrap_or(1.0));
        material.double_sided = source.features.double_sided.enabled;
        material.unlit = source.features.unlit.enabled;

        // A texture takes the place of its colour.
        let base = color(&pbr.base_color).filter(|_| material.base_color_texture.is_none()).unwrap_or(Vec3::ONE);
        let base = base * number(&pbr.base_factor).unwrap_or(1.0);
        let emissive = if material.emissive_texture.is_some() { Some(Vec3::ONE) } else { color(&pbr.emission_color) };
        let emissive = emissive.unwrap_or_default() * number(&pbr.emission_factor).unwrap_or(1.0);
        material.emissive = emissive.clamp(Vec3::ZERO, Vec3::MAX).into();

        let alpha_file = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(file);
        let alpha = if alpha_file.is_some() { 1.0 } else { unit(opacity(source)) };
        let is_base =
            |alpha: &ufbx::Texture| file(&pbr.base_color).is_some_and(|base| *base.filename == *alpha.filename);
        if alpha < 1.0 || alpha_file.is_some_and(is_base) {
            material.alpha_mode = AlphaMode::Blend;
        }
        let others = [&pbr.metalness, &pbr.roughness, &pbr.glossiness, &pbr.specular_color, &fbx.bump].map(file);
        if others.iter().any(Option::is_some) || alpha_file.is_some_and(|alpha| !is_base(alpha)) {
            let cause = "separate textures of metal, roughness, specular colour, bumps or opacity were left out";
            warnings.add_at(place("material", &source.element), cause);
        }
        ([unit(base.x), unit(base.y), unit(base.z), alpha], Arc::new(material))
    }

    fn texture(&mut self, source: &ufbx::Texture, second_set: Option<&str>, warnings: &mut Warnings) -> Texture {
        let path = [&source.relative_filename, &source.absolute_filename].into_iter().find(|path| !path.is_empty());
        let path = path.map_or("", |path| &**path);
        let content: &[u8] = &source.content;
        let mut texture = Texture::new(if content.is_empty() {
            self.side_images.named(path, warnings)
        } else {
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            self.embedded.entry(content.as_ptr().addr()).or_insert_with(|| Image::new(name, content.to_vec())).clone()
        });
        texture.uv_set = usize::from(second_set == Some(&*source.uv_set));
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        texture.sampler.wrap = [source.wrap_u, source.wrap_v].map(wrap);

        // FBX has the origin at the image's bottom left corner.
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = source.texture_to_uv;
        let transform = flip * Affine2::from_cols_array(&[m00, m10, m01, m11, m03, m13].map(|part| part as f32)) * flip;
        if source.has_uv_transform && transform.is_finite() {
            texture.transform = transform;
        }
        texture
    }
}

/// Returns the first file among a map's layers.
fn file(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref()?.file_textures.first().map(|file| &**file)
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    Some(Vec3::new(x as f32, y as f32, z as f32)).filter(|color| map.has_value && color.is_finite())
}

fn number(map: &MaterialMap) -> Option<f32> {
    color(map).map(|color| color.x)
}

fn unit(number: f32) -> f32 {
    number.clamp(0.0, 1.0)
}

fn opacity(material: &ufbx::Material) -> f32 {
    if !matches!(material.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong) {
        return number(&material.pbr.opacity).unwrap_or(1.0);
    }
    // The template's value would hide the material's own transparency.
    let own = material.element.props.props.iter().find(|property| property.name == "Opacity");
    own.map(|opacity| opacity.value_vec4.x as f32).filter(|opacity| opacity.is_finite()).unwrap_or_else(|| {
        let color = color(&material.fbx.transparency_color).unwrap_or_default().saturate();
        1.0 - color.element_sum() / 3.0 * number(&material.fbx.transparency_factor).unwrap_or(0.0)
    })
}
