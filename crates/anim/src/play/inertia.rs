use bunraku_math::glam::Quat;
use bunraku_math::simd::QuatX8;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::fade::checked_duration;
use super::ticks;
use crate::rows::Rows;
use crate::{Error, Pose, Skeleton};

/// Hides a switch between two motions: their difference in pose and velocity is added to the new one, and dies away.
///
/// This is inertialization. Unlike a cross-fade, it needs nothing more of the old motion once it has started.
/// [`Fade::inertial`](crate::Fade::inertial) does all this in an animator.
///
/// ```
/// use bunraku_anim::{Bone, Inertia, Pose, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Lift", None, Transform::IDENTITY)])?;
/// let (mut old, new) = (Pose::new(&skeleton), Pose::new(&skeleton));
/// old.set_local(0, Transform::from_translation(Vec3::Y))?;
///
/// let mut inertia = Inertia::new(&skeleton);
/// inertia.start([&old, &old], [&new, &new], 0.01, 0.5)?;
/// inertia.advance(0.25)?;
/// let mut pose = new.clone();
/// inertia.apply(&mut pose)?;
/// assert_eq!(pose.local(0).unwrap().translation.y, 0.5);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "inertialization")]
pub struct Inertia {
    pub(super) elapsed: i64,
    pub(super) duration: i64,
    /// The difference at the switch. For rotations, the quaternion from new to old less the identity.
    pub(super) offset: Pose,
    /// Its change per second.
    pub(super) velocity: Rows,
}

impl Inertia {
    /// Returns one that is at rest, and leaves poses as they are.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { elapsed: 0, duration: 0, offset: Pose::new(skeleton), velocity: skeleton.rest_rows().clone() }
    }

    /// Starts on a switch, to be over in `seconds`. `old` and `new` each hold the pose at the switch, and the pose
    /// `interval` seconds later; for the frame before, give a negative interval.
    ///
    /// To interrupt an earlier switch, give `old` with that one applied.
    ///
    /// # Errors
    ///
    /// If a pose is of another skeleton, the interval is zero, `seconds` is negative, or either is not finite.
    pub fn start(&mut self, old: [&Pose; 2], new: [&Pose; 2], interval: f32, seconds: f32) -> Result<(), Error> {
        old.iter().chain(&new).try_for_each(|pose| self.offset.skeleton().check_matches(pose.skeleton()))?;
        if !interval.is_normal() {
            return Err(Error::Invalid("the interval must be finite and not zero"));
        }
        self.start_rows(old.map(|pose| &pose.rows), new.map(|pose| &pose.rows), interval, checked_duration(seconds)?);
        Ok(())
    }

    pub(super) fn start_rows(&mut self, old: [&Rows; 2], new: [&Rows; 2], interval: f32, duration: i64) {
        (self.elapsed, self.duration) = (0, duration);
        dispatch!(Level::new(), simd => measure(simd, old, new, interval, [&mut self.offset.rows, &mut self.velocity]));
    }

    /// Moves on by a step in seconds.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn advance(&mut self, seconds: f64) -> Result<(), Error> {
        self.advance_ticks(ticks::from_step(seconds)?);
        Ok(())
    }

    /// Adds what is left of the difference to a pose of the new motion.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton.
    pub fn apply(&self, pose: &mut Pose) -> Result<(), Error> {
        self.offset.skeleton().check_matches(pose.skeleton())?;
        self.apply_ahead(0, &mut pose.rows);
        Ok(())
    }

    /// Returns whether nothing is left of the difference.
    pub fn is_finished(&self) -> bool {
        self.remaining() == 0
    }

    #[inline]
    pub(super) fn remaining(&self) -> i64 {
        self.duration - self.elapsed
    }

    #[inline]
    pub(super) fn advance_ticks(&mut self, step: i64) {
        self.elapsed = (self.elapsed + step).min(self.duration);
    }

    pub(super) fn apply_ahead(&self, ahead: i64, rows: &mut Rows) {
        if ahead < self.remaining() {
            // The cubic that starts with the offset and the velocity, and ends with neither.
            let seconds = ticks::to_time(self.elapsed + ahead);
            let done = seconds / ticks::to_time(self.duration);
            let left = (1.0 - done) * (1.0 - done);
            let terms = [(&self.offset.rows, left * (1.0 + 2.0 * done)), (&self.velocity, left * seconds)];
            dispatch!(Level::new(), simd => displace(simd, rows, terms));
        }
    }
}

impl Clone for Inertia {
    fn clone(&self) -> Self {
        Self { offset: self.offset.clone(), velocity: self.velocity.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.elapsed, self.duration) = (source.elapsed, source.duration);
        self.offset.clone_from(&source.offset);
        self.velocity.clone_from(&source.velocity);
    }
}

/// Writes the offset from the new pose to the old, and its velocity.
#[inline(always)]
fn measure<S: Simd>(simd: S, old: [&Rows; 2], new: [&Rows; 2], interval: f32, results: [&mut Rows; 2]) {
    let [(offsets, linear_offsets), (velocities, linear_velocities)] = results.map(Rows::split_mut);
    let (old, new) = (old.map(Rows::split), new.map(Rows::split));
    let (one, rate) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, interval.recip()));
    let identity = QuatX8::splat(simd, Quat::IDENTITY);
    for (group, (offset, velocity)) in offsets.iter_mut().zip(velocities).enumerate() {
        let now = QuatX8::load(simd, &old[0].0[group]) * QuatX8::load(simd, &new[0].0[group]).conjugate();
        let next = QuatX8::load(simd, &old[1].0[group]) * QuatX8::load(simd, &new[1].0[group]).conjugate();
        let now = now * identity.toward(now, one);
        identity.mul_add(-one, now).store(offset);
        next.mul_add(now.toward(next, rate), now * -rate).store(velocity);
    }
    for (row, (offset, velocity)) in linear_offsets.iter_mut().zip(linear_velocities).enumerate() {
        let now = old[0].1[row].load(simd) - new[0].1[row].load(simd);
        let next = old[1].1[row].load(simd) - new[1].1[row].load(simd);
        offset.store(now);
        velocity.store((next - now) * rate);
    }
}

/// Each term is an offset or a velocity, with its factor.
#[inline(always)]
fn displace<S: Simd>(simd: S, rows: &mut Rows, terms: [(&Rows, f32); 2]) {
    let (rotations, linear) = rows.split_mut();
    let [(offsets, linear_offsets), (velocities, linear_velocities)] = terms.map(|(rows, _)| rows.split());
    let (share, seconds) = (f32x8::splat(simd, terms[0].1), f32x8::splat(simd, terms[1].1));
    let identity = QuatX8::splat(simd, Quat::IDENTITY);
    for ((row, offset), velocity) in rotations.iter_mut().zip(offsets).zip(velocities) {
        let turn = QuatX8::load(simd, velocity).mul_add(seconds, QuatX8::load(simd, offset).mul_add(share, identity));
        (turn * QuatX8::load(simd, row)).normalize().store(row);
    }
    for ((row, offset), velocity) in linear.iter_mut().zip(linear_offsets).zip(linear_velocities) {
        row.store(velocity.load(simd).mul_add(seconds, offset.load(simd).mul_add(share, row.load(simd))));
    }
}

#[cfg(test)]
mod tests {
    use bunraku_math::glam::Vec4;
    use bunraku_math::simd::levels;
    use proptest::prelude::*;

    use super::*;
    use crate::Transform;
    use crate::testing::{beside, check_each, five_poses, seeded};

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn inertia_is_its_scalar_form(poses in five_poses()) {
            // With an interval of 0.5 s, 0.7 of the offset and 0.1 s of its velocity are 0.5 of it and 0.2 of the next.
            let local = |_, at: &[Transform]| {
                let now = beside(at[0].rotation * at[2].rotation.inverse(), Vec4::W);
                let turn = Vec4::W * 0.3 + now * 0.5 + beside(at[1].rotation * at[3].rotation.inverse(), now) * 0.2;
                Transform {
                    translation: at[4].translation + (at[0].translation - at[2].translation) * 0.5 + (at[1].translation - at[3].translation) * 0.2,
                    rotation: Quat::from_vec4(turn.normalize()) * at[4].rotation,
                    scale: at[4].scale + (at[0].scale - at[2].scale) * 0.5 + (at[1].scale - at[3].scale) * 0.2,
                }
            };
            let rows = |index: usize| &poses[index].rows;
            for level in levels() {
                let (mut offset, mut velocity, mut found) = (rows(0).clone(), rows(0).clone(), poses[4].clone());
                dispatch!(level, simd => {
                    measure(simd, [rows(0), rows(1)], [rows(2), rows(3)], 0.5, [&mut offset, &mut velocity]);
                    displace(simd, &mut found.rows, [(&offset, 0.7), (&velocity, 0.1)]);
                });
                check_each(&found, &poses, local, |_, at| at[4] + (at[0] - at[2]) * 0.5 + (at[1] - at[3]) * 0.2);
            }
        }
    }
}
