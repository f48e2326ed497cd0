//! Keys for a retargeted motion: a bone gets one wherever those that move it have any, and more where straight lines
//! between them stray.

use bunraku_math::glam::{Quat, Vec3};

use super::scope::{Batch, Scope, batches};
use super::solver::Solver;
use crate::motion::refine::PROBES;
use crate::pose::position;
use crate::{Error, Interpolation, Key, KeyChain, KeyValue, Motion, Pose, RotationChain, Transform};

/// How far a bone may stray between keys: in radians, in its scale, and as a share of the rig's size.
const TOLERANCE: f32 = 1e-4;

const MAX_KEYS: usize = 30_000_000;

/// The most bones that are posed for one motion, which bounds the time taken.
const MAX_WORK: usize = 500_000_000;

/// The most segments that one segment of the source is cut into.
const MAX_SPLITS: usize = 1 << 16;

const TOO_MUCH_WORK: Error = Error::TooLarge { what: "the number of bones to pose", limit: MAX_WORK };

pub(super) fn record(solver: &mut Solver<'_>, source: &Motion, target: &mut Motion) -> Result<(), Error> {
    let batches = batches(solver, source, MAX_WORK).ok_or(TOO_MUCH_WORK)?;
    let mut recorder = Recorder::new(solver);
    batches.iter().try_for_each(|batch| recorder.record(batch))?;
    recorder.tracks.into_iter().enumerate().try_for_each(|(bone, track)| track.write(target, bone))
}

/// Some bones' local transforms at one time.
struct Moment {
    time: f32,
    locals: Vec<Transform>,
}

impl Moment {
    fn only(&self, places: &[usize]) -> Self {
        Self { time: self.time, locals: places.iter().map(|&place| self.locals[place]).collect() }
    }
}

struct Recorder<'a, 'b> {
    solver: &'a mut Solver<'b>,
    tracks: Vec<Track>,
    keys: usize,
    splits: usize,
    work_left: usize,
    pose: Pose,
}

impl<'a, 'b> Recorder<'a, 'b> {
    fn new(solver: &'a mut Solver<'b>) -> Self {
        let rig = solver.target();
        let origin = rig.matrices.first().map(position).unwrap_or_default();
        let size = rig.matrices.iter().map(|matrix| position(matrix).distance(origin)).fold(0.0, f32::max);
        let size = rig.leg_length().or(size.is_normal().then_some(size)).unwrap_or(1.0);
        let track = |bone: usize| Track { reach: size / rig.parent_axes(bone).x_axis.length(), ..Track::default() };
        Self {
            tracks: (0..rig.matrices.len()).map(track).collect(),
            pose: rig.pose.clone(),
            solver,
            keys: 0,
            splits: 0,
            work_left: MAX_WORK,
        }
    }

    fn record(&mut self, Batch { bones, scope, times, jumps }: &Batch) -> Result<(), Error> {
        let mut before = self.solve(scope, bones, 0.0)?;
        self.push(bones, &before)?;
        for &time in &times[1..] {
            let jumps = jumps.binary_search_by(|jump| jump.total_cmp(&time)).is_ok();
            let mut after = Moment { time, ..self.solve(scope, bones, if jumps { time.next_down() } else { time })? };
            self.splits = 0;
            self.refine(scope, bones, &before, &after)?;
            self.push(bones, &after)?;
            if jumps {
                after = self.solve(scope, bones, time)?;
                self.push(bones, &after)?;
            }
            before = after;
        }
        Ok(())
    }

    fn solve(&mut self, scope: &Scope, bones: &[usize], time: f32) -> Result<Moment, Error> {
        self.work_left = self.work_left.checked_sub(scope.source.len() + scope.target.len()).ok_or(TOO_MUCH_WORK)?;
        self.solver.solve(time, scope, &mut self.pose)?;
        Ok(Moment { time, locals: bones.iter().map(|&bone| self.pose.rows.local(bone)).collect() })
    }

    /// Adds the keys that `bones` need strictly between two times.
    fn refine(&mut self, scope: &Scope, bones: &[usize], start: &Moment, end: &Moment) -> Result<(), Error> {
        let span = end.time - start.time;
        let times = PROBES.map(|fraction| start.time + span * fraction);
        if times.iter().any(|&time| time <= start.time || time >= end.time) {
            return Ok(());
        }
        let probes: Vec<Moment> = times.iter().map(|&time| self.solve(scope, bones, time)).collect::<Result<_, _>>()?;
        let strays = |&place: &usize| {
            probes.iter().any(|probe| {
                let line = start.locals[place].lerp(end.locals[place], (probe.time - start.time) / span);
                !self.tracks[bones[place]].is_near(line, probe.locals[place])
            })
        };
        let places: Vec<usize> = (0..bones.len()).filter(strays).collect();
        if places.is_empty() {
            return Ok(());
        }
        self.splits += 2;
        if self.splits > MAX_SPLITS {
            return Err(Error::ToleranceNotMet { time: times[0] });
        }
        let bones: Vec<usize> = places.iter().map(|&place| bones[place]).collect();
        let [start, middle, end] = [start, &probes[0], end].map(|moment| moment.only(&places));
        self.refine(scope, &bones, &start, &middle)?;
        self.push(&bones, &middle)?;
        self.refine(scope, &bones, &middle, &end)
    }

    fn push(&mut self, bones: &[usize], moment: &Moment) -> Result<(), Error> {
        for (&bone, &local) in bones.iter().zip(&moment.locals) {
            self.keys += self.tracks[bone].push(moment.time, local);
        }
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
