//! Decomposes a matrix into translation, rotation and scale.

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat4, Vec4};

use super::Transform;
use crate::Error;

/// Less shear than this is rounding. It moves the tip of an axis by under 1e-4 of its length.
const SHEAR_DEGREES: f32 = 0.005;

/// How far an element of the last row may be from that of an affine matrix.
const LAST_ROW_TOLERANCE: f32 = 1e-5;

/// Axes with less than this sine between them are parallel, as far as `f32` can tell.
const PARALLEL_SINE: f64 = 1e-9;

impl Transform {
    /// Splits a matrix as [`from_affine`](Self::from_affine) does, ignoring its last row.
    pub fn from_mat4(matrix: Mat4) -> Self {
        Self::from_affine(Affine3A::from_mat4(matrix))
    }

    /// Splits any matrix. The result is always finite, with a unit rotation.
    ///
    /// - A mirroring matrix gets a negative x scale, and no other scale is ever negative.
    /// - Shear is dropped, keeping the x axis, the plane of x and y, and the determinant.
    ///   [`try_from_affine`](Self::try_from_affine) reports it instead.
    /// - A collapsed axis gets a scale of zero, and the other axes give the rotation.
    /// - An element that is not finite is read as that of the identity.
    #[doc(alias = "decompose")]
    pub fn from_affine(matrix: Affine3A) -> Self {
        let (mut elements, identity) = (matrix.to_cols_array(), Affine3A::IDENTITY.to_cols_array());
        for (element, fallback) in elements.iter_mut().zip(identity) {
            if !element.is_finite() {
                *element = fallback;
            }
        }
        let matrix = Affine3A::from_cols_array(&elements);
        let columns = columns(matrix);
        let mut axes = right_handed_axes(columns);
        let mut scale = DVec3::from([0, 1, 2].map(|index| columns[index].dot(axes[index])));
        for index in [1, 2] {
            if scale[index] < 0.0 {
                (axes[0], axes[index], scale.x, scale[index]) = (-axes[0], -axes[index], -scale.x, -scale[index]);
            }
        }
        let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
        Self {
            translation: matrix.translation.into(),
            rotation: if rotation.w < 0.0 { -rotation } else { rotation }.as_quat(),
            scale: scale.as_vec3().map(|factor| factor.clamp(f32::MIN, f32::MAX)),
        }
    }

    /// Splits a matrix only if nothing is lost.
    ///
    /// # Errors
    ///
    /// [`Error::NotAffine`] when the last row is not (0, 0, 0, 1), and those of
    /// [`try_from_affine`](Self::try_from_affine).
    pub fn try_from_mat4(matrix: Mat4) -> Result<Self, Error> {
        if !matrix.is_finite() {
            return Err(Error::NotFinite);
        }
        if !matrix.row(3).abs_diff_eq(Vec4::W, LAST_ROW_TOLERANCE) {
            return Err(Error::NotAffine);
        }
        Self::try_from_affine(Affine3A::from_mat4(matrix))
    }

    /// Splits a matrix only if nothing is lost.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`], or [`Error::Shear`] when two axes are more than 0.005° from a right angle.
    pub fn try_from_affine(matrix: Affine3A) -> Result<Self, Error> {
        if !matrix.is_finite() {
            return Err(Error::NotFinite);
        }
        let [x, y, z] = columns(matrix).map(DVec3::normalize_or_zero);
        let cosine = DVec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element();
        let degrees = cosine.min(1.0).asin().to_degrees() as f32;
        if degrees > SHEAR_DEGREES { Err(Error::Shear { degrees }) } else { Ok(Self::from_affine(matrix)) }
    }
}

/// In `f64`, no square of an `f32` overflows or vanishes.
fn columns(Affine3A { matrix3, .. }: Affine3A) -> [DVec3; 3] {
    [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis].map(|column| column.as_dvec3())
}

/// Gram-Schmidt on the first two columns that span a plane, or the least turn that lines up a single one.
fn right_handed_axes(columns: [DVec3; 3]) -> [DVec3; 3] {
    let directions = columns.map(DVec3::normalize_or_zero);
    let Some(first) = directions.iter().position(|&direction| direction != DVec3::ZERO) else { return DVec3::AXES };
    let across = |index: usize| directions[index].reject_from_normalized(directions[first]);
    let Some(second) = (first + 1..3).find(|&index| across(index).length() > PARALLEL_SINE) else {
        let turn = DQuat::from_rotation_arc(DVec3::AXES[first], directions[first]);
        return DVec3::AXES.map(|axis| turn * axis);
    };
    let (mut axes, third) = (directions, 3 - first - second);
    axes[second] = across(second).normalize();
    axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
    axes
}
