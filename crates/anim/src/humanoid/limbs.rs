//! Arms and legs by their names. Of chains that lie side by side, the one that moves the mesh is taken.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::{Body, SAME_DIRECTION};
use super::labels::{Kind, Word};
use super::rig::{MAX_CANDIDATES, Rig};
use super::tree::{common_ancestor, descendants, hangs_from, lineage};

/// The words for each bone of a limb, the likeliest first. SMPL's toe is named foot.
const ARM: [&[Word]; 3] =
    [&[Word::UpperArm, Word::Arm, Word::Shoulder], &[Word::Forearm, Word::Arm], &[Word::Hand, Word::Palm, Word::Arm]];
const LEG: [&[Word]; 4] = [
    &[Word::Thigh, Word::Leg, Word::Hip],
    &[Word::Shin, Word::Leg],
    &[Word::Foot, Word::Leg],
    &[Word::Toe, Word::Leg, Word::Foot],
];

/// How long a forearm or a shin may be, as a multiple of the bone before it.
const PROPORTION: Range<f32> = 0.3..2.5;
/// Bones that begin nearer to each other than this share of the arm's length are collar bones, whatever their names.
const COLLAR_WIDTH: f32 = 0.2;
/// A toe whose direction has a lower cosine than this with forwards points backwards.
const BACKWARDS: f32 = -0.3;

impl Rig<'_> {
    /// Returns the limbs, and the side that the names of the left and the right ones have.
    pub(super) fn named_limbs(&self) -> (Body, [usize; 2]) {
        let (arms, legs) = ([0, 1].map(|side| self.limb(ARM, side)), [0, 1].map(|side| self.limb(LEG, side)));
        let (arms, clavicles) = match self.arms_past_clavicles(arms) {
            Some(past) => (past, arms.map(|arm| arm[0])),
            None => (arms, [None; 2]),
        };
        let sides = if self.has_sides_exchanged(arms[0][0], legs) { [1, 0] } else { [0, 1] };
        let body = Body {
            arms: sides.map(|side| arms[side]),
            legs: sides.map(|side| legs[side]),
            clavicles: sides.map(|side| clavicles[side]),
            ..Body::default()
        };
        (body, sides)
    }

    /// `Arm` and `Shoulder` may name a collar bone, as in `arm0` to `arm3`.
    fn arms_past_clavicles(&self, arms: [[Option<usize>; 3]; 2]) -> Option<[[Option<usize>; 3]; 2]> {
        let past = |side: usize| {
            let (top, second) = (arms[side][0]?, arms[side][1]?);
            let next = lineage(self.skeleton, second).find(|&bone| self.parent(bone) == Some(top))?;
            let arm @ [_, Some(forearm), Some(hand)] = self.chain(next, ARM, side, false) else { return None };
            let width = self.distance(top, arms[1 - side][0]?);
            let length = self.distance(next, forearm) + self.distance(forearm, hand);
            let is_sure =
                self.is_named(top, Word::UpperArm, Some(side)) || self.is_named(next, Word::Forearm, Some(side));
            (!is_sure && width < COLLAR_WIDTH * length && self.labels[next].kind == Kind::Plain).then_some(arm)
        };
        Some([past(0)?, past(1)?])
    }

    /// Returns the best descendant with one of `words`: of those that are not below one another, the one that leads on
    /// to a bone with one of `next`, has the likeliest word, moves the mesh, has the plainest name, and is nearest.
    pub(super) fn best_descendant(
        &self,
        top: usize,
        words: &[Word],
        next: &[Word],
        side: Option<usize>,
    ) -> Option<usize> {
        let has = |bone: usize, words: &[Word]| words.iter().any(|&word| self.is_named(bone, word, side));
        let leads_on = |bone: usize| descendants(self.skeleton, bone).any(|below| has(below, next));
        let best_with = |&word: &Word| {
            let all: Vec<usize> =
                descendants(self.skeleton, top).filter(|&bone| has(bone, &[word])).take(MAX_CANDIDATES).collect();
            let topmost = all.iter().filter(|&&bone| !self.skeleton.ancestors(bone).any(|above| all.contains(&above)));
            topmost
                .copied()
                .min_by_key(|&bone| (Reverse((leads_on(bone), self.deform_rank(bone))), self.labels[bone].word_count))
        };
        words.iter().filter_map(best_with).min_by_key(|&bone| !leads_on(bone))
    }

    /// A limb needs its first two bones, which tells it from a mesh or a control of the same name.
    fn limb<const N: usize>(&self, words: [&[Word]; N], side: usize) -> [Option<usize>; N] {
        let rank = |limb: &[Option<usize>; N]| limb.iter().flatten().map(|&bone| self.deform_rank(bone)).sum::<usize>();
        let tops = || words[0].iter().flat_map(|&word| self.bones_named(word, Some(side)));
        let mut best: Option<[Option<usize>; N]> = None;
        for limb in tops().map(|top| self.chain(top, words, side, false)).filter(|limb| limb[1].is_some()) {
            if best.is_none_or(|best| limb[1] != best[1] && rank(&limb) > rank(&best)) {
                best = Some(limb);
            }
        }
        // In a flat rig, every bone hangs from the root.
        let flat = || tops().map(|top| self.chain(top, words, side, true)).find(|limb| limb[2].is_some());
        best.or_else(flat).unwrap_or([None; N])
    }

    /// Follows a limb down from `top`. A hand or a foot, and in a flat rig any bone, may lie elsewhere in the tree.
    fn chain<const N: usize>(&self, top: usize, words: [&[Word]; N], side: usize, is_flat: bool) -> [Option<usize>; N] {
        let mut limb = [None; N];
        limb[0] = Some(top);
        for joint in 1..N {
            let Some(above) = limb[joint - 1] else { break };
            let next = words.get(joint + 1).map_or(&[][..], |next| &next[..1]);
            let is_apart =
                |&bone: &usize| self.labels[bone].word != self.labels[above].word || self.distance(bone, above) > 0.0;
            limb[joint] = self.best_descendant(above, words[joint], next, Some(side)).filter(is_apart);
            if limb[joint].is_none() && (is_flat || joint == 2) {
                let words = &words[joint][..if joint == 1 { 2 } else { 1 }];
                limb[joint] = words.iter().find_map(|&word| self.loose(&limb[..joint], word, side));
            }
        }
        limb
    }

    /// Finds the next bone of a limb elsewhere in the tree, as the foot of a rig made for IK. A mesh of its name is
    /// farther off in the tree, carries no weights, or lies in no likely place.
    fn loose(&self, limb: &[Option<usize>], word: Word, side: usize) -> Option<usize> {
        let last = (*limb.last()?)?;
        let is_likely = |&bone: &usize| match *limb {
            _ if word == Word::Foot => true,
            [Some(first)] if self.labels[bone].word == self.labels[first].word => false,
            _ if self.deform_rank(bone) < self.deform_rank(last) || hangs_from(self.skeleton, last, bone) => false,
            [Some(first), _] => PROPORTION.contains(&(self.distance(bone, last) / self.distance(last, first))),
            _ => self.distance(bone, last) > 0.0,
        };
        let shared_depth =
            |bone: usize| common_ancestor(self.skeleton, bone, last).map(|fork| self.skeleton.ancestors(fork).count());
        self.bones_named(word, Some(side))
            .filter(is_likely)
            .min_by_key(|&bone| Reverse((self.deform_rank(bone), shared_depth(bone))))
    }

    /// In a file of the wrong handedness, the leg that is named left is on the right of the way the toes point.
    fn has_sides_exchanged(&self, arm: Option<usize>, legs: [[Option<usize>; 4]; 2]) -> bool {
        let joints = |[thigh, shin, foot, toe]: [Option<usize>; 4]| {
            Some([thigh?, shin?, foot?, toe?].map(|bone| self.joint(bone)))
        };
        let [Some(left), Some(right)] = legs.map(joints) else { return false };
        // A rest whose legs lie along the spine is no pose, and tells nothing.
        let down_the_thigh = (left[1] - left[0]).normalize();
        if arm.is_some_and(|arm| (self.joint(arm) - left[0]).normalize().dot(down_the_thigh) > SAME_DIRECTION) {
            return false;
        }
        // Square to the shin, so that a foot kicked up behind still points forwards.
        [left, right].into_iter().all(|[_, knee, ankle, toe]| {
            let forwards = (left[0] - right[0]).cross(knee - ankle).normalize_or_zero();
            forwards.dot((toe - ankle).normalize_or_zero()) < BACKWARDS
        })
    }

    /// A collar bone is above the arm in the tree, or else beside it.
    pub(super) fn clavicle(&self, upper_arm: usize, side: usize) -> Option<usize> {
        [Word::Clavicle, Word::Shoulder].into_iter().find_map(|word| {
            let above = self.skeleton.ancestors(upper_arm).find(|&bone| self.is_named(bone, word, Some(side)));
            let is_beside = |&bone: &usize| {
                self.deform_rank(bone) >= self.deform_rank(upper_arm)
                    && !hangs_from(self.skeleton, bone, upper_arm)
                    && self.distance(bone, upper_arm) > 0.0
            };
            let is_rival = |&bone: &usize| match above {
                Some(above) => {
                    self.deform_rank(bone) > self.deform_rank(above) && !hangs_from(self.skeleton, bone, above)
                }
                None => self.deform_rank(bone) > 0 || self.parent(bone) == self.parent(upper_arm),
            };
            self.bones_named(word, Some(side)).filter(is_beside).find(is_rival).or(above)
        })
    }
}
