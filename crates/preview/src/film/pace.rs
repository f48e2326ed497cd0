//! How many frames a film gets. They are bounded, so that any file is drawn in seconds.

use bunraku_anim::Model;

use crate::stage::{link_triangles, mesh_size};

const MAX_FRAMES: usize = 300;
const MIN_FRAMES: usize = 12;

/// The most triangles in all frames together.
const MAX_TRIANGLES: usize = 20_000_000;

/// Posing a bone takes about as long as drawing this many triangles.
const TRIANGLES_PER_BONE: usize = 4;

/// A motion that has too many frames gets a lower rate, down to this. After that it is played faster.
const LOWEST_RATE: f32 = 10.0;

#[derive(Debug)]
pub(super) struct Pace {
    pub(super) frame_count: usize,
    pub(super) frames_per_second: f32,
    pub(super) speed_up: f32,
}

impl Pace {
    pub(super) fn new(seconds: f32, wanted_rate: f32, max_frames: usize) -> Self {
        let frames_per_second = (max_frames as f32 / seconds).max(LOWEST_RATE).min(wanted_rate);
        let frames = (seconds * frames_per_second).round();
        let frame_count = (frames as usize).clamp(1, max_frames);
        Self { frame_count, frames_per_second, speed_up: (frames / frame_count as f32).max(1.0) }
    }
}

pub(super) fn max_frames(model: &Model, draws_bones: bool) -> usize {
    let bones = model.skeleton().bones().len();
    let drawn = if draws_bones { link_triangles(bones) } else { mesh_size(model) };
    (MAX_TRIANGLES / (drawn + TRIANGLES_PER_BONE * bones).max(1)).clamp(MIN_FRAMES, MAX_FRAMES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_falls_before_the_motion_is_played_faster() {
        for (seconds, expected) in
            [(0.0, (1, 25.0, 1.0)), (4.0, (100, 25.0, 1.0)), (20.0, (300, 15.0, 1.0)), (60.0, (300, 10.0, 2.0))]
        {
            let pace = Pace::new(seconds, 25.0, 300);
            assert_eq!((pace.frame_count, pace.frames_per_second, pace.speed_up), expected);
        }
    }
}
