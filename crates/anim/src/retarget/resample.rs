//! Keys for a retargeted motion: one wherever the source has any, and more where straight lines between them stray.

use bunraku_math::glam::{Quat, Vec3};

use super::solver::Solver;
use crate::pose::position;
use crate::{Error, Interpolation, Key, KeyChain, KeyValue, Motion, Pose, RotationChain, Transform};

/// How far a bone may stray between keys: in radians, in its scale, and as a share of the rig's size.
const TOLERANCE: f32 = 1e-4;

/// Where a segment is checked. The fractions are uneven so that whole turns cannot hide between them.
const PROBES: [f32; 3] = [0.5, 0.19, 0.73];

const MAX_KEYS: usize = 30_000_000;

/// The most bones that are posed for one motion, which bounds the time taken.
const MAX_WORK: usize = 500_000_000;

/// The most segments that one segment of the source is cut into.
const MAX_SPLITS: usize = 1 << 16;

pub(super) fn record(solver: &mut Solver<'_>, source: &Motion, target: &mut Motion) -> Result<(), Error> {
    let bones: Vec<usize> = (0..target.skeleton().bones().len()).collect();
    let (times, jumps) = key_times(source);

    let mut recorder = Recorder::new(solver, bones.len() + source.skeleton().bones().len());
    let mut before = (0.0, recorder.solve(0.0)?);
    recorder.push(&bones, 0.0, &before.1)?;
    for &time in &times[1..] {
        let jumps = jumps.binary_search_by(|jump| jump.total_cmp(&time)).is_ok();
        let mut after = (time, recorder.solve(if jumps { time.next_down() } else { time })?);
        recorder.splits = 0;
        recorder.refine(&bones, (before.0, &before.1), (time, &after.1))?;
        recorder.push(&bones, time, &after.1)?;
        if jumps {
            after.1 = recorder.solve(time)?;
            recorder.push(&bones, time, &after.1)?;
        }
        before = after;
    }
    recorder.tracks.into_iter().enumerate().try_for_each(|(bone, track)| track.write(target, bone))
}

/// Returns the times of all keys within the motion, with its two ends, and those at which a value may jump.
fn key_times(motion: &Motion) -> (Vec<f32>, Vec<f32>) {
    let (mut times, mut jumps) = (vec![0.0, motion.length()], Vec::new());
    let mut last: &[f32] = &[];
    for (_, chains) in motion.bones() {
        let rotation = match &chains.rotation {
            RotationChain::Euler(chain) => chain.degrees.interpolation(),
            RotationChain::Quaternion(chain) => chain.interpolation(),
        };
        let vectors = [&chains.translation, &chains.scale].map(|chain| (chain.times(), chain.interpolation()));
        for (keys, interpolation) in vectors.into_iter().chain([(chains.rotation.times(), rotation)]) {
            let steps = keys.windows(2).filter(|pair| interpolation == Interpolation::Step || pair[0] == pair[1]);
            jumps.extend(steps.map(|pair| pair[1]));
            if !keys.is_empty() && keys != std::mem::replace(&mut last, keys) {
                times.extend(keys.iter().filter(|&&time| 0.0 < time && time < motion.length()));
            }
        }
    }
    for list in [&mut times, &mut jumps] {
        list.sort_by(f32::total_cmp);
        list.dedup();
    }
    (times, jumps)
}

struct Recorder<'a, 'b> {
    solver: &'a mut Solver<'b>,
    tracks: Vec<Track>,
    keys: usize,
    splits: usize,
    solves_left: usize,
}

impl<'a, 'b> Recorder<'a, 'b> {
    fn new(solver: &'a mut Solver<'b>, bones_a_solve: usize) -> Self {
        let rig = solver.target();
        let origin = rig.matrices.first().map(position).unwrap_or_default();
        let size = rig.matrices.iter().map(|matrix| position(matrix).distance(origin)).fold(0.0, f32::max);
        let size = rig.leg_length().or(size.is_normal().then_some(size)).unwrap_or(1.0);
        let track = |bone: usize| Track { reach: size / rig.parent_axes(bone).x_axis.length(), ..Track::default() };
        Self {
            tracks: (0..rig.matrices.len()).map(track).collect(),
            solver,
            keys: 0,
            splits: 0,
            solves_left: MAX_WORK / bones_a_solve,
        }
    }

    fn solve(&mut self, time: f32) -> Result<Pose, Error> {
        let too_much = Error::TooLarge { what: "the number of bones to pose", limit: MAX_WORK };
        self.solves_left = self.solves_left.checked_sub(1).ok_or(too_much)?;
        self.solver.solve(time)
    }

    /// Adds the keys that `bones` need strictly between two times.
    fn refine(&mut self, bones: &[usize], start: (f32, &Pose), end: (f32, &Pose)) -> Result<(), Error> {
        let times = PROBES.map(|fraction| start.0 + (end.0 - start.0) * fraction);
        if bones.is_empty() || times.iter().any(|&time| time <= start.0 || time >= end.0) {
            return Ok(());
        }
        let poses = [self.solve(times[0])?, self.solve(times[1])?, self.solve(times[2])?];
        let strays = |&bone: &usize| {
            times.iter().zip(&poses).any(|(time, pose)| {
                let line = start.1.rows.local(bone).lerp(end.1.rows.local(bone), (time - start.0) / (end.0 - start.0));
                !self.tracks[bone].is_near(line, pose.rows.local(bone))
            })
        };
        let bones: Vec<usize> = bones.iter().copied().filter(strays).collect();
        self.splits += 1;
        if self.splits > MAX_SPLITS {
            return Err(Error::ToleranceNotMet { time: times[0] });
        }
        self.refine(&bones, start, (times[0], &poses[0]))?;
        self.push(&bones, times[0], &poses[0])?;
        self.refine(&bones, (times[0], &poses[0]), end)
    }

    fn push(&mut self, bones: &[usize], time: f32, pose: &Pose) -> Result<(), Error> {
        self.keys += bones.iter().map(|&bone| self.tracks[bone].push(time, pose.rows.local(bone))).sum::<usize>();
        if self.keys > MAX_KEYS { Err(Error::TooLarge { what: "the number of keys", limit: MAX_KEYS }) } else { Ok(()) }
    }
}

/// The keys of one bone.
#[derive(Default)]
struct Track {
    /// The rig's size in the space of the bone's parent.
    reach: f32,
    translations: Vec<(f32, Vec3)>,
    rotations: Vec<(f32, Quat)>,
    scales: Vec<(f32, Vec3)>,
}

impl Track {
    /// Values closer than this share of the tolerance differ only by rounding.
    const ROUNDING: f32 = 0.02;

    fn is_near(&self, one: Transform, other: Transform) -> bool {
        // Far from the origin, f32 cannot hold the tolerance.
        let reach = self.reach.max(0.02 * one.translation.length());
        near_vectors(one.translation, other.translation, reach)
            && near_rotations(one.rotation, other.rotation, 1.0)
            && near_vectors(one.scale, other.scale, one.scale.length().max(0.01))
    }

    /// Returns the number of keys added.
    fn push(&mut self, time: f32, Transform { translation, rotation, scale }: Transform) -> usize {
        // Other programs may not take the shortest way by themselves.
        let flipped = self.rotations.last().is_some_and(|last| last.1.dot(rotation) < 0.0);
        let reach = self.reach * Self::ROUNDING;
        push(&mut self.translations, (time, translation), |one, other| near_vectors(one, other, reach))
            + push(&mut self.rotations, (time, if flipped { -rotation } else { rotation }), same_rotation)
            + push(&mut self.scales, (time, scale), same_scale)
    }

    fn write(self, motion: &mut Motion, bone: usize) -> Result<(), Error> {
        let (rest, reach) = (motion.skeleton().bones()[bone].rest, self.reach * Self::ROUNDING);
        let translation = chain(self.translations, rest.translation, |one, other| near_vectors(one, other, reach))?;
        let rotation = chain(self.rotations, rest.rotation, same_rotation)?;
        let scale = chain(self.scales, rest.scale, same_scale)?;
        if !(translation.is_empty() && rotation.is_empty() && scale.is_empty()) {
            let chains = motion.bone_mut(bone)?;
            (chains.translation, chains.scale) = (translation, scale);
            if !rotation.is_empty() {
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
    near_rotations(one, other, Track::ROUNDING)
}

fn same_scale(one: Vec3, other: Vec3) -> bool {
    near_vectors(one, other, one.length() * Track::ROUNDING)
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
        keys.truncate(usize::from(!same(keys[0].1, rest)));
    }
    KeyChain::from_keys(Interpolation::Linear, keys.into_iter().map(|(time, value)| Key::new(time, value)))
}
