use std::f32::consts::TAU;

use bunraku_anim::{Euler, EulerChain, EulerOrder, Interpolation, Key, KeyChain, KeyValue};
use bunraku_anim::{Motion, RotationChain, Skeleton};
use bunraku_math::glam::Vec3;

/// The length of the standard motion, in seconds.
pub const LENGTH: f32 = 2.0;
/// The size of the standard crowd.
pub const CHARACTERS: usize = 1000;

/// The kind of rotation keys in a motion.
#[derive(Clone, Copy, Debug)]
pub enum Rotations {
    /// Angles in the default order.
    Euler(Interpolation),
    /// The same rotations as quaternions.
    Quaternion(Interpolation),
}

/// Returns the standard motion: 2 s, with 61 smooth keys on every rotation and on the root's translation.
/// Each seed gives another.
pub fn smooth_motion(skeleton: &Skeleton, seed: u32) -> Motion {
    smooth_motion_with(skeleton, seed, Rotations::Quaternion(Interpolation::Linear), LENGTH, 61)
}

/// Returns a motion in which every angle swings by 10° to 30°, once in one or two seconds.
pub fn smooth_motion_with(skeleton: &Skeleton, seed: u32, rotations: Rotations, length: f32, keys: usize) -> Motion {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9) | 1);
    let mut motion = Motion::empty(format!("smooth{seed}"), skeleton, length).expect("the length is valid");
    for bone in 0..skeleton.bones().len() {
        let chains = motion.bone_mut(bone).expect("the bone exists");
        let degrees = random.wave(30.0);
        chains.rotation = match rotations {
            Rotations::Euler(interpolation) => RotationChain::Euler(EulerChain::new(
                EulerOrder::default(),
                chain(interpolation, length, keys, degrees),
            )),
            Rotations::Quaternion(interpolation) => {
                let rotation = |time| Euler::from_degrees(degrees(time), EulerOrder::default()).to_quat();
                RotationChain::Quaternion(chain(interpolation, length, keys, rotation))
            }
        };
        if bone == 0 {
            chains.translation = chain(Interpolation::Linear, length, keys, random.wave(0.3));
        }
    }
    motion
}

fn chain<T: KeyValue>(interpolation: Interpolation, length: f32, keys: usize, value: impl Fn(f32) -> T) -> KeyChain<T> {
    let key = |index: usize| {
        let time = length * index as f32 / (keys - 1) as f32;
        let key = Key::new(time, value(time));
        if interpolation != Interpolation::Cubic {
            return key;
        }
        let slope = (value(time + 0.005) - value(time - 0.005)) * 100.0;
        key.with_tangents(slope, slope)
    };
    KeyChain::from_keys(interpolation, (0..keys).map(key)).expect("the keys are in order")
}

/// The times of a crowd that plays the standard motion in a loop, each character at another phase.
#[derive(Clone, Debug)]
pub struct Phases {
    times: Vec<f32>,
    random: Random,
}

impl Phases {
    /// Returns the times of `count` characters.
    pub fn new(count: usize) -> Self {
        let mut phases = Self { times: vec![0.0; count], random: Random(0x2545_f491) };
        phases.seek();
        phases
    }

    /// Moves every character on by 1/60 s, and returns the times.
    pub fn advance(&mut self) -> &[f32] {
        for time in &mut self.times {
            *time += if *time + 1.0 / 60.0 < LENGTH { 1.0 / 60.0 } else { 1.0 / 60.0 - LENGTH };
        }
        &self.times
    }

    /// Moves every character to a random time, and returns the times.
    pub fn seek(&mut self) -> &[f32] {
        self.times.fill_with(|| self.random.unit() * LENGTH);
        &self.times
    }
}

/// Marsaglia's 32-bit xorshift.
#[derive(Clone, Debug)]
struct Random(u32);

impl Random {
    fn unit(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit())
    }

    fn wave(&mut self, most: f32) -> impl Fn(f32) -> Vec3 + use<> {
        let amplitude = (1.0 + 2.0 * self.vector()) * most / 3.0;
        let hertz = (1.0 + self.vector().round()) / LENGTH;
        let phase = self.vector();
        move |time| amplitude * ((hertz * time + phase) * TAU).map(f32::sin)
    }
}
