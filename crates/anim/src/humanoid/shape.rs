//! Limbs and a head by their shape, for a rig whose names say nothing.
//!
//! Siblings that begin chains of the same lengths are a pair of limbs. The legs are a pair that leads away from
//! another, the arms. In each chain, the limb is the two straight runs that are longest and most alike.

use std::ops::Range;

use bunraku_math::glam::Vec3;

use super::body::{Body, SAME_DIRECTION};
use super::rig::{MAX_CANDIDATES, Rig};
use super::tree::hangs_from;

/// The most bones of a chain that are looked at, and the most pairs of chains.
const MAX_CHAIN: usize = 12;
const MAX_PAIRS: usize = 64;
/// Partners' bones differ in length by less than this share of their chain.
const SAME_LENGTH: f32 = 0.03;
/// The least distance between the first joints of two legs, and of two arms, as a share of the limb's length. Bones
/// that begin nearer to each other are hip connectors or collar bones.
const MIN_WIDTHS: [f32; 2] = [0.08, 0.3];
/// A twist bone lies within the angle of this cosine, 12°, of its limb, and makes the run this much less likely.
const STRAIGHT: f32 = 0.978;
const TWIST_ODDS: f32 = 0.85;
/// The trunk's length, as a multiple of a leg's.
const TRUNK: Range<f32> = 0.2..4.0;
/// Toes and knees that stand out by less than this share of the leg do not show the front.
const MIN_FACING: f32 = 0.01;
/// A last bone that ends a longer run than this share of the trunk marks the top of the head.
const SKULL: f32 = 0.28;

/// The same limb on both sides: three joints, and the one after if there is any.
#[derive(Clone, Copy)]
struct Limbs {
    bones: [[usize; 3]; 2],
    next: [Option<usize>; 2],
    length: f32,
    score: f32,
    has_fingers: bool,
}

impl Rig<'_> {
    /// Returns the limbs, and whether the front could be told.
    pub(super) fn shaped_limbs(&self) -> Option<(Body, bool)> {
        let pairs = self.chain_pairs();
        let [legs, arms] =
            MIN_WIDTHS.map(|width| pairs.iter().filter_map(|pair| self.limbs(pair, width)).collect::<Vec<_>>());
        let figures = legs.iter().flat_map(|legs| arms.iter().map(move |arms| (*legs, *arms)));
        let rank = |(legs, arms): &(Limbs, Limbs)| {
            [legs, arms]
                .iter()
                .flat_map(|limbs| limbs.bones.as_flattened())
                .map(|&bone| self.deform_rank(bone))
                .sum::<usize>()
        };
        // Fingers tell arms from legs, wings and locks of hair.
        let evidence = |figure: &(Limbs, Limbs)| (figure.1.has_fingers && !figure.0.has_fingers, rank(figure));
        let (mut legs, mut arms) = figures.filter(|(legs, arms)| self.stands(legs, arms)).max_by(|a, b| {
            evidence(a).cmp(&evidence(b)).then((a.0.score + a.1.score).total_cmp(&(b.0.score + b.1.score)))
        })?;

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
        let leg = |side: usize| [0, 1, 2, 3].map(|joint| legs.bones[side].get(joint).copied().or(legs.next[side]));
        let collar = |side: usize| {
            let [own, other] = [side, 1 - side].map(|side| arms.bones[side][0]);
            self.skeleton
                .ancestors(own)
                .take_while(|&bone| !hangs_from(self.skeleton, other, bone))
                .take(MAX_CHAIN)
                .last()
        };
        let body = Body {
            arms: arms.bones.map(|arm| arm.map(Some)),
            legs: [0, 1].map(leg),
            clavicles: [0, 1].map(collar),
            ..Body::default()
        };
        Some((body, front.is_some()))
    }

    /// Follows the middle of the body up from the chest, as far as the skin or the branches of a face.
    pub(super) fn shaped_head(&self, body: &Body) -> Option<usize> {
        let (chest, arms) = (body.chest?, [body.arms[0][0]?, body.arms[1][0]?]);
        let trunk = self.middle(arms.map(Some))? - self.middle([body.legs[0][0], body.legs[1][0]])?;
        let is_arm = |bone: usize| arms.iter().filter(|&&arm| hangs_from(self.skeleton, arm, bone)).count() == 1;
        let mut column = vec![chest];
        while let Some(&last) = column.last().filter(|_| column.len() < MAX_CHAIN) {
            let offset = |child: usize| self.joint(child) - self.joint(last);
            let rises = |&child: &usize| {
                offset(child).normalize().dot(trunk.normalize()) > SAME_DIRECTION
                    && self.deform_rank(child) >= self.deform_rank(chest)
            };
            let children: Vec<usize> =
                self.skeleton.children(last).take(MAX_CANDIDATES).filter(|&child| !is_arm(child)).collect();
            let next = children.iter().copied().filter(rises).max_by_key(|&child| self.skeleton.children(child).len());
            let Some(next) = next.filter(|_| last == chest || children.len() == 1) else { break };
            let is_top = (self.deform_rank(next) == 0 || column.len() > 2)
                && self.skeleton.children(next).len() == 0
                && offset(next).length() > SKULL * trunk.length();
            if is_top && last != chest {
                break;
            }
            column.push(next);
        }
        column.pop().filter(|&head| head != chest)
    }

    /// Returns the longest pairs of like chains that begin side by side.
    fn chain_pairs(&self) -> Vec<[Vec<usize>; 2]> {
        let count = self.skeleton.bones().len();
        let (mut reach, mut next) = (vec![0.0_f32; count], vec![None; count]);
        for bone in self.skeleton.parents_first().rev() {
            if let Some(parent) = self.parent(bone)
                && reach[bone] + self.distance(bone, parent) > reach[parent]
            {
                (reach[parent], next[parent]) = (reach[bone] + self.distance(bone, parent), Some(bone));
            }
        }
        let chain = |start: usize| std::iter::successors(Some(start), |&bone| next[bone]).take(MAX_CHAIN);
        let lengths = |start: usize| chain(start).zip(chain(start).skip(1)).map(|(from, to)| self.distance(from, to));
        let are_alike = |one: usize, other: usize| {
            lengths(one).zip(lengths(other)).take(3).all(|(a, b)| (a - b).abs() < SAME_LENGTH * reach[one])
        };

        let roots = self.skeleton.parents_first().take_while(|&bone| self.parent(bone).is_none()).collect();
        let families = (0..count).map(|bone| self.skeleton.children(bone).collect::<Vec<usize>>());
        let mut pairs = Vec::new();
        for mut siblings in families.chain([roots]) {
            siblings.retain(|&bone| chain(bone).nth(2).is_some());
            siblings.sort_by(|&a, &b| reach[b].total_cmp(&reach[a]));
            siblings.truncate(MAX_CANDIDATES);
            for (index, &one) in siblings.iter().enumerate() {
                pairs.extend(
                    siblings[..index].iter().filter(|&&other| are_alike(one, other)).map(|&other| [other, one]),
                );
            }
        }
        pairs.sort_by(|a, b| {
            (self.deform_rank(b[0]) + self.deform_rank(b[1]))
                .cmp(&(self.deform_rank(a[0]) + self.deform_rank(a[1])))
                .then(reach[b[0]].total_cmp(&reach[a[0]]))
        });
        pairs.iter().take(MAX_PAIRS).map(|pair| pair.map(|start| chain(start).collect())).collect()
    }

    /// Picks the three joints of a limb from a pair of chains. The last is no farther than where fingers branch.
    fn limbs(&self, chains: &[Vec<usize>; 2], min_width: f32) -> Option<Limbs> {
        let chain = &chains[0][..chains[0].len().min(chains[1].len())];
        let branches =
            |bone: usize| self.skeleton.children(bone).filter(|&child| self.skeleton.children(child).len() > 0).count();
        let wrist = (2..chain.len()).find(|&joint| branches(chain[joint]) > 2).unwrap_or(chain.len() - 1);
        let run = |from: usize, to: usize| {
            let line = self.joint(chain[to]) - self.joint(chain[from]);
            let in_line = |pair: &[usize]| {
                (self.joint(pair[1]) - self.joint(pair[0]))
                    .try_normalize()
                    .is_none_or(|offset| offset.dot(line.normalize()) > STRAIGHT)
            };
            Some(line.length()).filter(|_| chain[from..=to].windows(2).all(in_line))
        };
        let triples = (2..=wrist)
            .flat_map(|end| (1..end).flat_map(move |middle| (0..middle).map(move |first| [first, middle, end])));
        let limbs = triples.filter_map(|joints @ [first, middle, end]| {
            let (upper, lower) = (run(first, middle)?, run(middle, end)?);
            let score = (upper.min(lower) - (upper - lower).abs() / 2.0) * TWIST_ODDS.powi((end - first - 2) as i32);
            let bones = chains.each_ref().map(|chain| joints.map(|joint| chain[joint]));
            let next = chains.each_ref().map(|chain| chain.get(end + 1).copied());
            let is_apart = self.distance(bones[0][0], bones[1][0]) > min_width * (upper + lower);
            (is_apart && score > 0.0).then_some(Limbs {
                bones,
                next,
                length: upper + lower,
                score,
                has_fingers: branches(chain[wrist]) > 2,
            })
        });
        limbs.max_by(|a, b| a.score.total_cmp(&b.score))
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
        let (across, mut ahead) = (self.across(legs), 0.0);
        for (bones, toe) in legs.bones.iter().zip(legs.next) {
            let [hip, knee, ankle] = bones.map(|bone| self.joint(bone));
            ahead += (knee - hip).dot(across.cross(hip - ankle).normalize_or_zero());
            ahead +=
                toe.map_or(0.0, |toe| (self.joint(toe) - ankle).dot(across.cross(knee - ankle).normalize_or_zero()));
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
