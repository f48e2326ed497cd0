use bunraku_math::Transform;
use bunraku_math::glam::{DAffine3, DQuat};

use crate::Pose;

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
