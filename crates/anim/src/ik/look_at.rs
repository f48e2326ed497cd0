//! The direction to the target is measured as a yaw and a pitch from where the pose looks. Those two angles are
//! limited, damped and shared among the joints. A head that turns by them never rolls or folds over, as it does by the
//! shortest turn to a point behind it.

use std::f32::consts::PI;

use bunraku_math::glam::{Quat, Vec2, Vec3, Vec3A};

use super::damping::Damped;
use super::{check_chain, check_point};
use crate::error::{check_step, checked_weight};
use crate::{Error, Pose, Skeleton};

/// Within this of straight behind, 30°, the turn fades out, so that the head crosses to its other side without a jump.
const BEHIND: f32 = PI / 6.0;
/// Likewise the yaw, within this sine of straight up or down, where it has no meaning.
const OVERHEAD: f32 = 0.17;
/// Turning moves the eye, and so the direction to the target. The angles are found again until they change by under
/// this.
const SETTLED: f32 = 2e-4;
const MAX_PASSES: usize = 12;
/// Directions whose angle has a smaller sine than this are in line.
const IN_LINE: f32 = 1e-3;
/// A turn is fully shared among the joints when fewer radians than this are left, which is rounding.
const LEFT_OVER: f32 = 1e-6;

/// One joint of a [`LookAt`]. The limits are on the turn that is added to the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct LookJoint {
    /// The bone that turns.
    pub bone: usize,
    /// Its part of the turn, in any unit. What a joint at its limit cannot take goes to the others.
    #[doc(alias = "weight")]
    pub share: f32,
    /// The most that it turns to either side.
    pub yaw_degrees: f32,
    /// The most that it turns up.
    pub up_degrees: f32,
    /// The most that it turns down.
    pub down_degrees: f32,
}

impl LookJoint {
    /// Returns a joint that turns as far up as down.
    pub fn new(bone: usize, share: f32, yaw_degrees: f32, pitch_degrees: f32) -> Self {
        Self { bone, share, yaw_degrees, up_degrees: pitch_degrees, down_degrees: pitch_degrees }
    }
}

/// Turns a spine, a neck and a head toward a target, upright, within limits and with damping.
///
/// It remembers where it looked, so each character needs its own.
///
/// ```
/// use bunraku_anim::{Bone, LookAt, LookJoint, Pose, Skeleton, Transform, glam::Vec3};
///
/// let bone = |name, parent| Bone::new(name, parent, Transform::from_translation(Vec3::Y));
/// let skeleton = Skeleton::new([bone("Neck", None), bone("Head", Some(0))])?;
/// let joints = [LookJoint::new(0, 1.0, 20.0, 20.0), LookJoint::new(1, 2.0, 40.0, 30.0)];
/// let mut look = LookAt::new(&skeleton, &joints, Vec3::Z, Vec3::Y)?;
///
/// let mut pose = Pose::new(&skeleton);
/// look.solve(&mut pose, Some(Vec3::new(5.0, 2.0, 0.0)), 1.0 / 60.0, 1.0)?;
/// let sight = pose.to_model_matrices()[1].transform_vector3(Vec3::Z);
/// assert!((sight.angle_between(Vec3::Z).to_degrees() - 60.0).abs() < 0.01);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "HeadTracking")]
pub struct LookAt {
    skeleton: Skeleton,
    joints: Box<[Joint]>,
    head: usize,
    /// In the head's own space.
    forward: Vec3A,
    up: Vec3A,
    origin: Vec3A,
    lag: f32,
    /// The yaw and the pitch of the whole chain.
    angles: [Damped; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    bone: usize,
    share: f32,
    /// The least and the most yaw and pitch.
    limits: [Vec2; 2],
    /// For one call: where it is before the turn, and its part of the angles.
    position: Vec3A,
    angles: Vec2,
}

/// The head's directions and its eye in model space, before the turn.
struct Sight {
    forward: Vec3A,
    up: Vec3A,
    left: Vec3A,
    eye: Vec3A,
}

impl Sight {
    fn turn(&self, angles: Vec2) -> Quat {
        Quat::from_axis_angle(self.up.into(), angles.x) * Quat::from_axis_angle(self.left.into(), -angles.y)
    }
}

impl LookAt {
    /// Returns a solver for joints from the top down. `forward` and `up` are in the last bone's own space.
    ///
    /// # Errors
    ///
    /// If a bone does not exist or does not lie below the one before it, a share is negative or none is positive, a
    /// limit is not from 0 to 180, the directions are zero or in line, or a number is not finite.
    pub fn new(skeleton: &Skeleton, joints: &[LookJoint], forward: Vec3, up: Vec3) -> Result<Self, Error> {
        let bones: Vec<usize> = joints.iter().map(|joint| joint.bone).collect();
        check_chain(skeleton, &bones)?;
        let total: f32 = joints.iter().map(|joint| joint.share).sum();
        if !(total > 0.0 && total.is_finite()) || joints.iter().any(|joint| joint.share < 0.0) {
            return Err(Error::Invalid("the shares of a chain must be finite and not negative, and one positive"));
        }
        let mut limits = joints.iter().flat_map(|joint| [joint.yaw_degrees, joint.up_degrees, joint.down_degrees]);
        if !limits.all(|limit| (0.0..=180.0).contains(&limit)) {
            return Err(Error::Invalid("a joint's limits must be from 0 to 180 degrees"));
        }
        let (forward, up) = (Vec3A::from(forward).normalize_or_zero(), Vec3A::from(up).normalize_or_zero());
        if forward.cross(up).length() < IN_LINE {
            return Err(Error::Invalid("forward and up must be finite, not zero, and not in line"));
        }
        let joint = |joint: &LookJoint| {
            let limits =
                [-Vec2::new(joint.yaw_degrees, joint.down_degrees), Vec2::new(joint.yaw_degrees, joint.up_degrees)];
            let limits = limits.map(|degrees| degrees.map(f32::to_radians));
            Joint { bone: joint.bone, share: joint.share / total, limits, ..Joint::default() }
        };
        Ok(Self {
            skeleton: skeleton.clone(),
            joints: joints.iter().map(joint).filter(|joint| joint.share > 0.0).collect(),
            head: bones[bones.len() - 1],
            forward,
            up,
            origin: Vec3A::ZERO,
            lag: 0.0,
            angles: Default::default(),
        })
    }

    /// Looks from a point in the last bone's own space, such as between the eyes, and not from its joint.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn with_origin(self, origin: Vec3) -> Result<Self, Error> {
        check_point("the origin", origin)?;
        // Any point of the line of sight will do, and the one nearest to the joint moves least.
        Ok(Self { origin: Vec3A::from(origin).reject_from_normalized(self.forward), ..self })
    }

    /// Sets the seconds by which the look trails a moving target, at first 0. After a jump of the target, nine tenths
    /// of the turn take twice as long.
    ///
    /// # Errors
    ///
    /// If the time is negative or not finite.
    pub fn with_damping(self, seconds: f32) -> Result<Self, Error> {
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return Err(Error::Invalid("the damping must be finite and not negative"));
        }
        Ok(Self { lag: seconds, ..self })
    }

    /// Forgets where it looked. A damped look starts again from that of the pose.
    pub fn reset(&mut self) {
        self.angles = Default::default();
    }

    /// Turns a freshly made pose toward a point in model space, or with `None` lets the look return to the pose's own.
    /// Call it once a frame, with that frame's step in seconds. The weight, from 0 to 1, is the part of the turn that
    /// is made.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, the target or the weight is not finite, or the step is negative or not
    /// finite.
    pub fn solve(&mut self, pose: &mut Pose, target: Option<Vec3>, seconds: f64, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        target.map_or(Ok(()), |target| check_point("the target", target))?;
        check_step(seconds)?;
        let weight = checked_weight(weight)?;
        let Some(sight) = self.sight(pose) else { return Ok(()) };

        let goal = target.map_or(Vec2::ZERO, |target| self.angles_for(&sight, target.into()));
        self.angles = [0, 1].map(|axis| self.angles[axis].follow(goal[axis], self.lag, seconds as f32));
        if weight == 0.0 {
            return Ok(());
        }
        self.distribute(Vec2::from(self.angles.map(|angle| angle.value)));
        // From the head down, so that each bone is read before any above it has changed.
        let mut angles = self.joints.iter().map(|joint| joint.angles).sum::<Vec2>() * weight;
        let mut turn = sight.turn(angles);
        for joint in self.joints.iter().rev() {
            angles -= joint.angles * weight;
            let above = sight.turn(angles);
            pose.turn_in_model(joint.bone, above.conjugate() * turn);
            turn = above;
        }
        Ok(())
    }

    fn sight(&mut self, pose: &mut Pose) -> Option<Sight> {
        let head = pose.own_space(self.head).matrix;
        for joint in &mut self.joints {
            joint.position = pose.own_space(joint.bone).origin();
        }
        let forward = (head.matrix3 * self.forward).try_normalize()?;
        let left = (head.matrix3 * self.up).cross(forward).try_normalize()?;
        Some(Sight { forward, up: forward.cross(left), left, eye: head.transform_point3a(self.origin) })
    }

    /// Returns the yaw and the pitch, within the limits, that look at the target.
    fn angles_for(&mut self, sight: &Sight, target: Vec3A) -> Vec2 {
        let [least, most] = [0, 1].map(|end| self.joints.iter().map(|joint| joint.limits[end]).sum::<Vec2>());
        let (mut angles, mut eye) = (Vec2::ZERO, sight.eye);
        for _ in 0..MAX_PASSES {
            let Some(vector) = (target - eye).try_normalize() else { break };
            let horizontal = Vec2::new(vector.dot(sight.forward), vector.dot(sight.left));
            let (yaw, pitch) = (horizontal.to_angle(), vector.dot(sight.up).atan2(horizontal.length()));
            let behind = BEHIND.min(PI - most.x);
            let in_front = if behind > 0.0 { ((PI - yaw.abs()) / behind).clamp(0.0, 1.0) } else { 1.0 };
            let off_vertical = (horizontal.length() / OVERHEAD).min(1.0);
            let fades = Vec2::new(in_front * off_vertical, 1.0 - (1.0 - in_front) * off_vertical);

            let before = std::mem::replace(&mut angles, Vec2::new(yaw, pitch).clamp(least, most) * fades);
            if angles.abs_diff_eq(before, SETTLED) {
                break;
            }
            self.distribute(angles);
            eye = self.turned_eye(sight);
        }
        angles
    }

    fn turned_eye(&self, sight: &Sight) -> Vec3A {
        let ends = self.joints.iter().skip(1).map(|joint| joint.position).chain([sight.eye]);
        let (mut angles, mut eye) = (Vec2::ZERO, self.joints[0].position);
        for (joint, end) in self.joints.iter().zip(ends) {
            angles += joint.angles;
            eye += sight.turn(angles) * (end - joint.position);
        }
        eye
    }

    /// Gives each joint its share, and shares again what those at their limits leave.
    fn distribute(&mut self, angles: Vec2) {
        for axis in 0..2 {
            let (size, end) = (angles[axis].abs(), usize::from(angles[axis] > 0.0));
            let limit = |joint: &Joint| joint.limits[end][axis].abs();
            let mut each = size;
            for _ in 0..self.joints.len() {
                let taken: f32 = self.joints.iter().map(|joint| limit(joint).min(joint.share * each)).sum();
                let has_room = self.joints.iter().filter(|joint| joint.share * each < limit(joint));
                let shares: f32 = has_room.map(|joint| joint.share).sum();
                if shares == 0.0 || size - taken < LEFT_OVER {
                    break;
                }
                each += (size - taken) / shares;
            }
            for joint in &mut self.joints {
                joint.angles[axis] = limit(joint).min(joint.share * each).copysign(angles[axis]);
            }
        }
    }
}

impl Clone for LookAt {
    fn clone(&self) -> Self {
        Self { skeleton: self.skeleton.clone(), joints: self.joints.clone(), ..*self }
    }

    /// Allocates nothing if both have as many joints.
    fn clone_from(&mut self, source: &Self) {
        let mut joints = std::mem::take(&mut self.joints);
        joints.clone_from(&source.joints);
        *self = Self { skeleton: source.skeleton.clone(), joints, ..*source };
    }
}
