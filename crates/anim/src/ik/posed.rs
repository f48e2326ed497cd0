//! Two-bone IK for any limb: straight, folded, overstretched or unevenly scaled.
//!
//! The middle joint is straightened and bent anew, to the angle that the law of cosines gives. The first joint then
//! swings the end onto the target, and twists about that line to face the pole.

use bunraku_math::glam::{Mat3A, Quat, Vec3A};

use super::bend::{Angle, Bend};
use crate::Pose;
use crate::pose::Space;
use crate::pose::turn::turn_between_units;

/// A length below this share of another is rounding, as `f32` has seven digits.
const NEGLIGIBLE: f32 = 1e-6;
/// A vector at a smaller sine than this to a line is to no side of it but for rounding.
const IN_LINE: f32 = 1e-5;
/// Scales a vector whose squared length overflows to one whose does not.
const SHRINK: f32 = 1e-20;

// Sines of the angle at the middle joint.
/// Below this a limb is straight, and does not tell which way it bends.
pub(super) const STRAIGHT: f32 = 0.01;
/// Above this a rest pose may be bent on purpose.
pub(super) const BENT_AT_REST: f32 = 0.03;
/// Up to this, 35°, a limb that bends the wrong way is only overstretched. Past it, the pose shows the hinge.
pub(super) const CLEARLY_BENT: f32 = 0.574;

/// The cosine of the angle between a bend and the one that a pole asks for, below which it goes the wrong way.
const AGAINST_POLE: f32 = -0.7;

/// A limb as it is posed.
pub(super) struct Posed {
    /// In model space.
    joints: [Vec3A; 3],
    /// From the space of the middle bone's parent to model space.
    from_middle: Mat3A,
    uneven: Option<Uneven>,
    /// In the bend's space: the direction that continues the upper bone, and the part of the lower bone's direction
    /// that is off that line.
    straight: Vec3A,
    sideways: Vec3A,
    lower_length: f32,
    angle: Angle,
}

/// The limb swings and bends in model space, unless uneven scales make a turn there no turn of a bone. Then it swings
/// in the space of the upper bone's parent, and bends in that of the middle bone's.
struct Uneven {
    parents: [Space; 2],
    to_swing: Mat3A,
    to_bend: Mat3A,
}

impl Uneven {
    fn new(pose: &mut Pose, upper: usize, middle: usize) -> Option<Self> {
        let parents = [*pose.parent_space(upper), *pose.parent_space(middle)];
        let [to_swing, to_bend] = parents.map(|parent| parent.matrix.matrix3.try_inverse());
        Some(Self { parents, to_swing: to_swing?, to_bend: to_bend? })
    }
}

impl Posed {
    /// Returns `None` if a bone has no length, or a space is flat.
    pub(super) fn new(pose: &mut Pose, [upper, middle, end]: [usize; 3]) -> Option<Self> {
        let end = pose.own_space(end).origin();
        let joints = [pose.own_space(upper).origin(), pose.own_space(middle).origin(), end];
        let parent = pose.parent_space(middle);
        let (from_middle, is_even) = (parent.matrix.matrix3, parent.is_uniform);
        let uneven = if is_even { None } else { Some(Uneven::new(pose, upper, middle)?) };

        let in_bend = |vector: Vec3A| uneven.as_ref().map_or(vector, |uneven| uneven.to_bend * vector);
        let straight = in_bend(joints[1] - joints[0]).try_normalize()?;
        let lower = in_bend(joints[2] - joints[1]);
        let (direction, lower_length) = (lower.try_normalize()?, lower.length());
        let cosine = direction.dot(straight);
        let sideways = direction - straight * cosine;
        let angle = Angle { cosine, sine: sideways.length() };
        Some(Self { joints, from_middle, uneven, straight, sideways, lower_length, angle })
    }

    /// Returns the side to which a rest pose is bent, and the confidence in it.
    pub(super) fn side_at_rest(&self) -> Option<(Vec3A, f32)> {
        let confidence = if self.angle.cosine > 0.0 { self.angle.sine } else { 1.0 };
        (self.angle.sine > BENT_AT_REST).then(|| (self.as_side(self.sideways), confidence))
    }

    /// Returns a side, corrected by the pose. A pose that leans across the hinge by more than the confidence
    /// draws the side towards its own, and at twice that replaces it.
    pub(super) fn corrected_side(&self, side: Vec3A, confidence: f32) -> Vec3A {
        let Some(vector) = self.off_line(self.side_in_bend(side)) else { return side };
        let doubt = self.sideways.reject_from_normalized(vector).length() / confidence - 1.0;
        if doubt > 0.0 { self.as_side(vector.lerp(self.sideways / self.angle.sine, doubt.min(1.0))) } else { side }
    }

    /// Returns the cosine of the angle between two sides.
    pub(super) fn agreement(&self, sides: [Vec3A; 2]) -> f32 {
        let [a, b] = sides.map(|side| self.side_in_bend(side).normalize_or_zero());
        a.dot(b)
    }

    /// Returns the side on which the middle joint comes out in a direction of model space.
    pub(super) fn side_for(&self, direction: Vec3A) -> Option<Vec3A> {
        self.off_line(self.in_bend(-direction)).map(|vector| self.as_side(vector))
    }

    /// These two take a vector from model space.
    fn in_bend(&self, vector: Vec3A) -> Vec3A {
        self.uneven.as_ref().map_or(vector, |uneven| uneven.to_bend * vector)
    }

    fn in_swing(&self, vector: Vec3A) -> Vec3A {
        self.uneven.as_ref().map_or(vector, |uneven| uneven.to_swing * vector)
    }

    /// These two go between the bend's space and a limb's side.
    fn as_side(&self, vector: Vec3A) -> Vec3A {
        if self.uneven.is_some() { vector } else { self.from_middle.transpose_mul_vec3a(vector) }
    }

    fn side_in_bend(&self, side: Vec3A) -> Vec3A {
        if self.uneven.is_some() { side } else { self.from_middle * side }
    }

    fn is_nearly_straight(&self) -> bool {
        self.angle.sine < CLEARLY_BENT && self.angle.cosine > 0.0
    }

    /// Returns the side to which the limb is bent, if that leaves no doubt.
    pub(super) fn clear_side(&self) -> Option<Vec3A> {
        (self.angle.sine >= CLEARLY_BENT).then(|| self.as_side(self.sideways))
    }

    pub(super) fn is_overstretched(&self, side: Option<Vec3A>) -> bool {
        self.is_nearly_straight()
            && self.angle.sine > STRAIGHT
            && side.is_some_and(|side| self.side_in_bend(side).dot(self.sideways) < 0.0)
    }

    /// Returns the direction of the part of `vector` that is off the straight line.
    fn off_line(&self, vector: Vec3A) -> Option<Vec3A> {
        let off = vector.reject_from_normalized(self.straight);
        if off.length_squared() > IN_LINE * IN_LINE * vector.length_squared() { off.try_normalize() } else { None }
    }

    /// Returns the turns of the upper and the middle bone in model space, as quaternions of any length. The middle
    /// bone's is made first.
    pub(super) fn turns(&self, side: Option<Vec3A>, target: Vec3A, pole: Option<Vec3A>, softening: f32) -> [Quat; 2] {
        let from_joint = |point: Vec3A| self.in_swing(point - self.joints[0]);
        let lower_towards = |direction: Vec3A| match &self.uneven {
            Some(uneven) => uneven.to_swing * (self.from_middle * (direction * self.lower_length)),
            None => direction * self.lower_length,
        };
        let (target, upper, straight) = (from_joint(target), from_joint(self.joints[1]), lower_towards(self.straight));
        let (distance, lengths) = (target.length(), [upper.length(), straight.length()]);
        let (length, side) = (lengths[0] + lengths[1], self.side_to_keep(side, pole));
        let softened = soften(distance, length, softening);

        let present = if self.angle.sine > IN_LINE {
            self.sideways / self.angle.sine
        } else {
            self.straight.any_orthonormal_vector()
        };
        let mut angle = Angle::reaching(softened, lengths[0], lengths[1]);
        let mut across =
            side.map_or(present, |side| self.across(side, if angle.cosine > 0.0 { angle.sine } else { 1.0 }));
        let mut bend = Bend { upper, straight, across: lower_towards(across) };
        if self.uneven.is_some() && !bend.is_circle() {
            across = side.map_or(present, |side| self.across(side, self.angle.sine));
            bend.across = lower_towards(across);
            angle = bend.search(softened);
        }
        let straighten = self.angle.about(self.straight.cross(present)).conjugate();
        let middle = angle.about(self.straight.cross(across)) * straighten;

        // A limb that is folded flat, or a target on the joint, gives no direction to swing from or to.
        let (end, mut swing) = (bend.end(angle), Quat::IDENTITY);
        let (reach, least) = (end.length(), NEGLIGIBLE * length);
        if reach > least && distance > least {
            let axis = if distance.is_finite() { target / distance } else { (target * SHRINK).normalize() };
            swing = turn_between_units(end / reach, axis);
            if let Some(pole) = pole {
                let joint_side = axis.cross(swing * bend.straight.cross(bend.across));
                swing = twist(axis, joint_side, from_joint(pole)) * swing;
            }
        }
        match &self.uneven {
            Some(Uneven { parents, .. }) => [parents[0].to_model_turn(swing), parents[1].to_model_turn(middle)],
            None => [swing, middle],
        }
    }

    /// Returns the side to bend to, unless the pose itself is to tell.
    fn side_to_keep(&self, side: Option<Vec3A>, pole: Option<Vec3A>) -> Option<Vec3A> {
        let is_folded_flat = self.angle.sine < STRAIGHT;
        if !(self.is_nearly_straight() || is_folded_flat) {
            return None;
        }
        side.and_then(|side| self.off_line(self.side_in_bend(side))).or_else(|| {
            let away = self.off_line(self.in_bend(self.joints[0] - pole?))?;
            (is_folded_flat || away.dot(self.sideways) < AGAINST_POLE * self.angle.sine).then_some(away)
        })
    }

    /// Returns the direction in which a nearly straight limb bends, to an angle of this sine.
    fn across(&self, side: Vec3A, sine: f32) -> Vec3A {
        let present = self.angle.sine.max(STRAIGHT);
        let lean = self.sideways.reject_from_normalized(side) * (kept_lean(present, sine) / present);
        lean + side * (1.0 - lean.length_squared()).max(0.0).sqrt()
    }
}

/// Returns how much of its lean across its hinge a nearly straight limb keeps, as the sine of its bend changes.
///
/// The lean must not grow with the bend, or a knock-kneed leg would fold sideways. The more the limb is bent already,
/// the more it keeps to its own plane.
#[inline(always)]
pub(super) fn kept_lean(present: f32, new: f32) -> f32 {
    let trust = (present / CLEARLY_BENT).powi(2);
    trust + (1.0 - trust) * present / new.max(present)
}

/// Returns the turn about `axis` that brings `from`, which is square to it, to the side of `to`.
fn twist(axis: Vec3A, from: Vec3A, to: Vec3A) -> Quat {
    if to.reject_from_normalized(axis).length() <= NEGLIGIBLE * to.length() {
        return Quat::IDENTITY;
    }
    Quat::from_axis_angle(axis.into(), from.cross(to).dot(axis).atan2(from.dot(to)))
}

/// Past the start of the last `part` of the length, the distance nears the length but never reaches it.
fn soften(distance: f32, length: f32, part: f32) -> f32 {
    let soft = part * length;
    let beyond = distance - (length - soft);
    if soft > 0.0 && beyond > 0.0 { length - soft * (-beyond / soft).exp() } else { distance }
}
