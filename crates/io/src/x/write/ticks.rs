//! From linear keys at any times to keys on whole ticks.

use bunraku_anim::{KeyChain, KeyValue};

/// Multiples of Direct3D's default, which has a tick on every frame at 24, 25, 30, 60 and 120 a second.
const RATES: [u32; 3] = [4800, 48_000, 480_000];
/// How far a key may be moved to lie on a tick, in seconds.
const MAX_SHIFT: f64 = 2e-6;

/// Ticks in a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TickRate(pub(super) u32);

impl TickRate {
    pub(super) const LOWEST: Self = Self(RATES[0]);

    /// Returns the lowest rate that has a tick on every key, or the highest if the chain jumps, which takes a tick.
    pub(super) fn needed_by<T: KeyValue>(chain: &KeyChain<T>, length: f32) -> Self {
        let suits = |rate: &u32| {
            let is_on_tick = |time: f64| {
                let nearest = (time * f64::from(*rate)).round() / f64::from(*rate);
                (nearest - time).abs() <= MAX_SHIFT.max(time * f64::from(f32::EPSILON))
            };
            key_times(chain, length).all(|(time, jumps)| !jumps && is_on_tick(time.into()))
        };
        Self(RATES.into_iter().find(suits).unwrap_or(RATES[RATES.len() - 1]))
    }

    /// Many players hold ticks in a signed 32-bit number.
    pub(super) fn highest_for(length: f32) -> Self {
        Self((f64::from(i32::MAX) / f64::from(length)) as u32)
    }

    /// Returns a chain's keys from tick 0 to the end. The chain must be linear, with its jumps as shortest ramps.
    pub(super) fn keys<T: KeyValue>(self, chain: &KeyChain<T>, rest: T, length: f32) -> Vec<(u32, T)> {
        let mut keys: Vec<(u32, T)> = vec![(0, chain.sample(0.0).unwrap_or(rest))];
        for (time, jumps) in key_times(chain, length) {
            let mut tick = (f64::from(time) * f64::from(self.0)).round() as u32;
            // The new value is reached by the key's own time, and the old one holds until a tick before.
            tick -= u32::from(jumps && (f64::from(tick) / f64::from(self.0)) as f32 > time);
            let held = jumps.then(|| (tick.saturating_sub(1), time.next_down()));
            for (tick, time) in held.into_iter().chain([(tick, time)]) {
                // Of keys that meet on a tick, the latest stays.
                keys.truncate(keys.partition_point(|key| key.0 < tick));
                keys.push((tick, chain.sample(time).unwrap_or(rest)));
            }
        }
        keys
    }
}

/// Returns the times after 0 that need a key, up to the end, each with whether the value jumps there.
fn key_times<T: KeyValue>(chain: &KeyChain<T>, length: f32) -> impl Iterator<Item = (f32, bool)> {
    let times = chain.keys().map(|key| key.time);
    let earlier = std::iter::once(f32::MIN).chain(times.clone());
    let keys = times.zip(earlier).map(|(time, earlier)| (time, earlier.next_up() == time));
    let ends_on_key = chain.keys().any(|key| key.time == length);
    keys.filter(move |&(time, _)| time > 0.0 && time <= length).chain((!ends_on_key).then_some((length, false)))
}
