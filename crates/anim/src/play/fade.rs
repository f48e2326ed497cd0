use super::ticks;
use crate::{Ease, Error};

/// How a layer gets from what it is playing to what comes next.
///
/// Either kind can be interrupted at any moment, any number of times, without a jump in the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("crossfade", "transition"))]
pub struct Fade {
    seconds: f32,
    ease: Ease,
    inertial: bool,
}

impl Fade {
    /// Switches at once.
    pub const NONE: Self = Self::seconds(0.0);

    /// Cross-fades: the old and the new both play while the weight moves over, starting and ending gently.
    pub const fn seconds(seconds: f32) -> Self {
        Self { seconds, ease: Ease::SmoothStep, inertial: false }
    }

    /// Switches at once, and lets the difference in pose and velocity die away over this many seconds; see
    /// [`Inertia`](crate::Inertia). Only the new is sampled. Root motion is still cross-faded.
    pub const fn inertial(seconds: f32) -> Self {
        Self { inertial: true, ..Self::seconds(seconds) }
    }

    /// Returns the fade with another curve for the weight, which is kept between 0 and 1.
    #[must_use]
    pub const fn with_ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }
}

/// A fade under way.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Fading {
    elapsed: i64,
    pub(super) duration: i64,
    ease: Ease,
    stage: Stage,
    /// The weight on the curve now.
    weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
enum Stage {
    Crossing,
    /// An inertial fade waits for the next update, because the caller may yet move the new playhead.
    AboutToSwitch,
    Switched,
}

impl Fading {
    pub(crate) const NONE: Self =
        Self { elapsed: 0, duration: 0, ease: Ease::Linear, stage: Stage::Crossing, weight: 1.0 };

    pub(crate) fn new(fade: Fade) -> Result<Self, Error> {
        let duration = checked_duration(fade.seconds)?;
        let stage = if fade.inertial && duration > 0 { Stage::AboutToSwitch } else { Stage::Crossing };
        Ok(Self { elapsed: 0, duration, ease: fade.ease, stage, weight: f32::from(duration == 0) })
    }

    #[inline]
    pub(super) fn advance(&mut self, step: i64) {
        if self.remaining() > 0 {
            (self.weight, self.elapsed) = (self.weight_later(step), (self.elapsed + step).min(self.duration));
        }
    }

    /// Returns the ticks that are left.
    #[inline]
    pub(crate) fn remaining(&self) -> i64 {
        self.duration - self.elapsed
    }

    /// Returns whether all that is older is out of the pose for good.
    #[inline]
    pub(super) fn is_fully_in(&self) -> bool {
        self.remaining() == 0 || self.stage == Stage::Switched
    }

    /// Checks a fade that was loaded.
    #[cfg(feature = "serde")]
    pub(crate) fn is_valid(&self) -> bool {
        (0..=self.duration).contains(&self.elapsed) && self.duration <= ticks::MAX && (0.0..=1.0).contains(&self.weight)
    }

    /// Returns whether it has had no effect yet.
    pub(super) fn has_no_effect_yet(&self) -> bool {
        self.elapsed == 0 && self.duration > 0 && self.stage != Stage::Switched
    }

    /// Returns the duration of an inertial switch that is still to be made.
    #[inline]
    pub(super) fn pending_switch(&self) -> Option<i64> {
        (self.stage == Stage::AboutToSwitch).then_some(self.duration)
    }

    pub(super) fn switch(&mut self) {
        if self.stage == Stage::AboutToSwitch {
            self.stage = Stage::Switched;
        }
    }

    /// Returns the weight in the pose over all that is older, so many ticks from now.
    #[inline]
    pub(super) fn pose_weight(&self, ahead: i64) -> f32 {
        match self.stage {
            Stage::Crossing => self.weight(ahead),
            Stage::AboutToSwitch => 0.0,
            Stage::Switched => 1.0,
        }
    }

    /// Returns the weight on the curve, which root motion follows in both kinds of fade.
    #[inline]
    pub(super) fn weight(&self, ahead: i64) -> f32 {
        if ahead == 0 { self.weight } else { self.weight_later(ahead) }
    }

    #[inline]
    fn weight_later(&self, ahead: i64) -> f32 {
        if ahead >= self.remaining() {
            return 1.0;
        }
        self.ease.apply((self.elapsed + ahead) as f32 / self.duration as f32).clamp(0.0, 1.0)
    }
}

pub(super) fn checked_duration(seconds: f32) -> Result<i64, Error> {
    crate::error::check_finite("the duration", seconds)?;
    if seconds < 0.0 {
        return Err(Error::Invalid("a duration must not be negative"));
    }
    Ok(ticks::from_time(seconds))
}
