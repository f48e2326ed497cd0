//! Meshes that the file does not have yet. Those on one bone with one skin become the primitives of one mesh.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bunraku_anim::glam::{Vec3, Vec4};
use bunraku_anim::{Mesh, Morph, Skeleton, Skin};
use serde_json::{Value, json};

use super::materials::MaterialWriter;
use super::nodes;
use super::output::{Output, accessor, bounded_accessor, float_bytes, named, vertex_view};
use super::skins::{self, Joints};
use crate::Error;
use crate::gltf::accessor::Component;
use crate::gltf::extensions::VISIBILITY;
use crate::gltf::json::{Fields, from_float, push, set_list};
use crate::warning::Warnings;

fn index_view() -> Value {
    const ELEMENT_ARRAY_BUFFER: u32 = 34963;
    json!({ "target": ELEMENT_ARRAY_BUFFER })
}

pub(super) fn add(
    output: &mut Output,
    skeleton: &Skeleton,
    meshes: &[Mesh],
    may_join_roots: bool,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    let mut by_bone: BTreeMap<usize, Vec<&Mesh>> = BTreeMap::new();
    for mesh in meshes {
        if mesh.triangles.is_empty() {
            warnings.add(format_args!("the mesh {:?} has no triangles, and is left out", mesh.name));
        } else {
            by_bone.entry(mesh.bone).or_default().push(mesh);
        }
    }
    let mut roots: Vec<usize> = (0..skeleton.bones().len()).collect();
    for bone in skeleton.parents_first() {
        roots[bone] = skeleton.bones()[bone].parent.map_or(bone, |parent| roots[parent]);
    }

    let mut writer = MeshWriter { output, skeleton, lists: HashMap::new(), materials: MaterialWriter::default() };
    let mut spans_roots = false;
    for group in by_bone
        .values()
        .flat_map(|meshes| meshes.chunk_by(|one, next| (skin(one), one.hidden) == (skin(next), next.hidden)))
    {
        let joints = skin(group[0]).map(|skin| Joints::new(skin, group)).transpose()?;
        if let Some(joints) = &joints {
            spans_roots |= joints.bones().map(|bone| roots[bone]).collect::<BTreeSet<_>>().len() > 1;
        }
        writer.add_group(group, joints.as_ref(), warnings);
    }
    if spans_roots && may_join_roots {
        nodes::join_roots(output);
    }
    Ok(())
}

fn skin(mesh: &Mesh) -> Option<&Skin> {
    mesh.skin.as_ref().filter(|_| !mesh.influences.is_empty())
}

fn flatten(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(|vector| vector.to_array()).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Offsets,
    Directions,
    Coordinates,
    Tangents,
    Colors,
    Indices,
}

struct MeshWriter<'a> {
    output: &'a mut Output,
    skeleton: &'a Skeleton,
    /// The accessor of each list, by its address, so that what meshes share is written once.
    lists: HashMap<(Role, usize), usize>,
    materials: MaterialWriter,
}

impl MeshWriter<'_> {
    fn add_group(&mut self, group: &[&Mesh], joints: Option<&Joints>, warnings: &mut Warnings) {
        let (bone, name) = (group[0].bone, &group[0].name);
        // A node holds one mesh.
        let is_taken = self.output.json["nodes"][bone].field("mesh").is_some();
        let node = if group[0].hidden {
            // Hiding the bone would hide all below it too.
            let mut node = named(name);
            self.output.add_extension(&mut node, VISIBILITY, json!({ "visible": false }));
            let node = self.output.add_node(node);
            push(&mut self.output.json["nodes"][bone], "children", node);
            node
        } else if is_taken {
            self.output.add_child(bone, name)
        } else {
            bone
        };
        let channels: BTreeSet<usize> = group.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.channel).collect();

        let mut json = named(name);
        for mesh in group {
            let mut primitive = self.primitive(mesh);
            primitive["material"] = self.materials.add(self.output, mesh, warnings).into();
            if let Some(joints) = joints {
                skins::add_influences(self.output, mesh, joints, &mut primitive["attributes"], warnings);
            }
            set_list(&mut primitive, "targets", channels.iter().map(|&channel| self.target(mesh, channel)).collect());
            push(&mut json, "primitives", primitive);
        }
        if !channels.is_empty() {
            let channels = || channels.iter().map(|&channel| &self.skeleton.channels()[channel]);
            json["weights"] = channels().map(|channel| from_float(channel.rest)).collect();
            json["extras"]["targetNames"] = channels().map(|channel| channel.name.as_str()).collect();
        }
        self.output.json["nodes"][node]["mesh"] = push(&mut self.output.json, "meshes", json).into();
        self.output.weights[node] = channels.into_iter().collect();
        if let Some(joints) = joints {
            self.output.json["nodes"][node]["skin"] = joints.add_skin(self.output, self.skeleton).into();
        }
    }

    fn primitive(&mut self, mesh: &Mesh) -> Value {
        let mut attributes = json!({ "POSITION": self.offsets(&mesh.positions) });
        if !mesh.normals.is_empty() {
            let unit = |normal: &Vec3| normal.normalize_or(Vec3::Y).to_array();
            let floats = || mesh.normals.iter().flat_map(unit).collect();
            attributes["NORMAL"] = self.floats(Role::Directions, &mesh.normals, 3, floats).into();
        }
        for (set, uvs) in (0..).map(|set| mesh.uv_set(set)).take_while(|uvs| !uvs.is_empty()).enumerate() {
            let floats = || uvs.iter().flat_map(|uv| uv.to_array()).collect();
            attributes[format!("TEXCOORD_{set}")] = self.floats(Role::Coordinates, uvs, 2, floats).into();
        }
        if !mesh.tangents.is_empty() {
            let unit = |tangent: &Vec4| tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum()).to_array();
            let floats = || mesh.tangents.iter().flat_map(unit).collect();
            attributes["TANGENT"] = self.floats(Role::Tangents, &mesh.tangents, 4, floats).into();
        }
        if !mesh.vertex_colors.is_empty() {
            let floats = || mesh.vertex_colors.iter().flat_map(|color| color.saturate().to_array()).collect();
            attributes["COLOR_0"] = self.floats(Role::Colors, &mesh.vertex_colors, 4, floats).into();
        }
        json!({ "attributes": attributes, "indices": self.indices(mesh) })
    }

    /// Every primitive has every target of its mesh, with zeros where it does not move.
    fn target(&mut self, mesh: &Mesh, channel: usize) -> Value {
        let mut target = json!({});
        let positions = self.summed_offsets(mesh, channel, |morph| &morph.positions);
        target["POSITION"] = positions.unwrap_or_else(|| self.zeros(mesh.positions.len())).into();
        if !mesh.normals.is_empty()
            && let Some(normals) = self.summed_offsets(mesh, channel, |morph| &morph.normals)
        {
            target["NORMAL"] = normals.into();
        }
        target
    }

    fn summed_offsets(&mut self, mesh: &Mesh, channel: usize, list: fn(&Morph) -> &[Vec3]) -> Option<usize> {
        let count = mesh.positions.len();
        let morphs: Vec<&Morph> =
            mesh.morphs.iter().filter(|morph| morph.channel == channel && !list(morph).is_empty()).collect();
        match (&morphs[..], &morphs.first()?.vertices) {
            ([morph], None) => Some(self.offsets(list(morph))),
            // With its index, a sparse offset takes a third more room.
            ([morph], Some(vertices)) if 4 * vertices.len() < 3 * count => {
                Some(self.sparse(count, vertices, list(morph)))
            }
            _ => {
                let mut sums = vec![Vec3::ZERO; count];
                for morph in morphs {
                    for (sum, offset) in sums.iter_mut().zip(list(&morph.to_full(count))) {
                        *sum += *offset;
                    }
                }
                let floats = flatten(&sums);
                Some(self.output.add_accessor(bounded_accessor(&floats, 3), &float_bytes(&floats), vertex_view()))
            }
        }
    }

    fn sparse(&mut self, count: usize, vertices: &[u32], offsets: &[Vec3]) -> usize {
        let floats = flatten(offsets);
        let indices: Vec<u8> = vertices.iter().flat_map(|vertex| vertex.to_le_bytes()).collect();
        // The bounds count the zeros too.
        let mut accessor = bounded_accessor(&[&floats[..], &[0.0; 3]].concat(), 3);
        accessor["count"] = count.into();
        accessor["sparse"] = json!({
            "count": vertices.len(),
            "indices": { "bufferView": self.output.add_view(&indices, json!({})), "componentType": Component::U32 as usize },
            "values": { "bufferView": self.output.add_view(&float_bytes(&floats), json!({})) },
        });
        push(&mut self.output.json, "accessors", accessor)
    }

    /// An accessor without a view holds zeros.
    fn zeros(&mut self, vertices: usize) -> usize {
        let mut zeros = bounded_accessor(&[0.0; 3], 3);
        zeros["count"] = vertices.into();
        push(&mut self.output.json, "accessors", zeros)
    }

    fn offsets(&mut self, list: &[Vec3]) -> usize {
        self.floats(Role::Offsets, list, 3, || flatten(list))
    }

    fn floats<T>(&mut self, role: Role, list: &[T], width: usize, floats: impl FnOnce() -> Vec<f32>) -> usize {
        *self.lists.entry((role, list.as_ptr().addr())).or_insert_with(|| {
            let floats = floats();
            let accessor = match role {
                Role::Offsets => bounded_accessor(&floats, width),
                _ => accessor(Component::F32, floats.len(), width),
            };
            self.output.add_accessor(accessor, &float_bytes(&floats), vertex_view())
        })
    }

    fn indices(&mut self, mesh: &Mesh) -> usize {
        let indices = mesh.triangles.as_flattened();
        *self.lists.entry((Role::Indices, indices.as_ptr().addr())).or_insert_with(|| {
            // The greatest value of the type is reserved.
            let is_short = indices.iter().all(|&index| index < u16::MAX.into());
            let component = if is_short { Component::U16 } else { Component::U32 };
            let bytes: Vec<u8> =
                indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(component.size())).collect();
            self.output.add_accessor(accessor(component, indices.len(), 1), &bytes, index_view())
        })
    }
}
