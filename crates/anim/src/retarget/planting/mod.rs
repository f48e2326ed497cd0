//! Keeps a foot still while the source's is planted.
//!
//! The motion is first retargeted as it is, at even steps. The source shows when each ankle and toe is planted, and
//! from that follows where each foot should be instead. The hips drop as far as it takes for the legs to reach, and the
//! legs bend. The result is a small correction to each bone's turn at each step.

mod contacts;
mod legs;

use bunraku_math::glam::{Quat, Vec3};

use super::facing::Fit;
use super::figures::Figures;
use crate::humanoid::Steps;
use crate::{Error, LoopMode, Motion};

const STEPS_PER_SECOND: f32 = 120.0;
/// The most bones that are posed to find the steps: some hours of a usual rig.
const MAX_WORK: usize = 50_000_000;
/// The height of the hips is smoothed over this many seconds either side.
const EASING: f32 = 0.08;
/// A motion is a closed loop if each joint of its legs ends this near to where it began, from the hips and in legs.
const SEAM: f32 = 0.02;

/// One step of the motion before planting.
pub(super) struct Frame {
    pub(super) source_hips: Vec3,
    /// How far the body was raised to keep its lowest foot at the right height.
    pub(super) rise: f32,
    pub(super) legs: [LegFrame; 2],
    /// Of the corrected bones.
    pub(super) turns: Vec<Quat>,
}

pub(super) struct LegFrame {
    /// The hip, the knee, the ankle, and the toe or else the ankle again.
    pub(super) source: [Vec3; 4],
    pub(super) target: [Vec3; 4],
    /// The axis that the knee bends about.
    pub(super) hinge: Vec3,
    /// How far the foot has to rise to be as high as the source's.
    pub(super) shortfall: f32,
}

/// The steps of a motion.
#[derive(Clone, Copy)]
struct Timing {
    /// The number of intervals, which is one less than that of frames.
    count: usize,
    interval: f32,
    loops: bool,
}

impl Timing {
    fn steps_in(self, seconds: f32) -> usize {
        ((seconds / self.interval).round() as usize).min(self.count)
    }

    /// Returns the frames within [`EASING`] of one.
    fn around(self, frame: usize) -> impl ExactSizeIterator<Item = usize> {
        let (reach, count) = (self.steps_in(EASING) as isize, self.count as isize);
        let wrapped = move |other: isize| if self.loops { other.rem_euclid(count) } else { other.clamp(0, count) };
        (-reach..reach + 1).map(move |step| wrapped(frame as isize + step) as usize)
    }

    fn smoothed(self, values: &[f32]) -> Vec<f32> {
        let mean =
            |frame: usize| self.around(frame).map(|other| values[other]).sum::<f32>() / self.around(frame).len() as f32;
        (0..values.len()).map(mean).collect()
    }
}

pub(super) struct Planting {
    interval: f32,
    corrected: Vec<usize>,
    /// By target bone: the side, and the joint of the leg that carries it.
    joints: Vec<Option<(usize, usize)>>,
    /// By frame: how far the body rises, and what follows each corrected bone's alignment.
    frames: Vec<(f32, Vec<Quat>)>,
}

impl Planting {
    /// Returns the times of the frames, for a rig in which each takes posing this many bones.
    pub(super) fn times(length: f32, bones: usize) -> Result<impl Iterator<Item = f32>, Error> {
        let count = ((length * STEPS_PER_SECOND).round() as usize).max(1);
        if count.saturating_mul(bones) > MAX_WORK {
            return Err(Error::TooLarge { what: "the number of bones to pose for planting feet", limit: MAX_WORK });
        }
        Ok((0..=count).map(move |frame| (f64::from(length) * frame as f64 / count as f64) as f32))
    }

    pub(super) fn new(
        mut frames: Vec<Frame>,
        corrected: Vec<usize>,
        joints: Vec<Option<(usize, usize)>>,
        motion: &Motion,
        figures: &Figures,
        fit: &Fit,
    ) -> Self {
        let (count, up) = (frames.len() - 1, figures.target.up);
        let interval = motion.length() / count as f32;
        let upright = Quat::from_rotation_arc(figures.source.up, Vec3::Y);
        let at = |point: Vec3| (upright * point).as_dvec3();
        let samples =
            frames.iter().map(|frame| (at(frame.source_hips), frame.legs.each_ref().map(|leg| leg.source.map(at))));
        let steps = Steps::follow(samples, interval.into()).filter(|_| interval > 0.0);
        let Some((steps, leg)) = steps.zip(figures.target.leg_length()) else {
            return Self { interval, corrected, joints, frames: Vec::new() };
        };

        let loops = motion.loop_mode() == LoopMode::Loop && is_closed_loop(&frames, steps.leg_length as f32);
        let timing = Timing { count, interval, loops };
        smooth_rises(&mut frames, timing, up);
        let ground = fit.carry(upright.conjugate() * (contacts::ground(&steps) * steps.leg_length).as_vec3());
        let goals = [0, 1].map(|side| contacts::goals(&frames, &steps, side, timing, ground, up, leg));
        let drops = legs::drops(&frames, &goals, timing, up);

        let correct = |(index, (frame, drop)): (usize, (Frame, f32))| {
            let bends = [0, 1].map(|side| legs::bend(&frame.legs[side], goals[side][index], up * drop));
            let correction = |(&bone, turn): (&usize, Quat)| {
                let bend = joints[bone].map_or(Quat::IDENTITY, |(side, joint)| bends[side][joint]);
                (turn.conjugate() * bend * turn).normalize()
            };
            (frame.rise - drop, corrected.iter().zip(frame.turns).map(correction).collect())
        };
        let frames = frames.into_iter().zip(drops).enumerate().map(correct).collect();
        Self { interval, corrected, joints, frames }
    }

    /// Returns whether planting changes a bone's turn.
    pub(super) fn turns(&self, bone: usize) -> bool {
        self.joints[bone].is_some()
    }

    /// Writes the corrections by target bone, and returns how far the body rises.
    pub(super) fn sample(&self, time: f32, corrections: &mut [Quat]) -> Option<f32> {
        let last = self.frames.len().checked_sub(2)?;
        let step = time / self.interval;
        let index = (step as usize).min(last);
        let (before, after, share) = (&self.frames[index], &self.frames[index + 1], (step - index as f32).min(1.0));
        for (&bone, (from, to)) in self.corrected.iter().zip(before.1.iter().zip(&after.1)) {
            corrections[bone] = from.lerp(*to, share);
        }
        Some(before.0 + (after.0 - before.0) * share)
    }
}

/// The legs keep the feet on the ground now, so the hips need not jolt whenever another joint is the lowest.
fn smooth_rises(frames: &mut [Frame], timing: Timing, up: Vec3) {
    let rises: Vec<f32> = frames.iter().map(|frame| frame.rise).collect();
    for (frame, rise) in frames.iter_mut().zip(timing.smoothed(&timing.smoothed(&rises))) {
        for leg in &mut frame.legs {
            leg.target = leg.target.map(|joint| joint + up * (rise - frame.rise));
            leg.shortfall -= rise - frame.rise;
        }
        frame.rise = rise;
    }
}

fn is_closed_loop(frames: &[Frame], leg: f32) -> bool {
    let joints = |frame: &Frame| frame.legs.each_ref().map(|leg| leg.source.map(|joint| joint - frame.source_hips));
    let (first, last) = (joints(&frames[0]), joints(&frames[frames.len() - 1]));
    first.as_flattened().iter().zip(last.as_flattened()).all(|(first, last)| first.distance(*last) < SEAM * leg)
}
