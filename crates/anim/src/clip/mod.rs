//! Clips: motions baked for playing, in either of two storages, with their root motion, footfalls and file.

mod bake;
mod bind;
mod binding;
mod bytes;
mod compact;
mod fast;
mod file;
mod footfalls;
mod frames;
mod mirror;
pub(crate) mod root_motion;
#[cfg(test)]
mod tests;
mod timeline;

use std::fmt;
use std::sync::Arc;

pub use bake::{BakeOptions, Deviation, Storage};
pub use file::ClipSet;
pub(crate) use footfalls::{FOOTFALLS, Feet};
use frames::Frames;
pub use root_motion::{Axis, RootMotion, RootPath};
use root_motion::{RootOptions, RootTracks};

use crate::rows::Rows;
use crate::{Error, Event, LoopMode, Motion, Pose, Skeleton, Symmetry, Transform};

/// The packed, immutable form of a [`Motion`], for playing. Clones share their storage.
///
/// All tracks lie on one time axis, so sampling is one lookup and one pass over eight bones at a time. It keeps no
/// state, and is as fast backwards or seeking as forwards. There are two kinds of [`Storage`], and a [`ClipSet`] saves
/// and loads clips of either.
///
/// ```
/// use bunraku_anim::{Bone, Clip, Interpolation, Key, KeyChain, Motion, Pose, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Lift", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::empty("Rise", &skeleton, 2.0)?;
/// let keys = [Key::new(0.0, Vec3::ZERO), Key::new(2.0, Vec3::Y)];
/// motion.bone_mut(0)?.translation = KeyChain::from_keys(Interpolation::Linear, keys)?;
///
/// let clip = Clip::bake(&motion)?;
/// let mut pose = Pose::new(&skeleton);
/// clip.sample(0.5, &mut pose)?;
/// assert_eq!(pose.local(0).unwrap().translation.y, 0.25);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "AnimationClip")]
pub struct Clip(Arc<Shared>);

/// Clips that are made from one another differ in these, and share their frames.
#[derive(Clone)]
struct Shared {
    skeleton: Skeleton,
    frames: Frames,
    /// Applied to each pose that is sampled.
    mirror: Option<Arc<Symmetry>>,
    name: String,
    length: f32,
    speed: f32,
    loop_mode: LoopMode,
    events: Box<[Event]>,
    root_motion: Option<RootOptions>,
    root_tracks: RootTracks,
}

impl Clip {
    /// Bakes a motion within the default tolerances of [`BakeOptions`].
    ///
    /// # Errors
    ///
    /// As [`bake_with`](Self::bake_with).
    pub fn bake(motion: &Motion) -> Result<Self, Error> {
        Self::bake_with(motion, &BakeOptions::default())
    }

    /// Bakes a motion, with as few frames as the tolerances allow. Steps and jumps stay sharp.
    ///
    /// # Errors
    ///
    /// If a tolerance is not positive or cannot be met, the clip would be too large, or the motion's matrices
    /// overflow.
    pub fn bake_with(motion: &Motion, options: &BakeOptions) -> Result<Self, Error> {
        Ok(Self(Arc::new(Shared {
            skeleton: motion.skeleton().clone(),
            frames: bake::bake(motion, options)?,
            mirror: None,
            name: motion.name().to_owned(),
            length: motion.length(),
            speed: motion.speed(),
            loop_mode: motion.loop_mode(),
            events: motion.events().into(),
            root_motion: None,
            root_tracks: RootTracks::default(),
        })))
    }

    /// Returns the clip with another loop mode. The two share their frames.
    #[must_use]
    pub fn with_loop_mode(&self, loop_mode: LoopMode) -> Self {
        self.changed(|clip| clip.loop_mode = loop_mode)
    }

    /// Returns the clip with these events too, which must be valid.
    pub(crate) fn with_events(&self, events: impl IntoIterator<Item = Event>) -> Self {
        let mut events: Vec<Event> = self.events().iter().cloned().chain(events).collect();
        events.sort_by(|first, second| first.time.total_cmp(&second.time));
        self.changed(|clip| clip.events = events.into())
    }

    /// Returns a changed copy, which shares the frames.
    fn changed(&self, change: impl FnOnce(&mut Shared)) -> Self {
        let mut shared = Shared::clone(&self.0);
        change(&mut shared);
        Self(Arc::new(shared))
    }

    /// Overwrites `pose` with the pose at a time in seconds, which is clamped to the clip's length.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the time is NaN.
    pub fn sample(&self, time: f32, pose: &mut Pose) -> Result<(), Error> {
        self.0.skeleton.check_matches(pose.skeleton())?;
        if time.is_nan() {
            return Err(Error::NotFinite("the time"));
        }
        self.sample_rows(time, &mut pose.rows, &[]);
        Ok(())
    }

    /// Where `unneeded` is true for a row of the pose, that row may be left with any numbers.
    #[inline]
    pub(crate) fn sample_rows(&self, time: f32, rows: &mut Rows, unneeded: &[bool]) {
        match &self.0.mirror {
            None => self.0.frames.sample(&self.0.skeleton, time, rows, unneeded),
            Some(symmetry) => {
                self.0.frames.sample(&self.0.skeleton, time, rows, &[]);
                symmetry.mirror_rows(rows);
            }
        }
    }

    /// Returns one bone's transform in its parent's space at a time, which is clamped, or `None` if there is no such
    /// bone or the time is NaN.
    pub fn sample_local(&self, time: f32, bone: usize) -> Option<Transform> {
        if bone >= self.0.skeleton.bones().len() || time.is_nan() {
            return None;
        }
        let stored = |bone| self.0.frames.sample_local(&self.0.skeleton, time, bone);
        Some(match &self.0.mirror {
            None => stored(bone),
            Some(symmetry) => symmetry.mirror_local(bone, stored),
        })
    }

    /// Returns the skeleton that is animated.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    /// Returns the motion's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Returns the length in seconds, at a speed of 1.
    #[inline]
    pub fn length(&self) -> f32 {
        self.0.length
    }

    /// Returns the speed at which playback starts. Sampling by time ignores it.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.0.speed
    }

    /// Returns what playback does at the end.
    #[inline]
    pub fn loop_mode(&self) -> LoopMode {
        self.0.loop_mode
    }

    /// Returns the motion's events, earliest first.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.0.events
    }

    /// Returns the times within its length at which the motion has keys, ascending and each once.
    ///
    /// A compact clip lists them at the first call, and has evenly spaced ones only to within rounding.
    pub fn key_times(&self) -> &[f32] {
        self.0.frames.key_times()
    }

    /// Returns how many of the key times are not after `time`, without listing them.
    pub(crate) fn keys_up_to(&self, time: f32) -> usize {
        self.0.frames.keys_up_to(time)
    }

    /// Returns how the frames are stored. A motion that does not suit compact storage has fast storage instead.
    pub fn storage(&self) -> Storage {
        match self.0.frames {
            Frames::Fast(_) => Storage::Fast,
            Frames::Compact(_) => Storage::Compact,
        }
    }

    /// Returns the memory that the clip holds, apart from its name, events and skeleton.
    pub fn size_bytes(&self) -> usize {
        size_of::<Shared>() + self.0.frames.size_bytes()
    }

    /// Returns whether one clip is a clone of the other.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip")
            .field("name", &self.name())
            .field("length", &self.length())
            .field("storage", &self.storage())
            .field("frames", &self.0.frames.times().len())
            .finish_non_exhaustive()
    }
}
