use bunraku_anim::Pose;
use bunraku_math::Transform;
use bunraku_math::glam::Mat4;

use crate::Error;

/// A character as it was at one time, for [`Film::from_snapshots`](crate::Film::from_snapshots).
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Snapshot {
    time: f32,
    pose: Pose,
    placement: Transform,
    pub(super) caption: String,
}

impl Snapshot {
    /// Returns a snapshot at a time in seconds. `placement` takes model space to the world. The caption is written
    /// in the corner, with a mark for each letter that is not Latin.
    pub fn new(time: f32, pose: Pose, placement: Mat4, caption: impl Into<String>) -> Self {
        Self { time, pose, placement: Transform::from_mat4(placement), caption: caption.into() }
    }
}

/// Returns the seconds from the first to the last.
pub(super) fn checked_length(snapshots: &[Snapshot]) -> Result<f32, Error> {
    match (snapshots.first(), snapshots.last()) {
        (Some(first), Some(last))
            if snapshots.is_sorted_by_key(|snapshot| snapshot.time) && (last.time - first.time).is_finite() =>
        {
            Ok(last.time - first.time)
        }
        _ => Err(Error::Invalid("there must be a snapshot, and their times must be finite and ascend")),
    }
}

/// Returns the snapshots on both sides of a fraction of their time, and how far it is from the one to the other.
pub(super) fn around(snapshots: &[Snapshot], fraction: f32) -> (&Snapshot, &Snapshot, f32) {
    let (first, last) = (snapshots[0].time, snapshots[snapshots.len() - 1].time);
    let time = first + (last - first) * fraction;
    let before = snapshots.partition_point(|snapshot| snapshot.time <= time).max(1) - 1;
    let (from, to) = (&snapshots[before], &snapshots[(before + 1).min(snapshots.len() - 1)]);
    (from, to, if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 })
}

/// Overwrites `pose`, and returns the placement.
pub(super) fn sample(snapshots: &[Snapshot], fraction: f32, pose: &mut Pose) -> Result<Mat4, Error> {
    let (from, to, weight) = around(snapshots, fraction);
    pose.set_blend(&[(&from.pose, 1.0 - weight), (&to.pose, weight)])?;
    Ok(from.placement.lerp(to.placement, weight).to_mat4())
}
