//! Motion warping: within a span of a clip, travel and turn are bent to end on a target.
//!
//! Each piece of the span makes up a part of the difference between the target and where the clip would end. For
//! position that part goes by the clip's own travel, so a character that stands still does not slide.

use bunraku_math::Transform;
use bunraku_math::glam::{DVec2, Quat};

use super::player::Player;
use super::{Layer, ticks};
use crate::Axis;
use crate::clip::root_motion::Travel;

const PIECE: i64 = ticks::PER_SECOND / 60;
/// What is left of a span is cut into no more pieces than this, however slowly it plays.
const MAX_PIECES: i64 = 32;
/// This much of the difference counts as even travel of the clip's, so that a clip that does not travel gets there too.
const EVEN_PART: f64 = 0.1;

/// A target that waits for its span, or is being made for.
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
pub(super) struct Bend {
    warp: usize,
    ticks_left: i64,
    travel_left: Travel,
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

/// Shortens a step to the next edge of a span that has a target, or to a piece of one that is open.
pub(super) fn plan(warps: &mut [Warp], layers: &[Layer], step: &mut i64) -> Option<Bend> {
    let mut bend = None;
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
            *step = PIECE.max(ticks_left / MAX_PIECES).min(*step);
            let travel_left = travel_left(player, &warp.span).unwrap_or(Travel::NONE);
            bend = Some(Bend { warp: index, ticks_left, travel_left });
        }
    }
    bend
}

fn travel_left(player: &Player, span: &str) -> Option<Travel> {
    let (clip, mark) = player.lead_mark()?;
    let (_, end) = mark.edges(player.open_span(span)?)?;
    let track = clip.root_track(player.root)?;
    let [now, end] = [mark.position, mark.along(end)].map(|position| track.travel(ticks::to_time(position)));
    Some(now.inverse() * end)
}

/// Returns the travel of a planned step as it is bent, and moves the targets into the character's new space.
pub(super) fn apply(warps: &mut [Warp], bend: Option<Bend>, mut travel: Travel, step: i64, up: Axis) -> Travel {
    if let Some(Bend { warp, ticks_left, travel_left }) = bend
        && let Some(target) = warps[warp].target()
    {
        let target = Travel::from_transform(target, up);
        if step >= ticks_left {
            warps[warp].set_target(None);
            travel = target;
        } else {
            let (miss, part_of_time) = (target.translation - travel_left.translation, step as f64 / ticks_left as f64);
            let even = EVEN_PART * miss.length();
            let part = (travel.translation.length() + even * part_of_time) / (travel_left.translation.length() + even);
            travel.translation += miss * part.min(1.0);
            let turn = (travel_left.inverse() * target).to_curve().half_angle;
            travel.half_turn = travel.half_turn.rotate(DVec2::from_angle(turn * part_of_time));
        }
    }
    for warp in warps {
        let moved = warp.target().map(|target| travel.inverse() * Travel::from_transform(target, up));
        warp.set_target(moved.map(|target| target.to_transform(up)));
    }
    travel
}
