//! Checks a graph against its clips, and turns its names into indices.

mod machines;
mod sources;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::parameters::{Declaration, FIXED_STEP, Input};
use super::term::FINISHED;
use super::{GraphLayer, GraphSpec, LayerModeSpec, LayerSpec, NumberSpec, Parameter, RootMotionSpec, Shared};
use crate::clip::Feet;
use crate::humanoid::{Humanoid, descendants};
use crate::names::unknown;
use crate::play::ticks;
use crate::words::without_namespace;
use crate::{Clip, Error, LayerMode, LoopMode, Mask, Pose, Symmetry};

/// Of each kind in a whole graph: parameters, masks, states, members and transitions.
const MAX_COUNT: usize = 4096;
const MAX_LAYERS: usize = 64;
/// A number that is damped for longer would make a long step slow.
const MAX_DAMPING_SECONDS: f32 = 60.0;

struct Compiler<'a> {
    graph: Shared,
    given_clips: &'a [Clip],
    root_motion: Option<&'a RootMotionSpec>,
    feet: Option<Feet>,
    given_symmetry: Option<&'a Symmetry>,
    found_symmetry: OnceCell<Symmetry>,
    states: usize,
    members: usize,
    transitions: usize,
}

fn error_at(place: &str, reason: impl ToString) -> Error {
    Error::Graph { place: place.to_owned(), reason: reason.to_string() }
}

/// Adds to a count that has a limit.
fn count(total: &mut usize, more: usize, what: &str, place: &str) -> Result<(), Error> {
    *total += more;
    if *total > MAX_COUNT {
        Err(error_at(place, format_args!("a graph has at most {MAX_COUNT} {what}")))
    } else {
        Ok(())
    }
}

fn check_once_each<'a>(names: impl IntoIterator<Item = &'a String>, place: &str) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(twice) => Err(error_at(place, format_args!("{twice:?} is given twice"))),
        None => Ok(()),
    }
}

/// Finds a name as it is, or else the only one that differs from it in letter case or by a namespace.
fn find<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone, place: &str) -> Result<usize, Error> {
    if let Some(index) = known.clone().position(|other| other == name) {
        return Ok(index);
    }
    let mut alike = known.clone().enumerate().filter(|(_, other)| without_namespace(other).eq_ignore_ascii_case(name));
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Ok(index),
        _ => Err(error_at(place, unknown(kind, name, known))),
    }
}

pub(super) fn compile(spec: &GraphSpec, clips: &[Clip], symmetry: Option<&Symmetry>) -> Result<Shared, Error> {
    if spec.version != GraphSpec::VERSION {
        return Err(error_at("version", format_args!("only version {} is known", GraphSpec::VERSION)));
    }
    let skeleton = clips.first().ok_or(Error::Invalid("a graph needs a clip"))?.skeleton();
    clips.iter().try_for_each(|clip| skeleton.check_matches(clip.skeleton()))?;
    if let Some(symmetry) = symmetry {
        skeleton.check_matches(symmetry.skeleton())?;
    }
    if spec.layers.len() >= MAX_LAYERS {
        return Err(error_at("layers", format_args!("a graph has at most {MAX_LAYERS} layers")));
    }
    check_once_each(spec.layers.iter().map(|layer| &layer.name), "layers")?;

    let graph = Shared {
        skeleton: skeleton.clone(),
        parameters: parameters(spec)?,
        layers: Vec::new(),
        masks: Vec::new(),
        root: None,
        clips: Vec::new(),
        given_clips: clips.len(),
        spaces: Vec::new(),
        most_events: 0,
        warnings: Vec::new(),
    };
    let (feet, found_symmetry) = (Feet::find(skeleton), OnceCell::new());
    let mut compiler = Compiler {
        graph,
        given_clips: clips,
        root_motion: spec.root_motion.as_ref(),
        feet,
        given_symmetry: symmetry,
        found_symmetry,
        states: 0,
        members: 0,
        transitions: 0,
    };
    compiler.graph.masks = compiler.masks(spec)?;
    if let Some(root) = &spec.root_motion {
        compiler.graph.root = Some(compiler.root_options(root, None, "root_motion")?);
    }
    for clip in clips {
        let action = compiler.with_root_motion(clip.with_loop_mode(LoopMode::Once), &[], "")?;
        compiler.graph.clips.push(action);
    }
    let lowest = compiler.machine(&spec.start, &spec.states, &spec.transitions, "")?;
    compiler.graph.layers.push(lowest);
    for (index, layer) in spec.layers.iter().enumerate() {
        let layer = compiler.layer(layer, &format!("layers[{index}]."))?;
        compiler.graph.layers.push(layer);
    }

    let mut graph = compiler.graph;
    let played = graph.clips.iter().chain(graph.spaces.iter().flat_map(|space| space.clips()));
    for clip in played {
        // Root tracks are made now, so that no frame has to.
        clip.root_track(graph.root);
        graph.most_events = graph.most_events.max(clip.events().len());
    }
    Ok(graph)
}

fn parameters(spec: &GraphSpec) -> Result<Vec<Declaration>, Error> {
    count(&mut 0, spec.parameters.len(), "parameters", "parameters")?;
    check_once_each(spec.parameters.iter().map(|(name, _)| name), "parameters")?;
    check_once_each(spec.damping.iter().map(|(name, _)| name), "damping")?;
    check_once_each(spec.expiry.iter().map(|(name, _)| name), "expiry")?;
    let mut parameters = Vec::new();
    for (name, initial) in &spec.parameters {
        let place = format!("parameters.{name}");
        match initial {
            _ if name == FINISHED => return Err(error_at(&place, "that name is a term of its own")),
            Parameter::Number(number) if !number.is_finite() => return Err(error_at(&place, "it is not finite")),
            _ => parameters.push(Declaration { name: name.clone(), initial: *initial, damping: None, expiry: None }),
        }
    }
    for &(ref name, seconds) in &spec.damping {
        let (index, place) = (number_named(&parameters, name, "damping")?, format!("damping.{name}"));
        if !(0.0..=MAX_DAMPING_SECONDS).contains(&seconds) {
            return Err(error_at(&place, format_args!("it must be between 0 and {MAX_DAMPING_SECONDS} seconds")));
        }
        if seconds > 0.0 {
            // Exponential decay: 1 - e^(-step / seconds).
            parameters[index].damping = Some(-(-ticks::to_time(FIXED_STEP) / seconds).exp_m1());
        }
    }
    for &(ref name, seconds) in &spec.expiry {
        let (index, place) = (parameter_named(&parameters, name, "expiry")?, format!("expiry.{name}"));
        if parameters[index].initial != Parameter::Trigger {
            return Err(error_at(&place, "only a trigger can lapse"));
        }
        if !(seconds.is_finite() && seconds > 0.0) {
            return Err(error_at(&place, "it must be a positive number of seconds"));
        }
        parameters[index].expiry = Some(ticks::from_time(seconds).max(1));
    }
    Ok(parameters)
}

fn parameter_named(parameters: &[Declaration], name: &str, place: &str) -> Result<usize, Error> {
    let known = parameters.iter().map(|declared| declared.name.as_str());
    known.clone().position(|other| other == name).ok_or_else(|| error_at(place, unknown("parameter", name, known)))
}

fn number_named(parameters: &[Declaration], name: &str, place: &str) -> Result<usize, Error> {
    let index = parameter_named(parameters, name, place)?;
    match parameters[index].initial {
        Parameter::Number(_) => Ok(index),
        _ => Err(error_at(place, format_args!("the parameter {name:?} is not a number"))),
    }
}

impl Compiler<'_> {
    fn bone(&self, name: &str, place: &str) -> Result<usize, Error> {
        find("bone", name, self.graph.skeleton.bones().iter().map(|bone| bone.name.as_str()), place)
    }

    /// Returns a bone with all below it. A name that no bone has may be a humanoid's part, with all that it carries.
    fn branch(&self, name: &str, place: &str) -> Result<Vec<usize>, Error> {
        let skeleton = &self.graph.skeleton;
        let no_such_bone = match self.bone(name, place) {
            Ok(top) => return Ok(descendants(skeleton, top).chain([top]).collect()),
            Err(error) => error,
        };
        let humanoid = Humanoid::new(skeleton);
        let (_, top) = humanoid.parts().find(|(part, _)| part.to_string() == name).ok_or(no_such_bone)?;
        Ok(humanoid.branch(top))
    }

    fn clip(&self, name: &str, place: &str) -> Result<&Clip, Error> {
        let given = self.given_clips;
        Ok(&given[find("clip", name, given.iter().map(Clip::name), place)?])
    }

    /// Where nothing is given, the input is 1.
    fn input(&self, spec: Option<&NumberSpec>, place: &str) -> Result<Input, Error> {
        match spec {
            None => Ok(Input::Fixed(1.0)),
            Some(NumberSpec::Fixed(number)) if number.is_finite() => Ok(Input::Fixed(*number)),
            Some(NumberSpec::Fixed(_)) => Err(error_at(place, "it is not finite")),
            Some(NumberSpec::Parameter(name)) => {
                Ok(Input::Parameter(number_named(&self.graph.parameters, name, place)?))
            }
        }
    }

    fn masks(&self, spec: &GraphSpec) -> Result<Vec<(String, Arc<Mask>)>, Error> {
        count(&mut 0, spec.masks.len(), "masks", "masks")?;
        check_once_each(spec.masks.iter().map(|(name, _)| name), "masks")?;
        let (skeleton, mut masks) = (&self.graph.skeleton, Vec::new());
        for (name, weights) in &spec.masks {
            let (place, mut branches) = (format!("masks.{name}"), Vec::new());
            check_once_each(weights.iter().map(|(bone, _)| bone), &place)?;
            for &(ref bone, weight) in weights {
                if !(0.0..=1.0).contains(&weight) {
                    return Err(error_at(&place, format_args!("the weight of {bone:?} must be between 0 and 1")));
                }
                branches.push((self.branch(bone, &place)?, weight));
            }
            // The largest first, so that a branch within another overrides it.
            branches.sort_by_key(|(bones, _)| std::cmp::Reverse(bones.len()));
            let mut mask = Mask::empty(skeleton);
            for (bones, weight) in branches {
                for bone in bones {
                    mask.set_bone(bone, weight)?;
                }
            }
            masks.push((name.clone(), Arc::new(mask)));
        }
        Ok(masks)
    }

    fn layer(&mut self, spec: &LayerSpec, place: &str) -> Result<GraphLayer, Error> {
        if spec.name.is_empty() {
            return Err(error_at(&format!("{place}name"), "a layer needs a name"));
        }
        let mut layer = self.machine(&spec.start, &spec.states, &spec.transitions, place)?;
        layer.name.clone_from(&spec.name);
        layer.weight = self.input(spec.weight.as_ref(), &format!("{place}weight"))?;
        if let Some(name) = &spec.mask {
            let known = self.graph.masks.iter().map(|(name, _)| name.as_str());
            layer.mask = self.graph.mask(Some(find("mask", name, known, &format!("{place}mask"))?));
        }
        let place = format!("{place}reference");
        layer.mode = match (spec.mode, &spec.reference) {
            (LayerModeSpec::Additive, Some(name)) => additive(Some(self.clip(name, &place)?), &self.graph),
            (LayerModeSpec::Additive, None) => {
                additive(layer.states.iter().find_map(|state| state.source.clips().next()), &self.graph)
            }
            (_, Some(_)) => return Err(error_at(&place, "only an additive layer has a reference")),
            (LayerModeSpec::Override, None) => LayerMode::Override,
            (LayerModeSpec::ModelSpace, None) => LayerMode::ModelSpace,
        };
        Ok(layer)
    }
}

fn additive(reference: Option<&Clip>, graph: &Shared) -> LayerMode {
    let mut pose = Pose::new(&graph.skeleton);
    if let Some(clip) = reference {
        clip.sample_rows(0.0, &mut pose.rows, &[]);
    }
    LayerMode::Additive(pose)
}
