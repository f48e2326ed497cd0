//! One leg of a [`FootPlanter`](crate::FootPlanter). Distances in the constants are in lengths of the leg.

use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use super::{Ground, Space, TwoBoneIk};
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
/// The foot tilts as a whole, with this much of its lift, so that a toe stays put while the heel rises.
const TILTED_LIFT: f32 = 0.15;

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
    leg: TwoBoneIk,
    /// The toe, and how far it is below the ankle at rest.
    toe: Option<(usize, f32)>,
    pub(super) ankle_height: f32,
    pub(super) contact: Option<bool>,
    state: Option<State>,
}

/// In the world, but for the last two.
#[derive(Clone, Copy, Debug)]
struct State {
    /// Where the motion has the ankle and the toe.
    points: [Vec3; 2],
    is_planted: bool,
    /// From there to where they are held, level.
    hold: Vec3,
    floor: f32,
    normal: Vec3,
    /// The ankle's position and rotation in model space, as the motion has them.
    animated: (Vec3, Quat),
    /// The way from that position to the target, in model space.
    correction: Vec3,
}

impl Foot {
    pub(super) fn new(rest: &Pose, bones: [usize; 3]) -> Result<Self, Error> {
        let mut leg = TwoBoneIk::new(rest.skeleton(), bones)?;
        let matrices = rest.to_model_matrices();
        let at = |bone: usize| matrices[bone].w_axis.truncate();
        let [hip, knee, ankle] = bones.map(at);
        let toe = rest.skeleton().children(bones[2]).next();
        let ahead = toe.and_then(|toe| (at(toe) - ankle).with_y(0.0).try_normalize());
        leg.point_joint(rest, ahead.unwrap_or(Vec3::Z));

        // The rest pose of a motion capture often hangs from hips at the origin.
        let stands = (0.0..=MAX_RISE * (hip.distance(knee) + knee.distance(ankle))).contains(&ankle.y);
        let floor = if stands { 0.0 } else { toe.map_or(ankle.y, |toe| at(toe).y.min(ankle.y)) };
        let toe = toe.map(|toe| (toe, ankle.y - at(toe).y));
        Ok(Self { leg, toe, ankle_height: ankle.y - floor, contact: None, state: None })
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
        let in_model = |bone: usize| Space::in_pose(pose, bone).place(&pose.rows.local(bone));
        let placed = self.leg.bones.map(in_model);
        let [hip, knee, ankle] = placed.map(|(position, _)| frame.placement.transform_point(position));
        let toe = self.toe.map_or(ankle, |(toe, _)| frame.placement.transform_point(in_model(toe).0));
        let (length, origin) = (hip.distance(knee) + knee.distance(ankle), frame.placement.translation.y);
        let standing =
            [0.0, self.toe.map_or(0.0, |toe| toe.1)].map(|drop| (self.ankle_height - drop) * frame.placement.scale.y);
        let lifts = [ankle.y - origin - standing[0], toe.y - origin - standing[1]];

        let last = self.state.take();
        let (is_planted, hold) = self.hold(last.as_ref(), [ankle, toe], lifts, length, frame);
        let found = ground(ankle + hold)
            .filter(|ground| (ground.height - origin).abs() <= MAX_RISE * length && ground.normal.is_finite());
        let (mut floor, mut normal) = found.map_or((origin, Vec3::Y), |ground| (ground.height, tame(ground.normal)));
        if let Some(last) = &last {
            let stride = (ankle + hold - last.points[0] - last.hold).with_y(0.0).length();
            let (from, most) =
                (last.floor + found.map_or(frame.moved.y, |_| 0.0), stride + CLIMB * length * frame.seconds);
            floor =
                floor.max(from - most).min(from + most).max(origin - MAX_RISE * length).min(origin + MAX_RISE * length);
            normal = last.normal.move_towards(normal, TILT_RADIANS_PER_SECOND * frame.seconds).normalize();
        }

        let tilted = (ankle.y - origin).min(standing[0] + TILTED_LIFT * length);
        let correction = hold + Vec3::Y * (floor - origin) + (normal - Vec3::Y) * tilted;
        let (leg, reach) = (ankle + correction - hip, hip.distance(ankle).max(MAX_STRETCH * length));
        let highest = leg.y + (reach * reach - leg.with_y(0.0).length_squared()).max(0.0).sqrt();
        let (correction, points) = (frame.to_model(correction), [ankle, toe]);
        let state = State {
            points,
            is_planted: is_planted && found.is_some(),
            hold,
            floor,
            normal,
            animated: placed[2],
            correction,
        };
        self.state = Some(state).filter(|_| (placed[2].0 + correction).is_finite() && highest.is_finite());
        self.state.map(|_| (floor - origin).min(highest).max(-MAX_RISE * length))
    }

    /// Returns whether the foot is planted, and how far it is held from where the motion has it.
    fn hold(
        &self,
        last: Option<&State>,
        points: [Vec3; 2],
        lifts: [f32; 2],
        length: f32,
        frame: &Frame,
    ) -> (bool, Vec3) {
        let pivot = usize::from(lifts[1] < lifts[0]);
        let was_planted = last.is_some_and(|last| last.is_planted);
        let slip = last.map_or(Vec3::ZERO, |last| (points[pivot] - last.points[pivot]).with_y(0.0));
        let is_planted = self.contact.unwrap_or_else(|| {
            if last.is_some() && frame.seconds == 0.0 {
                return was_planted;
            }
            let limit = usize::from(was_planted);
            let most = CONTACT_SPEEDS[limit] * frame.moved.with_y(0.0).length() + CREEP * length * frame.seconds;
            lifts[pivot] < CONTACT_HEIGHTS[limit] * length && slip.length() <= most
        });
        let hold = last.map_or(Vec3::ZERO, |last| last.hold);
        let hold = match (was_planted, is_planted) {
            (true, true) => (hold - slip).clamp_length_max(MAX_HOLD * length),
            _ => hold * (-frame.seconds / RELEASE_SECONDS).exp(),
        };
        (is_planted, hold)
    }

    /// Brings the ankle to its target, and lays the foot along the slope.
    pub(super) fn reach(&self, pose: &mut Pose, frame: &Frame, weight: f32) -> Result<(), Error> {
        let Some(State { animated: (position, rotation), correction, normal, .. }) = self.state else { return Ok(()) };
        self.leg.solve(pose, position + correction * weight, None, 1.0)?;
        let [up, normal] = [Vec3::Y, Vec3::Y.lerp(normal, weight)].map(|way| frame.to_model(way).as_dvec3());
        let (tilt, ankle) = (super::turn_between(up, normal).as_quat(), self.leg.bones[2]);
        pose.rows.set_rotation(ankle, Space::in_pose(pose, ankle).to_local_rotation(tilt * rotation));
        Ok(())
    }
}

/// Returns a unit normal that a foot can follow.
fn tame(normal: Vec3) -> Vec3 {
    let normal = normal.normalize_or(Vec3::Y);
    let (sine, cosine) = MAX_TILT_RADIANS.sin_cos();
    if normal.y >= cosine { normal } else { (normal.with_y(0.0).normalize_or_zero() * sine).with_y(cosine).normalize() }
}
