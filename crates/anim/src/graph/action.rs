//! A clip that the game plays over the graph.

use std::sync::Arc;

use super::Shared;
use crate::play::Fading;
use crate::{Clip, Error, Layer, Mask, Playhead};

#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    /// The fade back to the graph, until it starts.
    pub(super) fade_out: Option<Fading>,
    /// An index among the graph's masks.
    pub(super) mask: Option<usize>,
}

impl Action {
    pub(super) const NONE: Self = Self { fade_out: None, mask: None };

    #[inline(always)]
    pub(super) fn return_if_finished(&mut self, layer: &mut Layer) {
        if let Some(fading) = self.fade_out
            && layer.playhead().is_none_or(Playhead::is_finished)
        {
            self.fade_out = None;
            layer.fade_out(fading);
        }
    }

    /// Returns `step`, or less if the action finishes sooner.
    #[inline(always)]
    pub(super) fn until_finished(&self, step: i64, layer: &Layer) -> i64 {
        if self.fade_out.is_some()
            && let Some(playhead) = layer.playhead()
            && let Some(ticks @ 1..) = playhead.ticks_to_finish(step)
        {
            return ticks;
        }
        step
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
