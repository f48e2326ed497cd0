use bunraku_math::Matrices;
use bunraku_math::glam::{Mat4, Vec3};
use bunraku_math::simd::{AffineX8, QuatX8, Vec3X8, multiply_affine};
use fearless_simd::{Level, dispatch, prelude::*};

use super::Pose;
use crate::Error;
use crate::error::check_count;
use crate::rows::Parts;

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
}

/// Writes every local matrix, then multiplies each by its parent's where it lies.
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
