//! Writing locals. A list of nodes is cut into runs that lie together in the arrays, and each run is copied in one go.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use prefetch_index::prefetch_index;

use crate::storage::{Nodes, PackedLocal, are_finite, prefetch_local};
use crate::{Error, Local, NodeId, Scene, Transform};

/// Fewer neighbours than this are written as scattered nodes are.
const SHORTEST_RUN: usize = 8;

/// This many scattered nodes are prefetched together.
const SCATTERED_BATCH: usize = 32;

impl Scene {
    /// Places a node in its parent's space.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`] or [`Error::NotAffine`].
    #[inline(always)]
    pub fn set_local(&mut self, node: NodeId, local: impl Into<Local>) -> Result<(), Error> {
        let index = self.nodes.index_to_write(node, 1)?;
        self.write_local(index, &local.into())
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
        self.settle_reads();
        dispatch!(self.level, simd => write_all(simd, &mut self.nodes, nodes, locals))
    }

    #[inline(always)]
    pub(crate) fn write_local(&mut self, index: usize, local: &Local) -> Result<(), Error> {
        local.check()?;
        self.nodes.set_local(index, PackedLocal::new(local));
        self.settle_reads();
        Ok(())
    }
}

/// The slices must be of one length.
#[inline(always)]
fn write_all<S: Simd>(simd: S, nodes: &mut Nodes, ids: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
    let run = first_run(nodes, ids)?;
    let mut written = run.len();
    for &id in &ids[written..] {
        nodes.index(id)?;
    }
    if !are_finite(simd, locals) {
        return Err(Error::NotFinite);
    }
    nodes.set_locals(run, locals);
    while written < ids.len() {
        let run = first_run(nodes, &ids[written..])?;
        if run.len() >= SHORTEST_RUN {
            nodes.set_locals(run.clone(), &locals[written..]);
            written += run.len();
        } else {
            written += write_scattered(nodes, &ids[written..], &locals[written..])?;
        }
    }
    Ok(())
}

/// Returns the dense indices of the first nodes, as far as they follow one another.
#[inline(always)]
fn first_run(nodes: &mut Nodes, ids: &[NodeId]) -> Result<Range<usize>, Error> {
    let Some(&first) = ids.first() else { return Ok(0..0) };
    let start = nodes.index_to_write(first, ids.len())?;
    Ok(start..start + NodeId::common_prefix(ids, &nodes.ids()[start..]))
}

/// Writes the first few nodes, and returns how many.
fn write_scattered(nodes: &mut Nodes, ids: &[NodeId], locals: &[Transform]) -> Result<usize, Error> {
    let mut indices = [0; SCATTERED_BATCH];
    let indices = &mut indices[..ids.len().min(SCATTERED_BATCH)];
    for (index, &id) in indices.iter_mut().zip(ids) {
        *index = nodes.index(id)?;
        prefetch_local(&nodes.locals, *index);
        prefetch_index(nodes.tree.child_bounds(), *index);
    }
    for (&index, local) in indices.iter().zip(locals) {
        nodes.set_local(index, PackedLocal::from_transform(local));
    }
    Ok(indices.len())
}
