//! Finds when a clip's feet come down.
//!
//! A foot swings while it is fast over the ground, and lands when it is next slow and low. Lengths are in lengths of
//! the leg.

use bunraku_math::glam::DVec3;

use super::{Axis, Clip};
use crate::humanoid::{Humanoid, Moment, Steps, quantile};
use crate::pose::position;
use crate::{Event, LoopMode, Pose, Skeleton};

/// The names of the events: left, then right.
pub(crate) const FOOTFALLS: [&str; 2] = ["footfall[L]", "footfall[R]"];

const SAMPLES_PER_SECOND: f32 = 120.0;
/// Half an hour at that rate. A longer clip is looked at less often.
const MAX_SAMPLES: f32 = 216_000.0;
/// A foot that is never faster than this, in leg lengths a second, only shuffles.
const MIN_SWING_SPEED: f64 = 0.5;
/// So does one that never lifts by this much.
const MIN_LIFT: f64 = 0.01;
/// A foot swings above the first, and has landed below the second, in parts of the range of its speed.
const SWINGING: f64 = 0.5;
const LANDED: f64 = 0.25;
/// The quantiles that bound that range. A capture often jumps out of a T-pose in its first frame.
const SPEED_QUANTILES: [f64; 2] = [0.1, 0.95];
/// A foot that is higher than this has not landed, however slow.
const MAX_LANDED_HEIGHT: f64 = 0.08;
/// A swing that is shorter than this, in seconds, is a jump in the keys.
const MIN_SWING_SECONDS: f64 = 0.04;
/// One that goes less far than this is a slip or a recoil.
const MIN_SWING_DISTANCE: f64 = 0.1;

/// The legs of a humanoid: left, then right.
pub(crate) struct Feet {
    hips: usize,
    /// The thigh, the shin, the ankle, and the toe or else the ankle again.
    legs: [[usize; 4]; 2],
}

/// How a clip walks.
pub(crate) struct Gait {
    /// With its footfalls among its events.
    pub(crate) clip: Clip,
    /// Of the hips over the ground, as the clip is played.
    pub(crate) speed: f64,
}

impl Clip {
    /// Returns the clip with the events `footfall[L]` and `footfall[R]` where a foot comes down, whether it travels or
    /// runs on the spot. The two share their frames.
    ///
    /// The feet are those of the [`Humanoid`]. Nothing is added if no feet are found, if the clip has such events
    /// already, or if it is a loop in which only one foot comes down. Up is y, unless the clip's
    /// [own root motion](Self::with_root_motion) says otherwise.
    #[doc(alias("footstep", "sync marker"))]
    #[must_use]
    pub fn with_footfalls(&self) -> Self {
        match Feet::find(self.skeleton()) {
            Some(feet) => feet.gait(self, Axis::Y).clip,
            None => self.clone(),
        }
    }
}

impl Feet {
    pub(crate) fn find(skeleton: &Skeleton) -> Option<Self> {
        let body = Humanoid::new(skeleton).body;
        let [left, right] = body.legs.map(|[thigh, shin, foot, toe]| Some([thigh?, shin?, foot?, toe.or(foot)?]));
        Some(Self { hips: body.hips?, legs: [left?, right?] })
    }

    /// `up` counts unless the clip has root motion of its own.
    pub(crate) fn gait(&self, clip: &Clip, up: Axis) -> Gait {
        let count = (clip.length() * SAMPLES_PER_SECOND).round().min(MAX_SAMPLES) as usize;
        let interval = f64::from(clip.length()) / count as f64;
        let steps = self.sample_legs(clip, clip.0.root_motion.map_or(up, |own| own.up), count, interval);
        let Some(Steps { moments, floor, ground, .. }) = steps else { return Gait { clip: clip.clone(), speed: 0.0 } };
        let speeds = moments.iter().map(|moment| (moment.hips_velocity - ground).with_y(0.0).length());
        let speed = speeds.sum::<f64>() / count as f64 * f64::from(clip.speed());

        let loops = clip.loop_mode() == LoopMode::Loop;
        let landings = [0, 1].map(|side| landings(&moments, side, floor, ground, interval, loops));
        let mut events = Vec::new();
        // In a loop, a foot that lands without the other is not stepping: it dangles or recoils.
        if !(loops && landings.iter().any(Vec::is_empty)) {
            for (name, landings) in FOOTFALLS.into_iter().zip(landings) {
                events.extend(landings.into_iter().map(|index| Event::point(name, (index as f64 * interval) as f32)));
            }
        }
        let has_own = clip.events().iter().any(|event| FOOTFALLS.contains(&event.name.as_str()));
        Gait { clip: if has_own || events.is_empty() { clip.clone() } else { clip.with_events(events) }, speed }
    }

    fn sample_legs(&self, clip: &Clip, up: Axis, count: usize, interval: f64) -> Option<Steps> {
        let mut pose = Pose::new(clip.skeleton());
        let mut matrices = pose.to_model_matrices();
        let samples = (0..=count).map(|index| {
            clip.sample_rows(if index == 0 { 0.0 } else { (index as f64 * interval) as f32 }, &mut pose.rows, &[]);
            _ = pose.write_model_matrices(&mut matrices);
            let at = |bone: usize| up.to_ground(position(&matrices[bone]));
            (at(self.hips), self.legs.map(|leg| leg.map(at)))
        });
        Steps::follow(samples, interval)
    }
}

/// Returns the moments at which a foot lands.
fn landings(moments: &[Moment], side: usize, floor: [f64; 2], ground: DVec3, interval: f64, loops: bool) -> Vec<usize> {
    let speed = |moment: &Moment| {
        let [ankle, toe] = moment.velocities[side];
        ankle.distance(ground).min(toe.distance(ground))
    };
    let heights = |moment: &Moment| [0, 1].map(|part| moment.heights[side][part] - floor[part]);
    let lifts = moments.iter().map(|moment| heights(moment)[0].max(heights(moment)[1]));
    if quantile(lifts.clone(), 1.0) - quantile(lifts, 0.0) < MIN_LIFT {
        return Vec::new();
    }
    let [slow, fast] = SPEED_QUANTILES.map(|part| quantile(moments.iter().map(speed), part));
    let swinging = slow + (SWINGING * (fast - slow)).max(MIN_SWING_SPEED);
    let landed = slow + (swinging - slow) * LANDED / SWINGING;

    // A loop is gone through once beforehand, for a swing over its seam.
    let earlier = if loops { moments } else { &[] };
    let (mut landings, mut swing_seconds, mut distance) = (Vec::new(), 0.0, 0.0);
    for (index, moment) in earlier.iter().chain(moments).enumerate() {
        distance += speed(moment) * interval;
        if speed(moment) > swinging {
            swing_seconds += interval;
        } else if speed(moment) < landed && heights(moment).iter().any(|&height| height < MAX_LANDED_HEIGHT) {
            if swing_seconds >= MIN_SWING_SECONDS && distance >= MIN_SWING_DISTANCE && index >= earlier.len() {
                landings.push(index - earlier.len());
            }
            (swing_seconds, distance) = (0.0, 0.0);
        }
    }
    landings
}
