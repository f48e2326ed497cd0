//! Sorts the target's bones into batches that need keys at the same times.
//!
//! A bone's local transform depends on only a few source bones. Solving the whole rig at the key times of all would
//! take quadratic time, and make as many keys, where bones have keys at unrelated times.

use std::collections::{BTreeMap, HashMap};

use super::solver::Solver;
use crate::{Interpolation, Motion, Skeleton};

/// The bones that have to be posed to find some of the target's.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) source: Vec<usize>,
    pub(super) target: Vec<usize>,
    /// Whether the hips and feet are placed.
    pub(super) places_body: bool,
}

pub(super) struct Batch {
    pub(super) bones: Vec<usize>,
    /// Its bones are listed parents first.
    pub(super) scope: Scope,
    /// Ascending from 0 to the motion's length.
    pub(super) times: Vec<f32>,
    /// The times at which a value may jump, ascending.
    pub(super) jumps: Vec<f32>,
}

/// The key times of a chain, and whether it steps.
type Timing<'a> = (&'a [f32], bool);

/// Returns `None` if that many bones would have to be posed that the count passes `max_work`.
pub(super) fn batches(solver: &Solver<'_>, motion: &Motion, max_work: usize) -> Option<Vec<Batch>> {
    let (timings, of_bones) = distinct_timings(motion);
    let target = solver.target().skeleton();
    let (mut by_timings, mut work) = (BTreeMap::<Vec<usize>, (Vec<usize>, Scope)>::new(), 0usize);
    for bone in 0..target.bones().len() {
        let scope = solver.scope_of(bone);
        work = Some(work + 16 * (scope.source.len() + scope.target.len())).filter(|&work| work <= max_work)?;
        let mut key: Vec<usize> = scope.source.iter().flat_map(|&source| &of_bones[source]).copied().collect();
        key.sort_unstable();
        key.dedup();
        let (bones, all) = by_timings.entry(key).or_default();
        bones.push(bone);
        all.source.extend(scope.source);
        all.target.extend(scope.target);
        all.places_body |= scope.places_body;
    }

    let (source_ranks, target_ranks) = (ranks(motion.skeleton()), ranks(target));
    let mut batches = Vec::new();
    for (key, (bones, mut scope)) in by_timings {
        for (bones, ranks) in [(&mut scope.source, &source_ranks), (&mut scope.target, &target_ranks)] {
            bones.sort_unstable_by_key(|&bone| ranks[bone]);
            bones.dedup();
        }
        let (times, jumps) = merged(key.into_iter().map(|index| timings[index]), motion.length());
        // Each time is solved, and so are three probes after it.
        let solves = (4 * times.len()).checked_mul(scope.source.len() + scope.target.len())?;
        work = work.checked_add(solves).filter(|&work| work <= max_work)?;
        batches.push(Batch { bones, scope, times, jumps });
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

fn merged<'a>(timings: impl Iterator<Item = Timing<'a>>, length: f32) -> (Vec<f32>, Vec<f32>) {
    let (mut times, mut jumps) = (vec![0.0, length], Vec::new());
    for (keys, steps) in timings {
        times.extend(keys.iter().filter(|&&time| 0.0 < time && time < length));
        jumps.extend(keys.windows(2).filter(|pair| steps || pair[0] == pair[1]).map(|pair| pair[1]));
    }
    for list in [&mut times, &mut jumps] {
        list.sort_by(f32::total_cmp);
        list.dedup();
    }
    (times, jumps)
}

/// Returns each bone's place in the order that has parents first.
pub(super) fn ranks(skeleton: &Skeleton) -> Vec<usize> {
    let mut ranks = vec![0; skeleton.bones().len()];
    for (rank, bone) in skeleton.parents_first().enumerate() {
        ranks[bone] = rank;
    }
    ranks
}
