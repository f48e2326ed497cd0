use std::fmt;

use crate::glam::{Mat4, Vec3};
use crate::store::{ORIGIN, Store};
use crate::{Error, Local, NodeId, Transform};

/// A forest of nodes, each with a local and a world matrix.
///
/// A world matrix is never stale: reading one between edits gives the very numbers that [`update`](Self::update)
/// would. Where a call takes an `Option<NodeId>`, `None` is the world itself.
///
/// ```
/// use bunraku_scene::{Keep, Scene, Transform, glam::Vec3};
///
/// let mut scene = Scene::new();
/// let hand = scene.add(None, Transform::IDENTITY)?;
/// let cup = scene.add(None, Transform::from_translation(Vec3::X))?;
///
/// scene.reparent(cup, Some(hand), Keep::World)?;
/// scene.set_local(hand, Transform::from_translation(Vec3::Y))?;
/// assert_eq!(scene.position(cup), Some(Vec3::new(1.0, 1.0, 0.0)));
/// # Ok::<(), bunraku_scene::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene {
    pub(crate) store: Store,
}

impl Scene {
    /// Returns a scene without nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the number of nodes.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Returns whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns whether the node is still in the scene.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.store.place(node).is_ok()
    }

    /// Returns the local as it was last written, or `None` for a removed node.
    pub fn local(&self, node: NodeId) -> Option<Local> {
        Some(self.store.local(self.store.place(node).ok()?))
    }

    /// Places a node in its parent's space.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`] or [`Error::NotAffine`].
    #[inline]
    pub fn set_local(&mut self, node: NodeId, local: impl Into<Local>) -> Result<(), Error> {
        self.store.set_local(self.store.place(node)?, &local.into())
    }

    /// Gives each node its local. A node that is named twice keeps the later one.
    ///
    /// This is faster than [`set_local`](Self::set_local) in any order, and fastest for nodes that are listed in the
    /// order in which they were added, such as the bones of one character.
    ///
    /// # Errors
    ///
    /// [`Error::LengthMismatch`], [`Error::NoSuchNode`] or [`Error::NotFinite`]; then no local is written.
    pub fn set_locals(&mut self, nodes: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
        if nodes.len() != locals.len() {
            return Err(Error::LengthMismatch { nodes: nodes.len(), locals: locals.len() });
        }
        self.store.set_locals(nodes, locals)
    }

    /// Returns the matrix from the node's space to the world's, or `None` for a removed node.
    ///
    /// After [`update`](Self::update) this is a look-up. Between edits it works through the ancestors that moved.
    #[inline]
    pub fn world(&self, node: NodeId) -> Option<Mat4> {
        Some(self.store.world(self.store.place(node).ok()?))
    }

    /// Returns where the node's origin is in the world, or `None` for a removed node.
    #[inline]
    pub fn position(&self, node: NodeId) -> Option<Vec3> {
        Some(self.world(node)?.w_axis.truncate())
    }

    /// Brings all world matrices up to date, at a cost in proportion to how many changed, and lists those for
    /// [`changed`](Self::changed).
    ///
    /// Once reparenting has left many children stored before their parents, an update also sorts the whole scene.
    pub fn update(&mut self) {
        self.store.update();
    }

    /// Returns the nodes whose world matrix changed between the last two updates, each once, with that matrix.
    ///
    /// A node counts when it was added, or it or an ancestor was written or reparented, even if the numbers came
    /// out the same. The list holds until the next update, less the nodes that are removed.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = (NodeId, Mat4)> {
        self.store.changed()
    }

    /// Returns every node with its world matrix, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, Mat4)> {
        self.store.places().map(|place| (self.store.id(place), self.store.world(place)))
    }

    /// Frees the memory of removed nodes, which is otherwise kept for new ones.
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink_to_fit();
    }

    #[inline]
    pub(crate) fn place_or_origin(&self, node: Option<NodeId>) -> Result<usize, Error> {
        node.map_or(Ok(ORIGIN), |node| self.store.place(node))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |place| (self.store.id(place), (self.parent(self.store.id(place)), self.store.local(place)));
        f.debug_map().entries(self.store.places().map(entry)).finish()
    }
}
