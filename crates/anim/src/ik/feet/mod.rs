//! Foot IK. Each foot finds where it should be, the pelvis finds a height from which they reach, and the legs bend.
//!
//! Distances in the constants of these modules are in lengths of the leg.

mod contact;
mod foot;
mod ground;
mod leg;
mod pelvis;
mod stairs;

use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use fearless_simd::{Level, dispatch};
use foot::Foot;
pub use ground::Ground;
use ground::Query;
use leg::LegPose;
use pelvis::{Needs, Pelvis};
use smallvec::SmallVec;

use super::{check_chain, checked_placement};
use crate::error::{check_finite, check_step, checked_weight};
use crate::{Error, Humanoid, Part, Pose, Side, Skeleton};

/// Foot IK, which stands a character on uneven ground: each foot follows the ground's height and slope, a planted foot
/// stays where it is, and the pelvis drops so that the lower foot reaches. On stairs a foot clears the edges and lands
/// on a tread.
///
/// Motions are taken to be made on a flat floor at y = 0 in model space. It remembers where feet were planted, so
/// each character needs its own.
///
/// ```
/// use bunraku_anim::{Bone, FootPlanter, Ground, Pose, Skeleton, Transform, glam::Vec3};
///
/// let bone = |name, parent, y| Bone::new(name, parent, Transform::from_translation(Vec3::Y * y));
/// let leg = [bone("Hip", Some(0), 0.0), bone("Knee", Some(1), -0.45), bone("Ankle", Some(2), -0.45)];
/// let skeleton = Skeleton::new([bone("Pelvis", None, 1.0)].into_iter().chain(leg))?;
/// let mut feet = FootPlanter::new(&skeleton, 0, &[[1, 2, 3]])?;
///
/// let mut pose = Pose::new(&skeleton);
/// feet.plant(&mut pose, Transform::IDENTITY, 1.0 / 60.0, |_| Some(Ground::new(-0.25, Vec3::Y)))?;
/// assert!((pose.to_model_matrices()[3].w_axis.y + 0.15).abs() < 1e-5);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "FootIk")]
pub struct FootPlanter {
    skeleton: Skeleton,
    pelvis: Pelvis,
    feet: SmallVec<[Foot; 2]>,
    weight: f32,
    /// Where the character was last time.
    origin: Option<Vec3A>,
    /// The last step, and [`Frame::release`] for it. Most games repeat their step.
    release: (f32, f32),
}

/// What all legs share in one call.
struct Frame {
    to_world: Affine3A,
    to_model: Mat3A,
    /// The character's movement since the last call; the length of its horizontal part, and the direction of that or
    /// zero.
    moved: Vec3A,
    distance: f32,
    ahead: Vec3A,
    seconds: f32,
    /// The part of its lock offset that a lifted foot keeps.
    release: f32,
    /// The height to which the pelvis took the motion's floor in the last call, or else infinity.
    pelvis_floor: f32,
}

impl Frame {
    /// Returns the character's own height in the world.
    fn height(&self) -> f32 {
        self.to_world.translation.y
    }
}

impl FootPlanter {
    /// Returns a planter for any number of legs below a pelvis, each a hip, a knee and an ankle.
    ///
    /// An ankle's first child, if it has one, is the toe: a foot that rolls over it is held there.
    ///
    /// # Errors
    ///
    /// If a bone does not exist, or does not lie below the one before it.
    pub fn new(skeleton: &Skeleton, pelvis: usize, legs: &[[usize; 3]]) -> Result<Self, Error> {
        skeleton.check_bone(pelvis)?;
        let mut rest = Pose::new(skeleton);
        let foot =
            |&leg: &[usize; 3]| check_chain(skeleton, &[pelvis, leg[0]]).and_then(|()| Foot::new(&mut rest, leg));
        let feet = legs.iter().map(foot).collect::<Result<_, _>>()?;
        Ok(Self {
            skeleton: skeleton.clone(),
            pelvis: Pelvis::new(pelvis),
            feet,
            weight: 1.0,
            origin: None,
            release: (0.0, 1.0),
        })
    }

    /// Returns a planter for the left and the right leg of a humanoid.
    ///
    /// # Errors
    ///
    /// If the hips or a bone of a leg was not found, or a leg does not hang from the hips in the tree.
    pub fn from_humanoid(humanoid: &Humanoid) -> Result<Self, Error> {
        let leg = |side: Side| -> Result<[usize; 3], Error> {
            Ok([humanoid.need(Part::Thigh(side))?, humanoid.need(Part::Shin(side))?, humanoid.need(Part::Foot(side))?])
        };
        Self::new(humanoid.skeleton(), humanoid.need(Part::Hips)?, &[leg(Side::Left)?, leg(Side::Right)?])
    }

    /// Sets how high a leg's ankle is in model space when it stands. At first that is taken from the rest pose.
    ///
    /// # Errors
    ///
    /// If there is no such leg, or the height is not finite.
    pub fn set_ankle_height(&mut self, leg: usize, height: f32) -> Result<(), Error> {
        check_finite("the height", height)?;
        self.foot_mut(leg)?.leg.ankle_height = height;
        Ok(())
    }

    /// Says whether a leg is on the ground, as a span or a float channel of the clip may tell. With `None`, the
    /// default, it is while its foot is low and moves much less than the body.
    ///
    /// # Errors
    ///
    /// If there is no such leg.
    pub fn set_contact(&mut self, leg: usize, contact: Option<bool>) -> Result<(), Error> {
        self.foot_mut(leg)?.contact = contact;
        Ok(())
    }

    /// Sets how much of the correction is made, which is clamped between 0 and 1, the default. Fade it out for a jump.
    ///
    /// # Errors
    ///
    /// If the weight is not finite.
    pub fn set_weight(&mut self, weight: f32) -> Result<(), Error> {
        self.weight = checked_weight(weight)?;
        Ok(())
    }

    /// Returns whether a leg's foot is being held in place. One that does not exist is not.
    pub fn is_planted(&self, leg: usize) -> bool {
        self.feet.get(leg).is_some_and(Foot::is_planted)
    }

    /// Forgets where the feet were, as after a teleport. A move of over three quarters of a leg does so by itself.
    pub fn reset(&mut self) {
        self.origin = None;
        self.pelvis.reset();
        for foot in self.feet.iter_mut() {
            foot.reset();
        }
    }

    /// Adjusts a freshly made pose. Call it once a frame, with that frame's step in seconds.
    ///
    /// `placement` takes the upright character from model space to the world, this frame's travel included. `ground`
    /// is asked about points in the world: two or three a foot, and more near a step. Where it gives `None`, numbers
    /// that are not finite, or a wall or a drop, the foot keeps the height that the motion gives it. Under the hip,
    /// those begin half a leg from the character's own height.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, the placement is not finite or has a zero scale, or the step is negative
    /// or not finite.
    pub fn plant(
        &mut self,
        pose: &mut Pose,
        placement: Transform,
        seconds: f64,
        mut ground: impl FnMut(Vec3) -> Option<Ground>,
    ) -> Result<(), Error> {
        self.dispatch(pose, placement, seconds, &mut |point| ground(point.into()).map_or(Vec4::NAN, Ground::packed))
    }

    /// The work is on four numbers at a time, but takes a fifth fewer instructions in the encoding of wider sets.
    fn dispatch(
        &mut self,
        pose: &mut Pose,
        placement: Transform,
        seconds: f64,
        ground: &mut Query<'_>,
    ) -> Result<(), Error> {
        dispatch!(Level::new(), _ => self.plant_on(pose, placement, seconds, ground))
    }

    #[inline(always)]
    fn plant_on(
        &mut self,
        pose: &mut Pose,
        placement: Transform,
        seconds: f64,
        ground: &mut Query<'_>,
    ) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        check_step(seconds)?;
        let to_world = checked_placement(placement)?;
        let origin = to_world.translation;
        if self.origin.is_some_and(|last| self.pelvis.is_teleport(origin - last)) {
            self.reset();
        }
        let moved = self.origin.replace(origin).map_or(Vec3A::ZERO, |last| origin - last);
        let (ahead, distance) = direction_and_length(horizontal(moved));
        let to_model = to_world.matrix3.mul_diagonal_scale((placement.scale * placement.scale).recip()).transpose();
        if self.release.0 != seconds as f32 {
            self.release = (seconds as f32, foot::release(seconds as f32));
        }
        let (seconds, release) = self.release;
        let pelvis_floor = self.pelvis.floor().unwrap_or(f32::INFINITY);
        let frame = Frame { to_world, to_model, moved, distance, ahead, seconds, release, pelvis_floor };

        // Each stage is a long chain of dependent steps. Taking two legs through it together lets the chains overlap.
        let mut needs: Option<Needs> = None;
        for feet in self.feet.chunks_mut(2) {
            let mut leg_poses = [LegPose::default(); 2];
            for (foot, leg_pose) in feet.iter().zip(&mut leg_poses) {
                *leg_pose = foot.leg.leg_pose(pose, &frame);
            }
            for (foot, leg_pose) in feet.iter_mut().zip(&leg_poses) {
                if let Some(own) = foot.follow(leg_pose, &frame, ground) {
                    needs = Some(needs.map_or(own, |others| others.and(own)));
                }
            }
        }
        let Some(rise) = self.pelvis.follow(pose, &frame, needs) else { return Ok(()) };
        if self.weight > 0.0 {
            // Last leg first, and the pelvis after them, so that no change drops a space that is still to be read.
            for feet in self.feet.rchunks_mut(2) {
                let mut turns = [None; 2];
                for (foot, turns) in feet.iter_mut().rev().zip(&mut turns) {
                    *turns = foot.reach(pose, &frame, rise, self.weight);
                }
                for (foot, turns) in feet.iter().rev().zip(&turns) {
                    let ([hip, knee, ankle], Some([swing, bend, tilt])) = (foot.leg.limb.bones, turns) else {
                        continue;
                    };
                    pose.turn_in_model(ankle, *tilt);
                    pose.turn_in_model(knee, *bend);
                    pose.turn_in_model(hip, *swing);
                }
            }
            self.pelvis.raise(pose, &frame, rise * self.weight);
        }
        Ok(())
    }

    fn foot_mut(&mut self, leg: usize) -> Result<&mut Foot, Error> {
        self.feet.get_mut(leg).ok_or(Error::Invalid("the planter has no such leg"))
    }
}

impl Clone for FootPlanter {
    fn clone(&self) -> Self {
        Self { skeleton: self.skeleton.clone(), feet: self.feet.clone(), ..*self }
    }

    /// Allocates nothing if both have as many legs.
    fn clone_from(&mut self, source: &Self) {
        self.skeleton.clone_from(&source.skeleton);
        self.feet.clone_from(&source.feet);
        (self.pelvis, self.weight, self.origin) = (source.pelvis, source.weight, source.origin);
    }
}

/// Returns a vector without its height.
#[inline(always)]
fn horizontal(vector: Vec3A) -> Vec3A {
    vector * Vec3A::new(1.0, 0.0, 1.0)
}

/// The direction of a vector of no length is zero.
#[inline(always)]
fn direction_and_length(vector: Vec3A) -> (Vec3A, f32) {
    let length = vector.length();
    (if length > 0.0 { vector / length } else { Vec3A::ZERO }, length)
}

/// Unlike `clamp`, this does not panic on NaN.
#[inline(always)]
fn clamp_around(value: f32, centre: f32, radius: f32) -> f32 {
    let (least, most) = (centre - radius, centre + radius);
    let value = if value < least { least } else { value };
    if value > most { most } else { value }
}
