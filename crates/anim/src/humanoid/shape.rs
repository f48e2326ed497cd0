//! Limbs and a head by their shape, for a rig whose names say nothing.
//!
//! Siblings that begin chains of the same lengths are a pair of limbs. The legs are a pair that leads away from
//! another, the arms. In each chain, the limb is the two straight runs that are longest and most alike.

use std::ops::Range;

use bunraku_math::glam::Vec3;

use super::body::{Body, SAME_DIRECTION};
use super::chains::{MAX_CHAIN, chain_pairs};
use super::rig::{MAX_CANDIDATES, Rig};
use super::tree::hangs_from;

/// The least distance between the first joints of two legs, and of two arms, as a share of the limb's length. Bones
/// that begin nearer to each other are hip connectors or collar bones.
const MIN_HIP_WIDTH: f32 = 0.08;
const MIN_SHOULDER_WIDTH: f32 = 0.3;
/// A twist bone lies within the angle of this cosine, 12°, of its limb, and makes the run this much less likely.
const STRAIGHT: f32 = 0.978;
const TWIST_ODDS: f32 = 0.85;
/// The trunk's length, as a multiple of a leg's.
const TRUNK: Range<f32> = 0.2..4.0;
/// Toes and knees that stand out by less than this share of the leg do not show the front.
const MIN_FACING: f32 = 0.01;
/// A last bone that ends a longer run than this share of the trunk marks the top of the head.
const SKULL: f32 = 0.28;
/// A bone with this many branches is a wrist.
const MIN_FINGERS: usize = 3;

/// The same limb on both sides: three joints, and the one after if there is any.
#[derive(Clone, Copy)]
struct Limbs {
    bones: [[usize; 3]; 2],
    next: [Option<usize>; 2],
    length: f32,
    score: f32,
    has_fingers: bool,
}

impl Limbs {
    /// Returns the three joints of one side, and the one after.
    fn with_next(&self, side: usize) -> [Option<usize>; 4] {
        let [first, middle, end] = self.bones[side].map(Some);
        [first, middle, end, self.next[side]]
    }
}

impl Rig<'_> {
    /// Returns the limbs, and whether the front could be told.
    pub(super) fn shaped_limbs(&self) -> Option<(Body, bool)> {
        let (mut legs, mut arms) = self.legs_and_arms()?;
        let up = (self.centre(&arms, 0) - self.centre(&legs, 0)).normalize();
        let front = self.front(&legs, up);
        // Without a sign of the front, it is that of glTF, or of Blender when z is up.
        let usual = if up.z.abs() > SAME_DIRECTION { Vec3::NEG_Y } else { Vec3::Z };
        let left = up.cross(front.unwrap_or(usual));
        for limbs in [&mut legs, &mut arms] {
            if self.across(limbs).dot(left) < 0.0 {
                limbs.bones.reverse();
                limbs.next.reverse();
            }
        }
        let [left_arm, right_arm] = arms.bones.map(|arm| arm[0]);
        let body = Body {
            arms: arms.bones.map(|arm| arm.map(Some)),
            legs: [legs.with_next(0), legs.with_next(1)],
            clavicles: [self.collar_bone(left_arm, right_arm), self.collar_bone(right_arm, left_arm)],
            ..Body::default()
        };
        Some((body, front.is_some()))
    }

    /// Follows the middle of the body up from the chest, as far as the skin or the branches of a face.
    pub(super) fn shaped_head(&self, body: &Body) -> Option<usize> {
        let (chest, arms) = (body.chest?, [body.arms[0][0]?, body.arms[1][0]?]);
        let trunk = self.middle(arms.map(Some))? - self.middle([body.legs[0][0], body.legs[1][0]])?;
        let carries_one_arm =
            |bone: usize| hangs_from(self.skeleton, arms[0], bone) != hangs_from(self.skeleton, arms[1], bone);
        let mut head = chest;
        for depth in 1..MAX_CHAIN {
            let children = self.skeleton.children(head).take(MAX_CANDIDATES);
            let children: Vec<usize> = children.filter(|&child| !carries_one_arm(child)).collect();
            if head != chest && children.len() != 1 {
                break;
            }
            let rises = |&child: &usize| {
                let direction = (self.joint(child) - self.joint(head)).normalize();
                direction.dot(trunk.normalize()) > SAME_DIRECTION && self.deform_rank(child) >= self.deform_rank(chest)
            };
            let next = children.into_iter().filter(rises).max_by_key(|&child| self.skeleton.children(child).len());
            let Some(next) = next else { break };

            let is_past_a_neck = depth > 2;
            let marks_the_top = (self.deform_rank(next) == 0 || is_past_a_neck)
                && self.skeleton.children(next).len() == 0
                && self.distance(next, head) > SKULL * trunk.length();
            if marks_the_top && head != chest {
                break;
            }
            head = next;
        }
        (head != chest).then_some(head)
    }

    /// Returns the two pairs of limbs that make the likeliest standing figure.
    fn legs_and_arms(&self) -> Option<(Limbs, Limbs)> {
        let pairs = chain_pairs(self);
        let all_legs: Vec<Limbs> = pairs.iter().filter_map(|pair| self.limbs(pair, MIN_HIP_WIDTH)).collect();
        let all_arms: Vec<Limbs> = pairs.iter().filter_map(|pair| self.limbs(pair, MIN_SHOULDER_WIDTH)).collect();
        let mut figures = Vec::new();
        for legs in &all_legs {
            for arms in &all_arms {
                if self.stands(legs, arms) {
                    figures.push((*legs, *arms));
                }
            }
        }

        let rank = |limbs: &Limbs| limbs.bones.as_flattened().iter().map(|&bone| self.deform_rank(bone)).sum::<usize>();
        // Fingers tell arms from legs, wings and locks of hair.
        let evidence = |(legs, arms): &(Limbs, Limbs)| (arms.has_fingers && !legs.has_fingers, rank(legs) + rank(arms));
        let score = |(legs, arms): &(Limbs, Limbs)| legs.score + arms.score;
        figures.into_iter().max_by(|a, b| evidence(a).cmp(&evidence(b)).then(score(a).total_cmp(&score(b))))
    }

    /// Returns the highest bone above an arm that does not carry the other arm too.
    fn collar_bone(&self, arm: usize, other_arm: usize) -> Option<usize> {
        let ancestors = self.skeleton.ancestors(arm).take(MAX_CHAIN);
        ancestors.take_while(|&bone| !hangs_from(self.skeleton, other_arm, bone)).last()
    }

    /// Picks the three joints of a limb from a pair of chains. The last is no farther than where fingers branch.
    fn limbs(&self, chains: &[Vec<usize>; 2], min_width: f32) -> Option<Limbs> {
        let chain = &chains[0][..chains[0].len().min(chains[1].len())];
        let wrist = (2..chain.len()).find(|&joint| self.branches(chain[joint]).count() >= MIN_FINGERS);
        let mut best: Option<Limbs> = None;
        for end in 2..=wrist.unwrap_or(chain.len() - 1) {
            for middle in 1..end {
                let Some(lower) = self.straight_length(&chain[middle..=end]) else { continue };
                for first in 0..middle {
                    let Some(upper) = self.straight_length(&chain[first..=middle]) else { continue };
                    let twist_bones = end - first - 2;
                    let score = (upper.min(lower) - (upper - lower).abs() / 2.0) * TWIST_ODDS.powi(twist_bones as i32);
                    let length = upper + lower;
                    let is_apart = self.distance(chains[0][first], chains[1][first]) > min_width * length;
                    if is_apart && score > 0.0 && best.is_none_or(|best| score >= best.score) {
                        let bones = chains.each_ref().map(|chain| [chain[first], chain[middle], chain[end]]);
                        let next = chains.each_ref().map(|chain| chain.get(end + 1).copied());
                        best = Some(Limbs { bones, next, length, score, has_fingers: wrist.is_some() });
                    }
                }
            }
        }
        best
    }

    /// Returns the distance from the first joint to the last, if all lie in a line.
    fn straight_length(&self, run: &[usize]) -> Option<f32> {
        let line = self.joint(*run.last()?) - self.joint(run[0]);
        let is_in_line = |pair: &[usize]| {
            let direction = (self.joint(pair[1]) - self.joint(pair[0])).try_normalize();
            direction.is_none_or(|direction| direction.dot(line.normalize()) > STRAIGHT)
        };
        run.windows(2).all(is_in_line).then(|| line.length())
    }

    /// Returns whether the two pairs lie as the legs and the arms of a standing figure do.
    fn stands(&self, legs: &Limbs, arms: &Limbs) -> bool {
        let trunk = self.centre(arms, 0) - self.centre(legs, 0);
        let rise = self.centre(legs, 0) - self.centre(legs, 2);
        TRUNK.contains(&(trunk.length() / legs.length))
            && rise.normalize().dot(trunk.normalize()) > SAME_DIRECTION
            && self.across(legs).dot(self.across(arms)).abs() > SAME_DIRECTION
            && self.across(legs).dot(trunk.normalize()).abs() < 1.0 - SAME_DIRECTION
            && !hangs_from(self.skeleton, arms.bones[0][0], legs.bones[0][0])
    }

    /// Toes stand out in front of the shins, and knees in front of the line from hip to ankle.
    fn front(&self, legs: &Limbs, up: Vec3) -> Option<Vec3> {
        let across = self.across(legs);
        let mut ahead = 0.0;
        for (bones, toe) in legs.bones.iter().zip(legs.next) {
            let [hip, knee, ankle] = bones.map(|bone| self.joint(bone));
            ahead += (knee - hip).dot(across.cross(hip - ankle).normalize_or_zero());
            if let Some(toe) = toe {
                ahead += (self.joint(toe) - ankle).dot(across.cross(knee - ankle).normalize_or_zero());
            }
        }
        (ahead.abs() > MIN_FACING * legs.length).then(|| across.cross(up) * ahead)
    }

    fn centre(&self, limbs: &Limbs, joint: usize) -> Vec3 {
        self.joint(limbs.bones[0][joint]).midpoint(self.joint(limbs.bones[1][joint]))
    }

    fn across(&self, limbs: &Limbs) -> Vec3 {
        (self.joint(limbs.bones[0][0]) - self.joint(limbs.bones[1][0])).normalize()
    }
}
