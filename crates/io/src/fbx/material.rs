//! Materials, with textures that are embedded or lie beside the file.

use std::collections::HashMap;
use std::sync::Arc;

use bunraku_anim::glam::{Affine2, Vec2, Vec3};
use bunraku_anim::{AlphaMode, Image, Material, Texture, Wrap};
use ufbx::{MaterialMap, ShaderType};

use super::place;
use crate::exchange::surface::MeshMaterial;
use crate::images::{Packing, SideImages};
use crate::warning::Warnings;

pub(super) struct Materials<'a, 'b> {
    side_images: &'a mut SideImages<'b>,
    /// By the address of the content, which textures share.
    embedded: HashMap<usize, Image>,
    /// By material, and the name of the mesh's second set of coordinates.
    cache: HashMap<(u32, Option<String>), MeshMaterial>,
}

impl<'a, 'b> Materials<'a, 'b> {
    pub(super) fn new(side_images: &'a mut SideImages<'b>) -> Self {
        Self { side_images, embedded: HashMap::new(), cache: HashMap::new() }
    }

    pub(super) fn material_for(
        &mut self,
        material: &ufbx::Material,
        mesh: &ufbx::Mesh,
        warnings: &mut Warnings,
    ) -> MeshMaterial {
        let names = |index: usize| mesh.uv_sets.get(index).map(|set| set.name.to_string());
        let key = (material.element.typed_id, names(1).filter(|second| Some(second) != names(0).as_ref()));
        if !self.cache.contains_key(&key) {
            let read = self.read(material, key.1.as_deref(), warnings);
            self.cache.insert(key.clone(), read);
        }
        self.cache[&key].clone()
    }

    fn read(&mut self, source: &ufbx::Material, second_set: Option<&str>, warnings: &mut Warnings) -> MeshMaterial {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut texture = |map| file(map).map(|file| self.texture(file, second_set, warnings));
        let opacity_map =
            [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(&mut texture);
        let [metal_map, roughness_map, gloss_map] = [&pbr.metalness, &pbr.roughness, &pbr.glossiness].map(&mut texture);
        let mut material = Material::default();
        material.name = source.element.name.to_string();
        material.base_color_texture = texture(&pbr.base_color).or_else(|| texture(&fbx.diffuse_color));
        material.normal_texture = texture(&pbr.normal_map);
        material.occlusion_texture = texture(&pbr.ambient_occlusion);
        material.emissive_texture = texture(&pbr.emission_color);
        material.metallic = saturate(number(&pbr.metalness).unwrap_or(0.0));
        material.roughness = saturate(number(&pbr.roughness).unwrap_or(1.0));
        material.double_sided = source.features.double_sided.enabled;
        material.unlit = source.features.unlit.enabled;

        // A texture takes the place of its colour.
        let base = color(&pbr.base_color).filter(|_| material.base_color_texture.is_none()).unwrap_or(Vec3::ONE);
        let base = base * number(&pbr.base_factor).unwrap_or(1.0);
        let emissive = if material.emissive_texture.is_some() { Some(Vec3::ONE) } else { color(&pbr.emission_color) };
        let emissive = emissive.unwrap_or_default() * number(&pbr.emission_factor).unwrap_or(1.0);
        material.emissive = emissive.clamp(Vec3::ZERO, Vec3::MAX).into();

        let alpha = if opacity_map.is_some() { 1.0 } else { saturate(opacity(source)) };
        if alpha < 1.0 {
            material.alpha_mode = AlphaMode::Blend;
        }
        // What ufbx gives as a Phong material's map of roughness is one of shininess.
        let is_phong = matches!(source.shader_type, ShaderType::Unknown | ShaderType::FbxPhong);
        let is_glossiness = is_phong || roughness_map.is_none();
        let mut warn = |cause: &str| warnings.add_at(place("material", &source.element), cause);
        if self.add_opacity(&mut material, opacity_map).is_none() {
            warn("the texture of opacity could not be put into the base colour's, and was left out");
        }
        if self.add_metal_and_roughness(&mut material, metal_map, roughness_map.or(gloss_map), is_glossiness).is_none()
        {
            warn("the textures of metal and roughness could not be made into one, and were left out");
        }
        if [&pbr.specular_color, &fbx.bump].into_iter().any(|map| file(map).is_some()) {
            warn("textures of specular colour or bumps were left out");
        }
        ([saturate(base.x), saturate(base.y), saturate(base.z), alpha], Arc::new(material))
    }

    /// Returns `None` if the map cannot be packed into the alpha of the base colour.
    fn add_opacity(&self, material: &mut Material, opacity: Option<Texture>) -> Option<()> {
        let Some(opacity) = opacity else { return Some(()) };
        let color = material.base_color_texture.as_ref();
        if !color.is_some_and(|color| is_same_file(&color.image, &opacity.image)) {
            let packing =
                Packing::Alpha { color: color.map(|color| color.image.clone()), opacity: opacity.image.clone() };
            material.base_color_texture = Some(self.packed([color, Some(&opacity)], packing)?);
        }
        material.alpha_mode = AlphaMode::Blend;
        Some(())
    }

    /// Returns `None` if the maps cannot be packed into one image.
    fn add_metal_and_roughness(
        &self,
        material: &mut Material,
        metal: Option<Texture>,
        roughness: Option<Texture>,
        is_glossiness: bool,
    ) -> Option<()> {
        let maps = [metal.as_ref(), roughness.as_ref()];
        material.metallic_roughness_texture = Some(match maps {
            [None, None] => return Some(()),
            [Some(metal), Some(roughness)] if !is_glossiness && is_same_file(&metal.image, &roughness.image) => {
                metal.clone()
            }
            _ => {
                let [metal, roughness] = maps.map(|map| map.map(|map| map.image.clone()));
                let is_glossiness = is_glossiness && roughness.is_some();
                self.packed(maps, Packing::MetalAndRoughness { metal, roughness, is_glossiness })?
            }
        });
        for (map, factor) in [(metal, &mut material.metallic), (roughness, &mut material.roughness)] {
            if map.is_some() {
                *factor = 1.0;
            }
        }
        Some(())
    }

    /// Returns one texture for two, if their images are there and lie alike on the mesh.
    fn packed(&self, parts: [Option<&Texture>; 2], packing: Packing) -> Option<Texture> {
        let mut texture = parts[0].or(parts[1])?.clone();
        let fits = |part: &Texture| {
            (part.uv_set, part.transform) == (texture.uv_set, texture.transform)
                && !self.side_images.is_missing(&part.image)
        };
        if !parts.into_iter().flatten().all(fits) {
            return None;
        }
        texture.image = packing.into_image(texture.image.name())?;
        Some(texture)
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

/// Comparing the images themselves would load them.
fn is_same_file(one: &Image, other: &Image) -> bool {
    match one.path().or(other.path()) {
        Some(_) => one.path() == other.path(),
        None => one == other,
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

fn saturate(number: f32) -> f32 {
    number.clamp(0.0, 1.0)
}

fn opacity(material: &ufbx::Material) -> f32 {
    if !matches!(
        material.shader_type,
        ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::BlenderPhong
    ) {
        return number(&material.pbr.opacity).unwrap_or(1.0);
    }
    // The template's value would hide the material's own transparency.
    let own = material.element.props.props.iter().find(|property| property.name == "Opacity");
    own.map(|opacity| opacity.value_vec4.x as f32).filter(|opacity| opacity.is_finite()).unwrap_or_else(|| {
        let color = color(&material.fbx.transparency_color).unwrap_or_default().saturate();
        1.0 - color.element_sum() / 3.0 * number(&material.fbx.transparency_factor).unwrap_or(0.0)
    })
}
