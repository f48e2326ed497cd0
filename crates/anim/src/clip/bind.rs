//! Playing a clip on another skeleton of the same rig.

use std::sync::Arc;

use super::Clip;
use super::binding::Binding;
use super::compact::MAX_NUMBERS;
use super::frames::Frames;
use super::root_motion::RootOptions;
use crate::retarget::is_posed;
use crate::{BoneMap, Error, Skeleton};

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
