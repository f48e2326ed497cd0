//! The numbers that a clip stores.

use fearless_simd::{Level, dispatch};

use super::BakeOptions;
use super::bake;
use super::sample::Between;
use super::timeline::Timeline;
use super::tracks::{Tracks, Words};
use crate::rows::Rows;
use crate::{Error, Motion, Transform};

pub(super) struct Frames {
    pub(super) timeline: Timeline,
    pub(super) tracks: Tracks,
    words: Box<[Words]>,
    key_times: Box<[f32]>,
}

impl Frames {
    pub(super) fn bake(motion: &Motion, options: &BakeOptions) -> Result<Self, Error> {
        let bake::Frames { tracks, times, words, key_times } = bake::bake(motion, options)?;
        Ok(Self { timeline: Timeline::new(times), tracks, words: words.into(), key_times: key_times.into() })
    }

    /// Where `unneeded` is true for a row of the pose, that row may be left with any numbers.
    pub(super) fn sample(&self, time: f32, rows: &mut Rows, unneeded: &[bool]) {
        dispatch!(Level::new(), simd => self.tracks.sample(simd, self.between(time), rows, unneeded));
    }

    pub(super) fn sample_local(&self, time: f32, bone_count: usize, bone: usize) -> Transform {
        self.tracks.sample_local(self.between(time), bone_count.div_ceil(8), bone)
    }

    /// Returns the times between which poses are interpolated. They start at zero, and ascend strictly.
    pub(super) fn times(&self) -> &[f32] {
        self.timeline.times()
    }

    pub(super) fn key_times(&self) -> &[f32] {
        &self.key_times
    }

    pub(super) fn size_bytes(&self) -> usize {
        let lists = size_of_val(&*self.words) + size_of_val(&*self.key_times);
        size_of::<Self>() + self.timeline.size_bytes() + self.tracks.size_bytes() + lists
    }

    #[inline(always)]
    pub(super) fn between(&self, time: f32) -> Between<'_> {
        let place = self.timeline.locate(time);
        let rows = self.tracks.rows_per_frame();
        Between {
            from: &self.words[place.from * rows..][..rows],
            to: &self.words[place.to * rows..][..rows],
            fraction: place.fraction,
        }
    }
}
