//! Curves that are extrapolated past their keys. ufbx evaluates them there, but bakes only between the keys.

use std::collections::HashMap;

use ufbx::{AnimCurve, Extrapolation, ExtrapolationMode};

/// A curve is read this many seconds to each side of a time to find a jump: far under a frame, far over FBX's tick.
pub(super) const INSTANT: f64 = 1e-8;

/// The most samples of one element in one take: over an hour of them.
const MAX_SAMPLES: usize = 1 << 18;

/// The curves of a take that are extrapolated, by the element that they animate.
pub(super) struct Cycles<'a> {
    curves: HashMap<u32, Vec<&'a AnimCurve>>,
    start: f64,
    end: f64,
}

impl<'a> Cycles<'a> {
    pub(super) fn of(stack: &'a ufbx::AnimStack, start: f64, end: f64) -> Self {
        let extrapolates = |extrapolation: &Extrapolation| extrapolation.mode != ExtrapolationMode::Constant;
        let mut curves: HashMap<u32, Vec<&AnimCurve>> = HashMap::new();
        for property in stack.layers.iter().flat_map(|layer| &layer.anim_props) {
            for curve in property.anim_value.curves.iter().flatten().filter(|curve| curve.min_time < curve.max_time) {
                if (extrapolates(&curve.pre_extrapolation) && start < curve.min_time)
                    || (extrapolates(&curve.post_extrapolation) && curve.max_time < end)
                {
                    curves.entry(property.element.element_id).or_default().push(curve);
                }
            }
        }
        Self { curves, start, end }
    }

    /// Returns the times at which to sample what depends on these elements: an even grid, those that were `baked`, and
    /// the keys of each cycle. There are none if no curve of theirs is extrapolated.
    pub(super) fn times(&self, elements: &[u32], baked: impl Iterator<Item = f64>, rate: f64) -> Vec<f64> {
        let mut curves = elements.iter().filter_map(|element| self.curves.get(element)).flatten().peekable();
        if curves.peek().is_none() {
            return Vec::new();
        }
        let steps = (((self.end - self.start) * rate).ceil() as usize).clamp(1, MAX_SAMPLES);
        let grid = (0..=steps).map(|step| self.start + (self.end - self.start) * (step as f64 / steps as f64));
        let repeats = curves.flat_map(|curve| self.repeated_keys(curve)).take(MAX_SAMPLES);
        let mut times: Vec<f64> =
            grid.chain(baked).chain(repeats).filter(|time| (self.start..=self.end).contains(time)).collect();
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < INSTANT / 2.0);
        times
    }

    fn repeated_keys(&self, curve: &AnimCurve) -> impl Iterator<Item = f64> {
        let period = curve.max_time - curve.min_time;
        let [first, last] = [self.start, self.end].map(|time| ((time - curve.min_time) / period).floor() as i64);
        (first..=last).flat_map(move |cycle| {
            let extrapolation = if cycle < 0 { &curve.pre_extrapolation } else { &curve.post_extrapolation };
            let is_backwards = extrapolation.mode == ExtrapolationMode::Mirror && cycle % 2 != 0;
            let place = move |time: f64| if is_backwards { curve.max_time - time } else { time - curve.min_time };
            curve.keyframes.iter().map(move |key| curve.min_time + cycle as f64 * period + place(key.time))
        })
    }
}
