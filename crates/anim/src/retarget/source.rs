//! The source at one time.

use bunraku_math::glam::{Quat, Vec3};

use super::reference::Reference;
use crate::pose::position;
use crate::{Matrices, Motion, Pose};

/// Only the bones that were last sampled are up to date.
pub(super) struct Source<'a> {
    pub(super) motion: &'a Motion,
    pub(super) reference: &'a Reference,
    pub(super) pose: Pose,
    pub(super) matrices: Matrices,
    /// The rotation in model space that takes each bone from the reference pose to where it is.
    pub(super) turns: Vec<Quat>,
}

impl<'a> Source<'a> {
    pub(super) fn new(motion: &'a Motion, reference: &'a Reference) -> Self {
        let turns = vec![Quat::IDENTITY; reference.frames.len()];
        Self { motion, reference, pose: reference.pose.clone(), matrices: reference.matrices.clone(), turns }
    }

    /// The bones must come parents first.
    pub(super) fn sample(&mut self, time: f32, bones: impl Iterator<Item = usize>) {
        for bone in bones {
            let (local, parent) = (self.motion.sample_local(time, bone), self.pose.skeleton().bones()[bone].parent);
            self.pose.rows.set_local(bone, local);
            self.matrices[bone] = parent.map_or(local.to_mat4(), |parent| self.matrices[parent] * local.to_mat4());

            let frame = self.reference.parent_frame(bone);
            let change = local.rotation * self.reference.pose.rows.rotation(bone).conjugate();
            let above = parent.map_or(Quat::IDENTITY, |parent| self.turns[parent]);
            self.turns[bone] = (above * frame * change * frame.conjugate()).normalize();
        }
    }

    pub(super) fn position(&self, bone: usize) -> Vec3 {
        position(&self.matrices[bone])
    }

    /// Returns how far a bone has gone from the reference pose.
    pub(super) fn travel(&self, bone: usize) -> Vec3 {
        self.position(bone) - self.reference.position(bone)
    }
}
