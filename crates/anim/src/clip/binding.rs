//! Playing a clip on another skeleton of the same rig.

use std::sync::Arc;

use super::Clip;
use super::compact::MAX_NUMBERS;
use super::frames::Frames;
use super::root_motion::RootOptions;
use crate::retarget::is_posed;
use crate::rows::Rows;
use crate::{BoneMap, Error, Skeleton};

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

impl Clip {
    /// Returns the clip for another skeleton of the same rig, such as a character with other props. The two share
    /// their frames.
    ///
    /// Bones and channels are paired [by name](BoneMap::by_name). Those that the clip leaves at rest, and those that
    /// only the other skeleton has, keep that skeleton's rest pose. A bone without children that it lacks is left out.
    /// For a rig of other proportions, [retarget](BoneMap::retarget) the motion.
    ///
    /// # Errors
    ///
    /// [`Error::BoneDiffers`] names the first bone that the clip needs, and that is missing, has another parent or
    /// rests differently. A [mirrored](Self::mirrored) clip is refused: bind it first.
    #[doc(alias = "share")]
    pub fn bind(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        let (ours, theirs) = (self.skeleton().bones().iter(), skeleton.bones().iter());
        let same_bones = ours.zip(theirs).all(|(ours, theirs)| may_be_one(&ours.name, &theirs.name));
        let (ours, theirs) = (self.skeleton().channels().iter(), skeleton.channels().iter());
        let same_channels = ours.zip(theirs).all(|(ours, theirs)| may_be_one(&ours.name, &theirs.name));
        if self.skeleton().matches(skeleton) && same_bones && same_channels {
            return Ok(self.changed(|clip| clip.skeleton = skeleton.clone()));
        }
        if self.0.mirror.is_some() {
            return Err(Error::Invalid("a mirrored clip cannot be bound; bind it first, then mirror it"));
        }
        let map = BoneMap::by_name(self.skeleton(), skeleton);
        let mut needed = self.posed_bones();
        let root = self.0.root_motion.map(|options| options.bone as usize);
        if let Some(root) = root {
            needed[root] = true;
        }
        map.check_same_rig(&mut needed)?;
        let root_motion = match self.0.root_motion.zip(root) {
            Some((options, root)) => {
                let bone =
                    map.target_of(root).ok_or_else(|| map.differs(root, "carries the root motion, and is missing"))?;
                Some(RootOptions { bone: bone as u32, ..options })
            }
            None => None,
        };

        let binding = Binding::new(self, &map, &needed);
        let frames = match &self.0.frames {
            Frames::Fast(frames) => Frames::Fast(Arc::new(frames.bound(&binding))),
            Frames::Compact(_) if skeleton.rest_rows().floats().len() >= MAX_NUMBERS => {
                return Err(Error::TooLarge { what: "the numbers in a compact clip's pose", limit: MAX_NUMBERS });
            }
            Frames::Compact(frames) => {
                Frames::Compact(frames.bound(self.skeleton().rest_rows(), skeleton.rest_rows(), &binding))
            }
        };
        Ok(self
            .changed(|clip| (clip.skeleton, clip.frames, clip.root_motion) = (skeleton.clone(), frames, root_motion)))
    }

    /// Returns for each bone whether any frame has it away from rest.
    fn posed_bones(&self) -> Vec<bool> {
        let (bones, mut rows) = (self.skeleton().bones(), self.skeleton().rest_rows().clone());
        let mut posed = vec![false; bones.len()];
        for &time in self.0.frames.times().iter() {
            self.sample_rows(time, &mut rows, &[]);
            for (bone, posed) in posed.iter_mut().enumerate() {
                *posed = *posed || is_posed(rows.local(bone), bones[bone].rest);
            }
        }
        posed
    }
}

/// What has no name can only be told by its index.
fn may_be_one(name: &str, other: &str) -> bool {
    name == other || name.is_empty() || other.is_empty()
}

impl Binding {
    fn new(clip: &Clip, map: &BoneMap, needed: &[bool]) -> Self {
        let (source, target) = (map.source().rest_rows(), map.target().rest_rows());
        let bones: Vec<_> = (0..needed.len()).map(|bone| map.target_of(bone).filter(|_| needed[bone])).collect();
        let mut numbers = vec![None; source.floats().len()];
        for (from, to) in map.pairs().filter(|&(from, _)| needed[from]) {
            for (from, to) in source.numbers_of(from).into_iter().zip(target.numbers_of(to)) {
                numbers[from] = Some(to);
            }
        }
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
        Some((*self.numbers.get(source.checked_add(number)?)?)? - target)
    }

    /// Returns the clip's first pose on the target.
    pub(super) fn first_pose(&self) -> &Rows {
        &self.first_pose
    }
}
