use crate::Error;
use crate::error::{finite, positive};

/// How many steps of left or right take a slider without a step from end to end.
const FREE_STEPS: f64 = 20.0;
/// A range that is within this many steps of a whole number of them is taken to be that many.
const ROUNDING: f64 = 1e-3;

/// The values that a slider can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SliderRange {
    pub min: f32,
    pub max: f32,
    pub step: Option<f32>,
}

impl SliderRange {
    /// Returns how far along the range a value is, from 0 to 1.
    pub(crate) fn fraction(&self, value: f32) -> f64 {
        (f64::from(value) - f64::from(self.min)) / self.length()
    }

    /// Returns the value nearest to a fraction of the range.
    pub(crate) fn at(&self, fraction: f64) -> f32 {
        let mut fraction = fraction.clamp(0.0, 1.0);
        if self.step.is_some() {
            let below = (fraction * self.steps()).floor();
            let [low, high] = [below, below + 1.0].map(|steps| (steps / self.steps()).min(1.0));
            fraction = if fraction - low < high - fraction { low } else { high };
        }
        ((f64::from(self.min) + fraction * self.length()) as f32).clamp(self.min, self.max)
    }

    pub(crate) fn nearest(&self, value: f32) -> f32 {
        if self.step.is_some() { self.at(self.fraction(value)) } else { value.clamp(self.min, self.max) }
    }

    /// Returns the next stop above a value for 1, or below it for -1.
    pub(crate) fn next(&self, value: f32, direction: i32) -> f32 {
        let (steps, direction) = (self.fraction(value) * self.steps(), f64::from(direction));
        let is_between_stops = self.step.is_some() && value == self.max;
        self.at((if is_between_stops { steps.ceil() } else { steps } + direction) / self.steps())
    }

    pub(crate) fn validate(&self, value: f32) -> Result<(), Error> {
        finite("the slider's range", &[self.min, self.max])?;
        finite("the slider's value", &[value])?;
        positive("the slider's step", self.step.as_slice())?;
        if self.min < self.max { Ok(()) } else { Err(Error::OutOfRange("the end of the slider's range")) }
    }

    fn length(&self) -> f64 {
        f64::from(self.max) - f64::from(self.min)
    }

    /// Returns the number of steps in the range. Dividing by this, and not adding steps up, makes nine steps of 0.1
    /// exactly 0.9.
    fn steps(&self) -> f64 {
        let steps = self.step.map_or(FREE_STEPS, |step| self.length() / f64::from(step));
        if (steps - steps.round()).abs() < ROUNDING && steps >= 0.5 { steps.round() } else { steps }
    }
}
