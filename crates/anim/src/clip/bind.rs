//! Playing a clip on another skeleton of the same rig.

use std::sync::Arc;

use super::Clip;
use super::binding::Binding;
use super::compact::MAX_NUMBERS;
use super::frames::Frames;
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
        if self.skeleton().matches(skeleton) && names_agree(self.skeleton(), skeleton) {
            return Ok(self.changed(|clip| clip.skeleton = skeleton.clone()));
        }
        if self.0.mirror.is_some() {
            return Err(Error::Invalid("a mirrored clip cannot be bound; bind it first, then mirror it"));
        }
        let map = BoneMap::by_name(self.skeleton(), skeleton);
        let mut needed = self.posed_bones();
        if let Some(options) = self.0.root_motion {
            needed[options.bone as usize] = true;
        }
        map.check_same_rig(&mut needed)?;
        let mut root_motion = self.0.root_motion;
        if let Some(options) = &mut root_motion {
            let bone = options.bone as usize;
            let missing = || map.differs(bone, "carries the root motion, and is missing");
            options.bone = map.target_of(bone).ok_or_else(missing)? as u32;
        }

        let binding = Binding::new(self, &map, &needed);
        let frames = match &self.0.frames {
            Frames::Fast(frames) => Frames::Fast(Arc::new(frames.bind(&binding))),
            Frames::Compact(_) if skeleton.rest_rows().floats().len() >= MAX_NUMBERS => {
                return Err(Error::TooLarge { what: "the numbers in a compact clip's pose", limit: MAX_NUMBERS });
            }
            Frames::Compact(frames) => {
                Frames::Compact(frames.bind(self.skeleton().rest_rows(), skeleton.rest_rows(), &binding))
            }
        };
        Ok(self.changed(|clip| {
            clip.skeleton = skeleton.clone();
            clip.frames = frames;
            clip.root_motion = root_motion;
        }))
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

/// Returns whether bones and channels of the same index have the same name. An empty name agrees with any.
fn names_agree(one: &Skeleton, other: &Skeleton) -> bool {
    let agree = |name: &str, other: &str| name == other || name.is_empty() || other.is_empty();
    one.bones().iter().zip(other.bones()).all(|(one, other)| agree(&one.name, &other.name))
        && one.channels().iter().zip(other.channels()).all(|(one, other)| agree(&one.name, &other.name))
}
