//! The bones that have to be mirrored in model space.
//!
//! Mirroring each local transform by itself is right as long as partners hang from partners, or from a bone on the
//! plane. Some do not: Unreal's two hand targets hang from a bone that lies on the right hand. That bone is mirrored
//! in model space too, as it has no partner and must stay on its hand.

use bunraku_math::glam::{DAffine3, DVec3};

use super::Symmetry;
use super::frames::Frame;
use crate::humanoid::{Body, Hierarchy, lineage};
use crate::motion::record::{Recorder, Times};
use crate::motion::refine::PROBES;
use crate::{Error, Interpolation, Motion, Pose, Transform};

/// The most that are corrected, so that mirroring a pose needs no allocation.
pub(super) const MAX_MODEL_SPACE_BONES: usize = 16;
/// A bone is off the plane by more than this share of the distance between partners.
const OFF_PLANE: f64 = 0.05;
/// Bones deeper in the tree than this are left as they are, which bounds the time taken.
const MAX_DEPTH: usize = 64;
/// A scale is even if its axes differ by less than this share.
const EVEN_SCALE: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct ModelSpaceBone {
    pub(super) bone: usize,
    /// The bone whose reflection it is.
    image: usize,
    /// Where it is in the space of that reflection.
    offset: DAffine3,
}

impl Symmetry {
    pub(super) fn find_model_space_bones(
        &self,
        frames: &[Frame],
        width: f64,
        body: &Body,
        hierarchy: &Hierarchy,
    ) -> Vec<ModelSpaceBone> {
        let (bones, partner) = (self.skeleton.bones(), |bone: usize| self.bones[bone].partner);
        let is_off_plane = |bone: usize| {
            partner(bone) == bone
                && (frames[bone].position.dot(self.plane.normal) - self.plane.offset).abs() > OFF_PLANE * width
        };
        let mut carries_pair: Vec<bool> = (0..bones.len()).map(|bone| partner(bone) != bone).collect();
        for bone in self.skeleton.parents_first().rev() {
            if let Some(parent) = bones[bone].parent {
                carries_pair[parent] |= carries_pair[bone];
            }
        }
        let leader = |bone: usize| hierarchy.carriers[bone].filter(|_| hierarchy.is_follower[bone]);
        let ends = [0, 1].map(|side| [body.arms[side][2], body.legs[side][2]]);
        let image = |bone: usize| {
            let end = leader(bone).filter(|&end| partner(bone) == bone && ends.as_flattened().contains(&Some(end)));
            if let Some(end) = end {
                let twin = (0..bones.len()).find(|&other| leader(other) == Some(partner(end)));
                return twin.or(Some(partner(end)));
            }
            let hangs_askew = bones[bone].parent.is_some_and(is_off_plane)
                || bones[bone].parent.map(partner) != bones[partner(bone)].parent;
            (hangs_askew && carries_pair[bone] && !is_off_plane(bone)).then(|| partner(bone))
        };
        let entry = |bone: usize| {
            let image = image(bone)?;
            let offset = (self.plane.reflection() * frames[image].to_affine()).inverse() * frames[bone].to_affine();
            // Uneven scale would make shear, which a bone cannot hold.
            let is_plain = |(depth, above): (usize, usize)| {
                let scale = bones[above].rest.scale.abs();
                depth < MAX_DEPTH && scale.max_element() <= (1.0 + EVEN_SCALE) * scale.min_element()
            };
            let are_plain = [bone, image].iter().all(|&bone| lineage(&self.skeleton, bone).enumerate().all(is_plain));
            (offset.is_finite() && are_plain).then_some(ModelSpaceBone { bone, image, offset })
        };
        self.skeleton.parents_first().filter_map(entry).take(MAX_MODEL_SPACE_BONES).collect()
    }

    /// Returns such a bone's mirrored transform, given a way to read the plain pose.
    pub(super) fn model_space_local(&self, entry: &ModelSpaceBone, local: &impl Fn(usize) -> Transform) -> Transform {
        let plainly = |bone: usize| self.bones[bone].transform(local(self.bones[bone].partner));
        let reflected = |entry: &ModelSpaceBone| {
            let image =
                lineage(&self.skeleton, entry.image).fold(entry.offset, |below, bone| affine(local(bone)) * below);
            self.plane.reflection() * image
        };
        let mut parent = DAffine3::IDENTITY;
        for bone in self.skeleton.ancestors(entry.bone) {
            if let Some(above) = self.model_space_bones.iter().find(|other| other.bone == bone) {
                parent = reflected(above) * parent;
                break;
            }
            parent = affine(plainly(bone)) * parent;
        }
        let plain = plainly(entry.bone);
        let unscaled = parent.inverse() * reflected(entry) * DAffine3::from_scale(DVec3::ONE / plain.scale.as_dvec3());
        // Under a bone with a zero scale there is no solution.
        if unscaled.is_finite() {
            Transform { scale: plain.scale, ..Transform::from_affine(unscaled.as_affine3a()) }
        } else {
            plain
        }
    }

    /// Gives new keys to the model-space bones that `mirrored` has in the wrong place.
    pub(super) fn record_model_space_bones(&self, motion: &Motion, mirrored: &mut Motion) -> Result<(), Error> {
        for entry in &self.model_space_bones {
            let mut recorder = Recorder::new(&Pose::new(&self.skeleton), None);
            let above = lineage(&self.skeleton, entry.bone).map(|bone| self.bones[bone].partner);
            let images = self.model_space_bones.iter().flat_map(|other| lineage(&self.skeleton, other.image));
            let timings = above.chain(images).filter_map(|bone| motion.bone(bone)).flat_map(|chains| chains.timings());
            let times = Times::merged(timings.map(|(times, how)| (times, how == Interpolation::Step)), motion.length());

            let local_at = |time: f32| self.model_space_local(entry, &|bone| motion.sample_local(time, bone));
            let probes =
                times.keys.windows(2).flat_map(|span| PROBES.map(|share| span[0] + (span[1] - span[0]) * share));
            let is_right =
                |time: f32| recorder.is_near(entry.bone, local_at(time), mirrored.sample_local(time, entry.bone));
            if times.keys.iter().copied().chain(probes).all(is_right) {
                continue;
            }
            // Where no keys can follow it, as through a scale of zero, it keeps those that it has.
            let recorded =
                recorder.record(&[entry.bone], &times, &mut |time, pose| pose.set_local(entry.bone, local_at(time)));
            if recorded.is_ok() {
                recorder.write(mirrored)?;
            }
        }
        Ok(())
    }
}

fn affine(local: Transform) -> DAffine3 {
    let rotation = local.rotation.as_dquat().normalize();
    DAffine3::from_scale_rotation_translation(local.scale.as_dvec3(), rotation, local.translation.as_dvec3())
}
