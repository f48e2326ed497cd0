//! A skeleton with the evidence of what each bone is: the label from its name, and its joint in the rest pose.

use bunraku_math::glam::Vec3;

use super::labels::{Kind, Label, Word};
use crate::pose::position;
use crate::{Matrices, Pose, Role, Skeleton};

/// The most bones of one name, or children of one bone, that are considered.
pub(super) const MAX_CANDIDATES: usize = 16;

pub(crate) struct Rig<'a> {
    pub(crate) skeleton: &'a Skeleton,
    pub(super) labels: Vec<Label>,
    pub(super) rest: Matrices,
}

impl<'a> Rig<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, labels: Label::of_all(skeleton), rest: Pose::new(skeleton).to_model_matrices() }
    }

    pub(super) fn joint(&self, bone: usize) -> Vec3 {
        position(&self.rest[bone])
    }

    pub(super) fn distance(&self, one: usize, other: usize) -> f32 {
        self.joint(one).distance(self.joint(other))
    }

    pub(super) fn parent(&self, bone: usize) -> Option<usize> {
        self.skeleton.bones()[bone].parent
    }

    /// Returns the children that have children of their own.
    pub(super) fn branches(&self, bone: usize) -> impl Iterator<Item = usize> {
        self.skeleton.children(bone).filter(|&child| self.skeleton.children(child).len() > 0)
    }

    /// Returns how sure it is that a bone moves the mesh: by its weights, by its name, or not at all.
    pub(super) fn deform_rank(&self, bone: usize) -> usize {
        match self.skeleton.bones()[bone].role {
            Role::Skinned | Role::Part(_) => 2,
            _ => usize::from(self.labels[bone].deforms),
        }
    }

    /// Returns whether a bone has this word and side in its name, and is no control or helper.
    pub(super) fn is_named(&self, bone: usize, word: Word, side: Option<usize>) -> bool {
        let label = &self.labels[bone];
        label.word == Some(word) && label.side == side && label.kind == Kind::Plain
    }

    pub(super) fn bones_named(&self, word: Word, side: Option<usize>) -> impl Iterator<Item = usize> {
        self.skeleton.parents_first().filter(move |&bone| self.is_named(bone, word, side)).take(MAX_CANDIDATES)
    }

    /// Returns the middle of the joints that were found.
    pub(super) fn middle(&self, bones: [Option<usize>; 2]) -> Option<Vec3> {
        Some(self.joint(bones[0].or(bones[1])?).midpoint(self.joint(bones[1].or(bones[0])?)))
    }
}
