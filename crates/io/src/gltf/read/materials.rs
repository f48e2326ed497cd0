//! Materials, with their textures and images. Whatever is wrong with them is only a warning.

use std::collections::HashMap;
use std::sync::Arc;

use bunraku_anim::glam::{Affine2, Vec2, Vec3};
use bunraku_anim::{AlphaMode, Image, Material, Texture};
use serde_json::Value;

use super::Budget;
use crate::files::Folder;
use crate::gltf::asset::Asset;
use crate::gltf::extensions::{self, EMISSIVE_STRENGTH, TRANSFORM, UNLIT};
use crate::gltf::json::{Fields, Place, missing};
use crate::gltf::{sampler, uri};
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// A base colour, and the rest of its material.
type MeshMaterial = ([f32; 4], Arc<Material>);

pub(super) struct MaterialReader<'a, 'b> {
    asset: &'a Asset,
    side_images: &'a mut SideImages<'b>,
    allow_outside: bool,
    embedded_bytes: Budget,
    materials: HashMap<usize, Result<MeshMaterial, Error>>,
    images: HashMap<usize, Image>,
}

impl<'a, 'b> MaterialReader<'a, 'b> {
    pub(super) fn new(asset: &'a Asset, side_images: &'a mut SideImages<'b>, options: &ReadOptions) -> Self {
        let (materials, images) = Default::default();
        let embedded_bytes = Budget::new("bytes of images", options.max_file_bytes);
        Self { asset, side_images, allow_outside: options.allow_outside_folder, embedded_bytes, materials, images }
    }

    pub(super) fn of(&mut self, primitive: &Value, warnings: &mut Warnings) -> Result<Option<MeshMaterial>, Error> {
        let Some(index) = primitive.whole("material")? else { return Ok(None) };
        if !self.materials.contains_key(&index) {
            let material = self.read(Place("materials", index), warnings);
            self.materials.insert(index, material);
        }
        self.materials[&index].clone().map(Some)
    }

    fn read(&mut self, place: Place, warnings: &mut Warnings) -> Result<MeshMaterial, Error> {
        let json = self.asset.json.item(place)?;
        let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
        let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
        let mut texture = |info: Option<&Value>| match self.texture(info?, warnings) {
            Ok(texture) => Some(texture),
            Err(error) => {
                warnings.add_at(place, format_args!("a texture is left out: {error}"));
                None
            }
        };
        let mut material = Material::default();
        material.name = json.text("name").to_owned();
        material.base_color_texture = texture(pbr.field("baseColorTexture").or(glossy.field("diffuseTexture")));
        material.metallic_roughness_texture = texture(pbr.field("metallicRoughnessTexture"));
        material.normal_texture = texture(json.field("normalTexture"));
        material.occlusion_texture = texture(json.field("occlusionTexture"));
        material.emissive_texture = texture(json.field("emissiveTexture"));

        let factor = |owner: &Value, key| owner.float(key).ok().flatten().unwrap_or(1.0);
        (material.metallic, material.roughness) = match pbr.is_null() && !glossy.is_null() {
            true => (0.0, 1.0 - factor(glossy, "glossinessFactor")),
            false => (factor(pbr, "metallicFactor"), factor(pbr, "roughnessFactor")),
        };
        material.normal_scale = factor(&json["normalTexture"], "scale");
        material.occlusion_strength = factor(&json["occlusionTexture"], "strength");
        let emissive = Vec3::from(json.floats("emissiveFactor").ok().flatten().unwrap_or_default());
        let strength = factor(&extensions[EMISSIVE_STRENGTH], "emissiveStrength");
        material.emissive = (emissive * strength).clamp(Vec3::ZERO, Vec3::MAX).into();
        material.double_sided = json["doubleSided"] == true;
        material.unlit = extensions.field(UNLIT).is_some();

        let mut color = pbr.floats("baseColorFactor")?.or(glossy.floats("diffuseFactor")?).unwrap_or([1.0; 4]);
        match json.text("alphaMode") {
            "BLEND" => material.alpha_mode = AlphaMode::Blend,
            "MASK" => material.alpha_mode = AlphaMode::Mask(json.float("alphaCutoff")?.unwrap_or(0.5)),
            _ => color[3] = 1.0,
        }
        Ok((color, material.into()))
    }

    fn texture(&mut self, info: &Value, warnings: &mut Warnings) -> Result<Texture, Error> {
        let place = Place("textures", info.required_whole("index")?);
        let json = self.asset.json.item(place)?;
        // Quantised coordinates need the texture's transform, with or without its image.
        let image = self.image_of(json, warnings).unwrap_or_else(|error| {
            warnings.add_at(place, format_args!("the image cannot be read: {error}"));
            let reason = error.to_string();
            Image::deferred(place.to_string(), None, || Err(reason))
        });
        let mut texture = Texture::new(image);
        if let Some(index) = json.whole("sampler")? {
            texture.sampler = sampler::read(self.asset.json.item(Place("samplers", index))?);
        }
        let transform = &info["extensions"][TRANSFORM];
        texture.uv_set = transform.whole("texCoord")?.or(info.whole("texCoord")?).unwrap_or(0);
        texture.transform = Affine2::from_scale_angle_translation(
            transform.floats("scale")?.map_or(Vec2::ONE, Vec2::from),
            -transform.float("rotation")?.unwrap_or(0.0),
            transform.floats("offset")?.map_or(Vec2::ZERO, Vec2::from),
        );
        Ok(texture)
    }

    fn image_of(&mut self, texture: &Value, warnings: &mut Warnings) -> Result<Image, Error> {
        // WebP, KTX2 and the like are each named by an extension.
        let others = extensions::names(texture).map(|name| &texture["extensions"][name]);
        let owner = [texture].into_iter().chain(others).find(|owner| owner.field("source").is_some());
        let index = owner.ok_or_else(|| missing("source"))?.required_whole("source")?;
        if !self.images.contains_key(&index) {
            let image = self.image(self.asset.json.item(Place("images", index))?, warnings)?;
            self.images.insert(index, image);
        }
        Ok(self.images[&index].clone())
    }

    fn image(&mut self, json: &Value, warnings: &mut Warnings) -> Result<Image, Error> {
        match json.text("uri") {
            "" => {
                let (bytes, _) = self.asset.view(json.required_whole("bufferView")?)?;
                self.embedded_bytes.spend(bytes.len(), 1)?;
                Ok(Image::new(json.text("name"), bytes.to_vec()))
            }
            link if uri::is_data(link) => {
                let link = link.to_owned();
                Ok(Image::deferred(json.text("name"), None, move || uri::decode_data(&link)))
            }
            link => {
                let find = |folder: &Folder| {
                    uri::follow(link, self.allow_outside, |name| folder.locate(name).map(|_| name.to_owned()))
                };
                Ok(self.side_images.found_by(link, find, warnings))
            }
        }
    }
}
