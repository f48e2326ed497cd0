use bunraku_math::glam::{Mat3A, Mat4, Vec3, Vec3A};

use super::{Influence, Mesh};
use crate::Error;

/// A mesh's vertices in model space, as [`Mesh::deform`] leaves them. Keep it, and deforming does not allocate.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    skinning: Vec<Mat4>,
}

impl Vertices {
    /// Returns the positions.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Returns the normals, or none if the mesh has none. They are of unit length, or zero where the surface has
    /// collapsed.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }
}

impl Mesh {
    /// Morphs and skins the mesh on the CPU, from a pose's model matrices and float channels.
    ///
    /// Normals stay at right angles to the surface under any scale.
    ///
    /// # Errors
    ///
    /// If the mesh's lists disagree in length, or it names a joint, bone or channel that is not given.
    pub fn deform(&self, model: &[Mat4], channels: &[f32], vertices: &mut Vertices) -> Result<(), Error> {
        self.check_shape(model.len(), channels.len())?;
        let Vertices { positions, normals, skinning } = vertices;
        if let Some(skin) = &self.skin {
            skinning.resize(skin.joints().len(), Mat4::IDENTITY);
            skin.write_matrices(model, skinning)?;
        }

        self.positions[..].clone_into(positions);
        self.normals[..].clone_into(normals);
        for morph in self.morphs.iter().filter(|morph| channels[morph.channel] != 0.0) {
            morph.add_offsets(positions, &morph.positions, channels[morph.channel]);
            morph.add_offsets(normals, &morph.normals, channels[morph.channel]);
        }

        for (vertex, position) in positions.iter_mut().enumerate() {
            let matrix = blend_joints(self.influences_on(vertex), skinning).unwrap_or(model[self.bone]);
            *position = matrix.transform_point3(*position);
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = transform_normal(Mat3A::from_mat4(matrix), Vec3A::from(*normal)).into();
            }
        }
        Ok(())
    }
}

fn blend_joints(influences: &[Influence], skinning: &[Mat4]) -> Option<Mat4> {
    let (mut sum, mut total) = (Mat4::ZERO, 0.0);
    for influence in influences.iter().filter(|influence| influence.weight != 0.0) {
        sum += skinning[influence.joint as usize] * influence.weight;
        total += influence.weight;
    }
    total.is_normal().then(|| sum * total.recip())
}

/// The cofactors are the inverse transpose times the determinant, and exist where the inverse does not.
fn transform_normal(matrix: Mat3A, normal: Vec3A) -> Vec3A {
    let Mat3A { x_axis, y_axis, z_axis } = matrix;
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    (cofactors * normal * x_axis.dot(cofactors.x_axis).signum()).normalize_or_zero()
}
