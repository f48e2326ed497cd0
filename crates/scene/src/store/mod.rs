//! The arrays behind a scene.
//!
//! A node's *place* is its index in all of them. Places follow the order in which nodes were added, and reparenting
//! moves nothing, so what a game adds together and writes together stays together in memory. Eight places make a
//! *block*. A removed node leaves a hole, and a reparented one may lie before its parent; `order` mends both once
//! they have cost enough.
//!
//! A node is *stale* while its stored world matrix is out of date, and otherwise *fresh*. Everything below a stale
//! node is stale, so one bit tells a reader whether the stored matrix will do.

mod bits;
mod invalidate;
mod kernel;
mod locals;
mod order;
mod queue;
mod read;
mod room;
mod streams;
mod tree;
mod update;
mod write;

use bunraku_math::Matrices;
use fearless_simd::Level;

use crate::id::Slots;
use crate::{Error, Local, NodeId};
use bits::Bits;
use kernel::Factors;
use locals::Packed;
use queue::Queue;
use read::Checkpoints;
use tree::Tree;

/// The place of the world itself: the parent of the roots, always fresh, with the identity as its matrix.
pub(crate) const ORIGIN: usize = 0;

#[derive(Clone)]
pub(crate) struct Store {
    slots: Slots,
    /// [`NodeId::NONE`] at the origin, in holes and from `end` on.
    ids: Vec<NodeId>,
    tree: Tree,
    locals: Vec<Packed>,
    worlds: Matrices,
    len: usize,
    /// The place that the next node gets.
    end: usize,

    stale: Bits,
    /// The nodes that have been stale since the last update and are fresh again.
    refreshed: Bits,
    /// What the last update reported.
    changed: Bits,
    checkpoints: Checkpoints,

    /// Counts, over the updates that met many, the nodes that lay before their parents.
    detours: usize,

    /// These two are empty between calls, and kept so that calls do not allocate.
    scratch: Vec<u32>,
    queue: Queue,
    /// Room for local matrices on their way into a product.
    factors: Box<[Factors; 8]>,
    level: Level,
}

impl Default for Store {
    fn default() -> Self {
        let mut store = Self {
            slots: Slots::default(),
            ids: Vec::new(),
            tree: Tree::default(),
            locals: Vec::new(),
            worlds: Matrices::default(),
            len: 0,
            end: ORIGIN + 1,
            stale: Bits::default(),
            refreshed: Bits::default(),
            changed: Bits::default(),
            checkpoints: Checkpoints::default(),
            detours: 0,
            scratch: Vec::new(),
            queue: Queue::EMPTY,
            factors: Box::default(),
            level: Level::new(),
        };
        store.resize(store.end);
        store
    }
}

impl Store {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn place(&self, node: NodeId) -> Result<usize, Error> {
        self.slots.place(node).ok_or(Error::NoSuchNode(node))
    }

    /// Returns the places that hold a node, in order.
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.end).filter(|&place| self.ids[place] != NodeId::NONE)
    }

    #[inline]
    pub(crate) fn id(&self, place: usize) -> NodeId {
        self.ids[place]
    }

    #[inline]
    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn local(&self, place: usize) -> Local {
        self.locals[place].to_local()
    }

    /// Returns whether `place` is `top` or lies below it.
    pub(crate) fn is_within(&self, place: usize, top: usize) -> bool {
        let fresh_below_stale = self.stale.contains(top) && !self.stale.contains(place);
        !fresh_below_stale && self.tree.is_within(place, top)
    }

    /// `parent` must not be within the subtree of `place`.
    pub(crate) fn set_parent(&mut self, place: usize, parent: usize) {
        self.invalidate(place);
        self.tree.unlink(place);
        self.tree.link(place, parent);
    }
}

/// Reads numbers for the sake of their cache lines. In a loop this small many misses overlap, where the work that
/// follows would wait for each in turn.
#[inline(always)]
fn touch(numbers: impl Iterator<Item = u32>) {
    std::hint::black_box(numbers.fold(0, |bits, number| bits ^ number));
}

/// Sets the length of `items` and leaves it no spare capacity, where `Vec` would double.
fn resize_exactly<T: Clone>(items: &mut Vec<T>, len: usize, filler: T) {
    items.reserve_exact(len.saturating_sub(items.len()));
    items.resize(len, filler);
    items.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Transform;
    use crate::glam::{Mat4, Quat, Vec3};

    fn transform(seed: usize) -> Transform {
        let wave = |rate: f32| Vec3::from([1.0, 2.0, 3.0].map(|axis| (seed as f32 * rate * axis).sin()));
        Transform { translation: wave(0.3), rotation: Quat::from_scaled_axis(wave(0.7)), scale: 1.0 + wave(1.1) * 0.1 }
    }

    #[test]
    fn every_instruction_level_gives_the_scalar_result() {
        let parent = |node: usize| (!node.is_multiple_of(50)).then(|| node - 1 - node % 50 % 3 / 2);
        for level in bunraku_math::simd::levels() {
            let (mut store, mut nodes) = (Store { level, ..Store::default() }, Vec::new());
            for node in 0..203 {
                nodes.push(store.add(parent(node).map(|parent| nodes[parent]), &Mat4::IDENTITY.into()).unwrap());
            }
            let mut transforms: Vec<_> = (0..203).map(transform).collect();
            store.set_locals(&nodes, &transforms).unwrap();

            let mut expected: Vec<Mat4> = Vec::new();
            for (node, transform) in transforms.iter().enumerate() {
                let mut local = transform.to_mat4();
                if node % 13 == 0 {
                    local *= local;
                    store.set_local(node + 1, &local.into()).unwrap();
                }
                expected.push(parent(node).map_or(local, |parent| expected[parent] * local));
            }
            let read: Vec<_> = store.places().map(|place| store.world(place)).collect();
            store.update();
            assert!(store.changed().map(|(_, world)| world).eq(read.iter().copied()), "{level:?}");
            assert!(read.iter().zip(expected).all(|(read, expected)| read.abs_diff_eq(expected, 1e-4)), "{level:?}");

            transforms[77].scale.z = f32::INFINITY;
            assert_eq!(store.set_locals(&nodes, &transforms), Err(Error::NotFinite), "{level:?}");
        }
    }
}
