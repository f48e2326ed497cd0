mod interop;
mod split;

use std::ops::Mul;

use glam::{Affine3A, Mat4, Quat, Vec3};

/// A scale, then a rotation, then a translation.
///
/// ```
/// use bunraku_math::{Transform, glam::Vec3};
///
/// let parent = Transform::from_scale(Vec3::splat(2.0));
/// let world = parent * Transform::from_translation(Vec3::X);
/// assert_eq!(world.transform_point(Vec3::Y), Vec3::new(2.0, 2.0, 0.0));
/// assert_eq!(Transform::from_mat4(world.to_mat4()), world);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[doc(alias = "TRS")]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first, along the object's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Moves without turning or scaling.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Turns about the origin.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// Scales about the origin.
    pub const fn from_scale(scale: Vec3) -> Self {
        Self { scale, ..Self::IDENTITY }
    }

    /// Returns the matrix, for column vectors.
    #[inline]
    pub fn to_mat4(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Returns the matrix without its constant last row.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Scales, turns and moves a point.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.transform_vector(point) + self.translation
    }

    /// Scales and turns a vector.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.rotation * (self.scale * vector)
    }

    /// Undoes [`transform_point`](Self::transform_point), under any scale. Returns `None` when a scale is zero or the
    /// result is not finite.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Option<Vec3> {
        Some(self.rotation.conjugate() * (point - self.translation) / self.scale).filter(|point| point.is_finite())
    }

    /// Returns the transform that undoes this one.
    ///
    /// Returns `None` when there is none: a scale is zero, or the inverse has shear, as it does for most rotations
    /// with an uneven scale. The inverse of [`to_affine`](Self::to_affine) can hold that.
    pub fn try_inverse(&self) -> Option<Self> {
        let unscale = Self::from_scale(self.scale.recip());
        let unturn = Self::from_rotation(self.rotation.conjugate());
        let linear = if unscale.commutes_with(&unturn) {
            unscale * unturn
        } else {
            Self::try_from_affine(unscale.to_affine() * unturn.to_affine()).ok()?
        };
        Some(Self { translation: self.inverse_transform_point(Vec3::ZERO)?, ..linear }).filter(Self::is_finite)
    }

    /// Goes the fraction `weight` of the way to `other`: translation and scale in a line, rotation the shortest way.
    #[must_use]
    pub fn lerp(&self, other: Self, weight: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, weight),
            rotation: self.rotation.slerp(other.rotation, weight),
            scale: self.scale.lerp(other.scale, weight),
        }
    }

    /// Returns whether no component differs by more than `tolerance`. `q` and `-q` count as the same rotation.
    pub fn abs_diff_eq(&self, other: Self, tolerance: f32) -> bool {
        self.translation.abs_diff_eq(other.translation, tolerance)
            && self.scale.abs_diff_eq(other.scale, tolerance)
            && [other.rotation, -other.rotation].iter().any(|&rotation| self.rotation.abs_diff_eq(rotation, tolerance))
    }

    /// Returns whether this scale can be applied before the rotation of `child` as well as after it.
    #[inline]
    fn commutes_with(&self, child: &Self) -> bool {
        self.scale == Vec3::splat(self.scale.x) || child.rotation.xyz() == Vec3::ZERO
    }

    /// Returns whether no component is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` applies `child` first, as with matrices.
///
/// An uneven scale above a rotation can give shear, which is dropped as by [`Transform::from_affine`]. Multiply the
/// matrices to keep it.
impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        if !self.commutes_with(&child) {
            return Self::from_affine(self.to_affine() * child.to_affine());
        }
        Self {
            translation: self.transform_point(child.translation),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}
