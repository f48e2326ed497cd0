use std::collections::BTreeMap;
use std::ops::{RangeBounds, RangeInclusive};

use super::time::{TimeMap, checked_time, indices_in};
use super::{Motion, Track};
use crate::Error;
use crate::error::check_finite;

/// Some keys of a motion, named by track and time. The two keys of a jump count as one.
///
/// A selection borrows nothing, and edits pass over the times at which the motion no longer has a key.
///
/// ```
/// use bunraku_anim::{Bone, Motion, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Arm", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::new("raise", &skeleton, 1.0)?;
/// motion.add_angles(0, 0.5, Vec3::X * 90.0)?;
///
/// let selection = motion.select([0], 0.4..=0.6);
/// let moved = motion.move_keys(&selection, 0.25)?;
/// assert_eq!(moved.span(), Some(0.75..=0.75));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Strictly ascending. A track that was asked for is here even without keys, for symmetric copy to fill.
    pub(super) times: BTreeMap<Track, Vec<f32>>,
}

impl Selection {
    /// Returns the number of keys.
    pub fn len(&self) -> usize {
        self.times.values().map(Vec::len).sum()
    }

    /// Returns whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.tracks().next().is_none()
    }

    /// Returns the tracks that have selected keys.
    pub fn tracks(&self) -> impl Iterator<Item = Track> + Clone + '_ {
        self.keyed().map(|(track, _)| track)
    }

    /// Returns the times of a track's selected keys within a span, as [`Motion::key_times`] does.
    pub fn key_times<Span: RangeBounds<f32>>(
        &self,
        track: Track,
        span: Span,
    ) -> impl DoubleEndedIterator<Item = f32> + ExactSizeIterator + Clone + use<'_, Span> {
        let times = self.times_of(track);
        times[indices_in(times, span)].iter().copied()
    }

    /// Returns whether a track's key at a time is selected.
    pub fn contains(&self, track: Track, time: f32) -> bool {
        self.key_times(track, time..=time).len() > 0
    }

    /// Returns the times of the first key and the last, or `None` if there are no keys.
    pub fn span(&self) -> Option<RangeInclusive<f32>> {
        let ends = self.keyed().map(|(_, times)| (times[0], times[times.len() - 1]));
        ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map(|(first, last)| first..=last)
    }

    /// Adds the keys of another selection.
    pub fn add(&mut self, other: &Self) {
        for (&track, times) in &other.times {
            self.insert(track, [self.times_of(track), times].concat());
        }
    }

    /// Takes away the keys of another selection.
    pub fn remove(&mut self, other: &Self) {
        self.times.retain(|&track, times| {
            times.retain(|&time| !other.contains(track, time));
            !(times.is_empty() && other.times.contains_key(&track))
        });
    }

    pub(crate) fn insert(&mut self, track: Track, mut times: Vec<f32>) {
        times.sort_by(f32::total_cmp);
        times.dedup();
        self.times.insert(track, times);
    }

    pub(crate) fn has_track(&self, track: Track) -> bool {
        self.times.contains_key(&track)
    }

    pub(crate) fn times_of(&self, track: Track) -> &[f32] {
        self.times.get(&track).map_or(&[], Vec::as_slice)
    }

    pub(super) fn keyed(&self) -> impl Iterator<Item = (Track, &[f32])> + Clone {
        self.times.iter().filter(|(_, times)| !times.is_empty()).map(|(&track, times)| (track, times.as_slice()))
    }
}

impl Motion {
    /// Selects the translation, rotation and scale keys that some bones have within a span of time.
    pub fn select(&self, bones: impl IntoIterator<Item = usize>, span: impl RangeBounds<f32>) -> Selection {
        self.select_tracks(bones.into_iter().flat_map(Track::of_bone), span)
    }

    /// Selects the keys that some tracks have within a span of time.
    pub fn select_tracks(&self, tracks: impl IntoIterator<Item = Track>, span: impl RangeBounds<f32>) -> Selection {
        let mut selection = Selection::default();
        for track in tracks {
            selection.insert(track, self.key_times(track, (span.start_bound(), span.end_bound())).collect());
        }
        selection
    }

    /// Selects every key of every bone and float channel.
    pub fn select_all(&self) -> Selection {
        self.select_tracks(Track::all(&self.skeleton), ..)
    }

    /// Removes the selected keys. A chain that loses all its keys rests.
    pub fn delete_keys(&mut self, selection: &Selection) {
        for (track, times) in selection.keyed() {
            if !self.times(track).is_empty()
                && let Ok(chain) = self.chain_mut(track)
            {
                chain.keep(times, false);
            }
        }
    }

    /// Moves the selected keys later, or earlier if `seconds` is negative, and returns them as selected there.
    ///
    /// They replace the keys that they land on, and the motion grows to hold those that land past its end.
    ///
    /// # Errors
    ///
    /// If a key would land before 0 or after 1e9 seconds.
    pub fn move_keys(&mut self, selection: &Selection, seconds: f32) -> Result<Selection, Error> {
        check_finite("the time", seconds)?;
        self.retime(selection, TimeMap { from: 0.0, to: seconds, factor: 1.0 })
    }

    /// Does as [`move_keys`](Self::move_keys), and takes events along. An event, or the end of one, goes along if it
    /// lies within the selection's span and all the keys at the key time nearest to it are selected.
    ///
    /// # Errors
    ///
    /// As [`move_keys`](Self::move_keys).
    pub fn move_keys_and_events(&mut self, selection: &Selection, seconds: f32) -> Result<Selection, Error> {
        let (tracks, span) = (self.keyed_tracks(), selection.span());
        let goes_along = |time: f32| {
            let is_in_span = span.clone().is_some_and(|span| !indices_in(&[time], span).is_empty());
            is_in_span && self.are_nearest_keys_selected(&tracks, selection, time)
        };
        let moved =
            |time: f32| if goes_along(time) { checked_time(f64::from(time) + f64::from(seconds)) } else { Ok(time) };
        let mut events = self.events.clone();
        for event in &mut events {
            event.time = moved(event.time)?;
            event.end = event.end.map(moved).transpose()?.map(|end| end.max(event.time));
        }
        events.sort_by(|first, second| first.time.total_cmp(&second.time));
        let landed = self.move_keys(selection, seconds)?;
        self.events = events;
        Ok(landed)
    }

    /// Multiplies the distance in time of each selected key from `pivot`, and otherwise does as
    /// [`move_keys`](Self::move_keys). A negative factor reverses the keys. Of keys that are squeezed onto one time,
    /// the last stays.
    ///
    /// # Errors
    ///
    /// If the factor is zero or not finite, or a key would land before 0 or after 1e9 seconds.
    pub fn scale_keys(&mut self, selection: &Selection, pivot: f32, factor: f32) -> Result<Selection, Error> {
        check_finite("the time", pivot)?;
        if !factor.is_normal() {
            return Err(Error::Invalid("the factor must be finite and not zero"));
        }
        self.retime(selection, TimeMap { from: pivot, to: pivot, factor })
    }

    /// Returns whether all the keys at the key time nearest to `time` are selected.
    fn are_nearest_keys_selected(&self, tracks: &[Track], selection: &Selection, time: f32) -> bool {
        let around = |&track: &Track| [self.key_times(track, ..time).next_back(), self.key_times(track, time..).next()];
        let candidates = tracks.iter().flat_map(around).flatten();
        let Some(nearest) = candidates.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs())) else {
            return false;
        };
        let mut keyed = tracks.iter().filter(|&&track| self.key_times(track, nearest..=nearest).len() > 0);
        keyed.all(|&track| selection.contains(track, nearest))
    }

    fn retime(&mut self, selection: &Selection, map: TimeMap) -> Result<Selection, Error> {
        self.all_or_nothing(|motion| {
            let mut landed = Selection::default();
            for (&track, times) in &selection.times {
                let idle = times.is_empty() || motion.times(track).is_empty();
                landed.insert(track, if idle { Vec::new() } else { motion.chain_mut(track)?.retime(times, map)? });
            }
            motion.grow_to(landed.span().map_or(0.0, |span| *span.end()));
            Ok(landed)
        })
    }
}
