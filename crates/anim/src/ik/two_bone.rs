use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use super::check_point;
use super::limb::{Limb, Solution};
use crate::error::{check_finite, checked_weight};
use crate::pose::turn::scale_turn;
use crate::rows::checked_transform;
use crate::{Error, Pose, Skeleton};

/// Bends an arm or a leg so that its end reaches a point.
///
/// Only the first two bones turn. Other bones may lie between the three, and any may be scaled.
///
/// ```
/// use bunraku_anim::{Bone, Pose, Skeleton, Transform, TwoBoneIk, glam::Vec3};
///
/// let bone = |name, parent, x| Bone::new(name, parent, Transform::from_translation(Vec3::X * x));
/// let skeleton = Skeleton::new([bone("Arm", None, 0.0), bone("Elbow", Some(0), 1.0), bone("Hand", Some(1), 1.0)])?;
/// let arm = TwoBoneIk::new(&skeleton, [0, 1, 2])?;
///
/// let (mut pose, target) = (Pose::new(&skeleton), Vec3::new(1.0, 0.0, 1.0));
/// arm.solve(&mut pose, target, Some(Vec3::NEG_Y), 1.0)?;
/// assert!(pose.to_model_matrices()[2].w_axis.truncate().distance(target) < 1e-5);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("inverse kinematics", "pole vector"))]
pub struct TwoBoneIk {
    skeleton: Skeleton,
    limb: Limb,
    softening: f32,
}

impl TwoBoneIk {
    /// Returns a solver for a shoulder, an elbow and a wrist, or a hip, a knee and an ankle.
    ///
    /// # Errors
    ///
    /// If a bone does not exist, or does not lie below the one before it.
    pub fn new(skeleton: &Skeleton, bones: [usize; 3]) -> Result<Self, Error> {
        Ok(Self { skeleton: skeleton.clone(), limb: Limb::new(&mut Pose::new(skeleton), bones)?, softening: 0.0 })
    }

    /// Says which way the middle joint comes out as it bends, in model space in the rest pose: forwards for a knee,
    /// and backwards for an elbow. A limb that is bent at rest shows that by itself.
    ///
    /// A limb that the pose overstretches by up to 35° is bent to this side.
    ///
    /// # Errors
    ///
    /// If the direction is zero, not finite, or along the limb.
    pub fn with_bend_direction(mut self, direction: Vec3) -> Result<Self, Error> {
        let side = self.limb.side_for(&mut Pose::new(&self.skeleton), direction.into());
        let side = side.ok_or(Error::Invalid("the direction to bend is zero, not finite, or along the limb"))?;
        self.limb.set_side(side);
        Ok(self)
    }

    /// Lets the end fall behind the target over the last part of the limb's length, so that the joint does not snap
    /// straight. The part is clamped between 0, the default, and 1; 0.03 is usual.
    ///
    /// # Errors
    ///
    /// If the part is not finite.
    pub fn with_softening(self, part: f32) -> Result<Self, Error> {
        check_finite("the softening", part)?;
        Ok(Self { softening: part.clamp(0.0, 1.0), ..self })
    }

    /// Brings the end to `target`, or as near as it goes. The middle joint points toward `pole`; without one, the
    /// limb swings as little as it can. Both points are in model space.
    ///
    /// The weight, from 0 to 1, is the part of each turn that is made. A limb of no length is left as it is.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or a point or the weight is not finite.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, pole: Option<Vec3>, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        check_point("the target", target)?;
        pole.map_or(Ok(()), |pole| check_point("the pole", pole))?;
        let weight = checked_weight(weight)?;
        if weight > 0.0
            && let Some(Solution { turns, .. }) =
                self.limb.solve(pose, target.into(), pole.map(Into::into), self.softening)
        {
            pose.turn_in_model(self.limb.bones[1], scale_turn(turns[1], weight));
            pose.turn_in_model(self.limb.bones[0], scale_turn(turns[0], weight));
        }
        Ok(())
    }

    /// As [`solve`](Self::solve), and gives the last bone a rotation in model space, as for a hand on a grip.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve), and if the rotation is zero or not finite.
    pub fn solve_with_rotation(
        &self,
        pose: &mut Pose,
        target: Vec3,
        rotation: Quat,
        pole: Option<Vec3>,
        weight: f32,
    ) -> Result<(), Error> {
        let rotation = checked_transform(Transform::from_rotation(rotation))?.rotation;
        self.skeleton.check_matches(pose.skeleton())?;
        let ([upper, middle, end], weight) = (self.limb.bones, checked_weight(weight)?);
        let before = [upper, middle, end].map(|bone| (bone, pose.rows.rotation(bone)));
        self.solve(pose, target, pole, weight.ceil())?;
        if weight == 0.0 {
            return Ok(());
        }
        pose.set_model_rotation(end, rotation)?;
        // Fading the whole solution, joint by joint, keeps the wrist from taking another way round as the arm moves.
        if weight < 1.0 {
            for (bone, before) in before {
                pose.rotate_bone(bone, before.slerp(pose.rows.rotation(bone), weight));
            }
        }
        Ok(())
    }
}
