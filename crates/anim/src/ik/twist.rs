use bunraku_math::glam::{Quat, Vec3};

use crate::error::{check_finite, checked_weight};
use crate::{Error, Pose, Skeleton};

/// Turns a bone about the limb by a share of another bone's twist, so that a wrist or a shoulder keeps its volume.
///
/// | The twist bone is | `source` | `share` |
/// | --- | --- | --- |
/// | on the forearm, beside the hand or between the two | the hand | 0.5 half way along |
/// | a child of the upper arm, near the shoulder | the upper arm | -0.5 undoes half of its twist |
///
/// ```
/// use bunraku_anim::{Bone, Pose, Skeleton, Transform, TwistBone, glam::{Quat, Vec3}};
///
/// let bone = |name, parent, x| Bone::new(name, parent, Transform::from_translation(Vec3::X * x));
/// let skeleton = Skeleton::new([bone("Forearm", None, 0.0), bone("Twist", Some(0), 0.5), bone("Hand", Some(0), 1.0)])?;
/// let mut pose = Pose::new(&skeleton);
/// pose.set_model_rotation(2, Quat::from_rotation_x(1.0))?;
///
/// TwistBone::new(&skeleton, 1, 2, 0.5)?.solve(&mut pose, 1.0)?;
/// assert!(pose.local(1).unwrap().rotation.abs_diff_eq(Quat::from_rotation_x(0.5), 1e-6));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "RollBone")]
pub struct TwistBone {
    skeleton: Skeleton,
    bone: usize,
    source: usize,
    share: f32,
    /// The twist is measured in the space of this bone's parent.
    measured_at: usize,
    /// The source's rotation in that space at rest, and the axis as the source and as the twist bone see it.
    source_at_rest: Quat,
    source_axis: Vec3,
    own_axis: Vec3,
    /// The twist bone's child that leads to the source, if it lies between.
    carried: Option<usize>,
}

impl TwistBone {
    /// Returns a solver that turns `bone` from its rest rotation by `share` times the twist of `source` from its own.
    ///
    /// The axis runs along the limb at rest: from the twist bone's parent to the source, or, if the twist bone hangs
    /// below the source, from the source to its farthest child.
    ///
    /// # Errors
    ///
    /// If a bone does not exist, the two are the same, the share is not finite, or the limb has no length.
    pub fn new(skeleton: &Skeleton, bone: usize, source: usize, share: f32) -> Result<Self, Error> {
        let parent = skeleton.check_bone(bone)?.parent;
        skeleton.check_bone(source)?;
        check_finite("the share", share)?;
        if bone == source {
            return Err(Error::Invalid("a twist bone cannot be its own source"));
        }
        let mut rest = Pose::new(skeleton);
        let from_source = rest.own_space(source).origin();
        let mut way_to = |bone: usize| rest.own_space(bone).origin() - from_source;
        let is_below = skeleton.ancestors(bone).any(|ancestor| ancestor == source);
        let along = if is_below {
            skeleton.children(source).map(way_to).max_by(|a, b| a.length().total_cmp(&b.length()))
        } else {
            Some(way_to(parent.unwrap_or(bone)))
        };
        let axis = along.and_then(|along| Vec3::from(along).try_normalize());
        let axis = axis.ok_or(Error::Invalid("the limb of a twist bone has no length"))?;

        let measured_at = if is_below { source } else { bone };
        let [source_rotation, own_rotation] = [source, bone].map(|bone| rest.own_space(bone).rotation);
        let mut way_up = std::iter::once(source).chain(skeleton.ancestors(source));
        Ok(Self {
            skeleton: skeleton.clone(),
            bone,
            source,
            share,
            measured_at,
            source_at_rest: rest.parent_space(measured_at).rotation.conjugate() * source_rotation,
            source_axis: source_rotation.conjugate() * axis,
            own_axis: own_rotation.conjugate() * axis,
            carried: way_up.find(|&below| skeleton.bones()[below].parent == Some(bone)),
        })
    }

    /// Sets the twist bone's rotation. Call it after whatever turns the source, which stays as it is in model space.
    ///
    /// The weight, from 0 to 1, blends from the rotation that the pose has. A twist is taken to be under a half turn.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the weight is not finite.
    pub fn solve(&self, pose: &mut Pose, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        let weight = checked_weight(weight)?;
        if weight == 0.0 {
            return Ok(());
        }
        let unturned = pose.parent_space(self.measured_at).rotation * self.source_at_rest;
        let turn = unturned.conjugate() * pose.own_space(self.source).rotation;
        let twist = 2.0 * (turn.xyz().dot(self.source_axis) * turn.w.signum()).atan2(turn.w.abs());

        let parent = *pose.parent_space(self.bone);
        let (_, at_rest) = parent.in_model(&self.skeleton.bones()[self.bone].rest);
        let twisted = parent.to_local_rotation(at_rest * Quat::from_axis_angle(self.own_axis, self.share * twist));
        let carried = self.carried.map(|child| (child, *pose.own_space(child)));
        pose.rotate_bone(self.bone, pose.rows.rotation(self.bone).slerp(twisted, weight));

        if let Some((child, before)) = carried {
            let space = *pose.own_space(self.bone);
            pose.rotate_bone(child, space.to_local_rotation(before.rotation));
            if let Some(translation) = space.to_local(before.origin().into()) {
                pose.change_bone(child, |rows| rows.set_translation(child, translation));
            }
        }
        Ok(())
    }
}
