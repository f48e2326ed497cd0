use smallvec::{SmallVec, smallvec};

use crate::error::not_negative;
use crate::glam::Vec2;
use crate::values::{Fields, Values};
use crate::{Color, Ease, Error, Param};

/// Lengths are f32 and the clock is f64, so ten steps of 0.01 s fall this fraction short of a length of 0.1 s.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// A movement of an object's param or fill, from wherever it is to a target. [`Hud::animate`](crate::Hud::animate)
/// starts it. One of up to four steps allocates nothing.
///
/// ```
/// use bunraku_layout::{Ease, Tween};
///
/// let pulse = Tween::scale([1.2, 1.2], 0.1).with_ease(Ease::QuadOut).then(Tween::scale([1.0, 1.0], 0.3)).repeat(3);
/// let fade_later = Tween::alpha(0.0, 0.5).with_delay(2.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a tween does nothing until it is given to `Hud::animate`"]
pub struct Tween {
    steps: SmallVec<[Step; 4]>,
    /// `None` is for ever.
    laps: Option<u32>,
    /// A repeating tween was joined to another, which is refused when it starts.
    repeats_a_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    fields: Fields,
    to: Values,
    delay: f32,
    seconds: f32,
    ease: Ease,
}

impl Tween {
    /// Moves to a translation.
    pub fn translation(to: impl Into<Vec2>, seconds: f32) -> Self {
        Self::of_param(Fields::TRANSLATION, Param::from_translation(to), seconds)
    }

    /// Turns to an angle, through all the turns between: from 0° to 720° is two of them.
    pub fn rotation_degrees(to: f32, seconds: f32) -> Self {
        Self::of_param(Fields::ROTATION, Param::IDENTITY.with_rotation_degrees(to), seconds)
    }

    /// Grows or shrinks to a scale.
    pub fn scale(to: impl Into<Vec2>, seconds: f32) -> Self {
        Self::of_param(Fields::SCALE, Param::IDENTITY.with_scale(to), seconds)
    }

    /// Changes to a colour, alpha included.
    pub fn color(to: Color, seconds: f32) -> Self {
        Self::of_param(Fields::RGB | Fields::ALPHA, Param::from_color(to), seconds)
    }

    /// Fades to an alpha, and leaves the rest of the colour alone.
    pub fn alpha(to: f32, seconds: f32) -> Self {
        Self::of_param(Fields::ALPHA, Param::from_color(Color::WHITE.with_alpha(to)), seconds)
    }

    /// Changes every field of the param at once.
    pub fn param(to: Param, seconds: f32) -> Self {
        let all = Fields::TRANSLATION | Fields::ROTATION | Fields::SCALE | Fields::RGB | Fields::ALPHA;
        Self::of_param(all, to, seconds)
    }

    /// Fills or empties a gauge to an amount.
    pub fn fill(to: f32, seconds: f32) -> Self {
        Self::new(Fields::FILL, Values { fill_amount: to, ..Values::default() }, seconds)
    }

    /// Shows or hides a text's characters one by one, until this many are visible.
    #[doc(alias = "typewriter")]
    pub fn characters(to: usize, seconds: f32) -> Self {
        Self::new(Fields::CHARACTERS, Values { characters: to as f32, ..Values::default() }, seconds)
    }

    /// Eases every step so far. The default is linear.
    pub fn with_ease(mut self, ease: Ease) -> Self {
        for step in self.steps.iter_mut() {
            step.ease = ease;
        }
        self
    }

    /// Waits before the first step, in every lap.
    pub fn with_delay(mut self, seconds: f32) -> Self {
        self.steps[0].delay = seconds;
        self
    }

    /// Goes on with the steps of `next`. Neither may repeat: only a whole sequence can.
    pub fn then(mut self, next: Self) -> Self {
        self.repeats_a_part |= next.repeats_a_part || self.laps != Some(1) || next.laps != Some(1);
        self.steps.extend(next.steps);
        self
    }

    /// Plays the whole sequence this many times, at least once.
    ///
    /// A field that several steps move goes on from where the last lap left it, as a pulse does. A field that one
    /// step moves starts over, as a spinner does.
    pub fn repeat(self, laps: u32) -> Self {
        Self { laps: Some(laps), ..self }
    }

    /// As [`repeat`](Self::repeat), until the tween is stopped or interrupted.
    pub fn forever(self) -> Self {
        Self { laps: None, ..self }
    }

    fn of_param(fields: Fields, param: Param, seconds: f32) -> Self {
        Self::new(fields, Values { param, ..Values::default() }, seconds)
    }

    fn new(fields: Fields, to: Values, seconds: f32) -> Self {
        let step = Step { fields, to, delay: 0.0, seconds, ease: Ease::default() };
        Self { steps: smallvec![step], laps: Some(1), repeats_a_part: false }
    }

    pub(super) fn fields(&self) -> Fields {
        self.steps.iter().fold(Fields::NONE, |fields, step| fields | step.fields)
    }

    /// Returns the values `elapsed` seconds after the tween found them at `start`, and whether it has ended.
    pub(super) fn sample(&self, start: &Values, elapsed: f64) -> (Values, bool) {
        let lap: f64 = self.steps.iter().map(|step| f64::from(step.delay) + f64::from(step.seconds)).sum();
        if lap == 0.0 || self.laps.is_some_and(|laps| elapsed >= lap * f64::from(laps) * (1.0 - ROUNDING)) {
            (self.sample_lap(*start, f64::INFINITY), true)
        } else if elapsed < lap {
            (self.sample_lap(*start, elapsed), false)
        } else {
            let start = start.with(self.fields_moved_twice(), &self.sample_lap(*start, f64::INFINITY));
            (self.sample_lap(start, elapsed % lap), false)
        }
    }

    fn sample_lap(&self, mut values: Values, mut time: f64) -> Values {
        for step in &self.steps {
            time -= f64::from(step.delay);
            if time < 0.0 {
                break;
            }
            if time < f64::from(step.seconds) {
                let weight = step.ease.apply((time / f64::from(step.seconds)) as f32);
                return values.with(step.fields, &values.lerp(&step.to, weight));
            }
            values = values.with(step.fields, &step.to);
            time -= f64::from(step.seconds);
        }
        values
    }

    fn fields_moved_twice(&self) -> Fields {
        let count = |(once, twice), step: &Step| (once | step.fields, twice | (once & step.fields));
        self.steps.iter().fold((Fields::NONE, Fields::NONE), count).1
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.repeats_a_part {
            return Err(Error::RepeatInSequence);
        }
        if self.laps == Some(0) {
            return Err(Error::OutOfRange("the number of laps"));
        }
        self.steps.iter().try_for_each(|step| {
            not_negative("the tween's length", &[step.seconds])?;
            not_negative("the tween's delay", &[step.delay])?;
            step.to.validate()
        })
    }
}
