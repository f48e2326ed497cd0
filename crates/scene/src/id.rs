use std::fmt;
use std::num::NonZeroU64;

/// Names a node in the [`Scene`](crate::Scene) that made it, in that scene's clones, and in what is loaded from a save of it.
///
/// Once the node is removed, its id never names another. In an unrelated scene it may name any node, or none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "SavedId", try_from = "SavedId")
)]
pub struct NodeId(NonZeroU64);

impl NodeId {
    /// Stands where there is no node. Its generation is even, so it equals no id that was handed out.
    pub(crate) const NONE: Self = Self(NonZeroU64::MIN);

    #[inline]
    fn new(index: usize, generation: u32) -> Self {
        NonZeroU64::new(u64::from(generation) << 32 | index as u64).map_or(Self::NONE, Self)
    }

    /// Returns a small number that no other living node has, for indexing tables of your own.
    ///
    /// It stays the same for the node's life, and a later node may get it again.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as u32 as usize
    }

    #[inline]
    fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// Counts the leading ids that are the same in both slices.
    #[inline(always)]
    pub(crate) fn common_prefix(a: &[Self], b: &[Self]) -> usize {
        let is_same =
            |(a, b): &(&[Self; 8], &[Self; 8])| (0..8).fold(0, |sum, i| sum | (a[i].0.get() ^ b[i].0.get())) == 0;
        let whole = 8 * a.as_chunks().0.iter().zip(b.as_chunks().0).take_while(is_same).count();
        whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}v{}", self.index(), self.generation() / 2)
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Odd while a node has the slot.
    generation: u32,
    /// The node's dense index, or the next free slot.
    dense_index: u32,
}

/// Turns ids into dense indices. `slotmap` would do, but it hides the index and doubles its memory as it grows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    slots: Vec<Slot>,
    first_free: u32,
    free_count: usize,
}

impl Slots {
    /// Leaves room for this many living nodes. No slot is dropped, since it has to refuse its old ids.
    pub(crate) fn set_capacity(&mut self, nodes: usize) {
        self.slots.reserve_exact(nodes.saturating_sub(self.slots.len()));
        self.slots.shrink_to(nodes);
    }

    #[inline]
    pub(crate) fn dense_index(&self, node: NodeId) -> Option<usize> {
        let slot = self.slots.get(node.index())?;
        (slot.generation == node.generation()).then_some(slot.dense_index as usize)
    }

    #[inline]
    pub(crate) fn set_dense_index(&mut self, node: NodeId, dense_index: usize) {
        self.slots[node.index()].dense_index = dense_index as u32;
    }

    pub(crate) fn insert(&mut self, dense_index: usize) -> NodeId {
        let index = if self.free_count > 0 { self.take_free() } else { self.push() };
        let slot = &mut self.slots[index];
        *slot = Slot { generation: slot.generation + 1, dense_index: dense_index as u32 };
        NodeId::new(index, slot.generation)
    }

    fn take_free(&mut self) -> usize {
        let index = self.first_free as usize;
        self.first_free = self.slots[index].dense_index;
        self.free_count -= 1;
        index
    }

    fn push(&mut self) -> usize {
        self.slots.push(Slot { generation: 0, dense_index: 0 });
        self.slots.len() - 1
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        let slot = &mut self.slots[node.index()];
        slot.generation = slot.generation.wrapping_add(1);
        // A slot that has used up its generations is never handed out again.
        if slot.generation != 0 {
            slot.dense_index = std::mem::replace(&mut self.first_free, node.index() as u32);
            self.free_count += 1;
        }
    }
}

/// The two numbers that `Debug` shows, which JSON holds exactly where it would round one of 64 bits.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct SavedId(u32, u32);

#[cfg(feature = "serde")]
impl From<NodeId> for SavedId {
    fn from(node: NodeId) -> Self {
        Self(node.index() as u32, node.generation() / 2)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<SavedId> for NodeId {
    type Error = &'static str;

    fn try_from(SavedId(index, reuses): SavedId) -> Result<Self, Self::Error> {
        Ok(Self::new(index as usize, reuses.checked_mul(2).ok_or("no node has had that id")? + 1))
    }
}

#[cfg(feature = "serde")]
impl Slots {
    /// Returns the ids that the free slots will give, in that order.
    pub(crate) fn next_ids(&self) -> impl Iterator<Item = NodeId> {
        let next = |&index: &usize| Some(self.slots.get(index)?.dense_index as usize);
        let free = std::iter::successors(Some(self.first_free as usize), next).take(self.free_count);
        free.map(|index| NodeId::new(index, self.slots[index].generation + 1))
    }

    /// Returns the slots that have used up their generations.
    pub(crate) fn retired(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.slots).filter(|(_, slot)| slot.generation == 0).map(|(index, _)| index)
    }

    /// Returns slots that will give these ids in this order, or `None` unless those and the retired ones name each index
    /// from 0 on just once.
    pub(crate) fn giving(ids: &[NodeId], retired: &[u32]) -> Option<Self> {
        let mut slots = vec![None; ids.len() + retired.len()];
        let mut first_free = 0;
        for &index in retired {
            *slots.get_mut(index as usize)? = Some(Slot { generation: 0, dense_index: 0 });
        }
        for id in ids.iter().rev() {
            *slots.get_mut(id.index())? = Some(Slot { generation: id.generation() - 1, dense_index: first_free });
            first_free = id.index() as u32;
        }
        Some(Self { slots: slots.into_iter().collect::<Option<_>>()?, first_free, free_count: ids.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_before_its_generations_repeat() {
        let mut slots = Slots::default();
        let first = slots.insert(1);
        slots.remove(first);
        slots.slots[0].generation = u32::MAX - 1;
        let last = slots.insert(1);
        assert_eq!(last.index(), first.index());
        slots.remove(last);
        assert_ne!(slots.insert(1).index(), first.index());
        assert_eq!((slots.dense_index(first), slots.dense_index(last)), (None, None));

        let mut loaded = Slots::giving(&[NodeId::new(1, 1)], &slots.retired().collect::<Vec<_>>()).unwrap();
        assert_eq!([loaded.insert(1).index(), loaded.insert(2).index()], [1, 2]);
    }
}
