//! The 3D world as a list of lit triangles, which any renderer can draw.

use std::ops::Range;
use std::sync::Arc;

use bunraku_anim::{Material, Mesh, Skeleton, Vertices};
use bunraku_layout::Color;
use bunraku_math::glam::{Mat4, Quat, Vec2, Vec3};

pub(crate) const SKY: Color = Color::hex(0x9db8d2);
const CLAY: Color = Color::hex(0xe0a868);
const TILES: [Color; 2] = [Color::hex(0x68806c), Color::hex(0x5e7562)];
const TILE_METRES: f32 = 2.0;
/// How many tiles the floor reaches each way.
const TILES_IN_SIGHT: i32 = 20;
const TOWARDS_SUN: Vec3 = Vec3::new(0.2, 0.78, 0.59);

pub(crate) struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
    pub color: [u8; 4],
}

#[derive(Default)]
pub(crate) struct Shapes {
    corners: Vec<Corner>,
    textured: Vec<(Range<usize>, Arc<Material>)>,
}

impl Shapes {
    /// Returns three corners for each triangle.
    pub(crate) fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// Returns the runs of corners that have a base colour texture, in order.
    pub(crate) fn textured(&self) -> &[(Range<usize>, Arc<Material>)] {
        &self.textured
    }

    /// Starts a frame with the floor around a point.
    pub(crate) fn start(&mut self, around: Vec3) {
        self.corners.clear();
        self.textured.clear();
        let near = |metres: f32| {
            let tile = (metres / TILE_METRES) as i32;
            tile - TILES_IN_SIGHT..tile + TILES_IN_SIGHT
        };
        for (x, z) in near(around.x).flat_map(|x| near(around.z).map(move |z| (x, z))) {
            let middle = Vec3::new(x as f32, 0.0, z as f32) * TILE_METRES;
            self.add_quad(middle, Vec3::X * TILE_METRES, Vec3::Z * TILE_METRES, TILES[((x + z) & 1) as usize]);
        }
    }

    pub(crate) fn add_mesh(&mut self, world: Mat4, mesh: &Mesh, vertices: &Vertices) {
        // A mesh's colour is linear, and white where a texture would give it.
        let [red, green, blue, _] = mesh.color.map(|linear| linear.powf(1.0 / 2.2));
        let texture = mesh.material.base_color_texture.as_ref();
        let is_blank = texture.is_none() && [red, green, blue] == [1.0; 3];
        let color = if is_blank { CLAY } else { Color::new(red, green, blue, 1.0) };
        let uv =
            |index: u32| Some(texture?.transform.transform_point2(*mesh.uv_set(texture?.uv_set).get(index as usize)?));
        let start = self.corners.len();
        for triangle in mesh.triangles.iter() {
            let [a, b, c] = triangle.map(|index| vertices.positions()[index as usize]);
            // macroquad's textures do not repeat, so each triangle is moved onto the image.
            let uvs = triangle.map(|index| uv(index).unwrap_or_default());
            let tile = (uvs.iter().sum::<Vec2>() / 3.0).floor();
            for ((&index, position), uv) in triangle.iter().zip([a, b, c]).zip(uvs) {
                let normal = vertices.normals().get(index as usize).copied().unwrap_or_else(|| (b - a).cross(c - a));
                let color = lit(color, world.transform_vector3(normal)).to_rgba8();
                self.corners.push(Corner { position: world.transform_point3(position), uv: uv - tile, color });
            }
        }
        if texture.is_some() {
            self.textured.push((start..self.corners.len(), mesh.material.clone()));
        }
        self.add_shadow(start);
    }

    /// Adds a rod for each bone, for a model that has no mesh.
    pub(crate) fn add_skeleton(&mut self, world: Mat4, skeleton: &Skeleton, matrices: &[Mat4]) {
        for (from, to) in links(world, skeleton, matrices) {
            let along = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize_or(Vec3::Z));
            let size = Vec3::new(0.05, 0.05, from.distance(to));
            self.add_box(Mat4::from_scale_rotation_translation(size, along, from.midpoint(to)), CLAY);
        }
    }

    /// Adds a flat ribbon for each bone.
    pub(crate) fn add_stick_figure(
        &mut self,
        world: Mat4,
        skeleton: &Skeleton,
        matrices: &[Mat4],
        color: Color,
        facing: Vec3,
    ) {
        for (from, to) in links(world, skeleton, matrices) {
            self.add_quad(from.midpoint(to), to - from, (to - from).cross(facing).normalize_or_zero() * 0.07, color);
        }
    }

    /// Adds the cube of side 1 about the origin of `world`.
    pub(crate) fn add_box(&mut self, world: Mat4, color: Color) {
        let start = self.corners.len();
        let [x, y, z] = Vec3::AXES.map(|axis| world.transform_vector3(axis));
        for (out, across, along) in [(x, y, z), (-x, y, z), (y, z, x), (-y, z, x), (z, x, y), (-z, x, y)] {
            self.add_quad(world.w_axis.truncate() + out / 2.0, across, along, lit(color, out));
        }
        self.add_shadow(start);
    }

    fn add_quad(&mut self, middle: Vec3, across: Vec3, along: Vec3, color: Color) {
        let (first, color) = (middle - (across + along) / 2.0, color.to_rgba8());
        let corners = [Vec3::ZERO, across, across + along, Vec3::ZERO, across + along, along];
        self.corners.extend(corners.map(|offset| Corner { position: first + offset, uv: Vec2::ZERO, color }));
    }

    /// Flattens a copy of the corners from `start` on to just above the floor.
    fn add_shadow(&mut self, start: usize) {
        let color = (TILES[1] * Color::gray(0.7)).to_rgba8();
        for index in start..self.corners.len() {
            let position = self.corners[index].position;
            let position = position - TOWARDS_SUN * (position.y - 0.01) / TOWARDS_SUN.y;
            self.corners.push(Corner { position, uv: Vec2::ZERO, color });
        }
    }
}

fn lit(color: Color, normal: Vec3) -> Color {
    color * Color::gray(0.72 + 0.33 * normal.normalize_or_zero().dot(TOWARDS_SUN))
}

/// Returns the two ends of each bone. One that starts at the model's origin only carries the others, and is left out.
fn links(world: Mat4, skeleton: &Skeleton, matrices: &[Mat4]) -> impl Iterator<Item = (Vec3, Vec3)> {
    skeleton.bones().iter().zip(matrices).filter_map(move |(bone, matrix)| {
        let (from, to) = (matrices[bone.parent?].w_axis.truncate(), matrix.w_axis.truncate());
        (from.length() > 0.01 * to.length()).then(|| (world.transform_point3(from), world.transform_point3(to)))
    })
}
