//! A mesh, with its normals, texture coordinates, material and skin weights.

use std::collections::{BTreeMap, BTreeSet};

use bunraku_anim::glam::{Mat4, Vec3};
use bunraku_anim::{Mesh, Skin};

use super::{write_array, write_list, write_matrix};
use crate::Error;
use crate::exchange::output::{Decimals, Output};
use crate::x::space::{Mirrors, color_from_linear, mirror_vector};

pub(super) fn write(
    output: &mut Output,
    mesh: &Mesh,
    name: &str,
    mirrors: &Mirrors,
    frame_names: &[String],
) -> Result<(), Error> {
    output.open(format_args!("Mesh {name} {{"));
    let first = mesh.influences.iter().find(|influence| influence.weight > 0.0).map(|first| first.joint as usize);
    let joint = mesh.skin.as_ref().zip(first).map(|(skin, joint)| (skin.joints()[joint], skin.inverse_binds()[joint]));
    // Mirroring in z turns faces inside out, unless the mesh is a mirror image already.
    let order = if mirrors.mesh(mesh.bone, joint) { [0, 1, 2] } else { [0, 2, 1] };
    write_vectors_and_faces(output, &mesh.positions, mesh, order)?;
    if !mesh.normals.is_empty() {
        output.open("MeshNormals {");
        write_vectors_and_faces(output, &mesh.normals, mesh, order)?;
        output.close();
    }
    // There is no place for a texture's transform but the coordinates themselves.
    let uvs: Vec<_> = match mesh.material.textures().next() {
        Some(texture) => mesh.uv_set(texture.uv_set).iter().map(|&uv| texture.transform.transform_point2(uv)).collect(),
        None => mesh.uvs.to_vec(),
    };
    if !uvs.is_empty() && uvs.iter().all(|uv| uv.is_finite()) {
        output.open("MeshTextureCoords {");
        write_list(output, uvs.iter().map(|uv| format!("{};", Decimals(&uv.to_array(), ';'))))?;
        output.close();
    }
    write_material(output, mesh)?;
    if let Some(skin) = &mesh.skin {
        write_skin(output, mesh, skin, frame_names)?;
    }
    output.close();
    Ok(())
}

fn write_vectors_and_faces(output: &mut Output, vectors: &[Vec3], mesh: &Mesh, order: [usize; 3]) -> Result<(), Error> {
    write_list(output, vectors.iter().map(|&vector| format!("{};", Decimals(&mirror_vector(vector).to_array(), ';'))))?;
    let faces = mesh.triangles.iter().map(|triangle| order.map(|corner| triangle[corner]));
    write_list(output, faces.map(|[first, second, third]| format!("3;{first},{second},{third};")))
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
    let [red, green, blue] = if mesh.material.emissive_texture.is_some() { [0.0; 3] } else { mesh.material.emissive };
    output.line(format_args!("{};;", Decimals(&color_from_linear([red, green, blue, 1.0])[..3], ';')));
    let path = mesh.material.base_color_texture.as_ref().and_then(|texture| texture.image.path());
    if let Some(path) = path.filter(|path| !path.contains(|letter: char| letter == '"' || letter.is_control())) {
        output.line(format_args!("TextureFilename {{ \"{path}\"; }}"));
    }
    output.close();
    output.close();
    Ok(())
}

fn write_skin(output: &mut Output, mesh: &Mesh, skin: &Skin, frame_names: &[String]) -> Result<(), Error> {
    // Players collapse a vertex that no joint moves, so it gets one more joint: the mesh's own bone.
    let own_joint = skin.joints().len();
    let by_vertex: Vec<_> = (0..mesh.positions.len()).map(|vertex| vertex_weights(mesh, vertex, own_joint)).collect();
    let mut by_joint: BTreeMap<usize, Vec<(usize, f32)>> = BTreeMap::new();
    for (vertex, weights) in by_vertex.iter().enumerate() {
        for &(joint, weight) in weights {
            by_joint.entry(joint).or_default().push((vertex, weight));
        }
    }
    let joints_on_face = |triangle: &[u32; 3]| {
        let joints = triangle.iter().flat_map(|&vertex| &by_vertex[vertex as usize]).map(|&(joint, _)| joint);
        joints.collect::<BTreeSet<usize>>().len()
    };

    output.open("XSkinMeshHeader {");
    output.line(format_args!("{};", by_vertex.iter().map(Vec::len).max().unwrap_or(0)));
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
fn vertex_weights(mesh: &Mesh, vertex: usize, own_joint: usize) -> Vec<(usize, f32)> {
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
