use crate::NodeId;

/// Why a [`Scene`](crate::Scene) refused a call. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The node has been removed.
    #[error("{0:?} is not in the scene")]
    NoSuchNode(NodeId),
    /// The new parent is the node itself or lies below it.
    #[error("a node cannot go under itself or under one of its descendants")]
    Cycle,
    /// A number is NaN or infinite, or the result would be.
    #[error("a number is NaN or infinite, or the result would be")]
    NotFinite,
    /// The last row of the matrix is not (0, 0, 0, 1).
    #[error("the matrix is not affine: its last row must be (0, 0, 0, 1)")]
    NotAffine,
    /// The world matrix of this node flattens space, as a scale of zero does, so it cannot be undone.
    #[error("the world matrix of {0:?} has no inverse")]
    Singular(NodeId),
    /// The point to look at is where the node stands.
    #[error("a node cannot look at the point where it stands")]
    NoDirection,
    /// The slices given to [`Scene::set_locals`](crate::Scene::set_locals) differ in length.
    #[error("{nodes} nodes were given {locals} locals")]
    LengthMismatch {
        /// How many nodes there were.
        nodes: usize,
        /// How many locals there were.
        locals: usize,
    },
    /// The scene would hold over 2³⁰ nodes, or the system refuses the memory that
    /// [`Scene::reserve`](crate::Scene::reserve) asks for.
    #[error("the scene is full")]
    Full,
}
