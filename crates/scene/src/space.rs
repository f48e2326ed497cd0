//! Going from the world's space into a node's. Inverses are taken in f64, so they add next to no error of their own.

use crate::glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, Mat4, Vec3};
use crate::{Error, Local, NodeId, Scene, Transform};

/// Directions closer than this, in radians, cannot be told apart after a few roundings to f32.
const SMALLEST_ANGLE: f64 = 1e-6;

impl Scene {
    /// Gives a node the local, a [`Local::Matrix`], that makes `world` its world matrix.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`], [`Error::NotAffine`], or [`Error::Singular`] for the parent.
    pub fn set_world(&mut self, node: NodeId, world: Mat4) -> Result<(), Error> {
        let index = self.nodes.index(node)?;
        Local::Matrix(world).check()?;
        let local = self.local_under(self.nodes.tree.parent(index), world)?;
        self.write_local(index, &local)
    }

    /// Turns a node so that its −z axis points at `target` and its y axis leans towards `up`, both in world space.
    ///
    /// The aim is true under any parent, sheared or mirrored. The local keeps its form, translation, scale and
    /// shear. If `up` is zero or lies along the aim, the node turns the shortest way.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`], [`Error::NoDirection`], or [`Error::Singular`] for the parent.
    pub fn look_at(&mut self, node: NodeId, target: Vec3, up: Vec3) -> Result<(), Error> {
        let index = self.nodes.index(node)?;
        if !(target.is_finite() && up.is_finite()) {
            return Err(Error::NotFinite);
        }
        self.refresh(index);
        let position = self.world_at(index).w_axis.truncate();
        let into_parent = self.inverse_world(self.nodes.tree.parent(index))?;
        let back = into_parent.transform_vector3(position.as_dvec3() - target.as_dvec3());
        let back = back.try_normalize().ok_or(Error::NoDirection)?;
        let up = into_parent.transform_vector3(up.as_dvec3());
        self.write_local(index, &aimed(self.nodes.local(index), back, up))
    }

    /// Takes a point from the space of one node into that of another. `None` is the world.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`], [`Error::NotFinite`], or [`Error::Singular`] for `to`.
    pub fn convert_point(&self, point: Vec3, from: Option<NodeId>, to: Option<NodeId>) -> Result<Vec3, Error> {
        let (from, to) = (self.index_or_world(from)?, self.index_or_world(to)?);
        let in_world = widen(self.world_at(from)).transform_point3(point.as_dvec3());
        let converted = self.inverse_world(to)?.transform_point3(in_world).as_vec3();
        converted.is_finite().then_some(converted).ok_or(Error::NotFinite)
    }

    /// Returns the local that puts a child of `parent` at `world`.
    pub(crate) fn local_under(&mut self, parent: usize, world: Mat4) -> Result<Local, Error> {
        self.refresh(parent);
        Ok(narrow(self.inverse_world(parent)? * widen(world)))
    }

    fn inverse_world(&self, index: usize) -> Result<DAffine3, Error> {
        let world = widen(self.world_at(index));
        let inverse = world.inverse();
        // An axis times its row of the inverse is one over the sine of its angle to the plane of the other two.
        // Unlike the determinant, that accepts tiny scales and sees a flat matrix through the noise of rounding.
        let stands_out =
            |axis| world.matrix3.col(axis).length() * inverse.matrix3.row(axis).length() < 1.0 / SMALLEST_ANGLE;
        (0..3).all(stands_out).then_some(inverse).ok_or(Error::Singular(self.nodes.id(index)))
    }
}

/// Turns `local` until its z axis lies along the unit vector `back`.
fn aimed(local: Local, back: DVec3, up: DVec3) -> Local {
    let turn_from = |present: DQuat| {
        let shortest = || DQuat::from_rotation_arc(present * DVec3::Z, back) * present;
        frame(back, up).unwrap_or_else(shortest) * present.inverse()
    };
    match local {
        Local::Transform(transform) => {
            let rotation = transform.rotation.as_dquat();
            let rotation = if rotation.length() > 0.0 { rotation.normalize() } else { DQuat::IDENTITY };
            // A negative scale points an axis the other way.
            let sign = |scale: f32| if scale < 0.0 { -1.0 } else { 1.0 };
            let present =
                frame(rotation * DVec3::Z * sign(transform.scale.z), rotation * DVec3::Y * sign(transform.scale.y));
            let rotation = (turn_from(present.unwrap_or(rotation)) * rotation).normalize().as_quat();
            Local::Transform(Transform { rotation, ..transform })
        }
        Local::Matrix(matrix) => {
            let DAffine3 { matrix3, translation } = widen(matrix);
            let z_axis = matrix3.z_axis.normalize_or(matrix3.x_axis.cross(matrix3.y_axis).normalize_or(DVec3::Z));
            let present = frame(z_axis, matrix3.y_axis).unwrap_or_else(|| DQuat::from_rotation_arc(DVec3::Z, z_axis));
            narrow(DAffine3 { matrix3: DMat3::from_quat(turn_from(present)) * matrix3, translation })
        }
    }
}

/// Returns the rotation that takes z to the unit vector `back` and y towards `up`, if those settle it.
fn frame(back: DVec3, up: DVec3) -> Option<DQuat> {
    let right = up.try_normalize()?.cross(back);
    let right = (right.length() > SMALLEST_ANGLE).then(|| right.normalize())?;
    Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)))
}

fn widen(matrix: Mat4) -> DAffine3 {
    DAffine3::from_mat4(matrix.as_dmat4())
}

fn narrow(matrix: DAffine3) -> Local {
    Local::Matrix(DMat4::from(matrix).as_mat4())
}
