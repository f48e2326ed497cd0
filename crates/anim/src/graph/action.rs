//! A clip that the game plays over the graph.

use std::sync::Arc;

use super::Shared;
use crate::play::Fading;
use crate::{Clip, Error, Layer, Mask, Playhead};

#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    /// The way back to the graph, until it is taken.
    pub(super) fade_out: Option<Fading>,
    /// Among the graph's.
    pub(super) mask: Option<usize>,
}

impl Action {
    pub(super) const NONE: Self = Self { fade_out: None, mask: None };

    #[inline(always)]
    pub(super) fn return_if_finished(&mut self, layer: &mut Layer) {
        if let Some(fading) = self.fade_out.take_if(|_| layer.playhead().is_none_or(Playhead::is_finished)) {
            layer.fade_out(fading);
        }
    }

    /// Returns `step`, or less if the action finishes sooner.
    #[inline(always)]
    pub(super) fn until_finished(&self, step: i64, layer: &Layer) -> i64 {
        self.fade_out.and_then(|_| layer.playhead()?.ticks_to_finish(step)).filter(|&ticks| ticks > 0).unwrap_or(step)
    }
}

impl Shared {
    pub(super) fn action_clip(&self, name: &str) -> Result<&Clip, Error> {
        let found = self.clips[..self.given_clips].iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| Error::NoSuchName { kind: "clip", name: name.to_owned() })
    }

    pub(super) fn mask_named(&self, name: &str) -> Result<usize, Error> {
        let found = self.masks.iter().position(|(own, _)| own == name);
        found.ok_or_else(|| Error::NoSuchName { kind: "mask", name: name.to_owned() })
    }

    pub(super) fn mask(&self, index: Option<usize>) -> Option<Arc<Mask>> {
        Some(self.masks[index?].1.clone())
    }
}
