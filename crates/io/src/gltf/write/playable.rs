//! Standard channels, which any program can play: their times rise strictly, from 0 to the motion's length.

use std::collections::BTreeMap;

use bunraku_anim::glam::{Quat, Vec3, Vec4};
use bunraku_anim::{Interpolation, Key, KeyChain, Motion, RotationChain};

use crate::Error;
use crate::gltf::json::Place;
use crate::gltf::track::{Numbers, Property, Slot, Track};
use crate::warning::Warnings;

/// How far a resampled rotation may be from the exact one.
const TOLERANCE_DEGREES: f32 = 0.01;

/// How far any other resampled curve may stray, as a part of the range of its values.
const TOLERANCE: f32 = 1e-4;

/// `weights` has each node's channels.
pub(super) fn tracks(
    motion: &Motion,
    weights: &[Vec<usize>],
    warnings: &mut Warnings,
) -> Result<BTreeMap<Slot, Track>, Error> {
    let (skeleton, length) = (motion.skeleton(), motion.length());
    let mut sampler = Resampler { motion, warnings };
    let mut tracks = BTreeMap::new();
    for (bone, chains) in motion.bones() {
        for (property, chain) in [(Property::Translation, &chains.translation), (Property::Scale, &chains.scale)] {
            if !chain.is_empty() {
                tracks.insert((bone, property), sampler.track(&[chain], bone));
            }
        }
        if !chains.rotation.is_empty() {
            let chain = sampler.quaternions(&chains.rotation, bone)?;
            tracks.insert((bone, Property::Rotation), sampler.track(&[&chain], bone));
        }
    }
    let keyed = |channel: usize| motion.channel(channel).filter(|chain| !chain.is_empty());
    for (node, channels) in weights.iter().enumerate() {
        if channels.iter().any(|&channel| keyed(channel).is_some()) {
            let rests = channels.iter().map(|&channel| constant(skeleton.channels()[channel].rest));
            let rests = rests.collect::<Result<Vec<_>, _>>()?;
            let lanes = channels.iter().zip(&rests).map(|(&channel, rest)| keyed(channel).unwrap_or(rest));
            tracks.insert((node, Property::Weights), sampler.track(&lanes.collect::<Vec<_>>(), node));
        }
    }

    // An animation needs a channel, and other programs take its length from the last key.
    if let Some(bone) = skeleton.bones().first().filter(|_| tracks.is_empty()) {
        tracks.insert((0, Property::Translation), sampler.track(&[&constant(bone.rest.translation)?], 0));
    }
    if tracks.values().all(|track| track.times.last() < Some(&length))
        && let Some(smallest) = tracks.values_mut().min_by_key(|track| track.numbers.len())
    {
        hold(smallest, length);
    }
    Ok(tracks)
}

fn constant<T: Numbers>(value: T) -> Result<KeyChain<T>, Error> {
    Ok(KeyChain::from_keys(Interpolation::Linear, [Key::new(0.0, value)])?)
}

/// Repeats the last key at a later time.
fn hold(track: &mut Track, time: f32) {
    let size = track.numbers.len() / track.times.len();
    let start = track.numbers.len() - size;
    track.times.push(time);
    track.numbers.extend_from_within(start..);
    if track.has_tangents {
        // The old key's out-tangent, and the new key's in-tangent.
        track.numbers[start + size / 3 * 2..][..size / 3 * 2].fill(0.0);
    }
}

/// A curve that cannot be followed within the tolerance must not stop its exact keys from being saved.
struct Resampler<'a> {
    motion: &'a Motion,
    warnings: &'a mut Warnings,
}

impl Resampler<'_> {
    fn warn(&mut self, node: usize, error: bunraku_anim::Error) {
        let name = self.motion.name();
        let cause = format_args!("in {name:?}, other programs will go straight from key to key: {error}");
        self.warnings.add_at(Place("nodes", node), cause);
    }

    fn quaternions(&mut self, rotation: &RotationChain, node: usize) -> Result<KeyChain<Quat>, Error> {
        match (rotation.to_quaternion(TOLERANCE_DEGREES), rotation) {
            (Err(error), RotationChain::Euler(euler)) => {
                self.warn(node, error);
                let keys = times(&euler.degrees).filter_map(|time| Some(Key::new(time, euler.sample(time)?)));
                Ok(KeyChain::from_keys(Interpolation::Linear, keys)?)
            }
            (chain, _) => Ok(chain?),
        }
    }

    /// Returns chains that have keys as one track: as they are if glTF can hold them, and otherwise resampled.
    fn track<T: Linearize>(&mut self, chains: &[&KeyChain<T>], node: usize) -> Track {
        let length = self.motion.length();
        if fit_as_they_are(chains, length) {
            return Track::from_chains(chains, chains[0].interpolation() == Interpolation::Cubic);
        }
        let moving = || chains.iter().filter(|chain| chain.len() > 1);
        let is_step = moving().count() > 0 && moving().all(|chain| chain.interpolation() == Interpolation::Step);
        let linearize = |chain: &&KeyChain<T>| match chain.interpolation() {
            Interpolation::Linear => chain.without_jumps(),
            _ if is_step => chain.without_jumps(),
            _ => match T::linearize(chain) {
                Ok(linear) => linear,
                Err(error) => {
                    self.warn(node, error);
                    chain.without_jumps()
                }
            },
        };
        let linear: Vec<KeyChain<T>> = chains.iter().map(linearize).collect();

        // Adding zero turns -0.0 into 0.0.
        let mut times: Vec<f32> = linear.iter().flat_map(times).map(|time| time.clamp(0.0, length) + 0.0).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        let rows = times.iter().flat_map(|&time| linear.iter().map(move |chain| sample(chain, time).to_array()));
        let numbers = rows.flat_map(|row| row.into_iter().take(T::WIDTH)).collect();
        let interpolation = if is_step { Interpolation::Step } else { Interpolation::Linear };
        Track { interpolation, times, numbers, lanes: chains.len(), has_tangents: false }
    }
}

fn fit_as_they_are<T: Numbers>(chains: &[&KeyChain<T>], length: f32) -> bool {
    let (first, interpolation) = (chains[0], chains[0].interpolation());
    let is_standard = match interpolation {
        Interpolation::Step | Interpolation::Linear => true,
        Interpolation::Cubic => first.len() > 1,
        _ => false,
    };
    is_standard
        && times(first).all(|time| (0.0..=length).contains(&time))
        && times(first).is_sorted_by(|earlier, later| earlier < later)
        && chains.iter().all(|chain| chain.interpolation() == interpolation && times(chain).eq(times(first)))
}

fn times<T: Numbers>(chain: &KeyChain<T>) -> impl Iterator<Item = f32> {
    chain.keys().map(|key| key.time)
}

fn sample<T: Numbers>(chain: &KeyChain<T>, time: f32) -> Vec4 {
    chain.sample(time).map_or(Vec4::ZERO, T::to_vec4)
}

/// Follows a chain with linear keys, within the tolerance for its type.
trait Linearize: Numbers {
    fn linearize(chain: &KeyChain<Self>) -> Result<KeyChain<Self>, bunraku_anim::Error>;
}

impl Linearize for f32 {
    fn linearize(chain: &KeyChain<Self>) -> Result<KeyChain<Self>, bunraku_anim::Error> {
        chain.to_linear(tolerance(chain))
    }
}

impl Linearize for Vec3 {
    fn linearize(chain: &KeyChain<Self>) -> Result<KeyChain<Self>, bunraku_anim::Error> {
        chain.to_linear(tolerance(chain))
    }
}

impl Linearize for Quat {
    fn linearize(chain: &KeyChain<Self>) -> Result<KeyChain<Self>, bunraku_anim::Error> {
        chain.to_linear(TOLERANCE_DEGREES)
    }
}

/// A cubic curve can swing far from its keys, so the range takes in two points between each pair.
fn tolerance<T: Numbers>(chain: &KeyChain<T>) -> f32 {
    let segments = times(chain).zip(times(chain).skip(1));
    let between = segments.flat_map(|(start, end)| [0.25, 0.75].map(|part| start + (end - start) * part));
    let values = times(chain).chain(between).map(|time| sample(chain, time));
    let (low, high) = values.fold((Vec4::MAX, Vec4::MIN), |(low, high), value| (low.min(value), high.max(value)));
    (TOLERANCE * (high - low).max_element()).clamp(f32::MIN_POSITIVE, f32::MAX)
}
