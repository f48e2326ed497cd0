//! Where a figure goes over the ground, and which way it faces.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bunraku_math::glam::{Mat3A, Mat4, Quat, Vec3};

use crate::humanoid::{Humanoid, hangs_from, line, lineage};
use crate::pose::position;
use crate::{Error, Interpolation, Key, KeyChain, Motion, Pose, Track};

/// How many moments show the path.
const SAMPLES: usize = 64;
/// A bone travels if it ranges at least this share as far as the hips do.
const TRAVELS: f32 = 0.5;
/// What is taken out as travel is a spline through the positions of the hips, about this many seconds apart.
const STRIDE: f32 = 1.3;
const MAX_STRIDES: f32 = 100_000.0;
/// A figure that turns by more than this, in radians, faces as it starts. Any other faces as it does on the whole.
const TURNING: f32 = 0.5;
/// Travel that is within this of straight on, sideways or backwards, in radians, is meant to be so.
const SNAP_ANGLE: f32 = 0.35;
/// Travel has a direction if it ends at least this share of its range from its start.
const DIRECTED: f32 = 0.65;

pub(super) struct Trajectory {
    /// A humanoid's hips, or else the first bone whose translation has keys.
    pub(super) hips: usize,
    /// The bones that carry the travel: one above the hips, and IK targets beside it.
    pub(super) root_bones: Vec<usize>,
    /// Whether each bone is one of those or below one.
    pub(super) goes_along: Vec<bool>,
    /// The size of the ground that the hips cover.
    pub(super) range: f32,
    /// At even times from start to end: the hips on the ground, and their turn from rest, unwound.
    positions: Vec<Vec3>,
    headings: Vec<f32>,
}

impl Trajectory {
    pub(super) fn of(motion: &Motion) -> Result<Option<Self>, Error> {
        let (skeleton, body) = (motion.skeleton(), Humanoid::new(motion.skeleton()).body);
        let moves = |&bone: &usize| motion.times(Track::Translation(bone)).len() > 1;
        let Some(hips) = body.hips.or_else(|| skeleton.parents_first().find(moves)) else { return Ok(None) };
        let mut pose = Pose::new(skeleton);
        let rest = pose.to_model_matrices();
        let rest_left = line(&rest, body.legs[1][0], body.legs[0][0]).unwrap_or(Vec3::X);
        let left = rest[hips].inverse().transform_vector3(rest_left);

        let (mut positions, mut headings) = (Vec::new(), Vec::<f32>::new());
        let mut bounds = vec![(Vec3::MAX, Vec3::MIN); rest.len()];
        for step in 0..=SAMPLES {
            motion.sample(motion.length() * step as f32 / SAMPLES as f32, &mut pose)?;
            let matrices = pose.to_model_matrices();
            for ((low, high), matrix) in bounds.iter_mut().zip(matrices.iter()) {
                (*low, *high) = (low.min(position(matrix)), high.max(position(matrix)));
            }
            let heading = yaw(matrices[hips].transform_vector3(left)) - yaw(rest_left);
            let last = headings.last().copied().unwrap_or(0.0);
            headings.push(last + (heading - last + PI).rem_euclid(TAU) - PI);
            positions.push(position(&matrices[hips]).with_y(0.0));
        }

        let range_of = |bone: usize| (bounds[bone].1 - bounds[bone].0).with_y(0.0).length();
        let travels = |&bone: &usize| moves(&bone) && range_of(bone) > TRAVELS * range_of(hips);
        let top = lineage(skeleton, hips).filter(travels).last().unwrap_or(hips);
        let (mut root_bones, mut goes_along) = (Vec::new(), vec![false; rest.len()]);
        for bone in skeleton.parents_first() {
            goes_along[bone] = skeleton.bones()[bone].parent.is_some_and(|parent| goes_along[parent]);
            if bone == top || (!goes_along[bone] && travels(&bone) && !hangs_from(skeleton, top, bone)) {
                root_bones.push(bone);
                goes_along[bone] = true;
            }
        }
        Ok(Some(Self { hips, root_bones, goes_along, range: range_of(hips), positions, headings }))
    }

    /// Returns the displacement over the ground from start to end.
    pub(super) fn net(&self) -> Vec3 {
        self.positions[SAMPLES] - self.positions[0]
    }

    fn heading(&self) -> f32 {
        if (self.headings[SAMPLES] - self.headings[0]).abs() > TURNING {
            return self.headings[0];
        }
        self.headings[1..].iter().sum::<f32>() / SAMPLES as f32
    }
}

impl Motion {
    /// Takes out the travel over the ground, so that the figure stays where it rests. Its sway, its height and its
    /// turns stay. To move a character by that travel instead, see [`RootMotion`](crate::RootMotion).
    ///
    /// # Errors
    ///
    /// If a value would be too large for `f32`.
    pub fn put_in_place(&mut self) -> Result<(), Error> {
        let Some(path) = Trajectory::of(self)? else { return Ok(()) };
        let (length, before) = (self.length(), self.clone());
        let hips_at = |time: f32| position(&before.model_matrix(Some(path.hips), time)).with_y(0.0);
        let strides = (length / STRIDE).floor().clamp(1.0, MAX_STRIDES) as usize;
        let times = (0..=strides).map(|stride| length * (stride as f32 / strides as f32));
        let track =
            KeyChain::from_keys(Interpolation::LoopSpline, times.clone().map(|time| Key::new(time, hips_at(time))))?;
        let on_track = |time: f32| match strides {
            1 => path.positions[0] + path.net() * if length > 0.0 { time / length } else { 0.0 },
            _ => track.sample(time).unwrap_or_default(),
        };

        let sway = |step: usize| path.positions[step] - on_track(length * step as f32 / SAMPLES as f32);
        let rest = Pose::new(self.skeleton()).model_matrix(path.hips).unwrap_or_default();
        let home = position(&rest).with_y(0.0) - (0..SAMPLES).map(sway).sum::<Vec3>() / SAMPLES as f32;
        self.all_or_nothing(|motion| {
            for &bone in &path.root_bones {
                motion.add_keys(Track::Translation(bone), [0.0, length])?;
                motion.offset_track(Track::Translation(bone), |time| {
                    before.in_parent(bone, time, home - on_track(time))
                })?;
            }
            Ok(())
        })
    }

    /// Turns the motion, travel and all, to face as the rest pose does, and moves it to start where that stands. A walk
    /// then goes straight ahead, and a strafe straight to the side.
    ///
    /// # Errors
    ///
    /// If a value would be too large for `f32`.
    #[doc(alias = "reface")]
    pub fn face_forwards(&mut self) -> Result<(), Error> {
        let Some(path) = Trajectory::of(self)? else { return Ok(()) };
        let mut heading = path.heading();
        // The angle from the nearest of those four directions to the travel.
        let askew = (yaw(path.net()) - heading + FRAC_PI_2 / 2.0).rem_euclid(FRAC_PI_2) - FRAC_PI_2 / 2.0;
        if path.net().length() > DIRECTED * path.range && askew.abs() < SNAP_ANGLE {
            heading += askew;
        }
        let rest = Pose::new(self.skeleton()).model_matrix(path.hips).unwrap_or_default();
        let turn = Mat4::from_rotation_translation(Quat::from_rotation_y(-heading), position(&rest).with_y(0.0))
            * Mat4::from_translation(-path.positions[0]);
        let before = self.clone();
        self.all_or_nothing(|motion| {
            for &bone in &path.root_bones {
                let parent = |time: f32| before.model_matrix(before.skeleton().bones()[bone].parent, time);
                motion.add_keys(Track::Translation(bone), [])?;
                motion
                    .bone_mut(bone)?
                    .translation
                    .warp(|time, place| (parent(time).inverse() * turn * parent(time)).transform_point3(place))?;
                // Under a mirroring parent the turn goes the other way.
                let axis = before.in_parent(bone, 0.0, Vec3::Y).normalize() * parent(0.0).determinant().signum();
                motion.add_keys(Track::Rotation(bone), [])?;
                motion.bone_mut(bone)?.rotation.turn(Quat::from_axis_angle(axis, -heading))?;
            }
            Ok(())
        })
    }

    /// Returns a vector in model space as one in the space of a bone's parent.
    pub(super) fn in_parent(&self, bone: usize, time: f32, vector: Vec3) -> Vec3 {
        Mat3A::from_mat4(self.model_matrix(self.skeleton().bones()[bone].parent, time)).inverse() * vector
    }

    fn model_matrix(&self, bone: Option<usize>, time: f32) -> Mat4 {
        let bones = bone.into_iter().flat_map(|bone| lineage(self.skeleton(), bone));
        bones.fold(Mat4::IDENTITY, |below, bone| self.sample_local(time, bone).to_mat4() * below)
    }
}

fn yaw(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}
