//! The numbers that a clip stores, in either storage.

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::compact::CompactFrames;
use super::fast::FastFrames;
use crate::rows::Rows;
use crate::{Skeleton, Transform};

/// Each method that takes a skeleton needs the one that the frames were made for.
#[derive(Clone)]
pub(super) enum Frames {
    Fast(Arc<FastFrames>),
    Compact(CompactFrames),
}

impl Frames {
    /// Where `unneeded` is true for a row of the pose, that row may be left with any numbers.
    #[inline]
    pub(super) fn sample(&self, skeleton: &Skeleton, time: f32, rows: &mut Rows, unneeded: &[bool]) {
        self.sample_at_level(Level::new(), skeleton, time, rows, unneeded);
    }

    pub(super) fn sample_at_level(
        &self,
        level: Level,
        skeleton: &Skeleton,
        time: f32,
        rows: &mut Rows,
        unneeded: &[bool],
    ) {
        match self {
            Self::Fast(frames) => dispatch!(level, simd => frames.sample(simd, time, rows, unneeded)),
            Self::Compact(frames) => {
                dispatch!(level, simd => frames.sample(simd, skeleton.rest_rows(), time, rows, unneeded));
            }
        }
    }

    pub(super) fn sample_local(&self, skeleton: &Skeleton, time: f32, bone: usize) -> Transform {
        match self {
            Self::Fast(frames) => frames.sample_local(time, skeleton.bones().len(), bone),
            Self::Compact(frames) => frames.sample_local(skeleton.rest_rows(), time, bone),
        }
    }

    /// Returns the times between which poses are interpolated. They start at zero, and ascend strictly.
    pub(super) fn times(&self) -> Cow<'_, [f32]> {
        match self {
            Self::Fast(frames) => frames.timeline.times().into(),
            Self::Compact(frames) => frames.frames().times().collect(),
        }
    }

    pub(super) fn key_times(&self) -> &[f32] {
        match self {
            Self::Fast(frames) => &frames.key_times,
            Self::Compact(frames) => frames.key_times(),
        }
    }

    pub(super) fn keys_up_to(&self, time: f32) -> usize {
        match self {
            Self::Fast(frames) => frames.key_times.partition_point(|&key| key <= time),
            Self::Compact(frames) => frames.keys().count_up_to(time),
        }
    }

    pub(super) fn size_bytes(&self) -> usize {
        match self {
            Self::Fast(frames) => frames.size_bytes(),
            Self::Compact(frames) => frames.size_bytes(),
        }
    }
}
