//! A character's state as data that serde can store.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::machine::Machine;
use super::parameters::{FIXED_STEP, Value};
use super::{GraphAnimator, Parameter, Shared};
use crate::error::check_count;
use crate::play::{Fading, ensure, ticks};
use crate::{Clip, Error, SavedAnimator};

/// A [`GraphAnimator`]'s parameters, states, action and fades, for a saved game.
///
/// Its fields are private, but later versions will read what this one writes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "snapshot")]
pub struct SavedGraphAnimator {
    /// Its version is that of the whole.
    animator: SavedAnimator,
    /// Tells whether the graph is one in which the animator's clips and spaces mean the same.
    states_checksum: u32,
    parameters: Vec<(String, Value)>,
    #[serde(rename = "since_beat")]
    since_fixed_step: i64,
    machines: Vec<SavedMachine>,
    action_fade_out: Option<Fading>,
    action_mask: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedMachine {
    state: String,
    locked_for: i64,
    allowed: usize,
    taken: usize,
}

impl Shared {
    /// Goes over the states in their order, and the names of their clips.
    fn states_checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for state in self.layers.iter().flat_map(|layer| &layer.states) {
            for name in [state.path.as_str()].into_iter().chain(state.source.clips().map(Clip::name)) {
                checksum.update(name.as_bytes());
                checksum.update(b"\t");
            }
            checksum.update(b"\n");
        }
        checksum.finalize()
    }
}

impl GraphAnimator {
    /// Returns the state to store.
    ///
    /// # Errors
    ///
    /// If the graph has been replaced by one with other events, and there has been no step since.
    pub fn save(&self) -> Result<SavedGraphAnimator, Error> {
        let shared = &*self.graph.0;
        let names = shared.parameters.iter().map(|declared| declared.name.clone());
        let machines = self.states().zip(&self.machines).map(|(state, &Machine { locked_for, allowed, taken, .. })| {
            SavedMachine { state: state.to_owned(), locked_for, allowed, taken }
        });
        Ok(SavedGraphAnimator {
            animator: self.animator.save(&shared.clips, &shared.spaces)?,
            states_checksum: shared.states_checksum(),
            parameters: names.zip(self.parameters.values.iter().copied()).collect(),
            since_fixed_step: self.parameters.since_fixed_step,
            machines: machines.collect(),
            action_fade_out: self.action.fade_out,
            action_mask: self.action.mask.map(|mask| shared.masks[mask].0.clone()),
        })
    }

    /// Goes back to a state that was stored with this graph, from which it plays as the saved character would have.
    /// The pose and the matrices are made anew, and there are no events.
    ///
    /// For a save from an earlier graph, restore with that one and then [replace](Self::set_graph) it.
    ///
    /// # Errors
    ///
    /// If the state is damaged or of a later version, or is of a graph with other parameters, states or clips.
    pub fn restore(&mut self, saved: &SavedGraphAnimator) -> Result<(), Error> {
        let (shared, mut next) = (&*self.graph.0, self.clone());
        let missing = |kind, name: &str| Error::NoSuchName { kind, name: name.to_owned() };
        check_count("layers", shared.layers.len(), saved.machines.len())?;
        check_count("parameters", shared.parameters.len(), saved.parameters.len())?;

        for (name, value) in &saved.parameters {
            let index = shared.parameters.iter().position(|declared| declared.name == *name);
            let index = index.ok_or_else(|| missing("parameter", name))?;
            let may_lapse = if shared.parameters[index].initial == Parameter::Trigger { ticks::MAX } else { 0 };
            ensure(value.now.is_finite() && value.goal.is_finite() && (0..=may_lapse).contains(&value.lapses_in))?;
            next.parameters.values[index] = *value;
        }
        ensure((0..FIXED_STEP).contains(&saved.since_fixed_step))?;
        next.parameters.since_fixed_step = saved.since_fixed_step;
        (next.parameters.is_changed, next.parameters.is_moving) = (true, true);

        for ((machine, graph), saved) in next.machines.iter_mut().zip(&shared.layers).zip(&saved.machines) {
            let state = graph.states.iter().position(|state| state.path == saved.state);
            *machine = Machine::new(state.ok_or_else(|| missing("state", &saved.state))?);
            ensure((0..=ticks::MAX).contains(&saved.locked_for))?;
            (machine.locked_for, machine.allowed, machine.taken) = (saved.locked_for, saved.allowed, saved.taken);
        }

        if saved.states_checksum != shared.states_checksum() {
            return Err(Error::Invalid("the state was saved with a graph of other states or clips"));
        }
        ensure(saved.action_fade_out.is_none_or(|fading| fading.is_valid()))?;
        let mask = saved.action_mask.as_ref().map(|name| shared.mask_named(name)).transpose()?;
        next.action = Action { fade_out: saved.action_fade_out, mask };
        next.animator.mixer.layers[shared.layers.len()].mask = shared.mask(mask);
        next.animator.mixer.is_top_idle = false;

        next.animator.restore(&saved.animator, &shared.clips, &shared.spaces)?;
        *self = next;
        Ok(())
    }
}
