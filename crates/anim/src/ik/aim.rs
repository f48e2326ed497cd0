use bunraku_math::glam::{Quat, Vec3, Vec3A};

use super::{check_chain, check_point};
use crate::error::checked_weight;
use crate::pose::turn::{scale_turn, turn_between};
use crate::{Error, Pose, Skeleton};

/// A target nearer to a joint than this share of their coordinates is on it, as far as `f32` can tell.
const ROUNDING: f32 = 1e-6;

/// Turns a chain of bones, such as a spine, a neck and a head, so that the last one points at a target.
///
/// ```
/// use bunraku_anim::{AimIk, Bone, Pose, Skeleton, Transform, glam::Vec3};
///
/// let bone = |name, parent| Bone::new(name, parent, Transform::from_translation(Vec3::Y));
/// let skeleton = Skeleton::new([bone("Neck", None), bone("Head", Some(0))])?;
/// let look = AimIk::new(&skeleton, &[(0, 1.0), (1, 2.0)], Vec3::Z)?;
///
/// let (mut pose, target) = (Pose::new(&skeleton), Vec3::new(5.0, 2.0, 0.0));
/// look.solve(&mut pose, target, 1.0)?;
/// let seen = pose.to_model_matrices()[1].inverse().transform_point3(target);
/// assert!(seen.normalize().distance(Vec3::Z) < 1e-5);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AimIk {
    skeleton: Skeleton,
    /// Each bone with its share; the shares add up to 1.
    chain: Box<[(usize, f64)]>,
    tip: usize,
    forward: Vec3,
    origin: Vec3,
}

impl AimIk {
    /// Returns a solver for bones from the top down, each with its share of the turn in any unit. `forward` is the
    /// direction to aim, in the last bone's own space.
    ///
    /// # Errors
    ///
    /// If a bone does not exist or does not lie below the one before it, a share is negative or none is positive,
    /// `forward` is zero, or a number is not finite.
    pub fn new(skeleton: &Skeleton, chain: &[(usize, f32)], forward: Vec3) -> Result<Self, Error> {
        let bones: Vec<usize> = chain.iter().map(|&(bone, _)| bone).collect();
        check_chain(skeleton, &bones)?;
        let total: f64 = chain.iter().map(|&(_, share)| f64::from(share)).sum();
        if !(total > 0.0 && total.is_finite()) || chain.iter().any(|&(_, share)| share < 0.0) {
            return Err(Error::Invalid("the shares of a chain must be finite and not negative, and one positive"));
        }
        let forward = forward.try_normalize().ok_or(Error::Invalid("the direction to aim is zero or not finite"))?;
        let chain = chain.iter().filter(|link| link.1 > 0.0).map(|&(bone, share)| (bone, f64::from(share) / total));
        let tip = bones[bones.len() - 1];
        Ok(Self { skeleton: skeleton.clone(), chain: chain.collect(), tip, forward, origin: Vec3::ZERO })
    }

    /// Aims from a point in the last bone's own space, such as an eye or a muzzle, and not from its joint.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn with_origin(self, origin: Vec3) -> Result<Self, Error> {
        check_point("the origin", origin)?;
        Ok(Self { origin, ..self })
    }

    /// Aims at a point in model space. The weight, from 0 to 1, is the part of the turn that is made.
    ///
    /// Each bone turns the shortest way. One that has the target on its joint stays as it is.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the target or the weight is not finite.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        check_point("the target", target)?;
        let (weight, mut left) = (f64::from(checked_weight(weight)?), 1.0);
        if weight == 0.0 {
            return Ok(());
        }
        for &(bone, share) in &self.chain {
            // Each bone takes its share of the whole out of what those above it have left.
            if let Some(turn) = self.whole_turn(pose, bone, target) {
                pose.turn_bone(bone, scale_turn(turn, (weight * share / left).abs() as f32));
            }
            left -= weight * share;
        }
        Ok(())
    }

    /// Returns the turn, in its parent's space, with which one bone alone would aim the line of sight.
    fn whole_turn(&self, pose: &mut Pose, bone: usize, target: Vec3) -> Option<Quat> {
        let (sight, joint) = (pose.own_space(self.tip).matrix, pose.own_space(bone).origin());
        let to_parent = pose.parent_space(bone).matrix.matrix3.try_inverse()?;
        let target = to_parent * (Vec3A::from(target) - joint);
        let origin = to_parent * (sight.transform_point3a(self.origin.into()) - joint);
        let forward = (to_parent * sight.transform_vector3a(self.forward.into())).try_normalize()?;

        // The point on the line of sight that is as far from the joint as the target, or else the nearest.
        let beside = origin.reject_from_normalized(forward);
        let point = beside + forward * (target.length_squared() - beside.length_squared()).max(0.0).sqrt();
        let rounding = ROUNDING * ((to_parent * joint).length() + origin.length());
        (target.length() > rounding).then(|| turn_between(point, target))
    }
}
