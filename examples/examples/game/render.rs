//! Draws the world. macroquad has another version of glam, so vectors and matrices cross as arrays.

use bunraku_math::glam::{Mat4, Vec2};
use macroquad::prelude as quad;

use crate::shapes::{Corner, SKY};

/// Whole triangles, and under macroquad's limit for one call.
const CORNERS_A_CALL: usize = 4800;

pub(crate) fn screen_size() -> Vec2 {
    Vec2::new(quad::screen_width(), quad::screen_height())
}

pub(crate) struct Renderer {
    mesh: quad::Mesh,
}

impl Renderer {
    pub(crate) fn new() -> Self {
        Self { mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None } }
    }

    pub(crate) fn draw_world(&mut self, view_projection: Mat4, corners: &[Corner]) {
        quad::clear_background(SKY.to_array().into());
        quad::set_camera(&Camera(quad::Mat4::from_cols_array(&view_projection.to_cols_array())));
        for corners in corners.chunks(CORNERS_A_CALL) {
            self.mesh.vertices.clear();
            self.mesh
                .vertices
                .extend(corners.iter().map(|corner| vertex(corner.position.into(), [0.0; 2], corner.color)));
            self.mesh.indices.clear();
            self.mesh.indices.extend(0..corners.len() as u16);
            quad::draw_mesh(&self.mesh);
        }
    }
}

fn vertex(position: [f32; 3], uv: [f32; 2], color: [u8; 4]) -> quad::Vertex {
    quad::Vertex { position: position.into(), uv: uv.into(), color, normal: quad::Vec4::ZERO }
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
