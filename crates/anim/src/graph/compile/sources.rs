//! Makes the clips and blend spaces that states play.

use super::{Compiler, count, error_at, number_named};
use crate::clip::root_motion::RootOptions;
use crate::graph::parameters::Input;
use crate::graph::{RootMotionSpec, Source, State, StateSpec};
use crate::humanoid::Humanoid;
use crate::motion::MAX_TIME;
use crate::names::unknown;
use crate::play::MemberSetup;
use crate::{Axis, BlendSpace, Clip, Error, Event, LoopMode, RootMotion, Symmetry};

/// What the states around a clip say of it.
#[derive(Clone, Default)]
pub(super) struct Inherited<'a> {
    mirror: bool,
    /// Outermost first.
    root_motions: Vec<&'a RootMotionSpec>,
}

impl<'a> Inherited<'a> {
    pub(super) fn within(&self, state: &'a StateSpec) -> Self {
        self.with(state.mirror, state.root_motion.as_ref())
    }

    fn with(&self, mirror: bool, root_motion: Option<&'a RootMotionSpec>) -> Self {
        let root_motions = self.root_motions.iter().copied().chain(root_motion).collect();
        Self { mirror: self.mirror != mirror, root_motions }
    }
}

impl Compiler<'_> {
    pub(super) fn state(
        &mut self,
        path: String,
        spec: &StateSpec,
        inherited: &Inherited<'_>,
        place: &str,
    ) -> Result<State, Error> {
        let (source, loop_mode) = if let Some(name) = &spec.clip {
            let clip = self.with_footfalls(self.prepare(name, &spec.events, spec.loop_mode, inherited, place)?);
            self.graph.clips.push(clip.clone());
            let loop_mode = clip.loop_mode();
            (Source::Clip(clip), loop_mode)
        } else if !(spec.blend.is_empty() && spec.members.is_empty()) {
            let point = self.blend_inputs(spec, &format!("{place}.blend"))?;
            let space = self.space(spec, inherited, place)?;
            self.graph.spaces.push(space.clone());
            let loop_mode = spec.loop_mode.unwrap_or(space.loop_mode());
            (Source::Blend(space, point), loop_mode)
        } else {
            (if spec.pose { Source::Pose } else { Source::Nothing }, LoopMode::Loop)
        };
        let speed = self.input(spec.speed.as_ref(), &format!("{place}.speed"))?;
        Ok(State { path, source, loop_mode, speed, transitions: Vec::new() })
    }

    fn blend_inputs(&self, spec: &StateSpec, place: &str) -> Result<[Input; 2], Error> {
        let input = |name| number_named(&self.graph.parameters, name, place).map(Input::Parameter);
        match spec.blend.as_slice() {
            [x] => Ok([input(x)?, Input::Fixed(0.0)]),
            [x, y] => Ok([input(x)?, input(y)?]),
            _ => Err(error_at(place, "a blend goes by one parameter or two")),
        }
    }

    fn space(&mut self, spec: &StateSpec, inherited: &Inherited<'_>, place: &str) -> Result<BlendSpace, Error> {
        let of_members = format!("{place}.members");
        count(&mut self.members, spec.members.len(), "members of blends", &of_members)?;
        let mut setups = Vec::new();
        for (index, member) in spec.members.iter().enumerate() {
            let place = format!("{of_members}[{index}]");
            if member.at.len() != spec.blend.len() || member.at.iter().any(|at| !at.is_finite()) {
                return Err(error_at(
                    &format!("{place}.at"),
                    "it must have one finite number for each parameter of the blend",
                ));
            }
            let inherited = inherited.with(member.mirror, member.root_motion.as_ref());
            let clip = self.prepare(&member.clip, &member.events, spec.loop_mode, &inherited, &place)?;
            setups.push(MemberSetup { has_own_clock: member.own_clock, ..MemberSetup::new((member.point(), &clip)) });
        }

        let events = || setups.iter().flat_map(|setup| setup.clip.events()).map(|event| event.name.as_str());
        if let Some(missing) = spec.markers.iter().find(|name| !events().any(|other| other == *name)) {
            return Err(error_at(&format!("{place}.markers"), unknown("event", missing, events())));
        }
        let loops = setups.iter().any(|setup| setup.clip.loop_mode() == LoopMode::Loop);
        let space = if loops && spec.markers.is_empty() {
            BlendSpace::by_footfalls(setups, self.feet.as_ref(), self.up())
        } else {
            for setup in setups.iter_mut() {
                setup.clip = self.with_footfalls(setup.clip.clone());
            }
            BlendSpace::from_members(&setups, &spec.markers.iter().map(String::as_str).collect::<Vec<_>>())
        };
        space.map_err(|error| error_at(&of_members, error))
    }

    /// Returns a clip as a state or a member has it, but for its footfalls.
    fn prepare(
        &self,
        name: &str,
        events: &[Event],
        loop_mode: Option<LoopMode>,
        inherited: &Inherited<'_>,
        place: &str,
    ) -> Result<Clip, Error> {
        let mut clip = self.clip(name, &format!("{place}.clip"))?.clone();
        if inherited.mirror {
            let found = || self.found_symmetry.get_or_init(|| Symmetry::new(&self.graph.skeleton));
            clip = clip.mirrored(self.given_symmetry.unwrap_or_else(found))?;
        }
        for (index, event) in events.iter().enumerate() {
            if !(0.0..=clip.length()).contains(&event.time)
                || event.end.is_some_and(|end| !(event.time..=MAX_TIME).contains(&end))
            {
                let reason =
                    format!("it must begin within the clip's {} s, and not end before it begins", clip.length());
                return Err(error_at(&format!("{place}.events[{index}]"), reason));
            }
        }
        if !events.is_empty() {
            clip = clip.with_events(events.iter().cloned());
        }
        if let Some(loop_mode) = loop_mode.filter(|&mode| mode != clip.loop_mode()) {
            clip = clip.with_loop_mode(loop_mode);
        }
        self.with_root_motion(clip, &inherited.root_motions, place)
    }

    /// The graph's root motion settings override the clip's own, and those of the states override the graph's.
    pub(super) fn with_root_motion(&self, clip: Clip, specs: &[&RootMotionSpec], place: &str) -> Result<Clip, Error> {
        let own = clip.root_motion().map(|own| own.options());
        let mut root = match (own, self.root_motion) {
            (Some(_), Some(spec)) => Some(self.root_options(spec, own, "root_motion")?),
            _ => own.or(self.graph.root),
        };
        for spec in specs {
            root = Some(self.root_options(spec, root, &format!("{place}.root_motion"))?);
        }
        Ok(if root == own.or(self.graph.root) { clip } else { clip.with_root_options(root) })
    }

    fn with_footfalls(&self, clip: Clip) -> Clip {
        match &self.feet {
            Some(feet) => feet.gait(&clip, self.up()).clip,
            None => clip,
        }
    }

    fn up(&self) -> Axis {
        self.graph.root.map_or(Axis::Y, |root| root.up)
    }

    pub(super) fn root_options(
        &self,
        spec: &RootMotionSpec,
        inherited: Option<RootOptions>,
        place: &str,
    ) -> Result<RootOptions, Error> {
        let bone = match (&spec.bone, inherited) {
            (Some(name), _) => self.bone(name, &format!("{place}.bone"))?,
            (None, Some(inherited)) => inherited.bone as usize,
            (None, None) => {
                let hips = Humanoid::new(&self.graph.skeleton).body.hips;
                hips.ok_or_else(|| error_at(place, "no hips were found, so it needs a \"bone\""))?
            }
        };
        let inherited = inherited.unwrap_or(RootMotion::new(&self.graph.skeleton, bone)?.options());
        let had_height = inherited.axes.is_some_and(|axes| axes[inherited.up as usize]);
        let keeps_axes = spec.up.is_none() && spec.height.is_none();
        Ok(RootOptions {
            bone: bone as u32,
            up: spec.up.unwrap_or(inherited.up),
            axes: if keeps_axes { inherited.axes } else { spec.height.unwrap_or(had_height).then_some([true; 3]) },
            yaw: spec.yaw.unwrap_or(inherited.yaw),
            path: spec.path.unwrap_or(inherited.path),
            refaces: spec.reface.unwrap_or(inherited.refaces),
        })
    }
}
