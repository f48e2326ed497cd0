//! Steps a character through a script. It counts whole ticks, so that an entry acts at the same one at any rate.

use std::iter::Peekable;
use std::vec;

use bunraku_anim::glam::{DQuat, DVec3, Mat4};
use bunraku_anim::{EventKind, GraphAnimator, Playhead};

use super::script::Entry;
use crate::failure::{Failure, Result};

const TICKS_PER_SECOND: f64 = Playhead::TICKS_PER_SECOND as f64;
/// A day, in which an `f64` of seconds still holds every tick.
const MAX_SECONDS: f64 = 86_400.0;
const MAX_STEPS: f64 = 1e6;

pub(super) struct Runner {
    character: GraphAnimator,
    script: Peekable<vec::IntoIter<Entry>>,
    seconds: f64,
    rate: f64,
    steps: u64,
    next_frame: u64,
    now: u64,
    position: DVec3,
    rotation: DQuat,
}

pub(super) struct Frame<'a> {
    pub(super) time: f64,
    /// Since the frame before.
    pub(super) events: Vec<(String, EventKind)>,
    pub(super) placement: Mat4,
    /// Advanced, but not posed.
    pub(super) character: &'a mut GraphAnimator,
}

fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND).round() as u64
}

impl Runner {
    /// The last step is cut short to end at `seconds`.
    pub(super) fn new(character: GraphAnimator, script: Vec<Entry>, seconds: f64, rate: f64) -> Result<Self> {
        // A product that rounding has put just over a whole number is that number.
        let steps = (seconds * rate * (1.0 - 1e-12)).ceil();
        if seconds > MAX_SECONDS || steps > MAX_STEPS {
            return Err(Failure::new(format_args!(
                "{seconds} s at {rate} steps a second would pass the limit of {MAX_SECONDS} s or {MAX_STEPS} steps"
            )));
        }
        let (script, position, rotation) = (script.into_iter().peekable(), DVec3::ZERO, DQuat::IDENTITY);
        Ok(Self { character, script, seconds, rate, steps: steps as u64, next_frame: 0, now: 0, position, rotation })
    }

    pub(super) fn frame_count(&self) -> u64 {
        self.steps + 1
    }

    /// An entry at the very time of a frame has acted by that frame.
    pub(super) fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        if self.next_frame > self.steps {
            return Ok(None);
        }
        let time = if self.next_frame == self.steps { self.seconds } else { self.next_frame as f64 / self.rate };
        self.next_frame += 1;

        let mut events = Vec::new();
        while let Some(entry) = self.script.next_if(|entry| ticks(entry.time) <= ticks(time)) {
            if ticks(entry.time) > self.now {
                self.advance_to(ticks(entry.time), &mut events)?;
            }
            entry.act_on(&mut self.character)?;
        }
        self.advance_to(ticks(time), &mut events)?;
        let placement = Mat4::from_rotation_translation(self.rotation.as_quat(), self.position.as_vec3());
        Ok(Some(Frame { time, events, placement, character: &mut self.character }))
    }

    fn advance_to(&mut self, tick: u64, events: &mut Vec<(String, EventKind)>) -> Result {
        let travel = self.character.advance((tick - self.now) as f64 / TICKS_PER_SECOND)?;
        self.now = tick;
        self.position += self.rotation * travel.translation.as_dvec3();
        self.rotation = (self.rotation * travel.rotation.as_dquat()).normalize();
        events.extend(self.character.events().map(|event| (event.name.to_owned(), event.kind)));
        Ok(())
    }
}
