//! Poses, and what is done to them without a clip: blending, masks, and going from local to model space.

pub(crate) mod blend;
mod cache;
mod mask;
mod model_space;
mod scratch;
mod space;
mod subset;
#[cfg(test)]
mod tests;
pub(crate) mod turn;

use std::fmt;

use bunraku_math::Transform;
use cache::SpaceCache;
pub use mask::Mask;
pub(crate) use model_space::position;
pub(crate) use scratch::{Scratch, Working};
pub(crate) use space::Space;
pub use subset::BoneSubset;

use crate::error::check_finite;
use crate::rows::{Rows, checked_transform};
use crate::{Error, Skeleton};

/// A local transform for each bone of a skeleton, and a value for each float channel.
///
/// Keep a pose and fill it again each frame; `clone_from` copies one without allocating.
///
/// ```
/// use bunraku_anim::{Bone, Matrices, Pose, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([
///     Bone::new("Arm", None, Transform::IDENTITY),
///     Bone::new("Hand", Some(0), Transform::from_translation(Vec3::X)),
/// ])?;
/// let mut pose = Pose::new(&skeleton);
/// pose.set_local(0, Transform::from_translation(Vec3::Y))?;
///
/// let mut matrices = Matrices::new(2);
/// pose.write_model_matrices(&mut matrices)?;
/// assert_eq!(matrices[1].transform_point3(Vec3::ZERO), Vec3::new(1.0, 1.0, 0.0));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
pub struct Pose {
    skeleton: Skeleton,
    pub(crate) rows: Rows,
    cache: SpaceCache,
}

impl Pose {
    /// Returns the skeleton's rest pose.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { skeleton: skeleton.clone(), rows: skeleton.rest_rows().clone(), cache: SpaceCache::EMPTY }
    }

    /// Goes back to the rest pose.
    pub fn reset(&mut self) {
        self.rows.clone_from(self.skeleton.rest_rows());
    }

    /// Returns the skeleton that is posed.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns a bone's transform in its parent's space, or `None` if there is no such bone.
    #[inline]
    pub fn local(&self, bone: usize) -> Option<Transform> {
        (bone < self.skeleton.bones().len()).then(|| self.rows.local(bone))
    }

    /// Returns every bone's transform in its parent's space, by index.
    pub fn locals(&self) -> impl ExactSizeIterator<Item = Transform> + '_ {
        (0..self.skeleton.bones().len()).map(|bone| self.rows.local(bone))
    }

    /// Sets a bone's transform in its parent's space. The rotation is normalised.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or the transform is not finite or has a zero rotation.
    pub fn set_local(&mut self, bone: usize, local: Transform) -> Result<(), Error> {
        self.skeleton.check_bone(bone)?;
        let local = checked_transform(local)?;
        self.change_bone(bone, |rows| rows.set_local(bone, local));
        Ok(())
    }

    /// Returns the value of each float channel, by index.
    #[inline]
    pub fn channels(&self) -> &[f32] {
        self.rows.channels()
    }

    /// Sets the value of a float channel.
    ///
    /// # Errors
    ///
    /// If there is no such channel, or the value is not finite.
    pub fn set_channel(&mut self, channel: usize, value: f32) -> Result<(), Error> {
        check_finite("the channel's value", value)?;
        *self.rows.channels_mut().get_mut(channel).ok_or(Error::NoSuchChannel(channel))? = value;
        Ok(())
    }
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self { skeleton: self.skeleton.clone(), rows: self.rows.clone(), cache: SpaceCache::EMPTY }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        // Threads that share a skeleton would contend for its reference count.
        if !self.skeleton.shares_storage(&source.skeleton) {
            self.skeleton = source.skeleton.clone();
        }
        self.rows.clone_from(&source.rows);
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.skeleton == other.skeleton && self.rows == other.rows
    }
}

impl fmt::Debug for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let locals: Vec<Transform> = self.locals().collect();
        f.debug_struct("Pose").field("locals", &locals).field("channels", &self.channels()).finish()
    }
}
