//! A node's mesh, with its materials, skin and blend shapes.

use bunraku_anim::glam::{DAffine3, Mat3, Mat4, Vec3};

use super::attributes::Attributes;
use super::material::Materials;
use super::nodes::Nodes;
use super::{normals, place, vector};
use crate::Error;
use crate::exchange::surface::{Corner, Extras, MeshBudget, Surface, Triangle};
use crate::warning::Warnings;

pub(super) fn surface(
    node: &ufbx::Node,
    nodes: &Nodes<'_>,
    materials: &mut Materials,
    budget: &mut MeshBudget,
    warnings: &mut Warnings,
) -> Result<Option<Surface>, Error> {
    let (Some(mesh), Some(bone)) = (&node.mesh, nodes.bone(node.element.typed_id)) else { return Ok(None) };
    // A compressed file can hold very many triangles in few bytes.
    budget.spend::<Triangle>(mesh.num_triangles + mesh.num_point_faces + mesh.num_line_faces)?;
    let name: &str = if mesh.element.name.is_empty() { &node.element.name } else { &mesh.element.name };
    let attributes = Attributes::check(mesh, name, warnings);
    let mut extras = Extras::default();
    let mut surface = Surface {
        name: name.to_owned(),
        bone,
        points: mesh.vertices.iter().copied().map(vector).collect(),
        triangles: triangles(mesh, &attributes, &mut extras)
            .ok_or_else(|| Error::invalid("a face names a vertex that the mesh does not have"))?,
        has_normals: attributes.has_normals,
        has_uvs: mesh.vertex_uv.exists,
        extras,
        materials: node.materials.iter().map(|material| materials.material_for(material, mesh, warnings)).collect(),
        ..Surface::default()
    };
    for (channel, blend) in nodes.morphs_on(bone) {
        let offsets = blend.keyframes.last().map(offsets).unwrap_or_default();
        budget.spend::<(u32, Vec3)>(offsets.len())?;
        surface.morphs.push((channel, offsets));
    }
    surface.hidden = nodes.is_hidden(node);
    if nodes.has_mirrored_geometry(node) {
        surface.flip_winding();
    }
    if let Some(skin) = mesh.skin_deformers.first() {
        add_skin(&mut surface, skin, node, nodes, budget, warnings)?;
    }
    Ok(Some(surface))
}

fn add_skin(
    surface: &mut Surface,
    skin: &ufbx::SkinDeformer,
    node: &ufbx::Node,
    nodes: &Nodes<'_>,
    budget: &mut MeshBudget,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    let mut warn = |cause: &str| warnings.add_at(place("node", &node.element), cause);
    if skin.skinning_method == ufbx::SkinningMethod::DualQuaternion || skin.num_dq_weights > 0 {
        warn("dual-quaternion skinning was read as linear");
    }
    let world_to_mesh = Mat3::from_mat4(matrix(&node.geometry_to_world)).try_inverse().unwrap_or(Mat3::ZERO);
    let mut poses = Vec::new();
    for cluster in &skin.clusters {
        let Some(bone) = cluster.bone_node.as_ref().and_then(|node| nodes.bone(node.element.typed_id)) else {
            warn("skin weights that have no bone were left out");
            continue;
        };
        budget.spend::<(u32, f32)>(cluster.weights.len())?;
        let weights = cluster.vertices.iter().zip(&cluster.weights).map(|(&point, &weight)| (point, weight as f32));
        surface.add_joint(bone, matrix(&cluster.geometry_to_bone), weights);
        poses.push(world_to_mesh * Mat3::from_mat4(matrix(&cluster.geometry_to_world)));
    }
    if normals::unpose(surface, &poses) {
        warn("the normals were stored for the posed mesh, and were taken back to the bind pose");
    }
    Ok(())
}

/// Returns `None` if an index is out of range. The binding's own indexing would panic.
fn triangles(mesh: &ufbx::Mesh, attributes: &Attributes, extras: &mut Extras) -> Option<Vec<Triangle>> {
    let has_extras = attributes.has_extras();
    let mut corner = |index: u32| {
        let point =
            *mesh.vertex_indices.get(index as usize).filter(|&&point| (point as usize) < mesh.vertices.len())?;
        let extra = if has_extras { extras.add(attributes.extra(index)) } else { 0 };
        Some(Corner { point, normal: attributes.normal(index).unwrap_or_default(), uv: attributes.uv(index), extra })
    };
    let (mut triangles, mut indices) = (Vec::new(), Vec::new());
    for (index, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        if face.index_begin as usize + face.num_indices as usize > mesh.num_indices {
            return None;
        }
        indices.resize(face.num_indices as usize * 3, 0);
        let count = ufbx::triangulate_face(&mut indices, mesh, face) as usize;
        let material = mesh.face_material.get(index).copied().unwrap_or(0);
        for &[first, second, third] in indices.as_chunks().0.iter().take(count) {
            triangles.push(Triangle { corners: [corner(first)?, corner(second)?, corner(third)?], material });
        }
    }
    Some(triangles)
}

/// Returns the offsets at a weight of 1.
fn offsets(keyframe: &ufbx::BlendKeyframe) -> Vec<(u32, Vec3)> {
    let shape = &keyframe.shape;
    let full_weight = if keyframe.target_weight > 0.0 { keyframe.target_weight } else { 1.0 };
    let offset = |(index, (&point, &offset)): (usize, (&u32, &ufbx::Vec3))| {
        let weight = shape.offset_weights.get(index).unwrap_or(&1.0) / full_weight;
        (point, vector(offset) * weight as f32)
    };
    shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate().map(offset).collect()
}

fn matrix(matrix: &ufbx::Matrix) -> Mat4 {
    let &ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    DAffine3::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23]).as_affine3a().into()
}
