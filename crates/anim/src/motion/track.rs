//! A motion's chains by address, whatever they hold.

use std::ops::{Bound, RangeBounds};

use super::chain::{AnyChain, Form};
use super::time::indices_in;
use super::{BoneChains, EulerChain, Interpolation, KeyChain, Motion, RotationChain};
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

    /// Returns the time of the key that counts as being at a time.
    pub(super) fn key_near(&self, track: Track, time: f32) -> f32 {
        let near = self.key_times(track, time..=time).rev();
        near.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs())).unwrap_or(time)
    }

    /// Gives a track keys at these times, with the values that `source` has there.
    pub(crate) fn sample_track(&mut self, source: &Motion, track: Track, times: &[f32]) -> Result<(), Error> {
        let (Track::Translation(index) | Track::Rotation(index) | Track::Scale(index) | Track::Channel(index)) = track;
        if track.bone().is_none() {
            let rest = self.skeleton.channels()[index].rest;
            *self.channel_mut(index)? = source.channel(index).unwrap_or(&KeyChain::default()).sampled(times, rest)?;
            return Ok(());
        }
        let rest = self.skeleton.bones()[index].rest;
        let resting = BoneChains::empty(&self.skeleton.bones()[index]);
        let (from, to) = (source.bone(index).unwrap_or(&resting), self.bone_mut(index)?);
        match (track, &from.rotation) {
            (Track::Translation(_), _) => to.translation = from.translation.sampled(times, rest.translation)?,
            (Track::Scale(_), _) => to.scale = from.scale.sampled(times, rest.scale)?,
            (_, RotationChain::Quaternion(chain)) => {
                to.rotation = RotationChain::Quaternion(chain.sampled(times, rest.rotation)?);
            }
            (_, RotationChain::Euler(chain)) => {
                let degrees = chain.degrees.sampled(times, chain.encode(rest.rotation, None))?;
                to.rotation = RotationChain::Euler(EulerChain { degrees, ..*chain });
            }
        }
        Ok(())
    }
}
