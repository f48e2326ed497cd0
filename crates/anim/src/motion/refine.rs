//! What all code that follows a curve with straight lines shares: where a line is probed, and how it is cut.

/// Where a segment is probed. A line is farthest from a bend in the middle, and from an S, or an arc at constant
/// speed, at 1/2 ± √3/6.
pub(crate) const PROBES: [f32; 3] = [0.5, 0.2113, 0.7887];
/// The share of the tolerance that a probe may use; the rest is for the times between probes.
pub(crate) const MARGIN: f32 = 0.8;
/// A segment is cut into no more parts than this before they are probed again.
const MAX_PARTS: f32 = 8.0;

/// Returns the times at which to probe a segment, without those that rounding puts on its ends.
pub(crate) fn probes(start: f32, end: f32) -> impl Iterator<Item = f32> + Clone {
    PROBES.into_iter().map(move |probe| start + (end - start) * probe).filter(move |&time| start < time && time < end)
}

/// Returns how many parts a segment needs whose error is `excess` times what is allowed. The error falls with the
/// square of the span.
pub(crate) fn parts_for(excess: f32) -> usize {
    if excess > 1.0 { excess.sqrt().ceil().clamp(2.0, MAX_PARTS) as usize } else { 1 }
}

/// The times ahead at which a line may end, as a stack with the next one on top.
#[derive(Default)]
pub(crate) struct Candidates(Vec<f32>);

impl Candidates {
    /// The times must ascend.
    pub(crate) fn new(times: &[f32]) -> Self {
        Self(times.iter().rev().copied().collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn first(&self) -> Option<f32> {
        self.0.last().copied()
    }

    /// Returns the time that has `passed` others before it.
    pub(crate) fn nth(&self, passed: usize) -> f32 {
        self.0[self.0.len() - 1 - passed]
    }

    pub(crate) fn pass(&mut self, count: usize) {
        self.0.truncate(self.0.len() - count);
    }

    /// Cuts the span from `start` to the first time into equal parts. Returns how many times that added, which is
    /// fewer where `f32` has none to give.
    pub(crate) fn cut(&mut self, start: f32, parts: usize) -> usize {
        let (before, Some(end)) = (self.len(), self.first()) else { return 0 };
        for part in (1..parts).rev() {
            let time = start + (end - start) * (part as f32 / parts as f32);
            if start < time && time < self.nth(0) {
                self.0.push(time);
            }
        }
        self.len() - before
    }
}
