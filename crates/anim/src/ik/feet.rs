use bunraku_math::Transform;
use bunraku_math::glam::Vec3;

use super::check_chain;
use super::foot::{Foot, Frame};
use crate::error::{check_finite, check_step, checked_weight};
use crate::pose::Space;
use crate::{Error, Pose, Skeleton};

/// The ground over or under a point, in world space, where y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Its y.
    pub height: f32,
    /// The direction in which it faces, of any length.
    pub normal: Vec3,
}

impl Ground {
    /// Returns ground of this height and slope.
    pub fn new(height: f32, normal: Vec3) -> Self {
        Self { height, normal }
    }
}

/// Stands a character on uneven ground: each foot follows the ground's height and slope, a planted foot stays where
/// it is, and the pelvis drops so that the lower foot reaches.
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
#[derive(Clone, Debug)]
pub struct FootPlanter {
    skeleton: Skeleton,
    pelvis: usize,
    feet: Box<[Foot]>,
    weight: f32,
    /// Where the character was last time.
    origin: Option<Vec3>,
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
        let rest = Pose::new(skeleton);
        let foot = |&leg: &[usize; 3]| check_chain(skeleton, &[pelvis, leg[0]]).and_then(|()| Foot::new(&rest, leg));
        let feet = legs.iter().map(foot).collect::<Result<_, _>>()?;
        Ok(Self { skeleton: skeleton.clone(), pelvis, feet, weight: 1.0, origin: None })
    }

    /// Sets how high a leg's ankle is in model space when it stands. At first that is taken from the rest pose.
    ///
    /// # Errors
    ///
    /// If there is no such leg, or the height is not finite.
    pub fn set_ankle_height(&mut self, leg: usize, height: f32) -> Result<(), Error> {
        check_finite("the height", height)?;
        self.foot_mut(leg)?.ankle_height = height;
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

    /// Forgets where the feet were, as after a teleport.
    pub fn reset(&mut self) {
        self.origin = None;
        self.feet.iter_mut().for_each(Foot::reset);
    }

    /// Adjusts a freshly made pose. Call it once a frame, with that frame's step in seconds.
    ///
    /// `placement` takes the upright character from model space to the world, this frame's travel included. `ground`
    /// is asked once a foot, about a point in the world. Where it gives `None`, numbers that are not finite, or
    /// ground over half a leg from the character's own height, the foot keeps the height that the motion gives it.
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
        self.skeleton.check_matches(pose.skeleton())?;
        check_step(seconds)?;
        let placement = crate::rows::checked_transform(placement)?;
        if !placement.scale.recip().is_finite() {
            return Err(Error::Invalid("the placement has a zero scale"));
        }
        let moved = self.origin.replace(placement.translation).map_or(Vec3::ZERO, |last| placement.translation - last);
        let frame = Frame { placement, moved, seconds: seconds as f32 };

        let rises = self.feet.iter_mut().filter_map(|foot| foot.follow(pose, &frame, &mut ground));
        let Some(rise) = rises.reduce(f32::min).filter(|_| self.weight > 0.0) else { return Ok(()) };
        let above = Space::in_pose(pose, self.pelvis);
        let (pelvis, _) = above.place(&pose.rows.local(self.pelvis));
        if let Some(local) = above.to_local(pelvis + frame.to_model(Vec3::Y * rise * self.weight)) {
            pose.rows.set_translation(self.pelvis, local);
        }
        self.feet.iter().try_for_each(|foot| foot.reach(pose, &frame, self.weight))
    }

    fn foot_mut(&mut self, leg: usize) -> Result<&mut Foot, Error> {
        self.feet.get_mut(leg).ok_or(Error::Invalid("the planter has no such leg"))
    }
}
