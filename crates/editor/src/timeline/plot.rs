//! One track's values against time, on the screen.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Interpolation, Motion, Track};
use eframe::egui::{Pos2, Rangef, Rect, pos2, remap, vec2};

use super::axis::TimeAxis;

/// Points between samples, and the least between keys that are drawn.
const STRIDE: usize = 2;
const KEY_GAP: usize = 6;
/// A flat curve still gets this much room: in degrees, and for other values.
const MIN_RANGE_DEGREES: f32 = 10.0;
const MIN_RANGE: f32 = 1.0;
/// How far a tangent's handle is from its key, in points.
const HANDLE_LENGTH: f32 = 34.0;
/// Above and below the curves, in points.
const PADDING: f32 = 8.0;

#[derive(Clone, Debug)]
pub(super) struct Plot {
    pub(super) track: Track,
    pub(super) axis: TimeAxis,
    pub(super) rect: Rect,
    /// The values at the bottom and the top.
    pub(super) range: Rangef,
    /// Those in view, unless there are too many to tell apart.
    pub(super) keys: Vec<f32>,
    pub(super) samples: Vec<(f32, Vec3)>,
}

impl Plot {
    pub(super) fn new(motion: &Motion, track: Track, axis: TimeAxis, rect: Rect) -> Self {
        let keys = motion.key_times(track, axis.time(rect.left())..=axis.time(rect.right()));
        let keys: Vec<f32> = if keys.len() < rect.width() as usize / KEY_GAP { keys.collect() } else { Vec::new() };
        let even = (rect.left() as i32..=rect.right() as i32).step_by(STRIDE).map(|x| axis.time(x as f32));
        let mut times: Vec<f32> = even.chain(keys.iter().copied()).collect();
        times.sort_by(f32::total_cmp);
        let samples: Vec<(f32, Vec3)> = times.into_iter().map(|time| (time, value(motion, track, time))).collect();

        let low = samples.iter().map(|(_, value)| value.min_element()).fold(0.0, f32::min);
        let high = samples.iter().map(|(_, value)| value.max_element()).fold(0.0, f32::max);
        let least = if let Track::Rotation(_) = track {
            MIN_RANGE_DEGREES
        } else if high > low {
            0.0
        } else {
            MIN_RANGE
        };
        let spare = (least - (high - low)).max(0.0) / 2.0;
        Self { track, axis, rect, range: Rangef::new(low - spare, high + spare), keys, samples }
    }

    /// A float channel has one curve, and any other track three.
    pub(super) fn curves(&self) -> std::ops::Range<usize> {
        0..if self.track.bone().is_some() { 3 } else { 1 }
    }

    pub(super) fn y(&self, value: f32) -> f32 {
        remap(value, self.range, self.rect.bottom() - PADDING..=self.rect.top() + PADDING)
    }

    /// Returns the change of value for a change of height on the screen.
    pub(super) fn value_delta(&self, points: f32) -> f32 {
        -points * self.range.span() / (self.rect.height() - 2.0 * PADDING).max(1.0)
    }

    pub(super) fn point(&self, motion: &Motion, time: f32, curve: usize) -> Pos2 {
        pos2(self.axis.x(time), self.y(value(motion, self.track, time)[curve]))
    }

    /// Returns the handles before and after the key at a time, where there is one on a curve.
    pub(super) fn handles(&self, motion: &Motion, time: f32, curve: usize) -> [Option<Pos2>; 2] {
        let is_curved =
            !matches!(motion.interpolation(self.track), None | Some(Interpolation::Step | Interpolation::Linear));
        let is_key = self.keys.contains(&time);
        let neighbours = [motion.previous_key([self.track], time), motion.next_key([self.track], time)];
        neighbours.map(|neighbour| {
            if !(is_curved && is_key) {
                return None;
            }
            // The slope is a finite difference, over a hundredth of the way to the neighbouring key.
            let near = time + (neighbour? - time) / 100.0;
            let change = value(motion, self.track, near)[curve] - value(motion, self.track, time)[curve];
            let direction = vec2((near - time) / self.axis.seconds_per_point(), change / self.value_delta(1.0));
            Some(self.point(motion, time, curve) + HANDLE_LENGTH * direction.normalized())
        })
    }
}

/// Returns a track's value at a time: Euler angles for a rotation, and the same number three times for a float channel.
pub(super) fn value(motion: &Motion, track: Track, time: f32) -> Vec3 {
    let (skeleton, chains) = (motion.skeleton(), track.bone().and_then(|bone| motion.bone(bone)));
    match track {
        Track::Rotation(bone) => motion.angles(bone, time).unwrap_or_default().degrees,
        Track::Translation(bone) => {
            chains.and_then(|chains| chains.translation.sample(time)).unwrap_or(skeleton.bones()[bone].rest.translation)
        }
        Track::Scale(bone) => {
            chains.and_then(|chains| chains.scale.sample(time)).unwrap_or(skeleton.bones()[bone].rest.scale)
        }
        Track::Channel(channel) => Vec3::splat(
            motion.channel(channel).and_then(|chain| chain.sample(time)).unwrap_or(skeleton.channels()[channel].rest),
        ),
        _ => Vec3::ZERO,
    }
}
