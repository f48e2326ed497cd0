//! The constants that take one bone's local transform to its partner's.
//!
//! A bone is to move from its reference pose, in model space, as the reflection of how its partner moves from its own.
//! With `n` the half turn about the plane's normal, `G` reference rotations in model space, and `p` and `p'` the
//! parents of a bone `b` and its partner `b'`:
//!
//! ```text
//! rotation(b) = (G(p)⁻¹ n G(p')) rotation(b') (G(b')⁻¹ n⁻¹ G(b))
//! ```
//!
//! So the reference mirrors to itself and twice is the identity, whichever way the bones' own axes point.

use bunraku_math::glam::{DAffine3, DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

use crate::{Pose, Transform};

/// Entries this near to 0 or ±1 are that, so that rigs with mirrored axes mirror without rounding.
const SNAP: f64 = 1e-6;

/// A bone of the reference pose, in model space.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) position: DVec3,
    pub(super) rotation: DQuat,
    /// The rotation of the space that children are in. A negative scale is a half turn, but for a sign that cancels.
    inner: DQuat,
    linear: DMat3,
}

impl Frame {
    const ROOT: Self =
        Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, inner: DQuat::IDENTITY, linear: DMat3::IDENTITY };

    pub(super) fn all(reference: &Pose) -> Vec<Self> {
        let skeleton = reference.skeleton();
        let mut frames = vec![Self::ROOT; skeleton.bones().len()];
        for bone in skeleton.parents_first() {
            let above = skeleton.bones()[bone].parent.map_or(Self::ROOT, |parent| frames[parent]);
            frames[bone] = above.child(reference.rows.local(bone));
        }
        frames
    }

    pub(super) fn to_affine(self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.linear, self.position)
    }

    fn child(self, local: Transform) -> Self {
        let (turn, scale) = (local.rotation.as_dquat().normalize(), local.scale.as_dvec3());
        let signs = scale.signum() * scale.signum().element_product();
        let flip = if signs == DVec3::ONE { DQuat::IDENTITY } else { half_turn(signs.max(DVec3::ZERO)) };
        Self {
            position: self.position + self.linear * local.translation.as_dvec3(),
            rotation: self.inner * turn,
            inner: self.inner * turn * flip,
            linear: self.linear * DMat3::from_quat(turn) * DMat3::from_diagonal(scale),
        }
    }
}

/// Gives a bone's local transform from its partner's.
#[derive(Clone, Copy, Debug)]
pub(super) struct MirrorMap {
    pub(super) partner: usize,
    pub(super) before: Quat,
    pub(super) after: Quat,
    pub(super) translation: VectorMap,
    pub(super) scale: VectorMap,
}

impl MirrorMap {
    pub(super) fn new(bone: usize, partner: usize, reference: &Pose, frames: &[Frame], normal: DVec3) -> Self {
        let bones = reference.skeleton().bones();
        let above = |bone: usize| bones[bone].parent.map_or(Frame::ROOT, |parent| frames[parent]);
        let (own, other) = (reference.rows.local(bone), reference.rows.local(partner));
        let before = above(bone).inner.conjugate() * half_turn(normal) * above(partner).inner;
        let between =
            |from: usize, to: usize| frames[from].rotation.conjugate() * half_turn(-normal) * frames[to].rotation;

        let reflection = -DMat3::from_quat(half_turn(normal));
        let carry = |to: Frame, from: Frame| snapped(to.linear.inverse() * reflection * from.linear);
        let carried = carry(above(bone), above(partner));
        // Under a scale of zero only the directions are left.
        let invertible = carried.is_finite() && carry(above(partner), above(bone)).is_finite();
        let carried = if invertible { carried } else { snapped(-DMat3::from_quat(before)) };

        // Both partners must choose the same matching of axes.
        let axes = matching_axes(between(bone.max(partner), bone.min(partner)), bone == partner);
        let axes = if bone > partner { axes.transpose() } else { axes };
        let ratios = (own.scale / (axes * other.scale)).map(|ratio| if ratio.is_normal() { ratio } else { 1.0 });
        Self {
            partner,
            before: snapped_rotation(before),
            after: snapped_rotation(between(partner, bone)),
            translation: VectorMap::new(carried, other.translation, own.translation),
            scale: VectorMap::new(Mat3::from_diagonal(ratios) * axes, other.scale, own.scale),
        }
    }

    /// Takes the partner's transform as it is.
    pub(super) fn copy_of(partner: usize) -> Self {
        let same = VectorMap::new(Mat3::IDENTITY, Vec3::ZERO, Vec3::ZERO);
        Self { partner, before: Quat::IDENTITY, after: Quat::IDENTITY, translation: same, scale: same }
    }

    #[inline]
    pub(super) fn rotation(&self, rotation: Quat) -> Quat {
        self.before * rotation * self.after
    }

    #[inline]
    pub(super) fn transform(&self, local: Transform) -> Transform {
        Transform {
            translation: self.translation.value(local.translation),
            rotation: self.rotation(local.rotation),
            scale: self.scale.value(local.scale),
        }
    }
}

/// Takes the partner's reference value to the bone's own, exactly, and carries differences over by a matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct VectorMap {
    pub(super) linear: Mat3,
    from: Vec3,
    to: Vec3,
}

impl VectorMap {
    fn new(linear: Mat3, from: Vec3, to: Vec3) -> Self {
        // Where the references are images of each other, going by way of them would only add rounding.
        if linear * from == to { Self { linear, from: Vec3::ZERO, to: Vec3::ZERO } } else { Self { linear, from, to } }
    }

    #[inline]
    pub(super) fn value(&self, value: Vec3) -> Vec3 {
        self.to + self.linear * (value - self.from)
    }
}

/// Returns the permutation that gives each axis of a bone the scale of its partner's nearest axis. `turn` takes the
/// bone's axes to the partner's. A bone that is its own partner needs one that is its own inverse.
fn matching_axes(turn: DQuat, own_inverse: bool) -> Mat3 {
    const ORDERS: [[usize; 3]; 6] = [[1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2], [0, 1, 2]];
    let turn = DMat3::from_quat(turn);
    let agreement = |order: &[usize; 3]| (0..3).map(|axis| turn.col(axis)[order[axis]].abs()).sum::<f64>();
    let orders = ORDERS[if own_inverse { 2 } else { 0 }..].iter();
    let [x, y, z] = orders.max_by(|a, b| agreement(a).total_cmp(&agreement(b))).copied().unwrap_or([0, 1, 2]);
    Mat3::from_cols(Vec3::AXES[x], Vec3::AXES[y], Vec3::AXES[z]).transpose()
}

fn half_turn(axis: DVec3) -> DQuat {
    DQuat::from_xyzw(axis.x, axis.y, axis.z, 0.0)
}

fn snap(value: f64) -> f64 {
    if (value - value.round()).abs() < SNAP { value.round() + 0.0 } else { value }
}

fn snapped(matrix: DMat3) -> Mat3 {
    let whole = matrix.to_cols_array().map(snap);
    // Rounding only some entries would bend a small rotation, or lose a small scale.
    let clean = whole.iter().all(|entry| entry.fract() == 0.0) && DMat3::from_cols_array(&whole).determinant() != 0.0;
    if clean { DMat3::from_cols_array(&whole) } else { matrix }.as_mat3()
}

fn snapped_rotation(rotation: DQuat) -> Quat {
    DQuat::from_array(rotation.normalize().to_array().map(snap)).as_quat()
}
