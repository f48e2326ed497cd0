//! A playhead as data that serde can store.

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
    #[serde(rename = "heading")]
    last_forward: Option<bool>,
    #[serde(rename = "abandoned")]
    seek_origin: Option<Mark>,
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
            last_forward,
            seek_origin,
            rate: _,
        } = *playhead;
        Self { position, length, carry, time, speed, mode, paused, returning, placed, last_forward, seek_origin }
    }

    /// Returns `None` if the saved state is not valid.
    pub(in crate::play) fn restore(&self) -> Option<Playhead> {
        let Self { position, length, carry, time, speed, mode, paused, returning, placed, last_forward, seek_origin } =
            *self;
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
            last_forward,
            seek_origin,
        };
        let is_valid = playhead.mark(true).is_valid() && seek_origin.is_none_or(Mark::is_valid);
        let returns_rightly = !returning || mode == LoopMode::PingPong;
        (is_valid && returns_rightly && time.is_finite() && speed.is_finite()).then_some(playhead)
    }
}
