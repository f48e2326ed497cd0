//! What turns each target bone.

use bunraku_math::glam::{Mat3A, Quat, Vec3};

use super::BoneMap;
use super::alignment::alignments;
use super::facing::Fit;
use super::figures::Figures;
use crate::Motion;
use crate::humanoid::Twist;

/// Where a target bone's turn comes from.
#[derive(Clone, Copy)]
pub(super) enum Drive {
    /// It is carried by its parent.
    Carried,
    /// From a source bone. `shift` takes a change in that bone's translation to this one's.
    Matched { source: usize, alignment: Quat, shift: Mat3A },
    /// Part of the way between two source bones: a spine bone that the source lacks.
    Between { sources: [usize; 2], weight: f32, alignment: Quat },
    /// As a target bone that is not its parent turns, or not at all.
    Follows(Option<usize>),
    /// As `limb` turns, and about `axis` by a share of how `twisted` twists against `base`. All are target bones.
    Twists { limb: usize, twisted: usize, base: Option<usize>, axis: Vec3, share: f32 },
}

pub(super) struct Drives {
    pub(super) of: Vec<Drive>,
    /// For each bone, the nearest above it in the tree that is not carried.
    pub(super) above: Vec<Option<usize>>,
}

impl Drives {
    pub(super) fn new(map: &BoneMap, motion: &Motion, figures: &Figures, fit: &Fit) -> Self {
        let Figures { source, target, hierarchy, column, twists, .. } = figures;
        let (skeleton, alignments) = (target.skeleton(), alignments(map, source, target, hierarchy, fit));
        let mut drives = vec![Drive::Carried; alignments.len()];
        let [source_anchors, target_anchors] = map.anchors();
        // A follower that the motion leaves behind has nothing to give.
        for (from, to) in map.pairs().filter(|&(from, to)| !hierarchy.is_follower[to] || motion.has_keys_on(from)) {
            let above = skeleton.bones()[to].parent.map_or(Quat::IDENTITY, |parent| alignments[parent]);
            let carry = Mat3A::from_quat(above.conjugate() * fit.turn) * fit.scale;
            let shift = target.parent_axes(to).inverse() * carry * source.parent_axes(from);
            // A translation means the same in both only if they hang from the same part.
            let is_same = source_anchors[from] == target_anchors[to] && shift.is_finite();
            let shift = if is_same { shift } else { Mat3A::ZERO };
            drives[to] = Drive::Matched { source: from, alignment: alignments[to], shift };
        }

        let matched: Vec<_> =
            column.iter().enumerate().filter_map(|(step, &bone)| Some((step, map.source_of(bone)?))).collect();
        for (&(low, from), &(high, to)) in matched.iter().zip(matched.iter().skip(1)) {
            for (steps, &bone) in column[low..high].iter().enumerate().skip(1) {
                let weight = steps as f32 / (high - low) as f32;
                drives[bone] = Drive::Between { sources: [from, to], weight, alignment: alignments[bone] };
            }
        }

        let is_matched = |bone: &usize| matches!(drives[*bone], Drive::Matched { .. });
        let twist = |&Twist { bone, limb, end, twisted, share }: &Twist| {
            let axis = target.line(Some(limb), Some(end))?.try_normalize()?;
            let base = if twisted == limb { hierarchy.lineage(limb).skip(1).find(is_matched) } else { Some(limb) };
            let is_wanted = !is_matched(&bone) && is_matched(&limb) && is_matched(&twisted);
            is_wanted.then_some((bone, Drive::Twists { limb, twisted, base, axis, share }))
        };
        for (bone, drive) in twists.iter().filter_map(twist).collect::<Vec<_>>() {
            drives[bone] = drive;
        }

        let mut leaders = vec![None; drives.len()];
        for &bone in &hierarchy.order {
            let carrier = hierarchy.carriers[bone];
            let is_carried = matches!(drives[bone], Drive::Carried);
            leaders[bone] = if is_carried { carrier.and_then(|carrier| leaders[carrier]) } else { Some(bone) };
            if is_carried && carrier != skeleton.bones()[bone].parent {
                drives[bone] = Drive::Follows(leaders[bone]);
            }
        }

        let mut above = vec![None; drives.len()];
        for bone in skeleton.parents_first() {
            let driven =
                |parent: usize| if matches!(drives[parent], Drive::Carried) { above[parent] } else { Some(parent) };
            above[bone] = skeleton.bones()[bone].parent.and_then(driven);
        }
        Self { of: drives, above }
    }

    pub(super) fn matched_source(&self, bone: usize) -> Option<usize> {
        if let Drive::Matched { source, .. } = self.of[bone] { Some(source) } else { None }
    }

    /// Returns the source bones that a bone's own drive reads.
    pub(super) fn sources(&self, bone: usize) -> Vec<usize> {
        match self.of[bone] {
            Drive::Carried | Drive::Follows(None) => Vec::new(),
            Drive::Matched { source, .. } => vec![source],
            Drive::Between { sources, .. } => sources.into(),
            Drive::Follows(Some(leader)) => self.sources(leader),
            Drive::Twists { limb, twisted, base, .. } => {
                [limb, twisted].into_iter().chain(base).filter_map(|bone| self.matched_source(bone)).collect()
            }
        }
    }
}
