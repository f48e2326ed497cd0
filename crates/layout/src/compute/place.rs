//! Where one node is, given its parent.

use crate::glam::{Affine2, Vec2};
use crate::id::Key;
use crate::tree::{Node, Placed, Tree};
use crate::{Param, Placement, Rect};

/// Pixels added around a node's bounds in the grid, so that rounding cannot cut off an edge of its shape.
pub(super) const BOUNDS_MARGIN: f32 = 1.0 / 64.0;

/// Returns where the placement puts a box of `size` in the parent; `None` for a pin that is out of sight.
#[inline(always)]
pub(super) fn place(tree: &Tree, node: &Node, parent: &Node, size: Vec2) -> Option<Rect> {
    let own = node.object.region.bounds();
    match &node.object.placement {
        Placement::Auto if parent.object.flex.is_some() => {
            let corner = parent.placed.bounds.min + node.cell - parent.scroll.unwrap_or_default();
            Some(Rect::from_min_size(corner, size))
        }
        Placement::Auto if parent.object.arrangement.is_some() => Some(Rect::from_min_size(node.cell, size)),
        Placement::Auto => Some(own),
        Placement::Anchor(anchor) => Some(anchor.place(size, parent.placed.bounds)),
        Placement::Rect(rect) => Some(*rect),
        Placement::Screen | Placement::Pin(_) => place_by_screen(tree, node, parent, size),
    }
}

fn place_by_screen(tree: &Tree, node: &Node, parent: &Node, size: Vec2) -> Option<Rect> {
    let own = node.object.region.bounds();
    let Placement::Pin(pin) = &node.object.placement else {
        let Rect { min, max } = tree.canvas.screen;
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        return Some(Rect::from_points(corners.map(|corner| parent.placed.to_local(corner).unwrap_or_default())));
    };
    let on_parent = parent.placed.to_local(pin.project(tree.camera.as_ref()?, &tree.canvas)?.position)?;
    let pivot = node.object.region.sized(Rect::from_min_size(own.min, size)).pivot();
    Some(Rect::from_min_size(own.min + on_parent - pivot, size))
}

/// Returns whether a node's size is set by its parent's flex.
#[inline(always)]
pub(super) fn is_flex_item(node: &Node, parent: &Node) -> bool {
    parent.object.flex.is_some() && matches!(node.object.placement, Placement::Auto)
}

/// Returns the transform to the parent's space under `param`, the bounds, and whether the node has a place.
#[inline(always)]
fn local(tree: &Tree, node: &Node, parent: &Node, param: Param) -> (Affine2, Rect, bool) {
    let own = node.object.region.bounds();
    let is_laid_out = node.object.is_measured() || is_flex_item(node, parent);
    let found = place(tree, node, parent, if is_laid_out { node.size } else { own.size() });
    let place = found.unwrap_or(own);
    let bounds = if is_laid_out {
        Rect::from_min_size(own.min, node.size)
    } else if place == own {
        own
    } else {
        Rect::from_min_size(own.min, place.size())
    };
    let mut local = param.to_affine(node.object.region.sized(bounds).pivot());
    local.translation += place.min - own.min + node.shift;
    (local, bounds, found.is_some())
}

#[inline(always)]
pub(super) fn placed(tree: &Tree, node: &Node, parent: &Node) -> Placed {
    let Node { object, transition, .. } = node;
    let param = if object.states.is_some() { object.param.combined(transition.now.param) } else { object.param };
    let (local, bounds, has_place) = local(tree, node, parent, param);
    let mut world = parent.placed.world * local;
    if let Some(carry) = &node.carry {
        world.translation += carry.shift(&world);
    }
    let is_clipped_above = parent.object.clipping || parent.placed.clip.is_some();
    let (clip, clip_bounds) = if !is_clipped_above || node.is_lifted() {
        (None, tree.canvas.screen)
    } else if parent.object.clipping {
        (node.links.parent, parent.placed.clip_bounds.intersection(parent.screen_bounds().expanded(BOUNDS_MARGIN)))
    } else {
        (parent.placed.clip, parent.placed.clip_bounds)
    };
    Placed {
        world,
        bounds,
        color: parent.placed.color * param.color,
        clip,
        clip_bounds,
        shown: parent.placed.shown && object.visible && has_place,
        enabled: parent.placed.enabled && object.enabled,
        collapsed: parent.placed.collapsed || param.has_zero_scale() || !bounds.transformed(&world).is_finite(),
        has_states: parent.placed.has_states || object.states.is_some(),
    }
}

/// Returns the node whose state counts for the states of `key`.
pub(super) fn state_source(tree: &Tree, key: Key) -> Key {
    let node = &tree.nodes[key];
    let parent = node.links.parent.filter(|_| node.object.states.as_ref().is_some_and(|states| states.is_of_parent()));
    parent.and_then(|parent| tree.nearest(parent, |object| object.hittable || object.focusable)).unwrap_or(key)
}

/// Returns the transform to the screen that a node would have if no pointer and no focus had moved it.
pub(crate) fn resting_world(tree: &Tree, mut key: Key) -> Affine2 {
    let mut below = Affine2::IDENTITY;
    loop {
        let node = &tree.nodes[key];
        let Some(parent) = node.links.parent.filter(|_| node.placed.has_states && node.carry.is_none()) else {
            return node.placed.world * below;
        };
        let mut param = node.object.param;
        if let Some(states) = &node.object.states {
            let checked = tree.nodes[state_source(tree, key)].status.checked;
            param = param.combined(states.resting_param(checked, node.placed.enabled));
        }
        below = local(tree, node, &tree.nodes[parent], param).0 * below;
        key = parent;
    }
}

/// As [`resting_world`], for the least rectangle of the screen that holds the shape.
pub(crate) fn resting_bounds(tree: &Tree, key: Key) -> Rect {
    tree.nodes[key].sized_region().extent().transformed(&resting_world(tree, key))
}
