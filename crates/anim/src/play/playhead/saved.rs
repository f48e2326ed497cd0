use super::Playhead;
use crate::LoopMode;
use crate::play::sweep::Mark;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(in crate::play) struct SavedPlayhead {
    position: i64,
    length: i64,
    carry: u32,
    time: f32,
    speed: f32,
    mode: LoopMode,
    paused: bool,
    returning: bool,
    placed: bool,
    heading: Option<bool>,
    abandoned: Option<Mark>,
}

impl SavedPlayhead {
    pub(in crate::play) fn new(playhead: &Playhead) -> Self {
        let Playhead {
            position,
            length,
            carry,
            time,
            speed,
            mode,
            paused,
            returning,
            placed,
            heading,
            abandoned,
            rate: _,
        } = *playhead;
        Self { position, length, carry, time, speed, mode, paused, returning, placed, heading, abandoned }
    }

    /// Returns `None` if no playhead can have been so.
    pub(in crate::play) fn restore(&self) -> Option<Playhead> {
        let Self { position, length, carry, time, speed, mode, paused, returning, placed, heading, abandoned } = *self;
        let rate = Playhead::from_ticks(0, mode, speed).rate;
        let playhead = Playhead {
            position,
            length,
            rate,
            carry,
            time,
            speed,
            mode,
            paused,
            returning,
            placed,
            heading,
            abandoned,
        };
        let is_sound = playhead.mark(true).is_sound() && abandoned.is_none_or(Mark::is_sound);
        let returns_rightly = !returning || mode == LoopMode::PingPong;
        (is_sound && returns_rightly && time.is_finite() && speed.is_finite()).then_some(playhead)
    }
}
