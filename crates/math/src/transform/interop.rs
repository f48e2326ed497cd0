//! Ways in and out for engines with another version of glam, or none.

use glam::{Mat4, Quat};

use super::Transform;

impl Transform {
    /// Takes the parts as plain numbers, the rotation as `[x, y, z, w]`.
    pub fn from_arrays(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Self {
        Self { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    }

    /// Returns the translation, the rotation as `[x, y, z, w]`, and the scale.
    pub fn to_arrays(&self) -> ([f32; 3], [f32; 4], [f32; 3]) {
        (self.translation.to_array(), self.rotation.to_array(), self.scale.to_array())
    }

    /// Splits a matrix given column after column, as [`from_mat4`](Self::from_mat4) does.
    pub fn from_cols_array(matrix: &[f32; 16]) -> Self {
        Self::from_mat4(Mat4::from_cols_array(matrix))
    }

    /// Returns the matrix, column after column.
    pub fn to_cols_array(&self) -> [f32; 16] {
        self.to_mat4().to_cols_array()
    }
}

#[cfg(feature = "mint")]
impl From<Transform> for mint::ColumnMatrix4<f32> {
    fn from(transform: Transform) -> Self {
        transform.to_mat4().into()
    }
}

/// Splits the matrix as [`Transform::from_mat4`] does.
#[cfg(feature = "mint")]
impl From<mint::ColumnMatrix4<f32>> for Transform {
    fn from(matrix: mint::ColumnMatrix4<f32>) -> Self {
        Self::from_mat4(matrix.into())
    }
}

#[cfg(feature = "mint")]
impl Transform {
    /// Takes the parts from any library that converts to mint.
    pub fn from_mint(
        translation: impl Into<mint::Vector3<f32>>,
        rotation: impl Into<mint::Quaternion<f32>>,
        scale: impl Into<mint::Vector3<f32>>,
    ) -> Self {
        Self { translation: translation.into().into(), rotation: rotation.into().into(), scale: scale.into().into() }
    }

    /// Returns the translation, the rotation and the scale.
    pub fn to_mint(&self) -> (mint::Vector3<f32>, mint::Quaternion<f32>, mint::Vector3<f32>) {
        (self.translation.into(), self.rotation.into(), self.scale.into())
    }
}
