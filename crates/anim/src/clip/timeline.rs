//! From a time to the two frames around it, in constant time for frames that are about evenly spaced.

/// The times of a clip's frames, and a table that finds the frame before any time without a search.
#[derive(Debug)]
pub(super) struct Timeline {
    /// Strictly ascending from zero, and closed by infinity.
    times: Box<[f32]>,
    /// For each of a number of equal spans of time, a frame that is no later than any time in it.
    buckets: Box<[u32]>,
    buckets_per_second: f32,
    length: f32,
}

/// A time as two frames, and the fraction from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FramePair {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) fraction: f32,
}

impl Timeline {
    /// The times must start at zero and ascend strictly.
    pub(super) fn new(mut times: Vec<f32>) -> Self {
        let length = times[times.len() - 1];
        // With two buckets a frame, evenly spaced frames never share one.
        let buckets_per_second =
            if length.is_normal() { (2.0 * times.len() as f32 / length).min(f32::MAX) } else { 0.0 };
        let bucket_of = |time: f32| (time * buckets_per_second) as u32;
        let frame_before = |bucket: u32| times.partition_point(|&time| bucket_of(time) < bucket).max(1) as u32 - 1;
        let buckets = (0..=bucket_of(length)).map(frame_before).collect();
        times.push(f32::INFINITY);
        Self { times: times.into(), buckets, buckets_per_second, length }
    }

    pub(super) fn frame_count(&self) -> usize {
        self.times.len() - 1
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times[..self.frame_count()]
    }

    pub(super) fn size_bytes(&self) -> usize {
        size_of_val(&*self.times) + size_of_val(&*self.buckets)
    }

    /// The time is clamped, and must not be NaN.
    #[inline(always)]
    pub(super) fn locate(&self, time: f32) -> FramePair {
        let time = time.max(0.0).min(self.length);
        let mut from = self.buckets[(time * self.buckets_per_second) as u32 as usize] as usize;
        // One step without a branch, which seeking would mispredict.
        from += usize::from(self.times[from + 1] <= time);
        if self.times[from + 1] <= time {
            from += self.times[from + 1..].partition_point(|&later| later <= time);
        }
        let (start, end) = (self.times[from], self.times[from + 1]);
        FramePair { from, to: (from + 1).min(self.frame_count() - 1), fraction: (time - start) / (end - start) }
    }
}
