use std::sync::Arc;

use bunraku_math::glam::Vec3;

use crate::Error;
use crate::error::check_count;

/// Offsets that a float channel adds to a mesh, before skinning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "blend shape")]
pub struct Morph {
    /// The skeleton's channel that weighs the offsets.
    pub channel: usize,
    /// An offset for each vertex, or for each of a sparse morph's [`vertices`](Self::vertices); or none.
    pub positions: Arc<[Vec3]>,
    /// The same for the normals.
    pub normals: Arc<[Vec3]>,
    /// If the morph is sparse, the only vertices that it has offsets for, in rising order. No morph in
    /// [`Model::meshes`](crate::Model::meshes) is.
    pub vertices: Option<Arc<[u32]>>,
}

impl Morph {
    /// Returns a morph that leaves the normals as they are.
    pub fn new(channel: usize, positions: impl Into<Arc<[Vec3]>>) -> Self {
        Self { channel, positions: positions.into(), normals: Arc::default(), vertices: None }
    }

    /// Returns a morph that moves these vertices alone, which must be in rising order.
    pub fn sparse(channel: usize, offsets: impl IntoIterator<Item = (u32, Vec3)>) -> Self {
        let (vertices, positions): (Vec<u32>, Vec<Vec3>) = offsets.into_iter().unzip();
        Self { vertices: Some(vertices.into()), ..Self::new(channel, positions) }
    }

    /// Returns the morph with an offset for each of a mesh's vertices.
    #[doc(hidden)]
    #[must_use]
    pub fn to_full(&self, vertex_count: usize) -> Self {
        if self.vertices.is_none() {
            return self.clone();
        }
        let spread = |offsets: &[Vec3]| {
            let mut full = vec![Vec3::ZERO; vertex_count];
            self.add_offsets(&mut full, offsets, 1.0);
            Arc::from(full)
        };
        let normals = if self.normals.is_empty() { Arc::default() } else { spread(&self.normals) };
        Self { normals, ..Self::new(self.channel, spread(&self.positions)) }
    }

    /// Adds one of the morph's two lists to the mesh's.
    pub(super) fn add_offsets(&self, values: &mut [Vec3], offsets: &[Vec3], weight: f32) {
        let Some(vertices) = &self.vertices else {
            for (value, offset) in values.iter_mut().zip(offsets) {
                *value += *offset * weight;
            }
            return;
        };
        for (&vertex, offset) in vertices.iter().zip(offsets) {
            if let Some(value) = values.get_mut(vertex as usize) {
                *value += *offset * weight;
            }
        }
    }

    pub(super) fn check_shape(&self, vertex_count: usize, channel_count: usize) -> Result<(), Error> {
        let expected = self.vertices.as_ref().map_or(vertex_count, |vertices| vertices.len());
        for (what, list) in [("morph positions", &self.positions), ("morph normals", &self.normals)] {
            if !list.is_empty() {
                check_count(what, expected, list.len())?;
            }
        }
        if self.channel < channel_count { Ok(()) } else { Err(Error::NoSuchChannel(self.channel)) }
    }

    pub(super) fn check_vertices(&self, vertex_count: usize) -> Result<(), Error> {
        let vertices = self.vertices.as_deref().unwrap_or_default();
        if vertices.is_sorted_by(|a, b| a < b) && vertices.last().is_none_or(|&last| (last as usize) < vertex_count) {
            return Ok(());
        }
        Err(Error::Invalid("a sparse morph must name vertices of its mesh, in rising order"))
    }
}
