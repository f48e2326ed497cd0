//! The bones of a humanoid's parts.

use bunraku_math::glam::{Mat4, Vec3};

use crate::Part;
use crate::pose::position;

/// Lines whose angle has a greater cosine than this, 45°, point the same way.
pub(crate) const SAME_DIRECTION: f32 = 0.7;
/// The trunk's weight in the up direction, against 1 for the legs. It is less because a quadruped's trunk lies level.
const TRUNK_WEIGHT: f32 = 0.6;
/// A foot whose angle with the spine has a greater cosine than this, 18°, lies along it.
const IN_LINE: f32 = 0.95;

/// A bone for each part that was found. Limbs are left, then right.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub(crate) root: Option<usize>,
    pub(crate) hips: Option<usize>,
    pub(crate) pelvis: Option<usize>,
    /// Strictly between the hips and the chest, from the hips.
    pub(crate) spine: Vec<usize>,
    pub(crate) chest: Option<usize>,
    /// Strictly between the chest and the head.
    pub(crate) neck: Vec<usize>,
    pub(crate) head: Option<usize>,
    pub(crate) clavicles: [Option<usize>; 2],
    /// The upper arm, the forearm and the hand.
    pub(crate) arms: [[Option<usize>; 3]; 2],
    /// From the thumb: three joints and the tip.
    pub(crate) fingers: [[[Option<usize>; 4]; 5]; 2],
    /// The thigh, the shin, the foot and the toe.
    pub(crate) legs: [[Option<usize>; 4]; 2],
}

impl Body {
    pub(crate) fn bone(&self, part: Part) -> Option<usize> {
        match part {
            Part::Root => self.root,
            Part::Hips => self.hips,
            Part::Pelvis => self.pelvis,
            Part::Spine => self.spine.first().copied(),
            Part::Chest => self.chest,
            Part::Neck => self.neck.first().copied(),
            Part::Head => self.head,
            Part::Clavicle(side) => self.clavicles[side as usize],
            Part::UpperArm(side) => self.arms[side as usize][0],
            Part::Forearm(side) => self.arms[side as usize][1],
            Part::Hand(side) => self.arms[side as usize][2],
            Part::Thigh(side) => self.legs[side as usize][0],
            Part::Shin(side) => self.legs[side as usize][1],
            Part::Foot(side) => self.legs[side as usize][2],
            Part::Toe(side) => self.legs[side as usize][3],
            Part::Finger(side, finger, joint) => {
                *self.fingers[side as usize].get(usize::from(finger))?[..3].get(usize::from(joint))?
            }
        }
    }

    /// Returns the field that holds a part. The spine and the neck are lists, and have none.
    pub(super) fn slot(&mut self, part: Part) -> Option<&mut Option<usize>> {
        Some(match part {
            Part::Spine | Part::Neck => return None,
            Part::Root => &mut self.root,
            Part::Hips => &mut self.hips,
            Part::Pelvis => &mut self.pelvis,
            Part::Chest => &mut self.chest,
            Part::Head => &mut self.head,
            Part::Clavicle(side) => &mut self.clavicles[side as usize],
            Part::UpperArm(side) => &mut self.arms[side as usize][0],
            Part::Forearm(side) => &mut self.arms[side as usize][1],
            Part::Hand(side) => &mut self.arms[side as usize][2],
            Part::Thigh(side) => &mut self.legs[side as usize][0],
            Part::Shin(side) => &mut self.legs[side as usize][1],
            Part::Foot(side) => &mut self.legs[side as usize][2],
            Part::Toe(side) => &mut self.legs[side as usize][3],
            Part::Finger(side, finger, joint) => {
                self.fingers[side as usize].get_mut(usize::from(finger))?[..3].get_mut(usize::from(joint))?
            }
        })
    }

    /// Returns the bones of one side, found or not, in one fixed order.
    pub(crate) fn side(&self, side: usize) -> impl Iterator<Item = Option<usize>> {
        let limbs = [&self.arms[side][..], &self.legs[side], self.fingers[side].as_flattened()];
        limbs.into_iter().flatten().copied().chain([self.clavicles[side]])
    }

    /// Returns every part but the spine and the neck, found or not, in one fixed order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Option<usize>> {
        [self.hips, self.pelvis, self.chest, self.head, self.root].into_iter().chain(self.side(0)).chain(self.side(1))
    }

    /// Returns the trunk from the hips to the head.
    pub(crate) fn column(&self) -> Vec<usize> {
        let mut column: Vec<usize> =
            self.hips.into_iter().chain(self.spine.iter().copied()).chain(self.chest).collect();
        column.extend(self.neck.iter().copied().chain(self.head));
        column.dedup();
        column
    }

    /// Returns the body with each bone passed through a function. Where that drops the hips, the pelvis stands for
    /// them.
    pub(crate) fn map(&self, convert: impl Fn(usize) -> Option<usize>) -> Self {
        let part = |part: Option<usize>| part.and_then(&convert);
        let list = |bones: &[usize]| bones.iter().filter_map(|&bone| convert(bone)).collect();
        Self {
            root: part(self.root),
            hips: part(self.hips).or(part(self.pelvis)),
            pelvis: part(self.hips).and(part(self.pelvis)),
            spine: list(&self.spine),
            chest: part(self.chest),
            neck: list(&self.neck),
            head: part(self.head),
            clavicles: self.clavicles.map(part),
            arms: self.arms.map(|arm| arm.map(part)),
            fingers: self.fingers.map(|hand| hand.map(|finger| finger.map(part))),
            legs: self.legs.map(|leg| leg.map(part)),
        }
    }

    /// Returns the first bone of the left and right arm, then of the legs.
    pub(crate) fn limbs(&self) -> [Option<usize>; 4] {
        [self.arms[0][0], self.arms[1][0], self.legs[0][0], self.legs[1][0]]
    }

    /// Returns the direction up the body.
    pub(crate) fn up(&self, matrices: &[Mat4]) -> Option<Vec3> {
        let leg = |&[thigh, shin, foot, _]: &[Option<usize>; 4]| line(matrices, foot.or(shin), thigh);
        let legs: Vec3 = self.legs.iter().filter_map(leg).sum();
        let trunk = line(matrices, self.hips, self.head.or(self.chest)).unwrap_or_default();
        (legs.normalize_or_zero() + TRUNK_WEIGHT * trunk.normalize_or_zero()).try_normalize()
    }

    /// Returns whether this is no pose at all, as where every bone points along one axis: a leg lies up the spine, or
    /// the arms do and the feet are in line with it.
    pub(crate) fn is_folded(&self, matrices: &[Mat4]) -> bool {
        let Some(spine) = line(matrices, self.hips, self.chest) else { return false };
        let cosine = |from, to| line(matrices, from, to).map_or(0.0, |line| line.normalize().dot(spine.normalize()));
        self.legs.iter().any(|&[thigh, _, foot, _]| cosine(thigh, foot) > SAME_DIRECTION)
            || (self.arms.iter().all(|&[upper_arm, forearm, _]| cosine(upper_arm, forearm) > IN_LINE)
                && self.legs.iter().all(|&[_, _, foot, toe]| cosine(foot, toe).abs() > IN_LINE))
    }
}

/// Returns the vector from one bone to another, if both were found.
pub(crate) fn line(matrices: &[Mat4], from: Option<usize>, to: Option<usize>) -> Option<Vec3> {
    Some(position(&matrices[to?]) - position(&matrices[from?]))
}
