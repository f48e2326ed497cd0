use glam::{Quat, Vec3};

use crate::{Euler, Transform};

/// A reflection in a plane through the origin, named by the axis normal to it: `X` is the plane x = 0.
///
/// A mirrored rotation or transform is `M * T * M`. It moves the mirror image of a point to the mirror image of where
/// the point went, so it turns nothing inside out. Mirroring twice restores a value exactly.
///
/// ```
/// use bunraku_math::Mirror;
/// use bunraku_math::glam::{Quat, Vec3};
///
/// assert_eq!(Mirror::X.point(Vec3::new(1.0, 2.0, 3.0)), Vec3::new(-1.0, 2.0, 3.0));
/// assert_eq!(Mirror::X.rotation(Quat::from_rotation_y(0.5)), Quat::from_rotation_y(-0.5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Mirror {
    /// The plane x = 0.
    #[default]
    X,
    /// The plane y = 0.
    Y,
    /// The plane z = 0.
    Z,
}

impl Mirror {
    /// The three mirrors.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// Returns the unit vector normal to the plane.
    #[inline]
    pub const fn normal(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }

    /// Reflects a point or a direction.
    #[inline]
    pub fn point(self, mut point: Vec3) -> Vec3 {
        // Unlike negation, this never makes -0.
        point[self as usize] = 0.0 - point[self as usize];
        point
    }

    /// Mirrors a rotation. For `X`, `(x, y, z, w)` becomes `(x, -y, -z, w)`.
    #[inline]
    pub fn rotation(self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.axial(rotation.xyz()).extend(rotation.w))
    }

    /// Mirrors the translation and the rotation, and keeps the scale.
    #[inline]
    pub fn transform(self, Transform { translation, rotation, scale }: Transform) -> Transform {
        Transform { translation: self.point(translation), rotation: self.rotation(rotation), scale }
    }

    /// Negates the two angles whose axes lie in the plane. The order and the windings stay.
    #[inline]
    pub fn euler(self, euler: Euler) -> Euler {
        Euler { degrees: self.axial(euler.degrees), ..euler }
    }

    /// Mirrors an axis of rotation: a reflection also reverses the sense of the turn.
    #[inline]
    fn axial(self, axis: Vec3) -> Vec3 {
        Vec3::ZERO - self.point(axis)
    }
}
