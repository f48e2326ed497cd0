//! A skinned vertex is a blend of the places that its joints would each take it to. So a box round what each joint
//! moves, carried along by that joint, bounds the mesh in any pose without a look at its vertices.

use bunraku_math::glam::{Mat3A, Mat4, Vec3, Vec3A};

use super::Mesh;
use crate::Error;

/// Gives the axis-aligned bounding box of a mesh in any pose, at a cost for each joint and not for each vertex.
///
/// The box may be larger than the mesh. It is never smaller, unless the mesh has negative skin weights.
///
/// ```
/// use bunraku_anim::{Mesh, MeshBounds, glam::{Mat4, Vec3}};
///
/// let bounds = MeshBounds::new(&Mesh::new(0, Vec3::AXES, [[0, 1, 2]]));
/// let [low, high] = bounds.in_pose(&[Mat4::from_translation(Vec3::ONE)], &[])?;
/// assert_eq!([low, high], [Vec3::ONE, Vec3::splat(2.0)]);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "aabb", alias = "culling")]
pub struct MeshBounds {
    parts: Vec<JointBounds>,
    /// Each morph's channel, and the box round its offsets.
    morphs: Vec<(usize, Aabb)>,
}

/// What one joint moves.
#[derive(Clone, Debug)]
struct JointBounds {
    bone: usize,
    inverse_bind: Mat4,
    /// In the bone's space, where a limb lies along an axis.
    extent: Aabb,
}

#[derive(Clone, Copy, Debug)]
struct Aabb {
    low: Vec3A,
    high: Vec3A,
}

impl Aabb {
    const EMPTY: Self = Self { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY };
    const ORIGIN: Self = Self { low: Vec3A::ZERO, high: Vec3A::ZERO };

    fn with(self, point: Vec3A) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    /// Returns the centre, and the half extents.
    fn halves(self) -> [Vec3A; 2] {
        [(self.high + self.low) * 0.5, (self.high - self.low) * 0.5]
    }
}

impl MeshBounds {
    /// Measures a mesh.
    pub fn new(mesh: &Mesh) -> Self {
        let joints = mesh.skin.iter().flat_map(|skin| skin.joints().iter().zip(skin.inverse_binds()));
        let mut parts: Vec<JointBounds> = joints
            .chain([(&mesh.bone, &Mat4::IDENTITY)])
            .map(|(&bone, &inverse_bind)| JointBounds { bone, inverse_bind, extent: Aabb::EMPTY })
            .collect();
        let own_bone = parts.len() - 1;
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let influences = mesh.influences_on(vertex);
            let is_unskinned = !influences.iter().map(|influence| influence.weight).sum::<f32>().is_normal();
            let weighted = influences.iter().filter(|influence| influence.weight != 0.0);
            for joint in weighted.map(|influence| influence.joint as usize).chain(is_unskinned.then_some(own_bone)) {
                let part = &mut parts[joint.min(own_bone)];
                part.extent = part.extent.with(part.inverse_bind.transform_point3a(position.into()));
            }
        }
        parts.retain(|part| part.extent.low.x <= part.extent.high.x);

        let around = |offsets: &[Vec3]| offsets.iter().copied().map(Vec3A::from).fold(Aabb::ORIGIN, Aabb::with);
        Self { parts, morphs: mesh.morphs.iter().map(|morph| (morph.channel, around(&morph.positions))).collect() }
    }

    /// Returns the low and the high corner in model space, from a pose's model matrices and float channels. For a mesh
    /// without vertices they are infinity and its negative, which add nothing to a union of boxes.
    ///
    /// # Errors
    ///
    /// If the mesh names a bone or a channel that is not given.
    pub fn in_pose(&self, model: &[Mat4], channels: &[f32]) -> Result<[Vec3; 2], Error> {
        let (mut shift, mut spread) = (Vec3A::ZERO, Vec3A::ZERO);
        for &(channel, extent) in &self.morphs {
            let weight = *channels.get(channel).ok_or(Error::NoSuchChannel(channel))?;
            let [center, half_extents] = extent.halves();
            shift += center * weight;
            spread += half_extents * weight.abs();
        }
        let mut whole = Aabb::EMPTY;
        for JointBounds { bone, inverse_bind, extent } in &self.parts {
            let matrix = model.get(*bone).ok_or(Error::NoSuchBone(*bone))?;
            let [center, half_extents] = extent.halves();
            let center = matrix.transform_point3a(center + inverse_bind.transform_vector3a(shift));
            let half_extents =
                Mat3A::from_mat4(*matrix).abs() * (half_extents + Mat3A::from_mat4(*inverse_bind).abs() * spread);
            whole = whole.with(center - half_extents).with(center + half_extents);
        }
        Ok([whole.low.into(), whole.high.into()])
    }
}
