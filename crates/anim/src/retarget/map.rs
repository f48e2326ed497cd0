use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::humanoid::{Body, Humanoid, hangs_from};
use crate::words::{lowercase_words, without_namespace};
use crate::{Error, Skeleton};

/// Which bone of a target skeleton follows which bone of a source. Each bone is in at most one pair.
///
/// ```
/// use bunraku_anim::{Bone, BoneMap, Motion, Skeleton, Transform};
///
/// let rig = |names: [&str; 2]| Skeleton::new(names.map(|name| Bone::new(name, None, Transform::IDENTITY)));
/// let (source, target) = (rig(["mixamorig:Hips", "Prop"])?, rig(["Hat", "Hips"])?);
///
/// let map = BoneMap::by_name(&source, &target);
/// assert!(map.pairs().eq([(0, 1)]) && map.unmatched_source().eq([1]));
/// let walk = map.retarget(&Motion::new("walk", &source, 1.0)?)?;
/// assert!(walk.skeleton().matches(&target));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "retargeting")]
pub struct BoneMap {
    source: Skeleton,
    target: Skeleton,
    /// By target bone.
    sources: Vec<Option<usize>>,
    /// By source bone.
    targets: Vec<Option<usize>>,
}

impl BoneMap {
    /// Returns a map without pairs, to fill with [`insert`](Self::insert).
    pub fn new(source: &Skeleton, target: &Skeleton) -> Self {
        let (sources, targets) = (vec![None; target.bones().len()], vec![None; source.bones().len()]);
        Self { source: source.clone(), target: target.clone(), sources, targets }
    }

    /// Pairs bones of one name: exactly, then without namespaces such as `mixamorig:`, then in any letter case, and
    /// last by their words alone, for an exporter that wrote `mixamorig_Hips` or `mixamorigHips`.
    ///
    /// Bones that share a name are paired in turn, parents first. A bone without a name is not paired.
    pub fn by_name(source: &Skeleton, target: &Skeleton) -> Self {
        let mut map = Self::new(source, target);
        for (from, to) in spellings(source).into_iter().zip(spellings(target)) {
            let free = |skeleton: &Skeleton, names: Vec<String>, partners: &[Option<usize>]| -> Vec<(usize, String)> {
                let free = skeleton.parents_first().filter(|&bone| partners[bone].is_none() && !names[bone].is_empty());
                free.map(|bone| (bone, names[bone].clone())).collect()
            };
            for (source, target) in pair_equal(free(source, from, &map.targets), free(target, to, &map.sources)) {
                map.pair_if_free(source, target);
            }
        }
        map
    }

    /// Pairs the parts of two [humanoids](Humanoid), whatever their namings, and other bones [by name](Self::by_name).
    ///
    /// Spines, necks and fingers may differ in their number of bones. Rigs that are not both humanoid go by name alone.
    ///
    /// # Errors
    ///
    /// If the rigs have nothing in common: they share no limb, and under half the names of the smaller.
    pub fn detect(source: &Skeleton, target: &Skeleton) -> Result<Self, Error> {
        let (by_name, from, to) = (Self::by_name(source, target), Humanoid::new(source), Humanoid::new(target));
        let named = |skeleton: &Skeleton| skeleton.bones().iter().filter(|bone| !bone.name.is_empty()).count();
        let has_enough_names = 2 * by_name.pairs().count() >= named(source).min(named(target)).max(1);
        let limbs: Vec<_> =
            from.body.limbs().into_iter().zip(to.body.limbs()).filter_map(|(from, to)| from.zip(to)).collect();
        // Shared names say more than shape does, unless they lead to another limb, as mere numbers may.
        let is_same_limb = |&(from, to): &(usize, usize)| {
            by_name.target_of(from).is_some_and(|named| hangs_from(target, named, to) || hangs_from(target, to, named))
        };
        let goes_by_shape = from.is_shaped || to.is_shaped;
        if has_enough_names && (limbs.is_empty() || (goes_by_shape && limbs.iter().all(is_same_limb))) {
            return Ok(by_name);
        }
        if limbs.is_empty() {
            let cause = "the rigs have nothing in common: they are not both humanoid, and few bone names match";
            return Err(Error::Invalid(cause));
        }
        let mut map = Self::new(source, target);
        map.pair_bodies(&from.body, &to.body);
        map.adopt(&by_name);
        Ok(map)
    }

    /// Returns the skeleton that motions come from.
    pub fn source(&self) -> &Skeleton {
        &self.source
    }

    /// Returns the skeleton that motions go to.
    pub fn target(&self) -> &Skeleton {
        &self.target
    }

    /// Pairs two bones, and breaks any pair that either was in.
    ///
    /// # Errors
    ///
    /// If either bone does not exist.
    pub fn insert(&mut self, source: usize, target: usize) -> Result<(), Error> {
        self.source.check_bone(source)?;
        self.target.check_bone(target)?;
        for taken in [Some(target), self.targets[source]].into_iter().flatten() {
            self.remove(taken);
        }
        self.pair_if_free(source, target);
        Ok(())
    }

    /// Breaks the pair that a target bone is in, and returns its source bone.
    pub fn remove(&mut self, target: usize) -> Option<usize> {
        let source = self.sources.get_mut(target)?.take()?;
        self.targets[source] = None;
        Some(source)
    }

    /// Returns the source bone that a target bone follows.
    pub fn source_of(&self, target: usize) -> Option<usize> {
        *self.sources.get(target)?
    }

    /// Returns the target bone that follows a source bone.
    pub fn target_of(&self, source: usize) -> Option<usize> {
        *self.targets.get(source)?
    }

    /// Returns each source bone with its target bone, in the target's order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        self.sources.iter().enumerate().filter_map(|(target, &source)| Some((source?, target)))
    }

    /// Returns the source's bones that are in no pair.
    pub fn unmatched_source(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.targets.len()).filter(|&source| self.targets[source].is_none())
    }

    /// Returns the target's bones that are in no pair.
    pub fn unmatched_target(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.sources.len()).filter(|&target| self.sources[target].is_none())
    }

    /// Pairs float channels of one name: first those on paired bones, then any.
    pub(crate) fn channel_pairs(&self) -> Vec<(usize, usize)> {
        let (sources, targets) = (self.source.channels().iter().enumerate(), self.target.channels().iter().enumerate());
        let on_bones = pair_equal(
            sources
                .clone()
                .filter_map(|(index, channel)| Some((index, (self.target_of(channel.bone?)?, &channel.name)))),
            targets.clone().filter_map(|(index, channel)| Some((index, (channel.bone?, &channel.name)))),
        );
        let taken: HashMap<usize, usize> = on_bones.iter().map(|&(source, target)| (target, source)).collect();
        let named: HashMap<&str, usize> =
            sources.rev().map(|(index, channel)| (channel.name.as_str(), index)).collect();
        let source = |target, name: &str| taken.get(&target).or(named.get(name).filter(|_| !name.is_empty())).copied();
        targets.filter_map(|(target, channel)| Some((source(target, &channel.name)?, target))).collect()
    }

    /// Returns the nearest pair above each source bone, and above each target bone, as the index of its target.
    pub(super) fn anchors(&self) -> [Vec<Option<usize>>; 2] {
        let anchors = |skeleton: &Skeleton, pair: &dyn Fn(usize) -> Option<usize>| {
            let mut anchors = vec![None; skeleton.bones().len()];
            for bone in skeleton.parents_first() {
                anchors[bone] = skeleton.bones()[bone].parent.and_then(|parent| pair(parent).or(anchors[parent]));
            }
            anchors
        };
        [
            anchors(&self.source, &|bone| self.targets[bone]),
            anchors(&self.target, &|bone| self.sources[bone].and(Some(bone))),
        ]
    }

    /// Pairs two bones if both are free.
    fn pair_if_free(&mut self, source: usize, target: usize) {
        if self.targets[source].or(self.sources[target]).is_none() {
            (self.targets[source], self.sources[target]) = (Some(target), Some(source));
        }
    }

    fn pair_bodies(&mut self, from: &Body, to: &Body) {
        // Hips that carry the legs themselves turn as the source's legs do.
        if let (Some(pelvis), None, Some(hips)) = (from.pelvis, to.pelvis, to.hips) {
            self.pair_if_free(pelvis, hips);
        }
        for (source, target) in from.parts().zip(to.parts()).filter_map(|(from, to)| from.zip(to)) {
            self.pair_if_free(source, target);
        }
        self.pair_evenly(&from.spine, &to.spine);
        self.pair_evenly(&from.neck, &to.neck);
        self.pair_gaps([from.root, from.hips], to.root);
    }

    /// Pairs the first with the first, and spreads the rest evenly.
    fn pair_evenly(&mut self, from: &[usize], to: &[usize]) {
        let count = from.len().min(to.len());
        for step in 0..count {
            self.pair_if_free(from[step * from.len() / count], to[step * to.len() / count]);
        }
    }

    /// Pairs the bones between a pair and the next pair above it, where both rigs have as many, such as twist bones.
    /// The source's root and hips, and the target's root, are left out.
    fn pair_gaps(&mut self, source_parts: [Option<usize>; 2], target_root: Option<usize>) {
        for (source, target) in self.pairs().collect::<Vec<_>>() {
            let from: Vec<usize> =
                self.source.ancestors(source).take_while(|&bone| self.targets[bone].is_none()).collect();
            let to: Vec<usize> =
                self.target.ancestors(target).take_while(|&bone| self.sources[bone].is_none()).collect();
            let above = (self.source.ancestors(source).nth(from.len()), self.target.ancestors(target).nth(to.len()));
            if from.len() == to.len() && above.0.and_then(|bone| self.targets[bone]) == above.1 {
                let plain = |&(source, target): &(usize, usize)| {
                    !source_parts.contains(&Some(source)) && Some(target) != target_root
                };
                for (source, target) in from.into_iter().zip(to).filter(plain) {
                    self.pair_if_free(source, target);
                }
            }
        }
    }

    /// Takes those pairs of `other` that hang from one pair of this map.
    fn adopt(&mut self, other: &Self) {
        let [from, to] = self.anchors();
        for (source, target) in other.pairs().filter(|&(source, target)| from[source] == to[target]) {
            self.pair_if_free(source, target);
        }
    }
}

/// Returns the bones' names in each spelling, the strictest first.
fn spellings(skeleton: &Skeleton) -> [Vec<String>; 5] {
    let names = || skeleton.bones().iter().map(|bone| bone.name.as_str());
    let words: Vec<Vec<String>> = names().map(lowercase_words).collect();

    // A first word that most bones have is a namespace, whatever follows it.
    let mut counts: HashMap<&String, usize> = HashMap::new();
    for words in words.iter().filter(|words| words.len() > 1) {
        *counts.entry(&words[0]).or_default() += 1;
    }
    let shared = counts.into_iter().find(|&(_, count)| 2 * count > words.len()).map(|(word, _)| word);
    let without_shared = |(name, words): (&str, &Vec<String>)| match words.split_first() {
        Some((first, rest)) if Some(first) == shared && name == without_namespace(name) => rest.join(" "),
        _ => lowercase_words(without_namespace(name)).join(" "),
    };
    let has_letters = |name: String| if name.contains(char::is_alphabetic) { name } else { String::new() };
    [
        names().map(str::to_owned).collect(),
        names().map(|name| without_namespace(name).to_owned()).collect(),
        names().map(|name| without_namespace(name).to_lowercase()).collect(),
        words.iter().map(|words| words.join(" ")).collect(),
        names().zip(&words).map(without_shared).map(has_letters).collect(),
    ]
}

/// Pairs the indices that have equal keys, in turn.
fn pair_equal<K: Eq + Hash>(
    sources: impl IntoIterator<Item = (usize, K)>,
    targets: impl IntoIterator<Item = (usize, K)>,
) -> Vec<(usize, usize)> {
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    for (index, key) in sources {
        waiting.entry(key).or_default().push_back(index);
    }
    let mut pairs = Vec::new();
    for (target, key) in targets {
        if let Some(source) = waiting.get_mut(&key).and_then(VecDeque::pop_front) {
            pairs.push((source, target));
        }
    }
    pairs
}
