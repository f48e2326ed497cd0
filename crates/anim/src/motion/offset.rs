//! Moving any track by an offset that changes over time.
//!
//! An *offset* is a vector: added to a translation or a scale, in x to a float channel, and for a rotation a turn in
//! the parent's space, as its axis times its angle.

use bunraku_math::glam::{Quat, Vec3};

use super::fit::Form;
use super::{Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain, Track};
use crate::{Error, Transform};

/// A cubic key's new tangents are measured over this many seconds either side.
const TANGENT_STEP: f32 = 2e-3;

impl Motion {
    /// Returns the offset that takes a track from its value at one time to that at another. The track must exist.
    pub(crate) fn change_between(&self, track: Track, from: f32, to: f32) -> Vec3 {
        match track {
            Track::Channel(channel) => Vec3::X * (self.channel_value(channel, to) - self.channel_value(channel, from)),
            Track::Translation(bone) | Track::Rotation(bone) | Track::Scale(bone) => {
                change(track, self.sample_local(from, bone), self.sample_local(to, bone))
            }
        }
    }

    pub(super) fn channel_value(&self, channel: usize, time: f32) -> f32 {
        self.channel(channel).and_then(|chain| chain.sample(time)).unwrap_or(self.skeleton.channels()[channel].rest)
    }

    /// Makes sure that a track has keys at some times. One that has none first gets a rest key at time 0.
    pub(crate) fn add_keys(&mut self, track: Track, times: impl IntoIterator<Item = f32>) -> Result<(), Error> {
        if self.times(track).is_empty() {
            let resting = self.clone();
            self.chain_mut(track)?;
            self.sample_track(&resting, track, &[0.0])?;
        }
        let chain = self.chain_mut(track)?;
        times.into_iter().try_for_each(|time| chain.add_key(time))
    }

    /// Moves each key of a track by the offset at its time.
    pub(crate) fn offset_track(&mut self, track: Track, offset: impl Fn(f32) -> Vec3) -> Result<(), Error> {
        let add = |time: f32, value: Vec3| value + offset(time);
        let turn = |time: f32, rotation: Quat| Quat::from_scaled_axis(offset(time)) * rotation;
        match track {
            Track::Translation(bone) => self.bone_mut(bone)?.translation.warp(add),
            Track::Scale(bone) => self.bone_mut(bone)?.scale.warp(add),
            Track::Channel(channel) => self.channel_mut(channel)?.warp(|time, value| value + offset(time).x),
            Track::Rotation(bone) => match &mut self.bone_mut(bone)?.rotation {
                RotationChain::Quaternion(chain) => chain.warp(turn),
                RotationChain::Euler(chain) => {
                    let form = chain.clone();
                    chain.degrees.warp(|time, degrees| match offset(time) {
                        Vec3::ZERO => degrees,
                        _ => form.encode(turn(time, form.decode(degrees)), Some(degrees)),
                    })
                }
            },
        }
    }
}

/// Returns the offset between two transforms of a track's bone.
pub(super) fn change(track: Track, from: Transform, to: Transform) -> Vec3 {
    match track {
        Track::Rotation(_) => {
            let turn = (to.rotation.as_dquat() * from.rotation.as_dquat().conjugate()).normalize();
            let (sine, axis) = (turn.xyz().length(), turn.xyz().normalize_or_zero() * turn.w.signum());
            (axis * 2.0 * sine.atan2(turn.w.abs())).as_vec3()
        }
        Track::Scale(_) => to.scale - from.scale,
        Track::Translation(_) | Track::Channel(_) => to.translation - from.translation,
    }
}

impl<T: KeyValue> KeyChain<T> {
    /// Passes each key through a function of its time and value. A cubic's tangents go along.
    pub(crate) fn warp(&mut self, warp: impl Fn(f32, T) -> T) -> Result<(), Error> {
        let warped = |key: Key<T>| {
            let tangent = |slope: T| {
                let [before, after] = [-TANGENT_STEP, TANGENT_STEP].map(|step| {
                    let value = key.value + slope * step;
                    warp(key.time + step, value) - value
                });
                slope + (after - before) * (0.5 / TANGENT_STEP)
            };
            let moved = Key { value: warp(key.time, key.value), ..key };
            match self.interpolation {
                Interpolation::Cubic => moved.with_tangents(tangent(key.in_tangent), tangent(key.out_tangent)),
                _ => moved,
            }
        };
        *self = Self::from_keys(self.interpolation, self.keys().map(warped))?;
        Ok(())
    }
}
