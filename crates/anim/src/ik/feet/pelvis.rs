//! The height of the pelvis. It is smoothed in the world, so a character that is placed on each step in turn does
//! not jump.

use bunraku_math::glam::Vec3A;

use super::{Frame, clamp_around};
use crate::Pose;
use crate::ik::damping::Damped;

/// The seconds by which the pelvis trails the feet.
const LAG_SECONDS: f32 = 0.06;
/// The pelvis is not made to go faster than this, a second, unless it is to keep up this gradient.
const MAX_SPEED: f32 = 2.55;
const MAX_GRADIENT: f32 = 0.7;
/// On ground too steep for that, it goes faster from this far behind, and twice as fast at twice as far.
const CATCH_UP_DISTANCE: f32 = 0.4;
/// However fast the ground moves, the pelvis is within this of where the feet want it.
const MAX_LAG: f32 = 0.8;
/// A character that moves farther than this in one call has been teleported.
const TELEPORT: f32 = 0.75;

/// What legs ask of the pelvis, as heights in the world to which the motion's floor is moved.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) wanted: f32,
    /// The least at which a swinging leg has room over the ground.
    pub(super) lowest: f32,
    /// The most at which the foot is reached.
    pub(super) highest: f32,
    pub(super) has_ground: bool,
    pub(super) length: f32,
}

impl Needs {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            wanted: self.wanted.min(other.wanted),
            lowest: self.lowest.max(other.lowest),
            highest: self.highest.min(other.highest),
            has_ground: self.has_ground || other.has_ground,
            length: self.length.max(other.length),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pelvis {
    bone: usize,
    /// Last time, the height of the motion's floor, and that of the pelvis above it.
    last: Option<(Damped, f32)>,
    /// Last time, the length of the longest leg in the world.
    length: f32,
}

impl Pelvis {
    pub(super) fn new(bone: usize) -> Self {
        Self { bone, last: None, length: 0.0 }
    }

    pub(super) fn reset(&mut self) {
        self.last = None;
    }

    /// Returns the height to which the motion's floor was moved last time.
    #[inline(always)]
    pub(super) fn floor(&self) -> Option<f32> {
        self.last.map(|(floor, _)| floor.value)
    }

    /// Returns whether a move of the character is too long to be followed.
    #[inline(always)]
    pub(super) fn is_teleport(&self, moved: Vec3A) -> bool {
        moved.length_squared() > (TELEPORT * self.length).powi(2)
    }

    /// Returns how far to raise the pelvis, or `None` if no leg has a say.
    #[inline(always)]
    pub(super) fn follow(&mut self, pose: &mut Pose, frame: &Frame, needs: Option<Needs>) -> Option<f32> {
        let (last, needs) = (self.last.take(), needs?);
        let own_height = (frame.to_world.matrix3 * pose.own_space(self.bone).origin()).y;
        let goal = needs.wanted.max(needs.lowest).min(needs.highest);
        self.length = needs.length;
        let floor = match last {
            Some((floor, last_own_height)) => next_floor(floor, goal, own_height - last_own_height, &needs, frame),
            None => Damped::at(goal),
        };
        self.last = (floor.value.is_finite() && floor.speed.is_finite()).then_some((floor, own_height));
        self.last.map(|_| floor.value - frame.height())
    }

    #[inline(always)]
    pub(super) fn raise(&self, pose: &mut Pose, frame: &Frame, rise: f32) {
        let to_parent = pose.parent_space(self.bone).matrix.matrix3.inverse_or_zero();
        let raised = Vec3A::from(pose.rows.translation(self.bone)) + to_parent * (frame.to_model.y_axis * rise);
        if raised.is_finite() {
            pose.change_bone(self.bone, |rows| rows.set_translation(self.bone, raised.into()));
        }
    }
}

/// Takes the motion's floor toward its goal. `bob` is how far the motion itself has raised the pelvis.
#[inline(always)]
fn next_floor(mut last: Damped, goal: f32, bob: f32, needs: &Needs, frame: &Frame) -> Damped {
    // Off the ground, the pelvis rises and falls with the character.
    last.value += if needs.has_ground { 0.0 } else { frame.moved.y };
    let eased = last.follow(goal, LAG_SECONDS, frame.seconds);

    let farthest = MAX_SPEED * needs.length * frame.seconds;
    let most =
        (farthest * farthest - frame.distance * frame.distance).max(0.0).sqrt().max(MAX_GRADIENT * frame.distance);
    let (behind, catch_up) = ((last.value - needs.highest).max(goal - last.value), CATCH_UP_DISTANCE * needs.length);
    let most = if behind > catch_up { most * behind / catch_up } else { most };
    // The bob counts towards the limit, but is never held back.
    let centre = last.value - clamp_around(bob, 0.0, most);
    let value = clamp_around(clamp_around(eased.value.min(needs.highest), centre, most), goal, MAX_LAG * needs.length);
    let is_free = value == eased.value || frame.seconds == 0.0;
    Damped {
        value,
        speed: if is_free { eased.speed } else { clamp_around(value - last.value, 0.0, most) / frame.seconds },
    }
}
