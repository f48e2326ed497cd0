//! One leg of a [`FootPlanter`](crate::FootPlanter). Distances in the constants are in lengths of the leg.

use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use super::{Ground, TwoBoneIk};
use crate::pose::Space;
use crate::{Error, Pose};

/// Ground farther than this from the character's own height is a wall or a drop. The pelvis moves no farther either.
const MAX_RISE: f32 = 0.5;
/// A held foot is dragged along at this distance from where the motion has it.
const MAX_HOLD: f32 = 0.3;
/// A leg is not made straighter than this, unless the motion has it so.
const MAX_STRETCH: f32 = 0.98;
/// A foot is planted when it is lower than the first, and lifted when it is higher than the second.
const CONTACT_HEIGHTS: [f32; 2] = [0.03, 0.05];
/// Likewise for its speed, as a part of the body's. A swinging foot overtakes the body.
const CONTACT_SPEEDS: [f32; 2] = [0.5, 0.9];
/// A foot that is slower than this, a second, stands still whatever the body does.
const CREEP: f32 = 0.15;
/// The time constant, in seconds, with which a lifted foot returns to where the motion has it.
const RELEASE_SECONDS: f32 = 0.08;
/// A foot follows slopes up to 45° exactly. It takes a stair's edge as such a slope, and at this speed a second.
const CLIMB: f32 = 1.5;
const MAX_TILT_RADIANS: f32 = std::f32::consts::FRAC_PI_4;
const TILT_RADIANS_PER_SECOND: f32 = 8.0;

/// What all legs share in one call.
pub(super) struct Frame {
    pub(super) placement: Transform,
    /// The character's movement since the last call.
    pub(super) moved: Vec3,
    pub(super) seconds: f32,
}

impl Frame {
    /// Takes a vector from the world to model space.
    pub(super) fn to_model(&self, vector: Vec3) -> Vec3 {
        self.placement.rotation.conjugate() * vector / self.placement.scale
    }
}

#[derive(Clone, Debug)]
pub(super) struct Foot {
    solver: TwoBoneIk,
    /// The way to the sole, as the ankle sees it.
    down: Vec3,
    /// The toe, and how far it is below the ankle at rest.
    toe: Option<(usize, f32)>,
    pub(super) ankle_height: f32,
    pub(super) contact: Option<bool>,
    state: Option<State>,
}

/// A leg as the motion has it, in the world.
#[derive(Clone, Copy, Debug)]
struct Leg {
    hip: Vec3,
    ankle: Vec3,
    length: f32,
    /// The sole under the ankle and the toe, and how far each is above its standing height.
    contacts: [Vec3; 2],
    lifts: [f32; 2],
    /// The ankle's position and rotation in model space.
    in_model: (Vec3, Quat),
}

impl Leg {
    /// Returns the lower contact.
    fn pivot(&self) -> usize {
        usize::from(self.lifts[1] < self.lifts[0])
    }
}

#[derive(Clone, Copy, Debug)]
struct State {
    leg: Leg,
    is_planted: bool,
    /// The level way from where the motion has the foot to where it is held.
    hold: Vec3,
    floor: f32,
    normal: Vec3,
    /// For the ankle, in model space.
    target: Vec3,
}

impl Foot {
    pub(super) fn new(rest: &Pose, bones: [usize; 3]) -> Result<Self, Error> {
        let mut solver = TwoBoneIk::new(rest.skeleton(), bones)?;
        let matrices = rest.to_model_matrices();
        let at = |bone: usize| matrices[bone].w_axis.truncate();
        let [hip, knee, ankle] = bones.map(at);
        let toe = rest.skeleton().children(bones[2]).next();
        let ahead = toe.and_then(|toe| (at(toe) - ankle).with_y(0.0).try_normalize());
        solver.point_joint(rest, ahead.unwrap_or(Vec3::Z));

        // The rest pose of a motion capture often hangs from hips at the origin.
        let stands = (0.0..=MAX_RISE * (hip.distance(knee) + knee.distance(ankle))).contains(&ankle.y);
        let floor = if stands { 0.0 } else { toe.map_or(ankle.y, |toe| at(toe).y.min(ankle.y)) };
        let toe = toe.map(|toe| (toe, ankle.y - at(toe).y));
        let down = Space::in_pose(rest, bones[2]).place(&rest.rows.local(bones[2])).1.conjugate() * Vec3::NEG_Y;
        Ok(Self { solver, down, toe, ankle_height: ankle.y - floor, contact: None, state: None })
    }

    pub(super) fn is_planted(&self) -> bool {
        self.state.is_some_and(|state| state.is_planted)
    }

    pub(super) fn reset(&mut self) {
        self.state = None;
    }

    /// Finds the foot's target. Returns the most that the pelvis may rise for it, or `None` if numbers overflow.
    pub(super) fn follow(
        &mut self,
        pose: &Pose,
        frame: &Frame,
        ground: &mut impl FnMut(Vec3) -> Option<Ground>,
    ) -> Option<f32> {
        let (leg, last) = (self.measure(pose, frame), self.state.take());
        let (origin, most_rise) = (frame.placement.translation.y, MAX_RISE * leg.length);
        let (is_planted, hold) = self.hold(last.as_ref(), &leg, frame);
        let is_usable = |ground: &Ground| (ground.height - origin).abs() <= most_rise && ground.normal.is_finite();
        let found = ground(leg.ankle + hold).filter(is_usable);
        let (mut floor, mut normal) = found.map_or((origin, Vec3::Y), |ground| (ground.height, tame(ground.normal)));
        if let Some(last) = &last {
            // Off the ground, the foot rises and falls with the character.
            let from = last.floor + found.map_or(frame.moved.y, |_| 0.0);
            let stride = (leg.ankle + hold - last.leg.ankle - last.hold).with_y(0.0).length();
            floor = within(within(floor, from, stride + CLIMB * leg.length * frame.seconds), origin, most_rise);
            normal = last.normal.move_towards(normal, TILT_RADIANS_PER_SECOND * frame.seconds).normalize();
        }

        // The foot tilts about its lowest part, so that a toe stays put while the heel rises.
        let tilted = leg.ankle.y - origin - leg.lifts[leg.pivot()];
        let correction = hold + Vec3::Y * (floor - origin) + (normal - Vec3::Y) * tilted;
        let (way, reach) =
            (leg.ankle + correction - leg.hip, leg.hip.distance(leg.ankle).max(MAX_STRETCH * leg.length));
        let highest = way.y + (reach * reach - way.with_y(0.0).length_squared()).max(0.0).sqrt();
        let target = leg.in_model.0 + frame.to_model(correction);
        let state = State { leg, is_planted: is_planted && found.is_some(), hold, floor, normal, target };
        self.state = (target.is_finite() && highest.is_finite()).then_some(state);
        self.state.map(|_| (floor - origin).min(highest).max(-most_rise))
    }

    fn measure(&self, pose: &Pose, frame: &Frame) -> Leg {
        let in_model = |bone: usize| Space::in_pose(pose, bone).place(&pose.rows.local(bone));
        let in_world = |point: Vec3| frame.placement.transform_point(point);
        let joints = self.solver.bones.map(in_model);
        let ([hip, knee, ankle], in_model_ankle) = (joints.map(|(position, _)| in_world(position)), joints[2]);
        // Without a toe there is no telling how the foot rolls, and the ankle itself is held.
        let down = self.toe.map_or(Vec3::NEG_Y, |_| in_model_ankle.1 * self.down);
        let sole = in_world(in_model_ankle.0 + down * self.ankle_height);
        let (toe, toe_height) =
            self.toe.map_or((sole, 0.0), |(toe, drop)| (in_world(in_model(toe).0), self.ankle_height - drop));
        let origin = frame.placement.translation.y;
        let lifts = [sole.y - origin, toe.y - origin - toe_height * frame.placement.scale.y];
        let length = hip.distance(knee) + knee.distance(ankle);
        Leg { hip, ankle, length, contacts: [sole, toe], lifts, in_model: in_model_ankle }
    }

    /// Returns whether the foot is planted, and how far it is held from where the motion has it.
    fn hold(&self, last: Option<&State>, leg: &Leg, frame: &Frame) -> (bool, Vec3) {
        let (pivot, was_planted) = (leg.pivot(), last.is_some_and(|last| last.is_planted));
        let slip = last.map_or(Vec3::ZERO, |last| (leg.contacts[pivot] - last.leg.contacts[pivot]).with_y(0.0));
        let is_planted = self.contact.unwrap_or_else(|| {
            if last.is_some() && frame.seconds == 0.0 {
                return was_planted;
            }
            let limit = usize::from(was_planted);
            let most = CONTACT_SPEEDS[limit] * frame.moved.with_y(0.0).length() + CREEP * leg.length * frame.seconds;
            // A foot that goes back over the ground is pushing, however fast.
            let ahead = frame.moved.with_y(0.0).normalize_or_zero();
            let swing = slip - ahead * slip.dot(ahead).min(0.0);
            leg.lifts[pivot] < CONTACT_HEIGHTS[limit] * leg.length && swing.length() <= most
        });
        let hold = last.map_or(Vec3::ZERO, |last| last.hold);
        let hold = match (was_planted, is_planted) {
            (true, true) => (hold - slip).clamp_length_max(MAX_HOLD * leg.length),
            _ => hold * (-frame.seconds / RELEASE_SECONDS).exp(),
        };
        (is_planted, hold)
    }

    /// Brings the ankle to its target, and lays the foot along the slope.
    pub(super) fn reach(&self, pose: &mut Pose, frame: &Frame, weight: f32) -> Result<(), Error> {
        let Some(State { leg: Leg { in_model: (position, rotation), .. }, target, normal, .. }) = self.state else {
            return Ok(());
        };
        self.solver.solve(pose, position.lerp(target, weight), None, 1.0)?;
        let [up, normal] = [Vec3::Y, Vec3::Y.lerp(normal, weight)].map(|way| frame.to_model(way).as_dvec3());
        let (tilt, ankle) = (super::turn_between(up, normal).as_quat(), self.solver.bones[2]);
        pose.rows.set_rotation(ankle, Space::in_pose(pose, ankle).to_local_rotation(tilt * rotation));
        Ok(())
    }
}

/// Unlike `clamp`, this does not panic on NaN.
fn within(value: f32, centre: f32, radius: f32) -> f32 {
    value.max(centre - radius).min(centre + radius)
}

/// Returns a unit normal that a foot can follow.
fn tame(normal: Vec3) -> Vec3 {
    let normal = normal.normalize_or(Vec3::Y);
    let (sine, cosine) = MAX_TILT_RADIANS.sin_cos();
    if normal.y >= cosine { normal } else { (normal.with_y(0.0).normalize_or_zero() * sine).with_y(cosine).normalize() }
}
