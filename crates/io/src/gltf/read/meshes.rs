//! Each primitive of each node's mesh becomes a [`Mesh`]. Nodes that share a mesh share its lists.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use bunraku_anim::glam::Mat4;
use bunraku_anim::{Mesh, Model, Morph, Skin};
use serde_json::Value;

use super::materials::MaterialReader;
use super::primitive::PrimitiveReader;
use super::{Budget, Rig};
use crate::gltf::accessor::Accessor;
use crate::gltf::asset::Asset;
use crate::gltf::extensions::{INSTANCING, VISIBILITY};
use crate::gltf::json::{Fields, Place};
use crate::warning::Warnings;
use crate::{Error, ErrorKind, ReadOptions};

/// Shared lists take no room, but each use takes time to check and to draw. Counting every use, meshes may come to
/// this many times the limit on their size.
const REUSE_FACTOR: usize = 4;

/// Returns which primitive of its node's mesh each of the model's meshes is.
pub(super) fn read(
    asset: &Asset,
    rig: &Rig,
    unknown_extensions: HashSet<&str>,
    materials: MaterialReader,
    options: &ReadOptions,
    model: &mut Model,
    warnings: &mut Warnings,
) -> Result<Vec<usize>, Error> {
    let budget = Budget::new("bytes of meshes", options.max_mesh_bytes);
    let mut reader = MeshReader {
        asset,
        primitives: PrimitiveReader::new(asset, unknown_extensions, budget),
        materials,
        meshes: HashMap::new(),
        skins: HashMap::new(),
    };
    let mut uses = Budget::new("bytes of mesh copies", options.max_mesh_bytes.saturating_mul(REUSE_FACTOR));
    let mut hidden = vec![false; rig.skeleton.bones().len()];
    for bone in rig.skeleton.parents_first() {
        hidden[bone] = asset.json["nodes"][bone]["extensions"][VISIBILITY]["visible"] == false
            || rig.skeleton.bones()[bone].parent.is_some_and(|parent| hidden[parent]);
    }
    let mut numbers = Vec::new();
    for (bone, node) in asset.json.list("nodes")?.iter().enumerate() {
        let place = Place("nodes", bone);
        if node["extensions"].field(INSTANCING).is_some() {
            warnings.add_at(place, format_args!("the mesh is read once, without the copies of {INSTANCING}"));
        }
        for (number, mut mesh) in reader.of_node(node, warnings).map_err(|error| error.at(place))? {
            if let Err(error) = uses.spend(list_bytes(&mesh), 1) {
                warnings.add_at(place, format_args!("meshes are left out from here on: {error}"));
                return Ok(numbers);
            }
            (mesh.bone, mesh.hidden) = (bone, hidden[bone]);
            for morph in mesh.morphs.iter_mut() {
                morph.channel = rig.weights[bone][morph.channel];
            }
            model.add_mesh(mesh).map_err(|error| Error::from(error).at(place))?;
            numbers.push(number);
        }
    }
    Ok(numbers)
}

fn list_bytes(mesh: &Mesh) -> usize {
    let morphs = mesh.morphs.iter().map(|morph| size_of_val(&*morph.positions) + size_of_val(&*morph.normals));
    let lists = [
        size_of_val(&*mesh.positions),
        size_of_val(&*mesh.normals),
        size_of_val(&*mesh.uvs) + size_of_val(&*mesh.second_uvs),
        size_of_val(&*mesh.tangents) + size_of_val(&*mesh.vertex_colors),
        size_of_val(&*mesh.triangles),
        size_of_val(&*mesh.influences),
        mesh.skin.as_ref().map_or(0, |skin| size_of_val(skin.joints())),
    ];
    morphs.chain(lists).fold(0, usize::saturating_add)
}

/// The number of a primitive, and what was read from it.
type Part = (usize, Mesh);

struct MeshReader<'a, 'b, 'c> {
    materials: MaterialReader<'b, 'c>,
    asset: &'a Asset,
    primitives: PrimitiveReader<'a>,
    meshes: HashMap<usize, Vec<Part>>,
    /// `None` for a skin that is compressed.
    skins: HashMap<usize, Option<Skin>>,
}

impl MeshReader<'_, '_, '_> {
    /// A morph's channel is still the index of its target.
    fn of_node(&mut self, node: &Value, warnings: &mut Warnings) -> Result<Vec<Part>, Error> {
        let Some(index) = node.whole("mesh")? else { return Ok(Vec::new()) };
        let mut skin = None;
        if let Some(skin_index) = node.whole("skin")? {
            skin = self.skin(skin_index, warnings)?;
            if skin.is_none() {
                return Ok(Vec::new());
            }
        }
        let mesh = self.asset.json.item(Place("meshes", index))?;
        let parts = match self.meshes.entry(index) {
            Entry::Occupied(parts) => parts.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(read_parts(&mut self.primitives, &mut self.materials, mesh, index, warnings)?)
            }
        };
        let name = mesh.text("name");
        let instance = |(number, part): &Part| {
            let own_bytes = size_of::<Mesh>() + name.len() + part.morphs.len() * size_of::<Morph>();
            // It is held here and in the model, whose list grows by doubling.
            self.primitives.budget.spend(own_bytes, 3)?;
            let mut mesh = part.clone();
            mesh.name = name.to_owned();
            mesh.skin = skin.clone().filter(|_| !mesh.influences.is_empty());
            if mesh.skin.is_none() {
                mesh.influences = Default::default();
            }
            Ok((*number, mesh))
        };
        parts.iter().map(instance).collect()
    }

    fn skin(&mut self, index: usize, warnings: &mut Warnings) -> Result<Option<Skin>, Error> {
        if let Some(skin) = self.skins.get(&index) {
            return Ok(skin.clone());
        }
        let place = Place("skins", index);
        let skin = match self.read_skin(self.asset.json.item(place)?) {
            Ok(skin) => Some(skin),
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                warnings.add(format_args!("skinned meshes are left out: {}", error.reason()));
                None
            }
            Err(error) => return Err(error.at(place)),
        };
        self.skins.insert(index, skin.clone());
        Ok(skin)
    }

    fn read_skin(&mut self, skin: &Value) -> Result<Skin, Error> {
        let joints = skin.wholes("joints")?;
        for &joint in &joints {
            self.asset.json.item(Place("nodes", joint))?;
        }
        let Some(index) = skin.whole("inverseBindMatrices")? else {
            self.primitives.budget.spend(joints.len(), size_of::<Mat4>())?;
            return Ok(Skin::new(joints.into_iter().map(|joint| (joint, Mat4::IDENTITY)))?);
        };
        let accessor = Accessor::new(self.asset, index, 16)?;
        let (matrices, needed) = (accessor.count(), joints.len());
        if matrices < needed {
            return Err(Error::invalid(format_args!("there are {matrices} inverse bind matrices for {needed} joints")));
        }
        self.primitives.budget.spend(matrices, size_of::<Mat4>())?;
        Ok(Skin::new(joints.into_iter().zip(accessor.floats()?.chunks_exact(16).map(Mat4::from_cols_slice)))?)
    }
}

fn read_parts(
    reader: &mut PrimitiveReader,
    materials: &mut MaterialReader,
    mesh: &Value,
    index: usize,
    warnings: &mut Warnings,
) -> Result<Vec<Part>, Error> {
    let mut parts = Vec::new();
    for (number, primitive) in mesh.list("primitives")?.iter().enumerate() {
        let place = format!("meshes[{index}].primitives[{number}]");
        match reader.read(primitive, warnings) {
            Ok(mut part) => {
                match materials.of(primitive, warnings) {
                    Ok(Some(material)) => (part.color, part.material) = material,
                    Ok(None) => {}
                    Err(error) => warnings.add_at(place, format_args!("the material is ignored: {error}")),
                }
                parts.push((number, part));
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                warnings.add(format_args!("some meshes are left out: {}", error.reason()));
            }
            Err(error) => return Err(error.at(place)),
        }
    }
    Ok(parts)
}
