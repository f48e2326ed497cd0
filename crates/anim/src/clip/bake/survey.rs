//! What the keys alone say about a motion: which tracks move, and at which times a frame may be needed.

use bunraku_math::glam::{Quat, Vec3};

use crate::rows::Rows;
use crate::{Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain};

/// Euler segments are cut so that they turn no farther than this; probes could miss whole turns otherwise.
const MAX_TURN_DEGREES: f32 = 120.0;

pub(super) struct Survey {
    /// Not zero at each linear number that moves, and at the x of each rotation that does.
    pub(super) moves: Rows,
    /// Those of all keys within the motion's length.
    pub(super) key_times: Vec<f32>,
    /// Strictly ascending from 0 to the length. Between two of them every track is smooth.
    pub(super) stops: Vec<f32>,
}

impl Survey {
    /// Returns `None` for a motion that turns so often that it needs more than `max_cuts` extra stops.
    pub(super) fn of(motion: &Motion, max_cuts: usize) -> Option<Self> {
        let skeleton = motion.skeleton();
        let mut moves = Rows::new(skeleton.bones().len(), skeleton.channels().len());
        moves.all_mut().fill(Default::default());
        let mut times = Times { length: motion.length(), keys: Vec::new(), extra: Vec::new(), last: &[] };
        let mut cuts_left = max_cuts;
        for (bone, chains) in motion.bones() {
            times.add(&chains.translation);
            times.add(&chains.scale);
            moves.set_translation(bone, moving_axes(&chains.translation));
            moves.set_scale(bone, moving_axes(&chains.scale));
            let turns = match &chains.rotation {
                RotationChain::Quaternion(chain) => {
                    times.add(chain);
                    varies(chain, |rotation| rotation)
                }
                RotationChain::Euler(chain) => {
                    times.add(&chain.degrees);
                    times.cut_turns(&chain.degrees, &mut cuts_left)?;
                    varies(&chain.degrees, |degrees| degrees)
                }
            };
            moves.set_rotation(bone, Quat::from_xyzw(f32::from(turns), 0.0, 0.0, 0.0));
        }
        for (channel, chain) in motion.channels() {
            times.add(chain);
            moves.channels_mut()[channel] = f32::from(varies(chain, |value| value));
        }

        let Times { length, keys, mut extra, .. } = times;
        let key_times = distinct_within(keys, length);
        extra.extend(key_times.iter().copied().chain([0.0, length]));
        Some(Self { moves, key_times, stops: distinct_within(extra, length) })
    }
}

struct Times<'a> {
    length: f32,
    keys: Vec<f32>,
    extra: Vec<f32>,
    /// The key times last added. Most chains of a file have the same ones, which need not be sorted again.
    last: &'a [f32],
}

impl<'a> Times<'a> {
    fn add<T: KeyValue>(&mut self, chain: &'a KeyChain<T>) {
        if chain.times() != self.last {
            self.keys.extend(chain.times());
            if chain.len() > 1 {
                self.last = chain.times();
            }
        }
        // A step becomes a ramp so short that no time lies on it.
        let stepped = chain.interpolation() == Interpolation::Step;
        let jumps = |(from, to): &(Key<T>, Key<T>)| (stepped || from.time == to.time) && from.value != to.value;
        self.extra.extend(chain.keys().zip(chain.keys().skip(1)).filter(jumps).map(|(_, to)| to.time.next_down()));
    }

    fn cut_turns(&mut self, chain: &KeyChain<Vec3>, cuts_left: &mut usize) -> Option<()> {
        for (index, (from, to)) in chain.keys().zip(chain.keys().skip(1)).enumerate() {
            let (start, end, span) = (from.time.max(0.0), to.time.min(self.length), to.time - from.time);
            if start >= end {
                continue;
            }
            let chord = (to.value - from.value).abs();
            let top_speed = match chain.interpolation() {
                Interpolation::Step => continue,
                Interpolation::Linear => chord,
                Interpolation::Spline | Interpolation::Cubic => {
                    let [_, leaving, arriving, _] = chain.hermite_segment(index);
                    1.5 * chord + (leaving.abs() + arriving.abs()) * span
                }
            };
            let cuts = (top_speed.element_sum() * ((end - start) / span) / MAX_TURN_DEGREES) as usize;
            *cuts_left = cuts_left.checked_sub(cuts)?;
            self.extra.extend((1..=cuts).map(|cut| start + (end - start) * (cut as f32 / (cuts + 1) as f32)));
        }
        Some(())
    }
}

fn distinct_within(mut times: Vec<f32>, length: f32) -> Vec<f32> {
    times.retain(|time| time.is_sign_positive() && *time <= length);
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

fn moving_axes(chain: &KeyChain<Vec3>) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| f32::from(varies(chain, |vector| vector[axis]))))
}

/// Returns whether a part of the chain's value ever changes.
fn varies<T: KeyValue, Part: PartialEq>(chain: &KeyChain<T>, part: impl Fn(T) -> Part) -> bool {
    let Some(first) = chain.key(0) else { return false };
    let bends = |key: &Key<T>| part(key.in_tangent) != part(T::ZERO) || part(key.out_tangent) != part(T::ZERO);
    let cubic = chain.interpolation() == Interpolation::Cubic && chain.len() > 1;
    chain.keys().any(|key| part(key.value) != part(first.value) || (cubic && bends(&key)))
}
