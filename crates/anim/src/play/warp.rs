//! Motion warping: within a span of a clip, travel and turn are bent to end on a target.
//!
//! Each substep in the span makes up a part of the difference between the target and where the clip would end. For
//! position that part goes by the length of the clip's own path, so a character that stands still does not slide.

use bunraku_math::Transform;
use bunraku_math::glam::{DVec2, Quat};

use super::player::Player;
use super::{Layer, ticks};
use crate::Axis;
use crate::clip::root_motion::{RootTrack, Travel};

/// An open span is played in substeps of this length.
const SUBSTEP: i64 = ticks::PER_SECOND / 60;
/// What is left of a span is cut into no more substeps than this, however slowly it plays.
const MAX_SUBSTEPS: i64 = 32;
/// This much of the difference counts as even travel of the clip's, so that a clip that does not travel gets there too.
const EVEN_PART: f64 = 0.1;

/// A warp target, which waits for its span or is being approached.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Warp {
    pub(super) span: String,
    /// A translation and a rotation, in the character's space as it is now.
    target: Option<([f32; 3], [f32; 4])>,
    has_begun: bool,
}

impl Clone for Warp {
    fn clone(&self) -> Self {
        Self { span: self.span.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.span.clone_from(&source.span);
        (self.target, self.has_begun) = (source.target, source.has_begun);
    }
}

/// What is left of a span that is being warped.
pub(super) struct Remaining {
    warp: usize,
    ticks_left: i64,
    travel_left: Travel,
    /// The length of the clip's own path in the planned step, and to the end.
    distance: f64,
    distance_left: f64,
}

impl Warp {
    pub(super) fn new(span: &str) -> Self {
        Self { span: span.to_owned(), target: None, has_begun: false }
    }

    pub(super) fn target(&self) -> Option<Transform> {
        let (translation, rotation) = self.target?;
        let rotation = Quat::from_array(rotation);
        Some(Transform { translation: translation.into(), rotation, ..Transform::IDENTITY })
    }

    pub(super) fn set_target(&mut self, target: Option<Transform>) {
        self.target = target.map(|target| (target.translation.into(), target.rotation.into()));
        self.has_begun &= target.is_some();
    }
}

/// Shortens a step to the next edge of a span that has a target, or to a substep of one that is open.
pub(super) fn plan(warps: &mut [Warp], layers: &[Layer], step: &mut i64) -> Option<Remaining> {
    let mut open = None;
    for (index, warp) in warps.iter_mut().enumerate().filter(|(_, warp)| warp.target.is_some()) {
        let mut players = layers.iter().rev().filter(|layer| layer.weight() > 0.0).filter_map(Layer::player);
        for player in players.clone() {
            *step = player.ticks_to_span_edge(&warp.span, *step).unwrap_or(*step);
        }
        let Some(player) = players.find(|player| player.open_span(&warp.span).is_some()) else {
            if warp.has_begun {
                // The clip was left in the middle of the span.
                warp.set_target(None);
            }
            continue;
        };
        warp.has_begun = true;
        if let Some(ticks_left) = player.ticks_to_span_edge(&warp.span, ticks::MAX) {
            *step = SUBSTEP.max(ticks_left / MAX_SUBSTEPS).min(*step);
            open = Some((index, player, ticks_left));
        }
    }
    let (warp, player, ticks_left) = open?;
    let mut remaining = Remaining { warp, ticks_left, travel_left: Travel::NONE, distance: 0.0, distance_left: 0.0 };
    if let Some((track, [now, next, end])) = track_and_times(player, &warps[warp].span, *step) {
        remaining.travel_left = track.travel(now).inverse() * track.travel(end);
        remaining.distance = track.arc_between(now, next).path.length();
        remaining.distance_left = remaining.distance + distance_between(track, next, end);
    }
    Some(remaining)
}

/// Returns the lead clip's track, and its times now, after a step and at the end of an open span.
fn track_and_times<'a>(player: &'a Player, span: &str, step: i64) -> Option<(&'a RootTrack, [f32; 3])> {
    let (clip, mark) = player.lead_mark()?;
    let (_, end) = mark.edges(player.open_span(span)?)?;
    let mut later = player.clone();
    later.advance(step);
    let next = later.lead_mark()?.1.position;
    Some((clip.root_track(player.root)?, [mark.position, next, mark.along(end)].map(ticks::to_time)))
}

/// Returns about the length of the path, which may go out and back.
fn distance_between(track: &RootTrack, from: f32, to: f32) -> f64 {
    const CHORDS: u8 = 8;
    let time = |chord: u8| from + (to - from) * f32::from(chord) / f32::from(CHORDS);
    (0..CHORDS).map(|chord| track.arc_between(time(chord), time(chord + 1)).path.length()).sum()
}

/// Returns the travel of a planned step as it is bent, and moves the targets into the character's new space.
pub(super) fn apply(
    warps: &mut [Warp],
    remaining: Option<Remaining>,
    mut travel: Travel,
    step: i64,
    up: Axis,
) -> Travel {
    if let Some(Remaining { warp, ticks_left, travel_left, distance, distance_left }) = remaining
        && let Some(target) = warps[warp].target()
    {
        let target = Travel::from_transform(target, up);
        if step >= ticks_left {
            warps[warp].set_target(None);
            travel = target;
        } else {
            let (miss, part_of_time) = (target.translation - travel_left.translation, step as f64 / ticks_left as f64);
            let even = EVEN_PART * miss.length();
            let part = (distance + even * part_of_time) / (distance_left + even);
            travel.translation += miss * part.min(1.0);
            let turn = (travel_left.inverse() * target).to_arc().half_angle;
            travel.half_turn = travel.half_turn.rotate(DVec2::from_angle(turn * part_of_time));
        }
    }
    for warp in warps {
        let moved = warp.target().map(|target| travel.inverse() * Travel::from_transform(target, up));
        warp.set_target(moved.map(|target| target.to_transform(up)));
    }
    travel
}
