//! Undo and redo.

use super::{Model, MotionId, unique_number};
use crate::motion::MotionPatch;
use crate::{Mesh, Motion, Skeleton};

/// One change to a model. Making it gives the change that takes it back. Motions are named by position.
#[derive(Clone, Debug)]
pub(super) enum Change {
    InsertMotion(usize, MotionId, Box<Motion>),
    RemoveMotion(usize),
    PatchMotion(usize, Box<MotionPatch>),
    InsertMesh(usize, Box<Mesh>),
    RemoveMesh(usize),
    SetSkeleton(Skeleton),
}

/// What one undo or redo does: the changes, last first, and the revision that they lead to.
#[derive(Clone, Debug)]
struct Step {
    changes: Vec<Change>,
    revision: u64,
}

#[derive(Clone, Debug)]
pub(super) struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The step that the open groups are filling.
    group: Option<Step>,
    depth: usize,
    revision: u64,
}

impl History {
    pub(super) fn new() -> Self {
        Self { undo: Vec::new(), redo: Vec::new(), group: None, depth: 0, revision: unique_number() }
    }

    fn record(&mut self, inverse: Change) {
        match &mut self.group {
            Some(group) => group.changes.push(inverse),
            None => self.push(Step { changes: vec![inverse], revision: self.revision }),
        }
        self.revision = unique_number();
    }

    fn push(&mut self, step: Step) {
        self.undo.push(step);
        self.redo.clear();
    }

    fn close_groups(&mut self) {
        self.depth = 0;
        match self.group.take() {
            Some(group) if group.changes.is_empty() => self.revision = group.revision,
            Some(group) => self.push(group),
            None => {}
        }
    }

    fn group_has_changes(&self) -> bool {
        self.group.as_ref().is_some_and(|group| !group.changes.is_empty())
    }
}

impl Model {
    /// Takes back the last edit or group, and returns whether there was one. Open groups are ended first.
    pub fn undo(&mut self) -> bool {
        self.history.close_groups();
        let Some(step) = self.history.undo.pop() else { return false };
        let inverse = self.take_step(step);
        self.history.redo.push(inverse);
        true
    }

    /// Makes again what was last undone, and returns whether there was anything. A new edit forgets what was undone.
    pub fn redo(&mut self) -> bool {
        self.history.close_groups();
        let Some(step) = self.history.redo.pop() else { return false };
        let inverse = self.take_step(step);
        self.history.undo.push(inverse);
        true
    }

    /// Returns whether [`undo`](Self::undo) would do anything.
    pub fn can_undo(&self) -> bool {
        self.history.group_has_changes() || !self.history.undo.is_empty()
    }

    /// Returns whether [`redo`](Self::redo) would do anything.
    pub fn can_redo(&self) -> bool {
        !self.history.group_has_changes() && !self.history.redo.is_empty()
    }

    /// Makes the edits from here to the matching [`end_group`](Self::end_group) one step of undo. Groups nest.
    ///
    /// Edits of one motion in a row are stored as their net change, so a long drag costs no more than a short one.
    pub fn begin_group(&mut self) {
        self.history.depth += 1;
        self.history.group.get_or_insert(Step { changes: Vec::new(), revision: self.history.revision });
    }

    /// Ends the innermost group, if there is one.
    pub fn end_group(&mut self) {
        self.history.depth = self.history.depth.saturating_sub(1);
        if self.history.depth == 0 {
            self.history.close_groups();
        }
    }

    /// Ends all open groups and takes back their edits, as if they had never been made.
    pub fn cancel_group(&mut self) {
        self.history.depth = 0;
        if let Some(group) = self.history.group.take() {
            self.take_step(group);
        }
    }

    /// Forgets everything that could be undone or redone, and ends open groups.
    pub fn clear_history(&mut self) {
        self.history = History { revision: self.history.revision, ..History::new() };
    }

    /// Returns a number that every edit changes, and that undo and redo bring back. Compare it with the one at the last
    /// save to know whether there is unsaved work, or with the one at the last bake.
    pub fn revision(&self) -> u64 {
        self.history.revision
    }

    /// Makes a change that can be undone.
    pub(super) fn commit(&mut self, change: Change) {
        let inverse = self.make(change);
        if let Some(inverse) = inverse {
            self.history.record(inverse);
        }
    }

    /// Replaces the motion at a position, in a way that can be undone.
    pub(super) fn commit_motion(&mut self, position: usize, edited: Motion) {
        let Some(mut inverse) = MotionPatch::between(&edited, &self.motions[position].1) else { return };
        let mut before = std::mem::replace(&mut self.motions[position].1, edited);
        let same_motion = |change: &mut Change| matches!(change, Change::PatchMotion(other, _) if *other == position);
        let earlier = self.history.group.as_mut().and_then(|group| group.changes.pop_if(same_motion));
        if let Some(Change::PatchMotion(_, earlier)) = earlier {
            earlier.apply(&mut before);
            let Some(net) = MotionPatch::between(&self.motions[position].1, &before) else {
                self.history.revision = unique_number();
                return;
            };
            inverse = net;
        }
        self.history.record(Change::PatchMotion(position, Box::new(inverse)));
    }

    /// Returns the step that leads back.
    fn take_step(&mut self, step: Step) -> Step {
        let mut changes = Vec::new();
        for change in step.changes.into_iter().rev() {
            changes.extend(self.make(change));
        }
        Step { changes, revision: std::mem::replace(&mut self.history.revision, step.revision) }
    }

    /// Returns the change that takes it back, or `None` if nothing changed.
    fn make(&mut self, change: Change) -> Option<Change> {
        Some(match change {
            Change::InsertMotion(position, id, motion) => {
                self.motions.insert(position, (id, *motion));
                Change::RemoveMotion(position)
            }
            Change::RemoveMotion(position) => {
                let (id, motion) = self.motions.remove(position);
                Change::InsertMotion(position, id, Box::new(motion))
            }
            Change::PatchMotion(position, patch) => {
                let motion = &mut self.motions[position].1;
                let before = motion.clone();
                patch.apply(motion);
                Change::PatchMotion(position, Box::new(MotionPatch::between(motion, &before)?))
            }
            Change::InsertMesh(index, mesh) => {
                self.meshes.insert(index, *mesh);
                Change::RemoveMesh(index)
            }
            Change::RemoveMesh(index) => Change::InsertMesh(index, Box::new(self.meshes.remove(index))),
            Change::SetSkeleton(skeleton) => {
                for (_, motion) in self.motions.iter_mut() {
                    motion.set_skeleton(&skeleton);
                }
                Change::SetSkeleton(std::mem::replace(&mut self.skeleton, skeleton))
            }
        })
    }
}
