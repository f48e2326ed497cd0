//! Spring bones.
//!
//! The chains move in fixed steps, whatever the frames are, while the pose and the colliders go in a line from where
//! they were to where they are. A frame that ends between two steps is shown by a shorter step that is not kept.
//!
//! Points have the world's axes but the character's origin, so they stay precise far from the world's origin.

mod collide;
mod frame;
mod settings;
mod strand;

use std::sync::Arc;

use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Vec3, Vec3A};
use collide::Capsule;
use frame::{Anchor, Frame, NearColliders, STEP, STEP_TOLERANCE};
pub use settings::{Collider, Spring, SpringChain, SpringSettings};
use strand::Tail;

use crate::error::{check_step, checked_weight};
use crate::ik::{check_point, checked_placement};
use crate::pose::Space;
use crate::pose::turn::scale_turn;
use crate::rows::checked_transform;
use crate::{Error, Pose, Skeleton};

/// Of a longer frame only this much is simulated, and for the rest the chains are carried along.
const MAX_SECONDS: f32 = 0.125;
/// In a shorter frame, velocities would be lost in rounding. It counts as a pause.
const MIN_SECONDS: f32 = 1e-4;

/// Lets hair, tails and capes swing as the character moves, in the pose and in the world.
///
/// It remembers how they move, so each character needs its own. Clones share their settings.
///
/// ```
/// use bunraku_anim::{Bone, Pose, Skeleton, Spring, SpringBones, SpringChain, SpringSettings, Transform, glam::Vec3};
///
/// let bone = |index: usize| Bone::new("", index.checked_sub(1), Transform::from_translation(Vec3::NEG_Y * 0.1));
/// let skeleton = Skeleton::new((0..4).map(bone))?;
/// let braid = SpringChain::from_branch(&skeleton, 0, Spring::new(100.0, 8.0))?;
/// let mut springs = SpringBones::new(&skeleton, &SpringSettings::new([braid], []))?;
///
/// let mut pose = Pose::new(&skeleton);
/// for x in [0.0, 0.02] {
///     pose.reset();
///     springs.update(&mut pose, Transform::from_translation(Vec3::X * x), 1.0 / 60.0)?;
/// }
/// assert!(pose.to_model_matrices()[3].w_axis.x < -0.01); // It is left behind.
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "JiggleBones", alias = "DynamicBones")]
pub struct SpringBones {
    /// Each chain comes after any that it hangs from.
    shared: Arc<(Skeleton, SpringSettings)>,
    wind: Vec3A,
    weight: f32,
    /// Where the character was last time.
    origin: Option<Vec3A>,
    /// The seconds since the last fixed step.
    accumulator: f32,
    anchors: Vec<Option<Anchor>>,
    tails: Vec<Tail>,
    /// Each collider at the start of the frame and at its end.
    capsules: Vec<[Capsule; 2]>,
    near: NearColliders,
}

impl SpringBones {
    /// Returns springs that will start from the first pose that they are given.
    ///
    /// # Errors
    ///
    /// If a bone or a collider does not exist, a chain has no joint or one that does not lie below the one before it,
    /// or a number is negative or not finite.
    pub fn new(skeleton: &Skeleton, settings: &SpringSettings) -> Result<Self, Error> {
        settings.check(skeleton)?;
        let (mut settings, mut ranks) = (settings.clone(), vec![0; skeleton.bones().len()]);
        for (rank, bone) in skeleton.parents_first().enumerate() {
            ranks[bone] = rank;
        }
        settings.chains.sort_by_key(|chain| ranks[chain.joints[0].0]);
        for colliders in settings.chains.iter_mut().filter_map(|chain| chain.colliders.as_mut()) {
            colliders.sort_unstable();
            colliders.dedup();
        }
        Ok(Self {
            wind: Vec3A::ZERO,
            weight: 1.0,
            origin: None,
            accumulator: 0.0,
            anchors: vec![None; settings.chains.len()],
            tails: vec![Tail::default(); settings.chains.iter().map(|chain| chain.joints.len()).sum()],
            capsules: vec![Default::default(); settings.colliders.len()],
            near: NearColliders::with_capacity(settings.colliders.len()),
            shared: Arc::new((skeleton.clone(), settings)),
        })
    }

    /// Sets the velocity of the air in the world, at first zero. It moves the springs that have drag.
    ///
    /// # Errors
    ///
    /// If it is not finite.
    pub fn set_wind(&mut self, velocity: Vec3) -> Result<(), Error> {
        check_point("the wind", velocity)?;
        self.wind = velocity.into();
        Ok(())
    }

    /// Sets how much of the swing is shown, which is clamped between 0 and 1, the default. The chains move on at any
    /// weight.
    ///
    /// # Errors
    ///
    /// If the weight is not finite.
    pub fn set_weight(&mut self, weight: f32) -> Result<(), Error> {
        self.weight = checked_weight(weight)?;
        Ok(())
    }

    /// Forgets all movement, as after a teleport. The chains start again from the next pose, at rest.
    pub fn reset(&mut self) {
        self.origin = None;
        self.accumulator = 0.0;
        self.anchors.fill(None);
    }

    /// Swings the chains of a freshly made pose. Call it once a frame, after any IK, with that frame's step in seconds.
    ///
    /// `placement` takes the character from model space to the world, this frame's travel included.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, the placement is not finite or has a zero scale, or the step is negative
    /// or not finite.
    pub fn update(&mut self, pose: &mut Pose, placement: Transform, seconds: f64) -> Result<(), Error> {
        let (skeleton, settings) = &*self.shared;
        skeleton.check_matches(pose.skeleton())?;
        check_step(seconds)?;
        let Affine3A { matrix3: to_world, translation: origin } = checked_placement(placement)?;
        let moved = self.origin.replace(origin).map(|last| origin - last);
        // The first frame and a pause simulate nothing, and only carry the chains along.
        let (seconds, skipped) = match seconds as f32 {
            whole @ MIN_SECONDS.. if moved.is_some() => (whole.min(MAX_SECONDS), 1.0 - (MAX_SECONDS / whole).min(1.0)),
            _ => (0.0, 1.0),
        };
        let steps = ((self.accumulator + seconds + STEP_TOLERANCE) / STEP) as u32;
        self.accumulator += seconds - steps as f32 * STEP;
        let (scale, model) = (placement.scale.abs().max_element(), Space::of(&checked_transform(placement)?));

        for (collider, capsule) in settings.colliders.iter().zip(&mut self.capsules) {
            let bone = pose.own_space(collider.bone).matrix;
            let [start, end] = collider.ends.map(|end| to_world * bone.transform_point3a(end.into()));
            *capsule = [capsule[1], Capsule { start, span: end - start, radius: collider.radius * scale }];
        }
        let frame = Frame {
            to_world,
            scale,
            moved: moved.unwrap_or_default(),
            seconds,
            skipped,
            steps,
            accumulator: self.accumulator,
            wind: self.wind,
            capsules: &self.capsules,
        };
        let mut rest = self.tails.as_mut_slice();
        for (chain, anchor) in settings.chains.iter().zip(&mut self.anchors) {
            let tails;
            (tails, rest) = rest.split_at_mut(chain.joints.len());
            frame.simulate(pose, chain, anchor, tails, &mut self.near);
            if !tails.iter().all(Tail::is_finite) {
                *anchor = None;
            } else if self.weight > 0.0 {
                // From the end up, so that each bone is read before any above it has changed.
                for (&(bone, _), tail) in chain.joints.iter().zip(tails).rev() {
                    pose.turn_in_model(bone, model.to_local_turn(scale_turn(tail.turn, self.weight)));
                }
            }
        }
        Ok(())
    }
}

impl Clone for SpringBones {
    fn clone(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            anchors: self.anchors.clone(),
            tails: self.tails.clone(),
            capsules: self.capsules.clone(),
            near: NearColliders::with_capacity(self.capsules.len()),
            ..*self
        }
    }

    /// Allocates nothing if both have the same settings.
    fn clone_from(&mut self, source: &Self) {
        if self.capsules.len() < source.capsules.len() {
            self.near = NearColliders::with_capacity(source.capsules.len());
        }
        self.shared.clone_from(&source.shared);
        self.anchors.clone_from(&source.anchors);
        self.tails.clone_from(&source.tails);
        self.capsules.clone_from(&source.capsules);
        (self.wind, self.weight, self.origin, self.accumulator) =
            (source.wind, source.weight, source.origin, source.accumulator);
    }
}
