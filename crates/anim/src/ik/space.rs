use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, DAffine3, DQuat, Quat, Vec3};

use crate::{Pose, Skeleton};

/// The space that a bone's local transform is in, as seen from model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub(crate) matrix: Affine3A,
    /// The matrix without the size of its scales is this rotation after these signs.
    rotation: Quat,
    signs: Vec3,
}

impl Space {
    /// `local` gives the transform of each of the bone's ancestors.
    #[inline]
    pub(crate) fn above(skeleton: &Skeleton, bone: usize, local: impl Fn(usize) -> Transform) -> Self {
        let model = Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY, signs: Vec3::ONE };
        skeleton.ancestors(bone).map(local).fold(model, |below, local| {
            let signs = local.scale.signum();
            Self {
                matrix: local.to_affine() * below.matrix,
                rotation: local.rotation * reflect(below.rotation, signs),
                signs: signs * below.signs,
            }
        })
    }

    #[inline]
    pub(crate) fn in_pose(pose: &Pose, bone: usize) -> Self {
        Self::above(pose.skeleton(), bone, |ancestor| pose.rows.local(ancestor))
    }

    /// Returns a bone's position and rotation in model space.
    #[inline]
    pub(crate) fn place(&self, local: &Transform) -> (Vec3, Quat) {
        (self.matrix.transform_point3(local.translation), self.rotation * reflect(local.rotation, self.signs))
    }

    /// Returns `None` if the space is flat, or the result too large.
    #[inline]
    pub(crate) fn to_local(self, point: Vec3) -> Option<Vec3> {
        let offset = point - Vec3::from(self.matrix.translation);
        Some(self.matrix.matrix3.try_inverse()? * offset).filter(|local| local.is_finite())
    }

    #[inline]
    pub(crate) fn to_local_rotation(self, rotation: Quat) -> Quat {
        reflect(self.rotation.conjugate() * rotation, self.signs).normalize()
    }
}

/// Returns the rotation as it looks with the axes of negative sign flipped.
#[inline]
fn reflect(rotation: Quat, signs: Vec3) -> Quat {
    Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}

/// Returns the matrix from the space of a bone's parent to the own space of `top`, an ancestor, or else to model space.
///
/// In `f64`: near full stretch, a small error in a length is a large one in an angle.
pub(super) fn lift(pose: &Pose, bone: usize, top: Option<usize>) -> DAffine3 {
    let between = pose.skeleton().ancestors(bone).take_while(|&ancestor| Some(ancestor) != top);
    between.fold(DAffine3::IDENTITY, |below, ancestor| local_matrix(pose, ancestor) * below)
}

pub(super) fn local_matrix(pose: &Pose, bone: usize) -> DAffine3 {
    let Transform { translation, rotation, scale } = pose.rows.local(bone);
    DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation.as_dquat(), translation.as_dvec3())
}

/// Returns `None` if the matrix is flat.
pub(super) fn invert(matrix: DAffine3) -> Option<DAffine3> {
    let matrix3 = matrix.matrix3.try_inverse()?;
    Some(DAffine3 { matrix3, translation: -(matrix3 * matrix.translation) })
}

/// Turns a bone in its parent's space. A turn that has overflowed is left out.
pub(super) fn turn_bone(pose: &mut Pose, bone: usize, turn: DQuat) {
    let turned = turn * pose.rows.rotation(bone).as_dquat();
    if turned.is_finite() {
        pose.rows.set_rotation(bone, turned.normalize().as_quat());
    }
}
