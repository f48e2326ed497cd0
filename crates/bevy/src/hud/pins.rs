//! The 3D camera through which a HUD's pins see the world.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bunraku_layout::{DepthRange, glam};

use super::view::HudView;

/// Pins follow the active 3D camera that draws first. One that draws elsewhere than on the primary window, or has a
/// negative order, as mirrors and backdrops do, is taken only if there is no other.
pub(super) fn follow_camera(
    cameras: Query<(&Camera, &RenderTarget, &GlobalTransform), With<Camera3d>>,
    window: Query<Entity, With<PrimaryWindow>>,
    mut views: Query<&mut HudView>,
) {
    let window = window.single().ok();
    let is_elsewhere = |target: &RenderTarget| target.normalize(window) != RenderTarget::default().normalize(window);
    let active = cameras.iter().filter(|(camera, ..)| camera.is_active);
    let first = active.min_by_key(|(camera, target, _)| (is_elsewhere(target), camera.order < 0, camera.order));
    let Some((camera, _, transform)) = first else { return };

    let clip_from_world = target_from_viewport(camera) * camera.clip_from_view() * transform.to_matrix().inverse();
    for mut view in &mut views {
        // A camera that is not finite draws nothing either, and the pins stay where they were.
        _ = view.set_camera(glam::Mat4::from_cols_array(&clip_from_world.to_cols_array()), DepthRange::ZeroToOne);
    }
}

/// A camera's clip space covers its viewport, and a HUD's covers the whole window.
fn target_from_viewport(camera: &Camera) -> Mat4 {
    let (Some(viewport), Some(target)) = (camera.physical_viewport_rect(), camera.physical_target_size()) else {
        return Mat4::IDENTITY;
    };
    let (viewport, target) = (viewport.as_rect(), target.as_vec2());
    let (scale, center) = (viewport.size() / target, viewport.center() / target * 2.0 - 1.0);
    Mat4::from_translation(Vec3::new(center.x, -center.y, 0.0)) * Mat4::from_scale(scale.extend(1.0))
}
