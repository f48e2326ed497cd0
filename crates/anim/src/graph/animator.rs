//! One character's run of a graph.
//!
//! A step is cut at every tick where a parameter changes or a transition may become due. Transitions are evaluated at
//! those ticks, and in between the layers play on as in any animator.

use std::sync::Arc;

use bunraku_math::glam::Mat4;
use smallvec::SmallVec;

use super::action::Action;
use super::machine::Machine;
use super::parameters::Parameters;
use super::{Graph, Parameter, Source};
use crate::error::check_finite;
use crate::play::{EventLog, Fading, ticks};
use crate::{Animator, BoneSubset, Error, Fade, FiredEvent, Layer, LayerMode, Matrices, Pose, Transform};

/// An update stops for a transition, or takes one, no more often than this. The rest of its step is played in the
/// states that it has come to.
const MAX_TRANSITIONS: usize = 1 << 15;

/// Runs a [`Graph`] on one character: parameters in, and a pose, matrices, events and travel out.
///
/// However time is cut into steps, the same transitions are taken at the same ticks, and the same events fire. A frame
/// allocates nothing, and neither does `clone_from`, which copies a character for rollback.
#[derive(Debug)]
#[doc(alias = "state machine")]
pub struct GraphAnimator {
    pub(super) graph: Graph,
    pub(super) parameters: Parameters,
    /// One for each layer of the graph.
    pub(super) machines: SmallVec<[Machine; 1]>,
    pub(super) action: Action,
    /// Has the graph's layers, and one on top for actions.
    pub(super) animator: Animator,
}

impl GraphAnimator {
    /// Returns a character at the start of its first states, posed so.
    pub fn new(graph: &Graph) -> Self {
        let (shared, mut animator) = (&*graph.0, Animator::new(graph.skeleton()));
        let (parameters, mut machines) = (Parameters::new(&shared.parameters), SmallVec::new());
        let mixer = &mut animator.mixer;
        mixer.layers = SmallVec::with_capacity(shared.layers.len() + 1);
        for graph_layer in &shared.layers {
            let mut machine = Machine::new(graph_layer.start);
            let mut layer = Layer::new(&shared.skeleton, graph_layer.mode.clone());
            layer.mask.clone_from(&graph_layer.mask);
            if graph_layer.states.iter().any(|state| matches!(state.source, Source::Pose)) {
                layer.store_pose(&Pose::new(&shared.skeleton));
            }
            machine.enter(graph_layer.start, Fading::NONE, false, graph_layer, &parameters, &mut layer);
            machine.apply(graph_layer, &parameters, &mut layer);
            mixer.layers.push(layer);
            machines.push(machine);
        }
        mixer.layers.push(Layer::new(&shared.skeleton, LayerMode::Override));
        mixer.root = shared.root;
        mixer.reserve(shared.most_events);
        mixer.apply_changes();
        // Nothing adjusts the pose, so nothing can fail.
        _ = animator.pose_with(|_| Ok(()));
        Self { graph: graph.clone(), parameters, machines, action: Action::NONE, animator }
    }

    /// Returns the graph that it runs.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Sets a number parameter. One that is damped moves toward the value gradually.
    ///
    /// # Errors
    ///
    /// If the graph has no number of this name, or the value is not finite.
    #[doc(alias = "set_float")]
    #[inline]
    pub fn set_number(&mut self, name: &str, value: f32) -> Result<(), Error> {
        check_finite("the parameter", value)?;
        let index = self.find(name, "number", |kind| matches!(kind, Parameter::Number(_)))?;
        self.parameters.set(index, &self.graph.0.parameters[index], value);
        Ok(())
    }

    /// Sets a flag. It also takes a trigger, which `false` resets.
    ///
    /// # Errors
    ///
    /// If the graph has no flag or trigger of this name.
    #[doc(alias("set_bool", "reset_trigger"))]
    #[inline]
    pub fn set_flag(&mut self, name: &str, value: bool) -> Result<(), Error> {
        let index = self.find(name, "flag", |kind| !matches!(kind, Parameter::Number(_)))?;
        self.parameters.set(index, &self.graph.0.parameters[index], value.into());
        Ok(())
    }

    /// Sets a trigger, which stays set until a transition uses it up or it lapses.
    ///
    /// # Errors
    ///
    /// If the graph has no trigger of this name.
    #[doc(alias = "set_trigger")]
    pub fn fire(&mut self, name: &str) -> Result<(), Error> {
        let index = self.find(name, "trigger", |kind| kind == Parameter::Trigger)?;
        self.parameters.set(index, &self.graph.0.parameters[index], 1.0);
        Ok(())
    }

    /// Returns a parameter's value, after damping. Flags and triggers are 0 or 1.
    ///
    /// # Errors
    ///
    /// If the graph has no parameter of this name.
    pub fn parameter(&self, name: &str) -> Result<f32, Error> {
        Ok(self.parameters.values[self.find(name, "parameter", |_| true)?].now)
    }

    #[inline]
    fn find(&self, name: &str, kind: &'static str, is_of_kind: impl Fn(Parameter) -> bool) -> Result<usize, Error> {
        let found =
            self.graph.0.parameters.iter().position(|declared| declared.name == name && is_of_kind(declared.initial));
        found.ok_or_else(|| Error::NoSuchName { kind, name: name.to_owned() })
    }

    /// Returns the state that each layer is in or is fading to, lowest first. One in a nested machine is
    /// `machine/state`.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.graph.0.layers.iter().zip(&self.machines).map(|(layer, machine)| layer.states[machine.state].path.as_str())
    }

    /// Returns whether any layer is in this state, or anywhere in this nested machine.
    pub fn is_in(&self, state: &str) -> bool {
        self.graph.0.layers.iter().zip(&self.machines).any(|(layer, machine)| {
            layer.groups.iter().any(|group| group.states.contains(&machine.state) && group.path == state)
        })
    }

    /// Returns a layer, from which to read its playhead and whether it is fading. The last is that of actions.
    ///
    /// # Errors
    ///
    /// If there is no such layer.
    pub fn layer(&self, layer: usize) -> Result<&Layer, Error> {
        self.animator.layer(layer)
    }

    /// Goes to a state without a transition, as on respawning, in the lowest layer that has one of this name.
    ///
    /// # Errors
    ///
    /// If there is no such state, or the fade's duration is negative or not finite.
    pub fn go_to(&mut self, state: &str, fade: Fade) -> Result<(), Error> {
        let fading = Fading::new(fade)?;
        for (index, graph) in self.graph.0.layers.iter().enumerate() {
            if let Some(group) = graph.groups.iter().find(|group| group.path == state) {
                let (machine, layer) = (&mut self.machines[index], &mut self.animator.mixer.layers[index]);
                machine.apply(graph, &self.parameters, layer);
                machine.enter(group.start, fading, false, graph, &self.parameters, layer);
                return Ok(());
            }
        }
        Err(Error::NoSuchName { kind: "state", name: state.to_owned() })
    }

    /// Gives the pose that the graph's `pose` states show, such as a ragdoll's, in the character's model space. A
    /// transition out of such a state fades from the last one given.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton.
    pub fn set_pose(&mut self, pose: &Pose) -> Result<(), Error> {
        self.graph.skeleton().check_matches(pose.skeleton())?;
        for layer in self.animator.mixer.layers.iter_mut().filter(|layer| layer.has_stored_pose()) {
            layer.store_pose(pose);
        }
        Ok(())
    }

    /// As [`Animator::set_warp_target`].
    ///
    /// # Errors
    ///
    /// If the target is not finite, or has a zero rotation.
    pub fn set_warp_target(&mut self, span: &str, target: Option<Transform>) -> Result<(), Error> {
        self.animator.set_warp_target(span, target)
    }

    /// As [`Animator::set_bone_subset`].
    ///
    /// # Errors
    ///
    /// If the subset is of another skeleton.
    pub fn set_bone_subset(&mut self, subset: Option<&BoneSubset>) -> Result<(), Error> {
        self.animator.set_bone_subset(subset)
    }

    /// As [`Animator::update`]: moves on by a step in seconds, taking transitions, and returns the root motion.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn update(&mut self, seconds: f64) -> Result<Transform, Error> {
        let travel = self.advance(seconds)?;
        self.animator.pose_with(|_| Ok(()))?;
        Ok(travel)
    }

    /// As [`Animator::update_with`], which lets `adjust` change the pose before the matrices are made.
    ///
    /// # Errors
    ///
    /// As [`Animator::update_with`].
    #[inline]
    pub fn update_with(
        &mut self,
        seconds: f64,
        adjust: impl FnOnce(&mut Pose, Transform) -> Result<(), Error>,
    ) -> Result<Transform, Error> {
        let travel = self.advance(seconds)?;
        self.animator.pose_with(|pose| pose.with_shared_cache(|pose| adjust(pose, travel)))?;
        Ok(travel)
    }

    /// As [`Animator::advance`]: all of an update but the pose and the matrices.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn advance(&mut self, seconds: f64) -> Result<Transform, Error> {
        let mut left = ticks::from_step(seconds)?;
        let mut progress = self.animator.mixer.begin();
        let mut budget = MAX_TRANSITIONS;
        loop {
            let needs_evaluation = self.needs_evaluation();
            if needs_evaluation {
                self.evaluate(&mut budget);
            }
            if left == 0 {
                break;
            }
            let steady = self.parameters.until_change(left);
            let part = if needs_evaluation && budget > 0 { self.until_transition(steady) } else { steady };
            budget -= usize::from(part < steady);
            self.animator.mixer.advance(part, &mut progress);
            let has_fixed_step = self.parameters.advance(part, &self.graph.0.parameters);
            for machine in self.machines.iter_mut() {
                machine.advance(part, has_fixed_step);
            }
            left -= part;
        }
        self.interpolate_inputs();
        Ok(self.animator.mixer.end(&progress))
    }

    /// Returns whether anything can be due before a parameter changes. In most frames nothing is.
    #[inline(always)]
    fn needs_evaluation(&self) -> bool {
        let has_action = !self.animator.mixer.is_top_idle;
        self.parameters.is_changed || has_action || self.machines.iter().any(|machine| machine.is_waiting)
    }

    /// Does all that is due at this tick.
    #[inline(never)]
    fn evaluate(&mut self, budget: &mut usize) {
        let (shared, layers) = (&*self.graph.0, self.animator.mixer.layers.as_mut_slice());
        let is_changed = std::mem::take(&mut self.parameters.is_changed);
        for ((machine, graph), layer) in self.machines.iter_mut().zip(&shared.layers).zip(layers.iter_mut()) {
            if is_changed {
                machine.apply(graph, &self.parameters, layer);
                machine.is_waiting = true;
            }
            while machine.is_waiting && *budget > 0 {
                if !machine.take_transition(shared, graph, &mut self.parameters, layer) {
                    break;
                }
                *budget -= 1;
            }
            machine.forget_exit();
        }
        let mixer = &mut self.animator.mixer;
        if !mixer.is_top_idle {
            self.action.return_if_finished(&mut mixer.layers[shared.layers.len()]);
        }
        mixer.apply_changes();
        mixer.is_top_idle = mixer.is_top_idle || mixer.layers[shared.layers.len()].is_at_rest();
    }

    /// Returns `step`, or less if a transition or the end of the action may be due sooner.
    #[inline(never)]
    fn until_transition(&mut self, step: i64) -> i64 {
        let (shared, layers) = (&*self.graph.0, self.animator.mixer.layers.as_slice());
        let mut step = self.action.until_finished(step, &layers[shared.layers.len()]);
        for ((machine, graph), layer) in self.machines.iter_mut().zip(&shared.layers).zip(layers) {
            if machine.is_waiting {
                step = machine.until_transition(step, graph, &self.parameters, layer);
            }
        }
        step
    }

    /// Gives the pose the values that damped parameters have between fixed steps.
    #[inline(always)]
    fn interpolate_inputs(&mut self) {
        if self.parameters.is_moving {
            let (shared, layers) = (&*self.graph.0, &mut self.animator.mixer.layers);
            for ((machine, graph), layer) in self.machines.iter().zip(&shared.layers).zip(layers) {
                machine.interpolate_inputs(shared, graph, &self.parameters, layer);
            }
            // So that the next update starts from the values of the last fixed step again.
            self.parameters.is_changed = true;
        }
    }

    /// As [`Animator::adjust_pose`].
    ///
    /// # Errors
    ///
    /// If `adjust` fails or puts in a pose of another skeleton.
    pub fn adjust_pose(&mut self, adjust: impl FnOnce(&mut Pose) -> Result<(), Error>) -> Result<(), Error> {
        self.animator.adjust_pose(adjust)
    }

    /// Makes the pose for the present time, and leaves the matrices as they were.
    pub fn update_pose(&mut self) -> &Pose {
        // Only a layer of another skeleton could fail, and the layers cannot be reached.
        _ = self.animator.update_pose();
        self.animator.pose()
    }

    /// Makes the matrices from the pose as it is.
    pub fn update_matrices(&mut self) -> &Matrices {
        self.animator.update_matrices()
    }

    /// As [`Animator::events`]: those of the last update, in order of time.
    #[inline]
    pub fn events(&self) -> impl Iterator<Item = FiredEvent<'_>> {
        self.animator.events()
    }

    /// Calls `act` on each of the [events](Self::events), and lets it change the character, as to fire a trigger.
    ///
    /// # Errors
    ///
    /// The first that `act` returns. The later events are then skipped.
    #[inline]
    pub fn for_each_event(
        &mut self,
        act: impl FnMut(&mut Self, FiredEvent<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        EventLog::lend(self, |character| &mut character.animator.mixer.log, act)
    }

    /// Returns the pose of the last update.
    #[inline]
    pub fn pose(&self) -> &Pose {
        self.animator.pose()
    }

    /// Returns each bone's matrix in model space, as of the last update.
    #[inline]
    pub fn model_matrices(&self) -> &Matrices {
        self.animator.model_matrices()
    }

    /// As [`Animator::socket`].
    #[inline]
    pub fn socket(&self, bone: usize) -> Option<Mat4> {
        self.animator.socket(bone)
    }
}

impl Clone for GraphAnimator {
    fn clone(&self) -> Self {
        Self {
            graph: self.graph.clone(),
            parameters: self.parameters.clone(),
            machines: self.machines.clone(),
            action: self.action,
            animator: self.animator.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.graph.0, &source.graph.0) {
            *self = source.clone();
            return;
        }
        self.parameters.clone_from(&source.parameters);
        self.machines.clone_from(&source.machines);
        self.action = source.action;
        self.animator.clone_from(&source.animator);
    }
}
