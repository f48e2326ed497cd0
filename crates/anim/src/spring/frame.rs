//! One chain in one frame: from the pose to its steps.

use bunraku_math::glam::{Affine3A, Mat3A, Vec3A};

use super::SpringChain;
use super::collide::Capsule;
use super::strand::{Substep, Tail};
use crate::Pose;

/// The fixed time step, in seconds.
pub(super) const STEP: f32 = 1.0 / 120.0;
/// A frame that ends this near to the end of a step counts as ending with it.
pub(super) const STEP_TOLERANCE: f32 = 0.01 * STEP;

/// What a chain hangs from: its first joint, and its centre's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    position: Vec3A,
    /// Where that was at the last step that was kept.
    kept: Vec3A,
    center: Affine3A,
}

/// Scratch space for the colliders that one chain can reach: over the frame, and in a substep.
#[derive(Debug, Default)]
pub(super) struct NearColliders {
    moving: Vec<[Capsule; 2]>,
    placed: Vec<Capsule>,
}

/// What all chains share in one call.
pub(super) struct Frame<'a> {
    pub(super) to_world: Mat3A,
    pub(super) scale: f32,
    pub(super) moved: Vec3A,
    /// The seconds that are simulated, and the part of the frame that is not.
    pub(super) seconds: f32,
    pub(super) skipped: f32,
    /// The number of steps that end in it, and the seconds after the last of them.
    pub(super) steps: u32,
    pub(super) accumulator: f32,
    pub(super) wind: Vec3A,
    pub(super) capsules: &'a [[Capsule; 2]],
}

impl Frame<'_> {
    /// Moves one chain's tails through the frame.
    pub(super) fn simulate(
        &self,
        pose: &mut Pose,
        chain: &SpringChain,
        last: &mut Option<Anchor>,
        tails: &mut [Tail],
        near: &mut NearColliders,
    ) {
        let anchor = self.to_world * pose.own_space(chain.joints[0].0).origin();
        let turn = Affine3A { matrix3: self.to_world, translation: Vec3A::ZERO };
        let center = chain.center.map_or(Affine3A::IDENTITY, |center| turn * pose.own_space(center).matrix);

        // What takes the last frame's points to where this one starts from.
        let (mut start, mut kept, mut carry) = (anchor, anchor, None);
        if let Some(last) = last {
            let mut by = match chain.center {
                Some(_) => center * last.center.inverse(),
                None => Affine3A::from_translation((-self.moved).into()),
            };
            by.translation += (anchor - by.transform_point3a(last.position)) * self.skipped;
            (start, kept, carry) = (by.transform_point3a(last.position), by.transform_point3a(last.kept), Some(by));
        }

        let tip = pose.own_space(chain.end).matrix.transform_point3a(chain.tip.into());
        let (mut joint, mut reach) = (anchor, 0.0);
        for (index, tail) in tails.iter_mut().enumerate() {
            let next = chain.joints.get(index + 1).map_or(tip, |&(bone, _)| pose.own_space(bone).origin());
            let posed = self.to_world * next - joint;
            joint = self.to_world * next;
            reach += posed.length();
            match &carry {
                Some(carry) => tail.carry(carry, posed),
                None => *tail = Tail::at_rest(joint, posed),
            }
        }
        reach += self.scale * chain.joints.iter().map(|(_, spring)| spring.radius).fold(0.0, f32::max);

        // Broad phase: only the colliders within the chain's reach.
        near.moving.clear();
        let listed = chain.colliders.as_ref();
        for index in 0..listed.map_or(self.capsules.len(), Vec::len) {
            let [before, now] = &self.capsules[listed.map_or(index, |listed| listed[index])];
            if now.nearest(anchor).distance(anchor) < reach + now.radius {
                near.moving.push([carry.as_ref().map_or(*now, |carry| before.carried(carry)), *now]);
            }
        }

        let mut substep = |seconds: f32, is_kept: bool, fraction: f32| {
            near.placed.clear();
            near.placed.extend(near.moving.iter().map(|[before, now]| before.lerp(now, fraction)));
            let (anchor, capsules) = (start.lerp(anchor, fraction), near.placed.as_slice());
            let velocity = if seconds > 0.0 { (anchor - kept) / seconds } else { Vec3A::ZERO };
            kept = if is_kept { anchor } else { kept };
            Substep { seconds, is_kept, fraction, anchor, velocity, wind: self.wind, scale: self.scale, capsules }
                .integrate(&chain.joints, tails);
        };
        let accumulator = if self.accumulator > STEP_TOLERANCE { self.accumulator } else { 0.0 };
        if carry.is_none() {
            substep(0.0, true, 1.0);
        } else {
            for later in (0..self.steps).rev() {
                substep(STEP, true, (1.0 - (accumulator + later as f32 * STEP) / self.seconds).max(0.0));
            }
            if accumulator > 0.0 || self.steps == 0 {
                substep(accumulator, false, 1.0);
            }
        }
        *last = Some(Anchor { position: anchor, kept, center });
    }
}

impl NearColliders {
    pub(super) fn with_capacity(colliders: usize) -> Self {
        Self { moving: Vec::with_capacity(colliders), placed: Vec::with_capacity(colliders) }
    }
}
