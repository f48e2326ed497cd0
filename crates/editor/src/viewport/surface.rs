//! A software rasteriser for the meshes.
//!
//! egui has no depth buffer, and limbs that pass through each other need one, so they are drawn here. Only the box
//! around the figure is touched.

use bunraku_anim::glam::{Vec2, Vec3};
use bunraku_anim::{Mesh, Vertices};
use bunraku_preview::{Paint, Textures};
use eframe::egui::{Color32, ColorImage, Pos2, Rect, pos2};

use super::camera::Projection;
use crate::ACCENT;

const LIGHT_DIRECTION: Vec3 = Vec3::new(-0.36, 0.48, 0.8);
/// A larger figure is drawn more coarsely, so that it takes no longer.
const MAX_PIXELS: f32 = 400_000.0;
/// The longest side of the image in pixels, which any GPU takes as a texture.
const MAX_SIDE: f32 = 2048.0;
const NO_BONE: u32 = u32::MAX;

/// A vertex on the screen.
#[derive(Clone, Copy)]
struct Corner {
    position: Vec2,
    /// One over the depth, which is linear across the screen.
    inverse_depth: f32,
    /// How much the selected bone moves it, from 0 to 1.
    tint: f32,
    /// `None` for flat shading.
    light: Option<f32>,
    bone: u32,
}

/// Which bone moves each pixel most, and where on the screen the pixels lie.
#[derive(Debug)]
pub(super) struct Surface {
    pub(super) rect: Rect,
    size: [usize; 2],
    bones: Vec<u32>,
}

impl Surface {
    /// Returns `None` if nothing is in view. What `selected` moves is tinted.
    pub(super) fn draw(
        meshes: &[(&Mesh, Vertices)],
        textures: &mut Textures,
        projection: &Projection,
        selected: Option<usize>,
        pixels_per_point: f32,
    ) -> Option<(Self, ColorImage)> {
        let corners: Vec<_> =
            meshes.iter().map(|(mesh, vertices)| corners(mesh, vertices, projection, selected)).collect();
        let mut rect = Rect::NOTHING;
        for corner in corners.iter().flatten().flatten() {
            rect.extend_with(corner.position.to_array().into());
        }
        let rect = Some(rect.expand(1.0).intersect(projection.view)).filter(Rect::is_positive)?;
        // Twice the screen's density smooths the edges.
        let scale =
            (2.0 * pixels_per_point).min((MAX_PIXELS / rect.area()).sqrt()).min(MAX_SIDE / rect.size().max_elem());
        let size = [rect.width(), rect.height()].map(|side| ((side * scale) as usize).max(1));
        let (origin, scale) = (
            Vec2::new(rect.min.x, rect.min.y),
            Vec2::new(size[0] as f32 / rect.width(), size[1] as f32 / rect.height()),
        );

        let mut surface = Self { rect, size, bones: vec![NO_BONE; size[0] * size[1]] };
        let mut pixels = vec![Color32::TRANSPARENT; surface.bones.len()];
        let mut inverse_depth = vec![0.0; surface.bones.len()];
        let accent = Vec3::from([ACCENT.r(), ACCENT.g(), ACCENT.b()].map(f32::from));
        for ((mesh, vertices), corners) in meshes.iter().zip(&corners) {
            let paint = Paint::new(mesh, textures);
            for &triangle in mesh.triangles.iter() {
                let [Some(a), Some(b), Some(c)] = triangle.map(|index| corners[index as usize]) else { continue };
                let [p, q, r] = triangle.map(|index| vertices.positions()[index as usize]);
                let flat = || {
                    brightness(
                        projection.view_direction((q - p).normalize_or_zero().cross((r - p).normalize_or_zero())),
                    )
                };
                let lights = Vec3::from([a, b, c].map(|corner| corner.light.unwrap_or_else(flat)));
                let (inverse_depths, tints) =
                    (Vec3::new(a.inverse_depth, b.inverse_depth, c.inverse_depth), Vec3::new(a.tint, b.tint, c.tint));
                let places = [a, b, c].map(|corner| (corner.position - origin) * scale);
                let patch = paint.patch(triangle, places);
                rasterize(places, size, |[x, y], weights| {
                    let (pixel, here) = (y * size[0] + x, weights.dot(inverse_depths));
                    if here > inverse_depth[pixel]
                        && let Some(color) = patch.color(weights * inverse_depths / here, [x, y])
                    {
                        let color = (color * 255.0).lerp(accent, 0.6 * weights.dot(tints)) * weights.dot(lights);
                        inverse_depth[pixel] = here;
                        pixels[pixel] = Color32::from_rgb(color.x as u8, color.y as u8, color.z as u8);
                        surface.bones[pixel] = [a.bone, b.bone, c.bone][weights.max_position()];
                    }
                });
            }
        }
        textures.forget_unused();
        Some((surface, ColorImage::new(size, pixels)))
    }

    pub(super) fn bone_at(&self, point: Pos2) -> Option<usize> {
        let fraction = (point - self.rect.min) / self.rect.size();
        let inside = Rect::from_min_max(Pos2::ZERO, pos2(0.9999, 0.9999)).contains(fraction.to_pos2());
        let (x, y) = ((fraction.x * self.size[0] as f32) as usize, (fraction.y * self.size[1] as f32) as usize);
        inside.then(|| self.bones[y * self.size[0] + x]).filter(|&bone| bone != NO_BONE).map(|bone| bone as usize)
    }
}

fn corners(mesh: &Mesh, vertices: &Vertices, projection: &Projection, selected: Option<usize>) -> Vec<Option<Corner>> {
    let joints = mesh.skin.as_ref().map_or(&[][..], |skin| skin.joints());
    let corner = |(index, &point): (usize, &Vec3)| {
        let (position, depth) = projection.project(point)?;
        let influences = mesh.influences_on(index).iter().filter(|influence| influence.weight > 0.0);
        let weights =
            influences.filter_map(|influence| Some((*joints.get(influence.joint as usize)?, influence.weight)));
        let (bone, _) = weights.clone().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((mesh.bone, 1.0));
        let tint: f32 = weights.filter(|&(bone, _)| Some(bone) == selected).map(|(_, weight)| weight).sum();
        let tint = if joints.is_empty() && Some(bone) == selected { 1.0 } else { tint.min(1.0) };
        Some(Corner {
            position: Vec2::new(position.x, position.y),
            inverse_depth: depth.recip(),
            tint,
            light: vertices.normals().get(index).map(|&normal| brightness(projection.view_direction(normal))),
            bone: bone as u32,
        })
    };
    vertices.positions().iter().enumerate().map(corner).collect()
}

/// Lights whichever side faces the camera.
fn brightness(normal: Vec3) -> f32 {
    let facing = if normal.z < -0.3 * normal.length() { -normal } else { normal };
    0.42 + 0.58 * facing.normalize_or_zero().dot(LIGHT_DIRECTION).max(0.0)
}

/// Visits each pixel whose centre lies in the triangle, with its barycentric weights.
fn rasterize([a, b, c]: [Vec2; 3], [width, height]: [usize; 2], mut visit: impl FnMut([usize; 2], Vec3)) {
    let area = (b - a).perp_dot(c - a);
    if !area.is_normal() {
        return;
    }
    let (low, high) = (a.min(b).min(c).round().max(Vec2::ZERO), a.max(b).max(c).round());
    let across = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    for y in low.y as usize..(high.y as usize).min(height) {
        let start = Vec2::new(low.x, y as f32) + 0.5;
        let first =
            Vec3::new((c - b).perp_dot(start - b), (a - c).perp_dot(start - c), (b - a).perp_dot(start - a)) / area;
        for x in low.x as usize..(high.x as usize).min(width) {
            let weights = first + across * (x as f32 - low.x);
            // Rounding must not open cracks between triangles.
            if weights.min_element() >= -1e-5 {
                visit([x, y], weights);
            }
        }
    }
}
