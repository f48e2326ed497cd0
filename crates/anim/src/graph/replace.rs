//! Putting an edited graph under a character that is running.

use std::mem::discriminant;

use super::action::Action;
use super::{Graph, GraphAnimator};
use crate::Error;
use crate::play::{Fading, Player, ticks};

/// How long inertia takes to hide what the new graph shows otherwise.
const CHANGE_TICKS: i64 = ticks::PER_SECOND / 5;

impl GraphAnimator {
    /// Goes on in another graph with no jump in the pose, as when its file has been saved.
    ///
    /// Parameters of the same name and kind keep their values. A layer of the same name stays in its state at its
    /// phase, or goes to its start if that state is gone. An action goes on if its clip and its mask are still there.
    ///
    /// # Errors
    ///
    /// If the graph is of another skeleton.
    #[doc(alias = "hot reload")]
    pub fn set_graph(&mut self, graph: &Graph) -> Result<(), Error> {
        self.graph.skeleton().check_matches(graph.skeleton())?;
        self.animator.mixer.apply_changes();
        let mut next = Self::new(graph);
        next.take_parameters(self);
        next.take_states(self);
        next.take_action(self);
        let mixer = &mut self.animator.mixer;
        for (index, old) in self.graph.0.layers.iter().enumerate() {
            if graph.0.layers.iter().all(|layer| layer.name != old.name) {
                mixer.end_spans_of(index);
            }
        }

        let Self { graph, parameters, machines, action, animator } = next;
        self.animator.mixer.inertialize(CHANGE_TICKS, |mixer| {
            (mixer.layers, mixer.root) = (animator.mixer.layers, animator.mixer.root);
            mixer.is_top_idle = false;
            mixer.apply_changes();
        });
        self.animator.mixer.reserve(graph.0.most_events);
        (self.graph, self.parameters, self.machines, self.action) = (graph, parameters, machines, action);
        Ok(())
    }

    fn take_parameters(&mut self, old: &Self) {
        self.parameters.since_fixed_step = old.parameters.since_fixed_step;
        for (index, declared) in self.graph.0.parameters.iter().enumerate() {
            let mut olds = old.graph.0.parameters.iter().zip(&old.parameters.values);
            let same = olds.find(|(old, _)| {
                old.name == declared.name && discriminant(&old.initial) == discriminant(&declared.initial)
            });
            if let Some((_, value)) = same {
                self.parameters.values[index].now = value.now;
                self.parameters.set(index, declared, value.goal);
            }
        }
    }

    fn take_states(&mut self, old: &Self) {
        for (index, graph) in self.graph.0.layers.iter().enumerate() {
            let Some(old_index) = old.graph.0.layers.iter().position(|layer| layer.name == graph.name) else {
                continue;
            };
            let (machine, layer) = (&mut self.machines[index], &mut self.animator.mixer.layers[index]);
            let old_layer = &old.animator.mixer.layers[old_index];
            layer.inherit(old_layer);

            let path = &old.graph.0.layers[old_index].states[old.machines[old_index].state].path;
            let same = graph.groups.iter().find(|group| group.path == *path);
            let state = same.map_or(graph.start, |group| group.start);
            machine.enter(state, Fading::NONE, false, graph, &self.parameters, layer);
            machine.apply(graph, &self.parameters, layer);
            if let (Some(_), Some(player), Some(old_player)) = (same, layer.player_mut(), old_layer.player()) {
                player.take_over(old_player);
            }
        }
    }

    fn take_action(&mut self, old: &Self) {
        let (shared, old_layer) = (&*self.graph.0, &old.animator.mixer.layers[old.machines.len()]);
        let layer = &mut self.animator.mixer.layers[self.machines.len()];
        layer.inherit(old_layer);
        let mask = old.action.mask.map(|mask| shared.mask_named(&old.graph.0.masks[mask].0)).transpose();
        let clip = old.action().map(|clip| shared.action_clip(clip.name()));
        if let (Some(Ok(clip)), Ok(mask), Some(old_player)) = (clip, mask, old_layer.player()) {
            let mut player = Player::from_clip(clip);
            player.playhead.set_loop_mode(old_player.playhead.loop_mode());
            player.playhead.change_speed(old_player.playhead.speed());
            player.take_over(old_player);
            layer.mask = shared.mask(mask);
            layer.start(player, Fading::NONE);
            self.action = Action { fade_out: old.action.fade_out, mask };
        }
    }
}
