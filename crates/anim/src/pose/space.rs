use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Quat, Vec3};

use super::Pose;
use crate::Skeleton;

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
