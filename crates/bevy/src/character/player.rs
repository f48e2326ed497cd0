//! What moves a character: an animator that is told what to play, or a graph.

use bunraku_anim::{
    Animator, Error, Fade, FiredEvent, GraphAnimator, Layer, LoopMode, Matrices, Parameter, Pose, Transform,
};

use crate::rig::Rig;

/// Hides the jump from a clip to its reloaded form.
const RELOAD_FADE: Fade = Fade::inertial(0.1);

#[derive(Debug)]
pub(crate) enum Player {
    Clips(Animator),
    Graph(GraphAnimator),
}

/// Calls what both kinds have under the same name.
macro_rules! either {
    ($player:expr, $each:ident => $call:expr) => {
        match $player {
            Player::Clips($each) => $call,
            Player::Graph($each) => $call,
        }
    };
}

impl Player {
    pub(super) fn new(rig: &Rig) -> Self {
        match &rig.graph {
            Some(graph) => Self::Graph(GraphAnimator::new(graph)),
            None => Self::Clips(Animator::new(rig.skeleton())),
        }
    }

    /// Goes on with reloaded files from where it is.
    pub(super) fn reload(&mut self, rig: &Rig) -> Result<(), Error> {
        let has_same_skeleton = self.pose().skeleton().matches(rig.skeleton());
        match (&mut *self, &rig.graph) {
            (Self::Graph(animator), Some(graph)) if has_same_skeleton => animator.set_graph(graph),
            (Self::Graph(old), Some(graph)) => {
                *self = Self::Graph(carry_over(old, GraphAnimator::new(graph)));
                Ok(())
            }
            (Self::Clips(animator), None) => {
                let layer = animator.layer(0)?;
                let playing = layer.clip().and_then(|clip| rig.clip(clip.name()).ok()).zip(layer.playhead().cloned());
                if !has_same_skeleton {
                    *animator = Animator::new(rig.skeleton());
                }
                let Some((clip, old)) = playing else { return Ok(()) };
                let playhead = animator.play(clip, if has_same_skeleton { RELOAD_FADE } else { Fade::NONE })?;
                playhead.set_loop_mode(old.loop_mode());
                playhead.set_paused(old.is_paused());
                playhead.set_speed(old.speed())?;
                playhead.seek(old.phase() * clip.length())
            }
            _ => {
                *self = Self::new(rig);
                Ok(())
            }
        }
    }

    /// Plays a clip, unless it already plays with its own loop mode. Over a graph that is an action, which plays once.
    pub(super) fn play(&mut self, rig: &Rig, name: &str, fade: Fade, is_once: bool) -> Result<(), String> {
        let clip = rig.clip(name)?;
        let played = match self {
            Self::Graph(graph) if !is_once && graph.action().is_some_and(|action| action.name() == name) => Ok(()),
            Self::Graph(graph) => graph.play_action(name, fade, None).map(|_| ()),
            Self::Clips(animator) if is_once => {
                animator.play(clip, fade).map(|playhead| playhead.set_loop_mode(LoopMode::Once))
            }
            Self::Clips(animator) => {
                let is_playing = |layer: &Layer| {
                    layer.clip().is_some_and(|playing| playing.ptr_eq(clip))
                        && layer.playhead().is_some_and(|playhead| playhead.loop_mode() == clip.loop_mode())
                };
                if animator.layer(0).is_ok_and(is_playing) { Ok(()) } else { animator.play(clip, fade).map(|_| ()) }
            }
        };
        played.map_err(|cause| cause.to_string())
    }

    /// Plays a pose that the game has made. A graph shows it in its pose states.
    pub(crate) fn hold(&mut self, pose: &Pose) -> Result<(), Error> {
        match self {
            Self::Clips(animator) => animator.layer_mut(0)?.play_pose(pose, Fade::NONE),
            Self::Graph(graph) => graph.set_pose(pose),
        }
    }

    #[inline]
    pub(crate) fn update(&mut self, seconds: f64) -> Result<Transform, Error> {
        either!(self, each => each.update(seconds))
    }

    #[inline]
    pub(crate) fn advance(&mut self, seconds: f64) -> Result<Transform, Error> {
        either!(self, each => each.advance(seconds))
    }

    /// Makes the pose and the matrices for the present time.
    pub(crate) fn update_pose(&mut self) {
        // `advance` has reported what could fail here.
        either!(self, each => {
            _ = each.update_pose();
            each.update_matrices();
        });
    }

    pub(super) fn adjust_pose(&mut self, adjust: impl FnOnce(&mut Pose) -> Result<(), Error>) -> Result<(), Error> {
        either!(self, each => each.adjust_pose(adjust))
    }

    /// Stops at the first error.
    #[inline]
    pub(crate) fn for_each_event<E>(&self, act: impl FnMut(FiredEvent<'_>) -> Result<(), E>) -> Result<(), E> {
        either!(self, each => each.events().try_for_each(act))
    }

    #[inline]
    pub(crate) fn pose(&self) -> &Pose {
        either!(self, each => each.pose())
    }

    #[inline]
    pub(crate) fn model_matrices(&self) -> &Matrices {
        either!(self, each => each.model_matrices())
    }
}

/// Gives a graph on another skeleton the old one's parameters and states, where it has those names.
fn carry_over(old: &GraphAnimator, mut new: GraphAnimator) -> GraphAnimator {
    for (name, kind) in old.graph().parameters() {
        let Ok(value) = old.parameter(name) else { continue };
        _ = match kind {
            Parameter::Number(_) => new.set_number(name, value),
            _ => new.set_flag(name, value != 0.0),
        };
    }
    for state in old.states() {
        _ = new.go_to(state, Fade::NONE);
    }
    new
}
