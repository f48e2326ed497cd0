//! What the keys alone say about a motion: which numbers move, and at which times a frame may be needed.
//!
//! Every key is such a time, unless bones have keys at unrelated times. Looking at all bones at each of those would
//! take quadratic time, so each key is then given the slack within which its bend is small, and a few times are chosen
//! that come within the slack of all. The bakers' probes see the bends that lie between them.

use bunraku_math::glam::{Quat, Vec3};

use super::metric::{AXIS_FLOOR, Metric};
use crate::rows::Rows;
use crate::{Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain};

/// Euler segments are cut so that they turn no farther than this; probes could miss whole turns otherwise.
const MAX_TURN_DEGREES: f32 = 120.0;
/// Keys are at unrelated times if there are over this many distinct times for each key of the longest chain.
const UNRELATED: usize = 4;
/// Up to this many key times are all kept, related or not.
const FEW_TIMES: usize = 256;
/// The share of the tolerance by which a key may lie off the lines from the nearest time. Probes see three quarters.
const BEND: f32 = 0.5;

/// The candidate times for a clip's frames.
pub(super) struct Survey {
    /// Those of all keys within the motion's length.
    pub(super) key_times: Vec<f32>,
    /// Strictly ascending from 0 to the length. Between two of them no track jumps or bends much.
    pub(super) times: Vec<f32>,
    /// Whether key times were left out.
    pub(super) is_thinned: bool,
}

impl Survey {
    /// Returns `None` for a motion that turns so often that it needs more than `max_cuts` extra times.
    pub(super) fn of(motion: &Motion, metric: &Metric<'_>, key_times: Vec<f32>, max_cuts: usize) -> Option<Self> {
        let length = motion.length();
        let longest = chain_times(motion).map(<[f32]>::len).max().unwrap_or(0);
        let is_thinned = key_times.len() > FEW_TIMES.max(UNRELATED * longest);
        let mut required =
            RequiredTimes { length, is_thinned, exact: vec![0.0, length], spans: Vec::new(), cuts_left: max_cuts };
        for (bone, chains) in motion.bones() {
            let allowance = metric.allowance(bone);
            required.add(&chains.translation, allowance.translation);
            required.add(&chains.scale, allowance.angle * least_scale(&chains.scale).min_element());
            match &chains.rotation {
                // A quaternion moves by half the angle.
                RotationChain::Quaternion(chain) => required.add(chain, allowance.angle / 2.0),
                RotationChain::Euler(chain) => {
                    required.add(&chain.degrees, allowance.angle.to_degrees());
                    required.cut_turns(&chain.degrees)?;
                }
            }
        }
        for (_, chain) in motion.channels() {
            required.add(chain, metric.channel_allowance(0.0));
        }
        let keys = if is_thinned { fewest_times(required.spans, &key_times) } else { key_times.clone() };
        Some(Self { times: distinct_within([keys, required.exact].concat(), length), key_times, is_thinned })
    }
}

/// Returns the times within its length at which a motion has keys, ascending and each once.
pub(super) fn key_times(motion: &Motion) -> Vec<f32> {
    // Most chains of a file have the same times, which need not be sorted again.
    let (mut all, mut last) = (Vec::new(), &[][..]);
    for times in chain_times(motion) {
        if times != last {
            all.extend(times);
            last = if times.len() > 2 { times } else { last };
        }
    }
    distinct_within(all, motion.length())
}

fn chain_times(motion: &Motion) -> impl Iterator<Item = &[f32]> {
    let of_bones = motion.bones().flat_map(|(_, chains)| chains.timings()).map(|(times, _)| times);
    of_bones.chain(motion.channels().map(|(_, chain)| chain.times()))
}

/// The times that the chains ask for.
struct RequiredTimes {
    length: f32,
    is_thinned: bool,
    exact: Vec<f32>,
    /// Spans that must each hold a time, and hold a key.
    spans: Vec<(f32, f32)>,
    cuts_left: usize,
}

impl RequiredTimes {
    /// `allowance` is how far the chain's values can be off.
    fn add<T: KeyValue>(&mut self, chain: &KeyChain<T>, allowance: f32) {
        // A step becomes a ramp so short that no time lies on it.
        let stepped = chain.interpolation() == Interpolation::Step;
        let jumps = |(from, to): &(Key<T>, Key<T>)| (stepped || from.time == to.time) && from.value != to.value;
        for (_, to) in chain.keys().zip(chain.keys().skip(1)).filter(jumps) {
            self.exact.extend([to.time.next_down(), to.time]);
        }
        if !self.is_thinned || stepped || chain.len() < 2 {
            return;
        }
        let times = chain.times();
        for (index, &time) in times.iter().enumerate().filter(|(_, time)| (0.0..=self.length).contains(*time)) {
            let gap_before = if index > 0 { time - times[index - 1] } else { 0.0 };
            let gap_after = times.get(index + 1).map_or(0.0, |next| next - time);
            // With no time near them, many small bends could hide a large one.
            let slack = (BEND * allowance / chain.bend_at(index)).min(gap_before.max(gap_after) / 2.0);
            self.spans.push((time - slack, time + slack));
        }
    }

    fn cut_turns(&mut self, chain: &KeyChain<Vec3>) -> Option<()> {
        for (index, pair) in chain.times().windows(2).enumerate() {
            let (start, end) = (pair[0].max(0.0), pair[1].min(self.length));
            if start >= end {
                continue;
            }
            let turn = chain.turn_degrees_after(index) * ((end - start) / (pair[1] - pair[0]));
            let cuts = (turn / MAX_TURN_DEGREES) as usize;
            self.cuts_left = self.cuts_left.checked_sub(cuts)?;
            self.exact.extend((1..=cuts).map(|cut| start + (end - start) * (cut as f32 / (cuts + 1) as f32)));
        }
        Some(())
    }
}

/// Returns the fewest of the key times that leave no span empty. This is greedy interval stabbing: spans are taken by
/// their ends, and one that holds no time yet gets its last key time.
fn fewest_times(mut spans: Vec<(f32, f32)>, key_times: &[f32]) -> Vec<f32> {
    spans.sort_unstable_by(|one, other| one.1.total_cmp(&other.1));
    let mut times: Vec<f32> = Vec::new();
    for (start, end) in spans {
        if times.last().is_none_or(|&last| last < start) {
            times.extend(key_times[..key_times.partition_point(|&time| time <= end)].last());
        }
    }
    times
}

fn distinct_within(mut times: Vec<f32>, length: f32) -> Vec<f32> {
    times.retain(|time| time.is_sign_positive() && *time <= length);
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// Returns rows that are not zero at each linear number that moves, and at the x of each rotation that does. What
/// stays within `noise`, a share of the tolerance, does not.
pub(super) fn moving_numbers(motion: &Motion, metric: &Metric<'_>, noise: f32) -> Rows {
    let mut moves = motion.skeleton().rest_rows().clone();
    moves.floats_mut().fill(0.0);
    for (bone, chains) in motion.bones() {
        let allowance = metric.allowance(bone);
        let angle = noise * allowance.angle;
        moves.set_translation(bone, moving_axes(&chains.translation, Vec3::splat(noise * allowance.translation)));
        moves.set_scale(bone, moving_axes(&chains.scale, angle * least_scale(&chains.scale)));
        let turns = match &chains.rotation {
            RotationChain::Quaternion(chain) => chain.sway(Quat::length) > angle / 2.0,
            RotationChain::Euler(chain) => {
                chain.degrees.sway(|degrees| degrees.abs().element_sum()) > angle.to_degrees()
            }
        };
        moves.set_rotation(bone, Quat::from_xyzw(f32::from(turns), 0.0, 0.0, 0.0));
    }
    for (channel, chain) in motion.channels() {
        moves.channels_mut()[channel] = f32::from(chain.sway(f32::abs) > noise * metric.channel_allowance(0.0));
    }
    moves
}

fn moving_axes(chain: &KeyChain<Vec3>, noise: Vec3) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| f32::from(chain.sway(|vector| vector[axis].abs()) > noise[axis])))
}

/// Returns the scale that errors in a scale are relative to.
fn least_scale(chain: &KeyChain<Vec3>) -> Vec3 {
    let sizes = chain.keys().map(|key| key.value.abs());
    sizes.clone().fold(Vec3::MAX, Vec3::min).max(AXIS_FLOOR * sizes.fold(Vec3::ZERO, Vec3::max))
}
