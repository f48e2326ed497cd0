use bunraku_math::glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3};

use super::bend::Bend;
use super::space::{invert, lift, turn_bone};
use super::{check_chain, check_point, scale_turn, turn_between};
use crate::error::{check_finite, checked_weight};
use crate::{Error, Pose, Skeleton};

// Sines of the angle at the middle joint.
/// Below this a limb is straight, and does not tell which way it bends.
const STRAIGHT: f64 = 0.01;
/// Above this a rest pose is bent on purpose.
const BENT_AT_REST: f64 = 0.03;
/// Up to this a limb that bends the wrong way is only overstretched.
const OVERSTRETCHED: f64 = 0.1;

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
pub struct TwoBoneIk {
    skeleton: Skeleton,
    pub(super) bones: [usize; 3],
    softening: f32,
    /// The way in which the end leaves the straight line, in the space of the middle bone's parent, if it is known.
    natural_bend: Option<DVec3>,
}

/// A limb as it is posed.
struct Limb {
    /// From the space of the middle bone's parent to the upper bone's, scaled but not yet turned.
    to_upper: DMat3,
    /// From the first joint to the second, in that last space.
    upper: DVec3,
    /// In the space of the middle bone's parent: the direction that continues the upper bone, and the way to the end.
    straight: DVec3,
    lower: DVec3,
}

impl TwoBoneIk {
    /// Returns a solver for a shoulder, an elbow and a wrist, or a hip, a knee and an ankle.
    ///
    /// # Errors
    ///
    /// If a bone does not exist, or does not lie below the one before it.
    pub fn new(skeleton: &Skeleton, bones: [usize; 3]) -> Result<Self, Error> {
        check_chain(skeleton, &bones)?;
        let bent = Limb::new(&Pose::new(skeleton), bones).map(|limb| limb.sideways());
        let natural_bend = bent.filter(|sideways| sideways.length() > BENT_AT_REST);
        Ok(Self { skeleton: skeleton.clone(), bones, softening: 0.0, natural_bend })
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
        let weight = f64::from(checked_weight(weight)?);
        if weight > 0.0
            && let Some(turns) = self.turns(pose, target, pole)
        {
            self.bones.iter().zip(turns).for_each(|(&bone, turn)| turn_bone(pose, bone, scale_turn(turn, weight)));
        }
        Ok(())
    }

    /// Tells a limb that is straight at rest which way its middle joint comes out, in model space.
    pub(super) fn point_joint(&mut self, rest: &Pose, direction: Vec3) {
        let to_local = invert(lift(rest, self.bones[1], None));
        self.natural_bend = self.natural_bend.or(to_local.map(|local| local.transform_vector3(-direction.as_dvec3())));
    }

    /// Returns the turns of the upper and the middle bone, each in its parent's space.
    fn turns(&self, pose: &Pose, target: Vec3, pole: Option<Vec3>) -> Option<[DQuat; 2]> {
        let limb = Limb::new(pose, self.bones)?;
        let to_parent = invert(lift(pose, self.bones[0], None))?;
        let (joint, rotation) = (pose.rows.translation(self.bones[0]), pose.rows.rotation(self.bones[0]).as_dquat());
        let from_joint = |point: Vec3| to_parent.transform_point3(point.as_dvec3()) - joint.as_dvec3();
        let (target, pole) = (from_joint(target), pole.map(from_joint));

        let away_from_pole = pole.and_then(|pole| Some(limb.to_upper.try_inverse()? * (rotation.inverse() * -pole)));
        let (across, level) = limb.hinge(self.natural_bend, away_from_pole);
        let reach = limb.to_upper * limb.lower.length();
        let bend = Bend { upper: limb.upper, straight: reach * limb.straight, across: reach * across };
        let angle = bend.angle_for(self.soften(target.length(), bend.length()));
        let lower = level * limb.lower;
        let present = DVec2::new(lower.dot(limb.straight), lower.dot(across));
        let middle = DQuat::from_axis_angle(limb.straight.cross(across), present.angle_to(angle)) * level;

        // A limb that is folded flat, or a target on the joint, gives no direction to swing from or to.
        let (end, least) = (rotation * bend.end(angle), 1e-7 * bend.length());
        let has_direction = end.length() > least && target.length() > least;
        let mut upper = if has_direction { turn_between(end, target) } else { DQuat::IDENTITY };
        if let Some(pole) = pole.filter(|_| has_direction) {
            let axis = target.normalize();
            let joint_side = axis.cross(upper * rotation * bend.straight.cross(bend.across));
            upper = twist(axis, joint_side, pole) * upper;
        }
        Some([upper, middle])
    }

    /// Past the soft part's start, the distance nears the length but never reaches it.
    fn soften(&self, distance: f64, length: f64) -> f64 {
        let soft = f64::from(self.softening) * length;
        let beyond = distance - (length - soft);
        if soft > 0.0 && beyond > 0.0 { length - soft * (-beyond / soft).exp() } else { distance }
    }
}

impl Limb {
    fn new(pose: &Pose, [upper, middle, end]: [usize; 3]) -> Option<Self> {
        let rows = &pose.rows;
        let to_upper = DAffine3::from_scale(rows.scale(upper).as_dvec3()) * lift(pose, middle, Some(upper));
        let upper = to_upper.transform_point3(rows.translation(middle).as_dvec3());
        let end = lift(pose, end, Some(middle)).transform_point3(rows.translation(end).as_dvec3());
        let lower = rows.rotation(middle).as_dquat() * (rows.scale(middle).as_dvec3() * end);
        let straight = (to_upper.matrix3.try_inverse()? * upper).try_normalize()?;
        lower.try_normalize().map(|_| Self { to_upper: to_upper.matrix3, upper, straight, lower })
    }

    /// Returns the part of the lower bone's direction that is off the straight line.
    fn sideways(&self) -> DVec3 {
        self.lower.normalize().reject_from_normalized(self.straight)
    }

    /// Returns the direction in which to bend, and the small turn that first brings the lower bone into that plane.
    fn hinge(&self, natural: Option<DVec3>, fallback: Option<DVec3>) -> (DVec3, DQuat) {
        let sideways = self.sideways();
        let is_backwards = natural.is_some_and(|natural| natural.dot(sideways) < 0.0);
        if sideways.length() > if is_backwards { OVERSTRETCHED } else { STRAIGHT } {
            return (sideways.normalize(), DQuat::IDENTITY);
        }
        let off_line = |way: DVec3| Some(way.try_normalize()?.reject_from_normalized(self.straight));
        let known = [natural, fallback].into_iter().flatten().filter_map(off_line).find(|way| way.length() > 1e-6);
        let across = known.map_or_else(|| self.straight.any_orthonormal_vector(), DVec3::normalize);
        (across, turn_between(self.lower, self.straight * self.lower.dot(self.straight)))
    }
}

/// Returns the turn about `axis` that brings `from`, which is square to it, to the side of `to`.
fn twist(axis: DVec3, from: DVec3, to: DVec3) -> DQuat {
    if to.reject_from_normalized(axis).length() <= 1e-6 * to.length() {
        return DQuat::IDENTITY;
    }
    DQuat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to)))
}
