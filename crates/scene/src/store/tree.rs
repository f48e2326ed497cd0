use std::iter::successors;

use super::bits::Bits;
use super::{ORIGIN, resize_exactly};

/// A link to nothing is zero, since the origin is nobody's child.
#[derive(Clone, Copy, Default)]
struct Links {
    first_child: u32,
    next: u32,
    /// The sibling before; for the first child, the last.
    previous: u32,
}

/// Who is whose parent. A hole has the origin as its parent, without being listed among its children.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub(super) parents: Vec<u32>,
    /// For each node, a place that no child lies beyond: `u32::MAX` if a child may lie before the node, and zero if
    /// it has none. This tells that a run of places holds all its children without following a link.
    pub(super) reaches: Vec<u32>,
    links: Vec<Links>,
    /// The nodes whose parent lies just before them. A climb crosses a run of these in one step.
    pub(super) followers: Bits,
}

impl Tree {
    pub(super) fn resize(&mut self, places: usize) {
        resize_exactly(&mut self.parents, places, 0);
        resize_exactly(&mut self.reaches, places, 0);
        resize_exactly(&mut self.links, places, Links::default());
        self.followers.resize(places);
    }

    #[inline(always)]
    pub(crate) fn parent(&self, place: usize) -> usize {
        self.parents[place] as usize
    }

    #[inline(always)]
    pub(crate) fn first_child(&self, place: usize) -> Option<usize> {
        follow(self.links[place].first_child)
    }

    #[inline(always)]
    pub(crate) fn children(&self, place: usize) -> impl Iterator<Item = usize> {
        successors(self.first_child(place), |&child| follow(self.links[child].next))
    }

    pub(crate) fn descendants(&self, top: usize) -> impl Iterator<Item = usize> {
        successors(self.first_child(top), move |&place| self.first_child(place).or_else(|| self.after(place, top)))
    }

    /// Returns the first node below `top` that follows the whole subtree of `place`.
    fn after(&self, mut place: usize, top: usize) -> Option<usize> {
        while place != top {
            if let Some(next) = follow(self.links[place].next) {
                return Some(next);
            }
            place = self.parent(place);
        }
        None
    }

    /// Returns whether `place` is `top` or lies below it.
    ///
    /// The way up to `top` is no longer than `top` has descendants, so counting those meanwhile ends the climb
    /// early. Joining a million nodes into a chain is then quick from either end.
    pub(super) fn is_within(&self, mut place: usize, top: usize) -> bool {
        const STEPS_FOR_EACH_DESCENDANT: usize = 16;
        if self.reaches[top] == 0 {
            return place == top;
        }
        let mut descendants = self.descendants(top);
        loop {
            for _ in 0..STEPS_FOR_EACH_DESCENDANT {
                let highest = place - self.followers.run_ending_at(place);
                if (highest..=place).contains(&top) {
                    return true;
                }
                place = self.parent(highest);
                if place == ORIGIN {
                    return false;
                }
            }
            if descendants.next().is_none() {
                return false;
            }
        }
    }

    /// Makes an unlinked node the last child of `parent`.
    pub(super) fn link(&mut self, place: usize, parent: usize) {
        let last = match self.first_child(parent) {
            Some(first) => {
                let last = std::mem::replace(&mut self.links[first].previous, place as u32);
                self.links[last as usize].next = place as u32;
                last
            }
            None => {
                self.links[parent].first_child = place as u32;
                place as u32
            }
        };
        self.links[place] = Links { next: 0, previous: last, ..self.links[place] };
        self.parents[place] = parent as u32;
        self.note_edge(place);
    }

    fn note_edge(&mut self, place: usize) {
        let parent = self.parent(place);
        self.reaches[parent] = self.reaches[parent].max(reach(parent, place));
        self.followers.set(place, parent + 1 == place);
    }

    /// Takes a node off the list of its parent's children.
    pub(super) fn unlink(&mut self, place: usize) {
        let (parent, Links { next, previous, .. }) = (self.parent(place), self.links[place]);
        let first = self.links[parent].first_child as usize;
        self.links[follow(next).unwrap_or(first)].previous = previous;
        if first != place {
            self.links[previous as usize].next = next;
        } else {
            self.links[parent].first_child = next;
            if next == 0 {
                self.reaches[parent] = 0;
            }
        }
    }

    /// Makes a hole, leaving the links of other nodes as they are.
    pub(super) fn erase(&mut self, place: usize) {
        (self.parents[place], self.reaches[place], self.links[place]) = (0, 0, Links::default());
        self.followers.remove(place);
    }

    /// Makes every link name the place that `new_places` gives. The nodes then have to be brought there by
    /// [`swap`](Self::swap), and [`finish_moving`](Self::finish_moving) comes last.
    pub(super) fn renumber(&mut self, new_places: &[u32]) {
        for (parent, links) in self.parents.iter_mut().zip(&mut self.links).take(new_places.len()) {
            for link in [parent, &mut links.first_child, &mut links.next, &mut links.previous] {
                *link = new_places[*link as usize];
            }
        }
        self.reaches[..new_places.len()].fill(0);
        self.followers.clear();
    }

    #[inline]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.parents.swap(a, b);
        self.links.swap(a, b);
    }

    /// The nodes must now fill the places up to `end`.
    pub(super) fn finish_moving(&mut self, end: usize) {
        (ORIGIN + 1..end).for_each(|place| self.note_edge(place));
    }
}

/// Returns the reach that `parent` needs for this one child.
#[inline(always)]
pub(super) fn reach(parent: usize, child: usize) -> u32 {
    if child > parent { child as u32 } else { u32::MAX }
}

#[inline(always)]
fn follow(link: u32) -> Option<usize> {
    (link != 0).then_some(link as usize)
}
