/// A number that follows a goal as a critically damped spring does: without a jump in speed, and without swinging.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Damped {
    pub(super) value: f32,
    pub(super) speed: f32,
}

impl Damped {
    pub(super) fn at(value: f32) -> Self {
        Self { value, speed: 0.0 }
    }

    /// Takes an exact step of any length. `lag` is the time by which it trails a goal that moves steadily.
    #[inline(always)]
    pub(super) fn follow(self, goal: f32, lag: f32, seconds: f32) -> Self {
        let (rate, off) = (2.0 / lag, self.value - goal);
        let decay = (-rate * seconds).exp();
        if decay > 0.0 {
            let push = (self.speed + rate * off) * seconds;
            Self { value: goal + (off + push) * decay, speed: (self.speed - rate * push) * decay }
        } else {
            Self::at(goal)
        }
    }
}
