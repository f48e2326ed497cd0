//! Bringing the ankles to their goals.

use bunraku_math::glam::{Quat, Vec3};

use super::contacts::Goal;
use super::{Frame, LegFrame, Timing};
use crate::retarget::alignment::arc;

/// A leg is not straightened past this share of its length, where the knee would snap.
const STRAIGHTEST: f32 = 0.995;
/// The most that the hips drop, in legs.
const MAX_DROP: f32 = 0.25;

/// Returns how far the hips drop in each frame, so that both legs reach.
pub(super) fn drops(frames: &[Frame], goals: &[Vec<Goal>; 2], timing: Timing, up: Vec3) -> Vec<f32> {
    let needed = |leg: &LegFrame, goal: Goal| {
        let [hip, knee, ankle, _] = leg.target;
        let length = hip.distance(knee) + knee.distance(ankle);
        let (reach, vector) = (hip.distance(ankle).max(STRAIGHTEST * length), hip - ankle - goal.offset);
        let highest = (reach * reach - vector.reject_from_normalized(up).length_squared()).max(0.0).sqrt();
        (vector.dot(up) - highest).max(0.0).min(MAX_DROP * length)
    };
    let both = |index: usize| [0, 1].map(|side| needed(&frames[index].legs[side], goals[side][index]));
    let needed: Vec<f32> = (0..frames.len()).map(both).map(|[left, right]| left.max(right)).collect();

    // The mean of the greatest nearby is smooth, and never too little.
    let greatest = |frame: usize| timing.around(frame).map(|other| needed[other]).fold(0.0, f32::max);
    timing.smoothed(&(0..frames.len()).map(greatest).collect::<Vec<_>>())
}

/// Returns the rotations in model space of the thigh, the shin and the foot that meet a goal from dropped hips.
pub(super) fn bend(leg: &LegFrame, goal: Goal, drop: Vec3) -> [Quat; 3] {
    let ([hip, knee, ankle, _], hinge) = (leg.target, leg.hinge);
    let (thigh, shin, wanted) = (knee - hip, ankle - knee, ankle + goal.offset + drop - hip);

    // The law of cosines, in the plane that the knee bends in.
    let [upper, lower] = [thigh, shin].map(|bone| bone.reject_from_normalized(hinge));
    let across = (thigh + shin).dot(hinge);
    let excess = wanted.length_squared() - across * across - upper.length_squared() - lower.length_squared();
    let angle = (excess / (2.0 * upper.length() * lower.length())).clamp(-1.0, 1.0).acos();
    let change = angle - upper.cross(lower).dot(hinge).atan2(upper.dot(lower));
    let bend = Quat::from_axis_angle(hinge, if change.is_finite() { change } else { 0.0 });

    let swing = arc(thigh + bend * shin, wanted);
    [swing, swing * bend, Quat::from_scaled_axis(goal.turn)]
}
