use crate::Error;
use crate::error::not_negative;

/// The distances and times that tell gestures apart. None is negative. Distances are in the HUD's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputOptions {
    /// How far a pointer moves before a press on a draggable object becomes a drag; 4 by default.
    pub drag_distance: f32,
    /// The longest time between the clicks of a double click; 0.4 by default.
    pub double_click_seconds: f32,
    /// The longest distance between the clicks of a double click; 8 by default.
    pub double_click_distance: f32,
    /// How long a carried object takes to glide to its place when it is let go; 0.15 by default.
    pub glide_seconds: f32,
    /// How long a direction is held before it repeats; 0.4 by default.
    pub repeat_delay_seconds: f32,
    /// The time between repeats from then on; 0.08 by default.
    pub repeat_seconds: f32,
    /// How far a scroll view moves for a wheel of 1; 48 by default.
    pub wheel_distance: f32,
    /// How long the pointer or the focus rests on an object before its tooltip shows; 0.5 by default.
    pub tooltip_seconds: f32,
}

impl Default for InputOptions {
    fn default() -> Self {
        Self {
            drag_distance: 4.0,
            double_click_seconds: 0.4,
            double_click_distance: 8.0,
            glide_seconds: 0.15,
            repeat_delay_seconds: 0.4,
            repeat_seconds: 0.08,
            wheel_distance: 48.0,
            tooltip_seconds: 0.5,
        }
    }
}

impl InputOptions {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the drag distance", &[self.drag_distance])?;
        not_negative("the double click's time", &[self.double_click_seconds])?;
        not_negative("the double click's distance", &[self.double_click_distance])?;
        not_negative("the repeat's time", &[self.repeat_delay_seconds, self.repeat_seconds])?;
        not_negative("the wheel's distance", &[self.wheel_distance])?;
        not_negative("the tooltip's time", &[self.tooltip_seconds])?;
        not_negative("the glide's time", &[self.glide_seconds])
    }
}
