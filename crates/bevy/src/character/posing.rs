//! Changing a pose after it is played, in world space and with Bevy's types.

use bevy::prelude::*;
use bunraku_anim::{
    self as anim, AimIk, ChainIk, Error, FootPlanter, Ground, LookAt, Pose, SpringBones, TwoBoneIk, glam,
};

use crate::convert::Convert;

/// A character's pose in this frame, which [`Character::adjust`](crate::Character::adjust) lends.
///
/// Points are in world space, and a weight from 0 to 1 fades a solver. Each solver fails if it is of another skeleton,
/// or is given what is not finite.
#[derive(Debug)]
pub struct Posing<'a> {
    pub(super) pose: &'a mut Pose,
    pub(super) world_from_model: Transform,
    pub(super) seconds: f64,
}

#[expect(clippy::missing_errors_doc, reason = "the type says when they fail")]
impl Posing<'_> {
    /// Stands the feet on slopes and stairs. `ground` gives the point and the normal of the ground under or over a point.
    #[doc(alias = "foot IK")]
    pub fn plant(
        &mut self,
        feet: &mut FootPlanter,
        mut ground: impl FnMut(Vec3) -> Option<(Vec3, Vec3)>,
    ) -> Result<(), Error> {
        feet.plant(self.pose, self.placement(), self.seconds, |point| {
            let (hit, normal) = ground(Vec3::from_bunraku(point))?;
            Some(Ground::new(hit.y, normal.to_bunraku()))
        })
    }

    /// Bends a spine or a tail to a point.
    #[doc(alias = "chain IK")]
    pub fn bend(&mut self, chain: &mut ChainIk, target: Vec3, weight: f32) -> Result<(), Error> {
        let target = self.in_model_space(target);
        chain.solve(self.pose, target, self.seconds, weight)
    }

    /// Turns the head to a point, or back to the pose.
    #[doc(alias = "look_at")]
    pub fn look(&mut self, head: &mut LookAt, target: Option<Vec3>, weight: f32) -> Result<(), Error> {
        let target = target.map(|target| self.in_model_space(target));
        head.solve(self.pose, target, self.seconds, weight)
    }

    /// Points a gun or a turret at a point.
    pub fn aim(&mut self, aim: &AimIk, target: Vec3, weight: f32) -> Result<(), Error> {
        let target = self.in_model_space(target);
        aim.solve(self.pose, target, weight)
    }

    /// Puts a hand or a foot on a point, with the elbow or the knee toward `pole`.
    #[doc(alias = "two-bone IK")]
    pub fn reach(&mut self, limb: &TwoBoneIk, target: Vec3, pole: Option<Vec3>, weight: f32) -> Result<(), Error> {
        let (target, pole) = (self.in_model_space(target), pole.map(|pole| self.in_model_space(pole)));
        limb.solve(self.pose, target, pole, weight)
    }

    /// Swings hair, tails and capes.
    #[doc(alias = "spring bones")]
    pub fn swing(&mut self, springs: &mut SpringBones) -> Result<(), Error> {
        springs.update(self.pose, self.placement(), self.seconds)
    }

    /// Returns where a bone is in the world, or `None` if there is no such bone.
    pub fn world_transform(&mut self, bone: usize) -> Option<Transform> {
        Some(self.world_from_model * Transform::from_bunraku(self.pose.model_transform(bone)?))
    }

    /// Returns a bone's transform in its parent, or `None` if there is no such bone.
    pub fn local(&self, bone: usize) -> Option<Transform> {
        self.pose.local(bone).map(Transform::from_bunraku)
    }

    /// Sets a bone's transform in its parent.
    pub fn set_local(&mut self, bone: usize, local: Transform) -> Result<(), Error> {
        self.pose.set_local(bone, local.to_bunraku())
    }

    /// Returns the pose itself, for its float channels, such as morph weights, and for other solvers.
    pub fn pose_mut(&mut self) -> &mut Pose {
        self.pose
    }

    fn placement(&self) -> anim::Transform {
        self.world_from_model.to_bunraku()
    }

    fn in_model_space(&self, point: Vec3) -> glam::Vec3 {
        let Transform { translation, rotation, scale } = self.world_from_model;
        (rotation.inverse() * (point - translation) / scale).to_bunraku()
    }
}
