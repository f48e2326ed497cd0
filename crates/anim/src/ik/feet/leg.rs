//! The shape of a leg and its foot, and where the motion has them.

use bunraku_math::glam::Vec3A;

use super::ground::MAX_RISE;
use super::{Frame, direction_and_length, horizontal};
use crate::ik::limb::Limb;
use crate::ik::posed::BENT_AT_REST;
use crate::{Error, Pose};

// As parts of the horizontal distance from the ankle to the toe's joint, in a human foot.
/// How far the heel stands out behind the ankle.
const HEEL: f32 = 0.4;
/// How long the toes are, if no bone marks their tip.
const TOES: f32 = 0.5;

/// A toe shows which way the knee bends as surely as a rest pose that is bent by this sine, 10°.
const TOE_CONFIDENCE: f32 = 0.174;
/// An ankle that is not under its hip may come higher, by this times the square of their horizontal distance.
const SPREAD: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) limb: Limb,
    /// The toe, and how far it is below the ankle at rest.
    toe: Option<(usize, f32)>,
    /// In the ankle's own space, what is a unit down and a unit forwards in model space at rest.
    down: Vec3A,
    forward: Vec3A,
    pub(super) ankle_height: f32,
    /// How far ahead of the ankle the heel, the ball and the tip of a flat foot are, in lengths of the leg.
    outline: [f32; 3],
}

/// A leg as the motion has it, in the world.
#[derive(Clone, Copy, Default)]
pub(super) struct LegPose {
    pub(super) hip: Vec3A,
    pub(super) ankle: Vec3A,
    pub(super) length: f32,
    /// The sole under the ankle and the ball of the foot.
    pub(super) contacts: [Vec3A; 2],
    /// The lower of those, and how far it is above its standing height.
    pub(super) pivot: usize,
    pub(super) lift: f32,
    /// The horizontal direction in which the foot points.
    pub(super) heading: Vec3A,
    /// How far ahead of the sole the heel, the ball and the tip would be if the foot lay flat.
    pub(super) outline: [f32; 3],
}

impl Leg {
    pub(super) fn new(rest: &mut Pose, bones: [usize; 3]) -> Result<Self, Error> {
        let mut limb = Limb::new(rest, bones)?;
        let toe = rest.skeleton().children(bones[2]).next();
        let tip = toe.and_then(|toe| rest.skeleton().children(toe).next());
        let mut at = |bone: usize| rest.own_space(bone).origin();
        let ([hip, knee, ankle], ball, tip) = (bones.map(&mut at), toe.map(&mut at), tip.map(&mut at));
        let length = hip.distance(knee) + knee.distance(ankle);

        let to_ball = ball.map_or(Vec3A::ZERO, |ball| horizontal(ball - ankle));
        let (forward, ball_ahead) = (to_ball.normalize_or(Vec3A::Z), to_ball.length());
        let tip_ahead = tip.map_or((1.0 + TOES) * ball_ahead, |tip| (tip - ankle).dot(forward).max(ball_ahead));
        let outline = [-HEEL * ball_ahead, ball_ahead, tip_ahead].map(|ahead| ahead / length.max(f32::MIN_POSITIVE));
        limb.suggest(rest, forward, if ball_ahead > 0.0 { TOE_CONFIDENCE } else { BENT_AT_REST });

        // The rest pose of a motion capture often hangs from hips at the origin.
        let stands = (0.0..=MAX_RISE * length).contains(&ankle.y);
        let floor = if stands { 0.0 } else { ball.map_or(ankle.y, |ball| ball.y.min(ankle.y)) };
        let toe = toe.zip(ball).map(|(toe, ball)| (toe, ankle.y - ball.y));
        let to_ankle = rest.own_space(bones[2]).matrix.matrix3.inverse_or_zero();
        let (down, forward) = (to_ankle * Vec3A::NEG_Y, to_ankle * forward);
        Ok(Self { limb, toe, down, forward, ankle_height: ankle.y - floor, outline })
    }

    #[inline(always)]
    pub(super) fn leg_pose(&self, pose: &mut Pose, frame: &Frame) -> LegPose {
        let [hip, knee, ankle] = self.limb.bones;
        let foot = frame.to_world * pose.own_space(ankle).matrix;
        let hip = frame.to_world.transform_point3a(pose.own_space(hip).origin());
        let knee = frame.to_world.transform_point3a(pose.own_space(knee).origin());
        let (ankle, up) = (foot.translation, frame.to_world.matrix3.y_axis);
        let length = hip.distance(knee) + knee.distance(ankle);

        let (down, forward) = (foot.matrix3 * self.down, foot.matrix3 * self.forward);
        // This holds however far the foot is pitched.
        let heading = direction_and_length(horizontal(down * forward.y - forward * down.y)).0;
        let (sole, ball, ball_height) = match self.toe {
            Some((toe, drop)) => {
                let ball = foot.transform_point3a(pose.rows.translation(toe).into());
                (ankle + down * self.ankle_height, ball, (self.ankle_height - drop) * up.y)
            }
            // Without a toe there is no telling how the foot rolls, and the ankle itself is held.
            None => (ankle - up * self.ankle_height, ankle - up * self.ankle_height, 0.0),
        };
        let lifts = [sole.y - frame.height(), ball.y - frame.height() - ball_height];
        let pivot = usize::from(lifts[1] < lifts[0]);
        let outline = self.outline.map(|ahead| ahead * length);
        LegPose { hip, ankle, length, contacts: [sole, ball], pivot, lift: lifts[pivot], heading, outline }
    }
}

impl LegPose {
    /// Returns the back of the heel and the tip of the toes, at the height of the ankle, moved by `lock_offset`.
    #[inline(always)]
    pub(super) fn ends(&self, lock_offset: Vec3A) -> [Vec3A; 2] {
        let ([sole, ball], [heel_ahead, ball_ahead, tip_ahead]) = (self.contacts, self.outline);
        let end = |point: Vec3A, ahead: f32| (point + lock_offset + self.heading * ahead).with_y(self.ankle.y);
        [end(sole, heel_ahead), end(ball, tip_ahead - ball_ahead)]
    }

    /// Returns how far the ankle, moved by `lock_offset`, can be lifted until it is only `drop` below the hip. That is
    /// zero if the motion has it higher.
    #[inline(always)]
    pub(super) fn room_to_lift(&self, lock_offset: Vec3A, drop: f32) -> f32 {
        let span = self.ankle + lock_offset - self.hip;
        (SPREAD * horizontal(span).length_squared() / self.length - span.y - drop).max(0.0)
    }

    /// Returns how far the foot's floor may be below the ground. The toes may hang straight down from the ball.
    #[inline(always)]
    pub(super) fn clearance(&self) -> f32 {
        (self.lift - (self.outline[2] - self.outline[1])).max(0.0)
    }
}
