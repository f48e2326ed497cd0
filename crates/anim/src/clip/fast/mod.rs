//! The fast storage: whole frames on one time axis, laid out as a pose is.

mod sample;
mod stored;
mod tracks;

use std::sync::Arc;

use fearless_simd::Simd;
pub(super) use sample::Between;
use tracks::Moving;
pub(super) use tracks::{Precision, Tracks, Words};

use super::binding::Binding;
use super::timeline::Timeline;
use crate::Transform;
use crate::rows::Rows;

/// Stands for a lane that the pose does not have.
const UNUSED_LANE: u32 = u32::MAX;

pub(super) struct FastFrames {
    pub(super) timeline: Timeline,
    pub(super) tracks: Tracks,
    words: Arc<[Words]>,
    pub(super) key_times: Box<[f32]>,
}

impl FastFrames {
    pub(super) fn new(tracks: Tracks, times: Vec<f32>, words: Arc<[Words]>, key_times: Box<[f32]>) -> Self {
        Self { timeline: Timeline::new(times), tracks, words, key_times }
    }

    #[inline(always)]
    pub(super) fn sample<S: Simd>(&self, simd: S, time: f32, rows: &mut Rows, unneeded: &[bool]) {
        self.tracks.sample(simd, self.between(time), rows, unneeded);
    }

    pub(super) fn sample_local(&self, time: f32, bone_count: usize, bone: usize) -> Transform {
        self.tracks.sample_local(self.between(time), bone_count.div_ceil(8), bone)
    }

    /// Returns the same words, with each lane sent to its place in another skeleton's pose.
    pub(super) fn bind(&self, binding: &Binding) -> Self {
        let loose = |moving: &Moving, target: &dyn Fn(usize) -> Option<usize>| {
            let targets = moving.lanes().flatten().map(|lane| target(lane).map_or(UNUSED_LANE, |target| target as u32));
            Moving { whole: [].into(), loose: targets.collect() }
        };
        let rotations = loose(&self.tracks.rotations, &|bone| binding.bone(bone));
        let linear = loose(&self.tracks.linear, &|number| binding.linear_number(number));
        let tracks = Tracks::from_parts(binding.first_pose(), self.tracks.precision, rotations, linear);
        Self::new(tracks, self.timeline.times().into(), self.words.clone(), self.key_times.clone())
    }

    pub(super) fn size_bytes(&self) -> usize {
        let lists = size_of_val(&*self.words) + size_of_val(&*self.key_times);
        size_of::<Self>() + self.timeline.size_bytes() + self.tracks.size_bytes() + lists
    }

    #[inline(always)]
    fn between(&self, time: f32) -> Between<'_> {
        let pair = self.timeline.locate(time);
        let rows = self.tracks.rows_per_frame();
        Between {
            from: &self.words[pair.from * rows..][..rows],
            to: &self.words[pair.to * rows..][..rows],
            fraction: pair.fraction,
        }
    }
}
