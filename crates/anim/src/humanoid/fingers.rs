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
        let with_word = |word: Word| {
            let starts = starts.iter().copied().filter(|&bone| self.labels[bone].word == Some(word));
            let mut chains: Vec<Chain> = starts.map(|start| self.finger_chain(hand, start)).collect();
            // In a flat rig, each joint is a chain by itself.
            if (2..MAX_BONES).contains(&chains.len()) && chains.iter().all(|chain| chain.len() == 1) {
                chains.sort_by(|a, b| self.distance(a[0], hand).total_cmp(&self.distance(b[0], hand)));
                return Some(chains.concat());
            }
            chains
                .into_iter()
                .min_by_key(|chain| Reverse((chain.iter().map(|&bone| self.deform_rank(bone)).max(), chain.len())))
        };
        let mut fingers = [0, 1, 2, 3, 4].map(|finger| with_word(Word::Finger(finger)));
        let numbered = [0, 1, 2, 3, 4, 5].map(|digit| with_word(Word::Digit(digit)));
        let unnamed = self.fingers_by_place(hand);

        let first_is_thumb =
            || unnamed.first().zip(numbered[1].as_ref()).is_some_and(|(thumb, first)| thumb.last() == first.last());
        let counts_from_one =
            numbered[0].is_none() && fingers[0].is_none() && (numbered[5].is_some() || first_is_thumb());
        for (finger, chain) in fingers.iter_mut().zip(&numbered[usize::from(counts_from_one)..]) {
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

    /// Returns the named bones that start a finger: below the hand, or near it and moving the mesh.
    fn finger_starts(&self, hand: usize, reach: f32, side: usize) -> Vec<usize> {
        let is_finger = |bone: usize| {
            let label = &self.labels[bone];
            matches!((label.word, label.kind), (Some(Word::Finger(_) | Word::Digit(_)), Kind::Plain | Kind::Palm))
        };
        let starts =
            self.skeleton.parents_first().filter(|&bone| is_finger(bone) && self.labels[bone].side == Some(side));
        let goes_on = |bone: usize| {
            self.parent(bone).is_some_and(|parent| is_finger(parent) && !self.is_other_finger(bone, parent))
        };
        let starts = starts.filter(|&bone| !goes_on(bone)).take(MAX_CANDIDATES * MAX_CANDIDATES);
        let is_beside = |bone: usize| self.deform_rank(bone) > 0 || self.parent(bone) == self.parent(hand);
        let is_loose = |bone: usize| is_beside(bone) && self.distance(bone, hand) < reach;
        starts.filter(|&bone| is_loose(bone) || hangs_from(self.skeleton, bone, hand)).collect()
    }

    /// One palm bone may carry two fingers.
    fn is_other_finger(&self, bone: usize, other: usize) -> bool {
        match (self.labels[bone].word, self.labels[other].word) {
            (Some(Word::Finger(one)), Some(Word::Finger(other))) => one != other,
            _ => false,
        }
    }

    fn finger_chain(&self, hand: usize, start: usize) -> Chain {
        let mut chain = vec![hand, start];
        while let [.., before, last] = chain[..]
            && chain.len() <= MAX_BONES
        {
            let offset = |child: usize| self.joint(child) - self.joint(last);
            let is_wordier = |child: usize| self.labels[child].word_count > self.labels[last].word_count;
            let is_joint = |&child: &usize| {
                let goes_straight_on =
                    offset(child).normalize().dot((self.joint(last) - self.joint(before)).normalize()) > STRAIGHT_ON;
                let is_plain = !is_wordier(child)
                    || self.labels[child].kind == Kind::Tip
                    || self.skeleton.children(last).len() == 1;
                offset(child).length() > ON_THE_JOINT * self.distance(hand, last) && (is_plain || goes_straight_on)
            };
            let goes_on =
                |child: usize| (!is_wordier(child), descendants(self.skeleton, child).take(MAX_BONES).count());
            let children = self
                .skeleton
                .children(last)
                .take(MAX_CANDIDATES)
                .filter(|&child| !self.is_other_finger(child, last))
                .filter(is_joint);
            let Some(next) = children
                .max_by(|&a, &b| goes_on(a).cmp(&goes_on(b)).then(offset(a).length().total_cmp(&offset(b).length())))
            else {
                break;
            };
            chain.push(next);
        }
        chain.split_off(1)
    }

    /// A thumb's metacarpal is its first joint.
    fn without_palm<'c>(&self, hand: usize, chain: &'c [usize], is_thumb: bool) -> &'c [usize] {
        let [first, second, _, ..] = *chain else { return chain };
        let is_joint =
            |&&bone: &&usize| self.labels[bone].kind != Kind::Tip && self.deform_rank(bone) >= self.deform_rank(second);
        let joints = 1 + chain[1..].iter().filter(is_joint).count();
        let nearness = self.distance(hand, first) / self.distance(hand, second);
        let is_palm = match (is_thumb, self.labels[first].kind == Kind::Palm) {
            (true, is_named) => {
                joints == MAX_BONES
                    || (is_named && joints > 3 && self.labels[second].kind != Kind::Palm && self.is_knuckle(chain[3]))
            }
            (false, true) => nearness < if joints > 3 { NAMED_PALM } else { UNNAMED_PALM },
            (false, false) => {
                joints == MAX_BONES || (joints > 3 && nearness < UNNAMED_PALM && self.is_knuckle(chain[3]))
            }
        };
        &chain[usize::from(is_palm)..]
    }

    /// Tells a last joint from a tip that is not named as one, such as Mixamo's fourth bone.
    fn is_knuckle(&self, bone: usize) -> bool {
        self.deform_rank(bone) > 0 || !self.skeleton.bones()[bone].name.ends_with('4')
    }

    /// Returns three to five chains, or none. The thumb ends farthest from the rest, and the index nearest to it.
    fn fingers_by_place(&self, hand: usize) -> Vec<Chain> {
        let branches =
            |bone: usize| self.skeleton.children(bone).filter(|&child| self.skeleton.children(child).len() > 0);
        let (mut waiting, mut chains) = (branches(hand).take(MAX_CANDIDATES).collect::<Vec<_>>(), Vec::new());
        for _ in 0..MAX_CANDIDATES * MAX_CANDIDATES {
            let Some(bone) = waiting.pop() else { break };
            if branches(bone).count() > 1 {
                waiting.extend(branches(bone).take(MAX_CANDIDATES));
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
