//! A graph as people write it. With the `serde` feature these types are its file, whose fields have the same names
//! unless said otherwise.

#[cfg(feature = "serde")]
use super::file::{self, is_default};
use crate::{Axis, BlendPoint, Ease, Event, LoopMode, RootPath};

/// The description of a state machine, from a file or from code, which [`Graph::new`](crate::Graph::new) checks.
/// Its own states are the lowest layer.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct GraphSpec {
    /// The version of the format, which is 1.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "known_version"))]
    pub version: u32,
    /// What the game sets, by name.
    #[cfg_attr(feature = "serde", serde(default, with = "file::named"))]
    pub parameters: Vec<(String, Parameter)>,
    /// Numbers that follow what is set gradually, each with the seconds in which it covers 63% of the way.
    #[cfg_attr(feature = "serde", serde(default, with = "file::named"))]
    pub damping: Vec<(String, f32)>,
    /// Triggers that lapse if no transition takes them, each with its seconds.
    #[cfg_attr(feature = "serde", serde(default, with = "file::named"))]
    pub expiry: Vec<(String, f32)>,
    /// The root motion of all states. Without it, travel stays in the pose of every clip that has
    /// [none of its own](crate::Clip::with_root_motion).
    #[cfg_attr(feature = "serde", serde(default))]
    pub root_motion: Option<RootMotionSpec>,
    /// Bone masks for layers and actions, by name. Each gives weights to bones, which also count for all below them.
    #[cfg_attr(feature = "serde", serde(default, with = "file::masks"))]
    pub masks: Vec<(String, Vec<(String, f32)>)>,
    /// The state that it starts in.
    pub start: String,
    /// The states, by name.
    #[cfg_attr(feature = "serde", serde(with = "file::named"))]
    pub states: Vec<(String, StateSpec)>,
    /// The transitions, of which the first that holds is taken.
    #[cfg_attr(feature = "serde", serde(default))]
    pub transitions: Vec<TransitionSpec>,
    /// Further machines, each over those before it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub layers: Vec<LayerSpec>,
}

/// A graph parameter's kind and initial value. In a file it is a number, `true` or `false`, or `"trigger"`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// For blends, speeds, weights and comparisons.
    Number(f32),
    /// Stays as it is set.
    Flag(bool),
    /// Is used up by the transition that it fires.
    Trigger,
}

/// A state's speed or a layer's weight: a constant, or the name of the parameter that gives it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged, expecting = "expected a number, or the name of a parameter"))]
#[non_exhaustive]
pub enum NumberSpec {
    /// A constant.
    Fixed(f32),
    /// The name of a number parameter.
    Parameter(String),
}

/// Settings of [`RootMotion`](crate::RootMotion). What a state or a member leaves out, it inherits.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct RootMotionSpec {
    /// The bone that carries the travel. By default, a humanoid's hips.
    pub bone: Option<String>,
    /// The axis that the character turns about. By default, y.
    pub up: Option<Axis>,
    /// Which movement over the ground is travel. By default it is found from each clip.
    pub path: Option<RootPath>,
    /// Whether climbing and jumping are travel. By default they are not.
    pub height: Option<bool>,
    /// Whether turning is travel. By default it is.
    pub yaw: Option<bool>,
    /// Whether each clip is turned to start facing forwards. By default it is not.
    pub reface: Option<bool>,
}

/// A state: a clip, a blend, a nested machine or the game's pose. With none of them it shows the layers under it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct StateSpec {
    /// The name of the clip that it plays.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub clip: Option<String>,
    /// Events that the clip has here, beside its own.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub events: Vec<Event>,
    /// The one or two parameters by which it blends its members.
    #[cfg_attr(feature = "serde", serde(with = "file::names", skip_serializing_if = "is_default"))]
    pub blend: Vec<String>,
    /// The clips of the blend.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub members: Vec<MemberSpec>,
    /// Sync markers: the events that keep the members in step, in place of their footfalls.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub markers: Vec<String>,
    /// The state in which the nested machine starts.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub start: Option<String>,
    /// The nested machine's states, by name.
    #[cfg_attr(feature = "serde", serde(with = "file::named", skip_serializing_if = "is_default"))]
    pub states: Vec<(String, StateSpec)>,
    /// The nested machine's transitions.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub transitions: Vec<TransitionSpec>,
    /// Whether it shows what [`set_pose`](crate::GraphAnimator::set_pose) gives.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub pose: bool,
    /// What happens at the end; in a file, `loop`. By default it is the clips' own.
    #[cfg_attr(feature = "serde", serde(rename = "loop", skip_serializing_if = "is_default"))]
    pub loop_mode: Option<LoopMode>,
    /// Multiplies the clips' own speed.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub speed: Option<NumberSpec>,
    /// Whether left and right are exchanged in all that it plays.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub mirror: bool,
    /// Overrides the root motion of all that it plays.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
    pub root_motion: Option<RootMotionSpec>,
}

/// A clip of a blend.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct MemberSpec {
    /// The values of the parameters at which it plays alone.
    #[cfg_attr(feature = "serde", serde(with = "file::numbers"))]
    pub at: Vec<f32>,
    /// The clip's name.
    pub clip: String,
    /// Whether it runs on its own clock, out of step with the others. By default a member of a loop does if it has no
    /// footfalls or markers; with `false`, such a member is kept in step by phase.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub own_clock: Option<bool>,
    /// Events that the clip has here, beside its own.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub events: Vec<Event>,
    /// Whether left and right are exchanged.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub mirror: bool,
    /// Overrides the root motion of this clip.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub root_motion: Option<RootMotionSpec>,
}

/// A transition from some states to another. It is taken as soon as all its conditions hold.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct TransitionSpec {
    /// One state or more; `*` is any but `to`. A state of a nested machine is `machine/state`.
    #[cfg_attr(feature = "serde", serde(with = "file::names"))]
    pub from: Vec<String>,
    /// The state that it leads to.
    pub to: String,
    /// The conditions: terms such as `jump`, `!grounded`, `speed < 0.1` and `finished`.
    #[cfg_attr(feature = "serde", serde(default, with = "file::names"))]
    pub when: Vec<String>,
    /// The exit time, as a phase from 0 to 1. A state that plays once may be left from there on, and a loop each time
    /// that it gets there.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub exit: Option<f32>,
    /// The name of a span that must be open, such as a cancel window.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub during: Option<String>,
    /// The length of the fade, in seconds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub fade: f32,
    /// Whether the fade is [inertial](crate::Fade::inertial).
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub inertial: bool,
    /// The curve of the fade. By default, smoothstep.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub ease: Option<Ease>,
    /// Whether the new state starts where the old is: in its stride if both have footfalls, or else at its phase.
    #[doc(alias = "sync")]
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub in_step: bool,
    /// Which transitions may be taken while this one fades.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub interrupt: Interrupt,
}

/// Which transitions may cut into a fade. The others wait for its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Interrupt {
    /// All of them.
    #[default]
    Any,
    /// Those that are listed before it, or belong to a machine around its own.
    Earlier,
    /// None.
    Never,
}

/// A layer of a graph: a state machine that acts on the pose of the layers under it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct LayerSpec {
    /// What the layer is known by when the graph is replaced.
    pub name: String,
    /// How it acts on that pose.
    #[cfg_attr(feature = "serde", serde(default))]
    pub mode: LayerModeSpec,
    /// The clip from whose first pose an additive layer's differences are taken. By default, the layer's first.
    #[cfg_attr(feature = "serde", serde(default))]
    pub reference: Option<String>,
    /// One of the graph's masks. By default, the whole body.
    #[cfg_attr(feature = "serde", serde(default))]
    pub mask: Option<String>,
    /// From 0 to 1. By default, 1.
    #[cfg_attr(feature = "serde", serde(default))]
    pub weight: Option<NumberSpec>,
    /// The state that it starts in.
    pub start: String,
    /// The states, by name.
    #[cfg_attr(feature = "serde", serde(with = "file::named"))]
    pub states: Vec<(String, StateSpec)>,
    /// The transitions, of which the first that holds is taken.
    #[cfg_attr(feature = "serde", serde(default))]
    pub transitions: Vec<TransitionSpec>,
}

/// A [`LayerMode`](crate::LayerMode) as a graph gives it. An additive layer names its clip in [`LayerSpec::reference`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LayerModeSpec {
    /// Replaces the pose.
    #[default]
    Override,
    /// Replaces it with rotations taken in model space.
    ModelSpace,
    /// Adds its difference from a reference.
    Additive,
}

impl GraphSpec {
    pub(super) const VERSION: u32 = 1;

    /// Returns a graph with nothing in it yet, that is to start in this state.
    pub fn new(start: impl Into<String>) -> Self {
        Self {
            version: Self::VERSION,
            parameters: Vec::new(),
            damping: Vec::new(),
            expiry: Vec::new(),
            root_motion: None,
            masks: Vec::new(),
            start: start.into(),
            states: Vec::new(),
            transitions: Vec::new(),
            layers: Vec::new(),
        }
    }

    /// Adds a parameter.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, parameter: Parameter) -> Self {
        self.parameters.push((name.into(), parameter));
        self
    }

    /// Adds a state.
    #[must_use]
    pub fn state(mut self, name: impl Into<String>, state: StateSpec) -> Self {
        self.states.push((name.into(), state));
        self
    }

    /// Adds a transition, after the others.
    #[must_use]
    pub fn transition(mut self, transition: TransitionSpec) -> Self {
        self.transitions.push(transition);
        self
    }
}

impl StateSpec {
    /// Returns a state that plays a clip.
    pub fn clip(name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..Self::default() }
    }

    /// Returns a state that blends clips by one or two parameters.
    pub fn blend<'a, const N: usize>(
        parameters: [&str; N],
        members: impl IntoIterator<Item = ([f32; N], &'a str)>,
    ) -> Self {
        let members = members.into_iter().map(|(at, clip)| MemberSpec {
            at: at.into(),
            clip: clip.to_owned(),
            own_clock: None,
            events: Vec::new(),
            mirror: false,
            root_motion: None,
        });
        Self { blend: parameters.map(str::to_owned).into(), members: members.collect(), ..Self::default() }
    }

    /// Has it play once, and hold its last pose.
    #[must_use]
    pub fn once(self) -> Self {
        Self { loop_mode: Some(LoopMode::Once), ..self }
    }
}

impl MemberSpec {
    pub(super) fn point(&self) -> BlendPoint {
        [0, 1].map(|axis| self.at.get(axis).copied().unwrap_or(0.0)).into()
    }
}

impl TransitionSpec {
    /// Returns a cross-fade of so many seconds.
    pub fn new<'a>(from: &str, to: &str, when: impl IntoIterator<Item = &'a str>, fade: f32) -> Self {
        Self {
            from: vec![from.to_owned()],
            to: to.to_owned(),
            when: when.into_iter().map(str::to_owned).collect(),
            exit: None,
            during: None,
            fade,
            inertial: false,
            ease: None,
            in_step: false,
            interrupt: Interrupt::Any,
        }
    }
}

impl LayerSpec {
    /// Returns a layer over the whole body with no states yet, that is to start in this one.
    pub fn new(name: impl Into<String>, start: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            mode: LayerModeSpec::Override,
            reference: None,
            mask: None,
            weight: None,
            start: start.into(),
            states: Vec::new(),
            transitions: Vec::new(),
        }
    }
}

/// Stops at once, since a later version's other fields would give less helpful errors.
#[cfg(feature = "serde")]
fn known_version<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match serde::Deserialize::deserialize(deserializer)? {
        GraphSpec::VERSION => Ok(GraphSpec::VERSION),
        other => {
            Err(serde::de::Error::custom(format_args!("the graph is of version {other}, and only version 1 is known")))
        }
    }
}
