//! Changes to how a model's rig is understood.

use bunraku_math::glam::{Quat, Vec3};

use super::Model;
use super::history::Change;
use crate::humanoid::SAME_DIRECTION;
use crate::{Error, Humanoid, Pose, Role, Skeleton, Track, Transform};

impl Model {
    /// Says what some bones are for, which decides the parts of the [`Humanoid`]. Poses and clips still match.
    ///
    /// # Errors
    ///
    /// If a bone does not exist.
    pub fn set_roles(&mut self, roles: impl IntoIterator<Item = (usize, Role)>) -> Result<(), Error> {
        self.commit(Change::SetSkeleton(self.skeleton.with_roles(roles)?));
        Ok(())
    }

    /// Turns every motion about the origin so that the direction `up` becomes y, as for a capture made with z up. The
    /// rest pose is turned too, unless it is a humanoid that stands along y already.
    ///
    /// Poses and clips of the old skeleton have to be made again.
    ///
    /// # Errors
    ///
    /// If the direction is zero or not finite, or a turned value is too large for `f32`.
    #[doc(alias = "z_up")]
    pub fn stand_upright(&mut self, up: Vec3) -> Result<(), Error> {
        let up = up.try_normalize().ok_or(Error::Invalid("the up direction is zero or not finite"))?;
        let (turn, old) = (Quat::from_rotation_arc(up, Vec3::Y), self.skeleton.clone());
        let rests_upright = Humanoid::new(&old).up(&Pose::new(&old)).is_some_and(|up| up.y > SAME_DIRECTION);
        let roots = || old.bones().iter().enumerate().filter(|(_, bone)| bone.parent.is_none());

        let mut bones = old.bones().to_vec();
        if !rests_upright {
            for (root, bone) in roots() {
                bones[root].rest = Transform::from_rotation(turn) * bone.rest;
            }
        }
        let skeleton = Skeleton::with_channels(bones, old.channels().iter().cloned())?;
        let mut motions: Vec<_> = self.motions.iter().map(|(_, motion)| motion.clone()).collect();
        for motion in &mut motions {
            motion.set_skeleton(&skeleton);
            for (root, _) in roots() {
                // A root that rests has to be keyed, since its rest transform is not turned.
                if rests_upright {
                    motion.add_keys(Track::Translation(root), [])?;
                    motion.add_keys(Track::Rotation(root), [])?;
                }
                if motion.bone(root).is_some() {
                    let chains = motion.bone_mut(root)?;
                    chains.translation = chains.translation.mapped(|key| turn * key, |slope| turn * slope)?;
                    chains.rotation.turn(turn)?;
                }
            }
        }
        self.begin_group();
        self.commit(Change::SetSkeleton(skeleton));
        for (position, motion) in motions.into_iter().enumerate() {
            self.commit_motion(position, motion);
        }
        self.end_group();
        Ok(())
    }
}
