use super::Tree;
use crate::glam::{Affine2, Vec2};
use crate::id::Key;

/// Lifts a node above all others and out of their clips, and holds one of its points on the screen.
///
/// It leaves the param alone, so that the node glides home from where it was let go even if it has been given
/// another parent since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Carry {
    /// In the node's space.
    grab_point: Vec2,
    /// On the screen.
    position: Vec2,
    /// Falls from 1 to 0 once the node is let go.
    remaining: f32,
    held: bool,
}

impl Carry {
    /// Returns how far to move a node whose home is `world`.
    pub(crate) fn shift(&self, world: &Affine2) -> Vec2 {
        (self.position - world.transform_point2(self.grab_point)) * self.remaining * self.remaining
    }
}

impl Tree {
    pub(crate) fn carry(&mut self, key: Key, grab_point: Vec2, position: Vec2) {
        let carry = Carry { grab_point, position, remaining: 1.0, held: true };
        let before = self.nodes[key].carry.replace(carry);
        self.order.is_stale |= before.is_none();
        if before != Some(carry) {
            self.mark_dirty(key);
        }
    }

    pub(crate) fn release_carry(&mut self, key: Key) {
        if let Some(carry) = self.nodes.get_mut(key).and_then(|node| node.carry.as_mut()) {
            carry.held = false;
            if !self.gliding.contains(&key) {
                self.gliding.push(key);
            }
        }
    }

    /// Advances the glide of each released node back to its place, by this fraction of its duration.
    pub(crate) fn advance_glides(&mut self, fraction: f32) {
        let mut gliding = std::mem::take(&mut self.gliding);
        gliding.retain(|&key| {
            self.mark_dirty(key);
            let Some(node) = self.nodes.get_mut(key) else { return false };
            let Some(carry) = node.carry.as_mut().filter(|carry| !carry.held) else { return false };
            carry.remaining -= fraction;
            let on_its_way = carry.remaining > 0.0;
            if !on_its_way {
                node.carry = None;
                self.order.is_stale = true;
            }
            on_its_way
        });
        self.gliding = gliding;
    }
}
