use bunraku_anim::glam::{Quat, Vec3};
use eframe::egui::{Pos2, Rect, Vec2, vec2};

const DEGREES_A_POINT: f32 = 0.4;
/// The distance at which a thing as tall as it is far fills the view twice over: about 28° from top to bottom.
const FOCAL_LENGTH: f32 = 2.0;
/// The figure may stray this far, as a share of its size, before the camera goes with it.
const LEASH: f32 = 0.15;

/// Orbits a figure, and follows it when it travels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    /// Where the figure is taken to be.
    anchor: Vec3,
    pan: Vec3,
    distance: f32,
    yaw_degrees: f32,
    pitch_degrees: f32,
    /// Of the figure, when the camera was aimed.
    pub(super) size: f32,
    pub(super) floor: f32,
}

impl Camera {
    /// Takes in all of `points`.
    pub(super) fn aimed_at(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let (low, high) = bounds(points);
        let size = Some((high - low).max_element()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let floor = if low.y.abs() < 0.2 * size { 0.0 } else { low.y };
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
        let (away, leash) = (low.midpoint(high) - self.anchor, LEASH * self.size * Vec3::new(1.0, 3.0, 1.0));
        self.anchor += away - away.clamp(-leash, leash);
    }

    pub(super) fn orbit(&mut self, drag: Vec2) {
        self.yaw_degrees -= drag.x * DEGREES_A_POINT;
        self.pitch_degrees = (self.pitch_degrees + drag.y * DEGREES_A_POINT).clamp(-89.0, 89.0);
    }

    pub(super) fn pan(&mut self, drag: Vec2, view: Rect) {
        self.pan += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * self.distance / points_a_unit(view);
    }

    pub(super) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.02 * self.size, 100.0 * self.size);
    }

    pub(super) fn target(&self) -> Vec3 {
        self.anchor + self.pan
    }

    pub(super) fn lens(&self, view: Rect) -> Lens {
        let eye = self.target() + self.rotation() * Vec3::Z * self.distance;
        Lens { eye, inverse: self.rotation().conjugate(), near: 0.02 * self.distance, view }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw_degrees.to_radians()) * Quat::from_rotation_x(-self.pitch_degrees.to_radians())
    }
}

/// Takes model space to the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lens {
    eye: Vec3,
    inverse: Quat,
    near: f32,
    pub(super) view: Rect,
}

impl Lens {
    /// Returns the place on the screen and the depth, or `None` for what is behind the camera or not finite.
    pub(super) fn project(&self, point: Vec3) -> Option<(Pos2, f32)> {
        let seen = self.turn(point - self.eye);
        let position = self.view.center() + vec2(seen.x, -seen.y) * (points_a_unit(self.view) / -seen.z);
        (-seen.z > self.near && position.is_finite()).then_some((position, -seen.z))
    }

    /// Returns the way in model space that moves a point by this much on the screen, and no nearer or farther.
    pub(super) fn way_across(&self, point: Vec3, way: Vec2) -> Vec3 {
        let depth = -self.turn(point - self.eye).z;
        self.inverse.conjugate() * Vec3::new(way.x, -way.y, 0.0) * depth / points_a_unit(self.view)
    }

    pub(super) fn towards_viewer(&self) -> Vec3 {
        self.inverse.conjugate() * Vec3::Z
    }

    /// Returns a direction along the camera's axes: x right, y up, z towards the viewer.
    pub(super) fn turn(&self, direction: Vec3) -> Vec3 {
        self.inverse * direction
    }
}

/// At a depth of 1.
fn points_a_unit(view: Rect) -> f32 {
    FOCAL_LENGTH * view.size().min_elem().max(1.0)
}

fn bounds(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, Vec3) {
    let finite = points.filter(|point| point.abs().max_element() < 1e18 && point.is_finite());
    (finite.clone().reduce(Vec3::min).unwrap_or_default(), finite.reduce(Vec3::max).unwrap_or_default())
}

pub(super) fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
