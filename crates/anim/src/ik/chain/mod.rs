//! IK for a chain of any length.
//!
//! A chain has many solutions for a point, so each frame starts from the last one's. As the target or the pose moves,
//! that start is drawn back towards the pose, and so the chain does not wind itself up; while nothing moves, it is
//! still. Where limits trap it in a local minimum, the solver restarts from random angles, and the chain blends to a
//! better solution at a bounded speed.

mod descent;
mod joint;

use bunraku_math::glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use descent::{Link, TOLERANCE, descend, end_with};
use joint::Joint;
pub use joint::JointLimit;

use super::{check_chain, check_point};
use crate::error::{check_step, checked_weight};
use crate::{Error, Pose, Skeleton};

// Distances are in lengths of the chain.
/// A target that moves this far in a frame has jumped, and the chain starts afresh.
const JUMP: f32 = 0.25;
/// The part of its bend that the chain forgets, for each unit that the target or the pose moves.
const RELAXATION: f32 = 8.0;
/// The joints move no farther than this for each unit that the target or the pose does, and this a second besides.
const MAX_GAIN: f32 = 10.0;
const BLEND_SPEED: f32 = 5.0;
/// A chain that is left this far from the target is in a local minimum, and restarts.
const TRAPPED: f32 = 4.0 * TOLERANCE;
/// The most restarts in a frame that starts afresh. Any other frame has one.
const RESTARTS_AT_ONCE: u32 = 48;
/// The most restarts for a target that stands still.
const MAX_RESTARTS: u32 = 120;
/// Once this many restarts have failed, only one frame in this many tries another while the target moves.
const RESTART_INTERVAL: u32 = 8;
/// Another solution that also falls short is taken only if it is nearer by this.
const MIN_IMPROVEMENT: f32 = 0.05;
/// A target beyond this is brought in to it, which keeps the distance's digits.
const FAR: f32 = 8.0;

/// Inverse kinematics for any number of joints. Bends a spine, a tail or a tentacle so that its end reaches a
/// point, within each joint's limits.
///
/// It remembers how it was bent, to be steady from frame to frame, so each character needs its own.
///
/// ```
/// use bunraku_anim::{Bone, ChainIk, JointLimit, Pose, Skeleton, Transform, glam::Vec3};
///
/// let bone = |index: usize| Bone::new("", index.checked_sub(1), Transform::from_translation(Vec3::Y));
/// let skeleton = Skeleton::new((0..5).map(bone))?;
/// let cone = JointLimit::Cone { swing_degrees: 40.0, twist_degrees: 10.0 };
/// let mut tail = ChainIk::new(&skeleton, &[(0, cone), (1, cone), (2, cone), (3, cone)], 4)?;
///
/// let (mut pose, target) = (Pose::new(&skeleton), Vec3::new(2.0, 3.5, 1.0));
/// tail.solve(&mut pose, target, 1.0 / 60.0, 1.0)?;
/// assert!(pose.to_model_matrices()[4].w_axis.truncate().distance(target) < 1e-3);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "Fabrik", alias = "Ccd")]
pub struct ChainIk {
    skeleton: Skeleton,
    end: usize,
    links: Box<[Link]>,
    bends: Box<[Bend]>,
    /// Last time, the target and the end as it was posed, from the first joint.
    last: Option<[Vec3A; 2]>,
    /// The number of the next restart, and how many are left for this target.
    restart: u32,
    restarts_left: u32,
    waited: u32,
}

/// What a joint adds to the angles of the pose.
#[derive(Clone, Copy, Debug, Default)]
struct Bend {
    /// In the best solution that is known, and in the blend towards it.
    solved: Vec4,
    shown: Vec4,
}

impl ChainIk {
    /// Returns a solver for joints from the top down, which bring the bone `end` to the target.
    ///
    /// # Errors
    ///
    /// If there is no joint, a bone does not exist or does not lie below the one before it, or a limit is out of range.
    pub fn new(skeleton: &Skeleton, joints: &[(usize, JointLimit)], end: usize) -> Result<Self, Error> {
        let bones: Vec<usize> = joints.iter().map(|&(bone, _)| bone).chain([end]).collect();
        check_chain(skeleton, &bones)?;
        if joints.is_empty() {
            return Err(Error::Invalid("a chain needs a joint"));
        }
        let rest = Pose::new(skeleton);
        let link = |(&(bone, limit), &next): (&(usize, JointLimit), &usize)| {
            Ok(Link::new(bone, Joint::new(limit, between(&rest, bone, next).translation)?))
        };
        let links = joints.iter().zip(&bones[1..]).map(link).collect::<Result<_, Error>>()?;
        let bends = vec![Bend::default(); joints.len()].into();
        Ok(Self { skeleton: skeleton.clone(), end, links, bends, last: None, restart: 0, restarts_left: 0, waited: 0 })
    }

    /// Forgets how it was bent, so that the next call starts from the pose.
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// Brings the end of a freshly made pose to a point in model space, or as near as it goes. Call it once a frame,
    /// with that frame's step in seconds.
    ///
    /// The weight, from 0 to 1, is the part of each turn that is made. At 1 the limits hold even if the pose broke
    /// them. A chain of no length is left as it is.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, the target or the weight is not finite, or the step is negative or not
    /// finite.
    pub fn solve(&mut self, pose: &mut Pose, target: Vec3, seconds: f64, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        check_point("the target", target)?;
        check_step(seconds)?;
        let (weight, last) = (checked_weight(weight)?, self.last.take());
        if weight == 0.0 {
            return Ok(());
        }
        let Some((base, target)) = self.read(pose, target) else { return Ok(()) };
        let now = [target, end_with(&mut self.links, &base, |link| link.posed)];
        self.last = Some(now);
        let last = last.filter(|last| last[0].distance(now[0]) < JUMP);
        let moved = last.map(|last| last[0].distance(now[0]) + last[1].distance(now[1]));

        // No solution comes nearer to a far target than a straight line does, unless turning stretches the chain.
        let least = if pose.parent_space(self.end).is_uniform { (target.length() - 1.0).max(0.0) } else { 0.0 };
        self.search(&base, target, if least > 0.0 { least + MIN_IMPROVEMENT } else { TRAPPED }, moved);
        self.blend(moved.map_or(f32::INFINITY, |moved| MAX_GAIN * moved + BLEND_SPEED * seconds as f32));
        for (link, bend) in self.links.iter().zip(&self.bends).rev() {
            let rest = self.skeleton.bones()[link.bone].rest.rotation;
            let solved = rest * link.joint.rotation(link.joint.limit(link.posed + bend.shown));
            let posed = pose.rows.rotation(link.bone);
            pose.rotate_bone(link.bone, if weight < 1.0 { posed.slerp(solved, weight) } else { solved });
        }
        Ok(())
    }

    /// Takes the links from the pose. Returns the first joint's space at rest, and the target, as `descend` wants them.
    fn read(&mut self, pose: &mut Pose, target: Vec3) -> Option<(Mat3A, Vec3A)> {
        let (bones, first) = (self.skeleton.bones(), self.links[0].bone);
        let (mut next, mut next_point, mut length) = (self.end, pose.own_space(self.end).origin(), 0.0);
        for link in self.links.iter_mut().rev() {
            link.from_next = between(pose, link.bone, next);
            link.posed =
                link.joint.angles_of(bones[link.bone].rest.rotation.conjugate() * pose.rows.rotation(link.bone));
            let point = pose.own_space(link.bone).origin();
            length += point.distance(next_point);
            (next, next_point) = (link.bone, point);
        }
        let base = pose.parent_space(first).matrix.matrix3 * Mat3A::from_quat(bones[first].rest.rotation) / length;
        let offset = (target.as_dvec3() - next_point.as_dvec3()) / f64::from(length);
        (base.is_finite() && offset.is_finite()).then(|| (base, offset.clamp_length_max(FAR.into()).as_vec3a()))
    }

    /// Finds bends that reach, or come near `enough`. `moved` is `None` if the last ones are of no use.
    fn search(&mut self, base: &Mat3A, target: Vec3A, enough: f32, moved: Option<f32>) {
        let kept = moved.map_or(0.0, |moved| (1.0 - RELAXATION * moved).max(0.0));
        for (link, bend) in self.links.iter_mut().zip(&self.bends) {
            link.angles = link.joint.limit(link.posed + bend.solved * kept);
        }
        let mut distance = descend(&mut self.links, base, target);
        self.keep_angles();

        let is_moving = moved.is_none_or(|moved| moved > TOLERANCE);
        if is_moving {
            self.restarts_left = MAX_RESTARTS;
        }
        if moved.is_none() || distance <= enough {
            self.restart = 0;
        }
        if is_moving && self.restart >= RESTART_INTERVAL {
            self.waited = (self.waited + 1) % RESTART_INTERVAL;
            if self.waited > 0 {
                return;
            }
        }
        for _ in 0..self.restarts_left.min(if moved.is_some() { 1 } else { RESTARTS_AT_ONCE }) {
            if distance <= enough {
                break;
            }
            self.randomise_angles();
            let other = descend(&mut self.links, base, target);
            if other <= TRAPPED || other < distance - MIN_IMPROVEMENT {
                distance = other;
                self.keep_angles();
            }
        }
    }

    fn keep_angles(&mut self) {
        for (link, bend) in self.links.iter().zip(&mut self.bends) {
            bend.solved = link.angles - link.posed;
        }
    }

    /// Sets the angles of the next restart. The first ones are near the present bend: a nudge is all that a straight
    /// chain needs.
    fn randomise_angles(&mut self) {
        const NUDGE: f32 = 0.05;
        const NEAR_RESTARTS: f32 = 6.0;
        let part = (NUDGE + self.restart as f32 / NEAR_RESTARTS).min(1.0);
        // A linear congruential generator, so that every run is the same.
        let mut seed = self.restart.wrapping_mul(0x9e37_79b9);
        let mut random = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            seed as i32 as f32 / i32::MAX as f32
        };
        for (link, bend) in self.links.iter_mut().zip(&self.bends) {
            let anywhere = link.joint.restart_angles(Vec4::new(random(), random(), random(), random()));
            link.angles = link.joint.limit((link.posed + bend.solved).lerp(anywhere, part));
        }
        (self.restart, self.restarts_left) = (self.restart.wrapping_add(1), self.restarts_left - 1);
    }

    /// Takes the shown bends toward the solved ones, by as much as moves no joint farther than about `most`.
    fn blend(&mut self, most: f32) {
        let count = self.bends.len() as f32;
        let radians = |link: &Link, bend: &Bend| {
            let (from, offset) = (link.posed + bend.shown, bend.solved - bend.shown);
            4.0 * (offset.truncate().length() / (1.0 + from.truncate().length_squared()))
                .hypot(offset.w / (1.0 + from.w * from.w))
        };
        let turns = self.links.iter().zip(&self.bends).map(|(link, bend)| radians(link, bend));
        let sweeps = turns.enumerate().map(|(index, radians)| radians * (1.0 - index as f32 / count));
        let part = most / sweeps.sum::<f32>();
        for bend in &mut self.bends {
            bend.shown = if part < 1.0 { bend.shown.lerp(bend.solved, part) } else { bend.solved };
        }
    }
}

/// Returns the matrix from the space of `next` at its rest rotation to that of `bone` after its rotation.
fn between(pose: &Pose, bone: usize, next: usize) -> Affine3A {
    let rest = pose.skeleton().bones()[next].rest.rotation;
    let mut matrix = Affine3A::from_rotation_translation(rest, pose.rows.translation(next));
    for ancestor in pose.skeleton().ancestors(next).take_while(|&ancestor| ancestor != bone) {
        matrix = pose.rows.local(ancestor).to_affine() * matrix;
    }
    Affine3A::from_scale(pose.rows.scale(bone)) * matrix
}

impl Clone for ChainIk {
    fn clone(&self) -> Self {
        Self { skeleton: self.skeleton.clone(), links: self.links.clone(), bends: self.bends.clone(), ..*self }
    }

    /// Allocates nothing if both have as many joints.
    fn clone_from(&mut self, source: &Self) {
        let (mut links, mut bends) = (std::mem::take(&mut self.links), std::mem::take(&mut self.bends));
        links.clone_from(&source.links);
        bends.clone_from(&source.bends);
        *self = Self { skeleton: source.skeleton.clone(), links, bends, ..*source };
    }
}
