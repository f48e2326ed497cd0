//! Seeded random values, chains and motions, and ways to compare them.

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{EulerChain, EulerOrder, Interpolation, Key, KeyChain, KeyValue};
use bunraku_anim::{Matrices, Motion, Pose, RotationChain, Skeleton};
use proptest::test_runner::{Config, RngSeed};

pub(crate) const INTERPOLATIONS: [Interpolation; 4] =
    [Interpolation::Step, Interpolation::Linear, Interpolation::Spline, Interpolation::Cubic];

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 32, ..Config::default() }
}

/// A linear congruential generator, with Knuth's MMIX constants.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn number(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * ((self.0 >> 40) as f32 / (1 << 24) as f32)
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.number(0.0, count as f32) as usize % count
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(crate) fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number(-size, size)))
    }

    pub(crate) fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector(3.0)).normalize()
    }

    /// Up to five keys on the eighths of a second, so that there are jumps.
    pub(crate) fn chain<T: KeyValue>(&mut self, mut value: impl FnMut(&mut Self) -> T) -> KeyChain<T> {
        let mut ticks: Vec<usize> = (0..self.below(6)).map(|_| self.below(9)).collect();
        ticks.sort_unstable();
        let interpolation = self.pick(&INTERPOLATIONS);
        let key = |tick: usize| Key::new(tick as f32 / 8.0, value(self)).with_tangents(value(self), value(self));
        KeyChain::from_keys(interpolation, ticks.into_iter().map(key)).unwrap()
    }

    pub(crate) fn rotation_chain(&mut self) -> RotationChain {
        if self.below(2) == 0 {
            return RotationChain::Quaternion(self.chain(Self::rotation));
        }
        let chain = EulerChain::new(self.pick(&EulerOrder::ALL), self.chain(|dice| dice.vector(300.0)));
        RotationChain::Euler(chain.with_frame(self.rotation(), self.rotation()).unwrap())
    }

    /// One second long, with every kind of translation, rotation and channel chain, and bones that have none.
    pub(crate) fn motion(&mut self, skeleton: &Skeleton, bones: impl IntoIterator<Item = usize>) -> Motion {
        let mut motion = Motion::empty("random", skeleton, 1.0).unwrap();
        for bone in bones {
            if self.below(6) > 0 {
                let chains = motion.bone_mut(bone).unwrap();
                (chains.translation, chains.rotation) = (self.chain(|dice| dice.vector(1.0)), self.rotation_chain());
            }
        }
        for channel in 0..skeleton.channels().len() {
            *motion.channel_mut(channel).unwrap() = self.chain(|dice| dice.number(-1.0, 1.0));
        }
        motion
    }
}

/// Times in the first second that lie on no key.
pub(crate) fn times_between_keys(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |step| (step as f32 + 0.37) / count as f32)
}

pub(crate) fn pose_at(motion: &Motion, time: f32) -> Pose {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose
}

pub(crate) fn matrices_at(motion: &Motion, time: f32) -> Matrices {
    pose_at(motion, time).to_model_matrices()
}

#[track_caller]
pub(crate) fn assert_same_pose(found: &Pose, wanted: &Pose, limit: f32) {
    for (bone, (found, wanted)) in found.locals().zip(wanted.locals()).enumerate() {
        assert!(found.abs_diff_eq(wanted, limit), "bone {bone}: {found:?} is not {wanted:?}");
    }
    for (found, wanted) in found.channels().iter().zip(wanted.channels()) {
        assert!((found - wanted).abs() <= limit, "{found} is not {wanted}");
    }
}
