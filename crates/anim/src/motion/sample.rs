//! The pose of a motion at a time.

use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::{Lanes, QuatX8, Vec3X8};
use fearless_simd::{Level, dispatch, prelude::*};

use super::{EulerChain, Motion, RotationChain};
use crate::rows::Rows;
use crate::{Error, EulerOrder, Pose, Transform};

impl Motion {
    /// Overwrites `pose` with the exact pose at a time in seconds, which is clamped to the motion's length.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the time is NaN.
    pub fn sample(&self, time: f32, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton().check_matches(pose.skeleton())?;
        if time.is_nan() {
            return Err(Error::NotFinite("the time"));
        }
        let time = time.clamp(0.0, self.length());
        pose.reset();
        dispatch!(Level::new(), simd => self.sample_bones(simd, time, &mut pose.rows));
        let mut next = 0;
        for (channel, chain) in self.channels() {
            if let Some(value) = chain.sample_near(&mut next, time) {
                pose.rows.channels_mut()[channel] = value;
            }
        }
        Ok(())
    }

    /// Returns one bone's transform at a time within the motion. The bone must exist.
    pub(crate) fn sample_local(&self, time: f32, bone: usize) -> Transform {
        let rest = self.skeleton().bones()[bone].rest;
        let Some(chains) = self.bone(bone) else { return rest };
        let rotation = match &chains.rotation {
            RotationChain::Quaternion(chain) => chain.sample(time),
            RotationChain::Euler(chain) => chain.degrees.sample(time).map(|degrees| chain.rotation_of(degrees)),
        };
        Transform {
            translation: chains.translation.sample(time).unwrap_or(rest.translation),
            rotation: rotation.unwrap_or(rest.rotation),
            scale: chains.scale.sample(time).unwrap_or(rest.scale),
        }
    }

    pub(super) fn channel_value(&self, channel: usize, time: f32) -> f32 {
        self.channel(channel).and_then(|chain| chain.sample(time)).unwrap_or(self.skeleton.channels()[channel].rest)
    }

    #[inline(always)]
    fn sample_bones<S: Simd>(&self, simd: S, time: f32, rows: &mut Rows) {
        let mut next = 0;
        let mut batch = EulerBatch::default();
        for (bone, chains) in self.bones() {
            if let Some(translation) = chains.translation.sample_near(&mut next, time) {
                rows.set_translation(bone, translation);
            }
            if let Some(scale) = chains.scale.sample_near(&mut next, time) {
                rows.set_scale(bone, scale);
            }
            match &chains.rotation {
                RotationChain::Quaternion(chain) => {
                    if let Some(rotation) = chain.sample_near(&mut next, time) {
                        rows.set_rotation(bone, rotation);
                    }
                }
                RotationChain::Euler(chain) => {
                    if let Some(degrees) = chain.degrees.sample_near(&mut next, time) {
                        if batch.len == 8 || batch.order != chain.order {
                            batch.flush(simd, rows);
                        }
                        batch.push(bone, chain, degrees);
                    }
                }
            }
        }
        batch.flush(simd, rows);
    }
}

/// Up to eight bones' angles in one order, waiting to become rotations together.
#[derive(Default)]
struct EulerBatch {
    len: usize,
    order: EulerOrder,
    bones: [usize; 8],
    degrees: [Lanes; 3],
    pre: [Quat; 8],
    post: [Quat; 8],
}

impl EulerBatch {
    #[inline(always)]
    fn push(&mut self, bone: usize, chain: &EulerChain, degrees: Vec3) {
        let lane = self.len % 8;
        (self.bones[lane], self.pre[lane], self.post[lane]) = (bone, chain.pre, chain.post);
        (self.degrees[0].0[lane], self.degrees[1].0[lane], self.degrees[2].0[lane]) = degrees.into();
        (self.len, self.order) = (lane + 1, chain.order);
    }

    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, rows: &mut Rows) {
        if self.len == 0 {
            return;
        }
        let euler = QuatX8::from_euler(Vec3X8::load(simd, &self.degrees), self.order);
        let mut rotations = [Lanes::default(); 4];
        (QuatX8::gather(simd, &self.pre) * euler * QuatX8::gather(simd, &self.post)).store(&mut rotations);
        let first = self.bones[0];
        // Bones come in ascending order, so this means a whole group.
        if self.len == 8 && first.is_multiple_of(8) && self.bones[7] == first + 7 {
            rows.split_mut().0[first / 8] = rotations;
        } else {
            for (lane, &bone) in self.bones.iter().enumerate().take(self.len) {
                rows.set_rotation(bone, Quat::from_array(rotations.map(|component| component.0[lane])));
            }
        }
        self.len = 0;
    }
}

#[cfg(test)]
mod tests;
