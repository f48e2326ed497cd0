use std::fmt;
use std::num::NonZeroU64;

/// Names a node in the [`Scene`](crate::Scene) that made it, and in that scene's clones.
///
/// Once the node is removed, its id never names another. In an unrelated scene it may name any node, or none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU64);

impl NodeId {
    /// Stands where there is no node. Its generation is even, so it equals no id that was handed out.
    pub(crate) const NONE: Self = Self(NonZeroU64::MIN);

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
        NonZeroU64::new(u64::from(slot.generation) << 32 | index as u64).map_or(NodeId::NONE, NodeId)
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
    }
}
