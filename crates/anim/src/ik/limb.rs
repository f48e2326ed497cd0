//! Two-bone IK: the middle joint bends until the end is as far away as the target, and the first swings it there.
//!
//! A nearly straight limb does not show which way its hinge goes, so a limb keeps its bend direction, or *side*. That
//! comes from the rest pose, from the caller, or from a pose that was clearly bent.

use std::ops::Range;

use bunraku_math::glam::{Quat, Vec3A};

use super::check_chain;
use super::posed::{CLEARLY_BENT, Posed, STRAIGHT, kept_lean};
use crate::{Error, Pose};

/// The fast path loses its digits as the cosine of the bend nears -1.
const FOLDED: f32 = -0.9;
/// Products of two lengths whose squares neither overflow nor vanish.
const SAFE: Range<f32> = 1e-10..1e10;
/// The cosine of the angle within which two sides are much the same.
const SAME_SIDE: f32 = 0.7;

/// Three joints, and the side to which they bend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limb {
    pub(super) bones: [usize; 3],
    /// The direction in which the end leaves the straight line, in the space of the middle bone's parent, if it is
    /// known.
    /// Of any length.
    side: Option<Vec3A>,
    /// The sine of the bend that showed the side, or 1 if it is certain. A slight bend may be a bow leg, and no hinge.
    confidence: f32,
}

pub(super) struct Solution {
    /// Of the upper and the middle bone in model space, as quaternions of any length. The middle bone's is made first.
    pub(super) turns: [Quat; 2],
    /// The side to which the pose was bent, if that left no doubt.
    pub(super) side: Option<Vec3A>,
    /// Whether the pose was bent slightly the wrong way.
    pub(super) is_overstretched: bool,
}

impl Limb {
    /// Takes the side from the rest pose, if that is bent.
    pub(super) fn new(rest: &mut Pose, bones: [usize; 3]) -> Result<Self, Error> {
        check_chain(rest.skeleton(), &bones)?;
        let (side, confidence) = Posed::new(rest, bones).and_then(|posed| posed.side_at_rest()).unzip();
        Ok(Self { bones, side, confidence: confidence.unwrap_or(0.0) })
    }

    /// Takes a side that is certain.
    #[inline(always)]
    pub(super) fn set_side(&mut self, side: Vec3A) {
        (self.side, self.confidence) = (Some(side), 1.0);
    }

    /// Takes a direction as for [`side_for`](Self::side_for), unless the side is surer or much the same already.
    pub(super) fn suggest(&mut self, rest: &mut Pose, direction: Vec3A, confidence: f32) {
        if confidence > self.confidence
            && let Some(posed) = Posed::new(rest, self.bones)
            && let Some(side) = posed.side_for(direction)
        {
            self.side = self.side.filter(|&own| posed.agreement([own, side]) > SAME_SIDE).or(Some(side));
            self.confidence = confidence;
        }
    }

    /// Returns the side on which the middle joint comes out in a direction, given in model space at rest.
    pub(super) fn side_for(&self, rest: &mut Pose, direction: Vec3A) -> Option<Vec3A> {
        Posed::new(rest, self.bones)?.side_for(direction)
    }

    /// The points are in model space. Returns `None` if a bone has no length, or a space is flat.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        pose: &mut Pose,
        target: Vec3A,
        pole: Option<Vec3A>,
        softening: f32,
    ) -> Option<Solution> {
        let is_plain = pole.is_none() && softening == 0.0;
        if is_plain && let Some(solution) = self.solve_fast_path(pose, target) {
            return Some(solution);
        }
        self.solve_general(pose, target, pole, softening)
    }

    #[inline(never)]
    fn solve_general(&self, pose: &mut Pose, target: Vec3A, pole: Option<Vec3A>, softening: f32) -> Option<Solution> {
        let posed = Posed::new(pose, self.bones)?;
        let side = self.side.map(|side| posed.corrected_side(side, self.confidence));
        let turns = posed.turns(side, target, pole, softening);
        Some(Solution { turns, side: posed.clear_side(), is_overstretched: posed.is_overstretched(side) })
    }

    /// The fast path, for an evenly scaled limb that is bent to its own side and swings by under a quarter turn, as a
    /// walking leg is. Returns `None` for any other.
    #[inline(always)]
    fn solve_fast_path(&self, pose: &mut Pose, target: Vec3A) -> Option<Solution> {
        let end = pose.own_space(self.bones[2]).origin();
        let [first, middle] = [pose.own_space(self.bones[0]).origin(), pose.own_space(self.bones[1]).origin()];
        let (upper, lower, target) = (middle - first, end - middle, target - first);
        let parent = pose.parent_space(self.bones[1]);

        // Cosines and sines here are those of the bend, times `lengths`.
        let (squares, hinge) = ([upper.length_squared(), lower.length_squared()], upper.cross(lower));
        let (lengths, cosine, sine) = ((squares[0] * squares[1]).sqrt(), upper.dot(lower), hinge.length());
        let distance_squared = target.length_squared();
        let new_cosine = (0.5 * (distance_squared - squares[0] - squares[1])).min(lengths);
        let new_sine = ((lengths - new_cosine) * (lengths + new_cosine)).sqrt();

        if !(parent.is_uniform && sine > STRAIGHT * lengths && cosine.min(new_cosine) > FOLDED * lengths) {
            return None;
        }

        let (axis, is_clear) = (hinge / sine, sine >= CLEARLY_BENT * lengths);
        let mut new_axis = axis;
        if let Some(side) = self.side.filter(|_| !is_clear && cosine > 0.0) {
            let own_axis = upper.cross(parent.matrix.matrix3 * side).try_normalize()?;
            let agreement = own_axis.dot(axis);
            let (present, across_squared) = (sine / lengths, 1.0 - agreement * agreement);
            if agreement <= 0.0 || across_squared * present * present > self.confidence * self.confidence {
                return None;
            }
            let kept = kept_lean(present, if new_cosine > 0.0 { new_sine / lengths } else { 1.0 });
            let lean = (axis - own_axis * agreement) * kept;
            new_axis = lean + own_axis * (1.0 - across_squared * kept * kept).max(0.0).sqrt();
        }

        // Each turn from its half angle. The middle joint straightens, and bends anew.
        let half = |axis_by_sine: Vec3A, cosine: f32| Quat::from_vec4(axis_by_sine.extend(lengths + cosine) / lengths);
        let bend = half(new_axis * new_sine, new_cosine) * half(-hinge, cosine);
        let reach = upper + (upper * new_cosine + new_axis.cross(upper) * new_sine) * squares[0].recip();
        let (along, sizes) =
            (reach.dot(target), ((squares[0] + squares[1] + 2.0 * new_cosine) * distance_squared).sqrt());
        let turns = [Quat::from_vec4(reach.cross(target).extend(sizes + along)), bend];

        let is_sound = along > 0.0 && SAFE.contains(&lengths) && SAFE.contains(&sizes);
        let side = is_clear.then(|| parent.matrix.matrix3.transpose_mul_vec3a(axis.cross(upper)));
        is_sound.then_some(Solution { turns, side, is_overstretched: false })
    }
}

#[cfg(test)]
mod tests {
    use bunraku_math::Transform;
    use bunraku_math::glam::{Vec3, vec3};

    use super::*;
    use crate::{Bone, Skeleton};

    #[test]
    fn the_fast_path_makes_the_same_turns_as_the_general_one() {
        let mut taken = 0;
        for (size, case) in [0.01, 1.0, -100.0].into_iter().flat_map(|size| (0..400u16).map(move |case| (size, case))) {
            let wave = (vec3(0.7, 1.9, 3.1) * f32::from(case)).map(f32::sin);
            let root =
                Transform { rotation: Quat::from_scaled_axis(wave * 2.0), ..Transform::from_scale(Vec3::splat(size)) };
            let link =
                |angle| Transform { rotation: Quat::from_rotation_z(angle), ..Transform::from_translation(Vec3::X) };
            let locals = [root, link(0.1), link(0.0)].into_iter().enumerate();
            let mut pose = Pose::new(
                &Skeleton::new(locals.map(|(bone, local)| Bone::new("", bone.checked_sub(1), local))).unwrap(),
            );
            let limb = Limb::new(&mut pose, [0, 1, 2]).unwrap();
            pose.set_local(1, link(1.0 + 1.5 * wave.x)).unwrap();

            let target = pose.own_space(2).origin() + Vec3A::from(wave) * size * 0.6;
            let Some(fast) = limb.solve_fast_path(&mut pose, target) else { continue };
            let general = limb.solve_general(&mut pose, target, None, 0.0).unwrap();
            for (fast, general) in fast.turns.into_iter().zip(general.turns) {
                assert!((fast.normalize() * general.normalize().conjugate()).xyz().length() < 1e-3, "{size}, {case}");
            }
            let sides = fast.side.zip(general.side).map_or(0.0, |(a, b)| a.normalize().distance(b.normalize()));
            assert!(sides < 1e-3 && fast.side.is_some() == general.side.is_some() && !general.is_overstretched);
            taken += 1;
        }
        assert!(taken > 600, "{taken}");
    }

    #[test]
    fn both_paths_agree_on_a_limb_that_leans_across_its_hinge() {
        let link = |rotation| Transform { rotation, ..Transform::from_translation(Vec3::X) };
        let locals = [Transform::IDENTITY, link(Quat::from_rotation_z(0.1)), link(Quat::IDENTITY)].into_iter();
        let bones = locals.enumerate().map(|(bone, local)| Bone::new("", bone.checked_sub(1), local));
        let mut pose = Pose::new(&Skeleton::new(bones).unwrap());
        let limb = Limb::new(&mut pose, [0, 1, 2]).unwrap();
        let mut taken = 0;
        for case in 0..1000u16 {
            let wave = (vec3(0.7, 1.9, 3.1) * f32::from(case)).map(f32::sin);
            pose.set_local(1, link(Quat::from_scaled_axis(vec3(0.0, 0.1 * wave.y, 0.3 + 0.3 * wave.x)))).unwrap();
            let target = pose.own_space(2).origin() * (1.0 + 0.03 * wave.z);
            let Some(fast) = limb.solve_fast_path(&mut pose, target) else { continue };
            let general = limb.solve_general(&mut pose, target, None, 0.0).unwrap();
            for (fast, general) in fast.turns.into_iter().zip(general.turns) {
                assert!((fast.normalize() * general.normalize().conjugate()).xyz().length() < 1e-3, "{case}");
            }
            taken += 1;
        }
        assert!(taken > 900, "{taken}");
    }
}
