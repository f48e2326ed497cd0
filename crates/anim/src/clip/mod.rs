mod bake;
mod sample;
#[cfg(test)]
mod tests;
mod timeline;
mod tracks;

use std::fmt;
use std::sync::Arc;

pub use bake::BakeOptions;
use fearless_simd::{Level, dispatch};
use sample::Between;
use timeline::Timeline;
use tracks::{Tracks, Words};

use crate::{Error, Event, LoopMode, Motion, Pose, Skeleton, Transform};

/// The packed, immutable form of a [`Motion`], for playing. Clones share their storage.
///
/// All tracks lie on one time axis, so sampling is one lookup and one pass over eight bones at a time. It keeps no
/// state, and is as fast backwards or seeking as forwards.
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
pub struct Clip(Arc<Baked>);

struct Baked {
    skeleton: Skeleton,
    timeline: Timeline,
    tracks: Tracks,
    frames: Box<[Words]>,
    name: String,
    length: f32,
    speed: f32,
    loop_mode: LoopMode,
    events: Box<[Event]>,
    key_times: Box<[f32]>,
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
        let bake::Frames { tracks, times, words, key_times } = bake::bake(motion, options)?;
        Ok(Self(Arc::new(Baked {
            skeleton: motion.skeleton().clone(),
            timeline: Timeline::new(times),
            tracks,
            frames: words.into(),
            name: motion.name().to_owned(),
            length: motion.length(),
            speed: motion.speed(),
            loop_mode: motion.loop_mode(),
            events: motion.events().into(),
            key_times: key_times.into(),
        })))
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
        dispatch!(Level::new(), simd => self.0.tracks.sample(simd, self.between(time), &mut pose.rows));
        Ok(())
    }

    /// Returns one bone's transform in its parent's space at a time, which is clamped, or `None` if there is no such
    /// bone or the time is NaN.
    pub fn sample_local(&self, time: f32, bone: usize) -> Option<Transform> {
        let bone_count = self.0.skeleton.bones().len();
        (bone < bone_count && !time.is_nan())
            .then(|| self.0.tracks.sample_local(self.between(time), bone_count.div_ceil(8), bone))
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
    pub fn key_times(&self) -> &[f32] {
        &self.0.key_times
    }

    /// Returns the memory that the clip holds, apart from its name, events and skeleton.
    pub fn size_bytes(&self) -> usize {
        let Baked { timeline, tracks, frames, key_times, .. } = &*self.0;
        let lists = size_of_val(&**frames) + size_of_val(&**key_times);
        size_of::<Baked>() + timeline.size_bytes() + tracks.size_bytes() + lists
    }

    /// Returns whether one clip is a clone of the other.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline(always)]
    fn between(&self, time: f32) -> Between<'_> {
        let place = self.0.timeline.locate(time);
        let rows = self.0.tracks.rows_per_frame();
        let frames = &self.0.frames;
        Between {
            from: &frames[place.from * rows..][..rows],
            to: &frames[place.to * rows..][..rows],
            fraction: place.fraction,
        }
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip")
            .field("name", &self.name())
            .field("length", &self.length())
            .field("frames", &self.0.timeline.frame_count())
            .finish_non_exhaustive()
    }
}
