//! The objects of a HUD, and what is worked out from them.
//!
//! Edits only mark nodes. [`Tree::refresh`] then visits the marked subtrees and nothing else. Nodes are linked to
//! their siblings, so that nothing recurses and moving one allocates nothing.

mod carry;
mod grid;
mod hit;
mod links;
mod order;
mod refresh;

use slotmap::SlotMap;

use self::carry::Carry;
use self::grid::{Grid, Slot};
use self::links::Links;
use self::order::Order;
use self::refresh::Placed;
use crate::glam::Vec2;
use crate::motion::{Look, Owners, Values};
use crate::place::{Camera, Canvas, Table};
use crate::region::Figure;
use crate::{Error, Object, Region};

slotmap::new_key_type! {
    pub(crate) struct Key;
}

/// What a move reads and writes comes first, so that it spans few cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Node {
    /// Valid after a refresh.
    pub placed: Placed,
    /// The place in the drawing order.
    rank: u32,
    depth: u32,
    slot: Slot,
    marked: bool,
    /// Whether a tween was ever started here. If not, `owners` need not be touched.
    pub animated: bool,
    carry: Option<Carry>,
    links: Links,
    pub object: Object,
    /// The top left corner that a container gave.
    cell: Vec2,
    pub owners: Owners,
    pub look: Look,
}

impl Node {
    fn new(object: Object) -> Self {
        Self {
            object,
            placed: Placed::default(),
            look: Look::default(),
            owners: Owners::default(),
            links: Links::default(),
            rank: 0,
            depth: 0,
            slot: Slot::default(),
            cell: Vec2::ZERO,
            carry: None,
            marked: false,
            animated: false,
        }
    }

    #[inline]
    pub(crate) fn figure(&self) -> Figure<'_> {
        self.object.region.figure(self.placed.bounds)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: SlotMap<Key, Node>,
    /// Stands for the screen, and is the parent of all top-level objects. Its key is never given out.
    pub root: Key,
    pub canvas: Canvas,
    pub camera: Option<Camera>,
    /// Whether anything has changed since this was last cleared.
    pub changed: bool,
    /// Nodes to refresh with their subtrees, each after room for its depth.
    marked: Vec<(u32, Key)>,
    /// Nodes between the params of two states.
    fading: Vec<Key>,
    /// Nodes on their way back from being carried.
    landing: Vec<Key>,
    order: Order,
    grid: Grid,
    table: Table,
}

impl Tree {
    pub(crate) fn new(canvas: Canvas) -> Self {
        let mut nodes = SlotMap::with_key();
        let root = nodes.insert(Node::new(Object::group(Region::rect(0.0, 0.0, 0.0, 0.0))));
        let mut tree = Self {
            nodes,
            root,
            canvas,
            camera: None,
            changed: true,
            marked: Vec::new(),
            fading: Vec::with_capacity(16),
            landing: Vec::with_capacity(16),
            order: Order::default(),
            grid: Grid::new(),
            table: Table::default(),
        };
        tree.set_canvas(canvas);
        tree
    }

    pub(crate) fn set_canvas(&mut self, canvas: Canvas) {
        self.canvas = canvas;
        self.grid.set_screen(canvas.screen.size());
        self.nodes[self.root].placed = Placed::screen(&canvas);
        self.mark(self.root);
    }

    pub(crate) fn set_camera(&mut self, camera: Camera) {
        if self.camera.replace(camera) != Some(camera) {
            // A pin that is not listed yet is new, and so already marked.
            for index in 0..self.order.pins.len() {
                self.mark(self.order.pins[index]);
            }
        }
    }

    pub(crate) fn node(&self, key: Key) -> Result<&Node, Error> {
        self.nodes.get(key).ok_or(Error::NoSuchObject)
    }

    /// Has a node, if it still exists, refreshed with its subtree.
    #[inline]
    pub(crate) fn mark(&mut self, key: Key) {
        if let Some(node) = self.nodes.get_mut(key).filter(|node| !node.marked) {
            node.marked = true;
            self.marked.push((0, key));
        }
    }

    pub(crate) fn add(&mut self, parent: Key, object: Object) -> Key {
        let key = self.nodes.insert(Node::new(object));
        self.nodes[key].slot = self.grid.add(key);
        self.attach(key, parent, None);
        key
    }

    /// Moves a node under `parent`, before the sibling `next` or else last.
    pub(crate) fn reattach(&mut self, key: Key, parent: Key, next: Option<Key>) -> Result<(), Error> {
        if self.is_within(parent, key) {
            return Err(Error::Cycle);
        }
        self.detach(key);
        self.attach(key, parent, next);
        Ok(())
    }

    /// Removes a subtree, leaves first, and returns the object at its top.
    pub(crate) fn remove(&mut self, top: Key) -> Option<Object> {
        self.nodes.get(top)?;
        self.changed = true;
        let mut key = top;
        loop {
            while let Some(child) = self.nodes[key].links.first_child {
                key = child;
            }
            let parent = self.nodes[key].links.parent?;
            self.detach(key);
            let node = self.nodes.remove(key)?;
            self.grid.remove(node.slot);
            if key == top {
                return Some(node.object);
            }
            key = parent;
        }
    }

    /// Replaces a node's object. Tweens let go of the fields that change.
    pub(crate) fn replace(&mut self, key: Key, new: Object) {
        let node = &mut self.nodes[key];
        let old = &node.object;
        if *old == new {
            return;
        }
        let listed = |object: &Object| (object.z, object.modal, object.placement.is_pin());
        let footprint = |object: &Object| object.is_in_flow().then(|| object.region.bounds().size());
        self.order.stale |= listed(old) != listed(&new);
        let moves_siblings = footprint(old) != footprint(&new);
        node.owners.release(Values::of(old).differences(&Values::of(&new)));
        node.object = new;
        self.mark(key);
        if moves_siblings {
            self.mark_container_of(key);
        }
    }

    /// Sets a node's param and fill. Tweens let go of the fields that change.
    #[inline]
    pub(crate) fn overwrite(&mut self, key: Key, change: impl FnOnce(&mut Values)) -> Result<(), Error> {
        let node = self.nodes.get_mut(key).ok_or(Error::NoSuchObject)?;
        let old = Values::of(&node.object);
        let mut new = old;
        change(&mut new);
        let fields = old.differences(&new);
        if !fields.is_empty() {
            if node.animated {
                node.owners.release(fields);
            }
            new.write_to(&mut node.object);
            self.mark(key);
        }
        Ok(())
    }

    /// Advances the transitions between states.
    pub(crate) fn fade(&mut self, seconds: f32) {
        let mut fading = std::mem::take(&mut self.fading);
        fading.retain(|&key| {
            self.mark(key);
            self.nodes.get_mut(key).is_some_and(|node| node.look.advance(seconds, node.object.states.as_ref()))
        });
        self.fading = fading;
    }

    fn attach(&mut self, key: Key, parent: Key, next: Option<Key>) {
        self.link(key, parent, next);
        self.order.stale = true;
        self.mark(key);
        self.mark_container_of(key);
    }

    fn detach(&mut self, key: Key) {
        self.mark_container_of(key);
        self.unlink(key);
    }

    fn mark_container_of(&mut self, key: Key) {
        if let Some(parent) = self.parent(key).filter(|&parent| self.nodes[parent].object.arrangement.is_some()) {
            self.mark(parent);
        }
    }
}
