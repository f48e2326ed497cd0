use crate::InputOptions;
use crate::glam::Vec2;

/// A stick that is tilted less than this is at rest.
const DEAD_ZONE: f32 = 0.5;

/// Turns a direction that is held into steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeat {
    direction: Vec2,
    until_next: f64,
}

impl Repeat {
    pub(super) fn is_held(&self) -> bool {
        self.direction != Vec2::ZERO
    }

    /// Returns this frame's step, if there is one.
    pub(super) fn step(&mut self, held: Vec2, seconds: f64, options: &InputOptions) -> Option<Vec2> {
        let is_held = held.is_finite() && held.length() >= DEAD_ZONE;
        let direction = if is_held { along_axis(held) } else { Vec2::ZERO };
        if std::mem::replace(&mut self.direction, direction) != direction {
            self.until_next = options.repeat_delay_seconds.into();
            return is_held.then_some(direction);
        }
        self.until_next -= seconds;
        if !is_held || self.until_next > 0.0 {
            return None;
        }
        self.until_next = (self.until_next + f64::from(options.repeat_seconds)).max(0.0);
        Some(direction)
    }
}

/// Returns the unit vector along the axis that is nearest to a direction.
pub(super) fn along_axis(direction: Vec2) -> Vec2 {
    direction.signum() * if direction.x.abs() > direction.y.abs() { Vec2::X } else { Vec2::Y }
}
