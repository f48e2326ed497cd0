//! Sorts the target's bones into batches that need keys at the same times.
//!
//! A bone's local transform depends on only a few source bones. Solving the whole rig at the key times of all would
//! take quadratic time, and make as many keys, where bones have keys at unrelated times.

use std::collections::{BTreeMap, HashMap};

use super::scope::{Scope, ranks};
use super::solver::Solver;
use crate::motion::record::{Recorder, Times, Timing};
use crate::motion::refine::PROBES;
use crate::{Error, Interpolation, Motion};

/// The most bones that are posed for one motion, which bounds the time taken.
const MAX_WORK: usize = 500_000_000;
const TOO_MUCH_WORK: Error = Error::TooLarge { what: "the number of bones to pose", limit: MAX_WORK };
/// Listing and sorting a bone takes about as long as posing it this many times.
const LISTING_COST: usize = 16;

struct Batch {
    bones: Vec<usize>,
    /// Its bones are listed parents first, and the located ones carriers first.
    scope: Scope,
    times: Times,
}

/// Gives `target` the keys of every bone.
pub(super) fn record(solver: &mut Solver<'_>, source: &Motion, target: &mut Motion) -> Result<(), Error> {
    let mut recorder = Recorder::new(&solver.target().pose, solver.target().leg_length());
    let mut work_left = MAX_WORK;
    for Batch { bones, scope, times } in batches(solver, source).ok_or(TOO_MUCH_WORK)? {
        recorder.record(&bones, &times, &mut |time, pose| {
            work_left = work_left.checked_sub(scope.source.len() + scope.target.len()).ok_or(TOO_MUCH_WORK)?;
            solver.solve(time, &scope, pose)
        })?;
    }
    recorder.write(target)
}

/// Returns `None` if too many bones would have to be posed.
fn batches(solver: &Solver<'_>, motion: &Motion) -> Option<Vec<Batch>> {
    let (timings, of_bones) = distinct_timings(motion);
    let target = solver.target().skeleton();
    let (mut by_timings, mut work) = (BTreeMap::<Vec<usize>, (Vec<usize>, Scope)>::new(), 0usize);
    for bone in 0..target.bones().len() {
        let scope = solver.scope_of(bone);
        work += LISTING_COST * (scope.source.len() + scope.target.len());
        if work > MAX_WORK {
            return None;
        }
        let mut key: Vec<usize> = scope.source.iter().flat_map(|&source| &of_bones[source]).copied().collect();
        key.sort_unstable();
        key.dedup();
        let (bones, all) = by_timings.entry(key).or_default();
        bones.push(bone);
        all.source.extend(scope.source);
        all.target.extend(scope.target);
        all.located.extend(scope.located);
        all.places_body |= scope.places_body;
    }

    let (source_ranks, target_ranks) = (ranks(motion.skeleton().parents_first()), ranks(target.parents_first()));
    let carried_ranks = ranks(solver.hierarchy().order.iter().copied());
    let mut batches = Vec::new();
    for (key, (bones, mut scope)) in by_timings {
        scope.sort(&source_ranks, &target_ranks, &carried_ranks);
        let times = Times::merged(key.into_iter().map(|index| timings[index]), motion.length());
        // Each time is solved, and so are the probes after it.
        let solves = ((1 + PROBES.len()) * times.keys.len()).checked_mul(scope.source.len() + scope.target.len())?;
        work = work.checked_add(solves).filter(|&work| work <= MAX_WORK)?;
        batches.push(Batch { bones, scope, times });
    }
    Some(batches)
}

/// Returns the different timings of a motion's chains, and for each bone which of them it has.
fn distinct_timings(motion: &Motion) -> (Vec<Timing<'_>>, Vec<Vec<usize>>) {
    let (mut timings, mut of_bones) = (Vec::new(), vec![Vec::new(); motion.skeleton().bones().len()]);
    let mut indices: HashMap<(&[u32], bool), usize> = HashMap::new();
    for (bone, chains) in motion.bones() {
        for (times, interpolation) in chains.timings().filter(|(times, _)| times.len() > 1) {
            let steps = interpolation == Interpolation::Step;
            let index = *indices.entry((bytemuck::cast_slice(times), steps)).or_insert(timings.len());
            if index == timings.len() {
                timings.push((times, steps));
            }
            of_bones[bone].push(index);
        }
    }
    (timings, of_bones)
}
