//! Reference poses from skins. A file's rest pose is often the frame that was showing when it was saved, while the pose
//! that a mesh was bound in is nearly always a neutral one.

use bunraku_math::glam::{Mat4, Vec3};

use super::Model;
use crate::humanoid::{Body, Humanoid, descendants};
use crate::pose::position;
use crate::retarget::{Fit, Reference};
use crate::symmetry::stances;
use crate::{BoneMap, Error, Motion, Pose, RetargetOptions, Symmetry, SymmetryOptions, Transform};

/// How far a joint's size or distance from its parent may differ between the bind pose and rest, as a share.
const MAX_STRETCH: f32 = 0.1;

/// How far the top joint may be turned from rest. More than this is a mesh with other axes than its model.
const MAX_TURN_DEGREES: f32 = 60.0;

impl RetargetOptions {
    /// Takes each model's [`bind_pose`](Model::bind_pose) as its reference. The rest pose stays for a model that has
    /// none, and when the two rest in the same shape. A target whose rest is no pose at all, with its legs along its
    /// spine, gives the start of its first motion.
    ///
    /// # Errors
    ///
    /// If the models are not of the map's skeletons.
    pub fn from_skins(map: &BoneMap, source: &Model, target: &Model) -> Result<Self, Error> {
        map.source().check_matches(source.skeleton())?;
        map.target().check_matches(target.skeleton())?;
        if Fit::new(map, &resting(source), &resting(target)).same_shape {
            return Ok(Self::default());
        }
        let target_reference = target.bind_pose().or_else(|| target.unfolded());
        Ok(Self { source_reference: source.bind_pose(), target_reference, ..Self::default() })
    }
}

impl Symmetry {
    /// Does as [`with_options`](Self::with_options), but where no reference is given, takes the first pose that is
    /// symmetric: the rest pose, the [bind pose](Model::bind_pose), the start of the first motion with keys, or that
    /// motion's mean. Many files rest in the middle of an action.
    ///
    /// # Errors
    ///
    /// As [`with_options`](Self::with_options).
    pub fn from_model(model: &Model, options: &SymmetryOptions) -> Result<Self, Error> {
        Self::search(model.skeleton(), options, || {
            let of_motion = |motion: &Motion| {
                stances(model.skeleton(), motion.length(), |time, pose| motion.sample(time, pose)).ok()
            };
            model.bind_pose().into_iter().chain(model.first_take().and_then(of_motion).unwrap_or_default()).collect()
        })
    }
}

impl Model {
    /// Returns the pose that the skin with the most joints was bound in. It makes a good reference for retargeting and
    /// mirroring when the rest pose is caught in action.
    ///
    /// Returns `None` without a skin, or if it was bound at another size or in other axes than the skeleton has.
    pub fn bind_pose(&self) -> Option<Pose> {
        let skins = self.sparse_meshes().iter().filter_map(|mesh| Some((mesh.skin.as_ref()?, mesh.bone)));
        let (skin, mesh_bone) = skins.max_by_key(|(skin, _)| skin.joints().len())?;
        let rest = resting(self);
        // The mesh was bound either in model space or in that of its own bone.
        [Mat4::IDENTITY, rest.matrices[mesh_bone]].into_iter().find_map(|space| {
            let mut bound = vec![None; rest.matrices.len()];
            for (&bone, inverse_bind) in skin.joints().iter().zip(skin.inverse_binds()) {
                bound[bone] = Some(space * inverse_bind.try_inverse()?);
            }
            pose_from(&bound, &rest)
        })
    }

    /// Exporters may leave an empty take before the real one.
    fn first_take(&self) -> Option<&Motion> {
        self.motions().map(|(_, motion)| motion).find(|motion| motion.key_count() > 0)
    }

    /// Returns the start of the first motion, if the rest pose is folded and that is not.
    fn unfolded(&self) -> Option<Pose> {
        let (body, mut pose) = (Humanoid::new(self.skeleton()).body, Pose::new(self.skeleton()));
        if !body.is_folded(&pose.to_model_matrices()) {
            return None;
        }
        self.first_take()?.sample(0.0, &mut pose).ok()?;
        Some(pose).filter(|pose| !body.is_folded(&pose.to_model_matrices()))
    }
}

fn resting(model: &Model) -> Reference {
    Reference::new(Pose::new(model.skeleton()), Body::default())
}

/// Returns the pose that gives bones these model matrices, unless that would make another rig of it.
fn pose_from(bound: &[Option<Mat4>], rest: &Reference) -> Option<Pose> {
    let (mut pose, mut matrices, mut below_joint) =
        (rest.pose.clone(), rest.matrices.clone(), vec![false; bound.len()]);
    let (mut length, mut stretch, mut tops) = (0.0, 0.0, Vec::new());
    for bone in rest.skeleton().parents_first() {
        let (parent, before) = (rest.skeleton().bones()[bone].parent, rest.pose.rows.local(bone));
        let above = parent.map_or(Mat4::IDENTITY, |parent| matrices[parent]);
        below_joint[bone] = parent.is_some_and(|parent| below_joint[parent] || bound[parent].is_some());
        matrices[bone] = bound[bone].unwrap_or(above * before.to_mat4());
        if bound[bone].is_none() {
            continue;
        }
        let local = split_like(above.try_inverse()? * matrices[bone], before)?;
        pose.set_local(bone, local).ok()?;
        if let Some(parent) = parent.filter(|_| below_joint[bone]) {
            let at_rest = rest.position(bone).distance(rest.position(parent));
            length += at_rest;
            stretch += (position(&matrices[bone]).distance(position(&above)) - at_rest).abs();
        } else {
            tops.push((descendants(rest.skeleton(), bone).count(), local.rotation.angle_between(before.rotation)));
        }
    }
    // Of several joints with none above, the body's is the one that carries most.
    let (_, turn) = tops.into_iter().max_by_key(|&(carried, _)| carried)?;
    (stretch <= MAX_STRETCH * length && turn <= MAX_TURN_DEGREES.to_radians()).then_some(pose)
}

/// Splits a matrix that has the scale of `like`, signs included.
fn split_like(matrix: Mat4, like: Transform) -> Option<Transform> {
    let unscaled = Transform::from_mat4(matrix * Mat4::from_scale(like.scale.recip()));
    unscaled.scale.abs_diff_eq(Vec3::ONE, MAX_STRETCH).then_some(Transform { scale: like.scale, ..unscaled })
}
