//! All the glue to the renderer. macroquad has another version of glam, so vectors and matrices cross as arrays.

use bunraku_layout::{Command, Custom, DrawList};
use bunraku_math::glam::{Mat4, Vec2};
use macroquad::prelude as quad;

use crate::shapes::{Corner, SKY};

/// Whole triangles, and under macroquad's limit for one call.
const CORNERS_A_CALL: usize = 4800;

pub(crate) fn window() -> quad::Conf {
    let window_title = "bunraku: game".into();
    quad::Conf { window_title, window_width: 960, window_height: 540, sample_count: 4, ..Default::default() }
}

pub(crate) fn screen_size() -> Vec2 {
    Vec2::new(quad::screen_width(), quad::screen_height())
}

pub(crate) struct Renderer {
    textures: Vec<quad::Texture2D>,
    mesh: quad::Mesh,
}

impl Renderer {
    /// A texture is a side and that many rows of RGBA pixels. Its index is its id in the HUD.
    pub(crate) fn new(textures: &[(u16, Vec<u8>)]) -> Self {
        let textures = textures.iter().map(|(side, rgba)| quad::Texture2D::from_rgba8(*side, *side, rgba)).collect();
        Self { textures, mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None } }
    }

    pub(crate) fn draw_world(&mut self, view_projection: Mat4, corners: &[Corner]) {
        quad::clear_background(SKY.to_array().into());
        quad::set_camera(&Camera(quad::Mat4::from_cols_array(&view_projection.to_cols_array())));
        self.draw_triangles(None, corners, |corner| vertex(corner.position.into(), [0.0; 2], corner.color));
    }

    pub(crate) fn draw_hud(&mut self, list: &DrawList, texts: &[String]) {
        quad::set_default_camera();
        for command in list.commands() {
            match command {
                Command::Triangles(batch) => {
                    self.draw_triangles(batch.texture, &list.indices()[batch.indices], |&index| {
                        let bunraku_layout::Vertex { position: [x, y], uv, color } = list.vertices()[index as usize];
                        vertex([x, y, 0.0], uv, color)
                    })
                }
                Command::Custom(label) => draw_text(&texts[label.key() as usize], &label),
            }
        }
    }

    fn draw_triangles<T>(&mut self, texture: Option<u64>, corners: &[T], to_vertex: impl Fn(&T) -> quad::Vertex) {
        self.mesh.texture = texture.map(|id| self.textures[id as usize].clone());
        for corners in corners.chunks(CORNERS_A_CALL) {
            self.mesh.vertices.clear();
            self.mesh.vertices.extend(corners.iter().map(&to_vertex));
            self.mesh.indices.clear();
            self.mesh.indices.extend(0..corners.len() as u16);
            quad::draw_mesh(&self.mesh);
        }
    }
}

fn vertex(position: [f32; 3], uv: [f32; 2], color: [u8; 4]) -> quad::Vertex {
    quad::Vertex { position: position.into(), uv: uv.into(), color, normal: quad::Vec4::ZERO }
}

/// Centres a line in the label, as high as its bounds. No label here is clipped, so `scissor` is not needed.
fn draw_text(text: &str, label: &Custom) {
    let (bounds, transform) = (label.bounds(), label.transform());
    let (scale, rotation, _) = transform.to_scale_angle_translation();
    let pixels = (bounds.size().y * scale.y).round().max(1.0);
    let (font_size, color) = (pixels as u16, label.color().to_array().into());
    let to_baseline = Vec2::new(-quad::measure_text(text, None, font_size, 1.0).width / 2.0, pixels / 4.0);
    let baseline =
        (transform.transform_point2(bounds.center()) + Vec2::from_angle(rotation).rotate(to_baseline)).round();
    let params = quad::TextParams { font_size, rotation, color, ..Default::default() };
    quad::draw_text_ex(text, baseline.x, baseline.y, params);
}

struct Camera(quad::Mat4);

impl quad::Camera for Camera {
    fn matrix(&self) -> quad::Mat4 {
        self.0
    }

    fn depth_enabled(&self) -> bool {
        true
    }

    fn render_pass(&self) -> Option<quad::RenderPass> {
        None
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}
