//! The arrays behind a scene, and what keeps them dense. `compute` works out the world matrices in them.

mod bitset;
mod compaction;
mod dirty;
mod marking;
mod nodes;
mod packed;
mod propagation;
mod tree;

pub(crate) use bitset::{BitSet, Ones};
pub(crate) use compaction::Compactor;
pub(crate) use nodes::Nodes;
pub(crate) use packed::{PackedLocal, are_finite, matrices, prefetch_local};

/// The dense index of the world itself: the parent of the roots, never dirty, with the identity as its matrix.
pub(crate) const WORLD: usize = 0;

/// Sets the length of `items` and leaves it no spare capacity, where `Vec` would double.
fn resize_exactly<T: Clone>(items: &mut Vec<T>, len: usize, filler: T) {
    items.reserve_exact(len.saturating_sub(items.len()));
    items.resize(len, filler);
    items.shrink_to_fit();
}
