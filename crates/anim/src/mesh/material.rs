use bunraku_math::glam::Affine2;

use super::Image;
use crate::Error;

/// How a surface looks, in glTF's metal and roughness model. Each texture multiplies its factor.
///
/// The factor of the base colour is the mesh's [`color`](crate::Mesh::color). The default is an opaque, rough
/// non-metal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// May be empty, or the same as another material's.
    pub name: String,
    /// Colour in sRGB, and alpha.
    #[doc(alias = "albedo", alias = "diffuse")]
    pub base_color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Roughness in green, and metal in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Normals in tangent space, with green pointing to the top of the image.
    pub normal_texture: Option<Texture>,
    /// Multiplies the x and y of those normals.
    pub normal_scale: f32,
    /// The share of ambient light that arrives, in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// Linear red, green and blue, which may be over 1.
    pub emissive: [f32; 3],
    /// Colour in sRGB.
    pub emissive_texture: Option<Texture>,
    /// What the base colour's alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether the backs of triangles are drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without light.
    pub unlit: bool,
}

impl Material {
    /// Returns the textures that there are, the base colour's first.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let cutoff = if let AlphaMode::Mask(cutoff) = self.alpha_mode { cutoff } else { 0.0 };
        let factors = [self.metallic, self.roughness, self.normal_scale, self.occlusion_strength, cutoff];
        let is_finite = factors.iter().chain(&self.emissive).all(|factor| factor.is_finite())
            && self.textures().all(|texture| texture.transform.is_finite());
        if is_finite { Ok(()) } else { Err(Error::NotFinite("a number of a material")) }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

/// What the alpha of a base colour does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing. A mesh that is given a [`color`](crate::Mesh::color) with an alpha under 1 is blended all the same.
    #[default]
    Opaque,
    /// The surface is cut away where alpha is under this.
    Mask(f32),
    /// The surface is blended over what lies behind it.
    Blend,
}

/// An image, and how it is laid on a mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The pixels, still encoded.
    pub image: Image,
    /// Which of the mesh's [sets of coordinates](crate::Mesh::uv_set) is used.
    pub uv_set: usize,
    /// Takes those coordinates to the image's. Quantised coordinates mean nothing without it.
    #[doc(alias = "KHR_texture_transform")]
    pub transform: Affine2,
    /// How pixels are looked up.
    pub sampler: Sampler,
}

impl Texture {
    /// Returns a texture that repeats, on the first set of coordinates.
    pub fn new(image: Image) -> Self {
        Self { image, uv_set: 0, transform: Affine2::IDENTITY, sampler: Sampler::default() }
    }
}

/// How the pixels of a [`Texture`] are looked up. The default repeats, and is linear throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Where the image is magnified.
    pub mag_filter: Filter,
    /// Where it is minified.
    pub min_filter: Filter,
    /// Between mipmaps; `None` if there are to be none.
    pub mipmap_filter: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let linear = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], mag_filter: linear, min_filter: linear, mipmap_filter: Some(linear) }
    }
}

/// What lies past the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "AddressMode")]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// What lies between the pixels of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// A blend of those around.
    Linear,
}
