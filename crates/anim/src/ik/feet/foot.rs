//! One foot of a [`FootPlanter`](crate::FootPlanter).
//!
//! The foot does what the motion says, with two corrections: the height of its own *floor*, and a horizontal *lock
//! offset* that keeps a planted foot from sliding. On slopes that floor is the ground under it. Once it has met an edge
//! it looks for where it will land, and its floor goes there in an arch. A foot that still comes to a riser too low
//! waits there until it has risen.

use bunraku_math::glam::{Quat, Vec3A};

use super::contact::{CONTACT_HEIGHTS, Contact, Moves, Swing};
use super::ground::{MIN_STEP, Probe, Query, Support};
use super::leg::{Leg, LegPose};
use super::pelvis::Needs;
use super::stairs::Foothold;
use super::{Frame, clamp_around, horizontal};
use crate::ik::limb::Solution;
use crate::pose::turn::{scale_turn, turn_between};
use crate::{Error, Pose};

/// The longest lock offset of a planted foot. Past it, the foot is dragged along.
const MAX_LOCK_OFFSET: f32 = 0.3;
/// The longest lock offset of a foot that waits at a riser.
const MAX_WAIT: f32 = 0.45;
/// A leg is not made straighter than this, unless the motion has it so.
const MAX_STRETCH: f32 = 0.98;
/// The time constant, in seconds, with which a lifted foot returns to where the motion has it.
const RELEASE_SECONDS: f32 = 0.08;
/// A foot follows slopes up to 45° exactly. At an edge it goes up or down this much faster, a second.
const CLIMB_SPEED: f32 = 2.5;
const TILT_PER_SECOND: f32 = 8.0;
/// A swinging foot looks this many seconds ahead for an edge.
const LOOK_AHEAD_SECONDS: f32 = 0.07;
/// A foot is on stairs until it has gone this far without meeting an edge.
const STAIRS_RANGE: f32 = 1.0;
/// How fast the floor nears that of the foothold, against a straight line: early going up, and late going down.
const ARCH: [f32; 2] = [1.9, 0.6];
/// This much of the motion's own lift counts towards the arch, since a runner's heel is high already.
const LIFT_SHARE: f32 = 0.7;
/// A swinging ankle is lifted to no less than this below its hip, unless the ground under it is that high.
const SWING_DROP: f32 = 0.4;
/// To clear a step ahead, its floor goes this much higher.
const STEP_LIFT: f32 = 0.15;
/// On stairs it keeps this far below the hip whatever its floor, since a knee whirls if the ankle passes close by the
/// hip.
const MIN_DROP: f32 = 0.3;
/// For that it gives way by at most this times its lift in the motion, so that it lands and leaves without a jump.
const YIELD_PER_LIFT: f32 = 8.0;
/// The pelvis sets out for a lower foothold at this gradient, over the distance that the foot has yet to go.
const PELVIS_LEAD: f32 = 0.15;
/// A foot that is this near to its place has arrived.
const ARRIVED: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    pub(super) leg: Leg,
    pub(super) contact: Option<bool>,
    state: Option<State>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    contact: Contact,
    /// Whether it is down, and has come to its foothold.
    is_planted: bool,
    has_ground: bool,
    /// The horizontal vector from where the motion has the foot to where it is locked.
    lock_offset: Vec3A,
    /// The heel and the tip, with that offset.
    ends: [Vec3A; 2],
    floor: f32,
    clearance: f32,
    slope: Vec3A,
    /// How much farther it goes before it counts as off the stairs.
    stairs_left: f32,
    /// The longest that the leg may be, and how far the hip can rise until it is.
    reach: f32,
    headroom: f32,
    /// How the ankle is moved from where the motion has it.
    correction: Vec3A,
    /// A pelvis that rises by less than this takes the foot down with it, so that the leg does not fold flat.
    least_rise: f32,
    /// The most by which it does.
    max_yield: f32,
}

impl Foot {
    pub(super) fn new(rest: &mut Pose, bones: [usize; 3]) -> Result<Self, Error> {
        Ok(Self { leg: Leg::new(rest, bones)?, contact: None, state: None })
    }

    pub(super) fn is_planted(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.is_planted && state.has_ground)
    }

    pub(super) fn reset(&mut self) {
        self.state = None;
    }

    /// Finds the foot's target. Returns what it asks of the pelvis, or `None` if numbers overflow.
    #[inline(always)]
    pub(super) fn follow(&mut self, leg_pose: &LegPose, frame: &Frame, ground: &mut Query<'_>) -> Option<Needs> {
        let last = self.state.as_ref();
        let (height, length) = (frame.height(), leg_pose.length);
        let probe = Probe { ground, hip: leg_pose.hip, height, length };
        let (contact, moves) = Contact::next(last.map(|last| &last.contact), self.contact, leg_pose, frame);
        let swing = Swing::new(&contact, moves.travel, length, frame);
        let travelled = moves.travel.length();
        let max_change = last.map_or(f32::INFINITY, |_| travelled + CLIMB_SPEED * length * frame.seconds);
        let lock_offset = last.map_or(Vec3A::ZERO, |last| last.next_lock_offset(&contact, &moves, length, frame));
        let mut step = FootUpdate {
            frame,
            leg_pose,
            last,
            probe,
            is_down: contact.is_down,
            swing,
            max_change,
            lock_offset,
            has_arrived: true,
        };

        let stays = contact.is_down && last.is_some_and(|last| last.is_planted);
        let is_on_stairs = last.is_none_or(|last| last.stairs_left > 0.0);
        let foothold = if is_on_stairs && !stays { step.steer() } else { None };
        let support =
            Support::find(&mut step.probe, leg_pose.ends(step.lock_offset), leg_pose.ankle + step.lock_offset);
        let (mut floor, mut slope, has_edge) = match &support {
            Some(support) => {
                let (floor, sees_edge) = step.floor_over(support, foothold);
                (floor, support.slope, support.has_edge || sees_edge)
            }
            None => (height, Vec3A::ZERO, false),
        };
        let mut stairs_left = if has_edge { STAIRS_RANGE * length } else { 0.0 };
        if let Some(last) = last {
            stairs_left = stairs_left.max(last.stairs_left - travelled);
            floor = step.approach(last, floor, support.as_ref(), stairs_left > 0.0);
            slope = last.slope + (slope - last.slope).clamp_length_max(TILT_PER_SECOND * frame.seconds);
        }
        let FootUpdate { lock_offset, has_arrived, swing, .. } = step;

        // The foot tilts about its lowest part, so that a toe stays put while the heel rises.
        let tilted = leg_pose.ankle.y - height - leg_pose.lift;
        let correction = lock_offset + Vec3A::Y * (floor - height) + (normal(slope) - Vec3A::Y) * tilted;
        let span = leg_pose.ankle - leg_pose.hip + correction;
        let reach = leg_pose.hip.distance(leg_pose.ankle).max(MAX_STRETCH * length);
        let headroom = headroom(span, reach);
        let mut highest = height + headroom;
        // A foot in the air does not pull the pelvis down to the ground that it has left.
        let mut wanted = floor.max(height.min(floor + leg_pose.clearance()));
        let (mut lowest, mut least_rise, mut max_yield) = (f32::NEG_INFINITY, 0.0, 0.0);
        if is_on_stairs && !contact.is_down {
            let room = leg_pose.room_to_lift(lock_offset, MIN_DROP * length);
            (least_rise, max_yield) =
                (correction.y - room, YIELD_PER_LIFT * (leg_pose.lift - CONTACT_HEIGHTS[1] * length).max(0.0));
            lowest = support.as_ref().map_or(lowest, |support| support.height - leg_pose.clearance() - room);
        }
        if let Some(foothold) = foothold {
            // Nor does one that is on its way up to a higher step.
            if swing.speed > 0.0 && foothold.floor > floor + MIN_STEP * length {
                (wanted, highest) = (wanted.max(height), highest.max(height));
            }
            wanted = wanted.min(foothold.floor + PELVIS_LEAD * swing.to_go);
        }

        let (is_planted, has_ground) = (stays || (contact.is_down && has_arrived), support.is_some());
        let state = State {
            contact,
            is_planted,
            has_ground,
            lock_offset,
            ends: leg_pose.ends(lock_offset),
            floor,
            clearance: leg_pose.clearance(),
            slope,
            stairs_left,
            reach,
            headroom,
            correction,
            least_rise,
            max_yield,
        };
        self.state = (correction.is_finite() && highest.is_finite()).then_some(state);
        self.state.as_ref().map(|_| Needs { wanted, lowest, highest, has_ground, length })
    }

    /// Returns the turns of the hip, the knee and the ankle that bring the ankle to its target from a pelvis that is
    /// about to rise, and lay the foot along the slope.
    #[inline(always)]
    pub(super) fn reach(&mut self, pose: &mut Pose, frame: &Frame, rise: f32, weight: f32) -> Option<[Quat; 3]> {
        let (state, limb) = (self.state.as_ref()?, &mut self.leg.limb);
        // A foot that the pelvis has not yet come down to waits above its place, where no step is in the way.
        let lowered = rise.min(state.headroom);
        let lowered =
            if state.max_yield > 0.0 { state.least_rise.min(lowered + state.max_yield).max(lowered) } else { lowered };
        let correction = (state.correction - Vec3A::Y * lowered) * weight;
        let target = pose.own_space(limb.bones[2]).origin() + frame.to_model * correction;
        let Solution { turns: [mut swing, mut bend], side, is_overstretched } = limb.solve(pose, target, None, 0.0)?;
        if let Some(side) = side {
            limb.set_side(side);
        }
        if is_overstretched {
            // The knee stays as the motion has it until the leg has something to do.
            let part = correction.length() / (ARRIVED * state.reach);
            (swing, bend) = (scale_turn(swing, part), scale_turn(bend, part));
        }

        let mut tilt = (swing * bend).conjugate();
        if state.slope != Vec3A::ZERO {
            tilt *= turn_between(frame.to_model.y_axis, frame.to_model * Vec3A::Y.lerp(normal(state.slope), weight));
        }
        Some([swing, bend, tilt])
    }
}

/// One foot in one frame, while its place is being found.
struct FootUpdate<'a, 'b> {
    frame: &'a Frame,
    leg_pose: &'a LegPose,
    last: Option<&'a State>,
    probe: Probe<'b>,
    is_down: bool,
    swing: Swing,
    /// How far the lock offset and the floor may change.
    max_change: f32,
    lock_offset: Vec3A,
    has_arrived: bool,
}

impl FootUpdate<'_, '_> {
    /// Finds the foothold, and takes the lock offset toward it.
    #[inline(always)]
    fn steer(&mut self) -> Option<Foothold> {
        let (leg_pose, swing) = (self.leg_pose, &self.swing);
        let (start, wanted) =
            if self.is_down { (self.lock_offset, Vec3A::ZERO) } else { (Vec3A::ZERO, self.lock_offset) };
        let landing = leg_pose.contacts[0] + start + swing.direction * swing.to_go;
        let foothold = Foothold::find(&mut self.probe, leg_pose, landing, wanted)?;
        // Until the foot has passed the hip, its foothold is too much of a guess to steer for.
        if (leg_pose.ankle - leg_pose.hip).dot(swing.direction) >= 0.0 {
            let from = self.last.filter(|_| !self.is_down).map_or(self.lock_offset, |last| last.lock_offset);
            let (goal, part) =
                (start + foothold.shift, swing.part().max(self.frame.seconds / RELEASE_SECONDS).min(1.0));
            self.lock_offset = from + ((goal - from) * part).clamp_length_max(self.max_change);
            self.has_arrived = self.lock_offset.distance(goal) <= ARRIVED * leg_pose.length;
        }
        Some(foothold)
    }

    /// Returns the floor that the foot should have, and whether there is an edge just ahead of it.
    #[inline(always)]
    fn floor_over(&mut self, support: &Support, foothold: Option<Foothold>) -> (f32, bool) {
        let (swing, clearance, mut floor) = (&self.swing, self.leg_pose.clearance(), support.height);
        if let (Some(last), Some(foothold), false) = (self.last, foothold, self.is_down) {
            let from = last.floor + LIFT_SHARE * last.clearance;
            let rise = foothold.floor - from;
            let arch = from + rise * (swing.part() * ARCH[usize::from(rise < 0.0)]).min(1.0);
            floor = (arch - LIFT_SHARE * clearance).max(support.height - clearance);
        }
        let ceiling = || {
            self.frame.pelvis_floor + self.leg_pose.room_to_lift(self.lock_offset, SWING_DROP * self.leg_pose.length)
        };
        if !self.is_down && floor > self.frame.pelvis_floor {
            floor = floor.min(ceiling()).max(support.height - clearance);
        }
        if swing.speed == 0.0 {
            return (floor, false);
        }
        let front =
            self.leg_pose.ends(self.lock_offset)[usize::from(self.leg_pose.heading.dot(swing.direction) >= 0.0)];
        let shift = foothold.map_or(0.0, |foothold| (foothold.shift - self.lock_offset).dot(swing.direction));
        let look_ahead = (LOOK_AHEAD_SECONDS * swing.speed).min(swing.to_go + shift).max(0.0);
        let step =
            self.probe.at(front + swing.direction * look_ahead).map_or(0.0, |ahead| support.ground.step_to(&ahead));
        if step > self.probe.min_step() {
            floor = floor.max((support.height + step - clearance).min(ceiling() + STEP_LIFT * self.leg_pose.length));
        }
        (floor, step.abs() > self.probe.min_step())
    }

    /// Returns a floor on the way to `goal`. If that leaves the foot in the ground, it waits or is lifted out.
    #[inline(always)]
    fn approach(&mut self, last: &State, goal: f32, support: Option<&Support>, may_wait: bool) -> f32 {
        let (length, clearance) = (self.leg_pose.length, self.leg_pose.clearance());
        // Off the ground, the foot rises and falls with the character.
        let from = last.floor + if support.is_some() { 0.0 } else { self.frame.moved.y };
        let floor = clamp_around(clamp_around(goal, from, self.max_change), goal, length);
        self.has_arrived &= (floor - goal).abs() <= ARRIVED * length;

        let Some(support) = support.filter(|support| floor < support.height - clearance) else { return floor };
        let waiting =
            self.lock_offset + horizontal(last.ends[support.end] - self.leg_pose.ends(self.lock_offset)[support.end]);
        if may_wait && waiting.length() <= MAX_WAIT * length {
            self.lock_offset = waiting;
            floor
        } else {
            support.height - clearance
        }
    }
}

impl State {
    /// A foot that is down stays where it was, and one that is not returns to the motion.
    #[inline(always)]
    fn next_lock_offset(&self, contact: &Contact, moves: &Moves, length: f32, frame: &Frame) -> Vec3A {
        if self.contact.is_down && contact.is_down {
            (self.lock_offset - moves.slip).clamp_length_max(MAX_LOCK_OFFSET * length)
        } else if contact.is_down && self.stairs_left > 0.0 {
            self.lock_offset
        } else {
            self.lock_offset * frame.release
        }
    }
}

/// Returns the part of its lock offset that a lifted foot keeps over a frame.
#[inline(always)]
pub(super) fn release(seconds: f32) -> f32 {
    (-seconds / RELEASE_SECONDS).exp()
}

#[inline(always)]
fn normal(slope: Vec3A) -> Vec3A {
    if slope == Vec3A::ZERO { Vec3A::Y } else { (Vec3A::Y - slope).normalize() }
}

/// Returns how far a hip can rise before a point, at the end of `span`, is out of its reach.
#[inline(always)]
fn headroom(span: Vec3A, reach: f32) -> f32 {
    span.y + (reach * reach - horizontal(span).length_squared()).max(0.0).sqrt()
}
