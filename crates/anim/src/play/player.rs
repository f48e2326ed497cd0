//! A clip, a blend space or the game's pose, with the playhead that runs through it. Layers and the states of a graph
//! are both made of these.

use super::blend_space::Blend;
use super::playhead::Pace;
use super::sweep::{Mark, Start, Sweep};
use super::tasks::Mean;
use super::{BlendPoint, BlendSpace, Playhead, stride, ticks};
use crate::clip::root_motion::{RootOptions, RootTrack};
use crate::{Clip, Event, LoopMode};

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(super) source: Source,
    pub(crate) playhead: Playhead,
    /// For clips without root motion of their own.
    pub(super) root: Option<RootOptions>,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Clip(Clip),
    Blend(Blend),
    /// The pose that the layer holds.
    Pose,
}

impl Source {
    /// Returns the clip whose events count.
    #[inline(always)]
    pub(super) fn lead_clip(&self) -> Option<&Clip> {
        match self {
            Self::Clip(clip) => Some(clip),
            Self::Blend(blend) => Some(blend.clip(blend.heaviest())),
            Self::Pose => None,
        }
    }

    /// Returns that clip's part in a sweep of the playhead.
    #[inline]
    fn lead_sweep(&self, cycle: &Sweep) -> Sweep {
        match self {
            Self::Blend(blend) => blend.cycle_sweep(cycle).of_member(blend.heaviest()),
            _ => *cycle,
        }
    }
}

impl Player {
    pub(crate) fn from_clip(clip: &Clip) -> Self {
        Self { source: Source::Clip(clip.clone()), playhead: Playhead::from_clip(clip), root: None }
    }

    pub(crate) fn from_space(space: &BlendSpace, point: BlendPoint) -> Self {
        let blend = Blend::new(space, point);
        let playhead = Playhead::from_ticks(blend.length(), space.loop_mode(), 1.0);
        Self { source: Source::Blend(blend), playhead, root: None }
    }

    pub(crate) fn from_pose() -> Self {
        Self { source: Source::Pose, playhead: Playhead::from_ticks(0, LoopMode::Loop, 1.0), root: None }
    }

    pub(super) fn space(&self) -> Option<&BlendSpace> {
        match &self.source {
            Source::Blend(blend) => Some(blend.space()),
            _ => None,
        }
    }

    pub(super) fn clips(&self) -> impl Iterator<Item = &Clip> {
        let single = if let Source::Clip(clip) = &self.source { Some(clip) } else { None };
        single.into_iter().chain(self.space().into_iter().flat_map(BlendSpace::clips))
    }

    #[inline]
    pub(crate) fn move_to(&mut self, point: BlendPoint) {
        self.conform_playhead();
        if let Source::Blend(blend) = &mut self.source {
            let position = blend.move_to(point, self.playhead.position());
            self.playhead.stretch(position, blend.length());
        }
    }

    /// Has the pose take its weights from another point than the clocks do, until the next move.
    #[inline]
    pub(crate) fn set_pose_point(&mut self, point: BlendPoint) {
        if let Source::Blend(blend) = &mut self.source {
            blend.set_pose_point(point);
        }
    }

    /// Undoes what the caller may have set on the playhead but a blend space cannot follow.
    #[inline(always)]
    pub(super) fn conform_playhead(&mut self) {
        let Source::Blend(blend) = &self.source else { return };
        if self.playhead.length_ticks() != blend.length() {
            self.playhead.stretch(self.playhead.position().min(blend.length()), blend.length());
        }
        if self.playhead.loop_mode() == LoopMode::PingPong && !blend.space().can_ping_pong() {
            self.playhead.set_loop_mode(LoopMode::Loop);
        }
    }

    /// Takes a step whose sweep is not needed.
    #[inline(always)]
    pub(super) fn advance(&mut self, step: i64) {
        if self.playhead.advance_within(step).is_none() {
            let sweep = self.playhead.advance_ticks(step);
            self.count_laps(sweep.as_ref());
        }
    }

    /// Must follow each sweep of the playhead, after all that is asked about that sweep.
    #[inline]
    pub(super) fn count_laps(&mut self, cycle: Option<&Sweep>) {
        if let (Source::Blend(blend), Some(cycle)) = (&mut self.source, cycle) {
            blend.count_laps(cycle);
        }
    }

    /// Returns the position in the lead clip after the playhead has come from `from` without meeting an end, or `None`
    /// if the clip may have gone a whole lap in that.
    #[inline(always)]
    pub(super) fn lead_position(&self, from: i64) -> Option<i64> {
        match &self.source {
            Source::Blend(blend) => blend.position_within_a_lap(blend.heaviest(), from, self.playhead.position()),
            _ => Some(self.playhead.position()),
        }
    }

    /// Returns the lead clip, and where in it the playhead is.
    pub(super) fn lead_mark(&self) -> Option<(&Clip, Mark)> {
        let still = Sweep::new(self.playhead.facing(), 0, self.playhead.loop_mode(), Start::Continued);
        Some((self.source.lead_clip()?, self.source.lead_sweep(&still).from))
    }

    /// Returns the lead clip's part in a sweep of the playhead, if it has any events.
    pub(super) fn lead<'a>(&'a self, cycle: &'a Sweep, pace: Pace) -> Option<Lead<'a>> {
        let clip = self.source.lead_clip().filter(|clip| !clip.events().is_empty())?;
        Some(Lead { clip, sweep: self.source.lead_sweep(cycle), player: self, pace, cycle })
    }

    /// Returns a span of this name that the playhead is in.
    pub(crate) fn open_span(&self, name: &str) -> Option<&Event> {
        let (clip, mark) = self.lead_mark()?;
        mark.open_spans(clip.events()).map(|(_, span)| span).find(|span| span.name == name)
    }

    /// Returns the ticks until the playhead enters or leaves a span of this name, if it does within `step`.
    pub(crate) fn ticks_to_span_edge(&self, name: &str, step: i64) -> Option<i64> {
        let cycle = self.playhead.clone().advance_ticks(step)?;
        let lead = self.lead(&cycle, self.playhead.pace())?;
        let spans = lead.clip.events().chunks(1).filter(|span| span[0].name == name);
        let edges = spans.filter_map(|span| lead.sweep.crossings(span).find(|edge| edge.distance > 0));
        let nearest = edges.map(|edge| edge.distance).min()?;
        Some(lead.timing().tick_at(nearest).max(1))
    }

    /// Starts where `other` is: as far from the same footfall to the next if both have footfalls, or else at its phase.
    pub(crate) fn start_in_step(&mut self, other: &Self) {
        let stride = match &other.source {
            Source::Clip(clip) => stride::of(clip, other.playhead.position()),
            Source::Blend(blend) => blend.stride(other.playhead.position()),
            Source::Pose => None,
        };
        let position = stride.and_then(|stride| match &self.source {
            Source::Clip(clip) => stride::position(clip, stride),
            Source::Blend(blend) => blend.position_of_stride(stride),
            Source::Pose => None,
        });
        let length = self.playhead.length_ticks();
        self.playhead.start_at(position.unwrap_or_else(|| other.playhead.position_in(length)));
    }

    /// Carries on from where `other` is, as the same playing of an edited clip or space.
    pub(crate) fn take_over(&mut self, other: &Self) {
        self.playhead.take_over(&other.playhead);
        if let (Source::Blend(blend), Source::Blend(old)) = (&mut self.source, &other.source) {
            blend.clock_offset = old.clock_offset + (other.playhead.position() - self.playhead.position());
        }
    }

    /// Adds the pose as it will be in `ahead` ticks. The game's own pose is added by the layer, which holds it.
    #[inline(always)]
    pub(super) fn list_tasks<'a>(&'a self, ahead: i64, weight: f32, removes_root: bool, mean: &mut Mean<'_, 'a>) {
        if ahead > 0 {
            return self.list_tasks_ahead(ahead, weight, removes_root, mean);
        }
        match &self.source {
            Source::Clip(clip) => mean.add_clip(clip, self.playhead.time(), self.root_of(clip, removes_root), weight),
            Source::Blend(blend) => {
                let times = blend.member_times(self.playhead.position());
                for (member, share) in blend.pose_weights() {
                    if share > 0.0 {
                        let clip = blend.clip(member);
                        mean.add_clip(clip, times.time(member), self.root_of(clip, removes_root), weight * share);
                    }
                }
            }
            Source::Pose => {}
        }
    }

    #[cold]
    fn list_tasks_ahead<'a>(&'a self, ahead: i64, weight: f32, removes_root: bool, mean: &mut Mean<'_, 'a>) {
        let mut later = self.clone();
        later.advance(ahead);
        let mut add = |clip: &'a Clip, now: f32, later: f32, weight: f32| {
            mean.add_clip(clip, stop_before_jump(clip, now, later), self.root_of(clip, removes_root), weight);
        };
        match (&self.source, &later.source) {
            (Source::Blend(blend), Source::Blend(later_blend)) => {
                let (now, later) =
                    (blend.member_times(self.playhead.position()), later_blend.member_times(later.playhead.position()));
                for (member, share) in blend.pose_weights().into_iter().filter(|&(_, share)| share > 0.0) {
                    add(blend.clip(member), now.time(member), later.time(member), weight * share);
                }
            }
            (Source::Clip(clip), _) => add(clip, self.playhead.time(), later.playhead.time(), weight),
            _ => {}
        }
    }

    #[inline(always)]
    fn root_of<'a>(&self, clip: &'a Clip, is_wanted: bool) -> Option<&'a RootTrack> {
        if is_wanted { clip.root_track(self.root) } else { None }
    }
}

/// The one clip of a layer whose events count in a step, and its part in that step.
pub(super) struct Lead<'a> {
    pub(super) clip: &'a Clip,
    pub(super) sweep: Sweep,
    player: &'a Player,
    pace: Pace,
    /// The playhead's own sweep.
    cycle: &'a Sweep,
}

impl Lead<'_> {
    pub(super) fn space(&self) -> Option<&BlendSpace> {
        self.player.space()
    }

    #[cold]
    pub(super) fn timing(&self) -> Timing {
        Timing { source: self.player.source.clone(), cycle: *self.cycle, pace: self.pace }
    }
}

/// Tells exactly when in a step its lead got how far, so that nothing depends on where steps begin.
#[derive(Clone, Debug)]
pub(super) struct Timing {
    source: Source,
    cycle: Sweep,
    pace: Pace,
}

impl Timing {
    /// Returns the tick of the step at which the lead has gone this far. In a blend space it is found by bisection.
    pub(super) fn tick_at(&self, distance: i64) -> i64 {
        let Source::Blend(_) = self.source else { return self.pace.ticks_for(distance) };
        let Sweep { from, mode, start, .. } = self.cycle;
        let (mut short, mut enough) = (-1, self.cycle.distance);
        while enough - short > 1 {
            let middle = (short + enough) / 2;
            if self.source.lead_sweep(&Sweep::new(from, middle, mode, start)).distance >= distance {
                enough = middle;
            } else {
                short = middle;
            }
        }
        self.pace.ticks_for(enough)
    }
}

/// Returns `later`, or `now` if a key or the seam of a loop lies between them: a jump there is no velocity.
fn stop_before_jump(clip: &Clip, now: f32, later: f32) -> f32 {
    let wraps = 2 * ticks::from_time((later - now).abs()) > ticks::from_time(clip.length());
    if wraps || clip.keys_up_to(now) != clip.keys_up_to(later) { now } else { later }
}
