//! Adding, removing, reparenting and walking.

use crate::storage::WORLD;
use crate::{Error, Local, NodeId, Scene};

/// What stays the same when a node gets another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
        let local = local.into();
        local.check()?;
        self.index_or_world(parent)?;
        self.settle_reads();
        if self.len() == self.nodes.max_len() {
            self.grow()?;
        }
        self.compactor.make_room(&mut self.nodes);
        // Compaction may have moved the parent.
        let parent = self.index_or_world(parent)?;
        Ok(self.nodes.push(parent, &local))
    }

    /// Removes a node and everything below it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`].
    pub fn remove(&mut self, node: NodeId) -> Result<(), Error> {
        self.remove_subtree(self.nodes.index(node)?);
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
        let index = self.nodes.index(node)?;
        let (parent, matrix) = (self.nodes.tree.parent(index), self.nodes.local(index).to_mat4());
        let joined = |child: Local| Local::Matrix(matrix * child.to_mat4());
        if keep == Keep::World {
            self.nodes.tree.children(index).try_for_each(|child| joined(self.nodes.local(child)).check())?;
        }
        while let Some(child) = self.nodes.tree.first_child(index) {
            if keep == Keep::World {
                self.write_local(child, &joined(self.nodes.local(child)))?;
            }
            self.set_parent(child, parent);
        }
        self.remove_subtree(index);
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
    #[doc(alias = "set_parent")]
    pub fn reparent(&mut self, node: NodeId, parent: Option<NodeId>, keep: Keep) -> Result<(), Error> {
        let (index, parent) = (self.nodes.index(node)?, self.index_or_world(parent)?);
        if self.nodes.tree.parent(index) == parent {
            return Ok(());
        }
        if self.nodes.is_within(parent, index) {
            return Err(Error::Cycle);
        }
        if keep == Keep::World {
            self.refresh(index);
            let world = self.world_at(index);
            let local = self.local_under(parent, world)?;
            self.write_local(index, &local)?;
        }
        self.set_parent(index, parent);
        Ok(())
    }

    /// Returns the node's parent, or `None` for a root or a removed node.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes.tree.parent(self.nodes.index(node).ok()?);
        (parent != WORLD).then(|| self.nodes.id(parent))
    }

    /// Returns the nodes without a parent, in the order in which they became roots.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.tree.children(WORLD).map(|root| self.nodes.id(root))
    }

    /// Returns the node's children in the order in which it got them. A removed node has none.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let indices = self.nodes.index(node).into_iter().flat_map(|index| self.nodes.tree.children(index));
        indices.map(|child| self.nodes.id(child))
    }

    /// Returns everything below the node, depth first, each parent before its children.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let indices = self.nodes.index(node).into_iter().flat_map(|index| self.nodes.tree.descendants(index));
        indices.map(|descendant| self.nodes.id(descendant))
    }

    /// Returns the node's parent, then its parent's parent, and so on up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(node), |&ancestor| self.parent(ancestor))
    }

    /// `parent` must not be within the subtree of `index`.
    fn set_parent(&mut self, index: usize, parent: usize) {
        self.settle_reads();
        self.nodes.set_parent(index, parent);
    }

    /// Any node may have another dense index afterwards.
    fn remove_subtree(&mut self, top: usize) {
        self.settle_reads();
        let count = self.nodes.remove(top);
        self.compactor.after_remove(&mut self.nodes, count);
    }
}
