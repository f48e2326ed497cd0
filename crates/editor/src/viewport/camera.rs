use bunraku_anim::glam::{Quat, Vec3};
use eframe::egui::{Pos2, Rect, Vec2, vec2};

const DEGREES_PER_POINT: f32 = 0.4;
/// As a multiple of the view's shorter side, which gives a field of view of about 28° along that.
const FOCAL_LENGTH: f32 = 2.0;
/// The figure may move this fraction of its size before the camera follows it.
const DEAD_ZONE: f32 = 0.15;
/// The floor is at y = 0 if the figure's lowest point is within this fraction of its size from there.
const FLOOR_SNAP: f32 = 0.2;
/// Points beyond this are left out of the bounds, whose squared length would overflow.
const MAX_COORDINATE: f32 = 1e18;

/// Orbits a figure, and follows it when it travels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    /// Where the figure is taken to be.
    anchor: Vec3,
    pan: Vec3,
    distance: f32,
    yaw_degrees: f32,
    pitch_degrees: f32,
    /// Of the figure, when it was framed.
    pub(super) size: f32,
    pub(super) floor: f32,
}

impl Camera {
    /// Frames all of `points`.
    pub(super) fn framing(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let (low, high) = bounds(points);
        let size = Some((high - low).max_element()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let floor = if low.y.abs() < FLOOR_SNAP * size { 0.0 } else { low.y };
        let distance = FOCAL_LENGTH * (1.15 * (high - low).length()).max(size);
        Self {
            anchor: low.midpoint(high),
            pan: Vec3::ZERO,
            distance,
            yaw_degrees: 35.0,
            pitch_degrees: 12.0,
            size,
            floor,
        }
    }

    pub(super) fn follow(&mut self, points: impl Iterator<Item = Vec3> + Clone) {
        let (low, high) = bounds(points);
        let (away, dead_zone) = (low.midpoint(high) - self.anchor, DEAD_ZONE * self.size * Vec3::new(1.0, 3.0, 1.0));
        self.anchor += away - away.clamp(-dead_zone, dead_zone);
    }

    pub(super) fn orbit(&mut self, drag: Vec2) {
        self.yaw_degrees -= drag.x * DEGREES_PER_POINT;
        self.pitch_degrees = (self.pitch_degrees + drag.y * DEGREES_PER_POINT).clamp(-89.0, 89.0);
    }

    pub(super) fn pan(&mut self, drag: Vec2, view: Rect) {
        self.pan += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * self.distance / points_per_unit(view);
    }

    pub(super) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.02 * self.size, 100.0 * self.size);
    }

    pub(super) fn target(&self) -> Vec3 {
        self.anchor + self.pan
    }

    pub(super) fn projection(&self, view: Rect) -> Projection {
        let eye = self.target() + self.rotation() * Vec3::Z * self.distance;
        Projection { eye, inverse: self.rotation().conjugate(), near: 0.02 * self.distance, view }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw_degrees.to_radians()) * Quat::from_rotation_x(-self.pitch_degrees.to_radians())
    }
}

/// Takes model space to the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Projection {
    eye: Vec3,
    inverse: Quat,
    near: f32,
    pub(super) view: Rect,
}

impl Projection {
    /// Returns the place on the screen and the depth, or `None` for what is behind the camera or not finite.
    pub(super) fn project(&self, point: Vec3) -> Option<(Pos2, f32)> {
        let in_view = self.view_direction(point - self.eye);
        let position = self.view.center() + vec2(in_view.x, -in_view.y) * (points_per_unit(self.view) / -in_view.z);
        (-in_view.z > self.near && position.is_finite()).then_some((position, -in_view.z))
    }

    /// Returns the offset in model space that moves a point by this much on the screen, at the same depth.
    pub(super) fn unproject_delta(&self, point: Vec3, delta: Vec2) -> Vec3 {
        let depth = -self.view_direction(point - self.eye).z;
        self.inverse.conjugate() * Vec3::new(delta.x, -delta.y, 0.0) * depth / points_per_unit(self.view)
    }

    pub(super) fn towards_viewer(&self) -> Vec3 {
        self.inverse.conjugate() * Vec3::Z
    }

    /// Converts a direction to view space: x right, y up, z towards the viewer.
    pub(super) fn view_direction(&self, direction: Vec3) -> Vec3 {
        self.inverse * direction
    }
}

/// Returns how many points a unit covers at a depth of 1.
fn points_per_unit(view: Rect) -> f32 {
    FOCAL_LENGTH * view.size().min_elem().max(1.0)
}

fn bounds(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, Vec3) {
    let finite = points.filter(|point| point.abs().max_element() < MAX_COORDINATE && point.is_finite());
    (finite.clone().reduce(Vec3::min).unwrap_or_default(), finite.reduce(Vec3::max).unwrap_or_default())
}

pub(super) fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let fraction = (point - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    point.distance(from.lerp(to, fraction.clamp(0.0, 1.0)))
}
