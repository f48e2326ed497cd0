//! The base colour at each point of a mesh. The editor draws with it too.

mod mipmaps;
mod textures;

use std::sync::Arc;

use bunraku_anim::{AlphaMode, Mesh, Texture};
use bunraku_math::glam::{Vec2, Vec3, Vec4};

use self::mipmaps::{Level, Mipmaps};
pub use self::textures::Textures;

/// For white meshes that nothing else colours.
const CLAY: Vec3 = Vec3::new(0.93, 0.8, 0.66);

/// Alpha to coverage, which needs no sorting: of each four samples, a blended surface covers those whose threshold here
/// its alpha reaches.
const COVERAGE: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];

/// A mesh's colour, vertex colours and texture. Colours here are sRGB, from 0 to 1.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Paint {
    color: Vec4,
    vertex_colors: Arc<[Vec4]>,
    texture: Option<(Texture, Arc<Mipmaps>)>,
    uvs: Arc<[Vec2]>,
    alpha_mode: AlphaMode,
}

/// The paint of one triangle.
#[doc(hidden)]
#[derive(Debug)]
pub struct Patch<'a> {
    colors: [Vec4; 3],
    texture: Option<(&'a Texture, &'a Level, [Vec2; 3])>,
    /// The least alpha that is drawn, by a sample's row and column.
    cutoffs: [[f32; 2]; 2],
}

impl Paint {
    /// The mesh must be one of a model, whose lists have been checked.
    pub fn new(mesh: &Mesh, textures: &mut Textures) -> Self {
        let texture =
            mesh.material.base_color_texture.as_ref().filter(|texture| !mesh.uv_set(texture.uv_set).is_empty());
        let uvs = if texture.is_some_and(|texture| texture.uv_set == 1) { &mesh.second_uvs } else { &mesh.uvs };
        let texture = texture.and_then(|texture| Some((texture.clone(), textures.decoded(&texture.image)?)));
        let color = to_srgb(mesh.color.into());
        let is_white = |color: &Vec4| color.truncate() == Vec3::ONE;
        let is_blank = texture.is_none() && is_white(&color) && mesh.vertex_colors.iter().all(is_white);
        let alpha_mode = match mesh.material.alpha_mode {
            AlphaMode::Opaque if color.w < 1.0 => AlphaMode::Blend,
            mode => mode,
        };
        let color = if is_blank { CLAY.extend(color.w) } else { color };
        Self { color, vertex_colors: mesh.vertex_colors.clone(), texture, uvs: uvs.clone(), alpha_mode }
    }

    /// `screen` has the triangle's corners in samples, which tells how fine a mipmap it needs.
    pub fn patch(&self, vertices: [u32; 3], screen: [Vec2; 3]) -> Patch<'_> {
        let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs();
        let color =
            |vertex: u32| self.vertex_colors.get(vertex as usize).map_or(self.color, |&own| self.color * to_srgb(own));
        let texture = self.texture.as_ref().map(|(texture, mipmaps)| {
            let uvs = vertices.map(|vertex| texture.transform.transform_point2(self.uvs[vertex as usize]));
            (texture, mipmaps.level_for(area(uvs) / area(screen)), uvs)
        });
        let cutoffs = match self.alpha_mode {
            AlphaMode::Blend => COVERAGE,
            AlphaMode::Mask(cutoff) => [[cutoff; 2]; 2],
            _ => [[0.0; 2]; 2],
        };
        Patch { colors: vertices.map(color), texture, cutoffs }
    }
}

impl Patch<'_> {
    pub(crate) fn plain(color: Vec3) -> Self {
        Self { colors: [color.extend(1.0); 3], texture: None, cutoffs: [[0.0; 2]; 2] }
    }

    /// Returns the colour where the corners have these weights, or `None` if the sample at `[x, y]` sees through.
    #[inline]
    pub fn color(&self, weights: Vec3, [x, y]: [usize; 2]) -> Option<Vec3> {
        let mut color = self.colors[0] * weights.x + self.colors[1] * weights.y + self.colors[2] * weights.z;
        if let Some((texture, level, [a, b, c])) = self.texture {
            color *= level.sample(a * weights.x + b * weights.y + c * weights.z, texture.sampler);
        }
        // Rounding in the weights must not cut into a surface that is just at its cutoff.
        (color.w + 1e-3 >= self.cutoffs[y % 2][x % 2]).then(|| color.truncate())
    }
}

fn to_srgb(linear: Vec4) -> Vec4 {
    let linear = linear.saturate();
    linear.truncate().powf(1.0 / 2.2).extend(linear.w)
}
