use std::iter::successors;

use super::{BitSet, WORLD, resize_exactly};

/// A link to nothing is zero, since the world is nobody's child.
#[derive(Clone, Copy, Default)]
struct Links {
    first_child: u32,
    next: u32,
    /// The sibling before; for the first child, the last.
    previous: u32,
}

/// Who is whose parent, by dense index. A hole has the world as its parent, without being listed among its children.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    parents: Vec<u32>,
    links: Vec<Links>,
    /// For each node, an index that no child lies beyond: `u32::MAX` if a child may lie before the node, and zero if
    /// it has none. This tells that a run of indices holds all its children without following a link.
    child_bounds: Vec<u32>,
    /// The nodes that are no roots.
    has_parent: BitSet,
    /// The nodes whose parent lies just before them. A climb crosses a run of these in one step.
    next_to_parent: BitSet,
    /// The nodes whose parent lies after them, which only reparenting brings about.
    before_parent: BitSet,
    /// The nodes whose parent is neither among the 64 before them nor the world.
    far_from_parent: BitSet,
    /// The *late parents*, which lie after a child. One of many children may stay in it when it no longer does.
    late_parents: BitSet,
}

impl Tree {
    pub(super) fn resize(&mut self, capacity: usize) {
        resize_exactly(&mut self.parents, capacity, 0);
        resize_exactly(&mut self.links, capacity, Links::default());
        resize_exactly(&mut self.child_bounds, capacity, 0);
        self.has_parent.resize(capacity);
        self.next_to_parent.resize(capacity);
        self.before_parent.resize(capacity);
        self.far_from_parent.resize(capacity);
        self.late_parents.resize(capacity);
    }

    #[inline(always)]
    pub(crate) fn parents(&self) -> &[u32] {
        &self.parents
    }

    #[inline(always)]
    pub(crate) fn child_bounds(&self) -> &[u32] {
        &self.child_bounds
    }

    #[inline(always)]
    pub(super) fn has_parent(&self) -> &BitSet {
        &self.has_parent
    }

    #[inline(always)]
    pub(crate) fn next_to_parent(&self) -> &BitSet {
        &self.next_to_parent
    }

    #[inline(always)]
    pub(super) fn before_parent(&self) -> &BitSet {
        &self.before_parent
    }

    #[inline(always)]
    pub(crate) fn far_from_parent(&self) -> &BitSet {
        &self.far_from_parent
    }

    #[inline(always)]
    pub(crate) fn late_parents(&self) -> &BitSet {
        &self.late_parents
    }

    #[inline(always)]
    pub(crate) fn is_leaf(&self, index: usize) -> bool {
        self.child_bounds[index] == 0
    }

    #[inline(always)]
    pub(crate) fn parent(&self, index: usize) -> usize {
        self.parents[index] as usize
    }

    #[inline(always)]
    pub(crate) fn first_child(&self, index: usize) -> Option<usize> {
        follow(self.links[index].first_child)
    }

    #[inline(always)]
    pub(crate) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(self.first_child(index), |&child| follow(self.links[child].next))
    }

    pub(crate) fn descendants(&self, top: usize) -> impl Iterator<Item = usize> {
        successors(self.first_child(top), move |&index| self.next_below(index, top))
    }

    /// Returns the node that follows `index` in a depth-first walk of the subtree of `top`.
    fn next_below(&self, mut index: usize, top: usize) -> Option<usize> {
        if let Some(child) = self.first_child(index) {
            return Some(child);
        }
        while index != top {
            if let Some(next) = follow(self.links[index].next) {
                return Some(next);
            }
            index = self.parent(index);
        }
        None
    }

    /// Returns whether `index` is `top` or lies below it.
    ///
    /// The way up to `top` is no longer than `top` has descendants, so counting those meanwhile ends the climb
    /// early. Joining a million nodes into a chain is then quick from either end.
    pub(crate) fn is_within(&self, mut index: usize, top: usize) -> bool {
        const STEPS_FOR_EACH_DESCENDANT: usize = 16;
        if self.is_leaf(top) {
            return index == top;
        }
        let mut descendants = self.descendants(top);
        loop {
            for _ in 0..STEPS_FOR_EACH_DESCENDANT {
                let highest = index - self.next_to_parent.run_ending_at(index);
                if (highest..=index).contains(&top) {
                    return true;
                }
                index = self.parent(highest);
                if index == WORLD {
                    return false;
                }
            }
            if descendants.next().is_none() {
                return false;
            }
        }
    }

    /// Makes an unlinked node the last child of `parent`.
    pub(super) fn link(&mut self, index: usize, parent: usize) {
        let last = match self.first_child(parent) {
            Some(first) => {
                let last = std::mem::replace(&mut self.links[first].previous, index as u32);
                self.links[last as usize].next = index as u32;
                last
            }
            None => {
                self.links[parent].first_child = index as u32;
                index as u32
            }
        };
        self.links[index] = Links { next: 0, previous: last, ..self.links[index] };
        self.set_parent(index, parent);
    }

    #[inline(always)]
    fn set_parent(&mut self, index: usize, parent: usize) {
        self.parents[index] = parent as u32;
        self.child_bounds[parent] = self.child_bounds[parent].max(child_bound(parent, index));
        self.has_parent.set(index, parent != WORLD);
        self.next_to_parent.set(index, parent + 1 == index);
        self.before_parent.set(index, parent > index);
        self.far_from_parent.set(index, parent != WORLD && index.wrapping_sub(parent) > 64);
        if parent > index {
            self.late_parents.insert(parent);
        }
    }

    /// Takes a node off the list of its parent's children.
    pub(super) fn unlink(&mut self, index: usize) {
        let (parent, Links { next, previous, .. }) = (self.parent(index), self.links[index]);
        let first = self.links[parent].first_child as usize;
        self.links[follow(next).unwrap_or(first)].previous = previous;
        if first != index {
            self.links[previous as usize].next = next;
        } else {
            self.links[parent].first_child = next;
            if next == 0 {
                self.child_bounds[parent] = 0;
            }
        }
        if parent > index && !self.may_be_late(parent) {
            self.late_parents.remove(parent);
        }
    }

    /// Looks at no more than a few children.
    fn may_be_late(&self, parent: usize) -> bool {
        const MOST_CHILDREN: usize = 8;
        self.children(parent).enumerate().any(|(count, child)| child < parent || count == MOST_CHILDREN)
    }

    /// Makes a hole, leaving the links of other nodes as they are.
    #[inline(always)]
    pub(super) fn erase(&mut self, index: usize) {
        (self.parents[index], self.child_bounds[index], self.links[index]) = (0, 0, Links::default());
        self.has_parent.remove(index);
        self.next_to_parent.remove(index);
        self.before_parent.remove(index);
        self.far_from_parent.remove(index);
        self.late_parents.remove(index);
    }

    /// Moves a node down into a hole, and mends every link to it.
    ///
    /// Only holes may lie between the two.
    #[inline(always)]
    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        let (parent, links) = (self.parent(from), self.links[from]);
        self.erase(from);
        self.links[to] = links;
        if self.first_child(parent) == Some(from) {
            self.links[parent].first_child = to as u32;
        } else {
            self.links[links.previous as usize].next = to as u32;
        }
        let next = follow(links.next).unwrap_or(self.links[parent].first_child as usize);
        self.links[next].previous = to as u32;
        if self.child_bounds[parent] == from as u32 {
            self.child_bounds[parent] = to as u32;
        }
        self.set_parent(to, parent);

        let mut child = follow(links.first_child);
        while let Some(index) = child {
            self.set_parent(index, to);
            child = follow(self.links[index].next);
        }
    }

    /// Calls `visit` with each child, and makes the node's bound exact, since it goes over them all anyway.
    #[inline(always)]
    pub(super) fn visit_children(&mut self, index: usize, mut visit: impl FnMut(usize)) {
        let mut bound = 0;
        for child in self.children(index) {
            bound = bound.max(child_bound(index, child));
            visit(child);
        }
        self.child_bounds[index] = bound;
    }
}

/// Returns the bound that `parent` needs for this one child.
#[inline(always)]
fn child_bound(parent: usize, child: usize) -> u32 {
    if child > parent { child as u32 } else { u32::MAX }
}

#[inline(always)]
fn follow(link: u32) -> Option<usize> {
    (link != 0).then_some(link as usize)
}
