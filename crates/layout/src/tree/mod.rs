//! Stores the objects of a HUD, and what [`compute`](crate::compute) works out from them.
//!
//! Edits only mark nodes dirty, so that a refresh can visit the dirty subtrees and nothing else. Nodes are linked to
//! their siblings, so that walks need no recursion and moving a node allocates nothing.

mod carry;
mod grid;
mod links;
mod node;

use slotmap::{Key as _, SecondaryMap, SlotMap};

use self::grid::Grid;
pub(crate) use self::links::children;
pub(crate) use self::node::{Dirty, Node, Placed};
use crate::id::Key;
use crate::place::{Camera, Canvas, Table};
use crate::states::Status;
use crate::typeset::{Fonts, LabelId};
use crate::values::Values;
use crate::{Error, Object, Region};

/// The drawing order, and the lists that are gathered with it. Removing a node leaves its key in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    pub is_stale: bool,
    pub back_to_front: Vec<Key>,
    pub pins: Vec<Key>,
    pub modals: Vec<Key>,
    /// Nodes still to visit, the next one last, each with its z and its index among its siblings.
    pub stack: Vec<(i32, u32, Key)>,
    /// The tops of subtrees that are drawn one over the other: the root, then whatever is lifted.
    pub layers: Vec<Key>,
}

/// What has changed since the draw list was last brought up to date.
#[derive(Clone, Debug, Default)]
pub(crate) struct Damage {
    /// Nodes that have been drawn and have become stale, each with its draw index.
    pub stale: Vec<(u32, Key)>,
    /// Nodes that have been drawn and are gone.
    pub removed: Vec<Key>,
    /// If so, any node may be new or have another draw index.
    pub is_reordered: bool,
}

/// What the flex layout keeps of a node.
#[derive(Clone, Debug, Default)]
pub(crate) struct FlexCache {
    pub cache: taffy::Cache,
    /// The children that are in the flow.
    pub items: Vec<Key>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: SlotMap<Key, Node>,
    /// Stands for the screen, and is the parent of all top-level objects. Its key is never given out.
    pub root: Key,
    pub canvas: Canvas,
    pub camera: Option<Camera>,
    pub fonts: Fonts,
    /// Nodes to refresh, each with its depth as of the last reordering.
    pub dirty_nodes: Vec<(u32, Key)>,
    /// Nodes between the styles of two states.
    pub fading: Vec<Key>,
    /// Nodes on their way back from being carried.
    gliding: Vec<Key>,
    pub order: Order,
    pub damage: Damage,
    pub grid: Grid,
    pub table: Table,
    pub flex_caches: SecondaryMap<Key, FlexCache>,
}

pub(crate) fn label_id(key: Key) -> LabelId {
    key.data().as_ffi()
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
            fonts: Fonts::default(),
            dirty_nodes: Vec::new(),
            fading: Vec::with_capacity(16),
            gliding: Vec::with_capacity(16),
            order: Order::default(),
            damage: Damage::default(),
            grid: Grid::new(),
            table: Table::default(),
            flex_caches: SecondaryMap::new(),
        };
        tree.set_canvas(canvas);
        tree
    }

    pub(crate) fn set_canvas(&mut self, canvas: Canvas) {
        self.canvas = canvas;
        self.grid.set_screen(canvas.screen.size());
        self.nodes[self.root].placed = Placed::screen(&canvas);
        self.mark_dirty(self.root);
    }

    pub(crate) fn set_camera(&mut self, camera: Camera) {
        if self.camera.replace(camera) != Some(camera) {
            // A pin that is not listed yet is new, and so already marked.
            for index in 0..self.order.pins.len() {
                self.mark_dirty(self.order.pins[index]);
            }
        }
    }

    pub(crate) fn set_fonts(&mut self, fonts: Fonts) {
        self.fonts = fonts;
        self.flex_caches.clear();
        self.mark_dirty(self.root);
    }

    #[inline]
    pub(crate) fn node(&self, key: Key) -> Result<&Node, Error> {
        match self.nodes.get(key) {
            Some(node) => Ok(node),
            None => Err(Error::NoSuchObject),
        }
    }

    pub(crate) fn back_to_front(&self) -> impl Iterator<Item = (Key, &Node)> {
        self.order.back_to_front.iter().filter_map(|&key| Some((key, self.nodes.get(key)?)))
    }

    /// Returns the topmost modal node that is shown.
    pub(crate) fn modal(&self) -> Option<Key> {
        self.order.modals.iter().copied().rfind(|&key| self.nodes.get(key).is_some_and(|node| node.placed.shown))
    }

    /// Marks a node and its subtree for the next refresh, if it still exists.
    #[inline]
    pub(crate) fn mark_dirty(&mut self, key: Key) {
        self.raise_dirty(key, Dirty::Changed);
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
        let mut key = top;
        loop {
            while let Some(child) = self.nodes[key].links.first_child {
                key = child;
            }
            let parent = self.nodes[key].links.parent?;
            self.detach(key);
            let node = self.nodes.remove(key)?;
            self.grid.remove(node.slot);
            self.flex_caches.remove(key);
            if node.was_drawn {
                self.damage.removed.push(key);
            }
            if node.object.text.is_some() {
                self.forget_label(key);
            }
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
        let listed = |object: &Object| (object.z, object.modal, object.overlay, object.placement.is_pin());
        let sized = |object: &Object| (object.region.bounds().size(), object.flex, object.sizing, object.clipping);
        self.order.is_stale |= listed(old) != listed(&new);
        let is_resized = sized(old) != sized(&new) || old.text != new.text;
        let changes_flow = old.is_in_flow() != new.is_in_flow() || (is_resized && new.is_in_flow());
        let loses_text = old.text.is_some() && new.text.is_none();
        node.owners.release(Values::of(old).differences(&Values::of(&new)));
        node.object = new;
        self.mark_dirty(key);
        if is_resized {
            self.clear_flex_cache(key);
        }
        if changes_flow {
            self.relayout_around(key);
        }
        if loses_text {
            self.forget_label(key);
        }
    }

    /// Sets what tweens can move. They let go of the fields that change.
    #[inline]
    pub(crate) fn overwrite(&mut self, key: Key, change: impl FnOnce(&mut Values)) -> Result<(), Error> {
        let Some(node) = self.nodes.get_mut(key) else { return Err(Error::NoSuchObject) };
        let old = Values::of(&node.object);
        let mut new = old;
        change(&mut new);
        let fields = old.differences(&new);
        if !fields.is_empty() {
            if node.animated {
                node.owners.release(fields);
            }
            new.write_to(&mut node.object);
            self.mark_dirty(key);
        }
        Ok(())
    }

    /// Changes what is happening to a node, if it still exists.
    pub(crate) fn change_status(&mut self, key: Key, change: impl FnOnce(&mut Status)) {
        let Some(node) = self.nodes.get_mut(key) else { return };
        change(&mut node.status);
        if node.object.states.is_some() || node.is_followed {
            self.mark_dirty(key);
        }
    }

    #[inline]
    fn raise_dirty(&mut self, key: Key, dirty: Dirty) {
        let Some(node) = self.nodes.get_mut(key) else { return };
        if node.dirty == Dirty::Clean {
            self.dirty_nodes.push((node.depth, key));
            node.prefetch();
        }
        node.dirty = node.dirty.max(dirty);
    }

    fn attach(&mut self, key: Key, parent: Key, next: Option<Key>) {
        self.link(key, parent, next);
        self.order.is_stale = true;
        self.mark_dirty(key);
        self.clear_flex_cache(key);
        self.relayout_around(key);
    }

    fn detach(&mut self, key: Key) {
        self.relayout_around(key);
        self.unlink(key);
    }

    /// Marks for layout each container that depends on a node's size or presence.
    fn relayout_around(&mut self, mut key: Key) {
        while let Some(parent) = self.parent(key) {
            let container = &self.nodes[parent].object;
            let is_in_flow = container.is_in_flow();
            if container.flex.is_none() {
                if container.arrangement.is_some() {
                    self.mark_dirty(parent);
                }
                return;
            }
            self.clear_flex_cache(parent);
            self.raise_dirty(parent, Dirty::Layout);
            if !is_in_flow {
                return;
            }
            key = parent;
        }
    }

    fn clear_flex_cache(&mut self, key: Key) {
        if let Some(flex_cache) = self.flex_caches.get_mut(key) {
            flex_cache.cache.clear();
        }
    }

    fn forget_label(&mut self, key: Key) {
        if let Some(fonts) = self.fonts.get() {
            fonts.remove(label_id(key));
        }
    }
}
