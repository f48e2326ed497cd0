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
    grip: Vec2,
    /// On the screen.
    position: Vec2,
    /// Falls from 1 to 0 once the node is let go.
    remaining: f32,
    held: bool,
}

impl Carry {
    /// Returns how far to move a node whose home is `world`.
    pub(crate) fn shift(&self, world: &Affine2) -> Vec2 {
        (self.position - world.transform_point2(self.grip)) * self.remaining * self.remaining
    }
}

impl Tree {
    pub(crate) fn carry(&mut self, key: Key, grip: Vec2, position: Vec2) {
        let carry = Carry { grip, position, remaining: 1.0, held: true };
        let before = self.nodes[key].carry.replace(carry);
        self.order.is_stale |= before.is_none();
        if before != Some(carry) {
            self.mark(key);
        }
    }

    pub(crate) fn let_go(&mut self, key: Key) {
        if let Some(carry) = self.nodes.get_mut(key).and_then(|node| node.carry.as_mut()) {
            carry.held = false;
            if !self.landing.contains(&key) {
                self.landing.push(key);
            }
        }
    }

    /// Takes the nodes that were let go this fraction of the time that they need to get home.
    pub(crate) fn land(&mut self, fraction: f32) {
        let mut landing = std::mem::take(&mut self.landing);
        landing.retain(|&key| {
            self.mark(key);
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
        self.landing = landing;
    }
}
