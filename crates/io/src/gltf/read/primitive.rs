//! The vertices and triangles of one primitive.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bunraku_anim::glam::{Vec2, Vec3};
use bunraku_anim::{Influence, Mesh, Morph};
use serde_json::Value;

use super::Budget;
use crate::Error;
use crate::gltf::accessor::Accessor;
use crate::gltf::asset::Asset;
use crate::gltf::extensions::{self, DRACO};
use crate::gltf::json::{Fields, Place, missing};
use crate::warning::Warnings;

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
    /// By accessor, mode and number of vertices.
    triangles: Cache<(Option<usize>, usize, usize), [u32; 3]>,
    /// By the accessors of each set's joints and weights, and the number of vertices.
    influences: Cache<(Vec<[usize; 2]>, usize), Influence>,
}

impl<'a> PrimitiveReader<'a> {
    pub(super) fn new(asset: &'a Asset, unknown_extensions: HashSet<&'a str>, budget: Budget) -> Self {
        let (vectors, uvs, triangles, influences) = Default::default();
        Self { asset, unknown_extensions, budget, vectors, uvs, triangles, influences }
    }

    /// An error of the kind `Unsupported` concerns this primitive alone. A morph's channel is its target's index.
    pub(super) fn read(&mut self, primitive: &Value, place: &str, warnings: &mut Warnings) -> Result<Mesh, Error> {
        let attributes = &primitive["attributes"];
        let mode = primitive.whole("mode")?.unwrap_or(TRIANGLES);
        self.check_readable(primitive, mode)?;
        let positions = self.vectors(attributes, "POSITION", warnings)?;
        let triangles = self.triangles(primitive.whole("indices")?, mode, positions.len(), warnings)?;

        let count = positions.len();
        let mut mesh = Mesh::new(0, positions, triangles);
        mesh.normals = one_each(self.vectors(attributes, "NORMAL", warnings)?, "NORMAL", count)?;
        mesh.uvs = one_each(self.uvs(attributes, warnings)?, "TEXCOORD_0", count)?;
        mesh.influences = self.influences(attributes, count)?;
        for (index, target) in primitive.list("targets")?.iter().enumerate() {
            let offsets = one_each(self.vectors(target, "POSITION", warnings)?, "a target's POSITION", count)?;
            let mut morph = Morph::new(index, offsets);
            morph.normals = one_each(self.vectors(target, "NORMAL", warnings)?, "a target's NORMAL", count)?;
            mesh.morphs.push(morph);
        }
        match self.color(primitive) {
            Ok(color) => mesh.color = color.unwrap_or(mesh.color),
            Err(error) => warnings.add_at(place, format_args!("the material is ignored: {error}")),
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
        let positions = primitive["attributes"].whole("POSITION")?;
        let positions = positions.ok_or_else(|| Error::unsupported("they have no positions"))?;
        let has_plain_data = self.asset.json.item(Place("accessors", positions))?.field("bufferView").is_some();
        if extensions::names(primitive).any(|name| name == DRACO) && !has_plain_data {
            return Err(Error::unsupported(format_args!("the data is compressed with {DRACO}")));
        }
        Ok(())
    }

    fn accessor(&mut self, index: usize, width: usize) -> Result<Accessor<'a>, Error> {
        let accessor = Accessor::new(self.asset, index, width)?;
        let spent = self.budget.spend(accessor.count(), width * size_of::<f32>());
        spent.map(|()| accessor).map_err(|error| error.at(Place("accessors", index)))
    }

    /// Exporters often leave NaN in the normals and texture coordinates of collapsed triangles, where it is harmless.
    fn floats(&mut self, index: usize, width: usize, vital: bool, warnings: &mut Warnings) -> Result<Vec<f32>, Error> {
        let mut numbers = self.accessor(index, width)?.floats()?;
        if let Some(first) = numbers.iter().position(|number| !number.is_finite()) {
            let place = Place("accessors", index);
            if vital {
                return Err(Error::invalid(format_args!("position {} is not finite", first / width)).at(place));
            }
            warnings.add_at(place, "numbers that are not finite are read as 0");
            numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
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

    fn uvs(&mut self, attributes: &Value, warnings: &mut Warnings) -> Result<Arc<[Vec2]>, Error> {
        let Some(index) = attributes.whole("TEXCOORD_0")? else { return Ok(Arc::default()) };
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
            None => self.budget.spend(vertices, size_of::<u32>()).map(|()| (0..vertices as u32).collect())?,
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
            let (joints, weights) = (self.accessor(joints, 4)?, self.accessor(weights, 4)?);
            check_count("JOINTS", joints.count(), vertices)?;
            check_count("WEIGHTS", weights.count(), vertices)?;
            lists.push((joints.indices()?, weights.floats()?));
        }
        let each = 4 * lists.len();
        let influence = |slot: usize| {
            let ((joints, weights), index) = (&lists[slot % each / 4], slot / each * 4 + slot % 4);
            // The joint of an unused slot may be anything.
            Influence { joint: if weights[index] == 0.0 { 0 } else { joints[index] }, weight: weights[index] }
        };
        let influences: Arc<[Influence]> = (0..vertices * each).map(influence).collect();
        self.influences.insert(key, influences.clone());
        Ok(influences)
    }

    fn color(&self, primitive: &Value) -> Result<Option<[f32; 4]>, Error> {
        let Some(index) = primitive.whole("material")? else { return Ok(None) };
        let material = self.asset.json.item(Place("materials", index))?;
        let diffuse = material["extensions"]["KHR_materials_pbrSpecularGlossiness"].floats("diffuseFactor")?;
        Ok(material["pbrMetallicRoughness"].floats("baseColorFactor")?.or(diffuse))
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
