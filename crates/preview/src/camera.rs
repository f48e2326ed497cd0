use bunraku_math::glam::{Mat3, Quat, Vec3};

/// A perspective camera that keeps y up.
///
/// ```
/// use bunraku_math::glam::Vec3;
///
/// let camera = bunraku_preview::Camera::orbit(Vec3::Y, 4.0, 0.0, 0.0);
/// assert_eq!(camera.eye, Vec3::new(0.0, 1.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the camera is.
    pub eye: Vec3,
    /// The point at the centre of the picture.
    pub target: Vec3,
    /// The angle from the top of the picture to the bottom; 30 unless changed.
    pub view_degrees: f32,
}

impl Camera {
    /// Looks from `eye` at `target`.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, view_degrees: 30.0 }
    }

    /// Looks at `target` from `distance` away. A yaw of 0 is from +z and 90 from +x; a positive pitch is from above.
    pub fn orbit(target: Vec3, distance: f32, yaw_degrees: f32, pitch_degrees: f32) -> Self {
        let turn = Quat::from_rotation_y(yaw_degrees.to_radians()) * Quat::from_rotation_x(-pitch_degrees.to_radians());
        Self::new(target + turn * Vec3::Z * distance, target)
    }

    /// Returns the directions of right, up and ahead as columns.
    pub(crate) fn axes(&self) -> Mat3 {
        let ahead = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        Mat3::from_cols(right, right.cross(ahead), ahead)
    }

    /// Returns half the height of what is seen, at a distance of 1.
    pub(crate) fn half_height(&self) -> f32 {
        (self.view_degrees.to_radians() / 2.0).tan()
    }
}
