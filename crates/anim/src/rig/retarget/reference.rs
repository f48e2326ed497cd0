//! The pose that turns are measured from, and what it shows of a rig's build.

use bunraku_math::glam::{Affine3A, Mat3A, Mat4, Quat, Vec3};

use super::body::Body;
use crate::{Error, Matrices, Motion, Pose, Skeleton, Transform};

/// Legs that lean less than this stand along the nearest axis.
const UPRIGHT_DEGREES: f32 = 30.0;

/// A leg splayed by more than this was swung out whole, foot and all, as in CMU's skeletons.
const SPLAY_DEGREES: f32 = 12.0;

/// Where a rig stands in its reference pose.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footing {
    /// On the plane through the origin.
    Ground,
    /// With its hips at the origin, as in most BVH files. Its motions lift it.
    Hanging,
    Elsewhere,
}

/// A rig in its reference pose.
pub(super) struct Reference {
    pub(super) pose: Pose,
    pub(super) body: Body,
    pub(super) matrices: Matrices,
    /// Each bone's axes in model space.
    pub(super) frames: Vec<Quat>,
    pub(super) up: Vec3,
}

impl Reference {
    pub(super) fn new(pose: Pose, body: Body) -> Self {
        let matrices = pose.to_model_matrices();
        let frames = matrices.iter().map(frame).collect();
        let rise = rise(&body, &matrices).unwrap_or(Vec3::Y);
        let axis = nearest_axis(rise);
        let up = if axis.angle_between(rise) < UPRIGHT_DEGREES.to_radians() { axis } else { rise };
        Self { pose, body, matrices, frames, up }
    }

    /// Returns a better reference than this rest pose, if the rig does not stand in it as it does in its motion.
    pub(super) fn mended(self, motion: &Motion, target: &Self) -> Result<Self, Error> {
        let mut pose = self.pose.clone();
        if self.is_folded() && !target.is_folded() {
            motion.sample(0.0, &mut pose)?;
            return Ok(Self::new(pose, self.body));
        }
        if self.up == Vec3::Y || target.up != Vec3::Y {
            return Ok(self);
        }
        // A rig built with z up, whose motion turns it to y up.
        for step in [0.0, 0.5, 1.0] {
            motion.sample(step * motion.length(), &mut pose)?;
            if rise(&self.body, &pose.to_model_matrices()).is_none_or(|rise| rise.y < 0.7) {
                return Ok(self);
            }
        }
        self.stood_along(Vec3::Y)
    }

    /// Turns the whole rig about the origin, the shortest way.
    pub(super) fn stood_along(self, up: Vec3) -> Result<Self, Error> {
        let up = up.try_normalize().ok_or(Error::Invalid("the up direction is zero or not finite"))?;
        let (turn, mut pose) = (Transform::from_rotation(Quat::from_rotation_arc(self.up, up)), self.pose.clone());
        for root in (0..self.frames.len()).filter(|&bone| self.skeleton().bones()[bone].parent.is_none()) {
            pose.set_local(root, turn * self.pose.rows.local(root))?;
        }
        Ok(Self::new(pose, self.body))
    }

    pub(super) fn skeleton(&self) -> &Skeleton {
        self.pose.skeleton()
    }

    pub(super) fn position(&self, bone: usize) -> Vec3 {
        position(&self.matrices[bone])
    }

    pub(super) fn parent_frame(&self, bone: usize) -> Quat {
        self.skeleton().bones()[bone].parent.map_or(Quat::IDENTITY, |parent| self.frames[parent])
    }

    /// Takes a vector in the space of the bone's parent to model space.
    pub(super) fn parent_axes(&self, bone: usize) -> Mat3A {
        self.skeleton().bones()[bone].parent.map_or(Mat3A::IDENTITY, |parent| Mat3A::from_mat4(self.matrices[parent]))
    }

    /// Returns the level direction from the right hip and shoulder to the left ones.
    pub(super) fn left(&self) -> Option<Vec3> {
        let [left_arm, right_arm, left_leg, right_leg] = self.body.limbs();
        let across = |left: Option<usize>, right: Option<usize>| Some(self.position(left?) - self.position(right?));
        let sum: Vec3 = across(left_arm, right_arm).into_iter().chain(across(left_leg, right_leg)).sum();
        sum.reject_from_normalized(self.up).try_normalize()
    }

    /// Returns the mean length from hip to ankle along the bones, which does not depend on how the legs are held.
    pub(super) fn leg_length(&self) -> Option<f32> {
        let length = |[thigh, shin, foot, _]: [Option<usize>; 4]| {
            let [hip, knee, ankle] = [thigh?, shin?, foot?].map(|bone| self.position(bone));
            Some(hip.distance(knee) + knee.distance(ankle))
        };
        Some((length(self.body.legs[0])? + length(self.body.legs[1])?) / 2.0).filter(|length| length.is_normal())
    }

    pub(super) fn ankle_height(&self) -> f32 {
        self.body.legs.iter().filter_map(|leg| leg[2]).map(|foot| self.height(foot) / 2.0).sum()
    }

    /// Returns the joints that a foot stands on, each with its height when it does.
    pub(super) fn soles(&self) -> Vec<(usize, f32)> {
        let feet = self.body.legs.iter().filter_map(|leg| leg[2]);
        let joints = feet.flat_map(|foot| self.skeleton().children(foot).chain([foot]));
        let floor = if self.footing() == Footing::Hanging { self.lowest_foot() } else { 0.0 };
        joints.map(|bone| (bone, self.height(bone) - floor)).collect()
    }

    pub(super) fn footing(&self) -> Footing {
        let leg = self.leg_length().unwrap_or(1.0);
        match self.lowest_foot() / leg {
            -0.02..0.25 => Footing::Ground,
            _ if self.body.hips.is_some_and(|hips| self.height(hips).abs() < 0.02 * leg) => Footing::Hanging,
            _ => Footing::Elsewhere,
        }
    }

    /// Returns the turn that lays a foot flat.
    pub(super) fn foot_levelling(&self, side: usize) -> Quat {
        let ([Some(thigh), _, Some(foot), _], Some(left)) = (self.body.legs[side], self.left()) else {
            return Quat::IDENTITY;
        };
        let leg = self.position(thigh) - self.position(foot);
        let splay = leg.dot(left).atan2(leg.dot(self.up));
        Quat::from_axis_angle(left.cross(self.up), if splay.abs() > SPLAY_DEGREES.to_radians() { splay } else { 0.0 })
    }

    fn height(&self, bone: usize) -> f32 {
        self.position(bone).dot(self.up)
    }

    fn lowest_foot(&self) -> f32 {
        let joints = self.body.legs.iter().flat_map(|leg| &leg[2..]).flatten();
        joints.map(|&bone| self.height(bone)).fold(f32::INFINITY, f32::min)
    }

    /// Where every bone of a rest pose points along one axis, the legs lie beside the spine.
    fn is_folded(&self) -> bool {
        let spine = self.body.hips.zip(self.body.chest).map(|(hips, chest)| self.position(chest) - self.position(hips));
        let folded = |spine: Vec3, [thigh, _, foot, _]: [Option<usize>; 4]| {
            Some((self.position(foot?) - self.position(thigh?)).normalize().dot(spine.normalize()) > 0.7)
        };
        spine.is_some_and(|spine| self.body.legs.iter().any(|&leg| folded(spine, leg) == Some(true)))
    }
}

pub(super) fn position(matrix: &Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// Negating a mirroring matrix leaves a rotation, and changes nothing in how it carries a turn from space to space.
fn frame(matrix: &Mat4) -> Quat {
    let axes = Mat3A::from_mat4(*matrix);
    let sign = matrix.as_dmat4().determinant().signum() as f32;
    Transform::from_affine(Affine3A { matrix3: axes * sign, ..Affine3A::IDENTITY }).rotation
}

/// Returns the direction up the legs or, without them, up the trunk.
fn rise(body: &Body, matrices: &[Mat4]) -> Option<Vec3> {
    let from = |low: Option<usize>, high: Option<usize>| Some(position(&matrices[high?]) - position(&matrices[low?]));
    let legs: Vec3 = body.legs.iter().filter_map(|&[thigh, shin, foot, _]| from(foot.or(shin), thigh)).sum();
    legs.try_normalize().or_else(|| from(body.hips, body.head.or(body.chest))?.try_normalize())
}
