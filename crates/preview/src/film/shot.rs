use bunraku_anim::Pose;
use bunraku_math::Transform;
use bunraku_math::glam::Mat4;

use crate::Error;

/// A character as it was at one time, for [`Film::from_shots`](crate::Film::from_shots).
#[derive(Clone, Debug)]
pub struct Shot {
    time: f32,
    pose: Pose,
    placement: Transform,
    pub(super) caption: String,
}

impl Shot {
    /// Returns a shot at a time in seconds. `placement` takes model space to the world. The caption is written in the
    /// corner, with a mark for each letter that is not Latin.
    pub fn new(time: f32, pose: Pose, placement: Mat4, caption: impl Into<String>) -> Self {
        Self { time, pose, placement: Transform::from_mat4(placement), caption: caption.into() }
    }
}

/// Returns the seconds from the first to the last.
pub(super) fn checked_length(shots: &[Shot]) -> Result<f32, Error> {
    match (shots.first(), shots.last()) {
        (Some(first), Some(last))
            if shots.is_sorted_by_key(|shot| shot.time) && (last.time - first.time).is_finite() =>
        {
            Ok(last.time - first.time)
        }
        _ => Err(Error::Invalid("there must be a shot, and their times must be finite and ascend")),
    }
}

/// Returns the shots on both sides of a fraction of their time, and how far it is from the one to the other.
pub(super) fn around(shots: &[Shot], fraction: f32) -> (&Shot, &Shot, f32) {
    let (first, last) = (shots[0].time, shots[shots.len() - 1].time);
    let time = first + (last - first) * fraction;
    let before = shots.partition_point(|shot| shot.time <= time).max(1) - 1;
    let (from, to) = (&shots[before], &shots[(before + 1).min(shots.len() - 1)]);
    (from, to, if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 })
}

/// Overwrites `pose`, and returns the placement.
pub(super) fn sample(shots: &[Shot], fraction: f32, pose: &mut Pose) -> Result<Mat4, Error> {
    let (from, to, weight) = around(shots, fraction);
    pose.set_blend(&[(&from.pose, 1.0 - weight), (&to.pose, weight)])?;
    Ok(from.placement.lerp(to.placement, weight).to_mat4())
}
