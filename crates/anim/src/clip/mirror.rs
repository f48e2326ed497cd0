//! Playing a clip with left and right exchanged.

use std::sync::Arc;

use super::Clip;
use crate::symmetry::{mirror_events, stances};
use crate::{Error, Symmetry, SymmetryOptions};

impl Clip {
    /// Returns the clip with left and right exchanged, in the names of its events too. The two share their frames.
    ///
    /// Each sample is mirrored as it is taken. For speed at the price of memory, bake a
    /// [mirrored motion](Symmetry::mirror_motion). Mirroring a mirrored clip gives the original back.
    ///
    /// # Errors
    ///
    /// If the symmetry is of another skeleton.
    pub fn mirrored(&self, symmetry: &Symmetry) -> Result<Self, Error> {
        self.0.skeleton.check_matches(symmetry.skeleton())?;
        Ok(self.changed(|clip| {
            clip.mirror = if clip.mirror.is_none() { Some(Arc::new(symmetry.clone())) } else { None };
            clip.events = mirror_events(&clip.events).into();
        }))
    }
}

impl Symmetry {
    /// Finds left and right as [`from_model`](Self::from_model) does, from the poses of a clip. It is for a baked file,
    /// which has no model.
    ///
    /// # Errors
    ///
    /// As [`with_options`](Self::with_options).
    pub fn from_clip(clip: &Clip, options: &SymmetryOptions) -> Result<Self, Error> {
        let poses =
            || stances(clip.skeleton(), clip.length(), |time, pose| clip.sample(time, pose)).unwrap_or_default();
        Self::search(clip.skeleton(), options, poses)
    }
}
