//! The travel of a step: that of one clip exactly, and of several as the weighted mean of speeds and rates of turn.
//!
//! A one-shot is to arrive where it was made to, so what its fades take from its travel is added back as *makeup*.

use bunraku_math::Transform;
use bunraku_math::glam::DVec3;

use super::blend_space::Blend;
use super::player::{Player, Source};
use super::sweep::Sweep;
use super::{Step, ticks};
use crate::clip::root_motion::{RootTrack, Travel, TravelArc};
use crate::{Axis, Clip, Error, LoopMode, RootMotion};

impl RootMotion {
    /// Returns how far a step through a clip takes the character, in its own space as it was before the step:
    /// `placement = placement * travel`.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton.
    pub fn travel(&self, clip: &Clip, step: &Step) -> Result<Transform, Error> {
        let track = self.track_of(clip)?;
        Ok(step.sweep.map_or(Travel::NONE, |sweep| travel_over(track, &sweep)).to_transform(track.up()))
    }
}

/// Returns the signed number of times that a sweep passes the seam of a loop.
#[inline(always)]
fn laps(sweep: &Sweep) -> f64 {
    match sweep.mode {
        LoopMode::Loop if sweep.from.forward => sweep.turns as f64,
        LoopMode::Loop => -sweep.turns as f64,
        _ => 0.0,
    }
}

fn travel_over(track: &RootTrack, sweep: &Sweep) -> Travel {
    if sweep.distance == 0 && sweep.turns == 0 {
        return Travel::NONE;
    }
    let at = |position: i64| track.travel(ticks::to_time(position));
    let mut travel = at(sweep.from.position).inverse();
    if laps(sweep) != 0.0 {
        let lap = (at(sweep.from.length) * at(0).inverse()).to_arc();
        travel = travel * TravelArc::default().plus(lap, laps(sweep)).to_travel();
    }
    travel * at(sweep.to.position)
}

#[inline(always)]
fn arc_over(track: &RootTrack, sweep: &Sweep) -> TravelArc {
    let arc = track.arc_between(ticks::to_time(sweep.from.position), ticks::to_time(sweep.to.position));
    if sweep.turns == 0 {
        return arc;
    }
    arc.plus(track.arc_between(0.0, ticks::to_time(sweep.from.length)), laps(sweep))
}

/// A player's part in a sum.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) weight: f32,
    /// The weight that fades take from a one-shot, whose travel is added back.
    pub(super) makeup: f32,
    pub(super) is_once: bool,
}

/// The travel of all that plays, over one substep.
pub(super) struct TravelSum {
    /// Of clips that loop, and of those that play once.
    cycles: TravelArc,
    one_shots: TravelArc,
    makeup: TravelArc,
    /// The exact travel of a turning clip that has all the weight.
    whole: Option<Travel>,
    /// Whether the sum would change if the substep were cut in two.
    pub(super) needs_substeps: bool,
    pub(super) up: Axis,
}

impl TravelSum {
    #[inline]
    pub(super) fn new(up: Axis) -> Self {
        let none = TravelArc::default();
        Self { cycles: none, one_shots: none, makeup: none, whole: None, needs_substeps: false, up }
    }

    /// Adds a player's travel over `step` ticks that start `ahead` ticks from now.
    #[inline(always)]
    pub(super) fn add(&mut self, player: &Player, ahead: i64, step: i64, share: Share) {
        let moved_on;
        let player = if ahead == 0 {
            player
        } else {
            moved_on = later(player, ahead);
            &moved_on
        };
        match &player.source {
            Source::Clip(clip) => {
                if let Some(track) = self.moving_track(clip, player)
                    && let Some(sweep) = player.playhead.next_sweep(step)
                {
                    self.add_clip(track, &sweep, share);
                }
            }
            Source::Blend(blend) => self.add_blend(player, blend, step, share),
            Source::Pose => {}
        }
    }

    #[inline(always)]
    fn add_blend(&mut self, player: &Player, blend: &Blend, step: i64, share: Share) {
        let from = player.playhead.position();
        let range = player.playhead.end_within(step).and_then(|to| blend.sync_range(from, to));
        for (member, weight) in blend.weights() {
            if weight > 0.0
                && let Some(track) = self.moving_track(blend.clip(member), player)
            {
                let share = Share { weight: share.weight * weight, makeup: share.makeup * weight, ..share };
                match range.and_then(|range| blend.times_within_a_lap(member, range)) {
                    Some([from, to]) if !track.turns() => self.add_arc(track.arc_between(from, to), share),
                    _ => self.add_member(track, player, blend, member, step, share),
                }
            }
        }
    }

    #[inline(never)]
    fn add_member(
        &mut self,
        track: &RootTrack,
        player: &Player,
        blend: &Blend,
        member: usize,
        step: i64,
        share: Share,
    ) {
        if let Some(cycle) = player.playhead.next_sweep(step) {
            self.add_clip(track, &blend.cycle_sweep(&cycle).of_member(member), share);
        }
    }

    #[inline(always)]
    fn moving_track<'a>(&mut self, clip: &'a Clip, player: &Player) -> Option<&'a RootTrack> {
        let track = clip.root_track(player.root)?;
        self.up = track.up();
        track.moves().then_some(track)
    }

    #[inline]
    fn add_clip(&mut self, track: &RootTrack, sweep: &Sweep, share: Share) {
        if track.turns() && share.weight >= 1.0 {
            self.whole = Some(travel_over(track, sweep));
        }
        self.needs_substeps |= track.turns() && share.weight < 1.0;
        self.add_arc(arc_over(track, sweep), share);
    }

    #[inline(always)]
    fn add_arc(&mut self, arc: TravelArc, share: Share) {
        if share.is_once {
            self.one_shots = self.one_shots.plus(arc, share.weight.into());
            self.makeup = self.makeup.plus(arc, share.makeup.into());
        } else {
            self.cycles = self.cycles.plus(arc, share.weight.into());
        }
    }

    /// Makeup is added only as far as the loops do not go that way already, so a roll out of a run is no faster than
    /// either.
    #[inline(always)]
    pub(super) fn total(&self) -> Travel {
        let mean = self.cycles.plus(self.one_shots, 1.0);
        if self.makeup.path == DVec3::ZERO && self.makeup.half_angle == 0.0 {
            return self.whole.unwrap_or_else(|| mean.to_travel());
        }
        let uncovered =
            |along: f64, squared: f64| if squared > 0.0 { 1.0 - (along / squared).clamp(0.0, 1.0) } else { 0.0 };
        let TravelArc { path, half_angle } = self.makeup;
        let makeup = TravelArc {
            path: path * uncovered(self.cycles.path.dot(path), path.length_squared()),
            half_angle: half_angle * uncovered(self.cycles.half_angle * half_angle, half_angle * half_angle),
        };
        mean.plus(makeup, 1.0).to_travel()
    }
}

#[cold]
fn later(player: &Player, ahead: i64) -> Player {
    let mut player = player.clone();
    player.advance(ahead);
    player
}
