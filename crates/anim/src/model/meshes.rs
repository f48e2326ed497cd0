//! A model's meshes as they were given, and with their sparse morphs in full once that is asked for.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::{Mesh, Morph};

#[derive(Clone, Debug, Default)]
pub(super) struct Meshes {
    given: Vec<Mesh>,
    /// How many of them have a sparse morph.
    sparse_count: usize,
    full: OnceLock<Vec<Mesh>>,
}

impl Meshes {
    pub(super) fn as_given(&self) -> &[Mesh] {
        &self.given
    }

    pub(super) fn in_full(&self) -> &[Mesh] {
        if self.sparse_count == 0 { &self.given } else { self.full.get_or_init(|| fill_morphs(self.given.clone())) }
    }

    pub(super) fn insert(&mut self, index: usize, mesh: Mesh) {
        self.sparse_count += usize::from(is_sparse(&mesh));
        self.full.take();
        self.given.insert(index, mesh);
    }

    pub(super) fn remove(&mut self, index: usize) -> Mesh {
        self.sparse_count -= usize::from(is_sparse(&self.given[index]));
        self.full.take();
        self.given.remove(index)
    }
}

fn is_sparse(mesh: &Mesh) -> bool {
    mesh.morphs.iter().any(|morph| morph.vertices.is_some())
}

/// Morphs that shared their lists still do.
fn fill_morphs(mut meshes: Vec<Mesh>) -> Vec<Mesh> {
    let mut filled = HashMap::new();
    for mesh in &mut meshes {
        let count = mesh.positions.len();
        for morph in &mut mesh.morphs {
            let Some(vertices) = &morph.vertices else { continue };
            let lists = (vertices.as_ptr(), morph.positions.as_ptr(), morph.normals.as_ptr(), count);
            let full = filled.entry(lists).or_insert_with(|| morph.to_full(count));
            *morph = Morph { channel: morph.channel, ..full.clone() };
        }
    }
    meshes
}
