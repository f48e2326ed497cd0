//! Adding, removing, reparenting and walking.

use crate::store::ORIGIN;
use crate::{Error, Local, NodeId, Scene};

/// What stays the same when a node gets another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Keep {
    /// The local, so the node jumps to the same spot in its new parent's space.
    Local,
    /// The world matrix, so the node stays where it is. Its local becomes a [`Local::Matrix`], which holds any shear.
    World,
}

impl Scene {
    /// Adds a node as the last child of `parent`, or as the last root.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`], [`Error::NotAffine`] or [`Error::Full`].
    pub fn add(&mut self, parent: Option<NodeId>, local: impl Into<Local>) -> Result<NodeId, Error> {
        self.store.add(parent, &local.into())
    }

    /// Removes a node and everything below it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`].
    pub fn remove(&mut self, node: NodeId) -> Result<(), Error> {
        self.store.remove(self.store.place(node)?);
        Ok(())
    }

    /// Removes one node and hands its children to its parent, after the children that the parent has.
    ///
    /// No inverse is needed here, so [`Keep::World`] works under a scale of zero too.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], or [`Error::NotFinite`] if a child's new local would overflow.
    pub fn remove_alone(&mut self, node: NodeId, keep: Keep) -> Result<(), Error> {
        let store = &mut self.store;
        let place = store.place(node)?;
        let (parent, matrix) = (store.tree().parent(place), store.local(place).to_mat4());
        let joined = |child: Local| Local::Matrix(matrix * child.to_mat4());
        if keep == Keep::World {
            store.tree().children(place).try_for_each(|child| joined(store.local(child)).check())?;
        }
        while let Some(child) = store.tree().first_child(place) {
            if keep == Keep::World {
                store.set_local(child, &joined(store.local(child)))?;
            }
            store.set_parent(child, parent);
        }
        store.remove(place);
        Ok(())
    }

    /// Makes a node, with everything below it, the last child of `parent`, or the last root.
    ///
    /// Nothing happens if that is its parent already.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`] or [`Error::Cycle`]. With [`Keep::World`], also [`Error::Singular`] for the new parent,
    /// or [`Error::NotFinite`] if the new local would overflow.
    pub fn reparent(&mut self, node: NodeId, parent: Option<NodeId>, keep: Keep) -> Result<(), Error> {
        let (place, parent) = (self.store.place(node)?, self.place_or_origin(parent)?);
        if self.store.tree().parent(place) == parent {
            return Ok(());
        }
        if self.store.is_within(parent, place) {
            return Err(Error::Cycle);
        }
        if keep == Keep::World {
            let world = self.store.refreshed_world(place);
            let local = self.local_under(parent, world)?;
            self.store.set_local(place, &local)?;
        }
        self.store.set_parent(place, parent);
        Ok(())
    }

    /// Returns the node's parent, or `None` for a root or a removed node.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.store.tree().parent(self.store.place(node).ok()?);
        (parent != ORIGIN).then(|| self.store.id(parent))
    }

    /// Returns the nodes without a parent, in the order in which they became roots.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        self.store.tree().children(ORIGIN).map(|root| self.store.id(root))
    }

    /// Returns the node's children in the order in which it got them. A removed node has none.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let places = self.store.place(node).into_iter().flat_map(|place| self.store.tree().children(place));
        places.map(|child| self.store.id(child))
    }

    /// Returns everything below the node, depth first, each parent before its children.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let places = self.store.place(node).into_iter().flat_map(|place| self.store.tree().descendants(place));
        places.map(|descendant| self.store.id(descendant))
    }

    /// Returns the node's parent, then its parent's parent, and so on up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(node), |&ancestor| self.parent(ancestor))
    }
}
