//! The fingers of a hand: which chain is which, and which of its bones are joints.
//!
//! A finger is known by its name (`Index`), else by its number (`Finger1`), else by where it lies in the hand. Its
//! chain is followed past helper bones, and a metacarpal at its start is dropped.

use std::cmp::Reverse;

use bunraku_math::glam::Vec3;

use super::labels::{Kind, Word};
use super::rig::{MAX_CANDIDATES, Rig};
use super::tree::{descendants, hangs_from};

/// A palm bone, three joints and a tip.
const MAX_BONES: usize = 5;
/// A bone is in the palm if it is nearer to the wrist than this share of the next one's distance: when both its name
/// and the number of bones say so, and when only one of them does.
const NAMED_PALM: f32 = 0.75;
const UNNAMED_PALM: f32 = 0.5;
/// A child with a longer name is a helper, unless the finger goes on to it within the angle of this cosine, 30°.
const STRAIGHT_ON: f32 = 0.87;
/// A child nearer than this share of the distance from the wrist is a helper on the joint.
const ON_THE_JOINT: f32 = 0.02;

type Chain = Vec<usize>;

impl Rig<'_> {
    /// `hand` may be a forearm, in a rig without hands.
    pub(super) fn fingers(&self, hand: usize, reach: f32, side: usize) -> [[Option<usize>; 4]; 5] {
        let starts = self.finger_starts(hand, reach, side);
        let mut fingers = [0, 1, 2, 3, 4].map(|finger| self.named_chain(hand, &starts, Word::Finger(finger)));
        let numbered = [0, 1, 2, 3, 4, 5].map(|digit| self.named_chain(hand, &starts, Word::Digit(digit)));
        let unnamed = self.fingers_by_place(hand);

        let one_is_thumb = match (unnamed.first(), &numbered[1]) {
            (Some(thumb), Some(one)) => thumb.last() == one.last(),
            _ => false,
        };
        let counts_from_one = numbered[0].is_none() && fingers[0].is_none() && (numbered[5].is_some() || one_is_thumb);
        let from_the_thumb = if counts_from_one { &numbered[1..] } else { &numbered[..] };
        for (finger, chain) in fingers.iter_mut().zip(from_the_thumb) {
            if finger.is_none() {
                finger.clone_from(chain);
            }
        }
        if fingers.iter().flatten().count() <= 1 && !unnamed.is_empty() {
            fingers = std::array::from_fn(|finger| unnamed.get(finger).cloned());
        }
        std::array::from_fn(|finger| {
            let joints = self.without_palm(hand, fingers[finger].as_deref().unwrap_or_default(), finger == 0);
            std::array::from_fn(|joint| joints.get(joint).copied())
        })
    }

    /// Returns the best of the chains whose first bone has this word: the surest to move the mesh, then the longest.
    fn named_chain(&self, hand: usize, starts: &[usize], word: Word) -> Option<Chain> {
        let starts = starts.iter().filter(|&&bone| self.labels[bone].word == Some(word));
        let mut chains: Vec<Chain> = starts.map(|&start| self.finger_chain(hand, start)).collect();
        // In a flat rig, each joint is a chain by itself.
        if (2..MAX_BONES).contains(&chains.len()) && chains.iter().all(|chain| chain.len() == 1) {
            chains.sort_by(|a, b| self.distance(a[0], hand).total_cmp(&self.distance(b[0], hand)));
            return Some(chains.concat());
        }
        let rank = |chain: &Chain| chain.iter().map(|&bone| self.deform_rank(bone)).max();
        chains.into_iter().min_by_key(|chain| Reverse((rank(chain), chain.len())))
    }

    /// Returns the named bones that start a finger: below the hand, or near it and moving the mesh.
    fn finger_starts(&self, hand: usize, reach: f32, side: usize) -> Vec<usize> {
        let is_start = |&bone: &usize| self.labels[bone].side == Some(side) && self.starts_a_finger(bone);
        let is_of_this_hand = |&bone: &usize| {
            let may_be_loose = self.deform_rank(bone) > 0 || self.parent(bone) == self.parent(hand);
            (may_be_loose && self.distance(bone, hand) < reach) || hangs_from(self.skeleton, bone, hand)
        };
        let starts = self.skeleton.parents_first().filter(is_start).take(MAX_CANDIDATES * MAX_CANDIDATES);
        starts.filter(is_of_this_hand).collect()
    }

    fn starts_a_finger(&self, bone: usize) -> bool {
        let is_same_finger = |parent: usize| self.is_finger(parent) && !self.is_other_finger(bone, parent);
        self.is_finger(bone) && !self.parent(bone).is_some_and(is_same_finger)
    }

    fn is_finger(&self, bone: usize) -> bool {
        let label = &self.labels[bone];
        matches!(label.word, Some(Word::Finger(_) | Word::Digit(_))) && matches!(label.kind, Kind::Plain | Kind::Palm)
    }

    /// One palm bone may carry two fingers.
    fn is_other_finger(&self, bone: usize, other: usize) -> bool {
        match (self.labels[bone].word, self.labels[other].word) {
            (Some(Word::Finger(one)), Some(Word::Finger(other))) => one != other,
            _ => false,
        }
    }

    fn finger_chain(&self, hand: usize, start: usize) -> Chain {
        let mut chain = vec![start];
        let (mut before, mut last) = (hand, start);
        while chain.len() < MAX_BONES {
            let Some(next) = self.next_joint(hand, before, last) else { break };
            chain.push(next);
            (before, last) = (last, next);
        }
        chain
    }

    /// Returns the child of `last` that the finger goes on to. Helper bones have longer names than their parents.
    fn next_joint(&self, hand: usize, before: usize, last: usize) -> Option<usize> {
        let direction = (self.joint(last) - self.joint(before)).normalize();
        let has_longer_name = |child: usize| self.labels[child].word_count > self.labels[last].word_count;
        let is_only_child = self.skeleton.children(last).len() == 1;
        let is_joint = |&child: &usize| {
            let offset = self.joint(child) - self.joint(last);
            let is_apart = offset.length() > ON_THE_JOINT * self.distance(hand, last);
            let is_plain = !has_longer_name(child) || self.labels[child].kind == Kind::Tip || is_only_child;
            let goes_straight_on = offset.normalize().dot(direction) > STRAIGHT_ON;
            is_apart && (is_plain || goes_straight_on) && !self.is_other_finger(child, last)
        };
        let rank = |child: usize| (!has_longer_name(child), descendants(self.skeleton, child).take(MAX_BONES).count());
        let joints = self.skeleton.children(last).take(MAX_CANDIDATES).filter(is_joint);
        joints.max_by(|&a, &b| rank(a).cmp(&rank(b)).then(self.distance(a, last).total_cmp(&self.distance(b, last))))
    }

    /// A thumb's metacarpal is its first joint.
    fn without_palm<'c>(&self, hand: usize, chain: &'c [usize], is_thumb: bool) -> &'c [usize] {
        let [first, second, _, ..] = *chain else { return chain };
        let is_joint =
            |bone: usize| self.labels[bone].kind != Kind::Tip && self.deform_rank(bone) >= self.deform_rank(second);
        let joints = 1 + chain[1..].iter().filter(|&&bone| is_joint(bone)).count();
        let has_four_joints = joints > 3 && self.is_knuckle(chain[3]);
        let is_named_palm = |bone: usize| self.labels[bone].kind == Kind::Palm;
        let nearness = self.distance(hand, first) / self.distance(hand, second);

        let starts_in_palm = if is_thumb {
            joints == MAX_BONES || (has_four_joints && is_named_palm(first) && !is_named_palm(second))
        } else if is_named_palm(first) {
            nearness < if joints > 3 { NAMED_PALM } else { UNNAMED_PALM }
        } else {
            joints == MAX_BONES || (has_four_joints && nearness < UNNAMED_PALM)
        };
        if starts_in_palm { &chain[1..] } else { chain }
    }

    /// Tells a last joint from a tip that is not named as one, such as Mixamo's fourth bone.
    fn is_knuckle(&self, bone: usize) -> bool {
        self.deform_rank(bone) > 0 || !self.skeleton.bones()[bone].name.ends_with('4')
    }

    /// Returns three to five chains, or none. The thumb ends farthest from the rest, and the index nearest to it.
    fn fingers_by_place(&self, hand: usize) -> Vec<Chain> {
        let mut waiting: Vec<usize> = self.branches(hand).take(MAX_CANDIDATES).collect();
        let mut chains = Vec::new();
        for _ in 0..MAX_CANDIDATES * MAX_CANDIDATES {
            let Some(bone) = waiting.pop() else { break };
            if self.branches(bone).count() > 1 {
                waiting.extend(self.branches(bone).take(MAX_CANDIDATES));
            } else {
                chains.push(self.finger_chain(hand, bone));
            }
        }
        chains.retain(|chain| chain.len() > 1);
        if !(3..=5).contains(&chains.len()) {
            return Vec::new();
        }
        let end = |chain: &Chain| self.joint(chain[chain.len() - 1]);
        let middle = chains.iter().map(end).sum::<Vec3>() / chains.len() as f32;
        chains.sort_by(|a, b| end(b).distance(middle).total_cmp(&end(a).distance(middle)));
        // Across the hand, since fingers differ in length.
        let (thumb, along) = (end(&chains[0]), middle - self.joint(hand));
        let across = |chain: &Chain| (end(chain) - thumb).reject_from(along).length();
        chains[1..].sort_by(|a, b| across(a).total_cmp(&across(b)));
        chains
    }
}
