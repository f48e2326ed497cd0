//! Tells two characters on one rig from two rigs.

use bunraku_math::glam::{Quat, Vec3};

use super::BoneMap;
use crate::{Error, Motion, Pose, Transform};

/// Rest poses count as the same within this: in radians, in parts of a scale, and in parts of the longest bone.
const SAME_REST: f32 = 0.01;
/// The topmost animated bone may rest this far off: its place is where the character was put, and no bone's length.
const SAME_PLACING: f32 = 0.1;
/// Past these, copied keys visibly bend or stretch a character. A share is of a scale, or of the longest bone.
const MANGLING_DEGREES: f32 = 10.0;
const MANGLING_SHARE: f32 = 0.1;
/// A bone this long, as a share of the longest, is a limb's. Swung farther than that, it shows an A-pose and a T-pose.
const LIMB_SHARE: f32 = 0.15;
const SWUNG_DEGREES: f32 = 25.0;
/// Exporters and 16-bit rotations leave a resting bone this far from rest, in radians or in parts of a vector.
const NOISE: f32 = 1e-4;

/// Returns whether a transform is farther from rest than rounding would put it.
pub(crate) fn is_posed(local: Transform, rest: Transform) -> bool {
    angle(local.rotation, rest.rotation) > NOISE
        || local.translation.distance(rest.translation) > NOISE * rest.translation.length()
        || local.scale.distance(rest.scale) > NOISE * rest.scale.length()
}

/// From the chord, which is exact enough for small angles where an arc cosine is not.
fn angle(one: Quat, other: Quat) -> f32 {
    2.0 * (one - other).length().min((one + other).length())
}

impl BoneMap {
    /// Checks that the target is the rig that a motion was made for, so that [`bind`](Self::bind) suits it.
    ///
    /// Props may differ: bones without keys, and bones without children that the target lacks.
    ///
    /// # Errors
    ///
    /// If the motion is not of the source. [`Error::BoneDiffers`] names the first bone that has keys or is above one
    /// that does, and that is missing, has another parent or rests differently.
    pub fn check_bind(&self, motion: &Motion) -> Result<(), Error> {
        self.source().check_matches(motion.skeleton())?;
        let bones = 0..self.source().bones().len();
        self.check_same_rig(&mut bones.map(|bone| motion.has_keys_on(bone)).collect::<Vec<_>>())
    }

    /// Checks that [`bind`](Self::bind) would not mangle a motion. Unlike [`check_bind`](Self::check_bind), it allows
    /// some missing bones and small differences in build.
    ///
    /// # Errors
    ///
    /// If the motion is not of the source. [`Error::BoneDiffers`] names the first matched bone whose keys would
    /// turn its match by over 10°, or move or scale it by over a tenth, or that lies over 25° from its match at rest;
    /// or else says that no bone with keys is matched.
    #[doc(hidden)]
    pub fn check_rests(&self, motion: &Motion) -> Result<(), Error> {
        let (source, target) = (self.source(), self.target());
        source.check_matches(motion.skeleton())?;
        let matrices = Pose::new(target).to_model_matrices();
        let in_model = |bone: usize, offset: Vec3| {
            target.bones()[bone].parent.map_or(offset, |parent| matrices[parent].transform_vector3(offset)).length()
        };
        let lengths = self.pairs().map(|(_, bone)| in_model(bone, target.bones()[bone].rest.translation));
        let longest = lengths.fold(0.0, f32::max);
        let keyed: Vec<usize> = source.parents_first().filter(|&bone| motion.has_keys_on(bone)).collect();
        if let Some(&first) = keyed.first()
            && keyed.iter().all(|&bone| self.target_of(bone).is_none())
        {
            return Err(self.differs(first, "is missing"));
        }
        for bone in source.parents_first() {
            let Some(matched) = self.target_of(bone) else { continue };
            let (ours, theirs) = (source.bones()[bone].rest, target.bones()[matched].rest);
            let is_swung = source.bones()[bone].parent.is_some_and(|parent| motion.has_keys_on(parent))
                && in_model(matched, theirs.translation) > LIMB_SHARE * longest
                && ours.translation.angle_between(theirs.translation) > SWUNG_DEGREES.to_radians();
            let [moves, turns, scales] = motion.bone(bone).map_or([false; 3], |chains| {
                [!chains.translation.is_empty(), !chains.rotation.is_empty(), !chains.scale.is_empty()]
            });
            let reason = if turns && angle(ours.rotation, theirs.rotation) > MANGLING_DEGREES.to_radians() {
                "rests at another angle"
            } else if is_swung
                || (moves && in_model(matched, ours.translation - theirs.translation) > MANGLING_SHARE * longest)
            {
                "rests in another place"
            } else if scales && ours.scale.distance(theirs.scale) > MANGLING_SHARE * theirs.scale.length() {
                "rests at another scale"
            } else {
                continue;
            };
            return Err(self.differs(bone, reason));
        }
        Ok(())
    }

    /// `needed` is true for the source bones that are animated, and is made so for those above them.
    pub(crate) fn check_same_rig(&self, needed: &mut [bool]) -> Result<(), Error> {
        let (source, target) = (self.source(), self.target());
        let is_prop = |bone: usize| self.target_of(bone).is_none() && source.children(bone).len() == 0;
        let first_animated = source.parents_first().find(|&bone| needed[bone]);
        for bone in source.parents_first().rev() {
            needed[bone] &= !is_prop(bone);
            if let Some(parent) = source.bones()[bone].parent {
                needed[parent] |= needed[bone];
            }
        }
        if let Some(bone) = first_animated
            && !needed.contains(&true)
        {
            return Err(self.differs(bone, "is missing"));
        }

        let matrices = Pose::new(source).to_model_matrices();
        let in_model = |bone: usize, offset| {
            source.bones()[bone].parent.map_or(offset, |parent| matrices[parent].transform_vector3(offset))
        };
        let bones = source.parents_first().filter(|&bone| needed[bone]);
        let lengths = bones.clone().map(|bone| in_model(bone, source.bones()[bone].rest.translation).length());
        let longest = lengths.fold(0.0, f32::max);
        for bone in bones {
            let ours = &source.bones()[bone];
            let theirs = &target.bones()[self.target_of(bone).ok_or_else(|| self.differs(bone, "is missing"))?];
            let slack = if Some(bone) == first_animated { SAME_PLACING } else { SAME_REST };
            let reason = if ours.parent.and_then(|parent| self.target_of(parent)) != theirs.parent {
                "has another parent"
            } else if in_model(bone, ours.rest.translation - theirs.rest.translation).length() > slack * longest {
                "rests in another place"
            } else if angle(ours.rest.rotation, theirs.rest.rotation) > SAME_REST {
                "rests at another angle"
            } else if ours.rest.scale.distance(theirs.rest.scale) > SAME_REST * ours.rest.scale.length() {
                "rests at another scale"
            } else {
                continue;
            };
            return Err(self.differs(bone, reason));
        }
        Ok(())
    }

    pub(crate) fn differs(&self, bone: usize, reason: &'static str) -> Error {
        Error::BoneDiffers { bone, name: self.source().bones()[bone].name.clone(), reason }
    }
}
