//! Bevy and the other bunraku crates use different versions of glam, so values cross as arrays.

use bevy::math::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A};
use bevy::transform::components::Transform;
use bunraku_anim::{self as anim, glam};

/// Turns one of Bevy's math types into that of the other bunraku crates, and back.
///
/// The plugin's own calls take Bevy's types. This is for those of [`anim`](crate::anim) and `layout`.
pub trait Convert {
    /// The same value in bunraku's version of glam.
    type Bunraku;

    /// Returns bunraku's form of this.
    fn to_bunraku(self) -> Self::Bunraku;

    /// Returns Bevy's form of a value.
    fn from_bunraku(value: Self::Bunraku) -> Self;
}

macro_rules! convert_as_array {
    ($($name:ident),*) => {$(
        impl Convert for $name {
            type Bunraku = glam::$name;

            #[inline]
            fn to_bunraku(self) -> glam::$name {
                glam::$name::from_array(self.to_array())
            }

            #[inline]
            fn from_bunraku(value: glam::$name) -> Self {
                Self::from_array(value.to_array())
            }
        }
    )*};
}

convert_as_array!(Vec2, Vec3, Quat);

impl Convert for Transform {
    type Bunraku = anim::Transform;

    #[inline]
    fn to_bunraku(self) -> anim::Transform {
        anim::Transform::from_arrays(self.translation.to_array(), self.rotation.to_array(), self.scale.to_array())
    }

    #[inline]
    fn from_bunraku(value: anim::Transform) -> Self {
        let (translation, rotation, scale) = value.to_arrays();
        Self { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    }
}

/// Drops the last row of a model matrix, which is always 0, 0, 0, 1.
#[inline]
pub(crate) fn to_affine(matrix: &glam::Mat4) -> Affine3A {
    let column = |column: glam::Vec4| Vec3A::from_vec4(column.to_array().into());
    let matrix3 = Mat3A::from_cols(column(matrix.x_axis), column(matrix.y_axis), column(matrix.z_axis));
    Affine3A { matrix3, translation: column(matrix.w_axis) }
}
