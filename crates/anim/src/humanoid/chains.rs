//! Pairs of chains that may be limbs: siblings whose longest lines of descendants have bones of the same lengths.

use super::rig::{MAX_CANDIDATES, Rig};

/// The most bones of a chain that are looked at, and the most pairs of chains.
pub(super) const MAX_CHAIN: usize = 12;
const MAX_PAIRS: usize = 64;
/// A limb has this many joints. As many bones of two chains are compared.
const LIMB_JOINTS: usize = 3;
/// Partners' bones differ in length by less than this share of their chain.
const SAME_LENGTH: f32 = 0.03;

/// The longest chain that begins at each bone.
struct Chains<'a> {
    rig: &'a Rig<'a>,
    length: Vec<f32>,
    next: Vec<Option<usize>>,
}

impl<'a> Chains<'a> {
    fn new(rig: &'a Rig<'a>) -> Self {
        let count = rig.skeleton.bones().len();
        let (mut length, mut next) = (vec![0.0; count], vec![None; count]);
        for bone in rig.skeleton.parents_first().rev() {
            let Some(parent) = rig.parent(bone) else { continue };
            let through_bone = length[bone] + rig.distance(bone, parent);
            if through_bone > length[parent] {
                length[parent] = through_bone;
                next[parent] = Some(bone);
            }
        }
        Self { rig, length, next }
    }

    fn bones(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&bone| self.next[bone]).take(MAX_CHAIN)
    }

    fn bone_lengths(&self, start: usize) -> impl Iterator<Item = f32> {
        self.bones(start).zip(self.bones(start).skip(1)).map(|(from, to)| self.rig.distance(from, to))
    }

    fn are_alike(&self, one: usize, other: usize) -> bool {
        let tolerance = SAME_LENGTH * self.length[one];
        self.bone_lengths(one).zip(self.bone_lengths(other)).take(LIMB_JOINTS).all(|(a, b)| (a - b).abs() < tolerance)
    }

    /// Returns the siblings that begin like chains, the longer of each pair first.
    fn pairs_among(&self, siblings: impl Iterator<Item = usize>) -> Vec<[usize; 2]> {
        let mut starts: Vec<usize> = siblings.filter(|&bone| self.bones(bone).count() >= LIMB_JOINTS).collect();
        starts.sort_by(|&a, &b| self.length[b].total_cmp(&self.length[a]));
        starts.truncate(MAX_CANDIDATES);
        let mut pairs = Vec::new();
        for (index, &shorter) in starts.iter().enumerate() {
            for &longer in &starts[..index] {
                if self.are_alike(shorter, longer) {
                    pairs.push([longer, shorter]);
                }
            }
        }
        pairs
    }
}

/// Returns the pairs of like chains that begin side by side: first those that move the mesh, and then the longest.
pub(super) fn chain_pairs(rig: &Rig) -> Vec<[Vec<usize>; 2]> {
    let chains = Chains::new(rig);
    let mut pairs = Vec::new();
    for bone in 0..rig.skeleton.bones().len() {
        pairs.extend(chains.pairs_among(rig.skeleton.children(bone)));
    }
    let roots = rig.skeleton.parents_first().take_while(|&bone| rig.parent(bone).is_none());
    pairs.extend(chains.pairs_among(roots));

    let rank = |pair: &[usize; 2]| rig.deform_rank(pair[0]) + rig.deform_rank(pair[1]);
    pairs.sort_by(|a, b| rank(b).cmp(&rank(a)).then(chains.length[b[0]].total_cmp(&chains.length[a[0]])));
    pairs.truncate(MAX_PAIRS);
    pairs.iter().map(|pair| pair.map(|start| chains.bones(start).collect())).collect()
}
