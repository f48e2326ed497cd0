//! All that joins a HUD to macroquad: the window, the input, the triangles and the atlas.

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Atlas, Button, Command, DrawList, Fit, Input, Pointer, Vertex, Viewport};
use macroquad::prelude::{self as quad, KeyCode, MouseButton, is_key_down, is_key_pressed};

/// Whole triangles, and under macroquad's limit for one call.
const CORNERS_A_CALL: usize = 4800;

pub(crate) fn window() -> quad::Conf {
    let window_title = "bunraku".into();
    quad::Conf { window_title, window_width: 960, window_height: 540, sample_count: 4, ..Default::default() }
}

pub(crate) fn viewport() -> Viewport {
    Viewport::new([quad::screen_width(), quad::screen_height()]).with_reference([960.0, 540.0], Fit::Expand)
}

/// macroquad reads no gamepads, so the keys stand in for one.
pub(crate) fn input() -> Input {
    // Systems count a notch of the wheel as anything from 1 to 120.
    let notches = Vec2::from(quad::mouse_wheel()).clamp(Vec2::NEG_ONE, Vec2::ONE);
    let mouse = Pointer::at(quad::mouse_position())
        .with_down(Button::Primary, quad::is_mouse_button_down(MouseButton::Left))
        .with_pressed(Button::Primary, quad::is_mouse_button_pressed(MouseButton::Left))
        .with_wheel(notches);
    Input::from(mouse)
        .with_held_direction(direction())
        .with_activate(is_key_pressed(KeyCode::Enter))
        .with_back(is_key_pressed(KeyCode::Escape))
        .with_cancel(is_key_pressed(KeyCode::Escape))
}

/// Returns which way W, A, S, D and the arrows are held, with y down. A tap within one frame counts.
pub(crate) fn direction() -> Vec2 {
    let keys = [
        ([KeyCode::W, KeyCode::Up], Vec2::NEG_Y),
        ([KeyCode::A, KeyCode::Left], Vec2::NEG_X),
        ([KeyCode::S, KeyCode::Down], Vec2::Y),
        ([KeyCode::D, KeyCode::Right], Vec2::X),
    ];
    let is_held = |&key: &KeyCode| is_key_down(key) || is_key_pressed(key);
    keys.into_iter().filter(|(keys, _)| keys.iter().any(is_held)).map(|(_, way)| way).sum()
}

pub(crate) struct HudRenderer {
    textures: Vec<quad::Texture2D>,
    /// With the version that it has been brought up to.
    atlas: Option<(quad::Texture2D, u64)>,
    mesh: quad::Mesh,
}

impl HudRenderer {
    /// A texture is a side and that many rows of RGBA pixels. Its index is its id in the HUD.
    pub(crate) fn new(textures: &[(u16, Vec<u8>)]) -> Self {
        let textures = textures.iter().map(|(side, rgba)| quad::Texture2D::from_rgba8(*side, *side, rgba)).collect();
        Self { textures, atlas: None, mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None } }
    }

    pub(crate) fn draw(&mut self, list: &DrawList) {
        quad::set_default_camera();
        let atlas = list.atlas().map(|atlas| self.upload(atlas));
        for command in list.commands() {
            let Command::Triangles(batch) = command else { continue };
            self.mesh.texture = match batch.texture {
                Some(Atlas::TEXTURE) => atlas.clone(),
                id => id.and_then(|id| self.textures.get(id as usize).cloned()),
            };
            for indices in list.indices()[batch.indices].chunks(CORNERS_A_CALL) {
                self.mesh.vertices.clear();
                self.mesh.vertices.extend(indices.iter().map(|&index| vertex(list.vertices()[index as usize])));
                self.mesh.indices.clear();
                self.mesh.indices.extend(0..indices.len() as u16);
                quad::draw_mesh(&self.mesh);
            }
        }
    }

    fn upload(&mut self, atlas: &Atlas) -> quad::Texture2D {
        let side = atlas.side() as u16;
        let empty = || quad::Texture2D::from_image(&quad::Image::gen_image_color(side, side, quad::BLANK));
        let (texture, version) = self.atlas.get_or_insert_with(|| (empty(), 0));
        for patch in atlas.changes_since(*version) {
            let image = quad::Image { bytes: patch.rgba.into(), width: patch.side as u16, height: patch.side as u16 };
            texture.update_part(&image, patch.x as i32, patch.y as i32, patch.side as i32, patch.side as i32);
        }
        *version = atlas.version();
        texture.clone()
    }
}

fn vertex(Vertex { position: [x, y], uv, color }: Vertex) -> quad::Vertex {
    quad::Vertex { position: [x, y, 0.0].into(), uv: uv.into(), color, normal: quad::Vec4::ZERO }
}
