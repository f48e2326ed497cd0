//! Adaptive resampling: linear keys for bones whose poses are computed from those of other bones.
//!
//! A bone gets a key wherever its sources have one. Each segment is then probed, and halved until a straight line is
//! within the tolerance.

use std::collections::BTreeMap;

use bunraku_math::glam::{Mat4, Quat, Vec3};

use super::refine::PROBES;
use crate::pose::position;
use crate::{Error, Interpolation, Key, KeyChain, KeyValue, Motion, Pose, RotationChain, Transform};

/// How far a bone may stray between keys: in radians, in its scale, and as a share of the rig's size.
const TOLERANCE: f32 = 1e-4;

/// Far from the origin `f32` cannot hold that, so the rig counts as at least this share of the way there.
const FAR: f32 = 0.02;
/// A scale near zero is held to the tolerance of one this large.
const SMALL_SCALE: f32 = 0.01;

const MAX_KEYS: usize = 30_000_000;

/// The most segments that one segment of the source is cut into.
const MAX_SPLITS: usize = 1 << 16;

/// Writes into a pose the bones that are being recorded, as they are at a time.
pub(crate) type Solve<'a> = dyn FnMut(f32, &mut Pose) -> Result<(), Error> + 'a;

/// The key times of a chain, and whether it steps.
pub(crate) type Timing<'a> = (&'a [f32], bool);

pub(crate) struct Times {
    /// Ascending from 0 to the motion's length.
    pub(crate) keys: Vec<f32>,
    /// The times at which a value may jump, ascending.
    jumps: Vec<f32>,
}

impl Times {
    pub(crate) fn merged<'a>(timings: impl Iterator<Item = Timing<'a>>, length: f32) -> Self {
        let (mut keys, mut jumps) = (vec![0.0, length], Vec::new());
        for (times, steps) in timings {
            keys.extend(times.iter().filter(|&&time| 0.0 < time && time < length));
            jumps.extend(times.windows(2).filter(|pair| steps || pair[0] == pair[1]).map(|pair| pair[1]));
        }
        for list in [&mut keys, &mut jumps] {
            list.sort_by(f32::total_cmp);
            list.dedup();
        }
        Self { keys, jumps }
    }
}

/// Some bones' local transforms at one time.
struct Sample {
    time: f32,
    locals: Vec<Transform>,
}

impl Sample {
    fn only(&self, indices: &[usize]) -> Self {
        Self { time: self.time, locals: indices.iter().map(|&index| self.locals[index]).collect() }
    }
}

pub(crate) struct Recorder {
    tracks: BTreeMap<usize, BoneKeys>,
    /// By bone: the rig's size in the space of its parent.
    rig_sizes: Vec<f32>,
    keys: usize,
    splits: usize,
    pose: Pose,
}

impl Recorder {
    /// Without a `size`, it is how far the bones lie from the first in `pose`.
    pub(crate) fn new(pose: &Pose, size: Option<f32>) -> Self {
        let matrices = pose.to_model_matrices();
        let origin = matrices.first().map(position).unwrap_or_default();
        let spread = matrices.iter().map(|matrix| position(matrix).distance(origin)).fold(0.0, f32::max);
        let size = size.or(spread.is_normal().then_some(spread)).unwrap_or(1.0);
        let parents =
            pose.skeleton().bones().iter().map(|bone| bone.parent.map_or(Mat4::IDENTITY, |parent| matrices[parent]));
        let rig_sizes = parents.map(|parent| size / parent.x_axis.length()).collect();
        Self { tracks: BTreeMap::new(), rig_sizes, keys: 0, splits: 0, pose: pose.clone() }
    }

    /// Returns whether two transforms of a bone are within the tolerance.
    pub(crate) fn is_near(&self, bone: usize, one: Transform, other: Transform) -> bool {
        let rig_size = self.rig_sizes[bone].max(FAR * one.translation.length());
        near_vectors(one.translation, other.translation, rig_size)
            && near_rotations(one.rotation, other.rotation, 1.0)
            && near_vectors(one.scale, other.scale, one.scale.length().max(SMALL_SCALE))
    }

    /// Replaces the keys of the bones that were recorded.
    pub(crate) fn write(self, motion: &mut Motion) -> Result<(), Error> {
        for (bone, track) in self.tracks {
            track.write(motion, bone, self.rig_sizes[bone])?;
        }
        Ok(())
    }

    pub(crate) fn record(&mut self, bones: &[usize], times: &Times, solve: &mut Solve<'_>) -> Result<(), Error> {
        let Times { keys: times, jumps } = times;
        let mut before = self.sample(solve, bones, 0.0)?;
        self.push(bones, &before)?;
        for &time in &times[1..] {
            let jumps = jumps.binary_search_by(|jump| jump.total_cmp(&time)).is_ok();
            let mut after = Sample { time, ..self.sample(solve, bones, if jumps { time.next_down() } else { time })? };
            self.splits = 0;
            self.refine(solve, bones, &before, &after)?;
            self.push(bones, &after)?;
            if jumps {
                after = self.sample(solve, bones, time)?;
                self.push(bones, &after)?;
            }
            before = after;
        }
        Ok(())
    }

    fn sample(&mut self, solve: &mut Solve<'_>, bones: &[usize], time: f32) -> Result<Sample, Error> {
        solve(time, &mut self.pose)?;
        Ok(Sample { time, locals: bones.iter().map(|&bone| self.pose.rows.local(bone)).collect() })
    }

    /// Adds the keys that `bones` need strictly between two times.
    fn refine(&mut self, solve: &mut Solve<'_>, bones: &[usize], start: &Sample, end: &Sample) -> Result<(), Error> {
        let span = end.time - start.time;
        let times = PROBES.map(|fraction| start.time + span * fraction);
        if times.iter().any(|&time| time <= start.time || time >= end.time) {
            return Ok(());
        }
        let probes: Vec<Sample> =
            times.iter().map(|&time| self.sample(solve, bones, time)).collect::<Result<_, _>>()?;
        let strays = |&index: &usize| {
            probes.iter().any(|probe| {
                let line = start.locals[index].lerp(end.locals[index], (probe.time - start.time) / span);
                !self.is_near(bones[index], line, probe.locals[index])
            })
        };
        let indices: Vec<usize> = (0..bones.len()).filter(strays).collect();
        if indices.is_empty() {
            return Ok(());
        }
        self.splits += 2;
        if self.splits > MAX_SPLITS {
            return Err(Error::ToleranceNotMet { time: times[0] });
        }
        let bones: Vec<usize> = indices.iter().map(|&index| bones[index]).collect();
        let [start, middle, end] = [start, &probes[0], end].map(|sample| sample.only(&indices));
        self.refine(solve, &bones, &start, &middle)?;
        self.push(&bones, &middle)?;
        self.refine(solve, &bones, &middle, &end)
    }

    fn push(&mut self, bones: &[usize], sample: &Sample) -> Result<(), Error> {
        for (&bone, &local) in bones.iter().zip(&sample.locals) {
            self.keys += self.tracks.entry(bone).or_default().push(sample.time, local, self.rig_sizes[bone]);
        }
        if self.keys > MAX_KEYS { Err(Error::TooLarge { what: "the number of keys", limit: MAX_KEYS }) } else { Ok(()) }
    }
}

/// The keys of one bone.
#[derive(Default)]
struct BoneKeys {
    translations: Vec<(f32, Vec3)>,
    rotations: Vec<(f32, Quat)>,
    scales: Vec<(f32, Vec3)>,
}

impl BoneKeys {
    /// Values closer than this share of the tolerance differ only by rounding.
    const ROUNDING: f32 = 0.02;

    /// Returns the number of keys added.
    fn push(&mut self, time: f32, Transform { translation, rotation, scale }: Transform, rig_size: f32) -> usize {
        // Other programs may not take the shortest way by themselves.
        let flipped = self.rotations.last().is_some_and(|last| last.1.dot(rotation) < 0.0);
        let rig_size = rig_size * Self::ROUNDING;
        push(&mut self.translations, (time, translation), |one, other| near_vectors(one, other, rig_size))
            + push(&mut self.rotations, (time, if flipped { -rotation } else { rotation }), same_rotation)
            + push(&mut self.scales, (time, scale), same_scale)
    }

    fn write(self, motion: &mut Motion, bone: usize, rig_size: f32) -> Result<(), Error> {
        let (rest, rig_size) = (motion.skeleton().bones()[bone].rest, rig_size * Self::ROUNDING);
        let translation = chain(self.translations, rest.translation, |one, other| near_vectors(one, other, rig_size))?;
        let rotation = chain(self.rotations, rest.rotation, same_rotation)?;
        let scale = chain(self.scales, rest.scale, same_scale)?;
        if motion.bone(bone).is_some() || !(translation.is_empty() && rotation.is_empty() && scale.is_empty()) {
            let chains = motion.bone_mut(bone)?;
            (chains.translation, chains.scale) = (translation, scale);
            if !(rotation.is_empty() && chains.rotation.is_empty()) {
                chains.rotation = RotationChain::Quaternion(rotation);
            }
        }
        Ok(())
    }
}

fn near_vectors(one: Vec3, other: Vec3, size: f32) -> bool {
    one.abs_diff_eq(other, TOLERANCE * size)
}

/// A quaternion moves by half the angle.
fn near_rotations(one: Quat, other: Quat, share: f32) -> bool {
    (one - other).length().min((one + other).length()) <= TOLERANCE * share / 2.0
}

fn same_rotation(one: Quat, other: Quat) -> bool {
    near_rotations(one, other, BoneKeys::ROUNDING)
}

fn same_scale(one: Vec3, other: Vec3) -> bool {
    near_vectors(one, other, one.length() * BoneKeys::ROUNDING)
}

/// Keeps only the ends of a run of one value, and makes no jump between equal values. Returns the keys added.
fn push<T: Copy>(keys: &mut Vec<(f32, T)>, (time, value): (f32, T), same: impl Fn(T, T) -> bool) -> usize {
    match keys.as_mut_slice() {
        [.., before, last] if same(before.1, last.1) && same(before.1, value) => last.0 = time,
        [.., last] if last.0 == time && same(last.1, value) => {}
        _ => {
            keys.push((time, value));
            return 1;
        }
    }
    0
}

/// A constant needs one key, and rest none.
fn chain<T: KeyValue>(mut keys: Vec<(f32, T)>, rest: T, same: impl Fn(T, T) -> bool) -> Result<KeyChain<T>, Error> {
    if keys.iter().all(|key| same(key.1, keys[0].1)) {
        keys.truncate(if same(keys[0].1, rest) { 0 } else { 1 });
    }
    KeyChain::from_keys(Interpolation::Linear, keys.into_iter().map(|(time, value)| Key::new(time, value)))
}
