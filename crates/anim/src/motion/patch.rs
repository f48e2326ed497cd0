//! The difference between two motions, in memory proportional to the keys that differ.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use bunraku_math::glam::{Quat, Vec3};

use super::{BoneChains, Event, Interpolation, Key, KeyChain, KeyValue, LoopMode, Motion, RotationChain};

/// What turns one motion into another of the same skeleton.
#[derive(Clone, Debug)]
pub(crate) struct MotionPatch {
    name: Option<String>,
    length: f32,
    speed: f32,
    loop_mode: LoopMode,
    events: ListPatch<Event>,
    bones: MapPatch<BoneChains>,
    channels: MapPatch<KeyChain<f32>>,
}

impl MotionPatch {
    /// Returns `None` if the motions are equal.
    pub(crate) fn between(from: &Motion, to: &Motion) -> Option<Self> {
        let patch = Self {
            name: (from.name != to.name).then(|| to.name.clone()),
            length: to.length,
            speed: to.speed,
            loop_mode: to.loop_mode,
            events: ListPatch::between(from.events.iter().cloned(), to.events.iter().cloned(), |event| event.time),
            bones: MapPatch::between(&from.bones, &to.bones),
            channels: MapPatch::between(&from.channels, &to.channels),
        };
        let same_settings = (from.length, from.speed, from.loop_mode) == (to.length, to.speed, to.loop_mode);
        let same_keys = patch.bones.0.is_empty() && patch.channels.0.is_empty();
        let is_empty = same_settings && same_keys && patch.name.is_none() && patch.events.is_empty();
        if is_empty { None } else { Some(patch) }
    }

    pub(crate) fn apply(self, motion: &mut Motion) {
        if let Some(name) = self.name {
            motion.name = name;
        }
        (motion.length, motion.speed, motion.loop_mode) = (self.length, self.speed, self.loop_mode);
        motion.events = self.events.apply(std::mem::take(&mut motion.events).into_iter()).collect();
        self.bones.apply(&mut motion.bones);
        self.channels.apply(&mut motion.channels);
    }
}

trait Patchable: Clone + Debug + PartialEq {
    type Patch: Clone + Debug;

    fn patch_to(&self, other: &Self) -> Self::Patch;
    fn apply(&mut self, patch: Self::Patch);
}

#[derive(Clone, Debug)]
struct MapPatch<T: Patchable>(Vec<(usize, Entry<T>)>);

#[derive(Clone, Debug)]
enum Entry<T: Patchable> {
    Remove,
    Insert(Arc<T>),
    Change(T::Patch),
}

impl<T: Patchable> MapPatch<T> {
    fn between(from: &BTreeMap<usize, Arc<T>>, to: &BTreeMap<usize, Arc<T>>) -> Self {
        let removed = from.keys().filter(|index| !to.contains_key(index)).map(|&index| (index, Entry::Remove));
        let changed = to.iter().filter_map(|(&index, new)| match from.get(&index) {
            None => Some((index, Entry::Insert(new.clone()))),
            Some(old) if Arc::ptr_eq(old, new) || old == new => None,
            Some(old) => Some((index, Entry::Change(old.patch_to(new)))),
        });
        let mut entries: Vec<_> = removed.chain(changed).collect();
        entries.shrink_to_fit();
        Self(entries)
    }

    fn apply(self, map: &mut BTreeMap<usize, Arc<T>>) {
        for (index, entry) in self.0 {
            match entry {
                Entry::Remove => {
                    map.remove(&index);
                }
                Entry::Insert(whole) => {
                    map.insert(index, whole);
                }
                Entry::Change(patch) => {
                    if let Some(old) = map.get_mut(&index) {
                        Arc::make_mut(old).apply(patch);
                    }
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
struct BonePatch {
    translation: ChainPatch<Vec3>,
    rotation: RotationPatch,
    scale: ChainPatch<Vec3>,
}

#[derive(Clone, Debug)]
enum RotationPatch {
    Euler(ChainPatch<Vec3>),
    Quaternion(ChainPatch<Quat>),
    /// The kind, the order or the frame differs.
    Whole(Box<RotationChain>),
}

impl Patchable for BoneChains {
    type Patch = BonePatch;

    fn patch_to(&self, other: &Self) -> BonePatch {
        use RotationChain::{Euler, Quaternion};
        let rotation = match (&self.rotation, &other.rotation) {
            (Euler(from), Euler(to)) if (from.order, from.pre, from.post) == (to.order, to.pre, to.post) => {
                RotationPatch::Euler(from.degrees.patch_to(&to.degrees))
            }
            (Quaternion(from), Quaternion(to)) => RotationPatch::Quaternion(from.patch_to(to)),
            (_, to) => RotationPatch::Whole(Box::new(to.clone())),
        };
        let (translation, scale) = (self.translation.patch_to(&other.translation), self.scale.patch_to(&other.scale));
        BonePatch { translation, rotation, scale }
    }

    fn apply(&mut self, patch: BonePatch) {
        self.translation.apply(patch.translation);
        self.scale.apply(patch.scale);
        match (&mut self.rotation, patch.rotation) {
            (RotationChain::Euler(chain), RotationPatch::Euler(patch)) => chain.degrees.apply(patch),
            (RotationChain::Quaternion(chain), RotationPatch::Quaternion(patch)) => chain.apply(patch),
            (chain, RotationPatch::Whole(whole)) => *chain = *whole,
            _ => unreachable!("a patch is applied to the motion that it was made from"),
        }
    }
}

#[derive(Clone, Debug)]
struct ChainPatch<T> {
    interpolation: Interpolation,
    keys: ListPatch<Key<T>>,
}

impl<T: KeyValue> Patchable for KeyChain<T> {
    type Patch = ChainPatch<T>;

    fn patch_to(&self, other: &Self) -> ChainPatch<T> {
        let keys = ListPatch::between(self.keys(), other.keys(), |key| key.time);
        ChainPatch { interpolation: other.interpolation(), keys }
    }

    fn apply(&mut self, patch: ChainPatch<T>) {
        self.set_interpolation(patch.interpolation);
        if !patch.keys.is_empty() {
            *self = self.with_keys(patch.keys.apply(self.keys()));
        }
    }
}

/// The difference between two lists that are in order of time.
#[derive(Clone, Debug)]
struct ListPatch<T> {
    /// Ascending positions in the old list.
    removed: Box<[usize]>,
    /// With ascending positions in the new list.
    inserted: Box<[(usize, T)]>,
}

impl<T: PartialEq> ListPatch<T> {
    fn between(from: impl Iterator<Item = T>, to: impl Iterator<Item = T>, time: impl Fn(&T) -> f32) -> Self {
        let (mut removed, mut inserted) = (Vec::new(), Vec::new());
        let mut from = from.enumerate().peekable();
        for (position, new) in to.enumerate() {
            while let Some((index, _)) = from.next_if(|(_, old)| time(old) <= time(&new) && *old != new) {
                removed.push(index);
            }
            if from.next_if(|(_, old)| *old == new).is_none() {
                inserted.push((position, new));
            }
        }
        removed.extend(from.map(|(index, _)| index));
        Self { removed: removed.into(), inserted: inserted.into() }
    }

    fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.inserted.is_empty()
    }

    fn apply(self, old: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let (mut removed, mut inserted) = (self.removed.into_iter().peekable(), self.inserted.into_iter().peekable());
        let mut kept = old.enumerate().filter(move |(index, _)| removed.next_if_eq(index).is_none());
        (0..).map_while(move |position| {
            inserted.next_if(|(at, _)| *at == position).or_else(|| kept.next()).map(|(_, item)| item)
        })
    }
}
