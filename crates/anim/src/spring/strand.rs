//! The movement of one chain.
//!
//! Each joint's tail is a particle. From the top down it is accelerated, put back at its bone's length from the
//! joint and taken out of the colliders; how far it has then moved gives its new velocity. Nothing pulls back up the
//! chain, as in VRM, so one pass is exact. Drag is implicit and the spring only ever pulls along the posed direction,
//! so no setting is unstable.

use bunraku_math::glam::{Affine3A, Quat, Vec3A};

use super::collide::{Capsule, push_out};
use super::settings::Spring;
use crate::pose::turn::turn_between_units;

/// No bone turns faster, in radians a second, whatever hits it.
const MAX_ANGULAR_SPEED: f32 = 60.0;

/// The far end of a bone.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tail {
    position: Vec3A,
    velocity: Vec3A,
    /// The vector from the joint to here as the pose has it, at the start of the frame and at its end.
    posed: [Vec3A; 2],
    /// The joint's turn from the pose, before those of the joints above it.
    pub(super) turn: Quat,
}

impl Tail {
    pub(super) fn at_rest(position: Vec3A, posed: Vec3A) -> Self {
        Self { position, velocity: Vec3A::ZERO, posed: [posed; 2], turn: Quat::IDENTITY }
    }

    /// Starts a frame: moves the tail without exciting its spring, and takes the new pose.
    #[inline]
    pub(super) fn carry(&mut self, by: &Affine3A, posed: Vec3A) {
        self.position = by.transform_point3a(self.position);
        self.velocity = by.matrix3 * self.velocity;
        self.posed = [by.matrix3 * self.posed[1], posed];
    }

    pub(super) fn is_finite(&self) -> bool {
        (self.position + self.velocity).is_finite()
    }
}

/// One step of the simulation.
pub(super) struct Substep<'a> {
    /// With none, the tails are only put in their places.
    pub(super) seconds: f32,
    /// Whether the tails stay where it brings them. If not, it only gives their turns.
    pub(super) is_kept: bool,
    /// How much of the frame has passed at its end.
    pub(super) fraction: f32,
    /// Where the first joint is then, and its velocity.
    pub(super) anchor: Vec3A,
    pub(super) velocity: Vec3A,
    pub(super) wind: Vec3A,
    /// From the units of model space to those of the world.
    pub(super) scale: f32,
    pub(super) capsules: &'a [Capsule],
}

impl Substep<'_> {
    pub(super) fn integrate(&self, joints: &[(usize, Spring)], tails: &mut [Tail]) {
        let (mut joint, mut joint_velocity, mut above) = (self.anchor, self.velocity, Quat::IDENTITY);
        for ((_, spring), tail) in joints.iter().zip(tails) {
            let [before, after] = tail.posed;
            let length = before.length() + (after.length() - before.length()) * self.fraction;
            let Some(posed) = before.lerp(after, self.fraction).try_normalize() else {
                (tail.position, tail.velocity, tail.turn) = (joint, joint_velocity, Quat::IDENTITY);
                continue;
            };
            let goal = above * posed;

            let pull = goal * (spring.stiffness * length) + Vec3A::from(spring.gravity);
            let acceleration = pull + self.wind * spring.drag + joint_velocity * spring.damping;
            let resistance = 1.0 + (spring.drag + spring.damping) * self.seconds;
            let free = tail.position + (tail.velocity + acceleration * self.seconds) * (self.seconds / resistance);
            let direction = (free - joint).normalize_or(goal);
            let direction = push_out(self.capsules, joint, direction, length, spring.radius * self.scale);

            let position = joint + direction * length;
            let swing = (position - tail.position) / self.seconds - joint_velocity;
            let velocity = if self.seconds > 0.0 {
                joint_velocity + swing.clamp_length_max(MAX_ANGULAR_SPEED * length)
            } else {
                tail.velocity
            };
            if self.is_kept {
                (tail.position, tail.velocity) = (position, velocity);
            }
            tail.turn = turn_between_units(posed, above.conjugate() * direction);
            (joint, joint_velocity, above) = (position, velocity, above * tail.turn);
        }
    }
}
