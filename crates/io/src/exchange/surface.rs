//! From faces whose corners have normals and materials of their own, to meshes of shared vertices and one material.

use std::collections::HashMap;
use std::sync::Arc;

use bunraku_anim::glam::{Mat4, Vec2, Vec3, Vec4};
use bunraku_anim::{Influence, Material, Mesh, Morph, Skin};

use crate::{Error, ReadOptions};

/// Counts the bytes of a file's meshes before they are allocated.
pub(crate) struct MeshBudget {
    spent: usize,
    limit: usize,
}

impl MeshBudget {
    pub(crate) fn new(options: &ReadOptions) -> Self {
        Self { spent: 0, limit: options.max_mesh_bytes }
    }

    pub(crate) fn spend<T>(&mut self, count: usize) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(count.saturating_mul(size_of::<T>()));
        Error::check_limit("bytes of meshes", self.spent, self.limit)
    }
}

/// A corner of a triangle. What the surface does not have is zero.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    /// An index into the surface's points, which the reader has checked.
    pub(crate) point: u32,
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
    /// An index into the surface's extras, if it has any.
    pub(crate) extra: u32,
}

/// The vertex attributes that few surfaces have. They are kept apart, so that a [`Corner`] stays small.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extra {
    pub(crate) second_uv: Option<Vec2>,
    pub(crate) tangent: Option<Vec4>,
    pub(crate) color: Option<Vec4>,
}

/// Gives each different extra an index, so that corners that are alike still share a vertex.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    list: Vec<Extra>,
    indices: HashMap<[[u32; 4]; 3], u32>,
}

impl Extras {
    pub(crate) fn add(&mut self, extra: Extra) -> u32 {
        let second_uv = extra.second_uv.map(|uv| uv.extend(0.0).extend(0.0));
        let bits =
            [second_uv, extra.tangent, extra.color].map(|part| part.unwrap_or(Vec4::NAN).to_array().map(f32::to_bits));
        *self.indices.entry(bits).or_insert_with(|| {
            self.list.push(extra);
            self.list.len() as u32 - 1
        })
    }

    /// Returns one part for each vertex, or none unless they all have it.
    fn of<T>(&self, vertices: &[Corner], part: impl Fn(&Extra) -> Option<T>) -> Arc<[T]> {
        let parts = vertices.iter().map(|vertex| part(self.list.get(vertex.extra as usize)?));
        parts.collect::<Option<_>>().unwrap_or_default()
    }
}

/// A base colour, and the rest of its material.
pub(crate) type MeshMaterial = ([f32; 4], Arc<Material>);

impl Corner {
    /// Corners that are alike in this share a vertex. Sorting by it keeps the file's order of points.
    fn identity(&self) -> (u32, [u32; 3], [u32; 2], u32) {
        (self.point, self.normal.to_array().map(f32::to_bits), self.uv.to_array().map(f32::to_bits), self.extra)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub(crate) corners: [Corner; 3],
    /// An index into the surface's materials. Past their end, the triangle is white.
    pub(crate) material: u32,
}

/// A mesh as .x and FBX store it.
#[derive(Default)]
pub(crate) struct Surface {
    pub(crate) name: String,
    pub(crate) bone: usize,
    pub(crate) points: Vec<Vec3>,
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) has_normals: bool,
    pub(crate) has_uvs: bool,
    pub(crate) extras: Extras,
    pub(crate) materials: Vec<MeshMaterial>,
    pub(crate) hidden: bool,
    /// Each morph's channel, and the offsets of the points that it moves.
    pub(crate) morphs: Vec<(usize, Vec<(u32, Vec3)>)>,
    pub(crate) joints: Vec<(usize, Mat4)>,
    /// A point, and how much one of the joints moves it.
    pub(crate) weights: Vec<(u32, Influence)>,
}

impl Surface {
    /// Adds a joint with its weight on each point. Weights that are not positive move nothing.
    pub(crate) fn add_joint(&mut self, bone: usize, inverse_bind: Mat4, weights: impl Iterator<Item = (u32, f32)>) {
        let joint = self.joints.len() as u32;
        self.joints.push((bone, inverse_bind));
        let weights = weights.filter(|&(_, weight)| weight > 0.0);
        self.weights.extend(weights.map(|(point, weight)| (point, Influence { joint, weight })));
    }

    pub(crate) fn flip_winding(&mut self) {
        for triangle in self.triangles.iter_mut() {
            triangle.corners.swap(1, 2);
        }
    }

    /// Returns a mesh for each material that is used.
    pub(crate) fn into_meshes(mut self, budget: &mut MeshBudget) -> Result<Vec<Mesh>, Error> {
        // A file can place one surface many times, so what no triangle uses counts as well.
        budget.spend::<Vec3>(self.points.len() + self.materials.len())?;
        budget.spend::<Extra>(self.extras.list.len())?;
        budget.spend::<Influence>(self.weights.len() + self.joints.len())?;
        budget.spend::<Vec3>(self.morphs.iter().map(|(_, offsets)| offsets.len()).sum())?;
        if self.has_normals {
            self.normalize_normals();
        }
        self.merge_weights();
        for (_, offsets) in self.morphs.iter_mut() {
            offsets.sort_by_key(|&(point, _)| point);
        }
        self.triangles.sort_by_key(|triangle| triangle.material);

        let skin = if self.weights.is_empty() { None } else { Some(Skin::new(self.joints.iter().copied())?) };
        let parts = self.triangles.chunk_by(|first, second| first.material == second.material);
        parts.map(|triangles| self.part(triangles, skin.as_ref(), budget)).collect()
    }

    /// A normal without a direction gives way to its triangle's.
    fn normalize_normals(&mut self) {
        for Triangle { corners, .. } in &mut self.triangles {
            let [first, second, third] = corners.map(|corner| self.points[corner.point as usize]);
            let flat = (second - first).cross(third - first).normalize_or(Vec3::Y);
            for corner in corners.iter_mut() {
                corner.normal = corner.normal.normalize_or(flat);
            }
        }
    }

    /// Sorts the weights by point, and adds up those that one joint has on one point.
    fn merge_weights(&mut self) {
        self.weights.sort_by_key(|&(point, influence)| (point, influence.joint));
        self.weights.dedup_by(|next, kept| {
            let is_repeat = (next.0, next.1.joint) == (kept.0, kept.1.joint);
            if is_repeat {
                kept.1.weight += next.1.weight;
            }
            is_repeat
        });
    }

    fn part(&self, triangles: &[Triangle], skin: Option<&Skin>, budget: &mut MeshBudget) -> Result<Mesh, Error> {
        let mut vertices: Vec<Corner> = triangles.iter().flat_map(|triangle| triangle.corners).collect();
        vertices.sort_unstable_by_key(Corner::identity);
        vertices.dedup_by_key(|corner| corner.identity());
        budget.spend::<u8>(size_of::<Mesh>() + self.name.len() + self.morphs.len() * size_of::<Morph>())?;
        budget.spend::<Corner>(vertices.len())?;
        budget.spend::<[u32; 3]>(triangles.len() + self.joints.len())?;

        let index = |corner: Corner| vertices.partition_point(|vertex| vertex.identity() < corner.identity()) as u32;
        let indices: Arc<[[u32; 3]]> = triangles.iter().map(|triangle| triangle.corners.map(index)).collect();
        let positions: Arc<[Vec3]> = vertices.iter().map(|vertex| self.points[vertex.point as usize]).collect();
        let mut mesh = Mesh::new(self.bone, positions, indices);
        mesh.name.clone_from(&self.name);
        mesh.hidden = self.hidden;
        if let Some(material) = self.materials.get(triangles[0].material as usize) {
            (mesh.color, mesh.material) = material.clone();
        }
        mesh.second_uvs = self.extras.of(&vertices, |extra| extra.second_uv.filter(|uv| uv.is_finite()));
        mesh.tangents = self.extras.of(&vertices, |extra| extra.tangent.filter(|tangent| tangent.is_finite()));
        mesh.vertex_colors = self.extras.of(&vertices, |extra| extra.color.filter(|color| color.is_finite()));
        budget.spend::<Vec4>(mesh.second_uvs.len() + mesh.tangents.len() + mesh.vertex_colors.len())?;
        if self.has_normals {
            mesh.normals = vertices.iter().map(|vertex| vertex.normal).collect();
        }
        if self.has_uvs {
            mesh.uvs = vertices.iter().map(|vertex| vertex.uv).collect();
        }
        mesh.influences = self.influences(&vertices, budget)?;
        mesh.skin = skin.filter(|_| !mesh.influences.is_empty()).cloned();
        for (channel, offsets) in &self.morphs {
            budget.spend::<Vec3>(vertices.len())?;
            let offset = |(index, vertex): (u32, &Corner)| Some((index, on_point(offsets, vertex.point).first()?.1));
            mesh.morphs.push(Morph::sparse(*channel, (0..).zip(&vertices).filter_map(offset)));
        }
        Ok(mesh)
    }

    fn influences(&self, vertices: &[Corner], budget: &mut MeshBudget) -> Result<Arc<[Influence]>, Error> {
        let lists = vertices.iter().map(|vertex| on_point(&self.weights, vertex.point));
        let width = lists.clone().map(<[_]>::len).max().unwrap_or(0);
        // They are held twice while they are copied to shared storage.
        budget.spend::<[Influence; 2]>(vertices.len().saturating_mul(width))?;
        let mut influences = Vec::with_capacity(vertices.len() * width);
        for list in lists {
            influences.extend(list.iter().map(|&(_, influence)| influence));
            influences.extend(std::iter::repeat_n(Influence::default(), width - list.len()));
        }
        Ok(influences.into())
    }
}

/// Returns one point's entries in a list that is sorted by point.
fn on_point<T>(list: &[(u32, T)], point: u32) -> &[(u32, T)] {
    &list[list.partition_point(|entry| entry.0 < point)..list.partition_point(|entry| entry.0 <= point)]
}
