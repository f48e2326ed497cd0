//! Keyframe reduction for one chain, after Douglas and Peucker: start from the ends and the jumps, and bring back the
//! worst key of each span until the curve is within the tolerance.

use super::{Interpolation, KeyChain, KeyValue};
use crate::motion::refine::PROBES;

impl<T: KeyValue> KeyChain<T> {
    /// Returns some of the keys, whose curve is within `tolerance` of this one.
    pub(in crate::motion) fn thinned(&self, tolerance: f32) -> Self {
        let Some(first) = self.key(0) else { return self.clone() };
        let level = self.with_keys([first].into_iter());
        if (0..self.len()).all(|index| self.error_after(index, &level) <= tolerance) {
            return level;
        }
        if self.interpolation == Interpolation::Step {
            let mut kept = level;
            for key in self.keys().skip(1) {
                if key.value.distance(kept.values[kept.len() - 1]) > tolerance {
                    kept.push(key);
                }
            }
            return kept;
        }
        let in_jump = |index: usize| self.times[index - 1..=index + 1].windows(2).any(|pair| pair[0] == pair[1]);
        let last = self.len() - 1;
        // The keys next to the ends of a loop shape the other end too.
        let margin = usize::from(self.interpolation == Interpolation::LoopSpline);
        let is_fixed = |&index: &usize| index <= margin || index + margin >= last || in_jump(index);
        let mut kept: Vec<usize> = (0..=last).filter(is_fixed).collect();
        loop {
            let thinned = self.with_keys(kept.iter().map(|&index| self.key_at(index)));
            let count = kept.len();
            for span in 1..count {
                let wanted = self.keys_wanted(kept[span - 1], kept[span], &thinned, tolerance);
                kept.extend(wanted.into_iter().flatten());
            }
            kept.sort_unstable();
            kept.dedup();
            if kept.len() == count {
                return thinned;
            }
        }
    }

    /// Returns the keys to bring back, if `thinned` strays between the neighbouring keys `from` and `to`.
    fn keys_wanted(&self, from: usize, to: usize, thinned: &Self, tolerance: f32) -> Option<[usize; 2]> {
        let errors = (from..to).map(|index| (self.error_after(index, thinned), index));
        let (_, worst) = errors.filter(|(error, _)| *error > tolerance).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if to == from + 1 {
            // A spline's shape depends on the keys on either side.
            return Some([from.saturating_sub(1), (to + 1).min(self.len() - 1)]);
        }
        // Splitting only near the ends, again and again, would take quadratic time.
        let (worst, lopsided) = (worst.max(from + 1), (worst - from).min(to - worst) < (to - from) / 8);
        Some([worst, if lopsided { from.midpoint(to) } else { worst }])
    }

    /// Returns how far `other` is from this chain at key `index` and on the way to the next.
    fn error_after(&self, index: usize, other: &Self) -> f32 {
        let error = |time: f32| Some(other.sample(time)?.distance(self.sample(time)?));
        let start = self.times[index];
        if other.len() == 1 && self.interpolation != Interpolation::Cubic {
            return self.values[index].distance(other.values[0]);
        }
        let span = self.times.get(index + 1).filter(|_| self.interpolation.is_curved()).map(|end| end - start);
        let between = span.into_iter().flat_map(|span| PROBES.map(|probe| start + span * probe));
        between.chain([start]).filter_map(error).fold(0.0, f32::max)
    }
}
