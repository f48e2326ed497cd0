//! The bones that have to be mirrored in model space.
//!
//! Mirroring each local transform by itself is right as long as partners hang from partners, or from a bone on the
//! plane. A *stray* does not: Unreal's two hand targets hang from a bone that lies on the right hand. That bone is a
//! stray too, as it has no partner and must stay on its hand.

use bunraku_math::glam::{DAffine3, DVec3};

use super::Symmetry;
use super::frames::Frame;
use crate::humanoid::{Body, Hierarchy, lineage};
use crate::motion::record::{Recorder, Times};
use crate::motion::refine::PROBES;
use crate::{Error, Interpolation, Motion, Pose, Transform};

/// The most that are corrected, so that mirroring a pose needs no allocation.
pub(super) const MAX_STRAYS: usize = 16;
/// A bone is off the plane by more than this share of the distance between partners.
const OFF_PLANE: f64 = 0.05;
/// Bones deeper in the tree than this are left as they are, which bounds the time taken.
const MAX_DEPTH: usize = 64;
/// A scale is even if its axes differ by less than this share.
const EVEN_SCALE: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stray {
    pub(super) bone: usize,
    /// The bone whose reflection it is.
    image: usize,
    /// Where it is in the space of that reflection.
    offset: DAffine3,
}

impl Symmetry {
    pub(super) fn find_strays(&self, frames: &[Frame], width: f64, body: &Body, hierarchy: &Hierarchy) -> Vec<Stray> {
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
        let stray = |bone: usize| {
            let image = image(bone)?;
            let offset = (self.plane.reflection() * frames[image].to_affine()).inverse() * frames[bone].to_affine();
            // Uneven scale would make shear, which a bone cannot hold.
            let is_plain = |(depth, above): (usize, usize)| {
                let scale = bones[above].rest.scale.abs();
                depth < MAX_DEPTH && scale.max_element() <= (1.0 + EVEN_SCALE) * scale.min_element()
            };
            let are_plain = [bone, image].iter().all(|&bone| lineage(&self.skeleton, bone).enumerate().all(is_plain));
            (offset.is_finite() && are_plain).then_some(Stray { bone, image, offset })
        };
        self.skeleton.parents_first().filter_map(stray).take(MAX_STRAYS).collect()
    }

    /// Returns a stray's mirrored transform, given a way to read the plain pose.
    pub(super) fn stray_local(&self, stray: &Stray, local: &impl Fn(usize) -> Transform) -> Transform {
        let plainly = |bone: usize| self.bones[bone].transform(local(self.bones[bone].partner));
        let reflected = |stray: &Stray| {
            let image =
                lineage(&self.skeleton, stray.image).fold(stray.offset, |below, bone| affine(local(bone)) * below);
            self.plane.reflection() * image
        };
        let mut parent = DAffine3::IDENTITY;
        for bone in self.skeleton.ancestors(stray.bone) {
            if let Some(above) = self.strays.iter().find(|other| other.bone == bone) {
                parent = reflected(above) * parent;
                break;
            }
            parent = affine(plainly(bone)) * parent;
        }
        let plain = plainly(stray.bone);
        let unscaled = parent.inverse() * reflected(stray) * DAffine3::from_scale(DVec3::ONE / plain.scale.as_dvec3());
        // Under a collapsed bone there is no telling.
        if unscaled.is_finite() {
            Transform { scale: plain.scale, ..Transform::from_affine(unscaled.as_affine3a()) }
        } else {
            plain
        }
    }

    /// Gives new keys to the strays that `mirrored` has in the wrong place.
    pub(super) fn record_strays(&self, motion: &Motion, mirrored: &mut Motion) -> Result<(), Error> {
        for stray in &self.strays {
            let mut recorder = Recorder::new(&Pose::new(&self.skeleton), None);
            let above = lineage(&self.skeleton, stray.bone).map(|bone| self.bones[bone].partner);
            let images = self.strays.iter().flat_map(|other| lineage(&self.skeleton, other.image));
            let timings = above.chain(images).filter_map(|bone| motion.bone(bone)).flat_map(|chains| chains.timings());
            let times = Times::merged(timings.map(|(times, how)| (times, how == Interpolation::Step)), motion.length());

            let local_at = |time: f32| self.stray_local(stray, &|bone| motion.sample_local(time, bone));
            let probes =
                times.keys.windows(2).flat_map(|span| PROBES.map(|share| span[0] + (span[1] - span[0]) * share));
            let is_right =
                |time: f32| recorder.is_near(stray.bone, local_at(time), mirrored.sample_local(time, stray.bone));
            if times.keys.iter().copied().chain(probes).all(is_right) {
                continue;
            }
            // Where no keys can follow it, as through a scale of zero, it keeps those that it has.
            if recorder
                .record(&[stray.bone], &times, &mut |time, pose| pose.set_local(stray.bone, local_at(time)))
                .is_ok()
            {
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
