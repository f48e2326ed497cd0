//! A motion sampled at even times, without scale.

use bunraku_anim::glam::{Mat3, Quat, Vec3};
use bunraku_anim::{Euler, EulerChain, EulerOrder, Motion, Pose, RotationChain};

use super::grid::Grid;
use crate::Error;
use crate::bvh::keys::unwrapped;

/// Less than this, in radians or against a length, is rounding.
const ROUNDING: f32 = 1e-6;
/// A scale that changes by less than this part of itself counts as constant.
const SCALE_TOLERANCE: f32 = 1e-4;

/// One bone's offset, and its values in each frame.
pub(super) struct Track {
    pub(super) offset: Vec3,
    pub(super) positions: Vec<Vec3>,
    pub(super) order: EulerOrder,
    pub(super) degrees: Vec<Vec3>,
}

impl Track {
    /// `Zrotation Xrotation Yrotation`, which every reader knows.
    pub(super) const USUAL_ORDER: EulerOrder = EulerOrder::Yxz;

    pub(super) fn moves(&self) -> bool {
        self.positions.iter().any(|position| position.distance(self.offset) > ROUNDING * self.offset.length())
    }

    pub(super) fn turns(&self) -> bool {
        self.degrees.iter().any(|degrees| degrees.length() > ROUNDING.to_degrees())
    }
}

pub(super) struct Frames {
    pub(super) grid: Grid,
    /// One for each bone.
    pub(super) tracks: Vec<Track>,
    pub(super) loses_scale: bool,
}

impl Frames {
    pub(super) fn sample(motion: &Motion, grid: Grid) -> Result<Self, Error> {
        let mut rigid = RigidPose::at_rest(motion)?;
        let rest = rigid.bones.clone();
        let mut positions = vec![Vec::new(); rest.len()];
        let mut rotations = vec![Vec::new(); rest.len()];
        let mut loses_scale = false;
        for time in grid.times() {
            for (index, bone) in rigid.sample(time)?.iter().enumerate() {
                positions[index].push(bone.position);
                rotations[index].push(bone.rotation);
                let scale = rest[index].stretch.x_axis.x;
                loses_scale |= !bone.stretch.abs_diff_eq(Mat3::IDENTITY * scale, SCALE_TOLERANCE * scale.abs());
            }
        }
        let track = |(bone, (positions, rotations)): (usize, (Vec<Vec3>, Vec<Quat>))| {
            let (order, degrees) = angles(plain_euler_chain(motion, bone), grid, &rotations);
            Track { offset: rest[bone].position, positions, order, degrees }
        };
        Ok(Self { grid, tracks: positions.into_iter().zip(rotations).enumerate().map(track).collect(), loses_scale })
    }

    /// Returns how far playing the frames strays from the motion between them: the largest angle in radians, or
    /// distance against the longest offset, on any bone. Of a very large motion, an even sample is checked.
    pub(super) fn error(&self, motion: &Motion) -> Result<f32, Error> {
        // Not halves or thirds, at which whole turns would hide.
        const FRACTIONS: [f64; 3] = [0.07, 0.47, 0.91];
        const MAX_CHECKS: usize = 1_000_000;
        let stride = (self.grid.steps * self.tracks.len()).div_ceil(MAX_CHECKS).max(1);
        let steps = (0..self.grid.steps).step_by(stride);
        let length = |track: &Track| track.offset.length().max(track.positions[0].length());
        let size = self.tracks.iter().map(length).fold(0.0, f32::max);
        let size = if size > 0.0 { size } else { 1.0 };

        let mut rigid = RigidPose::at_rest(motion)?;
        let mut worst = 0.0_f32;
        for (step, fraction) in steps.flat_map(|step| FRACTIONS.map(|fraction| (step, fraction))) {
            let [start, time, end] = [0.0, fraction, 1.0].map(|part| self.grid.time(step as f64 + part));
            let fraction = (time - start) / (end - start);
            for (bone, track) in rigid.sample(time)?.iter().zip(&self.tracks) {
                let between = |values: &[Vec3]| values[step].lerp(values[step + 1], fraction);
                let rotation = Euler::from_degrees(between(&track.degrees), track.order).to_quat();
                let angle = 2.0 * (rotation.conjugate() * bone.rotation).xyz().length();
                worst = worst.max(angle).max(between(&track.positions).distance(bone.position) / size);
            }
        }
        Ok(worst)
    }
}

/// Returns a bone's chain if its angles are the whole rotation, as those of BVH are.
pub(super) fn plain_euler_chain(motion: &Motion, bone: usize) -> Option<&EulerChain> {
    let RotationChain::Euler(chain) = &motion.bone(bone)?.rotation else { return None };
    let is_plain = [chain.pre(), chain.post()].iter().all(|rotation| rotation.xyz().length() < ROUNDING);
    (is_plain && !chain.degrees.is_empty()).then_some(chain)
}

/// Each frame's angles lie nearest to the frame's before, which is how a reader takes them.
fn angles(own: Option<&EulerChain>, grid: Grid, rotations: &[Quat]) -> (EulerOrder, Vec<Vec3>) {
    let order = own.map_or_else(|| order_for(rotations), EulerChain::order);
    let mut previous: Option<Euler> = None;
    let angles = |(time, &rotation): (f32, &Quat)| {
        let exact = own.and_then(|chain| chain.degrees.sample(time)).map(|degrees| Euler::from_degrees(degrees, order));
        let next = match (previous, exact) {
            (Some(previous), Some(exact)) => unwrapped(previous, exact),
            (Some(previous), None) => previous.nearest(rotation),
            (None, _) => exact.unwrap_or_else(|| Euler::from_quat(rotation, order)),
        };
        previous = Some(next);
        next.degrees
    };
    (order, grid.times().zip(rotations).map(angles).collect())
}

/// Near gimbal lock the angles swing wildly between frames, so a bone that comes near it gets another order.
fn order_for(rotations: &[Quat]) -> EulerOrder {
    // The sine of 60°.
    const NEAR_LOCK: f32 = 0.866;
    let greatest_middle_sine = |order: &EulerOrder| {
        let [first, _, last] = order.axes();
        rotations.iter().map(|&rotation| (rotation * Vec3::AXES[first])[last].abs()).fold(0.0, f32::max)
    };
    if greatest_middle_sine(&Track::USUAL_ORDER) < NEAR_LOCK {
        return Track::USUAL_ORDER;
    }
    // The bits of numbers that are not negative sort as the numbers do.
    EulerOrder::ALL.into_iter().min_by_key(|order| greatest_middle_sine(order).to_bits()).unwrap_or_default()
}

/// A bone in its parent's space, once no bone has a scale.
#[derive(Clone, Copy)]
struct RigidBone {
    position: Vec3,
    rotation: Quat,
    /// What the scales of the bone and its ancestors do to its own space, and so to its children's positions.
    stretch: Mat3,
}

/// A pose in which every bone has the place and the rotations that it had, but no scale.
struct RigidPose<'a> {
    motion: &'a Motion,
    pose: Pose,
    bones: Vec<RigidBone>,
}

impl<'a> RigidPose<'a> {
    fn at_rest(motion: &'a Motion) -> Result<Self, Error> {
        let unset = RigidBone { position: Vec3::ZERO, rotation: Quat::IDENTITY, stretch: Mat3::IDENTITY };
        let bones = vec![unset; motion.skeleton().bones().len()];
        let mut rigid = Self { motion, pose: Pose::new(motion.skeleton()), bones };
        rigid.fold_scales()?;
        Ok(rigid)
    }

    fn sample(&mut self, time: f32) -> Result<&[RigidBone], Error> {
        self.motion.sample(time, &mut self.pose)?;
        self.fold_scales()?;
        Ok(&self.bones)
    }

    fn fold_scales(&mut self) -> Result<(), Error> {
        let skeleton = self.motion.skeleton();
        for index in skeleton.parents_first() {
            let bone = &skeleton.bones()[index];
            let local = self.pose.local(index).unwrap_or(bone.rest);
            let above = bone.parent.map_or(Mat3::IDENTITY, |parent| self.bones[parent].stretch);
            let turn = Mat3::from_quat(local.rotation);
            // Uniform scale passes through a rotation exactly.
            let is_uniform = above == Mat3::IDENTITY * above.x_axis.x;
            let turned = if is_uniform { above } else { turn.transpose() * above * turn };
            let (position, stretch) = (above * local.translation, turned * Mat3::from_diagonal(local.scale));
            if !(position.is_finite() && local.rotation.is_finite()) {
                return Err(Error::invalid("its place is too far out to be written").at(format_args!("bone {index}")));
            }
            self.bones[index] = RigidBone { position, rotation: local.rotation, stretch };
        }
        Ok(())
    }
}
