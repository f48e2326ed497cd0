//! Starting and stopping an action.

use super::GraphAnimator;
use super::action::Action;
use crate::play::{Fading, Player, ticks};
use crate::{Clip, Error, Fade, Playhead};

/// How long inertia takes to hide the end of an action that gives way to one of another mask.
const MASK_CHANGE_TICKS: i64 = ticks::PER_SECOND / 5;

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
        mixer.is_top_idle = false;
        if mask == self.action.mask || mixer.layers[top].is_empty() || fading.remaining() == 0 {
            mixer.layers[top].mask = shared.mask(mask);
        } else {
            mixer.apply_changes();
            // The old action must not show, or travel, within the new mask.
            mixer.inertialize(MASK_CHANGE_TICKS, |mixer| {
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
        self.animator.mixer.is_top_idle = false;
        self.action.fade_out = None;
        Ok(())
    }

    /// Returns the action that is playing, until it starts to fade out.
    pub fn action(&self) -> Option<&Clip> {
        self.animator.mixer.layers[self.machines.len()].clip()
    }
}
