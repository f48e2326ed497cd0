//! Draws the world. macroquad has another version of glam, so vectors and matrices cross as arrays.

use bunraku_anim::{AlphaMode, Image, Material};
use bunraku_math::glam::{Mat4, Vec2};
use macroquad::prelude as quad;

use crate::shapes::{Corner, SKY, Shapes};

/// Whole triangles, and under macroquad's limit for one call.
const CORNERS_A_CALL: usize = 4800;

pub(crate) fn screen_size() -> Vec2 {
    Vec2::new(quad::screen_width(), quad::screen_height())
}

pub(crate) struct Renderer {
    mesh: quad::Mesh,
    /// Each image that has been met, whether its alpha counts, and its texture unless it cannot be decoded.
    textures: Vec<((Image, bool), Option<quad::Texture2D>)>,
}

impl Renderer {
    pub(crate) fn new() -> Self {
        Self { mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None }, textures: Vec::new() }
    }

    pub(crate) fn draw_world(&mut self, view_projection: Mat4, shapes: &Shapes) {
        quad::clear_background(SKY.to_array().into());
        quad::set_camera(&Camera(quad::Mat4::from_cols_array(&view_projection.to_cols_array())));
        let (corners, mut drawn) = (shapes.corners(), 0);
        for (run, material) in shapes.textured() {
            self.draw(&corners[drawn..run.start], None);
            let texture = self.texture(material);
            self.draw(&corners[run.clone()], texture);
            drawn = run.end;
        }
        self.draw(&corners[drawn..], None);
    }

    fn draw(&mut self, corners: &[Corner], texture: Option<quad::Texture2D>) {
        self.mesh.texture = texture;
        for corners in corners.chunks(CORNERS_A_CALL) {
            self.mesh.vertices.clear();
            self.mesh.vertices.extend(corners.iter().map(vertex));
            self.mesh.indices.clear();
            self.mesh.indices.extend(0..corners.len() as u16);
            quad::draw_mesh(&self.mesh);
        }
    }

    fn texture(&mut self, material: &Material) -> Option<quad::Texture2D> {
        let key = (material.base_color_texture.as_ref()?.image.clone(), material.alpha_mode != AlphaMode::Opaque);
        if let Some((_, texture)) = self.textures.iter().find(|(known, _)| *known == key) {
            return texture.clone();
        }
        let texture = upload(&key.0, key.1).inspect_err(|error| eprintln!("warning: {}: {error}", key.0.name())).ok();
        self.textures.push((key, texture.clone()));
        texture
    }
}

fn upload(image: &Image, has_alpha: bool) -> crate::Result<quad::Texture2D> {
    let bytes = image.bytes()?;
    // TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(image::ImageFormat::Tga);
    let mut pixels = image::load_from_memory_with_format(bytes, format)?.into_rgba8();
    if !has_alpha {
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(quad::Texture2D::from_rgba8(pixels.width().try_into()?, pixels.height().try_into()?, &pixels))
}

fn vertex(&Corner { position, uv, color }: &Corner) -> quad::Vertex {
    quad::Vertex { position: position.to_array().into(), uv: uv.to_array().into(), color, normal: quad::Vec4::ZERO }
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
