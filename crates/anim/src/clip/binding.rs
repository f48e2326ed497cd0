//! The table by which a clip's frames are read for another skeleton.

use super::Clip;
use crate::BoneMap;
use crate::rows::Rows;

/// Where each number of one skeleton's pose goes in another's.
pub(super) struct Binding {
    /// By source bone.
    bones: Vec<Option<usize>>,
    /// By index among the source's floats.
    numbers: Vec<Option<usize>>,
    /// How many of the floats are rotations: in the source, and in the target.
    rotation_numbers: [usize; 2],
    first_pose: Rows,
}

impl Binding {
    pub(super) fn new(clip: &Clip, map: &BoneMap, needed: &[bool]) -> Self {
        let (source, target) = (map.source().rest_rows(), map.target().rest_rows());
        let bones: Vec<_> = (0..needed.len()).map(|bone| map.target_of(bone).filter(|_| needed[bone])).collect();
        let mut numbers = vec![None; source.floats().len()];
        for (from, to) in map.pairs().filter(|&(from, _)| needed[from]) {
            for (from, to) in source.numbers_of(from).into_iter().zip(target.numbers_of(to)) {
                numbers[from] = Some(to);
            }
        }
        // In reverse, so that the first pair of a source channel wins.
        for (from, to) in map.channel_pairs().into_iter().rev() {
            numbers[source.number_of_channel(from)] = Some(target.number_of_channel(to));
        }

        let rotation_numbers = [source.rotation_numbers(), target.rotation_numbers()];
        let (mut first, mut first_pose) = (source.clone(), target.clone());
        clip.sample_rows(0.0, &mut first, &[]);
        for (to, &value) in numbers.iter().zip(first.floats()) {
            if let Some(to) = *to {
                first_pose.floats_mut()[to] = value;
            }
        }
        Self { bones, numbers, rotation_numbers, first_pose }
    }

    pub(super) fn bone(&self, bone: usize) -> Option<usize> {
        *self.bones.get(bone)?
    }

    /// Returns each index among the source's floats that has a place, with that place.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.numbers.iter().enumerate().filter_map(|(from, &to)| Some((from, to?)))
    }

    pub(super) fn rotation_number(&self, number: usize) -> Option<usize> {
        *self.numbers.get(number)?
    }

    /// Both indices count from the first linear number.
    pub(super) fn linear_number(&self, number: usize) -> Option<usize> {
        let [source, target] = self.rotation_numbers;
        let bound = (*self.numbers.get(source.checked_add(number)?)?)?;
        Some(bound - target)
    }

    /// Returns the clip's first pose on the target.
    pub(super) fn first_pose(&self) -> &Rows {
        &self.first_pose
    }
}
