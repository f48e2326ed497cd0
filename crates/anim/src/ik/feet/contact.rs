//! Whether the motion has a foot on the ground, and if not, how far it has yet to go.

use bunraku_math::glam::Vec3A;

use super::leg::LegPose;
use super::{Frame, clamp_around, direction_and_length, horizontal};

/// A foot is planted when it is lower than the first, and lifted when it is higher than the second.
pub(super) const CONTACT_HEIGHTS: [f32; 2] = [0.03, 0.05];
/// Likewise for its speed, as a part of the body's. A swinging foot overtakes the body.
const CONTACT_SPEEDS: [f32; 2] = [0.5, 0.9];
/// A foot that is slower than this, a second, stands still whatever the body does.
const STILL_SPEED: f32 = 0.15;
/// A shorter swing is a shuffle, and tells nothing about the next.
const MIN_SWING: f32 = 0.2;
/// A swing is taken to be as long as the last, but what is left of it is clamped to between these seconds at the foot's
/// present speed. A wrong guess thus comes right as the foot slows.
const SECONDS_TO_GO: [f32; 2] = [0.008, 0.25];
/// The same for a first swing.
const FIRST_SECONDS_TO_GO: f32 = 0.05;
/// No foot swings faster than this, a second. More is a jump of the placement or the pose.
const MAX_SWING_SPEED: f32 = 20.0;

/// What the motion does with one foot, from frame to frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) is_down: bool,
    points: [Vec3A; 2],
    /// How far the present swing has gone, and how far the last one went.
    swung: f32,
    last_swing: Option<f32>,
}

/// How the foot's lowest part, and its sole, have moved horizontally in this frame.
pub(super) struct Moves {
    pub(super) slip: Vec3A,
    pub(super) travel: Vec3A,
}

impl Contact {
    /// `forced` is what the caller says about the contact.
    #[inline(always)]
    pub(super) fn next(last: Option<&Self>, forced: Option<bool>, leg_pose: &LegPose, frame: &Frame) -> (Self, Moves) {
        let (points, was_down) = (leg_pose.contacts, last.is_some_and(|last| last.is_down));
        let moved = |point: usize| last.map_or(Vec3A::ZERO, |last| horizontal(points[point] - last.points[point]));
        let (slip, travel) = (moved(leg_pose.pivot), moved(0));
        let is_down = forced.unwrap_or_else(|| {
            if last.is_some() && frame.seconds == 0.0 {
                return was_down;
            }
            let limit = usize::from(was_down);
            let most = CONTACT_SPEEDS[limit] * frame.distance + STILL_SPEED * leg_pose.length * frame.seconds;
            // A foot that goes back over the ground is pushing, however fast.
            let swing = slip - frame.ahead * slip.dot(frame.ahead).min(0.0);
            leg_pose.lift < CONTACT_HEIGHTS[limit] * leg_pose.length && swing.length_squared() <= most * most
        });

        let (mut swung, mut last_swing) = last.map_or((0.0, None), |last| (last.swung, last.last_swing));
        if !(was_down && is_down) {
            swung += travel.dot(frame.ahead);
        }
        if is_down {
            last_swing = Some(swung).filter(|&swung| swung > MIN_SWING * leg_pose.length).or(last_swing);
            swung = 0.0;
        } else if last.is_none() {
            // A swing that was under way at the first call has no known start.
            swung = f32::NEG_INFINITY;
        }
        (Self { is_down, points, swung, last_swing }, Moves { slip, travel })
    }

    /// Returns how far a foot that swings at this speed is likely to go before it lands.
    #[inline(always)]
    fn distance_to_go(&self, speed: f32) -> f32 {
        let [least, most] = SECONDS_TO_GO.map(|seconds| seconds * speed);
        self.last_swing.map_or(FIRST_SECONDS_TO_GO * speed, |swing| (swing - self.swung).max(least).min(most))
    }
}

/// A foot's horizontal movement in a frame, along the direction of its swing.
pub(super) struct Swing {
    pub(super) direction: Vec3A,
    pub(super) distance: f32,
    pub(super) speed: f32,
    pub(super) to_go: f32,
}

impl Swing {
    #[inline(always)]
    pub(super) fn new(contact: &Contact, travel: Vec3A, length: f32, frame: &Frame) -> Self {
        if contact.is_down || frame.seconds == 0.0 {
            return Self { direction: Vec3A::ZERO, distance: 0.0, speed: 0.0, to_go: 0.0 };
        }
        let direction = if frame.distance > 0.0 { frame.ahead } else { direction_and_length(travel).0 };
        let distance = travel.dot(direction).max(0.0);
        let speed = clamp_around(distance / frame.seconds, 0.0, MAX_SWING_SPEED * length);
        Self { direction, distance, speed, to_go: contact.distance_to_go(speed) }
    }

    /// Returns the part of the rest of the swing that this frame makes.
    pub(super) fn part(&self) -> f32 {
        if self.to_go > 0.0 { self.distance / (self.distance + self.to_go) } else { 1.0 }
    }
}
