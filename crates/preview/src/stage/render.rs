//! A depth-buffered renderer. Solids get four samples a pixel; the ground is smooth enough to be shaded once.

use bunraku_math::glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::shadow::{SUN, Shadow};
use super::{Look, Stage, Triangle, raster};
use crate::{Camera, Paint, Patch, Picture};

pub(super) const GROUND: Vec3 = Vec3::new(0.76, 0.8, 0.83);
const SKY: Vec3 = Vec3::new(0.9, 0.92, 0.94);

// Depths, as multiples of the camera's distance from its target.
const NEAR_PLANE: f32 = 0.02;
const HORIZON: f32 = 3.0;

/// A vertex normal that is farther from its face's than this, about 66°, gives way to the face's.
const MIN_NORMAL_COSINE: f32 = 0.4;

pub(super) fn render(stage: &Stage, camera: &Camera, picture: &mut Picture) {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let solids = Layer::of(&stage.solids, &stage.paints, View::new(camera, 2 * width, 2 * height));
    let terrain = Layer::of(&stage.terrain, &stage.paints, View::new(camera, width, height));
    let shadow = Shadow::cast_by(&stage.solids);
    for (index, pixel) in picture.pixmap.data_mut().as_chunks_mut().0.iter_mut().enumerate() {
        let (x, y) = (index % width, index / width);
        let ground = terrain.samples[index];
        let behind = backdrop(stage, &terrain.view, &shadow, ground, Vec2::new(x as f32, y as f32) + 0.5);
        let samples = [0, 1, 2 * width, 2 * width + 1].map(|offset| solids.samples[4 * y * width + 2 * x + offset]);
        let colors =
            samples.map(|sample| if sample.inverse_depth > ground.inverse_depth { sample.color } else { behind });
        let [red, green, blue] = (colors.iter().sum::<Vec3>() * (255.0 / 4.0) + 0.5).to_array();
        *pixel = [red as u8, green as u8, blue as u8, 255];
    }
}

/// Returns the colour of the ground, with its grid, shadows and haze, or of the sky.
fn backdrop(stage: &Stage, view: &View, shadow: &Shadow, terrain: Sample, pixel: Vec2) -> Vec3 {
    let ray = view.ray(pixel);
    let (depth, color) = match stage.floor {
        Some(height) => ((height - view.eye.y) / ray.y, GROUND),
        None => (terrain.inverse_depth.recip(), terrain.color),
    };
    if !(depth > 0.0 && depth < HORIZON * view.distance) {
        return SKY;
    }
    let point = view.eye + ray * depth;
    // How far the point would move on level ground from one pixel to the next, along x and along z.
    let step = |axis: Vec3| (axis - ray * (axis.y / ray.y.min(-0.05))).xz().abs() * (depth / view.focal_length);
    let footprint = (step(view.axes.x_axis) + step(view.axes.y_axis)) / stage.grid_spacing;
    let cells = point.xz() / stage.grid_spacing;
    let lines = (1.0 - (cells - cells.round()).abs() / footprint).max(Vec2::ZERO) * (1.0 - 3.0 * footprint).saturate();
    let line = if lines.is_finite() { lines.max_element() } else { 0.0 };
    let haze = ((depth / view.distance - 1.2) / 1.8).clamp(0.0, 1.0);
    (color * (1.0 - 0.2 * line) * (1.0 - 0.24 * shadow.at(point))).lerp(SKY, haze * (2.0 - haze))
}

/// A camera over a grid of samples.
struct View {
    eye: Vec3,
    axes: Mat3,
    distance: f32,
    /// In samples.
    focal_length: f32,
    width: usize,
    height: usize,
}

impl View {
    fn new(camera: &Camera, width: usize, height: usize) -> Self {
        let (distance, focal_length) = (camera.eye.distance(camera.target), height as f32 / 2.0 / camera.half_height());
        Self { eye: camera.eye, axes: camera.axes(), distance, focal_length, width, height }
    }

    fn center(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32) / 2.0
    }

    /// Returns the ray through a sample, scaled to a depth of 1.
    fn ray(&self, sample: Vec2) -> Vec3 {
        self.axes * ((sample - self.center()) * Vec2::new(1.0, -1.0) / self.focal_length).extend(1.0)
    }

    /// Takes a point along the camera's axes to its sample.
    fn project(&self, point: Vec3) -> Vec2 {
        self.center() + Vec2::new(point.x, -point.y) * (self.focal_length / point.z)
    }

    /// Returns the brightness at each corner, of whichever side faces the camera.
    fn light(&self, Triangle { corners: [a, b, c], normals, .. }: Triangle) -> [f32; 3] {
        let face = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3();
        let face = face * face.dot(self.eye - a).signum();
        let side = face.dot(normals.iter().sum()).signum();
        normals.map(|normal| {
            // Some files store normals for another pose than their positions, and those would show as blotches.
            let normal = if face.dot(normal * side) < MIN_NORMAL_COSINE { face } else { normal * side };
            let (sun, lamp) = (normal.dot(SUN), -normal.dot(self.axes.z_axis));
            0.5 + 0.1 * sun + 0.36 * sun.max(0.0) + 0.22 * lamp.max(0.0)
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Sample {
    /// One over the depth, which is linear across the picture. Zero where nothing is.
    inverse_depth: f32,
    color: Vec3,
}

struct Layer {
    view: View,
    samples: Vec<Sample>,
}

impl Layer {
    fn of(triangles: &[Triangle], paints: &[Paint], view: View) -> Self {
        let mut layer = Self { samples: vec![Sample::default(); view.width * view.height], view };
        for &triangle in triangles.iter() {
            layer.draw(triangle, paints);
        }
        layer
    }

    /// Draws the part of the triangle that lies beyond the near plane.
    fn draw(&mut self, triangle: Triangle, paints: &[Paint]) {
        let (view, near) = (&self.view, self.view.distance * NEAR_PLANE);
        let lights = Vec3::from(view.light(triangle));
        let points = triangle.corners.map(|corner| view.axes.transpose() * (corner - view.eye));
        let patch = match triangle.look {
            Look::Plain(color) => Patch::plain(color),
            Look::Painted(paint, vertices) => paints[paint as usize]
                .patch(vertices, points.map(|point| view.project(point.with_z(point.z.max(near))))),
        };
        // Clips to the near plane. Each corner of what is left is in barycentric coordinates of the triangle.
        let (mut polygon, mut count) = ([Vec3::ZERO; 4], 0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (start, end) = (points[from].z, points[to].z);
            if start >= near {
                polygon[count] = Vec3::AXES[from];
                count += 1;
            }
            if (start >= near) != (end >= near) {
                polygon[count] = Vec3::AXES[from].lerp(Vec3::AXES[to], (near - start) / (end - start));
                count += 1;
            }
        }
        for last in 2..count {
            let shares = Mat3::from_cols(polygon[0], polygon[last - 1], polygon[last]);
            let corners = [0, 1, 2].map(|at| Mat3::from_cols(points[0], points[1], points[2]) * shares.col(at));
            let inverse_depths = Vec3::from(corners.map(|corner| corner.z.recip()));
            raster::fill(corners.map(|corner| view.project(corner)), view.width, view.height, |[x, y], weights| {
                let (inverse_depth, sample) = (weights.dot(inverse_depths), &mut self.samples[y * view.width + x]);
                if inverse_depth > sample.inverse_depth {
                    // Perspective-correct interpolation.
                    let weights = shares * (weights * inverse_depths / inverse_depth);
                    if let Some(color) = patch.color(weights, [x, y]) {
                        *sample = Sample { inverse_depth, color: (color * weights.dot(lights)).saturate() };
                    }
                }
            });
        }
    }
}
