use crate::error::finite;
use crate::glam::{Affine2, Mat2, Vec2};
use crate::{Color, Error};

/// What moves about an object. A point `p` goes to `R S (p - pivot) + pivot + translation` in the parent.
///
/// ```
/// use bunraku_layout::Param;
///
/// let tilted = Param::from_translation([310.0, 85.0]).with_rotation_degrees(30.0);
/// assert_eq!(tilted.scale, Param::IDENTITY.scale);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[doc(alias = "transform")]
pub struct Param {
    /// In the parent's space, from where the object is placed.
    pub translation: Vec2,
    /// About the region's pivot; clockwise on screen.
    pub rotation_degrees: f32,
    /// About the region's pivot, along the object's own axes. With a zero the object is neither drawn nor hit.
    pub scale: Vec2,
    /// Multiplies the object's paint, and that of all its descendants.
    pub color: Color,
}

impl Param {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec2::ZERO, rotation_degrees: 0.0, scale: Vec2::ONE, color: Color::WHITE };

    /// Only moves.
    pub fn from_translation(translation: impl Into<Vec2>) -> Self {
        Self { translation: translation.into(), ..Self::IDENTITY }
    }

    /// Only tints.
    pub const fn from_color(color: Color) -> Self {
        Self { color, ..Self::IDENTITY }
    }

    /// Replaces the rotation.
    #[must_use]
    pub const fn with_rotation_degrees(self, rotation_degrees: f32) -> Self {
        Self { rotation_degrees, ..self }
    }

    /// Replaces the scale.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<Vec2>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Replaces the colour.
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    #[inline]
    pub(crate) fn to_affine(self, pivot: Vec2) -> Affine2 {
        let (sin, cos) =
            if self.rotation_degrees == 0.0 { (0.0, 1.0) } else { self.rotation_degrees.to_radians().sin_cos() };
        let matrix = Mat2::from_cols(Vec2::new(cos, sin) * self.scale.x, Vec2::new(-sin, cos) * self.scale.y);
        Affine2::from_mat2_translation(matrix, pivot - matrix * pivot + self.translation)
    }

    pub(crate) fn has_zero_scale(&self) -> bool {
        self.scale.x == 0.0 || self.scale.y == 0.0
    }

    /// Translations and rotations add; scales and colours multiply.
    pub(crate) fn combined(self, other: Self) -> Self {
        Self {
            translation: self.translation + other.translation,
            rotation_degrees: self.rotation_degrees + other.rotation_degrees,
            scale: self.scale * other.scale,
            color: self.color * other.color,
        }
    }

    pub(crate) fn lerp(self, to: Self, weight: f32) -> Self {
        Self {
            translation: self.translation + (to.translation - self.translation) * weight,
            rotation_degrees: self.rotation_degrees + (to.rotation_degrees - self.rotation_degrees) * weight,
            scale: self.scale + (to.scale - self.scale) * weight,
            color: self.color.lerp(to.color, weight),
        }
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        finite("the translation", &self.translation.to_array())?;
        finite("the rotation", &[self.rotation_degrees])?;
        finite("the scale", &self.scale.to_array())?;
        finite("the colour", &self.color.to_array())
    }
}

impl Default for Param {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Returns the point that `transform` takes to `point`, if there is exactly one.
#[inline]
pub(crate) fn inverse_transform_point(transform: &Affine2, point: Vec2) -> Option<Vec2> {
    inverse_transform_vector(transform, point - transform.translation)
}

/// As [`inverse_transform_point`], for a movement.
#[inline]
pub(crate) fn inverse_transform_vector(transform: &Affine2, vector: Vec2) -> Option<Vec2> {
    let (x_axis, y_axis) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
    let local = Vec2::new(vector.perp_dot(y_axis), x_axis.perp_dot(vector)) / x_axis.perp_dot(y_axis);
    local.is_finite().then_some(local)
}

#[cfg(feature = "approx")]
bunraku_math::impl_approx!(
    /// Compares each number. Whole turns of the rotation count.
    Param,
    params_agree
);

#[cfg(feature = "approx")]
fn params_agree(a: &Param, b: &Param, is_near: impl Fn(f32, f32) -> bool) -> bool {
    let numbers = |&Param { translation, rotation_degrees, scale, color }: &Param| {
        [
            translation.x,
            translation.y,
            rotation_degrees,
            scale.x,
            scale.y,
            color.red,
            color.green,
            color.blue,
            color.alpha,
        ]
    };
    numbers(a).into_iter().zip(numbers(b)).all(|(a, b)| is_near(a, b))
}
