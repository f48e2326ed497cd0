//! A bone's model-space transform, in the form that solvers need.
//!
//! A matrix is exact for positions, but gives no rotation once scales shear or mirror it. So the product of the
//! rotations is kept beside it, with the axes that negative scales have flipped.

use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::Pose;
use crate::Skeleton;

/// Scales that differ by less than this part are the same but for an exporter's rounding.
const UNIFORM_SLACK: f32 = 1e-5;

/// The space that a bone's local transform is in, as seen from model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub(crate) matrix: Affine3A,
    /// With every scale taken as 1 or -1, the matrix is the mirroring `flip` followed by this rotation.
    pub(crate) rotation: Quat,
    flip: Flip,
    /// Whether its scale is uniform. It then keeps angles, so that a turn in it is a turn in model space too.
    pub(crate) is_uniform: bool,
}

impl Space {
    pub(crate) const MODEL: Self =
        Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY, flip: Flip(0), is_uniform: true };

    /// Returns the space of a bone's parent. `local` gives the transform of each of the bone's ancestors.
    #[inline]
    pub(crate) fn above(skeleton: &Skeleton, bone: usize, local: impl Fn(usize) -> Transform) -> Self {
        skeleton.ancestors(bone).map(local).fold(Self::MODEL, |below, local| Self::of(&local).then(&below))
    }

    /// Returns the own space of a bone that has no parent.
    #[inline(always)]
    pub(crate) fn of(local: &Transform) -> Self {
        let (rotation, Vec3 { x, y, z }) = (local.rotation, local.scale);
        let matrix3 = scaled_axes(rotation, local.scale.into());
        // The fast path: a scale that is uniform and positive.
        let is_usual = (y - x).abs() + (z - x).abs() < 0.5 * UNIFORM_SLACK * x;
        let (flip, is_uniform) = if is_usual { (Flip(0), true) } else { flip_and_uniformity(local.scale) };
        Self { matrix: Affine3A { matrix3, translation: local.translation.into() }, rotation, flip, is_uniform }
    }

    /// Returns a space that is given within this one, as seen from model space.
    #[inline(always)]
    pub(super) fn then(&self, inner: &Self) -> Self {
        Self {
            matrix: self.matrix * inner.matrix,
            rotation: self.rotation * self.flip.apply(inner.rotation),
            flip: Flip(self.flip.0 ^ inner.flip.0),
            is_uniform: self.is_uniform && inner.is_uniform,
        }
    }

    #[inline]
    pub(crate) fn origin(&self) -> Vec3A {
        self.matrix.translation
    }

    #[inline]
    pub(crate) fn in_pose(pose: &Pose, bone: usize) -> Self {
        Self::above(pose.skeleton(), bone, |ancestor| pose.rows.local(ancestor))
    }

    /// Returns a bone's position and rotation in model space.
    #[inline]
    pub(crate) fn in_model(&self, local: &Transform) -> (Vec3, Quat) {
        (self.matrix.transform_point3(local.translation), self.rotation * self.flip.apply(local.rotation))
    }

    /// Returns `None` if the space is flat, or the result too large.
    #[inline]
    pub(crate) fn to_local(self, point: Vec3) -> Option<Vec3> {
        let offset = point - Vec3::from(self.matrix.translation);
        Some(self.matrix.matrix3.try_inverse()? * offset).filter(|local| local.is_finite())
    }

    #[inline]
    pub(crate) fn to_local_rotation(self, rotation: Quat) -> Quat {
        self.unrotate(rotation).normalize()
    }

    /// As `to_local_rotation`, for a quaternion of any length.
    #[inline(always)]
    pub(super) fn unrotate(&self, rotation: Quat) -> Quat {
        self.flip.apply(self.rotation.conjugate() * rotation)
    }

    /// Returns a turn that is made in model space as one in this space.
    #[inline]
    pub(crate) fn to_local_turn(self, turn: Quat) -> Quat {
        self.unrotate(turn * self.rotation)
    }

    /// Returns a turn that is made in this space as one in model space.
    #[inline]
    pub(crate) fn to_model_turn(self, turn: Quat) -> Quat {
        self.rotation * self.flip.apply(turn) * self.rotation.conjugate()
    }
}

#[inline(always)]
fn flip_and_uniformity(scale: Vec3) -> (Flip, bool) {
    (Flip(scale.is_negative_bitmask()), scale.abs().max_element() <= scale.abs().min_element() * (1.0 + UNIFORM_SLACK))
}

/// As `Transform::to_affine` has them, but three numbers at a time.
#[inline(always)]
fn scaled_axes(rotation: Quat, scale: Vec3A) -> Mat3A {
    let axis = Vec3A::from_vec4(rotation.into());
    let twice = axis + axis;
    let (squares, mixed, turned) = (axis * twice, axis * twice.yzx(), twice.zxy() * rotation.w);
    let diagonal = (1.0 - (squares.yzx() + squares.zxy())) * scale;
    let (below, above) = ((mixed + turned) * scale, (mixed - turned) * scale.yzx());
    Mat3A::from_cols(
        Vec3A::new(diagonal.x, below.x, above.z),
        Vec3A::new(above.x, diagonal.y, below.y),
        Vec3A::new(below.z, above.y, diagonal.z),
    )
}

/// A bit for each axis of negative scale.
#[derive(Clone, Copy, Debug)]
struct Flip(u32);

impl Flip {
    /// Returns the rotation as it looks with those axes flipped.
    #[inline(always)]
    fn apply(self, rotation: Quat) -> Quat {
        // Flipping all three changes no rotation, so the last four cases mirror the first.
        const X: Vec4 = Vec4::new(1.0, -1.0, -1.0, 1.0);
        const Y: Vec4 = Vec4::new(-1.0, 1.0, -1.0, 1.0);
        const Z: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);
        static SIGNS: [Vec4; 8] = [Vec4::ONE, X, Y, Z, Z, Y, X, Vec4::ONE];
        Quat::from_vec4(Vec4::from(rotation) * SIGNS[self.0 as usize & 7])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_space_has_the_matrix_of_its_transform() {
        for case in 0..200u8 {
            let wave = |rates: [f32; 3]| (Vec3::from(rates) * f32::from(case)).map(f32::sin) * 2.0;
            let rotation = Quat::from_scaled_axis(wave([0.7, 1.9, 3.1]));
            let local = Transform { translation: Vec3::X, rotation, scale: wave([2.3, 0.4, 1.3]) };
            assert!(Space::of(&local).matrix.abs_diff_eq(local.to_affine(), 1e-6), "{local:?}");
        }
    }
}
