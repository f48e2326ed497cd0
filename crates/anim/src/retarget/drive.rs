//! Which source bones move each target bone.

use bunraku_math::glam::{Mat3A, Quat};

use super::BoneMap;
use super::alignment::alignments;
use super::facing::Fit;
use super::reference::Reference;
use crate::Skeleton;
use crate::humanoid::{Body, between};

/// Where a target bone's turn comes from.
#[derive(Clone, Copy)]
pub(super) enum Drive {
    /// It is carried by its parent.
    Carried,
    /// From a source bone. `shift` takes a change in that bone's translation to this one's.
    Matched { source: usize, alignment: Quat, shift: Mat3A },
    /// Part of the way between two source bones: a spine bone that the source lacks.
    Between { sources: [usize; 2], weight: f32, alignment: Quat },
}

impl Drive {
    pub(super) fn sources(self) -> Vec<usize> {
        match self {
            Self::Carried => Vec::new(),
            Self::Matched { source, .. } => vec![source],
            Self::Between { sources, .. } => sources.into(),
        }
    }
}

pub(super) fn drives(map: &BoneMap, source: &Reference, target: &Reference, fit: &Fit) -> Vec<Drive> {
    let (skeleton, alignments) = (target.skeleton(), alignments(map, source, target, fit));
    let mut drives = vec![Drive::Carried; alignments.len()];
    let [source_anchors, target_anchors] = map.anchors();
    for (from, to) in map.pairs() {
        let above = skeleton.bones()[to].parent.map_or(Quat::IDENTITY, |parent| alignments[parent]);
        let carry = Mat3A::from_quat(above.conjugate() * fit.turn) * fit.scale;
        let shift = target.parent_axes(to).inverse() * carry * source.parent_axes(from);
        // A translation means the same in both only if they hang from the same part.
        let shift = if source_anchors[from] == target_anchors[to] && shift.is_finite() { shift } else { Mat3A::ZERO };
        drives[to] = Drive::Matched { source: from, alignment: alignments[to], shift };
    }

    let Body { hips, chest, head, .. } = target.body;
    let column =
        hips.zip(head.or(chest)).and_then(|(low, high)| Some([vec![low], between(skeleton, low, high)?, vec![high]]));
    let column = column.unwrap_or_default().concat();
    let matched: Vec<_> =
        column.iter().enumerate().filter_map(|(step, &bone)| Some((step, map.source_of(bone)?))).collect();
    for (&(low, from), &(high, to)) in matched.iter().zip(matched.iter().skip(1)) {
        for (steps, &bone) in column[low..high].iter().enumerate().skip(1) {
            let weight = steps as f32 / (high - low) as f32;
            drives[bone] = Drive::Between { sources: [from, to], weight, alignment: alignments[bone] };
        }
    }
    drives
}

/// Returns for each bone the nearest above it that is not carried.
pub(super) fn driven_above(skeleton: &Skeleton, drives: &[Drive]) -> Vec<Option<usize>> {
    let mut above = vec![None; drives.len()];
    for bone in skeleton.parents_first() {
        let driven =
            |parent: usize| if matches!(drives[parent], Drive::Carried) { above[parent] } else { Some(parent) };
        above[bone] = skeleton.bones()[bone].parent.and_then(driven);
    }
    above
}

/// Returns for each target bone its source, if no pair lies above it.
pub(super) fn tops(map: &BoneMap) -> Vec<Option<usize>> {
    let [_, anchors] = map.anchors();
    (0..anchors.len()).map(|bone| map.source_of(bone).filter(|_| anchors[bone].is_none())).collect()
}
