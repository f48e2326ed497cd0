//! The vertices and triangles of one primitive.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use bunraku_anim::glam::{Vec2, Vec3, Vec4};
use bunraku_anim::{Influence, Mesh, Morph};
use serde_json::Value;

use super::Budget;
use crate::gltf::accessor::{Accessor, Decoded};
use crate::gltf::asset::Asset;
use crate::gltf::extensions::{self, DRACO};
use crate::gltf::json::{Fields, Place, missing};
use crate::warning::Warnings;
use crate::{Error, ErrorKind};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

type Cache<K, T> = HashMap<K, Arc<[T]>>;

/// Reads each accessor once, however many primitives use it.
pub(super) struct PrimitiveReader<'a> {
    asset: &'a Asset,
    unknown_extensions: HashSet<&'a str>,
    pub(super) budget: Budget,
    /// By accessor, and whether it holds positions.
    vectors: Cache<(usize, bool), Vec3>,
    uvs: Cache<usize, Vec2>,
    vec4s: Cache<usize, Vec4>,
    /// By the accessors of positions and normals, and the number of vertices.
    sparse_morphs: HashMap<([Option<usize>; 2], usize), Morph>,
    /// By accessor, what the Draco data of the primitive that is being read holds.
    decoded: HashMap<usize, Decoded>,
    /// By accessor, mode and number of vertices.
    triangles: Cache<(Option<usize>, usize, usize), [u32; 3]>,
    /// By the accessors of each set's joints and weights, and the number of vertices.
    influences: Cache<(Vec<[usize; 2]>, usize), Influence>,
}

impl<'a> PrimitiveReader<'a> {
    pub(super) fn new(asset: &'a Asset, unknown_extensions: HashSet<&'a str>, budget: Budget) -> Self {
        let (vectors, uvs, vec4s, sparse_morphs, decoded, triangles, influences) = Default::default();
        Self { asset, unknown_extensions, budget, vectors, uvs, vec4s, sparse_morphs, decoded, triangles, influences }
    }

    /// An error of the kind `Unsupported` concerns this primitive alone. A morph's channel is its target's index.
    pub(super) fn read(&mut self, primitive: &Value, warnings: &mut Warnings) -> Result<Mesh, Error> {
        let attributes = &primitive["attributes"];
        let mode = primitive.whole("mode")?.unwrap_or(TRIANGLES);
        self.check_readable(primitive, mode)?;
        self.decompress(primitive)?;
        // Draco gives a strip as its triangles.
        let mode = if self.decoded.is_empty() { mode } else { TRIANGLES };
        let positions = self.vectors(attributes, "POSITION", warnings)?;
        let triangles = self.triangles(primitive.whole("indices")?, mode, positions.len(), warnings)?;

        let count = positions.len();
        let mut mesh = Mesh::new(0, positions, triangles);
        mesh.normals = one_each(self.vectors(attributes, "NORMAL", warnings)?, "NORMAL", count)?;
        mesh.uvs = one_each(self.uvs(attributes, "TEXCOORD_0", warnings)?, "TEXCOORD_0", count)?;
        mesh.influences = self.influences(attributes, count)?;
        mesh.second_uvs = optional(self.uvs(attributes, "TEXCOORD_1", warnings), "TEXCOORD_1", count, warnings)?;
        mesh.tangents = optional(self.vec4s(attributes, "TANGENT", warnings), "TANGENT", count, warnings)?;
        mesh.vertex_colors = optional(self.vec4s(attributes, "COLOR_0", warnings), "COLOR_0", count, warnings)?;
        for (index, target) in primitive.list("targets")?.iter().enumerate() {
            if let Some(morph) = self.sparse_morph(target, count)? {
                mesh.morphs.push(morph);
            } else {
                let offsets = one_each(self.vectors(target, "POSITION", warnings)?, "a target's POSITION", count)?;
                let mut morph = Morph::new(index, offsets);
                morph.normals = one_each(self.vectors(target, "NORMAL", warnings)?, "a target's NORMAL", count)?;
                mesh.morphs.push(morph);
            }
            mesh.morphs[index].channel = index;
        }
        Ok(mesh)
    }

    fn check_readable(&self, primitive: &Value, mode: usize) -> Result<(), Error> {
        match mode {
            ..TRIANGLES => return Err(Error::unsupported("they are points or lines")),
            TRIANGLES..=FAN => {}
            _ => return Err(Error::invalid(format_args!("{mode} is not a primitive's mode"))),
        }
        if let Some(name) = extensions::names(primitive).find(|name| self.unknown_extensions.contains(name)) {
            return Err(Error::unsupported(format_args!("they need the extension {name}")));
        }
        if primitive["attributes"].whole("POSITION")?.is_none() {
            return Err(Error::unsupported("they have no positions"));
        }
        Ok(())
    }

    /// Decodes a primitive's Draco data, unless the file has plain data beside it.
    fn decompress(&mut self, primitive: &Value) -> Result<(), Error> {
        let positions = Place("accessors", primitive["attributes"].required_whole("POSITION")?);
        let has_plain_data = self.asset.json.item(positions)?.field("bufferView").is_some();
        let old = std::mem::take(&mut self.decoded);
        if let Some(extension) = primitive["extensions"].field(DRACO).filter(|_| !has_plain_data) {
            for (name, list) in self.decode_draco(extension)? {
                self.budget.spend(list.bytes.len(), 1)?;
                let owner = if name == "indices" { primitive } else { &primitive["attributes"] };
                self.decoded.extend(owner.whole(&name)?.map(|accessor| (accessor, list)));
            }
        }
        // Primitives with different Draco data may name the same accessors.
        if !(old.is_empty() && self.decoded.is_empty()) {
            (self.vectors, self.uvs, self.vec4s, self.triangles, self.influences) = Default::default();
        }
        Ok(())
    }

    #[cfg(feature = "draco")]
    fn decode_draco(&self, extension: &Value) -> Result<Vec<(String, Decoded)>, Error> {
        let (bytes, _) = self.asset.view(extension.required_whole("bufferView")?)?;
        let room = self.budget.limit.saturating_sub(self.budget.spent);
        crate::gltf::draco::decode(extension, bytes, room).map_err(|error| extensions::undecodable(DRACO, error))
    }

    #[cfg(not(feature = "draco"))]
    fn decode_draco(&self, _: &Value) -> Result<Vec<(String, Decoded)>, Error> {
        Err(Error::unsupported(format_args!("the data is compressed with {DRACO}, and the `draco` feature is off")))
    }

    fn accessor(&mut self, index: usize, width: usize) -> Result<Accessor<'_>, Error> {
        let accessor = match self.decoded.get(&index) {
            Some(list) => Accessor::decoded(self.asset, index, width, list)?,
            None => Accessor::new(self.asset, index, width)?,
        };
        let place = Place("accessors", index);
        self.budget.spend(accessor.count(), width * size_of::<f32>()).map_err(|error| error.at(place))?;
        Ok(accessor)
    }

    /// Returns `None` unless the target is sparse and valid; reading it in full then names any fault. It counts against
    /// the limit at its full size, because a user may ask for it in that form.
    fn sparse_morph(&mut self, target: &Value, count: usize) -> Result<Option<Morph>, Error> {
        let key = ([target.whole("POSITION")?, target.whole("NORMAL")?], count);
        let ([Some(_), normals], _) = key else { return Ok(None) };
        if let Some(morph) = self.sparse_morphs.get(&key) {
            return Ok(Some(morph.clone()));
        }
        let mut offsets: BTreeMap<u32, [Vec3; 2]> = BTreeMap::new();
        for (slot, index) in key.0.into_iter().flatten().enumerate() {
            let accessor = Accessor::new(self.asset, index, 3)?;
            let Some(elements) = accessor.sparse_elements().filter(|_| accessor.count() == count) else {
                return Ok(None);
            };
            for (vertex, mut numbers) in elements {
                let offset = Vec3::from([(); 3].map(|()| numbers.next().unwrap_or_default()));
                if !((0.0..count as f64).contains(&vertex) && offset.is_finite()) {
                    return Ok(None);
                }
                offsets.entry(vertex as u32).or_default()[slot] = offset;
            }
        }
        self.budget.spend(count, size_of::<Vec3>() * key.0.iter().flatten().count())?;
        let mut morph = Morph::sparse(0, offsets.iter().map(|(&vertex, offset)| (vertex, offset[0])));
        if normals.is_some() {
            morph.normals = offsets.values().map(|offset| offset[1]).collect();
        }
        self.sparse_morphs.insert(key, morph.clone());
        Ok(Some(morph))
    }

    /// Reads tangents, or colours, which may come without alpha.
    fn vec4s(&mut self, attributes: &Value, name: &str, warnings: &mut Warnings) -> Result<Arc<[Vec4]>, Error> {
        let Some(index) = attributes.whole(name)? else { return Ok(Arc::default()) };
        if !self.vec4s.contains_key(&index) {
            let width = if self.asset.json["accessors"][index]["type"] == "VEC3" { 3 } else { 4 };
            let to_vec4 = |numbers: &[f32]| Vec3::from_slice(numbers).extend(numbers.get(3).copied().unwrap_or(1.0));
            let vec4s = self.floats(index, width, false, warnings)?.chunks_exact(width).map(to_vec4).collect();
            self.vec4s.insert(index, vec4s);
        }
        Ok(self.vec4s[&index].clone())
    }

    /// Exporters often leave NaN in the normals and texture coordinates of collapsed triangles, where it is harmless.
    fn floats(
        &mut self,
        index: usize,
        width: usize,
        is_position: bool,
        warnings: &mut Warnings,
    ) -> Result<Vec<f32>, Error> {
        let mut numbers = self.accessor(index, width)?.floats()?;
        if let Some(first) = numbers.iter().position(|number| !number.is_finite()) {
            let place = Place("accessors", index);
            if is_position {
                return Err(Error::invalid(format_args!("position {} is not finite", first / width)).at(place));
            }
            warnings.add_at(place, "numbers that are not finite are read as 0");
            for number in numbers.iter_mut().filter(|number| !number.is_finite()) {
                *number = 0.0;
            }
        }
        Ok(numbers)
    }

    fn vectors(&mut self, attributes: &Value, name: &str, warnings: &mut Warnings) -> Result<Arc<[Vec3]>, Error> {
        let Some(index) = attributes.whole(name)? else { return Ok(Arc::default()) };
        let key = (index, name == "POSITION");
        if !self.vectors.contains_key(&key) {
            let numbers = self.floats(index, 3, key.1, warnings)?;
            self.vectors.insert(key, numbers.chunks_exact(3).map(Vec3::from_slice).collect());
        }
        Ok(self.vectors[&key].clone())
    }

    fn uvs(&mut self, attributes: &Value, name: &str, warnings: &mut Warnings) -> Result<Arc<[Vec2]>, Error> {
        let Some(index) = attributes.whole(name)? else { return Ok(Arc::default()) };
        if !self.uvs.contains_key(&index) {
            let numbers = self.floats(index, 2, false, warnings)?;
            self.uvs.insert(index, numbers.chunks_exact(2).map(Vec2::from_slice).collect());
        }
        Ok(self.uvs[&index].clone())
    }

    fn triangles(
        &mut self,
        accessor: Option<usize>,
        mode: usize,
        vertices: usize,
        warnings: &mut Warnings,
    ) -> Result<Arc<[[u32; 3]]>, Error> {
        if let Some(triangles) = self.triangles.get(&(accessor, mode, vertices)) {
            return Ok(triangles.clone());
        }
        let indices = match accessor {
            Some(index) => self.accessor(index, 1)?.indices()?,
            None => {
                self.budget.spend(vertices, size_of::<u32>())?;
                (0..vertices as u32).collect()
            }
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices) {
            return Err(Error::invalid(format_args!("the index {index} is outside the {vertices} vertices")));
        }
        let triangles: Arc<[[u32; 3]]> = if mode == TRIANGLES {
            let (triangles, left_over) = indices.as_chunks();
            if !left_over.is_empty() {
                warnings.add("some meshes end with part of a triangle, which is ignored");
            }
            triangles.into()
        } else {
            self.budget.spend(indices.len(), 2 * size_of::<u32>())?;
            let triangle = |(number, run): (usize, &[u32])| match mode {
                STRIP if number % 2 == 0 => [run[0], run[1], run[2]],
                STRIP => [run[0], run[2], run[1]],
                _ => [run[1], run[2], indices[0]],
            };
            indices.windows(3).enumerate().map(triangle).collect()
        };
        self.triangles.insert((accessor, mode, vertices), triangles.clone());
        Ok(triangles)
    }

    fn influences(&mut self, attributes: &Value, vertices: usize) -> Result<Arc<[Influence]>, Error> {
        let mut sets = Vec::new();
        while let Some(joints) = attributes.whole(&format!("JOINTS_{}", sets.len()))? {
            let weights = format!("WEIGHTS_{}", sets.len());
            sets.push([joints, attributes.whole(&weights)?.ok_or_else(|| missing(&weights))?]);
        }
        let key = (sets, vertices);
        if let Some(influences) = self.influences.get(&key) {
            return Ok(influences.clone());
        }
        let mut lists = Vec::new();
        for &[joints, weights] in &key.0 {
            let (joints, weights) = (self.accessor(joints, 4)?.indices()?, self.accessor(weights, 4)?.floats()?);
            check_count("JOINTS", joints.len() / 4, vertices)?;
            check_count("WEIGHTS", weights.len() / 4, vertices)?;
            lists.push((joints, weights));
        }
        let per_vertex = 4 * lists.len();
        let influence = |slot: usize| {
            let (vertex, set) = (slot / per_vertex, slot % per_vertex / 4);
            let (joints, weights) = &lists[set];
            let index = 4 * vertex + slot % 4;
            // The joint of an unused slot may be anything.
            Influence { joint: if weights[index] == 0.0 { 0 } else { joints[index] }, weight: weights[index] }
        };
        let influences: Arc<[Influence]> = (0..vertices * per_vertex).map(influence).collect();
        self.influences.insert(key, influences.clone());
        Ok(influences)
    }
}

/// A mesh can do without a list that is damaged.
fn optional<T>(
    list: Result<Arc<[T]>, Error>,
    name: &str,
    vertices: usize,
    warnings: &mut Warnings,
) -> Result<Arc<[T]>, Error> {
    match list.and_then(|list| one_each(list, name, vertices)) {
        Err(error) if error.kind() != ErrorKind::TooLarge => {
            warnings.add(format_args!("a mesh's {name} is left out: {error}"));
            Ok(Arc::default())
        }
        result => result,
    }
}

fn one_each<T>(list: Arc<[T]>, name: &str, vertices: usize) -> Result<Arc<[T]>, Error> {
    if !list.is_empty() {
        check_count(name, list.len(), vertices)?;
    }
    Ok(list)
}

fn check_count(name: &str, count: usize, vertices: usize) -> Result<(), Error> {
    if count == vertices {
        return Ok(());
    }
    Err(Error::invalid(format_args!("{name} has {count} elements for {vertices} vertices")))
}
