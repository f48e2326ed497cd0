//! From chains of any kind to linear keys on whole ticks.

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Interpolation, KeyChain, KeyValue, Motion, RotationChain};

use crate::Error;

/// Multiples of Direct3D's default, which has a tick on every frame at 24, 25, 30, 60 and 120 a second.
const RATES: [u32; 3] = [4800, 48_000, 480_000];
/// How far a key may be moved to lie on a tick, in seconds.
const MAX_SHIFT: f64 = 2e-6;
/// How far a curve may lie from the keys that replace it: in radians, or against the span of its values.
const TOLERANCE: f32 = 1e-4;
/// The most keys that are added to follow curves.
const MAX_ADDED_KEYS: usize = 4_000_000;

/// A key's time, and whether the value jumps there.
type Knot = (f32, bool);

#[derive(Clone, Copy)]
struct Sample<T> {
    tick: u32,
    time: f32,
    value: T,
}

/// A chain, seen as a function of time.
struct Curve<'a, T> {
    knots: Vec<Knot>,
    value_at: &'a dyn Fn(f32) -> T,
    /// Whether a player that goes straight between two samples keeps to the curve.
    is_followed: &'a dyn Fn(Sample<T>, Sample<T>) -> bool,
}

pub(super) struct Sampler {
    ticks_per_second: u32,
    added_keys: usize,
    fell_short: bool,
}

impl Sampler {
    /// Takes the lowest rate that has a tick on every key, or the highest if something jumps, since that takes a tick.
    pub(super) fn new(motions: &[&Motion]) -> Self {
        let suits = |rate: f64, (time, jumps): Knot| {
            let time = f64::from(time);
            !jumps && ((time * rate).round() / rate - time).abs() <= MAX_SHIFT.max(time * f64::from(f32::EPSILON))
        };
        let suits_all =
            |&rate: &u32| motions.iter().flat_map(|motion| all_knots(motion)).all(|knot| suits(rate.into(), knot));
        let rate = RATES.into_iter().find(suits_all).unwrap_or(RATES[RATES.len() - 1]);
        // Many players hold ticks in a signed 32-bit number.
        let longest = motions.iter().map(|motion| motion.length()).fold(0.0, f32::max);
        let highest = (f64::from(i32::MAX) / f64::from(longest)) as u32;
        Self { ticks_per_second: rate.min(highest), added_keys: 0, fell_short: false }
    }

    pub(super) fn ticks_per_second(&self) -> u32 {
        self.ticks_per_second
    }

    /// Returns whether some curve was not followed, although it had a key on every tick.
    pub(super) fn fell_short(&self) -> bool {
        self.fell_short
    }

    pub(super) fn vectors(
        &mut self,
        chain: &KeyChain<Vec3>,
        rest: Vec3,
        length: f32,
    ) -> Result<Vec<(u32, Vec3)>, Error> {
        let value_at = |time| chain.sample(time).filter(|value| value.is_finite()).unwrap_or(rest);
        let halfway = chain.keys().zip(chain.keys().skip(1)).map(|(key, next)| value_at(key.time.midpoint(next.time)));
        let values = chain.keys().map(|key| key.value).chain(halfway);
        let (low, high) =
            values.fold((value_at(0.0), value_at(0.0)), |(low, high), value| (low.min(value), high.max(value)));
        let rounding = 8.0 * f32::EPSILON * low.abs().max(high.abs()).max_element();
        let tolerance = TOLERANCE * (high - low).max_element() + rounding;

        let is_followed = |from: Sample<Vec3>, to: Sample<Vec3>| {
            let is_near = |(time, fraction)| from.value.lerp(to.value, fraction).abs_diff_eq(value_at(time), tolerance);
            !is_curved(chain) || probes(from.time, to.time).all(is_near)
        };
        self.follow(&Curve { knots: knots(chain, length), value_at: &value_at, is_followed: &is_followed }, length)
    }

    pub(super) fn rotations(
        &mut self,
        chain: &RotationChain,
        rest: Quat,
        length: f32,
    ) -> Result<Vec<(u32, Quat)>, Error> {
        let value_at = |time| chain.sample(time).filter(|value| value.is_finite()).unwrap_or(rest);
        let is_followed = |from: Sample<Quat>, to: Sample<Quat>| {
            let is_near = |(time, fraction)| {
                let straight = from.value.as_dquat().slerp(to.value.as_dquat(), f64::from(fraction)).as_quat();
                2.0 * (straight.conjugate() * value_at(time)).xyz().length() <= TOLERANCE
            };
            // Keys stay well under half a turn apart, so that no whole turn hides and the shorter way is plain.
            match chain {
                RotationChain::Euler(chain) => {
                    let degrees = |time| chain.degrees.sample(time).unwrap_or_default();
                    degrees(from.time).distance(degrees(to.time)) <= 120.0 && probes(from.time, to.time).all(is_near)
                }
                RotationChain::Quaternion(chain) => {
                    from.value.dot(to.value).abs() >= 0.5
                        && (!is_curved(chain) || probes(from.time, to.time).all(is_near))
                }
            }
        };
        self.follow(
            &Curve { knots: rotation_knots(chain, length), value_at: &value_at, is_followed: &is_followed },
            length,
        )
    }

    /// Returns keys from tick 0 to the end. Segments are halved until they follow the curve.
    fn follow<T: Copy>(&mut self, curve: &Curve<'_, T>, length: f32) -> Result<Vec<(u32, T)>, Error> {
        let sample = |(tick, time): (u32, f32)| Sample { tick, time, value: (curve.value_at)(time) };
        let mut ahead: Vec<Sample<T>> = self.stops(&curve.knots, length).into_iter().rev().map(sample).collect();
        let mut done: Vec<Sample<T>> = Vec::new();
        while let Some(to) = ahead.pop() {
            if let Some(&from) =
                done.last().filter(|from| from.time.next_up() < to.time && !(curve.is_followed)(**from, to))
            {
                let tick = from.tick.midpoint(to.tick);
                let time = self.time_of(tick);
                if tick > from.tick && from.time < time && time < to.time {
                    self.added_keys += 1;
                    Error::check_limit("keys needed to follow the curves", self.added_keys, MAX_ADDED_KEYS)?;
                    ahead.extend([to, sample((tick, time))]);
                    continue;
                }
                self.fell_short = true;
            }
            done.push(to);
        }
        Ok(done.into_iter().map(|sample| (sample.tick, sample.value)).collect())
    }

    /// Returns the ticks that must have a key, each with the time that gives its value.
    fn stops(&self, knots: &[Knot], length: f32) -> Vec<(u32, f32)> {
        let mut stops = vec![(0, 0.0)];
        for &(time, jumps) in knots.iter().chain(&[(length, false)]) {
            let mut tick = (f64::from(time) * f64::from(self.ticks_per_second)).round() as u32;
            if jumps {
                // The new value has to be reached by the key's own time, and the old one holds until a tick before.
                tick -= u32::from(self.time_of(tick) > time);
                stops.push((tick.saturating_sub(1), time.next_down()));
            }
            stops.push((tick, time));
        }
        stops.sort_by(|first, second| first.0.cmp(&second.0).then(second.1.total_cmp(&first.1)));
        stops.dedup_by_key(|stop| stop.0);
        stops
    }

    fn time_of(&self, tick: u32) -> f32 {
        (f64::from(tick) / f64::from(self.ticks_per_second)) as f32
    }
}

fn is_curved<T: KeyValue>(chain: &KeyChain<T>) -> bool {
    !matches!(chain.interpolation(), Interpolation::Step | Interpolation::Linear)
}

/// Returns times within a segment, each with its fraction of the way.
fn probes(start: f32, end: f32) -> impl Iterator<Item = (f32, f32)> {
    let times = [0.2, 0.5, 0.8].map(|fraction| start + (end - start) * fraction);
    times.into_iter().map(move |time| (time, (time - start) / (end - start)))
}

/// Returns the keys that lie after 0 and within `length`.
fn knots<T: KeyValue>(chain: &KeyChain<T>, length: f32) -> Vec<Knot> {
    let steps = chain.interpolation() == Interpolation::Step;
    let later = chain.keys().zip(chain.keys().skip(1));
    let later = later.map(|(before, key)| (key.time, before.value != key.value && (steps || before.time == key.time)));
    let first = chain.key(0).map(|key| (key.time, false));
    first.into_iter().chain(later).filter(|&(time, _)| time > 0.0 && time <= length).collect()
}

fn rotation_knots(chain: &RotationChain, length: f32) -> Vec<Knot> {
    match chain {
        RotationChain::Euler(chain) => knots(&chain.degrees, length),
        RotationChain::Quaternion(chain) => knots(chain, length),
    }
}

fn all_knots(motion: &Motion) -> impl Iterator<Item = Knot> {
    let length = motion.length();
    let chains = motion.bones().flat_map(move |(_, chains)| {
        [knots(&chains.translation, length), rotation_knots(&chains.rotation, length), knots(&chains.scale, length)]
    });
    chains.flatten().chain([(length, false)])
}
