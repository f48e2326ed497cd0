use super::Canvas;
use crate::error::finite;
use crate::glam::{Mat4, Vec2, Vec3, Vec4Swizzles};
use crate::{Edges, Error};

/// Keeps an object's pivot over a point of the 3D world, as seen by [`Hud::set_camera`](crate::Hud::set_camera).
///
/// The object is hidden while the point is behind the camera, and until there is a camera.
///
/// ```
/// use bunraku_layout::{Object, Pin, Region};
///
/// let above_the_pivot = Region::rect(-60.0, -24.0, 120.0, 24.0).with_pivot([0.0, 0.0]);
/// let name_plate = Object::new(above_the_pivot).with_placement(Pin::at([4.0, 1.8, -2.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("name plate", "world space"))]
pub struct Pin {
    point: Vec3,
    edge_margin: Option<f32>,
}

/// The range of a projection's depth, whichever end is near.
///
/// It tells what is behind an orthographic camera. For a perspective camera it makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// As in Direct3D, Metal, Vulkan and wgpu.
    ZeroToOne,
    /// As in OpenGL.
    MinusOneToOne,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub view_projection: Mat4,
    pub depth: DepthRange,
}

/// Where a pin is on the screen.
pub(crate) struct ProjectedPin {
    pub position: Vec2,
    /// The way to the point, if the pin is held at the edge.
    pub beyond_edge: Option<Vec2>,
}

impl Pin {
    /// Pins to a point in world space.
    pub fn at(point: impl Into<Vec3>) -> Self {
        Self { point: point.into(), edge_margin: None }
    }

    /// Keeps the pivot `margin` inside the safe area, on the side towards the point, also when that is behind the
    /// camera. [`Hud::edge_direction`](crate::Hud::edge_direction) tells which way an arrow should turn.
    #[must_use]
    pub fn held_at_edge(self, margin: f32) -> Self {
        Self { edge_margin: Some(margin), ..self }
    }

    pub(crate) fn project(&self, camera: &Camera, canvas: &Canvas) -> Option<ProjectedPin> {
        let clip = camera.view_projection * self.point.extend(1.0);
        // Not divided by w, which would turn it round behind the camera.
        let outwards = Vec2::new(clip.x, -clip.y) * canvas.screen.size() * 0.5;
        let projected = Some(canvas.screen.center() + outwards / clip.w)
            .filter(|position| position.is_finite() && camera.is_in_front(clip.z, clip.w));
        let Some(margin) = self.edge_margin else {
            return projected.map(|position| ProjectedPin { position, beyond_edge: None });
        };

        let margin = margin * canvas.scale;
        let area = canvas.safe.inset(Edges { left: margin.x, top: margin.y, right: margin.x, bottom: margin.y });
        if let Some(position) = projected.filter(|&position| area.contains(position)) {
            return Some(ProjectedPin { position, beyond_edge: None });
        }
        let direction = projected.map_or(outwards, |position| position - area.center()).normalize_or(Vec2::Y);
        let reach = area.size() * 0.5 / direction.abs().max(Vec2::splat(f32::EPSILON));
        Some(ProjectedPin { position: area.center() + direction * reach.min_element(), beyond_edge: Some(direction) })
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        finite("the pin's point", &self.point.to_array())?;
        finite("the pin's margin", self.edge_margin.as_slice())
    }
}

impl Camera {
    /// Returns whether a point with this z and w in clip space is in front.
    fn is_in_front(&self, z: f32, w: f32) -> bool {
        let orthographic = self.view_projection.row(3).xyz() == Vec3::ZERO;
        let least = if self.depth == DepthRange::ZeroToOne { 0.0 } else { -w };
        w > 0.0 && (!orthographic || (least..=w).contains(&z))
    }
}
