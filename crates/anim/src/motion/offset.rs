//! Moving any track by an offset that changes over time, which is how a pose is keyed with a falloff.
//!
//! An *offset* is a vector: added to a translation or a scale, in x to a float channel, and for a rotation a turn in
//! the parent's space, as its axis times its angle.

use bunraku_math::glam::{Quat, Vec3};

use super::chain::Form;
use super::time::checked_time;
use super::{LoopMode, Motion, RotationChain, Track};
use crate::{Error, Pose, Transform};

/// Smaller changes are rounding: in radians, or as a share of the value.
const ROUNDING: f32 = 1e-5;
/// A track loops if its ends are this near, in the same terms.
const CLOSED: f32 = 1e-3;

impl Motion {
    /// Keys whatever differs between `pose` and the motion at a time, and leaves the other tracks alone.
    ///
    /// The change fades out over `falloff` seconds either side, which is how to mend a capture: with none, only the
    /// key at that time changes. In a loop it wraps round the seam of each track that ends as it began.
    ///
    /// ```
    /// use bunraku_anim::{Bone, Motion, Pose, Skeleton, Transform, glam::Vec3};
    ///
    /// let skeleton = Skeleton::new([Bone::new("Hips", None, Transform::IDENTITY)])?;
    /// let (mut motion, mut pose) = (Motion::new("hop", &skeleton, 2.0)?, Pose::new(&skeleton));
    /// pose.set_local(0, Transform::from_translation(Vec3::Y))?;
    /// motion.set_pose(1.0, &pose, 0.5)?;
    ///
    /// motion.sample(1.25, &mut pose)?;
    /// assert_eq!(pose.local(0).unwrap().translation.y, 0.5);
    /// # Ok::<(), bunraku_anim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, the time is not between 0 and 1e9, or the falloff is negative or not finite.
    #[doc(alias = "proportional_editing", alias = "soft_selection")]
    pub fn set_pose(&mut self, time: f32, pose: &Pose, falloff: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        if !(falloff >= 0.0 && falloff.is_finite()) {
            return Err(Error::Invalid("a falloff must be finite and not negative"));
        }
        let time = checked_time(time.into())?;
        self.all_or_nothing(|motion| {
            for track in Track::all(pose.skeleton()) {
                let (offset, size) = motion.offset_to(track, time, pose);
                if offset.length() > ROUNDING * size {
                    motion.grow_to(time);
                    motion.offset_with_falloff(track, time, falloff, size, pose)?;
                }
            }
            Ok(())
        })
    }

    /// Returns the offset from the motion to a pose, and the size of the value.
    fn offset_to(&self, track: Track, time: f32, pose: &Pose) -> (Vec3, f32) {
        match track {
            Track::Channel(channel) => (Vec3::X * (pose.channels()[channel] - self.channel_value(channel, time)), 1.0),
            Track::Translation(bone) | Track::Rotation(bone) | Track::Scale(bone) => {
                let now = self.sample_local(time, bone);
                let size = if let Track::Translation(_) = track { now.translation.length() } else { 1.0 };
                (change(track, now, pose.rows.local(bone)), size)
            }
        }
    }

    /// Moves a track to `pose` at `time`, and by a smoothstep of that offset on either side.
    fn offset_with_falloff(
        &mut self,
        track: Track,
        time: f32,
        falloff: f32,
        size: f32,
        pose: &Pose,
    ) -> Result<(), Error> {
        let length = self.length;
        let wraps = self.loop_mode == LoopMode::Loop
            && falloff > 0.0
            && (time < falloff || time + falloff > length)
            && self.change_between(track, 0.0, length).length() <= CLOSED * size;
        let (falloff, laps) =
            if wraps { (falloff.min(length / 2.0), [-length, 0.0, length]) } else { (falloff, [0.0; 3]) };
        let edges = laps.into_iter().flat_map(|lap| [-falloff, 0.0, falloff].map(|edge| time + lap + edge));
        self.add_keys(track, edges.map(|edge| edge.clamp(0.0, length)))?;

        let time = self.key_near(track, time);
        let (offset, _) = self.offset_to(track, time, pose);
        if falloff == 0.0 {
            return self.offset_key(track, time, offset);
        }
        self.offset_track(track, |other| {
            let distance = laps.map(|lap| (other - time - lap).abs()).into_iter().fold(f32::INFINITY, f32::min);
            let share = (1.0 - distance / falloff).max(0.0);
            offset * share * share * (3.0 - 2.0 * share)
        })
    }

    /// Gives each of the tracks that moves a key at the motion's end, with the value that it has at time 0.
    pub(crate) fn close_tracks(&mut self, tracks: impl IntoIterator<Item = Track>) -> Result<(), Error> {
        self.all_or_nothing(|motion| {
            for track in tracks {
                if motion.times(track).len() > 1 {
                    motion.add_keys(track, [0.0, motion.length])?;
                    let last = motion.key_near(track, motion.length);
                    let offset = motion.change_between(track, last, 0.0);
                    motion.offset_key(track, last, offset)?;
                }
            }
            Ok(())
        })
    }

    /// Returns the offset that takes a track from its value at one time to that at another. The track must exist.
    pub(crate) fn change_between(&self, track: Track, from: f32, to: f32) -> Vec3 {
        match track {
            Track::Channel(channel) => Vec3::X * (self.channel_value(channel, to) - self.channel_value(channel, from)),
            Track::Translation(bone) | Track::Rotation(bone) | Track::Scale(bone) => {
                change(track, self.sample_local(from, bone), self.sample_local(to, bone))
            }
        }
    }

    /// Makes sure that a track has keys at some times. One that has none first gets a rest key at time 0.
    pub(crate) fn add_keys(&mut self, track: Track, times: impl IntoIterator<Item = f32>) -> Result<(), Error> {
        if self.times(track).is_empty() {
            let resting = self.clone();
            self.chain_mut(track)?;
            self.sample_track(&resting, track, &[0.0])?;
        }
        let chain = self.chain_mut(track)?;
        for time in times {
            chain.add_key(time)?;
        }
        Ok(())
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

    fn offset_key(&mut self, track: Track, time: f32, offset: Vec3) -> Result<(), Error> {
        self.offset_track(track, |other| if other == time { offset } else { Vec3::ZERO })
    }
}

/// Returns the offset between two transforms of a track's bone.
fn change(track: Track, from: Transform, to: Transform) -> Vec3 {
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
