//! Bones' model-space transforms, worked out on demand and kept until the bones change.
//!
//! The cache is a stack on which every bone lies above its ancestors. Changing a bone pops it and all that came
//! later, which includes its descendants. The stack's height is kept in the pose's [`Rows`], which zero it on any
//! other write, so sampling and blending need not know of the cache.

use std::cell::RefCell;

use bunraku_math::glam::Quat;
use fearless_simd::{Level, dispatch};

use super::{Pose, Space};
use crate::rows::Rows;

thread_local! {
    static SHARED: RefCell<SpaceCache> = const { RefCell::new(SpaceCache::EMPTY) };
}

/// It allocates when a bone is first read.
pub(super) struct SpaceCache {
    /// Slot 0 is model space itself, and the stack's height is the slot of its top.
    stack: Vec<Entry>,
    /// A sparse set: a bone is on the stack if the slot that it names is not above the top, and names it in return.
    slots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    space: Space,
    bone: u32,
    parent_slot: u32,
}

impl SpaceCache {
    pub(super) const EMPTY: Self = Self { stack: Vec::new(), slots: Vec::new() };

    /// Makes room for so many bones in the thread's shared cache.
    pub(super) fn fit_shared(bones: usize) {
        _ = SHARED.try_with(|shared| shared.borrow_mut().fit(bones));
    }

    #[inline]
    fn fit(&mut self, bones: usize) {
        if self.slots.len() < bones {
            self.slots.resize(bones, 0);
            self.stack.resize(bones + 1, Entry { space: Space::MODEL, bone: u32::MAX, parent_slot: 0 });
        }
    }

    #[inline(always)]
    fn find(&self, bone: usize, height: usize) -> Option<usize> {
        let slot = *self.slots.get(bone)? as usize;
        (slot <= height && self.stack.get(slot)?.bone as usize == bone).then_some(slot)
    }
}

impl Pose {
    /// Lends the pose its thread's shared cache, whose memory stays hot from one character to the next.
    #[inline(always)]
    pub(crate) fn with_shared_cache<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.swap_cache();
        let result = work(self);
        self.swap_cache();
        result
    }

    #[inline]
    fn swap_cache(&mut self) {
        // The shared one is gone while its thread ends.
        _ = SHARED.try_with(|shared| std::mem::swap(&mut self.cache, &mut shared.borrow_mut()));
        self.rows.cached = 0;
    }

    #[inline(always)]
    fn slot(&mut self, bone: usize) -> usize {
        self.cache.find(bone, self.rows.cached).unwrap_or_else(|| self.push_spaces(bone))
    }

    /// Returns the space that a bone's children are in.
    #[inline(always)]
    pub(crate) fn own_space(&mut self, bone: usize) -> &Space {
        let slot = self.slot(bone);
        &self.cache.stack[slot].space
    }

    /// Returns the space that a bone's local transform is in.
    #[inline(always)]
    pub(crate) fn parent_space(&mut self, bone: usize) -> &Space {
        match self.skeleton.bones()[bone].parent {
            Some(parent) => self.own_space(parent),
            None => &Space::MODEL,
        }
    }

    /// Pushes a bone and those of its ancestors that are missing, and returns its slot.
    #[inline(never)]
    fn push_spaces(&mut self, bone: usize) -> usize {
        dispatch!(Level::new(), _ => self.push_missing(bone))
    }

    #[inline(always)]
    fn push_missing(&mut self, bone: usize) -> usize {
        let (bones, height, parts) = (self.skeleton.bones(), self.rows.cached, self.rows.parts());
        self.cache.fit(bones.len());

        // Going up, the missing bones are listed from the far end of the free slots.
        let (mut first, mut missing) = (bones.len(), bone);
        let mut above = loop {
            self.cache.stack[first].bone = missing as u32;
            let Some(parent) = bones[missing].parent else { break 0 };
            if let Some(slot) = self.cache.find(parent, height) {
                break slot;
            }
            (first, missing) = (first - 1, parent);
        };

        let (stack, slots) = (&mut self.cache.stack[..=bones.len()], self.cache.slots.as_mut_slice());
        let mut space = stack[above].space;
        for (slot, listed) in (height + 1..).zip(first..stack.len()) {
            let bone = stack[listed].bone;
            space = space.then(&Space::of(&parts.local(bone as usize)));
            stack[slot] = Entry { space, bone, parent_slot: above as u32 };
            slots[bone as usize] = slot as u32;
            above = slot;
        }
        self.rows.cached = above;
        above
    }

    /// Lets `change` write to one bone, and keeps the spaces that cannot depend on it.
    #[inline(always)]
    pub(crate) fn change_bone(&mut self, bone: usize, change: impl FnOnce(&mut Rows)) {
        let height = self.cache.find(bone, self.rows.cached).map_or(self.rows.cached, |slot| slot - 1);
        change(&mut self.rows);
        self.rows.cached = height;
    }

    /// Sets a bone's local rotation, of any length. One that is zero or has overflowed is ignored.
    #[inline(always)]
    pub(crate) fn rotate_bone(&mut self, bone: usize, rotation: Quat) {
        if rotation.length_squared().is_normal() {
            self.change_bone(bone, |rows| rows.set_rotation(bone, rotation.normalize()));
        }
    }

    /// Turns a bone in model space, by a quaternion of any length.
    #[inline(always)]
    pub(crate) fn turn_in_model(&mut self, bone: usize, turn: Quat) {
        let slot = self.slot(bone);
        let own = &self.cache.stack[slot];
        let local = self.cache.stack[own.parent_slot as usize].space.unrotate(turn * own.space.rotation);
        if local.length_squared().is_normal() {
            self.rows.set_rotation(bone, local.normalize());
            self.rows.cached = slot - 1;
        }
    }

    /// Turns a bone in its parent's space.
    #[inline]
    pub(crate) fn turn_bone(&mut self, bone: usize, turn: Quat) {
        self.rotate_bone(bone, turn * self.rows.rotation(bone));
    }
}
