//! A mesh, with its normals, texture coordinates, material and skin weights.

use std::collections::{BTreeMap, BTreeSet};

use bunraku_anim::glam::{Mat4, Vec3};
use bunraku_anim::{Mesh, Skin};

use super::{write_array, write_list, write_matrix};
use crate::Error;
use crate::exchange::output::{Decimals, Output};
use crate::x::space::{color_from_linear, mirror_vector};

pub(super) fn write(output: &mut Output, mesh: &Mesh, name: &str, frame_names: &[String]) -> Result<(), Error> {
    output.open(format_args!("Mesh {name} {{"));
    write_vectors_and_faces(output, &mesh.positions, mesh)?;
    if !mesh.normals.is_empty() {
        output.open("MeshNormals {");
        write_vectors_and_faces(output, &mesh.normals, mesh)?;
        output.close();
    }
    if !mesh.uvs.is_empty() {
        output.open("MeshTextureCoords {");
        write_list(output, mesh.uvs.iter().map(|uv| format!("{};", Decimals(&uv.to_array(), ';'))))?;
        output.close();
    }
    write_material(output, mesh)?;
    if let Some(skin) = &mesh.skin {
        write_skin(output, mesh, skin, frame_names)?;
    }
    output.close();
    Ok(())
}

/// Mirroring turns faces inside out, so their order is reversed.
fn write_vectors_and_faces(output: &mut Output, vectors: &[Vec3], mesh: &Mesh) -> Result<(), Error> {
    write_list(output, vectors.iter().map(|&vector| format!("{};", Decimals(&mirror_vector(vector).to_array(), ';'))))?;
    write_list(output, mesh.triangles.iter().map(|[first, second, third]| format!("3;{first},{third},{second};")))
}

fn write_material(output: &mut Output, mesh: &Mesh) -> Result<(), Error> {
    output.open("MeshMaterialList {");
    output.line("1;");
    write_list(output, mesh.triangles.iter().map(|_| 0))?;
    output.open("Material {");
    output.line(format_args!("{};;", Decimals(&color_from_linear(mesh.color), ';')));
    // The specular power, and the specular and emissive colours.
    output.line("1.0;");
    output.line("0.0;0.0;0.0;;");
    output.line("0.0;0.0;0.0;;");
    output.close();
    output.close();
    Ok(())
}

fn write_skin(output: &mut Output, mesh: &Mesh, skin: &Skin, frame_names: &[String]) -> Result<(), Error> {
    // Players collapse a vertex that no joint moves, so it gets one more joint: the mesh's own bone.
    let own_joint = skin.joints().len();
    let shares: Vec<_> = (0..mesh.positions.len()).map(|vertex| shares_of(mesh, vertex, own_joint)).collect();
    let mut by_joint: BTreeMap<usize, Vec<(usize, f32)>> = BTreeMap::new();
    for (vertex, shares) in shares.iter().enumerate() {
        shares.iter().for_each(|&(joint, weight)| by_joint.entry(joint).or_default().push((vertex, weight)));
    }
    let joints_on_face = |triangle: &[u32; 3]| {
        let joints = triangle.iter().flat_map(|&vertex| &shares[vertex as usize]).map(|&(joint, _)| joint);
        joints.collect::<BTreeSet<usize>>().len()
    };

    output.open("XSkinMeshHeader {");
    output.line(format_args!("{};", shares.iter().map(Vec::len).max().unwrap_or(0)));
    output.line(format_args!("{};", mesh.triangles.iter().map(joints_on_face).max().unwrap_or(0)));
    output.line(format_args!("{};", by_joint.len()));
    output.close();
    for (joint, weights) in by_joint {
        output.open("SkinWeights {");
        output.line(format_args!("\"{}\";", frame_names[skin.joints().get(joint).copied().unwrap_or(mesh.bone)]));
        write_list(output, weights.iter().map(|(vertex, _)| vertex))?;
        write_array(output, weights.iter().map(|(_, weight)| Decimals(std::slice::from_ref(weight), ',')));
        write_matrix(output, skin.inverse_binds().get(joint).copied().unwrap_or(Mat4::IDENTITY))?;
        output.close();
    }
    Ok(())
}

/// Returns the joints that move a vertex, each once, with weights that add up to one.
fn shares_of(mesh: &Mesh, vertex: usize, own_joint: usize) -> Vec<(usize, f32)> {
    let mut weights: BTreeMap<usize, f64> = BTreeMap::new();
    for influence in mesh.influences_on(vertex).iter().filter(|influence| influence.weight > 0.0) {
        *weights.entry(influence.joint as usize).or_default() += f64::from(influence.weight);
    }
    if weights.is_empty() {
        return vec![(own_joint, 1.0)];
    }
    let total: f64 = weights.values().sum();
    weights.into_iter().map(|(joint, weight)| (joint, (weight / total) as f32)).collect()
}
