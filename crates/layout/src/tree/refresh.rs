//! Works out where marked nodes are, and what they inherit.

use super::links::children;
use super::{Key, Node, Tree};
use crate::glam::{Affine2, Vec2};
use crate::param::undo;
use crate::place::{Camera, Canvas};
use crate::{Color, Placement, Rect};

/// Pixels added around a node's bounds in the grid, so that rounding cannot cut off an edge of its shape.
const SLACK: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed {
    /// From the node's space to the screen.
    pub world: Affine2,
    /// The region's bounds at the size that the placement gave.
    pub bounds: Rect,
    pub color: Color,
    /// The nearest ancestor that clips this node.
    pub clip: Option<Key>,
    /// The part of the screen outside which the clips leave nothing.
    pub window: Rect,
    pub shown: bool,
    pub enabled: bool,
    /// A scale is zero here or above, or the transform has overflowed.
    pub collapsed: bool,
}

impl Placed {
    pub(super) fn screen(canvas: &Canvas) -> Self {
        let (world, bounds) = (canvas.transform(), canvas.safe_units());
        Self { world, bounds, window: canvas.screen, shown: true, enabled: true, ..Self::default() }
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.shown && !self.collapsed
    }

    #[inline]
    pub(crate) fn to_local(self, point: Vec2) -> Option<Vec2> {
        if self.collapsed { None } else { undo(&self.world, point) }
    }
}

impl Node {
    /// Returns the least rectangle of the screen that holds the shape, unclipped.
    #[inline]
    pub(crate) fn screen_bounds(&self) -> Rect {
        self.figure().extent().transformed(&self.placed.world)
    }

    /// Returns where the placement puts the region's bounds in the parent; `None` for a pin that is out of sight.
    #[inline]
    fn place_in(&self, parent: &Node, canvas: &Canvas, camera: Option<&Camera>) -> Option<Rect> {
        let region = &self.object.region;
        let own = region.bounds();
        match &self.object.placement {
            Placement::Auto if parent.object.arrangement.is_some() => Some(Rect::from_min_size(self.cell, own.size())),
            Placement::Auto => Some(own),
            Placement::Anchor(anchor) => Some(anchor.place(own.size(), parent.placed.bounds)),
            Placement::Rect(rect) => Some(*rect),
            Placement::Screen => {
                let Rect { min, max } = canvas.screen;
                let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
                Some(Rect::around(corners.map(|corner| parent.placed.to_local(corner).unwrap_or_default())))
            }
            Placement::Pin(pin) => {
                let pivot = parent.placed.to_local(pin.sight(camera?, canvas)?.position)?;
                Some(Rect::from_min_size(own.min + pivot - region.pivot(), own.size()))
            }
        }
    }

    #[inline]
    fn placed_in(&self, parent: &Node, canvas: &Canvas, camera: Option<&Camera>) -> Placed {
        let Self { object, look, .. } = self;
        let own = object.region.bounds();
        let found = self.place_in(parent, canvas, camera);
        let place = found.unwrap_or(own);
        let bounds = if place == own { own } else { Rect::from_min_size(own.min, place.size()) };

        let param = if object.states.is_some() { object.param.combined(look.param) } else { object.param };
        let mut local = param.to_affine(object.region.figure(bounds).pivot());
        local.translation += place.min - own.min;
        let mut world = parent.placed.world * local;

        let (clip, window) = if let Some(carry) = &self.carry {
            world.translation += carry.shift(&world);
            (None, canvas.screen)
        } else if parent.object.clipping {
            (self.links.parent, parent.placed.window.intersection(with_slack(parent.screen_bounds())))
        } else {
            (parent.placed.clip, parent.placed.window)
        };
        Placed {
            world,
            bounds,
            color: parent.placed.color * param.color,
            clip,
            window,
            shown: parent.placed.shown && object.visible && found.is_some(),
            enabled: parent.placed.enabled && object.enabled,
            collapsed: parent.placed.collapsed
                || param.has_zero_scale()
                || !world.is_finite()
                || !bounds.max.is_finite(),
        }
    }
}

impl Tree {
    /// Brings the order, and every marked node with its subtree, up to date.
    #[inline]
    pub(crate) fn refresh(&mut self) {
        if !self.marked.is_empty() {
            self.refresh_marked();
        }
    }

    fn refresh_marked(&mut self) {
        self.changed = true;
        if self.order.stale {
            self.reorder();
        }
        // Ancestors come first, and clear the marks below them: no node is visited twice.
        let mut marked = std::mem::take(&mut self.marked);
        marked.retain_mut(|(depth, key)| self.nodes.get(*key).map(|node| *depth = node.depth).is_some());
        marked.sort_unstable_by_key(|&(depth, _)| depth);
        for (_, top) in marked.drain(..) {
            let mut next = self.nodes[top].marked.then_some(top);
            while let Some(key) = next {
                self.refresh_node(key);
                next = self.next_within(key, top);
            }
        }
        self.marked = marked;
    }

    #[inline]
    fn refresh_node(&mut self, key: Key) {
        let node = &mut self.nodes[key];
        node.marked = false;
        let Some(parent) = node.links.parent else { return };
        if node.object.states.is_some() {
            self.follow_state(key, parent);
        }

        let placed = self.nodes[key].placed_in(&self.nodes[parent], &self.canvas, self.camera.as_ref());
        let node = &mut self.nodes[key];
        node.placed = placed;
        let reachable = with_slack(node.screen_bounds()).intersection(placed.window);
        if node.object.hittable && placed.is_drawn() && !reachable.is_empty() {
            self.grid.list(node.slot, reachable);
        } else {
            self.grid.unlist(node.slot);
        }
        if node.object.arrangement.is_some() {
            self.arrange_children(key);
        }
    }

    fn follow_state(&mut self, key: Key, parent: Key) {
        let enabled_above = self.nodes[parent].placed.enabled;
        let Node { object, look, .. } = &mut self.nodes[key];
        if object.states.as_ref().is_some_and(|states| look.follow(states, enabled_above && object.enabled)) {
            self.fading.push(key);
        }
    }

    fn arrange_children(&mut self, container: Key) {
        let Self { nodes, table, .. } = self;
        let Some(arrangement) = nodes[container].object.arrangement else { return };
        let size_in_flow = |node: &Node| node.object.is_in_flow().then(|| node.object.region.bounds().size());
        let sizes = children(nodes, container).filter_map(|child| size_in_flow(&nodes[child]));
        table.measure(&arrangement, nodes[container].placed.bounds, sizes);

        let (mut next, mut index) = (nodes[container].links.first_child, 0);
        while let Some(child) = next {
            let node = &mut nodes[child];
            if let Some(size) = size_in_flow(node) {
                node.cell = table.corner(&arrangement, index, size);
                index += 1;
            }
            next = node.links.next;
        }
    }
}

#[inline]
fn with_slack(bounds: Rect) -> Rect {
    Rect { min: bounds.min - SLACK, max: bounds.max + SLACK }
}
