//! Posing one bone at one time, as an editor's buttons do.

use bunraku_math::glam::{Quat, Vec3};

use super::chain::{EDIT_TOLERANCE_DEGREES, Form, Rewinding};
use super::time::checked_time;
use super::{Key, Motion, RotationChain, Track};
use crate::{Error, Euler, EulerOrder};

impl Motion {
    /// Returns a bone's Euler angles at a time. For a quaternion chain they are the least angles from rest, in the
    /// default order.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or the time is NaN.
    pub fn angles(&self, bone: usize, time: f32) -> Result<Euler, Error> {
        let rest = self.skeleton.check_bone(bone)?.rest.rotation;
        if time.is_nan() {
            return Err(Error::NotFinite("the time"));
        }
        Ok(match self.bone(bone).map(|chains| &chains.rotation) {
            Some(RotationChain::Euler(chain)) => {
                Euler::from_degrees(chain.degrees.sample(time).unwrap_or_else(|| chain.encode(rest, None)), chain.order)
            }
            Some(RotationChain::Quaternion(chain)) => {
                Euler::IDENTITY.nearest(rest.conjugate() * chain.sample(time).unwrap_or(rest))
            }
            None => Euler::IDENTITY,
        })
    }

    /// Adds to a bone's Euler angles at a time.
    ///
    /// Where there is no key, one is made from the interpolated pose, so that nothing jumps. A chain without keys first
    /// gets a rest key at time 0, and a quaternion chain first [becomes Euler](Self::convert_to_euler), within 0.02°.
    /// The motion grows to hold a key past its end.
    ///
    /// # Errors
    ///
    /// If there is no such bone, the time is not between 0 and 1e9, or the angles are not finite.
    pub fn add_angles(&mut self, bone: usize, time: f32, degrees: Vec3) -> Result<(), Error> {
        let time = self.key_near(Track::Rotation(bone), time);
        self.set_angles(bone, time, self.angles(bone, time)?.degrees + degrees)
    }

    /// Sets a bone's Euler angles at a time, and otherwise does as [`add_angles`](Self::add_angles).
    ///
    /// # Errors
    ///
    /// As [`add_angles`](Self::add_angles).
    pub fn set_angles(&mut self, bone: usize, time: f32, degrees: Vec3) -> Result<(), Error> {
        let shown = self.angles(bone, time)?;
        let rest = self.skeleton.bones()[bone].rest.rotation;
        self.edit_at(Track::Rotation(bone), time, |motion, time| {
            let rotation = &mut motion.bone_mut(bone)?.rotation;
            if let RotationChain::Euler(chain) = rotation {
                let resting = chain.encode(rest, None);
                return chain.degrees.change(time, resting, |_| degrees);
            }
            let mut chain = rotation.to_euler(shown.order, rest, Quat::IDENTITY, EDIT_TOLERANCE_DEGREES)?;
            // The converted chain may have wound on from the least angles that were shown.
            chain.degrees.change(time, Vec3::ZERO, |wound| {
                let rewinding = Rewinding::new(shown.degrees, wound, shown.order);
                rewinding.key(Key::new(time, degrees)).value
            })?;
            *rotation = RotationChain::Euler(chain);
            Ok(())
        })
    }

    /// Adds to a bone's translation at a time, in its parent's space. Keys are made as by
    /// [`add_angles`](Self::add_angles).
    ///
    /// # Errors
    ///
    /// If there is no such bone, the time is not between 0 and 1e9, or the offset is not finite.
    pub fn add_translation(&mut self, bone: usize, time: f32, offset: Vec3) -> Result<(), Error> {
        let rest = self.skeleton.check_bone(bone)?.rest.translation;
        self.edit_at(Track::Translation(bone), time, |motion, time| {
            motion.bone_mut(bone)?.translation.change(time, rest, |old| old + offset)
        })
    }

    /// Sets a bone's translation at a time, in its parent's space.
    ///
    /// # Errors
    ///
    /// As [`add_translation`](Self::add_translation).
    pub fn set_translation(&mut self, bone: usize, time: f32, translation: Vec3) -> Result<(), Error> {
        let rest = self.skeleton.check_bone(bone)?.rest.translation;
        self.edit_at(Track::Translation(bone), time, |motion, time| {
            motion.bone_mut(bone)?.translation.change(time, rest, |_| translation)
        })
    }

    /// Sets a bone's scale at a time.
    ///
    /// # Errors
    ///
    /// As [`add_translation`](Self::add_translation).
    pub fn set_scale(&mut self, bone: usize, time: f32, scale: Vec3) -> Result<(), Error> {
        let rest = self.skeleton.check_bone(bone)?.rest.scale;
        self.edit_at(Track::Scale(bone), time, |motion, time| {
            motion.bone_mut(bone)?.scale.change(time, rest, |_| scale)
        })
    }

    /// Sets a float channel's value at a time. Keys are made as by [`add_angles`](Self::add_angles).
    ///
    /// # Errors
    ///
    /// If there is no such channel, the time is not between 0 and 1e9, or the value is not finite.
    pub fn set_channel(&mut self, channel: usize, time: f32, value: f32) -> Result<(), Error> {
        let rest = self.skeleton.channels().get(channel).ok_or(Error::NoSuchChannel(channel))?.rest;
        self.edit_at(Track::Channel(channel), time, |motion, time| {
            motion.channel_mut(channel)?.change(time, rest, |_| value)
        })
    }

    /// Sets the in and out tangents of the key at `time`, on one axis, in change per second. `None` keeps one.
    ///
    /// The chain becomes cubic, and a rotation's becomes Euler angles in degrees. A float channel has only axis 0.
    ///
    /// # Errors
    ///
    /// If there is no such key or axis, or a slope is not finite.
    pub fn set_tangents(
        &mut self,
        track: Track,
        time: f32,
        axis: usize,
        slopes: [Option<f32>; 2],
    ) -> Result<(), Error> {
        if axis >= if track.bone().is_some() { 3 } else { 1 } {
            return Err(Error::Invalid("the track has no such axis"));
        }
        let on_axis = |mut tangent: Vec3, slope: f32| {
            tangent[axis] = slope;
            tangent
        };
        self.all_or_nothing(|motion| match track {
            Track::Channel(channel) => motion.channel_mut(channel)?.set_slopes(time, slopes, |_, slope| slope),
            Track::Translation(bone) => motion.bone_mut(bone)?.translation.set_slopes(time, slopes, on_axis),
            Track::Scale(bone) => motion.bone_mut(bone)?.scale.set_slopes(time, slopes, on_axis),
            Track::Rotation(bone) => {
                let rest = motion.skeleton.check_bone(bone)?.rest.rotation;
                let rotation = &mut motion.bone_mut(bone)?.rotation;
                let mut chain = match &*rotation {
                    RotationChain::Euler(chain) => chain.clone(),
                    other => other.to_euler(EulerOrder::default(), rest, Quat::IDENTITY, EDIT_TOLERANCE_DEGREES)?,
                };
                chain.degrees.set_slopes(time, slopes, on_axis)?;
                *rotation = RotationChain::Euler(chain);
                Ok(())
            }
        })
    }

    /// [Turns](RotationChain::to_euler) a bone's rotation into Euler keys in which zero angles are its rest.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or as [`KeyChain::to_linear`](crate::KeyChain::to_linear).
    pub fn convert_to_euler(&mut self, bone: usize, order: EulerOrder, tolerance_degrees: f32) -> Result<(), Error> {
        let rest = self.skeleton.check_bone(bone)?.rest.rotation;
        self.edit_rotation(bone, |chain| {
            chain.to_euler(order, rest, Quat::IDENTITY, tolerance_degrees).map(RotationChain::Euler)
        })
    }

    /// [Turns](RotationChain::to_quaternion) a bone's rotation into quaternion keys.
    ///
    /// # Errors
    ///
    /// If there is no such bone, or as [`KeyChain::to_linear`](crate::KeyChain::to_linear).
    pub fn convert_to_quaternion(&mut self, bone: usize, tolerance_degrees: f32) -> Result<(), Error> {
        self.edit_rotation(bone, |chain| chain.to_quaternion(tolerance_degrees).map(RotationChain::Quaternion))
    }

    /// [Unwraps](crate::EulerChain::unwrap_angles) a bone's Euler keys. Quaternion keys stay as they are.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn unwrap_angles(&mut self, bone: usize) -> Result<(), Error> {
        if let RotationChain::Euler(chain) = &mut self.bone_mut(bone)?.rotation {
            chain.unwrap_angles();
        }
        Ok(())
    }

    fn edit_rotation(
        &mut self,
        bone: usize,
        convert: impl FnOnce(&RotationChain) -> Result<RotationChain, Error>,
    ) -> Result<(), Error> {
        self.all_or_nothing(|motion| {
            let rotation = &mut motion.bone_mut(bone)?.rotation;
            *rotation = convert(rotation)?;
            Ok(())
        })
    }

    /// Edits one track in place, so that keying a long chain does not copy it. `edit` must fail before it changes keys.
    fn edit_at(
        &mut self,
        track: Track,
        time: f32,
        edit: impl FnOnce(&mut Self, f32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let time = checked_time(time.into())?;
        match self.interpolation(track) {
            Some(_) => edit(self, time)?,
            None => self.all_or_nothing(|motion| edit(motion, time))?,
        }
        self.grow_to(time);
        Ok(())
    }
}
