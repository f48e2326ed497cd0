//! The normals, tangents, texture coordinates and colours at the corners of a mesh's faces.

use bunraku_anim::glam::{Vec2, Vec3, Vec4};

use super::vector;
use crate::exchange::surface::Extra;
use crate::warning::Warnings;

/// A mesh's vertex attributes, and which of the optional ones have a value at every corner.
pub(super) struct Attributes<'a> {
    mesh: &'a ufbx::Mesh,
    pub(super) has_normals: bool,
    has_tangents: bool,
    has_colors: bool,
}

impl<'a> Attributes<'a> {
    /// Leaves out, with a warning, each attribute that some corners lack. Texture coordinates are kept, because
    /// exporters give none to faces that were never unwrapped, and the other faces still need theirs.
    pub(super) fn check(mesh: &'a ufbx::Mesh, name: &str, warnings: &mut Warnings) -> Self {
        let mut is_complete = |what: &str, indices: &[u32], count: usize, outcome: &str| {
            let is_complete = covers_faces(mesh, indices, count);
            if count > 0 && !is_complete {
                let cause = format_args!("there are too few {what} for the corners of its faces, so {outcome}");
                warnings.add_at(format_args!("mesh {name:?}"), cause);
            }
            count > 0 && is_complete
        };
        for set in mesh.uv_sets.iter().take(2) {
            let uvs = &set.vertex_uv;
            is_complete("texture coordinates", &uvs.indices, uvs.values.len(), "zeros were put for the missing ones");
        }
        let left_out = "they were left out";
        let (normals, colors) = (&mesh.vertex_normal, &mesh.vertex_color);
        let (tangents, binormals) = (&mesh.vertex_tangent, &mesh.vertex_bitangent);
        Self {
            mesh,
            has_normals: is_complete("normals", &normals.indices, normals.values.len(), left_out),
            has_tangents: is_complete("tangents", &tangents.indices, tangents.values.len(), left_out)
                && is_complete("binormals", &binormals.indices, binormals.values.len(), "the tangents were left out"),
            has_colors: is_complete("vertex colours", &colors.indices, colors.values.len(), left_out),
        }
    }

    pub(super) fn has_extras(&self) -> bool {
        self.mesh.uv_sets.len() > 1 || self.has_tangents || self.has_colors
    }

    pub(super) fn normal(&self, corner: u32) -> Option<Vec3> {
        if self.has_normals { direction(&self.mesh.vertex_normal, corner) } else { None }
    }

    pub(super) fn uv(&self, corner: u32) -> Vec2 {
        uv(&self.mesh.vertex_uv, corner)
    }

    pub(super) fn extra(&self, corner: u32) -> Extra {
        Extra {
            second_uv: self.mesh.uv_sets.get(1).map(|set| uv(&set.vertex_uv, corner)),
            tangent: if self.has_tangents { self.tangent(corner) } else { None },
            color: if self.has_colors { self.color(corner) } else { None },
        }
    }

    /// The fourth number is the handedness, as in glTF.
    fn tangent(&self, corner: u32) -> Option<Vec4> {
        let normal = self.normal(corner)?;
        let tangent = direction(&self.mesh.vertex_tangent, corner)?;
        let binormal = direction(&self.mesh.vertex_bitangent, corner)?;
        Some(tangent.extend(normal.cross(tangent).dot(binormal).signum()))
    }

    fn color(&self, corner: u32) -> Option<Vec4> {
        let colors = &self.mesh.vertex_color;
        let ufbx::Vec4 { x, y, z, w } = look_up(&colors.values, &colors.indices, corner)?;
        Some(Vec4::new(x as f32, y as f32, z as f32, w as f32))
    }
}

/// Returns whether every corner of every polygon has an index below `count`. Points and lines are not read.
fn covers_faces(mesh: &ufbx::Mesh, indices: &[u32], count: usize) -> bool {
    mesh.faces.iter().filter(|face| face.num_indices >= 3).all(|face| {
        let start = face.index_begin as usize;
        let corners = indices.get(start..start + face.num_indices as usize);
        corners.is_some_and(|corners| corners.iter().all(|&index| (index as usize) < count))
    })
}

/// The binding's own indexing would panic on an index that is out of range.
fn look_up<T: Copy>(values: &[T], indices: &[u32], corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}

fn direction(list: &ufbx::VertexVec3, corner: u32) -> Option<Vec3> {
    look_up(&list.values, &list.indices, corner).map(vector)
}

/// FBX has the origin at the image's bottom left corner.
fn uv(list: &ufbx::VertexVec2, corner: u32) -> Vec2 {
    let uv = look_up(&list.values, &list.indices, corner).map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
    uv.filter(|uv| uv.is_finite()).unwrap_or_default()
}
