#[cfg(feature = "serde")]
mod saved;
mod ticking;

#[cfg(feature = "serde")]
pub(super) use saved::SavedPlayhead;
pub(super) use ticking::Pace;

use super::sweep::{Mark, Sweep};
use super::{EventKind, ticks};
use crate::error::check_finite;
use crate::motion::MAX_TIME;
use crate::{Clip, Error, Event, LoopMode, Motion};

/// Speeds are held as multiples of 2⁻³².
const RATE_BITS: u32 = 32;

/// A clock that runs through a clip or a motion: once, in a loop, or back and forth, at any speed.
///
/// It counts whole ticks, so it never drifts, and however a time is cut into steps, it ends at the same place and
/// passes the same events in the same order.
///
/// ```
/// use bunraku_anim::{Event, LoopMode, Playhead};
///
/// let events = [Event::point("step", 0.5)];
/// let mut playhead = Playhead::new(1.1, LoopMode::Loop)?;
/// let step = playhead.advance(3.0)?;
/// assert_eq!(step.events(&events).count(), 3);
/// assert_eq!(playhead.time(), 0.8);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "clock")]
pub struct Playhead {
    position: i64,
    length: i64,
    rate: i64,
    /// The fraction of a tick that steps have left over.
    carry: u32,
    /// The position in seconds; after a seek, the very number asked for.
    time: f32,
    speed: f32,
    mode: LoopMode,
    paused: bool,
    /// Whether a ping-pong runs against the sign of the speed.
    returning: bool,
    /// Whether it has been moved at all, by a step or a seek.
    placed: bool,
    /// Whether the last step ended facing forward; `None` at first and after a seek.
    last_forward: Option<bool>,
    /// Where a seek left from, until a step has ended the spans that were open there.
    seek_origin: Option<Mark>,
}

impl Playhead {
    /// Steps are rounded to this unit. Nanoseconds, and frames at all the usual rates, are exact in it.
    pub const TICKS_PER_SECOND: u64 = ticks::PER_SECOND as u64;

    /// Returns a playhead at time 0 with a speed of 1, for a length in seconds.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9.
    pub fn new(length: f32, loop_mode: LoopMode) -> Result<Self, Error> {
        Ok(Self::from_ticks(checked_length(length)?, loop_mode, 1.0))
    }

    /// Returns a playhead with the clip's length, loop mode and speed.
    pub fn from_clip(clip: &Clip) -> Self {
        Self::from_ticks(ticks::from_time(clip.length()), clip.loop_mode(), clip.speed())
    }

    /// Returns a playhead with the motion's length, loop mode and speed.
    pub fn from_motion(motion: &Motion) -> Self {
        Self::from_ticks(ticks::from_time(motion.length()), motion.loop_mode(), motion.speed())
    }

    pub(super) fn from_ticks(length: i64, mode: LoopMode, speed: f32) -> Self {
        let mut playhead = Self {
            position: 0,
            length,
            rate: 0,
            carry: 0,
            time: 0.0,
            speed: 0.0,
            mode,
            paused: false,
            returning: false,
            placed: false,
            last_forward: None,
            seek_origin: None,
        };
        playhead.change_speed(speed);
        playhead
    }

    /// Moves on by a step of the game's clock, in seconds, and returns what was passed.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn advance(&mut self, seconds: f64) -> Result<Step, Error> {
        Ok(match ticks::from_step(seconds)? {
            0 => Step { seek_origin: None, sweep: None },
            step => Step { seek_origin: self.seek_origin.take(), sweep: self.advance_ticks(step) },
        })
    }

    /// Returns the time at which to sample, in seconds from the start of the motion.
    #[inline]
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Returns the time as a fraction of the length, or 0 if the length is.
    pub fn phase(&self) -> f32 {
        (self.position as f64 / self.length.max(1) as f64) as f32
    }

    /// Jumps to a time in seconds, which is clamped. What lies between fires no events and gives no root motion;
    /// with the next step, the spans that were open end, and those around the new time begin.
    ///
    /// # Errors
    ///
    /// If the time is NaN.
    pub fn seek(&mut self, time: f32) -> Result<(), Error> {
        if time.is_nan() {
            return Err(Error::NotFinite("the time"));
        }
        self.jump(time);
        Ok(())
    }

    /// Jumps to the first of `key_times` after the present time, and returns it. If there is none within the
    /// length, it stays. The times may be in any order: [`Clip::key_times`], say, or those of one chain.
    pub fn seek_next_key(&mut self, key_times: &[f32]) -> Option<f32> {
        let later = self.playable(key_times).filter(|&key| key > self.time);
        let key = later.reduce(f32::min)?;
        self.jump(key);
        Some(key)
    }

    /// Jumps to the last of `key_times` before the present time, and returns it. If there is none, it stays.
    pub fn seek_previous_key(&mut self, key_times: &[f32]) -> Option<f32> {
        let earlier = self.playable(key_times).filter(|&key| key < self.time);
        let key = earlier.reduce(f32::max)?;
        self.jump(key);
        Some(key)
    }

    /// Returns the length in seconds, at a speed of 1.
    pub fn length(&self) -> f32 {
        ticks::to_time(self.length)
    }

    /// Sets the length in seconds, as when a motion has been edited. A change counts as a seek to the present time.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9.
    pub fn set_length(&mut self, length: f32) -> Result<(), Error> {
        let length = checked_length(length)?;
        if length != self.length {
            self.begin_seek();
            self.length = length;
            self.jump(self.time);
        }
        Ok(())
    }

    /// Returns the seconds of the motion that pass in a second of the game.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the speed. A negative one plays backwards, from the end if the playhead has not been moved yet.
    /// Speeds beyond two thousand million act as that.
    ///
    /// # Errors
    ///
    /// If the speed is not finite.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), Error> {
        check_finite("the speed", speed)?;
        self.change_speed(speed);
        Ok(())
    }

    /// Returns what happens at the end.
    pub fn loop_mode(&self) -> LoopMode {
        self.mode
    }

    /// Sets what happens at the end.
    pub fn set_loop_mode(&mut self, loop_mode: LoopMode) {
        self.mode = loop_mode;
        self.returning &= loop_mode == LoopMode::PingPong;
    }

    /// Returns whether steps leave it where it is.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses or resumes. Open spans stay open.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Returns whether it plays once and is at the end that it runs toward.
    pub fn is_finished(&self) -> bool {
        self.mode == LoopMode::Once && self.mark(self.speed >= 0.0).progress() == self.length
    }

    /// Returns the spans among `events` that steps have begun and not ended. End them when you stop playing.
    pub fn open_spans<'a>(&self, events: &'a [Event]) -> impl Iterator<Item = &'a Event> + Clone + use<'a> {
        open_spans(self.last_forward.map(|forward| self.mark(forward)).or(self.seek_origin), events)
    }

    #[inline]
    fn mark(&self, forward: bool) -> Mark {
        Mark { position: self.position, length: self.length, forward }
    }

    #[inline]
    fn move_to(&mut self, position: i64) {
        if position != self.position {
            (self.position, self.time) = (position, ticks::to_time(position));
        }
    }

    pub(crate) fn change_speed(&mut self, speed: f32) {
        self.speed = speed;
        self.rate = (f64::from(speed) * (1u64 << RATE_BITS) as f64) as i64;
        if !self.placed {
            self.move_to(if speed < 0.0 { self.length } else { 0 });
        }
    }

    fn begin_seek(&mut self) {
        if let Some(forward) = self.last_forward.take() {
            self.seek_origin = Some(self.mark(forward));
        }
    }

    fn jump(&mut self, time: f32) {
        self.begin_seek();
        // Adding zero turns -0.0 into 0.0.
        self.time = time.clamp(0.0, self.length()) + 0.0;
        self.position = if time < self.length() { ticks::from_time(self.time).min(self.length) } else { self.length };
        (self.carry, self.placed) = (0, true);
    }

    fn playable<'a>(&self, times: &'a [f32]) -> impl Iterator<Item = f32> + use<'a> {
        let range = 0.0..=self.length();
        times.iter().copied().filter(move |time| range.contains(time))
    }
}

/// What a [`Playhead`] passed in one step. It gives the events, and [`RootMotion`](crate::RootMotion) the travel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    seek_origin: Option<Mark>,
    pub(super) sweep: Option<Sweep>,
}

impl Step {
    /// Returns those of `events` that were passed, in order, once for each crossing. They are found lazily, lap by lap.
    ///
    /// An event fires on the step that reaches it; one where playback starts, on the first step that is not zero.
    /// Backwards, a span begins at its end.
    pub fn events<'a>(&self, events: &'a [Event]) -> impl Iterator<Item = (EventKind, &'a Event)> + Clone + use<'a> {
        let left = open_spans(self.seek_origin, events).map(|event| (EventKind::End, event));
        let crossings = self.sweep.into_iter().flat_map(|sweep| sweep.crossings(events));
        left.chain(crossings.map(|crossing| (crossing.kind, &events[crossing.index])))
    }

    /// Returns how often the playhead wrapped or turned round.
    pub fn laps(&self) -> u64 {
        self.sweep.map_or(0, |sweep| sweep.turns as u64)
    }
}

fn open_spans(mark: Option<Mark>, events: &[Event]) -> impl Iterator<Item = &Event> + Clone {
    mark.into_iter().flat_map(|mark| mark.open_spans(events)).map(|(_, event)| event)
}

fn checked_length(length: f32) -> Result<i64, Error> {
    if !(0.0..=MAX_TIME).contains(&length) {
        return Err(Error::Invalid("a length must be between 0 and 1e9 seconds"));
    }
    Ok(ticks::from_time(length))
}
