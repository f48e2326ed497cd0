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
        (column.bones.len() > 1).then_some(column)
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
        if let Some(fork) = fork {
            if rig.is_named(fork, Word::Hip, None) {
                return None;
            }
            if self.holds(fork) {
                let legs = legs?;
                let is_beside_the_spine = legs != fork && !hangs_from(rig.skeleton, legs, lowest);
                return (is_beside_the_spine && is_outranked(legs)).then_some(lowest);
            }
        }
        if legs.is_some_and(|legs| !is_outranked(legs)) {
            return legs;
        }
        // The spine may begin with a bone of another name, such as Auto-Rig Pro's `root.x`.
        let is_in_trunk = |&bone: &usize| self.holds(bone) && rig.deform_rank(bone) >= rig.deform_rank(lowest).max(1);
        let first = rig.skeleton.ancestors(lowest).take_while(is_in_trunk).last().unwrap_or(lowest);
        (self.height(first) < AT_HIPS).then_some(first)
    }

    /// Returns the top bone, if it lies above the shoulders, does not hang from the chest, and is no neck.
    fn loose_head(&self, chest: usize) -> Option<usize> {
        let top = *self.bones.last()?;
        let is_loose = self.height(top) > 1.0 && !hangs_from(self.rig.skeleton, top, chest);
        (is_loose && !self.rig.is_named(top, Word::Neck, None)).then_some(top)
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
        let column = column.as_ref();
        let [left_arm, right_arm, left_leg, right_leg] = body.limbs();
        let legs = self.fork(left_leg, right_leg);

        body.chest = body.chest.or_else(|| self.chest(column, self.fork(left_arm, right_arm)));
        body.hips = body.hips.or_else(|| self.hips(column, legs, body.chest));
        body.pelvis = body.pelvis.or_else(|| self.pelvis(legs?, body.hips?, body.chest?));
        body.head = body.head.or_else(|| self.head(body.chest.or(body.hips)?));
        body.head = body.head.or_else(|| column?.loose_head(body.chest?));
        body.spine = self.bones_between(column, body.hips, body.chest);
        body.neck = self.bones_between(column, body.chest, body.head);
        body.root = body.root.or_else(|| self.root(body.hips?, body.legs[0][1]));
    }

    /// Returns the lowest bone that carries both.
    fn fork(&self, one: Option<usize>, other: Option<usize>) -> Option<usize> {
        common_ancestor(self.skeleton, one?, other?)
    }

    /// `arms` carries both arms. A Biped's hang from its neck.
    fn chest(&self, column: Option<&Column>, arms: Option<usize>) -> Option<usize> {
        let is_no_neck = |&bone: &usize| !self.is_named(bone, Word::Neck, None);
        let fork = arms.and_then(|arms| lineage(self.skeleton, arms).find(is_no_neck));
        column.and_then(|column| column.chest(fork)).or(fork)
    }

    /// `legs` carries both legs.
    fn hips(&self, column: Option<&Column>, legs: Option<usize>, chest: Option<usize>) -> Option<usize> {
        let fork = match chest {
            Some(_) => self.fork(legs, chest).map(|fork| self.above_first_spine(fork)),
            None => legs,
        };
        let by_position = column.and_then(|column| column.hips(fork, legs));
        by_position.or(fork).or(legs).or_else(|| self.bones_named(Word::Hip, None).next())
    }

    /// A pelvis is a bone below the hips that carries the legs, and not the chest.
    fn pelvis(&self, legs: usize, hips: usize, chest: usize) -> Option<usize> {
        let is_below_hips = legs != hips && hangs_from(self.skeleton, legs, hips);
        (is_below_hips && !hangs_from(self.skeleton, chest, legs)).then_some(legs)
    }

    /// Returns the bones between two in the tree or, if the one does not hang from the other, by height.
    fn bones_between(&self, column: Option<&Column>, low: Option<usize>, high: Option<usize>) -> Vec<usize> {
        let (Some(low), Some(high)) = (low, high) else { return Vec::new() };
        let by_height = || column.map(|column| column.between(low, high));
        between(self.skeleton, low, high).or_else(by_height).unwrap_or_default()
    }

    /// A Biped's legs hang from its first spine bone.
    fn above_first_spine(&self, fork: usize) -> usize {
        match self.parent(fork) {
            Some(parent) if self.is_named(fork, Word::Spine, None) && self.is_named(parent, Word::Hip, None) => parent,
            _ => fork,
        }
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
        if let Some(named) = self.skeleton.ancestors(hips).find(|&bone| self.is_named(bone, Word::Root, None)) {
            return Some(named);
        }
        let thigh = self.distance(knee?, hips);
        self.skeleton.ancestors(hips).find(|&bone| self.distance(bone, hips) > self.joint(bone).length().max(thigh))
    }
}
