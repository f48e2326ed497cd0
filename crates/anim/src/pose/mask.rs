use std::fmt;

use bunraku_math::simd::Lanes;

use crate::error::checked_weight;
use crate::{Error, Skeleton};

/// A weight from 0 to 1 for each bone and float channel, which confines a blend to a part of the body.
///
/// A channel that belongs to a bone, as a morph weight does, is set along with that bone.
///
/// ```
/// use bunraku_anim::{Bone, Mask, Skeleton, Transform};
///
/// let bone = |name, parent| Bone::new(name, parent, Transform::IDENTITY);
/// let skeleton = Skeleton::new([bone("Hips", None), bone("Spine", Some(0)), bone("Head", Some(1))])?;
/// let mut upper_body = Mask::from_branch(&skeleton, 1)?;
/// upper_body.set_bone(1, 0.5)?;
/// assert_eq!([0, 1, 2].map(|bone| upper_body.bone(bone)), [Some(0.0), Some(0.5), Some(1.0)]);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[doc(alias("avatar mask", "bone mask"))]
pub struct Mask {
    skeleton: Skeleton,
    pub(super) bones: Box<[Lanes]>,
    pub(super) channels: Box<[Lanes]>,
}

impl Mask {
    /// Returns a mask with every weight 0.
    pub fn empty(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 0.0)
    }

    /// Returns a mask with every weight 1.
    pub fn full(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 1.0)
    }

    /// Returns a mask with weight 1 on a bone and all below it, and 0 elsewhere.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn from_branch(skeleton: &Skeleton, bone: usize) -> Result<Self, Error> {
        let mut mask = Self::empty(skeleton);
        mask.set_branch(bone, 1.0)?;
        Ok(mask)
    }

    fn filled(skeleton: &Skeleton, weight: f32) -> Self {
        let rows = |count: usize| vec![Lanes([weight; 8]); count.div_ceil(8)].into();
        let (bones, channels) = (rows(skeleton.bones().len()), rows(skeleton.channels().len()));
        Self { skeleton: skeleton.clone(), bones, channels }
    }

    /// Returns the skeleton that is masked.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns a bone's weight, or `None` if there is no such bone.
    #[inline]
    pub fn bone(&self, bone: usize) -> Option<f32> {
        self.bone_weights().get(bone).copied()
    }

    /// Returns a float channel's weight, or `None` if there is no such channel.
    pub fn channel(&self, channel: usize) -> Option<f32> {
        self.channel_weights().get(channel).copied()
    }

    /// Sets one bone's weight, which is clamped.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or the weight is not finite.
    pub fn set_bone(&mut self, bone: usize, weight: f32) -> Result<(), Error> {
        self.skeleton.check_bone(bone)?;
        self.write_bone(bone, checked_weight(weight)?);
        Ok(())
    }

    /// Sets the weight of a bone and all below it, which is clamped.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or the weight is not finite.
    pub fn set_branch(&mut self, bone: usize, weight: f32) -> Result<(), Error> {
        self.set_bone(bone, weight)?;
        let mut pending: Vec<usize> = self.skeleton.children(bone).collect();
        while let Some(bone) = pending.pop() {
            self.set_bone(bone, weight)?;
            pending.extend(self.skeleton.children(bone));
        }
        Ok(())
    }

    /// Sets a float channel's weight, which is clamped.
    ///
    /// # Errors
    ///
    /// If there is no such channel, or the weight is not finite.
    pub fn set_channel(&mut self, channel: usize, weight: f32) -> Result<(), Error> {
        self.channel(channel).ok_or(Error::NoSuchChannel(channel))?;
        self.channels[channel / 8].0[channel % 8] = checked_weight(weight)?;
        Ok(())
    }

    fn write_bone(&mut self, bone: usize, weight: f32) {
        self.bones[bone / 8].0[bone % 8] = weight;
        for (index, channel) in self.skeleton.channels().iter().enumerate() {
            if channel.bone == Some(bone) {
                self.channels[index / 8].0[index % 8] = weight;
            }
        }
    }

    #[inline]
    pub(super) fn bone_weights(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.bones)[..self.skeleton.bones().len()]
    }

    fn channel_weights(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.channels)[..self.skeleton.channels().len()]
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mask").field("bones", &self.bone_weights()).field("channels", &self.channel_weights()).finish()
    }
}
