//! The pose that turns are measured from, and what it shows of a rig's build.

use std::ops::Range;

use bunraku_math::glam::{Affine3A, Mat3A, Mat4, Quat, Vec3};

use crate::humanoid::{Body, Hierarchy, SAME_DIRECTION, line};
use crate::pose::position;
use crate::{Error, Matrices, Motion, Pose, Skeleton, Transform};

/// A left joint this far from the reflection of the right one, as a share of the leg, shows a rig caught in action.
const POSED_ASYMMETRY: f32 = 0.2;

/// A leg splayed by more than this was swung out whole, foot and all, as in CMU's skeletons.
const SPLAY_DEGREES: f32 = 12.0;

/// A rig stands on the ground if its lowest joint is this high, in legs: a sunken toe, up to an ankle on high heels.
const ON_THE_GROUND: Range<f32> = -0.02..0.25;
/// Hips that are nearer than this to the ground, in legs, rest at the origin.
const AT_THE_ORIGIN: f32 = 0.02;

/// Where a rig stands in its reference pose.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    /// On the plane through the origin.
    Ground,
    /// With its hips at the origin, as in most BVH files. Its motions lift it.
    HipsAtOrigin,
    Elsewhere,
    /// In mid-stride or the like, so that the pose tells nothing of how it stands.
    Posed,
}

/// A rig in its reference pose.
pub(crate) struct Reference {
    pub(crate) pose: Pose,
    pub(crate) body: Body,
    pub(crate) matrices: Matrices,
    /// Each bone's axes in model space.
    pub(crate) frames: Vec<Quat>,
    pub(crate) up: Vec3,
}

impl Reference {
    pub(crate) fn new(pose: Pose, body: Body) -> Self {
        let matrices = pose.to_model_matrices();
        let frames = matrices.iter().map(frame).collect();
        let up = body.up(&matrices).map_or(Vec3::Y, nearest_axis);
        Self { pose, body, matrices, frames, up }
    }

    /// Returns a better reference than this rest pose, if the rig does not stand in it as it does in its motion.
    pub(crate) fn corrected_by(self, motion: &Motion, target: &Self) -> Result<Self, Error> {
        let mut pose = self.pose.clone();
        if self.body.is_folded(&self.matrices) && !target.body.is_folded(&target.matrices) {
            motion.sample(0.0, &mut pose)?;
            return Ok(Self::new(pose, self.body));
        }
        if self.up == Vec3::Y || target.up != Vec3::Y {
            return Ok(self);
        }
        // A rig built with z up, whose motion turns it to y up.
        for step in [0.0, 0.5, 1.0] {
            motion.sample(step * motion.length(), &mut pose)?;
            if self.body.up(&pose.to_model_matrices()).is_none_or(|up| up.y < SAME_DIRECTION) {
                return Ok(self);
            }
        }
        self.with_up(Vec3::Y)
    }

    /// Puts each follower by its part as it is at rest. A bind pose leaves out those that have no weights.
    pub(crate) fn with_followers(self, hierarchy: &Hierarchy) -> Self {
        let (rest, bones) = (Pose::new(self.skeleton()).to_model_matrices(), self.skeleton().bones());
        let (mut pose, mut matrices) = (self.pose.clone(), self.matrices.clone());
        for &bone in &hierarchy.order {
            let Some(carrier) = hierarchy.carriers[bone] else { continue };
            if hierarchy.is_follower[bone] {
                matrices[bone] = matrices[carrier] * rest[carrier].inverse() * rest[bone];
            } else if bones[bone].parent == Some(carrier) {
                matrices[bone] = matrices[carrier] * pose.rows.local(bone).to_mat4();
            }
        }
        for bone in (0..bones.len()).filter(|&bone| hierarchy.carriers[bone] != bones[bone].parent) {
            let parent = bones[bone].parent.map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            let scale = pose.rows.local(bone).scale;
            let local = Transform::from_mat4(parent.inverse() * matrices[bone] * Mat4::from_scale(scale.recip()));
            // Under a collapsed parent it stays.
            _ = pose.set_local(bone, Transform { scale, ..local });
        }
        Self::new(pose, self.body)
    }

    /// Turns the whole rig about the origin, the shortest way.
    pub(crate) fn with_up(self, up: Vec3) -> Result<Self, Error> {
        let up = up.try_normalize().ok_or(Error::Invalid("the up direction is zero or not finite"))?;
        let (turn, mut pose) = (Transform::from_rotation(Quat::from_rotation_arc(self.up, up)), self.pose.clone());
        for root in (0..self.frames.len()).filter(|&bone| self.skeleton().bones()[bone].parent.is_none()) {
            pose.set_local(root, turn * self.pose.rows.local(root))?;
        }
        Ok(Self::new(pose, self.body))
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.pose.skeleton()
    }

    pub(crate) fn position(&self, bone: usize) -> Vec3 {
        position(&self.matrices[bone])
    }

    pub(crate) fn parent_frame(&self, bone: usize) -> Quat {
        self.skeleton().bones()[bone].parent.map_or(Quat::IDENTITY, |parent| self.frames[parent])
    }

    /// Takes a vector in the space of the bone's parent to model space.
    pub(crate) fn parent_axes(&self, bone: usize) -> Mat3A {
        self.skeleton().bones()[bone].parent.map_or(Mat3A::IDENTITY, |parent| Mat3A::from_mat4(self.matrices[parent]))
    }

    /// Returns the vector from one bone to another, if both were found.
    pub(crate) fn line(&self, from: Option<usize>, to: Option<usize>) -> Option<Vec3> {
        line(&self.matrices, from, to)
    }

    /// Returns the lines from the right shoulder to the left, and from the right hip to the left.
    pub(crate) fn girdles(&self) -> [Option<Vec3>; 2] {
        let [left_arm, right_arm, left_leg, right_leg] = self.body.limbs();
        [self.line(right_arm, left_arm), self.line(right_leg, left_leg)]
    }

    /// Returns the horizontal direction to the body's left.
    pub(crate) fn left(&self) -> Option<Vec3> {
        self.girdles().into_iter().flatten().sum::<Vec3>().reject_from_normalized(self.up).try_normalize()
    }

    /// Returns the mean length from hip to ankle along the bones, which does not depend on how the legs are held.
    pub(crate) fn leg_length(&self) -> Option<f32> {
        let length = |[thigh, shin, foot, _]: [Option<usize>; 4]| {
            let [hip, knee, ankle] = [thigh?, shin?, foot?].map(|bone| self.position(bone));
            Some(hip.distance(knee) + knee.distance(ankle))
        };
        Some((length(self.body.legs[0])? + length(self.body.legs[1])?) / 2.0).filter(|length| length.is_normal())
    }

    pub(crate) fn ankle_height(&self) -> f32 {
        self.body.legs.iter().filter_map(|leg| leg[2]).map(|foot| self.height(foot) / 2.0).sum()
    }

    /// Returns the joints that each foot stands on, with their heights when it does.
    pub(crate) fn soles(&self) -> [Vec<(usize, f32)>; 2] {
        let (footing, lowest) = (self.footing(), self.lowest_foot());
        let standing = |bone: usize| match footing {
            Footing::Ground | Footing::Elsewhere => self.height(bone),
            Footing::HipsAtOrigin => self.height(bone) - lowest,
            Footing::Posed => 0.0,
        };
        self.body.legs.map(|[_, _, foot, _]| {
            let joints = foot.into_iter().flat_map(|foot| self.skeleton().children(foot).chain([foot]));
            joints.map(|bone| (bone, standing(bone))).collect()
        })
    }

    pub(crate) fn footing(&self) -> Footing {
        let leg = self.leg_length().unwrap_or(1.0);
        if self.asymmetry() > POSED_ASYMMETRY * leg {
            Footing::Posed
        } else if ON_THE_GROUND.contains(&(self.lowest_foot() / leg)) {
            Footing::Ground
        } else if self.body.hips.is_some_and(|hips| self.height(hips).abs() < AT_THE_ORIGIN * leg) {
            Footing::HipsAtOrigin
        } else {
            Footing::Elsewhere
        }
    }

    /// Returns the turn that lays a foot flat.
    pub(crate) fn foot_levelling(&self, side: usize) -> Quat {
        let ([Some(thigh), _, Some(foot), _], Some(left)) = (self.body.legs[side], self.left()) else {
            return Quat::IDENTITY;
        };
        let leg = self.position(thigh) - self.position(foot);
        let splay = leg.dot(left).atan2(leg.dot(self.up));
        Quat::from_axis_angle(left.cross(self.up), if splay.abs() > SPLAY_DEGREES.to_radians() { splay } else { 0.0 })
    }

    /// Returns the farthest that a knee or an ankle is from the reflection of its partner.
    fn asymmetry(&self) -> f32 {
        let [left, right] = self.body.legs;
        let gap = |joint: usize| {
            let from_hip = |leg: [Option<usize>; 4]| self.line(leg[0], leg[joint]);
            Some(from_hip(left)?.reflect(self.left()?).distance(from_hip(right)?))
        };
        [1, 2].into_iter().filter_map(gap).fold(0.0, f32::max)
    }

    fn height(&self, bone: usize) -> f32 {
        self.position(bone).dot(self.up)
    }

    fn lowest_foot(&self) -> f32 {
        let joints = self.body.legs.iter().flat_map(|leg| &leg[2..]).flatten();
        joints.map(|&bone| self.height(bone)).fold(f32::INFINITY, f32::min)
    }
}

pub(crate) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// Negating a mirroring matrix leaves a rotation, and changes nothing in how it carries a turn from space to space.
fn frame(matrix: &Mat4) -> Quat {
    let axes = Mat3A::from_mat4(*matrix);
    let sign = matrix.as_dmat4().determinant().signum() as f32;
    Transform::from_affine(Affine3A { matrix3: axes * sign, ..Affine3A::IDENTITY }).rotation
}
