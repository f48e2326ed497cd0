//! A character's parameters, and how they change with time.
//!
//! A damped number moves at a fixed time step, and so crosses a threshold at the same tick however time is cut. Only
//! the pose is given a value that is interpolated between fixed steps.

use super::Parameter;
use crate::play::ticks;

pub(super) const FIXED_STEP: i64 = ticks::PER_SECOND / 60;

/// A damped number has arrived when it is this near, as a part of the larger of 1 and where it is going.
const ARRIVED: f32 = 1e-5;

/// What all characters share of a parameter.
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) initial: Parameter,
    /// The part of the way that a number goes at each fixed step, if it is damped.
    pub(super) damping: Option<f32>,
    /// The ticks after which a trigger lapses.
    pub(super) expiry: Option<i64>,
}

/// Flags and triggers are 0 or 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Value {
    pub(super) now: f32,
    pub(super) goal: f32,
    /// The ticks until a trigger lapses, or 0 if it will not.
    pub(super) lapses_in: i64,
}

/// A number that a state or a layer goes by.
#[derive(Clone, Copy, Debug)]
pub(super) enum Input {
    Fixed(f32),
    Parameter(usize),
}

#[derive(Debug)]
pub(super) struct Parameters {
    pub(super) values: Vec<Value>,
    /// The ticks since the last fixed step.
    pub(super) since_fixed_step: i64,
    /// Whether any value has changed since the states and transitions last looked.
    pub(super) is_changed: bool,
    /// Whether any may change by itself.
    pub(super) is_moving: bool,
}

impl Parameters {
    pub(super) fn new(declared: &[Declaration]) -> Self {
        let value = |declared: &Declaration| {
            let initial = match declared.initial {
                Parameter::Number(number) => number,
                Parameter::Flag(flag) => flag.into(),
                Parameter::Trigger => 0.0,
            };
            Value { now: initial, goal: initial, lapses_in: 0 }
        };
        Self { values: declared.iter().map(value).collect(), since_fixed_step: 0, is_changed: true, is_moving: false }
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, declared: &Declaration, goal: f32) {
        let value = &mut self.values[index];
        value.goal = goal;
        value.lapses_in = declared.expiry.filter(|_| goal > 0.0).unwrap_or(0);
        if declared.damping.is_none() {
            self.is_changed |= value.now != goal;
            value.now = goal;
        }
        self.is_moving |= value.now != goal || value.lapses_in > 0;
    }

    #[inline(always)]
    pub(super) fn get(&self, input: Input) -> f32 {
        match input {
            Input::Fixed(number) => number,
            Input::Parameter(index) => self.values[index].now,
        }
    }

    /// Returns the value as interpolated between fixed steps.
    pub(super) fn interpolated(&self, input: Input, declared: &[Declaration]) -> f32 {
        let Input::Parameter(index) = input else { return self.get(input) };
        let part = declared[index].damping.unwrap_or(0.0) * (self.since_fixed_step as f32 / FIXED_STEP as f32);
        self.values[index].toward_goal(part)
    }

    #[inline(always)]
    pub(super) fn until_fixed_step(&self) -> i64 {
        FIXED_STEP - self.since_fixed_step
    }

    /// Returns `step`, or less if a value changes sooner.
    #[inline(always)]
    pub(super) fn until_change(&self, mut step: i64) -> i64 {
        if !self.is_moving {
            return step;
        }
        for value in &self.values {
            if value.now != value.goal {
                step = step.min(self.until_fixed_step());
            }
            if value.lapses_in > 0 {
                step = step.min(value.lapses_in);
            }
        }
        step
    }

    /// Takes a step that is no longer than `until_change`, and returns whether a fixed step ended in it.
    #[inline(always)]
    pub(super) fn advance(&mut self, step: i64, declared: &[Declaration]) -> bool {
        let has_fixed_step = step >= self.until_fixed_step();
        self.since_fixed_step = (self.since_fixed_step + step) % FIXED_STEP;
        if self.is_moving {
            self.move_values(step, has_fixed_step, declared);
        }
        has_fixed_step
    }

    fn move_values(&mut self, step: i64, has_fixed_step: bool, declared: &[Declaration]) {
        self.is_moving = false;
        for (value, declared) in self.values.iter_mut().zip(declared) {
            if value.lapses_in > 0 {
                value.lapses_in -= step;
                if value.lapses_in == 0 {
                    (value.now, value.goal, self.is_changed) = (0.0, 0.0, true);
                }
            }
            if has_fixed_step && value.now != value.goal {
                let next = value.toward_goal(declared.damping.unwrap_or(1.0));
                let has_arrived = next == value.now || (next - value.goal).abs() <= ARRIVED * value.goal.abs().max(1.0);
                value.now = if has_arrived { value.goal } else { next };
                self.is_changed = true;
            }
            self.is_moving |= value.now != value.goal || value.lapses_in > 0;
        }
    }
}

impl Value {
    /// In `f64`, since the way from one `f32` to another can overflow.
    fn toward_goal(&self, part: f32) -> f32 {
        (f64::from(self.now) + (f64::from(self.goal) - f64::from(self.now)) * f64::from(part)) as f32
    }
}

impl Clone for Parameters {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        (self.since_fixed_step, self.is_changed, self.is_moving) =
            (source.since_fixed_step, source.is_changed, source.is_moving);
    }
}
