//! State machines over the layers of an animator.
//!
//! A [`GraphSpec`] is what people write. A [`Graph`] is that checked against its clips, with names turned into indices
//! and nested machines made flat. A [`GraphAnimator`] is one character's place in it.

mod action;
mod animator;
mod compile;
#[cfg(feature = "serde")]
mod file;
mod machine;
mod parameters;
mod play_action;
mod replace;
#[cfg(feature = "serde")]
mod saved;
mod spec;
mod term;
#[cfg(feature = "serde")]
mod written_parameter;

use std::fmt;
use std::sync::Arc;

pub use animator::GraphAnimator;
use parameters::{Declaration, Input};
#[cfg(feature = "serde")]
pub use saved::SavedGraphAnimator;
pub use spec::{
    GraphSpec, Interrupt, LayerModeSpec, LayerSpec, MemberSpec, NumberSpec, Parameter, RootMotionSpec, StateSpec,
    TransitionSpec,
};
use term::Term;

use crate::clip::root_motion::RootOptions;
use crate::play::Fading;
use crate::{BlendSpace, Clip, Error, LayerMode, LoopMode, Mask, Skeleton, Symmetry};

/// A state machine that has been checked against its clips. It is immutable, and clones share their storage.
///
/// ```
/// use bunraku_anim::*;
///
/// let skeleton = Skeleton::new([Bone::new("Hips", None, Transform::IDENTITY)])?;
/// let clip = |name| Clip::bake(&Motion::new(name, &skeleton, 1.0)?);
///
/// let spec = GraphSpec::new("idle")
///     .parameter("jump", Parameter::Trigger)
///     .state("idle", StateSpec::clip("Idle"))
///     .state("jump", StateSpec::clip("Jump").once())
///     .transition(TransitionSpec::new("idle", "jump", ["jump"], 0.1))
///     .transition(TransitionSpec::new("jump", "idle", ["finished"], 0.2));
/// let graph = Graph::new(&spec, &[clip("Idle")?, clip("Jump")?])?;
///
/// let mut hero = GraphAnimator::new(&graph);
/// hero.fire("jump")?;
/// hero.update(0.5)?;
/// assert!(hero.is_in("jump"));
/// hero.update(0.5)?;
/// assert!(hero.is_in("idle"));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "state machine", alias = "blend tree", alias = "AnimationGraph", alias = "AnimatorController")]
#[derive(Clone)]
pub struct Graph(Arc<Shared>);

struct Shared {
    skeleton: Skeleton,
    parameters: Vec<Declaration>,
    layers: Vec<GraphLayer>,
    masks: Vec<(String, Arc<Mask>)>,
    root: Option<RootOptions>,
    /// Those that were given, as actions play them, then those that states have made from them.
    clips: Vec<Clip>,
    given_clips: usize,
    spaces: Vec<BlendSpace>,
    most_events: usize,
    warnings: Vec<String>,
}

struct GraphLayer {
    name: String,
    mode: LayerMode,
    mask: Option<Arc<Mask>>,
    weight: Input,
    start: usize,
    /// Those that play something. A nested machine is a run of them.
    states: Vec<State>,
    /// Every state and nested machine, by its path.
    groups: Vec<Group>,
    transitions: Vec<Transition>,
}

/// A state or a nested machine, as the run of flat states that it covers.
struct Group {
    path: String,
    states: std::ops::Range<usize>,
    start: usize,
}

struct State {
    path: String,
    source: Source,
    loop_mode: LoopMode,
    speed: Input,
    /// Those that lead out of it, the first to be tried first.
    transitions: Vec<u16>,
}

/// What a state plays.
enum Source {
    Nothing,
    Clip(Clip),
    Blend(BlendSpace, [Input; 2]),
    Pose,
}

impl Source {
    fn clips(&self) -> impl Iterator<Item = &Clip> {
        let (clip, space) = match self {
            Self::Clip(clip) => (Some(clip), None),
            Self::Blend(space, _) => (None, Some(space)),
            Self::Nothing | Self::Pose => (None, None),
        };
        clip.into_iter().chain(space.into_iter().flat_map(|space| space.clips()))
    }

    /// Returns the speed of the playhead, at this multiple of the usual one.
    #[inline]
    fn speed(&self, factor: f32) -> f32 {
        match self {
            Self::Clip(clip) => (clip.speed() * factor).clamp(f32::MIN, f32::MAX),
            _ => factor,
        }
    }
}

struct Transition {
    terms: Box<[Term]>,
    needs_finished: bool,
    exit: Option<f32>,
    during: Option<String>,
    to: usize,
    fading: Fading,
    in_step: bool,
    interrupt: Interrupt,
}

impl Graph {
    /// Checks a graph against its clips, which it finds by name. Give it also those that are to be
    /// [actions](GraphAnimator::play_action).
    ///
    /// # Errors
    ///
    /// [`Error::Graph`], which names the place, for anything that is wrong in the graph. Also if there are no clips, or
    /// their skeletons differ.
    pub fn new(spec: &GraphSpec, clips: &[Clip]) -> Result<Self, Error> {
        Ok(Self(Arc::new(compile::compile(spec, clips, None)?)))
    }

    /// As [`new`](Self::new), for a rig whose left and right [`Symmetry::new`] does not find.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if the symmetry is of another skeleton.
    pub fn with_symmetry(spec: &GraphSpec, clips: &[Clip], symmetry: &Symmetry) -> Result<Self, Error> {
        Ok(Self(Arc::new(compile::compile(spec, clips, Some(symmetry))?)))
    }

    /// Returns the skeleton that is animated.
    pub fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    /// Returns each parameter's name, with its kind and initial value.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, Parameter)> {
        self.0.parameters.iter().map(|declared| (declared.name.as_str(), declared.initial))
    }

    /// Returns what is allowed but looks like a mistake, such as waiting for a loop to finish.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: Vec<_> = self.0.layers.iter().flat_map(|layer| &layer.states).map(|state| &state.path).collect();
        f.debug_struct("Graph").field("states", &states).finish_non_exhaustive()
    }
}
