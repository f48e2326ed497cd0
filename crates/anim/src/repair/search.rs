//! Finding the two moments of a motion that are most alike.
//!
//! As in motion matching, each has a feature vector: the joints' positions and velocities, without the travel over the
//! ground. A span's cost is the distance between its ends over the distance from its start to its middle. So a stride
//! beats standing still, and one stride beats two.

use std::ops::RangeInclusive;

use bunraku_math::glam::Vec3;

use super::travel::Trajectory;
use crate::pose::position;
use crate::{Error, Motion, Pose, Track};

/// The moments are a capture's frames, or else this many a second.
const USUAL_RATE: f32 = 60.0;
const LOWEST_RATE: f32 = 20.0;
/// A velocity is measured over this many seconds either side, and counts as the distance gone in that many.
const VELOCITY_STEP: f32 = 0.025;
const VELOCITY_WEIGHT: f32 = 0.1;
/// The most spans times joints that are compared, and the most moments times joints. Past either, frames are skipped.
const MAX_COMPARISONS: f32 = 2e8;
const MAX_SAMPLES: f32 = 4e6;

impl Motion {
    /// Returns the span, of a length within `seconds`, that makes the best loop: its ends are alike in pose, velocity
    /// and heading, and the figure moves in between.
    ///
    /// # Errors
    ///
    /// If the motion has no span of such a length, or nothing in it moves.
    pub fn find_loop(&self, seconds: RangeInclusive<f32>) -> Result<RangeInclusive<f32>, Error> {
        let times = self.candidate_times(*seconds.end());
        let ends = |start: usize| {
            let shortest = times.partition_point(|&end| end - times[start] < *seconds.start());
            shortest.max(start + 1)..times.partition_point(|&end| end - times[start] <= *seconds.end())
        };
        if (0..times.len()).all(|start| ends(start).is_empty()) {
            return Err(Error::Invalid("the motion has no span of the length wanted"));
        }
        let features = self.features(&times)?;
        let difference = |one: usize, other: usize| -> f32 {
            features[one].iter().zip(&features[other]).map(|(one, other)| one.distance_squared(*other)).sum()
        };
        let mut best: Option<(f32, RangeInclusive<f32>)> = None;
        for start in 0..times.len() {
            for end in ends(start) {
                let cost = difference(start, end) / difference(start, start.midpoint(end));
                if cost.is_finite() && best.as_ref().is_none_or(|(least, _)| cost < *least) {
                    best = Some((cost, times[start]..=times[end]));
                }
            }
        }
        best.map(|(_, span)| span).ok_or(Error::Invalid("nothing in the motion moves"))
    }

    fn candidate_times(&self, longest: f32) -> Vec<f32> {
        let (length, joints) = (self.length(), self.skeleton().bones().len().max(1) as f32);
        let keys = self.bones().map(|(bone, _)| self.key_times(Track::Rotation(bone), 0.0..=length));
        let frames =
            keys.max_by_key(ExactSizeIterator::len).filter(|keys| keys.len() as f32 > LOWEST_RATE * length + 1.0);
        let count = frames.as_ref().map_or((USUAL_RATE * length).ceil(), |frames| frames.len() as f32);
        let most = (MAX_COMPARISONS / joints / (longest / length).clamp(1e-6, 1.0)).sqrt().min(MAX_SAMPLES / joints);
        match frames {
            Some(frames) => frames.step_by((count / most).ceil().max(1.0) as usize).collect(),
            None => {
                let steps = count.min(most).max(1.0) as usize;
                (0..=steps).map(|step| length * (step as f32 / steps as f32)).collect()
            }
        }
    }

    /// Returns for each time the joints' positions and then their velocities. Bones that stay behind, such as a root,
    /// are left out.
    fn features(&self, times: &[f32]) -> Result<Vec<Vec<Vec3>>, Error> {
        let (path, mut pose) = (Trajectory::of(self)?, Pose::new(self.skeleton()));
        let mut joints = |time: f32| {
            self.sample(time, &mut pose)?;
            let matrices = pose.to_model_matrices();
            let ground = path.as_ref().map_or(Vec3::ZERO, |path| position(&matrices[path.hips]).with_y(0.0));
            let bones = (0..matrices.len()).filter(|&bone| path.as_ref().is_none_or(|path| path.goes_along[bone]));
            // A point beside each joint makes the turn of a bone without children count.
            let point = |bone: usize| matrices[bone].transform_point3(self.probe_offset(bone)) - ground;
            Ok::<Vec<Vec3>, Error>(bones.map(point).collect())
        };
        let mut moment = |&time: &f32| {
            let (before, after) = ((time - VELOCITY_STEP).max(0.0), (time + VELOCITY_STEP).min(self.length()));
            let (mut now, from, to) = (joints(time)?, joints(before)?, joints(after)?);
            now.extend(from.into_iter().zip(to).map(|(from, to)| (to - from) * VELOCITY_WEIGHT / (after - before)));
            Ok(now)
        };
        times.iter().map(&mut moment).collect()
    }

    fn probe_offset(&self, bone: usize) -> Vec3 {
        let bones = self.skeleton().bones();
        let is_leaf = self.skeleton().children(bone).len() == 0;
        if !is_leaf {
            return Vec3::ZERO;
        }
        let length = bones[bone].rest.translation.length();
        // A lone bone at the origin has nothing else to give it a size.
        let length = if length > 0.0 || bones.len() > 1 { length } else { 1.0 };
        Vec3::splat(0.5 * length)
    }
}
