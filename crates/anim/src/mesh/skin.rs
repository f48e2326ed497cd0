use std::sync::Arc;

use bunraku_math::glam::Mat4;

use crate::Error;
use crate::error::check_count;

/// The bones that move a mesh, and where they were when it was bound. Clones share their storage.
///
/// ```
/// use bunraku_anim::{Matrices, Skin, glam::{Mat4, Vec3}};
///
/// let bound_at = Mat4::from_translation(Vec3::Y);
/// let skin = Skin::new([(0, bound_at.inverse())])?;
/// let mut skinning = Matrices::new(skin.joints().len());
/// skin.write_matrices(&[bound_at], &mut skinning)?;
/// assert_eq!(skinning[0], Mat4::IDENTITY);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("skinning", "inverse bind matrices"))]
pub struct Skin {
    joints: Arc<[usize]>,
    inverse_binds: Arc<[Mat4]>,
}

impl Skin {
    /// Returns a skin from each joint's bone and its matrix from the mesh's space to the bone's.
    ///
    /// # Errors
    ///
    /// If a matrix is not finite.
    pub fn new(joints: impl IntoIterator<Item = (usize, Mat4)>) -> Result<Self, Error> {
        let (joints, inverse_binds): (Vec<usize>, Vec<Mat4>) = joints.into_iter().unzip();
        if !inverse_binds.iter().all(Mat4::is_finite) {
            return Err(Error::NotFinite("an inverse bind matrix"));
        }
        Ok(Self { joints: joints.into(), inverse_binds: inverse_binds.into() })
    }

    /// Returns each joint's bone.
    pub fn joints(&self) -> &[usize] {
        &self.joints
    }

    /// Returns each joint's matrix from the mesh's space to its bone's.
    pub fn inverse_binds(&self) -> &[Mat4] {
        &self.inverse_binds
    }

    /// Writes the matrices that a skinning shader needs, one for each joint, from the bones' model matrices.
    ///
    /// They take a vertex to model space, so the mesh's own bone plays no part.
    ///
    /// # Errors
    ///
    /// If `skinning` does not have one matrix for each joint, or a joint's bone has no model matrix.
    pub fn write_matrices(&self, model: &[Mat4], skinning: &mut [Mat4]) -> Result<(), Error> {
        check_count("skinning matrices", self.joints.len(), skinning.len())?;
        self.check_bones(model.len())?;
        for ((matrix, &bone), inverse_bind) in skinning.iter_mut().zip(self.joints()).zip(self.inverse_binds()) {
            *matrix = model[bone] * *inverse_bind;
        }
        Ok(())
    }

    pub(super) fn check_bones(&self, bone_count: usize) -> Result<(), Error> {
        self.joints.iter().find(|&&bone| bone >= bone_count).map_or(Ok(()), |&bone| Err(Error::NoSuchBone(bone)))
    }
}
