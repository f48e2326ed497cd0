//! Editable animation: keys at their exact times.
//!
//! This file has [`Motion`] with its settings, events and chains. The chains themselves are in `chain`, and each other
//! job has a file:
//!
//! | To | See |
//! | --- | --- |
//! | evaluate a pose | `sample` |
//! | find keys by track and time | `track` |
//! | key one bone, or a whole pose with a falloff | `posing`, `offset` |
//! | select, move, copy and paste keys | `selection`, `clipboard` |
//! | trim, stretch and reverse | `timing` |
//! | drop needless keys | `reduce` |
//! | make keys from computed poses | `record` |
//! | store a change for undo | `patch` |

mod chain;
mod clipboard;
mod event;
mod levers;
mod offset;
mod patch;
mod posing;
pub(crate) mod record;
mod reduce;
pub(crate) mod refine;
mod sample;
mod selection;
mod time;
mod timing;
mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use bunraku_math::glam::Vec3;
pub use chain::{EulerChain, Interpolation, Key, KeyChain, KeyValue, RotationChain};
pub use clipboard::Clipboard;
pub use event::Event;
pub(crate) use levers::Levers;
pub(crate) use patch::MotionPatch;
pub use selection::Selection;
pub use time::KEY_TIME_TOLERANCE;
pub(crate) use time::MAX_TIME;
use time::same_time;
pub use track::Track;

use crate::error::check_finite;
use crate::{Bone, Error, EulerOrder, Skeleton};

/// What playback does at the end of a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LoopMode {
    /// Stops there.
    Once,
    /// Starts again.
    #[default]
    Loop,
    /// Turns round.
    PingPong,
}

/// The keys of one bone, in its parent's space. Where a chain is empty, that part of the bone rests.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneChains {
    /// The position itself, not an offset from rest.
    pub translation: KeyChain<Vec3>,
    /// At first an Euler chain in the default order, in which zero angles are the rest rotation.
    pub rotation: RotationChain,
    /// The scale itself, not a factor of rest.
    pub scale: KeyChain<Vec3>,
}

impl BoneChains {
    fn empty(bone: &Bone) -> Self {
        let euler =
            EulerChain { pre: bone.rest.rotation, ..EulerChain::new(EulerOrder::default(), KeyChain::default()) };
        Self { translation: KeyChain::default(), rotation: RotationChain::Euler(euler), scale: KeyChain::default() }
    }

    /// Returns the key times and the interpolation of each of the three chains.
    pub(crate) fn timings(&self) -> impl Iterator<Item = (&[f32], Interpolation)> {
        let rotation = match &self.rotation {
            RotationChain::Euler(chain) => chain.degrees.interpolation(),
            RotationChain::Quaternion(chain) => chain.interpolation(),
        };
        let vectors = [&self.translation, &self.scale].map(|chain| (chain.times(), chain.interpolation()));
        vectors.into_iter().chain([(self.rotation.times(), rotation)])
    }
}

/// The exact, editable form of an animation: key chains for the bones and channels of one skeleton, and events.
///
/// Clones share each bone's chains until one of them changes it. An edit that fails changes nothing.
///
/// ```
/// use bunraku_anim::{Bone, Motion, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Wheel", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::new("spin", &skeleton, 1.0)?;
/// motion.add_angles(0, 1.0, Vec3::Y * 720.0)?;
/// assert_eq!(motion.angles(0, 0.75)?.degrees.y, 540.0);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "animation")]
pub struct Motion {
    skeleton: Skeleton,
    name: String,
    length: f32,
    speed: f32,
    loop_mode: LoopMode,
    events: Vec<Event>,
    // Maps, because a file may have thousands of nodes and a motion for each.
    bones: BTreeMap<usize, Arc<BoneChains>>,
    channels: BTreeMap<usize, Arc<KeyChain<f32>>>,
}

impl Motion {
    /// Returns a looping motion, `length` seconds long, with a rest key at time 0 on every bone.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9.
    pub fn new(name: impl Into<String>, skeleton: &Skeleton, length: f32) -> Result<Self, Error> {
        let mut motion = Self::empty(name, skeleton, length)?;
        for (index, bone) in skeleton.bones().iter().enumerate() {
            let chains = motion.bone_mut(index)?;
            chains.translation.insert_at(0, Key::new(0.0, bone.rest.translation));
            chains.scale.insert_at(0, Key::new(0.0, bone.rest.scale));
            if let RotationChain::Euler(euler) = &mut chains.rotation {
                euler.degrees.insert_at(0, Key::new(0.0, Vec3::ZERO));
            }
        }
        Ok(motion)
    }

    /// Returns a looping motion, `length` seconds long, without keys.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9.
    pub fn empty(name: impl Into<String>, skeleton: &Skeleton, length: f32) -> Result<Self, Error> {
        let mut motion = Self {
            skeleton: skeleton.clone(),
            name: name.into(),
            length: 0.0,
            speed: 1.0,
            loop_mode: LoopMode::default(),
            events: Vec::new(),
            bones: BTreeMap::new(),
            channels: BTreeMap::new(),
        };
        motion.set_length(length)?;
        Ok(motion)
    }

    /// Returns the skeleton that is animated.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The skeleton must have every bone and channel that has a chain.
    pub(crate) fn set_skeleton(&mut self, skeleton: &Skeleton) {
        self.skeleton = skeleton.clone();
    }

    /// Returns the name, which may be empty or the same as another motion's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Renames the motion.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.name = name.into();
    }

    /// Returns the length in seconds, at a speed of 1.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Sets the length in seconds. Keys and events past the end are kept, but not played.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9.
    pub fn set_length(&mut self, length: f32) -> Result<(), Error> {
        if !(0.0..=MAX_TIME).contains(&length) {
            return Err(Error::Invalid("a motion's length must be between 0 and 1e9 seconds"));
        }
        self.length = length + 0.0;
        Ok(())
    }

    /// Returns the speed at which playback starts. Sampling by time ignores it.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the speed at which playback starts; a negative one plays backwards.
    ///
    /// # Errors
    ///
    /// If the speed is not finite.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), Error> {
        check_finite("the speed", speed)?;
        self.speed = speed;
        Ok(())
    }

    /// Returns what playback does at the end.
    pub fn loop_mode(&self) -> LoopMode {
        self.loop_mode
    }

    /// Sets what playback does at the end.
    pub fn set_loop_mode(&mut self, loop_mode: LoopMode) {
        self.loop_mode = loop_mode;
    }

    /// Returns the events, earliest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Adds an event after any others at its time, and returns its position among the events.
    ///
    /// # Errors
    ///
    /// If a time is not between 0 and 1e9, or a span ends before it begins.
    pub fn add_event(&mut self, event: Event) -> Result<usize, Error> {
        if !(event.time >= 0.0 && (event.time..=MAX_TIME).contains(&event.end.unwrap_or(event.time))) {
            return Err(Error::Invalid("an event must lie between 0 and 1e9 seconds, and not end before it begins"));
        }
        let index = self.events.partition_point(|other| other.time <= event.time);
        self.events.insert(index, event);
        Ok(index)
    }

    /// Removes the event at a position among the events, and returns it.
    ///
    /// # Errors
    ///
    /// If there is no such event.
    pub fn remove_event(&mut self, index: usize) -> Result<Event, Error> {
        if index >= self.events.len() {
            return Err(Error::Invalid("there is no such event"));
        }
        Ok(self.events.remove(index))
    }

    /// Returns a bone's chains, or `None` if it has none.
    pub fn bone(&self, bone: usize) -> Option<&BoneChains> {
        self.bones.get(&bone).map(Arc::as_ref)
    }

    pub(crate) fn has_keys_on(&self, bone: usize) -> bool {
        self.bone(bone).is_some_and(|chains| chains.timings().any(|(times, _)| !times.is_empty()))
    }

    /// Returns a bone's chains to change, making empty ones if it has none.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn bone_mut(&mut self, bone: usize) -> Result<&mut BoneChains, Error> {
        let found = self.skeleton.check_bone(bone)?;
        Ok(Arc::make_mut(self.bones.entry(bone).or_insert_with(|| Arc::new(BoneChains::empty(found)))))
    }

    /// Returns the bones that have chains, lowest index first.
    pub fn bones(&self) -> impl Iterator<Item = (usize, &BoneChains)> + Clone {
        self.bones.iter().map(|(&bone, chains)| (bone, &**chains))
    }

    /// Returns a float channel's chain, or `None` if it has none.
    pub fn channel(&self, channel: usize) -> Option<&KeyChain<f32>> {
        self.channels.get(&channel).map(Arc::as_ref)
    }

    /// Returns a float channel's chain to change, making an empty one if it has none.
    ///
    /// # Errors
    ///
    /// If there is no such channel.
    pub fn channel_mut(&mut self, channel: usize) -> Result<&mut KeyChain<f32>, Error> {
        self.skeleton.channels().get(channel).ok_or(Error::NoSuchChannel(channel))?;
        Ok(Arc::make_mut(self.channels.entry(channel).or_default()))
    }

    /// Returns the float channels that have chains, lowest index first.
    pub fn channels(&self) -> impl Iterator<Item = (usize, &KeyChain<f32>)> + Clone {
        self.channels.iter().map(|(&channel, chain)| (channel, &**chain))
    }

    /// Runs an edit of several steps on a copy, which shares the chains that it leaves alone.
    pub(crate) fn all_or_nothing<R>(&mut self, edit: impl FnOnce(&mut Self) -> Result<R, Error>) -> Result<R, Error> {
        let mut copy = self.clone();
        let result = edit(&mut copy)?;
        *self = copy;
        Ok(result)
    }

    /// Lengthens the motion so that a key at `time` is played.
    fn grow_to(&mut self, time: f32) {
        if time > self.length && !same_time(self.length, time) {
            self.length = time;
        }
    }
}
