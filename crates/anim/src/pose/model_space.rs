use bunraku_math::glam::{Mat3A, Mat4, Quat, Vec3};
use bunraku_math::simd::{AffineX8, QuatX8, Vec3X8, multiply_affine};
use bunraku_math::{Matrices, Transform};
use fearless_simd::{Level, dispatch, prelude::*};

use super::Pose;
use crate::Error;
use crate::error::check_count;
use crate::rows::{Parts, checked_transform};

impl Pose {
    /// Writes each bone's matrix in model space, by index. [`Matrices`] is the fastest buffer to fill.
    ///
    /// # Errors
    ///
    /// If there is not exactly one matrix for each bone.
    pub fn write_model_matrices(&self, matrices: &mut [Mat4]) -> Result<(), Error> {
        check_count("matrices", self.skeleton.bones().len(), matrices.len())?;
        dispatch!(Level::new(), simd => local_to_model(simd, self, matrices));
        Ok(())
    }

    /// Returns each bone's matrix in model space, by index, in a new buffer.
    pub fn to_model_matrices(&self) -> Matrices {
        let mut matrices = Matrices::new(self.skeleton.bones().len());
        dispatch!(Level::new(), simd => local_to_model(simd, self, &mut matrices));
        matrices
    }

    /// Returns one bone's matrix in model space, at a cost in proportion to its depth, or `None` if there is no such
    /// bone.
    pub fn model_matrix(&self, bone: usize) -> Option<Mat4> {
        let local = self.local(bone)?.to_affine();
        let ancestors = self.skeleton.ancestors(bone);
        Some(ancestors.fold(local, |below, ancestor| self.rows.local(ancestor).to_affine() * below).into())
    }

    /// Returns a bone's transform in model space, without any shear, or `None` if there is no such bone.
    ///
    /// The pose remembers it, and those of the bone's ancestors, until one of them changes; that is why it takes
    /// `&mut self`. Later reads and the solvers start from what is remembered.
    ///
    /// ```
    /// use bunraku_anim::{Bone, Pose, Skeleton, Transform, glam::{Quat, Vec3}};
    ///
    /// let bone = |name, parent| Bone::new(name, parent, Transform::from_translation(Vec3::X));
    /// let mut pose = Pose::new(&Skeleton::new([bone("Arm", None), bone("Hand", Some(0))])?);
    /// pose.set_model_rotation(0, Quat::from_rotation_z(90f32.to_radians()))?;
    /// assert!(pose.model_transform(1).unwrap().translation.abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-6));
    /// # Ok::<(), bunraku_anim::Error>(())
    /// ```
    #[doc(alias = "global_transform", alias = "component_space")]
    pub fn model_transform(&mut self, bone: usize) -> Option<Transform> {
        if bone >= self.skeleton.bones().len() {
            return None;
        }
        let space = self.own_space(bone);
        let stretch = Mat3A::from_quat(space.rotation.conjugate()) * space.matrix.matrix3;
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        Some(Transform { translation: space.origin().into(), rotation: space.rotation.normalize(), scale })
    }

    /// Moves a bone to a point in model space. The bones below it go along.
    ///
    /// # Errors
    ///
    /// If there is no such bone, the point is not finite, or an ancestor has a zero scale.
    pub fn set_model_position(&mut self, bone: usize, position: Vec3) -> Result<(), Error> {
        self.skeleton.check_bone(bone)?;
        if !position.is_finite() {
            return Err(Error::NotFinite("the position"));
        }
        let local = self.parent_space(bone).to_local(position);
        let local = local.ok_or(Error::Invalid("an ancestor of the bone has a zero scale"))?;
        self.change_bone(bone, |rows| rows.set_translation(bone, local));
        Ok(())
    }

    /// Gives a bone a rotation in model space. The bones below it go along.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or the rotation is zero or not finite.
    pub fn set_model_rotation(&mut self, bone: usize, rotation: Quat) -> Result<(), Error> {
        self.skeleton.check_bone(bone)?;
        let rotation = checked_transform(Transform::from_rotation(rotation))?.rotation;
        let local = self.parent_space(bone).to_local_rotation(rotation);
        self.rotate_bone(bone, local);
        Ok(())
    }
}

/// Writes every local matrix, then multiplies each by its parent's, in place and parents first.
#[inline(always)]
pub(super) fn local_to_model<S: Simd>(simd: S, pose: &Pose, matrices: &mut [Mat4]) {
    let parts = pose.rows.parts();
    let (groups, remainder) = matrices.as_chunks_mut::<8>();
    for (index, group) in groups.iter_mut().enumerate() {
        local_matrices(simd, &parts, index).store(simd, group);
    }
    if !remainder.is_empty() {
        let mut group = [Mat4::ZERO; 8];
        local_matrices(simd, &parts, groups.len()).store(simd, &mut group);
        remainder.copy_from_slice(&group[..remainder.len()]);
    }
    for link in pose.skeleton.links() {
        let (child, parent) = (link.child as usize, link.parent as usize);
        matrices[child] = multiply_affine(simd, &matrices[parent], &matrices[child]);
    }
}

#[inline(always)]
fn local_matrices<S: Simd>(simd: S, parts: &Parts<'_>, group: usize) -> AffineX8<S> {
    AffineX8::from_parts(
        Vec3X8::load(simd, &parts.translations[group]),
        QuatX8::load(simd, &parts.rotations[group]),
        Vec3X8::load(simd, &parts.scales[group]),
    )
}

#[inline]
pub(crate) fn position(matrix: &Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}
