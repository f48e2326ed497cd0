//! Finds the parts of a humanoid in a skeleton: limbs by their names, and the trunk by where the limbs meet.

mod names;

use std::cmp::Reverse;
use std::collections::VecDeque;

pub(crate) use names::without_namespace;
use names::{Label, Word};

use crate::pose::position;
use crate::{Matrices, Pose, Skeleton};

/// A bone for each part that was found. Limbs are left, then right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body<T = usize> {
    /// A bone above the hips that stays on the ground.
    pub(crate) root: Option<T>,
    pub(crate) hips: Option<T>,
    pub(crate) chest: Option<T>,
    pub(crate) head: Option<T>,
    pub(crate) clavicles: [Option<T>; 2],
    /// The upper arm, the forearm and the hand.
    pub(crate) arms: [[Option<T>; 3]; 2],
    /// The first joint of each finger, from the thumb.
    pub(crate) fingers: [[Option<T>; 5]; 2],
    /// The thigh, the shin, the foot and the toe.
    pub(crate) legs: [[Option<T>; 4]; 2],
}

/// The most bones of one name that are considered.
const TRIES: usize = 8;

/// The words for each bone of a limb, the likeliest first.
const ARM: [&[Word]; 3] =
    [&[Word::UpperArm, Word::Arm, Word::Shoulder], &[Word::Forearm, Word::Arm], &[Word::Hand, Word::Arm]];
const LEG: [&[Word]; 4] =
    [&[Word::Thigh, Word::Leg, Word::Hip], &[Word::Shin, Word::Leg], &[Word::Foot, Word::Leg], &[Word::Toe, Word::Leg]];

impl Body {
    pub(crate) fn of(skeleton: &Skeleton) -> Self {
        let labels = skeleton.bones().iter().map(|bone| Label::of(&bone.name)).collect();
        let finder = Finder { skeleton, labels, rest: Pose::new(skeleton).to_model_matrices() };
        let sides = if finder.has_sides_exchanged() { [1, 0] } else { [0, 1] };
        let arms = sides.map(|side| finder.limb(ARM, side));
        let legs = sides.map(|side| finder.leg(side));
        let chest = finder.chest(arms[0][0], arms[1][0]);
        let hips = finder.hips(legs[0][0], legs[1][0], chest);
        let head = chest.or(hips).and_then(|below| finder.head(below));
        let clavicles = [0, 1].map(|side| finder.clavicle(arms[side][0]?, sides[side]));
        let fingers = [0, 1].map(|side| finder.fingers(arms[side][2].or(arms[side][1]), sides[side]));
        Self {
            root: hips.and_then(|hips| finder.root(hips, legs[0][1])),
            hips,
            chest,
            head,
            clavicles,
            arms,
            fingers,
            legs,
        }
    }
}

impl<T: Copy> Body<T> {
    /// Returns every part, found or not, in one fixed order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Option<T>> {
        let limbs = [self.arms.as_flattened(), self.legs.as_flattened(), self.fingers.as_flattened()];
        let trunk = [self.hips, self.chest, self.head, self.root].into_iter().chain(self.clavicles);
        trunk.chain(limbs.into_iter().flatten().copied())
    }

    pub(crate) fn map<U>(&self, convert: impl Fn(T) -> Option<U>) -> Body<U> {
        let part = |part: Option<T>| part.and_then(&convert);
        Body {
            root: part(self.root),
            hips: part(self.hips),
            chest: part(self.chest),
            head: part(self.head),
            clavicles: self.clavicles.map(part),
            arms: self.arms.map(|arm| arm.map(part)),
            fingers: self.fingers.map(|hand| hand.map(part)),
            legs: self.legs.map(|leg| leg.map(part)),
        }
    }

    /// Returns the first bone of the left and right arm, then of the legs.
    pub(crate) fn limbs(&self) -> [Option<T>; 4] {
        [self.arms[0][0], self.arms[1][0], self.legs[0][0], self.legs[1][0]]
    }
}

struct Finder<'a> {
    skeleton: &'a Skeleton,
    labels: Vec<Option<Label>>,
    rest: Matrices,
}

impl Finder<'_> {
    fn is(&self, bone: usize, word: Word, side: Option<usize>) -> bool {
        self.labels[bone] == Some(Label { word, side })
    }

    fn anywhere(&self, word: Word, side: Option<usize>) -> impl Iterator<Item = usize> {
        self.skeleton.parents_first().filter(move |&bone| self.is(bone, word, side))
    }

    /// Returns the nearest descendant with the first of `words` that any has.
    fn below(&self, top: usize, words: &[Word], side: Option<usize>) -> Option<usize> {
        words.iter().find_map(|&word| descendants(self.skeleton, top).find(|&bone| self.is(bone, word, side)))
    }

    /// A limb needs its first two bones, which tells it from a mesh or a control of the same name.
    fn limb<const N: usize>(&self, words: [&[Word]; N], side: usize) -> [Option<usize>; N] {
        let tops = words[0].iter().flat_map(|&word| self.anywhere(word, Some(side)).take(TRIES));
        let mut limbs = tops.map(|top| {
            let mut limb = [None; N];
            limb[0] = Some(top);
            for joint in 1..N {
                limb[joint] = limb[joint - 1].and_then(|above| self.below(above, words[joint], Some(side)));
            }
            limb
        });
        limbs.find(|limb| limb[1].is_some()).unwrap_or([None; N])
    }

    /// In rigs made for IK the foot hangs from the root, not from the shin. A mesh of its name is farther off.
    fn leg(&self, side: usize) -> [Option<usize>; 4] {
        let [thigh, shin, foot, toe] = self.limb(LEG, side);
        let kinship = |&foot: &usize| self.fork(foot, shin?).map(|fork| self.skeleton.ancestors(fork).count());
        let loose = self.anywhere(Word::Foot, Some(side)).take(TRIES).min_by_key(|foot| Reverse(kinship(foot)));
        let foot = foot.or(shin.and(loose));
        [thigh, shin, foot, toe.or_else(|| self.below(foot?, &[Word::Toe], Some(side)))]
    }

    /// In a file of the wrong handedness, the leg that is named left is on the right of the way the toes point.
    fn has_sides_exchanged(&self) -> bool {
        let joints = |side: usize| {
            let [thigh, shin, foot, toe] = self.leg(side);
            Some([thigh?, shin?, foot?, toe?].map(|bone| position(&self.rest[bone])))
        };
        let (Some(left), Some(right)) = (joints(0), joints(1)) else { return false };
        // A rest whose legs lie along the spine is no pose, and tells nothing.
        let shoulder = self.limb(ARM, 0)[0].map(|arm| position(&self.rest[arm]));
        if shoulder.is_some_and(|shoulder| (shoulder - left[0]).normalize().dot((left[1] - left[0]).normalize()) > 0.7)
        {
            return false;
        }
        // Square to the shin, so that a foot kicked up behind still points forwards.
        [left, right].into_iter().all(|[_, knee, ankle, toe]| {
            let forwards = (left[0] - right[0]).cross(knee - ankle).normalize_or_zero();
            forwards.dot((toe - ankle).normalize_or_zero()) < -0.3
        })
    }

    fn clavicle(&self, upper_arm: usize, side: usize) -> Option<usize> {
        let named = |word| self.skeleton.ancestors(upper_arm).find(|&bone| self.is(bone, word, Some(side)));
        named(Word::Clavicle).or_else(|| named(Word::Shoulder))
    }

    fn fingers(&self, hand: Option<usize>, side: usize) -> [Option<usize>; 5] {
        let finger = |number: u8| self.below(hand?, &[Word::Finger(number)], Some(side));
        [0, 1, 2, 3, 4].map(finger)
    }

    /// A Biped's arms hang from its neck.
    fn chest(&self, left_arm: Option<usize>, right_arm: Option<usize>) -> Option<usize> {
        let fork = self.fork(left_arm?, right_arm?)?;
        lineage(self.skeleton, fork).find(|&bone| !self.is(bone, Word::Neck, None))
    }

    /// A Biped's legs hang from its first spine bone.
    fn hips(&self, left_leg: Option<usize>, right_leg: Option<usize>, chest: Option<usize>) -> Option<usize> {
        let Some(fork) = left_leg.zip(right_leg).and_then(|(left, right)| self.fork(left, right)) else {
            return self.anywhere(Word::Hip, None).next();
        };
        let fork = chest.and_then(|chest| self.fork(fork, chest)).unwrap_or(fork);
        let parent = self.skeleton.bones()[fork].parent;
        Some(
            parent
                .filter(|&parent| self.is(fork, Word::Spine, None) && self.is(parent, Word::Hip, None))
                .unwrap_or(fork),
        )
    }

    /// In Rigify the head is the last bone of the spine.
    fn head(&self, below: usize) -> Option<usize> {
        let goes_on = |&bone: &usize| self.is(bone, Word::Spine, None) || self.is(bone, Word::Neck, None);
        let column = std::iter::successors(Some(below), |&bone| self.skeleton.children(bone).find(goes_on));
        self.below(below, &[Word::Head], None).or_else(|| column.skip(2).last())
    }

    /// Without the name, a bone counts if it is nearer to the origin than to the hips, and farther off than the knee.
    fn root(&self, hips: usize, knee: Option<usize>) -> Option<usize> {
        let named = self.skeleton.ancestors(hips).find(|&bone| self.is(bone, Word::Root, None));
        named.or_else(|| {
            let position = |bone: usize| position(&self.rest[bone]);
            let from_hips = |bone: usize| position(bone).distance(position(hips));
            let thigh = from_hips(knee?);
            self.skeleton.ancestors(hips).find(|&bone| from_hips(bone) > position(bone).length().max(thigh))
        })
    }

    /// Returns the lowest bone that is, or is above, each of the two.
    fn fork(&self, one: usize, other: usize) -> Option<usize> {
        let [one, other] = [one, other].map(|bone| lineage(self.skeleton, bone).collect::<Vec<_>>());
        one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).last().map(|(&bone, _)| bone)
    }
}

/// Returns a bone and its ancestors.
pub(crate) fn lineage(skeleton: &Skeleton, bone: usize) -> impl Iterator<Item = usize> {
    std::iter::once(bone).chain(skeleton.ancestors(bone))
}

/// Returns the bones below `top`, nearest first.
pub(crate) fn descendants(skeleton: &Skeleton, top: usize) -> impl Iterator<Item = usize> {
    let mut waiting: VecDeque<usize> = skeleton.children(top).collect();
    std::iter::from_fn(move || waiting.pop_front().inspect(|&bone| waiting.extend(skeleton.children(bone))))
}

/// Returns the bones strictly between the two from the top down, or `None` unless `top` is above `bottom`.
pub(crate) fn between(skeleton: &Skeleton, top: usize, bottom: usize) -> Option<Vec<usize>> {
    let count = skeleton.ancestors(bottom).position(|bone| bone == top)?;
    let mut bones: Vec<usize> = skeleton.ancestors(bottom).take(count).collect();
    bones.reverse();
    Some(bones)
}
