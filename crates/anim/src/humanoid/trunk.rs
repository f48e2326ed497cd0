//! The hips, the chest and the head. The first two are where the limbs meet in the tree. Where the limbs hang from a
//! root or from controls, they are the bones of the spine that lie by the hip joints and the shoulders.

use std::cmp::Reverse;

use bunraku_math::glam::Vec3;

use super::body::Body;
use super::labels::{Kind, Word};
use super::rig::Rig;
use super::tree::{between, common_ancestor, hangs_from, lineage};

// In lengths of the trunk, from the hip joints to the shoulders.
/// The hips may lie this far below the hip joints, and the head this far above them.
const LOWEST: f32 = -0.7;
const HIGHEST: f32 = 2.5;
/// How far a bone of the trunk may lie from its line.
const WIDTH: f32 = 0.6;
/// A bone below this is at the hips, and one above the other is well up the back.
const AT_HIPS: f32 = 0.25;
const UP_THE_BACK: f32 = 0.4;
const SAME_PLACE: f32 = 0.02;

/// The line from between the hip joints to between the shoulders, and the named bones that lie along it.
struct Column<'a> {
    rig: &'a Rig<'a>,
    start: Vec3,
    axis: Vec3,
    /// Only those that are surest to move the mesh, lowest first.
    bones: Vec<usize>,
}

impl<'a> Column<'a> {
    fn find(rig: &'a Rig<'a>, body: &Body) -> Option<Self> {
        let [left_arm, right_arm, left_leg, right_leg] = body.limbs();
        let start = rig.middle([left_leg, right_leg])?;
        let mut column = Self { rig, start, axis: rig.middle([left_arm, right_arm])? - start, bones: Vec::new() };
        let is_named = |&bone: &usize| rig.labels[bone].is_trunk() && rig.labels[bone].kind == Kind::Plain;
        let mut bones: Vec<usize> =
            rig.skeleton.parents_first().filter(is_named).filter(|&bone| column.holds(bone)).collect();
        let best = bones.iter().map(|&bone| rig.deform_rank(bone)).max()?;
        bones.retain(|&bone| rig.deform_rank(bone) == best);
        bones.sort_by(|&a, &b| column.height(a).total_cmp(&column.height(b)));
        bones.dedup_by(|a, b| rig.joint(*a) == rig.joint(*b));
        column.bones = bones;
        Some(column).filter(|column| column.bones.len() > 1)
    }

    fn height(&self, bone: usize) -> f32 {
        (self.rig.joint(bone) - self.start).dot(self.axis) / self.axis.length_squared()
    }

    /// Returns whether a joint lies in the trunk.
    fn holds(&self, bone: usize) -> bool {
        let aside = (self.rig.joint(bone) - self.start).reject_from(self.axis).length();
        (LOWEST..HIGHEST).contains(&self.height(bone)) && aside < WIDTH * self.axis.length()
    }

    /// Returns a better chest than the bone that the arms hang from.
    fn chest(&self, fork: Option<usize>) -> Option<usize> {
        let Rig { skeleton, .. } = self.rig;
        let is_chest = |&bone: &usize| {
            self.rig.is_named(bone, Word::Spine, None) && (UP_THE_BACK..1.0).contains(&self.height(bone))
        };
        let chest = self.bones.iter().copied().rfind(is_chest)?;
        let is_better = match fork {
            None => true,
            Some(fork) if hangs_from(skeleton, fork, chest) => false,
            Some(fork) if self.height(fork) < AT_HIPS => true,
            Some(fork) => {
                !hangs_from(skeleton, chest, fork) && self.rig.deform_rank(chest) > self.rig.deform_rank(fork)
            }
        };
        is_better.then_some(chest)
    }

    /// Returns better hips than the bone that carries both the legs and the chest.
    fn hips(&self, fork: Option<usize>, legs: Option<usize>) -> Option<usize> {
        let (rig, lowest) = (self.rig, self.bones[0]);
        let legs = legs.filter(|&legs| self.holds(legs));
        let is_outranked = |bone: usize| {
            rig.deform_rank(lowest) > rig.deform_rank(bone)
                && rig.distance(lowest, bone) < SAME_PLACE * self.axis.length()
        };
        if let Some(fork) = fork.filter(|&fork| self.holds(fork) || rig.is_named(fork, Word::Hip, None)) {
            let is_beside = |legs: usize| legs != fork && is_outranked(legs) && !hangs_from(rig.skeleton, legs, lowest);
            return (legs.is_some_and(is_beside) && !rig.is_named(fork, Word::Hip, None)).then_some(lowest);
        }
        // The spine may begin with a bone of another name, such as Auto-Rig Pro's `root.x`.
        let is_in_trunk = |&bone: &usize| self.holds(bone) && rig.deform_rank(bone) >= rig.deform_rank(lowest).max(1);
        let first = rig.skeleton.ancestors(lowest).take_while(is_in_trunk).last().unwrap_or(lowest);
        legs.filter(|&legs| !is_outranked(legs)).or(Some(first).filter(|&first| self.height(first) < AT_HIPS))
    }

    /// Returns the bones that lie strictly between two heights.
    fn between(&self, low: usize, high: usize) -> Vec<usize> {
        let is_between = |&bone: &usize| self.height(low) < self.height(bone) && self.height(bone) < self.height(high);
        self.bones.iter().copied().filter(is_between).collect()
    }
}

impl Rig<'_> {
    /// Finds what `body` lacks of its trunk.
    pub(super) fn find_trunk(&self, body: &mut Body) {
        let column = Column::find(self, body);
        let fork_of = |one: Option<usize>, other: Option<usize>| common_ancestor(self.skeleton, one?, other?);
        let [left_arm, right_arm, left_leg, right_leg] = body.limbs();

        // A Biped's arms hang from its neck.
        let arms = fork_of(left_arm, right_arm);
        let arms =
            arms.and_then(|fork| lineage(self.skeleton, fork).find(|&bone| !self.is_named(bone, Word::Neck, None)));
        body.chest = body.chest.or_else(|| column.as_ref()?.chest(arms)).or(arms);

        let legs = fork_of(left_leg, right_leg);
        let whole = if body.chest.is_some() {
            fork_of(legs, body.chest).map(|fork| self.above_first_spine(fork))
        } else {
            legs
        };
        body.hips = body.hips.or_else(|| column.as_ref()?.hips(whole, legs)).or(whole).or(legs);
        body.hips = body.hips.or_else(|| self.bones_named(Word::Hip, None).next());
        let is_pelvis = |&legs: &usize| {
            let is_below_hips = body.hips.is_some_and(|hips| hips != legs && hangs_from(self.skeleton, legs, hips));
            is_below_hips && body.chest.is_some_and(|chest| !hangs_from(self.skeleton, chest, legs))
        };
        body.pelvis = body.pelvis.or(legs.filter(is_pelvis));

        body.head = body.head.or_else(|| self.head(body.chest.or(body.hips)?)).or_else(|| {
            let (column, chest) = (column.as_ref()?, body.chest?);
            let is_loose_head = |&bone: &usize| column.height(bone) > 1.0 && !hangs_from(self.skeleton, bone, chest);
            column.bones.last().copied().filter(is_loose_head).filter(|&bone| !self.is_named(bone, Word::Neck, None))
        });
        let list = |low: Option<usize>, high: Option<usize>| {
            let (low, high) = (low?, high?);
            between(self.skeleton, low, high).or_else(|| Some(column.as_ref()?.between(low, high)))
        };
        body.spine = list(body.hips, body.chest).unwrap_or_default();
        body.neck = list(body.chest, body.head).unwrap_or_default();
        body.root = body.root.or_else(|| self.root(body.hips?, body.legs[0][1]));
    }

    /// A Biped's legs hang from its first spine bone.
    fn above_first_spine(&self, fork: usize) -> usize {
        let hips = self
            .parent(fork)
            .filter(|&parent| self.is_named(fork, Word::Spine, None) && self.is_named(parent, Word::Hip, None));
        hips.unwrap_or(fork)
    }

    /// In Rigify the head is the last bone of the spine.
    fn head(&self, below: usize) -> Option<usize> {
        let goes_on = |&bone: &usize| self.is_named(bone, Word::Spine, None) || self.is_named(bone, Word::Neck, None);
        let next = |&bone: &usize| {
            self.skeleton.children(bone).filter(goes_on).min_by_key(|&child| Reverse(self.deform_rank(child)))
        };
        self.best_descendant(below, &[Word::Head], &[], None)
            .or_else(|| std::iter::successors(Some(below), next).skip(2).last())
    }

    /// Without the name, a bone counts if it is nearer to the origin than to the hips, and farther off than the knee.
    fn root(&self, hips: usize, knee: Option<usize>) -> Option<usize> {
        let named = self.skeleton.ancestors(hips).find(|&bone| self.is_named(bone, Word::Root, None));
        named.or_else(|| {
            let thigh = self.distance(knee?, hips);
            self.skeleton.ancestors(hips).find(|&bone| self.distance(bone, hips) > self.joint(bone).length().max(thigh))
        })
    }
}
