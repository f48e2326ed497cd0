//! Makes a machine, and those nested in it, into one flat list of states.

use std::ops::Range;

use super::sources::Inherited;
use super::{Compiler, check_once_each, count, error_at};
use crate::graph::parameters::Input;
use crate::graph::term::{FINISHED, Term};
use crate::graph::{GraphLayer, Group, Source, State, StateSpec, Transition, TransitionSpec};
use crate::names::unknown;
use crate::play::Fading;
use crate::{Error, Fade, LayerMode, LoopMode};

const MAX_DEPTH: usize = 16;
const ANY: &str = "*";

/// A machine whose transitions are still to be read, once every state has its index.
struct Nested<'a> {
    transitions: &'a [TransitionSpec],
    states: Range<usize>,
    depth: usize,
    /// What comes before the names of its states, and before the names of its fields.
    prefix: String,
    place: String,
}

impl Compiler<'_> {
    pub(super) fn machine(
        &mut self,
        start: &str,
        states: &[(String, StateSpec)],
        transitions: &[TransitionSpec],
        place: &str,
    ) -> Result<GraphLayer, Error> {
        let mut layer = GraphLayer {
            name: String::new(),
            mode: LayerMode::Override,
            mask: None,
            weight: Input::Fixed(1.0),
            start: 0,
            states: Vec::new(),
            groups: Vec::new(),
            transitions: Vec::new(),
        };
        let whole = Nested { transitions, states: 0..0, depth: 0, prefix: String::new(), place: place.to_owned() };
        let mut machines = Vec::new();
        layer.start = self.add_states(&mut layer, whole, start, states, &Inherited::default(), &mut machines)?;
        check_once_each(layer.groups.iter().map(|group| &group.path), &format!("{place}states"))?;

        // A machine's transitions come before those inside its states, but for those that wait for such a state to
        // finish: a combo goes on from one blow to the next before it counts as over.
        machines.sort_by_key(|machine| machine.depth);
        let mut last_resorts = Vec::new();
        for machine in &machines {
            let list = format!("{}transitions", machine.place);
            count(&mut self.transitions, machine.transitions.len(), "transitions", &list)?;
            for (number, spec) in machine.transitions.iter().enumerate() {
                let (place, index) = (format!("{list}[{number}]"), layer.transitions.len() as u16);
                let (transition, sources) = self.transition(&layer, machine, spec, &place)?;
                for state in sources {
                    let is_inside = |inner: &Nested<'_>| inner.depth > machine.depth && inner.states.contains(&state);
                    if transition.needs_finished && machines.iter().any(is_inside) {
                        last_resorts.push((machine.depth, state, index));
                    } else {
                        layer.states[state].transitions.push(index);
                    }
                }
                layer.transitions.push(transition);
            }
        }
        last_resorts.sort_by_key(|&(depth, ..)| std::cmp::Reverse(depth));
        for (_, state, index) in last_resorts {
            layer.states[state].transitions.push(index);
        }
        Ok(layer)
    }

    /// Returns the state in which the machine starts.
    fn add_states<'a>(
        &mut self,
        layer: &mut GraphLayer,
        mut machine: Nested<'a>,
        start: &str,
        states: &'a [(String, StateSpec)],
        outer: &Inherited<'a>,
        machines: &mut Vec<Nested<'a>>,
    ) -> Result<usize, Error> {
        let first = layer.states.len();
        count(&mut self.states, states.len(), "states", &format!("{}states", machine.place))?;
        for (name, spec) in states {
            let (path, place) = (format!("{}{name}", machine.prefix), format!("{}states.{name}", machine.place));
            if name == ANY {
                return Err(error_at(&place, "that name stands for any state"));
            }
            check_kind(spec, &place)?;
            let (first, inherited) = (layer.states.len(), outer.within(spec));
            let start = if let Some(start) = &spec.start {
                if machine.depth == MAX_DEPTH {
                    return Err(error_at(&place, format_args!("machines are nested at most {MAX_DEPTH} deep")));
                }
                let (prefix, place) = (format!("{path}/"), format!("{place}."));
                let inner =
                    Nested { transitions: &spec.transitions, states: 0..0, depth: machine.depth + 1, prefix, place };
                self.add_states(layer, inner, start, &spec.states, &inherited, machines)?
            } else {
                layer.states.push(self.state(path.clone(), spec, &inherited, &place)?);
                first
            };
            layer.groups.push(Group { path, states: first..layer.states.len(), start });
        }
        machine.states = first..layer.states.len();
        let start = machine.group(layer, start, &format!("{}start", machine.place))?.start;
        machines.push(machine);
        Ok(start)
    }

    /// Returns the transition, and the states that it leads out of.
    fn transition(
        &mut self,
        layer: &GraphLayer,
        machine: &Nested<'_>,
        spec: &TransitionSpec,
        place: &str,
    ) -> Result<(Transition, Vec<usize>), Error> {
        let field = |name: &str| format!("{place}.{name}");
        let (to, mut sources) = (machine.group(layer, &spec.to, &field("to"))?, Vec::new());
        if spec.from.is_empty() {
            return Err(error_at(&field("from"), "it names no state"));
        }
        check_once_each(&spec.from, &field("from"))?;
        for name in &spec.from {
            if name == ANY {
                sources.extend(machine.states.clone().filter(|state| !to.states.contains(state)));
            } else {
                sources.extend(machine.group(layer, name, &field("from"))?.states.clone());
            }
        }
        sources.sort_unstable();
        sources.dedup();

        let (mut terms, mut needs_finished) = (Vec::new(), false);
        for (number, text) in spec.when.iter().enumerate() {
            match text.trim() {
                FINISHED => needs_finished = true,
                text => {
                    let term = Term::parse(text, &self.graph.parameters);
                    terms.push(term.map_err(|reason| error_at(&format!("{place}.when[{number}]"), reason))?);
                }
            }
        }
        let states = || sources.iter().map(|&state| &layer.states[state]);
        let never_finishes =
            |state: &State| state.loop_mode != LoopMode::Once && !matches!(state.source, Source::Nothing);
        if needs_finished && states().all(never_finishes) {
            let warning = format!("{place}: a loop never finishes; give the state \"loop\": \"once\", or use \"exit\"");
            self.graph.warnings.push(warning);
        }
        if spec.exit.is_some_and(|phase| !(0.0..=1.0).contains(&phase)) {
            return Err(error_at(&field("exit"), "it must be a phase between 0 and 1"));
        }
        if let Some(name) = &spec.during {
            let events = states().flat_map(|state| state.source.clips()).flat_map(|clip| clip.events());
            let spans: Vec<&str> = events.filter(|event| event.end.is_some()).map(|span| span.name.as_str()).collect();
            if !spans.contains(&name.as_str()) {
                return Err(error_at(&field("during"), unknown("span", name, spans)));
            }
        }
        let fade = if spec.inertial { Fade::inertial(spec.fade) } else { Fade::seconds(spec.fade) };
        let fading = Fading::new(spec.ease.map_or(fade, |ease| fade.with_ease(ease)));
        let transition = Transition {
            terms: terms.into(),
            needs_finished,
            exit: spec.exit,
            during: spec.during.clone(),
            to: to.start,
            fading: fading.map_err(|error| error_at(&field("fade"), error))?,
            in_step: spec.in_step,
            interrupt: spec.interrupt,
        };
        Ok((transition, sources))
    }
}

impl Nested<'_> {
    fn group<'a>(&self, layer: &'a GraphLayer, name: &str, place: &str) -> Result<&'a Group, Error> {
        let inside = layer.groups.iter().filter(|group| self.states.contains(&group.states.start));
        let named = inside.filter_map(|group| Some((group.path.strip_prefix(&self.prefix)?, group)));
        match named.clone().find(|&(other, _)| other == name) {
            Some((_, group)) => Ok(group),
            None => Err(error_at(place, unknown("state", name, named.map(|(other, _)| other)))),
        }
    }
}

/// Checks that a state is of one kind, and has no field that its kind does not use.
fn check_kind(spec: &StateSpec, place: &str) -> Result<(), Error> {
    let is_blend = !(spec.blend.is_empty() && spec.members.is_empty());
    let is_machine = spec.start.is_some() || !(spec.states.is_empty() && spec.transitions.is_empty());
    let kinds = [spec.clip.is_some(), is_blend, is_machine, spec.pose];
    let has_clock = spec.clip.is_some() || is_blend;
    let reason = if kinds.into_iter().filter(|&kind| kind).count() > 1 {
        "a state has only one of \"clip\", \"blend\", \"states\" and \"pose\""
    } else if is_machine && spec.start.is_none() {
        "a nested machine needs a \"start\""
    } else if !has_clock && (spec.loop_mode.is_some() || spec.speed.is_some()) {
        "only a clip or a blend has \"loop\" and \"speed\""
    } else if spec.clip.is_none() && !spec.events.is_empty() {
        "only a clip, or a member of a blend, has \"events\""
    } else if !is_blend && !spec.markers.is_empty() {
        "only a blend has \"markers\""
    } else {
        return Ok(());
    };
    Err(error_at(place, reason))
}
