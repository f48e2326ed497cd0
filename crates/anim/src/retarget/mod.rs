//! Retargeting: moving a motion from one rig to another.
//!
//! 1. `map` pairs the bones, and `figures` takes a `reference` pose of each rig.
//! 2. `facing` finds the rotation and the scale between the two model spaces, and `alignment` the turns that make the
//!    target's reference lie as the source's does, such as an A-pose as a T-pose.
//! 3. `drive` decides where each target bone's rotation comes from, and `placing` where its translation does.
//! 4. `solver` poses the target at any time, with the corrections from `planting` if feet are to be held.
//! 5. `batches` has those poses recorded as keys.

mod alignment;
mod batches;
mod drive;
mod facing;
mod figures;
mod map;
mod placing;
mod planting;
mod reference;
mod same_rig;
mod scope;
mod solver;
mod source;

use bunraku_math::glam::Vec3;
pub(crate) use facing::Fit;
use figures::Figures;
pub use map::BoneMap;
pub(crate) use reference::Reference;
pub(crate) use same_rig::is_posed;
use solver::Solver;

use crate::{Error, Motion, Pose, Role};

/// Choices for [`BoneMap::retarget_with`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RetargetOptions {
    /// The source standing upright, in place of its rest pose.
    pub source_reference: Option<Pose>,
    /// The target standing upright, in place of its rest pose.
    pub target_reference: Option<Pose>,
    /// The direction that is up in the source's motion, if not the one that is up in its reference pose.
    pub source_up: Option<Vec3>,
    /// Gives the hips' travel over the ground to the target's root bone, if it has one, for root motion. By default
    /// a root moves only as the source's does.
    pub travel_on_root: bool,
    /// Holds a foot still for as long as the source's is planted, by bending the leg and lowering the hips. Without
    /// it, feet slide a little between legs of different proportions.
    #[doc(alias = "foot_lock")]
    pub plant_feet: bool,
}

impl BoneMap {
    /// Returns the motion on the target, with each matched bone's keys copied as they are.
    ///
    /// That suits a motion made for the same rig and kept in another file. For rigs that differ in bone axes,
    /// proportions or units, use [`retarget`](Self::retarget).
    ///
    /// # Errors
    ///
    /// If the motion is not of the source, or no bone is matched.
    pub fn bind(&self, motion: &Motion) -> Result<Motion, Error> {
        let mut bound = self.without_bones(motion)?;
        for (source, target) in self.pairs() {
            if let Some(chains) = motion.bone(source) {
                *bound.bone_mut(target)? = chains.clone();
            }
        }
        Ok(bound)
    }

    /// Returns the motion on the target, with each bone turned in model space as its match is.
    ///
    /// The rigs may differ in bone axes, proportions, units, up axis, facing and the number of spine bones. Where
    /// either is a [humanoid](crate::Humanoid), limbs are aligned (an A-pose with a T-pose), travel is scaled by hip
    /// height, and the feet meet the ground when the source's do. Events and settings are copied, and float channels
    /// go by name.
    ///
    /// Turns are measured from the rest poses. For skinned models, [`RetargetOptions::from_skins`] finds better ones.
    ///
    /// # Errors
    ///
    /// If the motion is not of the source, no bone is matched, or the result would overflow or need too many keys.
    pub fn retarget(&self, motion: &Motion) -> Result<Motion, Error> {
        self.retarget_with(motion, &RetargetOptions::default())
    }

    /// Retargets with options.
    ///
    /// # Errors
    ///
    /// As [`retarget`](Self::retarget), and if a reference pose is of another skeleton, `source_up` is no direction,
    /// or feet are to be planted without both legs.
    pub fn retarget_with(&self, motion: &Motion, options: &RetargetOptions) -> Result<Motion, Error> {
        let mut moved = self.without_bones(motion)?;
        let figures = Figures::new(self, motion, options)?;
        let fit = Fit::new(self, &figures.source, &figures.target);
        batches::record(&mut Solver::new(self, motion, &figures, &fit, options)?, motion, &mut moved)?;
        for (source, target) in self.pairs() {
            if let (Role::Value(_), Some(chains)) = (self.source().bones()[source].role, motion.bone(source)) {
                *moved.bone_mut(target)? = chains.clone();
            }
        }
        Ok(moved)
    }

    /// Returns a motion of the target with all of `motion` but its bones' keys.
    fn without_bones(&self, motion: &Motion) -> Result<Motion, Error> {
        self.source().check_matches(motion.skeleton())?;
        if self.pairs().next().is_none() {
            return Err(Error::Invalid("the rigs have nothing in common: no bone is matched"));
        }
        let mut copy = Motion::empty(motion.name(), self.target(), motion.length())?;
        copy.set_speed(motion.speed())?;
        copy.set_loop_mode(motion.loop_mode());
        for event in motion.events() {
            copy.add_event(event.clone())?;
        }
        for (source, target) in self.channel_pairs() {
            if let Some(chain) = motion.channel(source) {
                *copy.channel_mut(target)? = chain.clone();
            }
        }
        Ok(copy)
    }
}
