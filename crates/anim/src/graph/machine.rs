//! One layer of a graph as it runs: its state, and the transitions out of that.
//!
//! Parameters stay the same through a part of a step. So a transition whose terms hold waits only for time, and the
//! tick at which it will be taken can be told beforehand.

use super::parameters::{Input, Parameters};
use super::{GraphLayer, Interrupt, Parameter, Shared, Source, Transition};
use crate::Layer;
use crate::play::{Fading, Player};

/// A machine takes this many transitions in one fixed step, and one more for each state. That lets any chain of states
/// through at once, and stops a cycle whose conditions all hold.
const SPARE_TRANSITIONS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Machine {
    pub(super) state: usize,
    /// The ticks for which only the transitions before `allowed` may be taken.
    pub(super) locked_for: i64,
    pub(super) allowed: usize,
    /// The transitions since the last fixed step.
    pub(super) taken: usize,
    /// Whether there may be a transition whose terms hold.
    pub(super) is_waiting: bool,
    /// The exit phase that the part of a step under way will reach, and in how many ticks.
    next_exit: Option<(f32, i64)>,
}

impl Machine {
    pub(super) fn new(state: usize) -> Self {
        Self { state, locked_for: 0, allowed: 0, taken: 0, is_waiting: true, next_exit: None }
    }

    /// Goes to a state, and has the layer play it.
    pub(super) fn enter(
        &mut self,
        state: usize,
        fading: Fading,
        in_step: bool,
        graph: &GraphLayer,
        parameters: &Parameters,
        layer: &mut Layer,
    ) {
        *self = Self { taken: self.taken, ..Self::new(state) };
        let state = &graph.states[state];
        let mut player = match &state.source {
            Source::Nothing => return layer.fade_out(fading),
            Source::Clip(clip) => Player::from_clip(clip),
            Source::Blend(space, point) => Player::from_space(space, point.map(|input| parameters.get(input)).into()),
            Source::Pose => Player::from_pose(),
        };
        player.playhead.set_loop_mode(state.loop_mode);
        player.playhead.change_speed(state.source.speed(parameters.get(state.speed)));
        if in_step && let Some(old) = layer.player() {
            player.start_in_step(old);
        }
        layer.start(player, fading);
    }

    /// Gives the layer and its state the parameters that they go by.
    #[inline(always)]
    pub(super) fn apply(&self, graph: &GraphLayer, parameters: &Parameters, layer: &mut Layer) {
        layer.weight = parameters.get(graph.weight).clamp(0.0, 1.0);
        let (state, Some(player)) = (&graph.states[self.state], layer.player_mut()) else { return };
        if let Source::Blend(_, point) = state.source {
            player.move_to(point.map(|input| parameters.get(input)).into());
        }
        if let Input::Parameter(_) = state.speed {
            player.playhead.change_speed(state.source.speed(parameters.get(state.speed)));
        }
    }

    /// Gives the pose, and not the clocks, the values that damped parameters have between fixed steps.
    pub(super) fn interpolate_inputs(
        &self,
        shared: &Shared,
        graph: &GraphLayer,
        parameters: &Parameters,
        layer: &mut Layer,
    ) {
        let interpolated = |input| parameters.interpolated(input, &shared.parameters);
        layer.weight = interpolated(graph.weight).clamp(0.0, 1.0);
        if let (Source::Blend(_, point), Some(player)) = (&graph.states[self.state].source, layer.player_mut()) {
            player.set_pose_point(point.map(interpolated).into());
        }
    }

    /// Takes the first transition that holds, and returns whether there was one.
    #[inline(always)]
    pub(super) fn take_transition(
        &mut self,
        shared: &Shared,
        graph: &GraphLayer,
        parameters: &mut Parameters,
        layer: &mut Layer,
    ) -> bool {
        let mut candidates = graph.candidates(self.state, parameters).peekable();
        self.is_waiting = candidates.peek().is_some();
        let due = candidates
            .find(|&(index, transition)| self.may_take(index, graph) && self.is_time_for(transition, layer.player()));
        drop(candidates);
        let Some((index, _)) = due else { return false };
        self.take(index, shared, graph, parameters, layer);
        true
    }

    #[cold]
    fn take(
        &mut self,
        index: usize,
        shared: &Shared,
        graph: &GraphLayer,
        parameters: &mut Parameters,
        layer: &mut Layer,
    ) {
        let transition = &graph.transitions[index];
        for term in &transition.terms {
            let declared = &shared.parameters[term.parameter];
            if declared.initial == Parameter::Trigger {
                parameters.set(term.parameter, declared, 0.0);
            }
        }
        self.enter(transition.to, transition.fading, transition.in_step, graph, parameters, layer);
        self.taken += 1;
        (self.locked_for, self.allowed) = match transition.interrupt {
            Interrupt::Any => (0, 0),
            Interrupt::Earlier => (transition.fading.remaining(), index),
            Interrupt::Never => (transition.fading.remaining(), 0),
        };
    }

    fn may_take(&self, index: usize, graph: &GraphLayer) -> bool {
        (self.locked_for == 0 || index < self.allowed) && !self.is_over_limit(graph)
    }

    fn is_over_limit(&self, graph: &GraphLayer) -> bool {
        self.taken >= graph.states.len() + SPARE_TRANSITIONS
    }

    /// A state that plays nothing is finished, and past every phase.
    fn is_time_for(&self, transition: &Transition, player: Option<&Player>) -> bool {
        let Some(player) = player else { return transition.during.is_none() };
        let has_reached = |phase: f32| self.next_exit == Some((phase, 0)) || player.playhead.has_passed(phase);
        (!transition.needs_finished || player.playhead.is_finished())
            && transition.exit.is_none_or(has_reached)
            && transition.during.as_ref().is_none_or(|span| player.open_span(span).is_some())
    }

    /// Returns `step`, or less if a transition may come to hold sooner.
    pub(super) fn until_transition(
        &mut self,
        mut step: i64,
        graph: &GraphLayer,
        parameters: &Parameters,
        layer: &Layer,
    ) -> i64 {
        if self.locked_for > 0 {
            step = step.min(self.locked_for);
        }
        if self.is_over_limit(graph) {
            step = step.min(parameters.until_fixed_step());
        }
        self.next_exit = None;
        let Some(player) = layer.player() else { return step };
        for (_, transition) in graph.candidates(self.state, parameters) {
            if transition.needs_finished {
                step = player.playhead.ticks_to_finish(step).filter(|&ticks| ticks > 0).unwrap_or(step);
            }
            if let Some(span) = &transition.during {
                step = player.ticks_to_span_edge(span, step).unwrap_or(step);
            }
            if let Some(phase) = transition.exit
                && let Some(ticks) = player.playhead.ticks_to_phase(phase, step)
                && self.next_exit.is_none_or(|(_, first)| ticks < first)
            {
                (step, self.next_exit) = (ticks, Some((phase, ticks)));
            }
        }
        step
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, step: i64, has_fixed_step: bool) {
        self.locked_for = (self.locked_for - step).max(0);
        self.next_exit = self.next_exit.filter(|&(_, ticks)| ticks == step).map(|(phase, _)| (phase, 0));
        if has_fixed_step {
            self.taken = 0;
        }
    }

    /// An exit phase of a loop counts only in the update that reaches it.
    #[inline(always)]
    pub(super) fn forget_exit(&mut self) {
        self.next_exit = None;
    }
}

impl GraphLayer {
    /// Returns the transitions out of a state whose terms hold, with their indices.
    #[inline(always)]
    fn candidates<'a>(
        &'a self,
        state: usize,
        parameters: &Parameters,
    ) -> impl Iterator<Item = (usize, &'a Transition)> {
        let listed =
            self.states[state].transitions.iter().map(|&index| (index.into(), &self.transitions[usize::from(index)]));
        listed.filter(|(_, transition)| transition.terms.iter().all(|term| term.holds(&parameters.values)))
    }
}
