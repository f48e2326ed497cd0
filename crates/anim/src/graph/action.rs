//! A clip that the game plays over the graph.

use std::sync::Arc;

use super::{GraphAnimator, Shared};
use crate::play::{Fading, Player, ticks};
use crate::{Clip, Error, Fade, Layer, Mask, Playhead};

/// How long inertia takes to hide the end of an action that gives way to one of another mask.
const MASK_CHANGE_TICKS: i64 = ticks::PER_SECOND / 5;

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

impl GraphAnimator {
    /// Plays one of the graph's clips once over all its layers, on the whole body or within one of its masks. The graph
    /// runs on underneath, and comes back by the same fade when the clip has finished.
    ///
    /// Returns the playhead, on which to set a speed. An action that is made to loop goes on until it is stopped.
    ///
    /// # Errors
    ///
    /// If the graph has no such clip or mask, or the fade's duration is negative or not finite.
    #[doc(alias = "montage", alias = "one-shot")]
    pub fn play_action(&mut self, clip: &str, fade: Fade, mask: Option<&str>) -> Result<&mut Playhead, Error> {
        let (shared, mixer, top) = (&*self.graph.0, &mut self.animator.mixer, self.machines.len());
        let (fading, player) = (Fading::new(fade)?, Player::from_clip(shared.action_clip(clip)?));
        let mask = mask.map(|name| shared.mask_named(name)).transpose()?;
        mixer.is_top_asleep = false;
        if mask == self.action.mask || mixer.layers[top].is_empty() || fading.remaining() == 0 {
            mixer.layers[top].mask = shared.mask(mask);
        } else {
            mixer.settle();
            // The old action must not show, or travel, within the new mask.
            mixer.hide_jump(MASK_CHANGE_TICKS, |mixer| {
                mixer.layers[top].fade_out(Fading::NONE);
                mixer.layers[top].mask = shared.mask(mask);
            });
        }
        self.action = Action { fade_out: Some(fading), mask };
        Ok(mixer.layers[top].start(player, fading))
    }

    /// Goes back to the graph now.
    ///
    /// # Errors
    ///
    /// If the fade's duration is negative or not finite.
    pub fn stop_action(&mut self, fade: Fade) -> Result<(), Error> {
        self.animator.mixer.layers[self.machines.len()].stop(fade)?;
        self.animator.mixer.is_top_asleep = false;
        self.action.fade_out = None;
        Ok(())
    }

    /// Returns the action that is playing, until it starts to fade out.
    pub fn action(&self) -> Option<&Clip> {
        self.animator.mixer.layers[self.machines.len()].clip()
    }
}
