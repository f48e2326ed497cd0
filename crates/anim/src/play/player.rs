//! A clip or a blend space, with the playhead that runs through it.

use super::blend_space::Mix;
use super::playhead::Pace;
use super::root_motion::RootTracker;
use super::sweep::Sweep;
use super::travel::Travel;
use super::{BlendPoint, BlendSpace, Playhead, ticks};
use crate::{Clip, Error, LoopMode, Pose};

#[derive(Clone, Debug)]
pub(super) struct Player {
    pub(super) source: Source,
    pub(super) playhead: Playhead,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Clip(Clip),
    Space(BlendSpace, Mix),
}

impl Source {
    pub(super) fn space(&self) -> Option<&BlendSpace> {
        match self {
            Self::Clip(_) => None,
            Self::Space(space, _) => Some(space),
        }
    }

    #[inline]
    fn lead_sweep(&self, cycle: &Sweep) -> Sweep {
        match self {
            Self::Clip(_) => *cycle,
            Self::Space(space, mix) => space.follow(mix, mix.heaviest(), cycle),
        }
    }
}

impl Player {
    pub(super) fn from_clip(clip: &Clip) -> Self {
        Self { source: Source::Clip(clip.clone()), playhead: Playhead::from_clip(clip) }
    }

    pub(super) fn from_space(space: &BlendSpace, point: BlendPoint) -> Self {
        let mix = space.mix(point);
        Self {
            source: Source::Space(space.clone(), mix),
            playhead: Playhead::from_ticks(mix.length, space.loop_mode(), 1.0),
        }
    }

    #[inline]
    pub(super) fn move_to(&mut self, point: BlendPoint) {
        self.conform();
        if let Source::Space(space, mix) = &mut self.source {
            let old = std::mem::replace(mix, space.mix(point));
            let (position, _) = self.playhead.position_and_length();
            self.playhead.stretch(space.convert(position, &old, mix), mix.length);
        }
    }

    /// Undoes what the caller may have set on the playhead but a blend space cannot follow.
    #[inline(always)]
    pub(super) fn conform(&mut self) {
        let Source::Space(space, mix) = &self.source else { return };
        let (position, length) = self.playhead.position_and_length();
        if length != mix.length {
            self.playhead.stretch(position.min(mix.length), mix.length);
        }
        if self.playhead.loop_mode() == LoopMode::PingPong && space.has_markers() {
            self.playhead.set_loop_mode(LoopMode::Loop);
        }
    }

    /// Returns the clip whose events count.
    #[inline(always)]
    pub(super) fn lead_clip(&self) -> &Clip {
        match &self.source {
            Source::Clip(clip) => clip,
            Source::Space(space, mix) => space.clip(mix.heaviest()),
        }
    }

    /// Returns the position in that clip, or `None` if it comes to the same one more than once in a cycle.
    #[inline(always)]
    pub(super) fn lead_position(&self) -> Option<i64> {
        let (position, _) = self.playhead.position_and_length();
        match &self.source {
            Source::Clip(_) => Some(position),
            Source::Space(space, mix) => space.sole_position(mix, mix.heaviest(), position),
        }
    }

    /// Returns that clip's part in the step just taken, if it has any events.
    pub(super) fn lead<'a>(&'a self, step: i64, cycle: &'a Sweep) -> Option<Lead<'a>> {
        let clip = self.lead_clip();
        (!clip.events().is_empty()).then(|| Lead {
            clip,
            sweep: self.source.lead_sweep(cycle),
            player: self,
            step,
            cycle,
        })
    }

    /// Adds the pose as it will be in `ahead` ticks.
    #[inline(always)]
    pub(super) fn sample(&self, ahead: i64, weight: f32, stack: &mut Stack<'_>) -> Result<(), Error> {
        if ahead > 0 {
            return self.sample_ahead(ahead, weight, stack);
        }
        match &self.source {
            Source::Clip(clip) => stack.add(clip, self.playhead.time(), weight),
            Source::Space(space, mix) => space.sample_at(mix, self.playhead.position_and_length().0, weight, stack),
        }
    }

    #[cold]
    fn sample_ahead(&self, ahead: i64, weight: f32, stack: &mut Stack<'_>) -> Result<(), Error> {
        let mut later = self.playhead.clone();
        later.advance_ticks(ahead);
        match &self.source {
            Source::Clip(clip) => stack.add(clip, short_of_a_jump(clip, self.playhead.time(), later.time()), weight),
            Source::Space(space, mix) => mix.weights().try_for_each(|(member, share)| {
                let [now, later] =
                    [&self.playhead, &later].map(|at| space.time(mix, member, at.position_and_length().0));
                stack.add(space.clip(member), short_of_a_jump(space.clip(member), now, later), weight * share)
            }),
        }
    }

    /// Gives the travel and the weight of each clip, over `step` ticks that start `ahead` ticks from now.
    #[inline]
    pub(super) fn travels(&self, root: &mut RootTracker, ahead: i64, step: i64, mut visit: impl FnMut(Travel, f32)) {
        let mut playhead = self.playhead.clone();
        if ahead > 0 {
            playhead.advance_ticks(ahead);
        }
        let Some(sweep) = playhead.advance_ticks(step) else { return visit(Travel::NONE, 1.0) };
        match &self.source {
            Source::Clip(clip) => visit(root.travel(clip, &sweep), 1.0),
            Source::Space(space, mix) => mix.weights().for_each(|(member, weight)| {
                visit(root.travel(space.clip(member), &space.follow(mix, member, &sweep)), weight);
            }),
        }
    }

    pub(super) fn is_blend(&self) -> bool {
        matches!(&self.source, Source::Space(_, mix) if mix.weights().count() > 1)
    }
}

/// The one clip of a layer whose events count in a step, and its part in that step.
pub(super) struct Lead<'a> {
    pub(super) clip: &'a Clip,
    pub(super) sweep: Sweep,
    player: &'a Player,
    step: i64,
    /// The playhead's own sweep.
    cycle: &'a Sweep,
}

impl Lead<'_> {
    pub(super) fn space(&self) -> Option<&BlendSpace> {
        self.player.source.space()
    }

    #[cold]
    pub(super) fn timing(&self) -> Timing {
        Timing { source: self.player.source.clone(), cycle: *self.cycle, pace: self.player.playhead.pace(self.step) }
    }
}

/// Tells exactly when in a step its lead got how far, so that the order of two layers' events does not depend on
/// where steps begin.
#[derive(Clone, Debug)]
pub(super) struct Timing {
    source: Source,
    cycle: Sweep,
    pace: Pace,
}

impl Timing {
    pub(super) fn tick_at(&self, distance: i64) -> i64 {
        let Sweep { from, mode, start, .. } = self.cycle;
        let (mut short, mut enough) = (-1, self.cycle.distance);
        while enough - short > 1 {
            let middle = (short + enough) / 2;
            let reaches = self.source.lead_sweep(&Sweep::new(from, middle, mode, start)).distance >= distance;
            *(if reaches { &mut enough } else { &mut short }) = middle;
        }
        self.pace.ticks_for(enough)
    }
}

/// Returns `later`, or `now` if a key or the seam of a loop lies between them: a jump there is no velocity.
fn short_of_a_jump(clip: &Clip, now: f32, later: f32) -> f32 {
    let segment = |time: f32| clip.key_times().partition_point(|&key| key <= time);
    let wraps = 2 * ticks::from_time((later - now).abs()) > ticks::from_time(clip.length());
    if wraps || segment(now) != segment(later) { now } else { later }
}

/// The weighted mean of the clips added so far.
pub(super) struct Stack<'a> {
    pose: &'a mut Pose,
    spare: &'a mut Pose,
    root: Option<&'a RootTracker>,
    /// Their total weight. While it is zero, the pose holds anything.
    pub(super) weight: f32,
}

impl<'a> Stack<'a> {
    #[inline]
    pub(super) fn new(pose: &'a mut Pose, spare: &'a mut Pose, root: Option<&'a RootTracker>) -> Self {
        Self { pose, spare, root, weight: 0.0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, clip: &Clip, time: f32, weight: f32) -> Result<(), Error> {
        let is_first = self.weight == 0.0;
        let sampled = if is_first { &mut *self.pose } else { &mut *self.spare };
        clip.sample(time, sampled)?;
        if let Some(root) = self.root {
            root.remove(clip, sampled);
        }
        self.weight += weight;
        if is_first { Ok(()) } else { self.pose.blend(self.spare, weight / self.weight) }
    }
}
