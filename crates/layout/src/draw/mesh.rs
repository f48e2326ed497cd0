use std::ops::Range;

use crate::Rect;
use crate::convex::Corner;

/// A corner of a triangle: 20 bytes, in this order, without padding.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In pixels from the top left of the screen.
    pub position: [f32; 2],
    /// From (0, 0) at the top left of the texture to (1, 1).
    pub uv: [f32; 2],
    /// Red, green, blue and straight alpha, to be multiplied with the texture.
    pub color: [u8; 4],
}

/// How the triangles of one shape or glyph are coloured.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub color: [u8; 4],
    pub uv: Rect,
}

/// Vertices and the indices that refer to them, which are consecutive in a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extent {
    pub vertices: Range<u32>,
    pub indices: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Mesh {
    pub(super) fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    /// Drops the last part.
    pub(super) fn truncate(&mut self, last: &Extent) {
        self.vertices.truncate(last.vertices.start as usize);
        self.indices.truncate(last.indices.start as usize);
    }

    /// Returns the empty extent at the end.
    pub(super) fn end(&self) -> Extent {
        let (vertices, indices) = (self.vertices.len() as u32, self.indices.len() as u32);
        Extent { vertices: vertices..vertices, indices: indices..indices }
    }

    /// Returns what has been added since `start` was the end.
    pub(super) fn since(&self, start: Extent) -> Extent {
        let end = self.end();
        Extent { vertices: start.vertices.start..end.vertices.end, indices: start.indices.start..end.indices.end }
    }

    /// Adds a convex polygon as a fan.
    pub(super) fn push_polygon(&mut self, corners: &[Corner], brush: Brush) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|corner| Vertex {
            position: corner.position.as_vec2().to_array(),
            uv: brush.uv.at(corner.uv).to_array(),
            color: brush.color,
        }));
        for last in first + 2..self.vertices.len() as u32 {
            self.indices.extend_from_slice(&[first, last - 1, last]);
        }
    }

    #[inline(always)]
    pub(super) fn push_quad(&mut self, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&corners);
        self.indices.extend_from_slice(&[first, first + 1, first + 2, first, first + 2, first + 3]);
    }

    /// Adds a part of another mesh.
    pub(super) fn append(&mut self, other: &Self, part: &Extent) {
        let shift = (self.vertices.len() as u32).wrapping_sub(part.vertices.start);
        self.vertices.extend_from_slice(&other.vertices[wide(&part.vertices)]);
        self.indices.extend(other.indices[wide(&part.indices)].iter().map(|index| index.wrapping_add(shift)));
    }

    /// Writes a part of another mesh over one of the same lengths.
    #[inline]
    pub(super) fn overwrite(&mut self, place: &Extent, other: &Self, part: &Extent) {
        let shift = place.vertices.start.wrapping_sub(part.vertices.start);
        self.vertices[wide(&place.vertices)].copy_from_slice(&other.vertices[wide(&part.vertices)]);
        for (index, new) in self.indices[wide(&place.indices)].iter_mut().zip(&other.indices[wide(&part.indices)]) {
            *index = new.wrapping_add(shift);
        }
    }
}
