//! Edits to the whole of a motion's time.

use std::ops::RangeInclusive;

use super::time::TimeMap;
use super::{Event, MAX_TIME, Motion};
use crate::Error;

impl Motion {
    /// Keeps a span of the motion, moved to begin at 0. Keys are made at its ends, so that it plays as it did; for
    /// that, a spline that loses keys becomes a cubic. Events outside go, and spans of events are cut to fit.
    ///
    /// # Errors
    ///
    /// If the span is not between 0 and 1e9 seconds, or ends before it begins.
    pub fn trim(&mut self, span: RangeInclusive<f32>) -> Result<(), Error> {
        let (start, end) = span.into_inner();
        if !(0.0 <= start && start <= end && end <= MAX_TIME) {
            return Err(Error::Invalid("a span must lie between 0 and 1e9 seconds, and not end before it begins"));
        }
        self.all_or_nothing(|motion| {
            for track in motion.keyed_tracks() {
                motion.chain_mut(track)?.trim(start, end)?;
            }
            motion.events.retain(|event| event.time <= end && event.end.unwrap_or(event.time) >= start);
            let moved = |time: f32| time.clamp(start, end) - start;
            for event in &mut motion.events {
                (event.time, event.end) = (moved(event.time), event.end.map(moved));
            }
            motion.set_length(end - start)
        })
    }

    /// Multiplies the length, and the times of all keys and events.
    ///
    /// # Errors
    ///
    /// If the factor is not positive and finite, a key lies before 0, or a time would pass 1e9 seconds.
    #[doc(alias = "retime")]
    pub fn scale_time(&mut self, factor: f32) -> Result<(), Error> {
        if !(factor > 0.0 && factor.is_normal()) {
            return Err(Error::Invalid("the factor must be positive and finite"));
        }
        let (map, length) = (TimeMap { from: 0.0, to: 0.0, factor }, self.length);
        self.all_or_nothing(|motion| {
            motion.scale_keys(&motion.select_all(), 0.0, factor)?;
            for event in &mut motion.events {
                (event.time, event.end) = (map.apply(event.time)?, event.end.map(|end| map.apply(end)).transpose()?);
            }
            motion.set_length(map.apply(length)?)
        })
    }

    /// Makes the motion run backwards, events included. What lies past its end is [trimmed](Self::trim) off first.
    ///
    /// # Errors
    ///
    /// If a spline that has to be trimmed has a slope too steep for `f32`.
    pub fn reverse(&mut self) -> Result<(), Error> {
        let length = self.length;
        self.all_or_nothing(|motion| {
            motion.trim(0.0..=length)?;
            for track in motion.keyed_tracks() {
                motion.chain_mut(track)?.reverse(length)?;
            }
            for Event { time, end, .. } in &mut motion.events {
                (*time, *end) = (length - end.unwrap_or(*time), end.map(|_| length - *time));
            }
            motion.events.reverse();
            motion.events.sort_by(|first, second| first.time.total_cmp(&second.time));
            Ok(())
        })
    }
}
