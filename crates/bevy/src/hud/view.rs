//! The component that holds a HUD.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bunraku_layout::{Fit, Hud, HudSpec, Response, Viewport};
use bunraku_text::Fonts;

use crate::assets::HudAsset;

/// Above the cameras of most games.
const CAMERA_ORDER: isize = 100;

/// A [`Hud`] over the primary window, which it dereferences to. The plugin feeds it, updates it and draws it.
///
/// Its entity is a `Camera2d` of order 100 that draws nothing else. Give each further HUD a `Camera` of another order:
/// the highest lies on top and has the first pick of the input. A HUD that is hidden, or whose camera is not active, is
/// neither drawn nor fed. The plugin sets the HUD's viewport and the camera of its pins in each frame.
#[derive(Component, Debug)]
#[require(Camera2d, Camera = Camera { order: CAMERA_ORDER, ..default() }, Projection = unit_square())]
#[doc(alias = "UI")]
pub struct HudView {
    pub(super) hud: Hud,
    pub(super) file: Option<Handle<HudAsset>>,
    /// What the file held when it was last applied.
    pub(super) content: Option<Arc<HudSpec>>,
    pub(super) reference: Option<(Vec2, Fit)>,
    pub(super) textures: HashMap<u64, Handle<Image>>,
    pub(super) response: Option<Response>,
}

impl HudView {
    /// Returns an empty HUD with the default font, whose unit is the window's logical pixel.
    pub fn new() -> Self {
        let mut hud = Hud::new(Viewport::new([1280.0, 720.0])).expect("that size is valid");
        hud.set_fonts(Fonts::new());
        Self { hud, file: None, content: None, reference: None, textures: HashMap::new(), response: None }
    }

    /// Takes its objects from a file, and again whenever that is reloaded.
    #[must_use]
    pub fn with_file(self, file: Handle<HudAsset>) -> Self {
        Self { file: Some(file), ..self }
    }

    /// Lays the HUD out for this size, and scales it to the window.
    #[must_use]
    pub fn with_reference(self, size: Vec2, fit: Fit) -> Self {
        Self { reference: Some((size, fit)), ..self }
    }

    /// Says which image a texture's id stands for. Objects whose id has none are not drawn.
    pub fn set_texture(&mut self, id: u64, image: Handle<Image>) {
        self.textures.insert(id, image);
    }

    /// Returns whether the object of this name was clicked or activated in this frame.
    pub fn clicked(&self, name: &str) -> bool {
        let Some(response) = &self.response else { return false };
        response.events().iter().any(|event| event.is_click() && self.hud.find(name) == Some(event.object))
    }
}

impl Default for HudView {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for HudView {
    type Target = Hud;

    fn deref(&self) -> &Hud {
        &self.hud
    }
}

impl DerefMut for HudView {
    fn deref_mut(&mut self) -> &mut Hud {
        &mut self.hud
    }
}

/// Shows x from 0 to 1 and y from 0 down to -1, whatever the window's size.
fn unit_square() -> Projection {
    let scaling_mode = ScalingMode::Fixed { width: 1.0, height: 1.0 };
    OrthographicProjection { scaling_mode, viewport_origin: Vec2::Y, ..OrthographicProjection::default_2d() }.into()
}
