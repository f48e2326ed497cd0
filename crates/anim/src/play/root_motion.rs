//! The travel of a step: that of one clip exactly, and of several as the weighted mean of speeds and rates of turn.

use bunraku_math::Transform;
use bunraku_math::glam::DVec3;

use super::blend_space::Blend;
use super::player::{Player, Source};
use super::sweep::Sweep;
use super::{Step, ticks};
use crate::clip::root_motion::{Curve, RootTrack, Travel};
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
        let lap = (at(sweep.from.length) * at(0).inverse()).to_curve();
        travel = travel * Curve::default().plus(lap, laps(sweep)).to_travel();
    }
    travel * at(sweep.to.position)
}

#[inline(always)]
fn curve_over(track: &RootTrack, sweep: &Sweep) -> Curve {
    let curve = track.curve_between(ticks::to_time(sweep.from.position), ticks::to_time(sweep.to.position));
    if sweep.turns == 0 {
        return curve;
    }
    curve.plus(track.curve_between(0.0, ticks::to_time(sweep.from.length)), laps(sweep))
}

/// A player's part in a sum.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) weight: f32,
    /// What fades take from a one-shot, and it is to have all the same.
    pub(super) owed: f32,
    pub(super) is_once: bool,
}

/// The travel of all that plays, over one piece of time.
pub(super) struct TravelSum {
    /// Of clips that loop, and of those that play once.
    cycles: Curve,
    one_shots: Curve,
    owed: Curve,
    /// The exact travel of a turning clip that has all the weight.
    whole: Option<Travel>,
    /// Whether the sum would change if the piece were cut in two.
    pub(super) depends_on_cut: bool,
    pub(super) up: Axis,
}

impl TravelSum {
    #[inline]
    pub(super) fn new(up: Axis) -> Self {
        let none = Curve::default();
        Self { cycles: none, one_shots: none, owed: none, whole: None, depends_on_cut: false, up }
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
        let stretch = player.playhead.end_within(step).and_then(|to| blend.stretch(from, to));
        for (member, weight) in blend.weights() {
            if weight > 0.0
                && let Some(track) = self.moving_track(blend.clip(member), player)
            {
                let share = Share { weight: share.weight * weight, owed: share.owed * weight, ..share };
                match stretch.and_then(|stretch| blend.times_within_a_lap(member, stretch)) {
                    Some([from, to]) if !track.turns() => self.add_curve(track.curve_between(from, to), share),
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
            self.add_clip(track, &blend.passage(&cycle).follow(member), share);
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
        self.depends_on_cut |= track.turns() && share.weight < 1.0;
        self.add_curve(curve_over(track, sweep), share);
    }

    #[inline(always)]
    fn add_curve(&mut self, curve: Curve, share: Share) {
        if share.is_once {
            self.one_shots = self.one_shots.plus(curve, share.weight.into());
            self.owed = self.owed.plus(curve, share.owed.into());
        } else {
            self.cycles = self.cycles.plus(curve, share.weight.into());
        }
    }

    /// What is owed is paid as far as the cycles do not go that way already, so a roll out of a run is no faster than
    /// either.
    #[inline(always)]
    pub(super) fn total(&self) -> Travel {
        let mean = self.cycles.plus(self.one_shots, 1.0);
        if self.owed.way == DVec3::ZERO && self.owed.half_angle == 0.0 {
            return self.whole.unwrap_or_else(|| mean.to_travel());
        }
        let unpaid =
            |along: f64, squared: f64| if squared > 0.0 { 1.0 - (along / squared).clamp(0.0, 1.0) } else { 0.0 };
        let Curve { way, half_angle } = self.owed;
        let owed = Curve {
            way: way * unpaid(self.cycles.way.dot(way), way.length_squared()),
            half_angle: half_angle * unpaid(self.cycles.half_angle * half_angle, half_angle * half_angle),
        };
        mean.plus(owed, 1.0).to_travel()
    }
}

#[cold]
fn later(player: &Player, ahead: i64) -> Player {
    let mut player = player.clone();
    player.advance(ahead);
    player
}
