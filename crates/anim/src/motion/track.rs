//! A motion's chains by address, whatever they hold.

use std::ops::{Bound, RangeBounds};

use super::KeyValue;
use super::time::{TimeMap, indices_in, same_time};
use super::{Interpolation, KeyChain, Motion, RotationChain};
use crate::{Error, Skeleton};

/// Names one chain of a motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Track {
    /// The translation of a bone.
    Translation(usize),
    /// The rotation of a bone.
    Rotation(usize),
    /// The scale of a bone.
    Scale(usize),
    /// A float channel.
    Channel(usize),
}

impl Track {
    /// Returns a bone's translation, rotation and scale.
    pub const fn of_bone(bone: usize) -> [Self; 3] {
        [Self::Translation(bone), Self::Rotation(bone), Self::Scale(bone)]
    }

    /// Returns the tracks of every bone and float channel.
    pub fn all(skeleton: &Skeleton) -> impl Iterator<Item = Self> + Clone + use<> {
        (0..skeleton.bones().len()).flat_map(Self::of_bone).chain((0..skeleton.channels().len()).map(Self::Channel))
    }

    /// Returns the bone, or `None` for a float channel.
    pub const fn bone(self) -> Option<usize> {
        match self {
            Self::Translation(bone) | Self::Rotation(bone) | Self::Scale(bone) => Some(bone),
            Self::Channel(_) => None,
        }
    }
}

impl Motion {
    /// Returns the times of a track's keys within a span, earliest first. Finding them is a binary search.
    ///
    /// A key within [`KEY_TIME_TOLERANCE`](crate::KEY_TIME_TOLERANCE) of a bound counts as on it.
    pub fn key_times<Span: RangeBounds<f32>>(
        &self,
        track: Track,
        span: Span,
    ) -> impl DoubleEndedIterator<Item = f32> + ExactSizeIterator + Clone + use<'_, Span> {
        let times = self.times(track);
        times[indices_in(times, span)].iter().copied()
    }

    /// Returns the time of the last key that any of the tracks has before `time`.
    pub fn previous_key(&self, tracks: impl IntoIterator<Item = Track>, time: f32) -> Option<f32> {
        tracks.into_iter().filter_map(|track| self.key_times(track, ..time).next_back()).reduce(f32::max)
    }

    /// Returns the time of the first key that any of the tracks has after `time`.
    pub fn next_key(&self, tracks: impl IntoIterator<Item = Track>, time: f32) -> Option<f32> {
        let after = (Bound::Excluded(time), Bound::Unbounded);
        tracks.into_iter().filter_map(|track| self.key_times(track, after).next()).reduce(f32::min)
    }

    /// Returns the number of keys in all chains.
    pub fn key_count(&self) -> usize {
        self.keyed_tracks().into_iter().map(|track| self.times(track).len()).sum()
    }

    /// Returns a track's interpolation, or `None` if it has no chain.
    pub fn interpolation(&self, track: Track) -> Option<Interpolation> {
        self.chain(track).map(AnyChain::interpolation)
    }

    /// Sets the interpolation of whole chains. A chain that becomes cubic [keeps its curve](KeyChain::to_cubic). One
    /// that becomes a [loop spline](Interpolation::LoopSpline) and ends early gets its first value at the motion's end.
    ///
    /// # Errors
    ///
    /// If a bone or channel does not exist, or a slope is too steep for `f32`.
    pub fn set_interpolation(
        &mut self,
        tracks: impl IntoIterator<Item = Track>,
        interpolation: Interpolation,
    ) -> Result<(), Error> {
        self.all_or_nothing(|motion| {
            for track in tracks {
                motion.chain_mut(track)?.convert(interpolation)?;
                if interpolation == Interpolation::LoopSpline && motion.key_times(track, motion.length..).len() == 0 {
                    motion.close_tracks([track])?;
                }
            }
            Ok(())
        })
    }

    pub(crate) fn times(&self, track: Track) -> &[f32] {
        self.chain(track).map_or(&[], AnyChain::times)
    }

    pub(crate) fn keyed_tracks(&self) -> Vec<Track> {
        let bones = self.bones.keys().copied().flat_map(Track::of_bone);
        let tracks = bones.chain(self.channels.keys().copied().map(Track::Channel));
        tracks.filter(|&track| !self.times(track).is_empty()).collect()
    }

    fn chain(&self, track: Track) -> Option<&dyn AnyChain> {
        Some(match track {
            Track::Translation(bone) => &self.bone(bone)?.translation,
            Track::Rotation(bone) => match &self.bone(bone)?.rotation {
                RotationChain::Euler(chain) => &chain.degrees,
                RotationChain::Quaternion(chain) => chain,
            },
            Track::Scale(bone) => &self.bone(bone)?.scale,
            Track::Channel(channel) => self.channel(channel)?,
        })
    }

    pub(super) fn chain_mut(&mut self, track: Track) -> Result<&mut dyn AnyChain, Error> {
        Ok(match track {
            Track::Translation(bone) => &mut self.bone_mut(bone)?.translation,
            Track::Rotation(bone) => match &mut self.bone_mut(bone)?.rotation {
                RotationChain::Euler(chain) => &mut chain.degrees,
                RotationChain::Quaternion(chain) => chain,
            },
            Track::Scale(bone) => &mut self.bone_mut(bone)?.scale,
            Track::Channel(channel) => self.channel_mut(channel)?,
        })
    }

    /// Runs an edit of several steps on a copy, which shares the chains that it leaves alone.
    pub(crate) fn all_or_nothing<R>(&mut self, edit: impl FnOnce(&mut Self) -> Result<R, Error>) -> Result<R, Error> {
        let mut copy = self.clone();
        let result = edit(&mut copy)?;
        *self = copy;
        Ok(result)
    }

    /// Lengthens the motion so that a key at `time` is played.
    pub(super) fn grow_to(&mut self, time: f32) {
        if time > self.length && !same_time(self.length, time) {
            self.length = time;
        }
    }
}

/// The edits that do not depend on what a chain holds. Lists of times are ascending.
pub(super) trait AnyChain {
    fn times(&self) -> &[f32];
    fn interpolation(&self) -> Interpolation;
    fn convert(&mut self, interpolation: Interpolation) -> Result<(), Error>;
    /// Keeps the keys at these times, or with `inside` false, the others.
    fn keep(&mut self, times: &[f32], inside: bool);
    /// Moves the keys at these times, and returns where they landed.
    fn retime(&mut self, times: &[f32], map: TimeMap) -> Result<Vec<f32>, Error>;
    fn trim(&mut self, start: f32, end: f32) -> Result<(), Error>;
    fn reverse(&mut self, length: f32) -> Result<(), Error>;
    /// Makes sure that there is a key at a time.
    fn add_key(&mut self, time: f32) -> Result<(), Error>;
}

impl<T: KeyValue> AnyChain for KeyChain<T> {
    fn times(&self) -> &[f32] {
        &self.times
    }

    fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    fn convert(&mut self, interpolation: Interpolation) -> Result<(), Error> {
        if interpolation == Interpolation::Cubic {
            *self = self.to_cubic()?;
        }
        self.interpolation = interpolation;
        Ok(())
    }

    fn keep(&mut self, times: &[f32], inside: bool) {
        *self = self.picked(times, inside);
    }

    fn retime(&mut self, times: &[f32], map: TimeMap) -> Result<Vec<f32>, Error> {
        let moved = self.picked(times, true).retimed(map)?;
        self.keep(times, false);
        self.merge(moved.keys())?;
        Ok(moved.times)
    }

    fn trim(&mut self, start: f32, end: f32) -> Result<(), Error> {
        *self = self.trimmed(start, end)?;
        Ok(())
    }

    fn reverse(&mut self, length: f32) -> Result<(), Error> {
        *self = self.reversed(length)?;
        Ok(())
    }

    fn add_key(&mut self, time: f32) -> Result<(), Error> {
        self.insert_on_curve(time).map(drop)
    }
}
