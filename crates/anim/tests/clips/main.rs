//! Baking, the baked file, and binding.

mod baking;
mod binding;
mod file;

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::*;

/// Each bone's name, parent, and place in its parent.
const BODY: [(&str, &str, [f32; 3]); 8] = [
    ("Hips", "", [0.0, 1.0, 0.0]),
    ("Chest", "Hips", [0.0, 0.4, 0.0]),
    ("Head", "Chest", [0.0, 0.3, 0.0]),
    ("Arm", "Chest", [0.2, 0.1, 0.0]),
    ("Hand", "Arm", [0.5, 0.0, 0.0]),
    ("Thigh", "Hips", [0.1, -0.1, 0.0]),
    ("Shin", "Thigh", [0.0, -0.45, 0.0]),
    ("Foot", "Shin", [0.0, -0.45, 0.0]),
];

fn rig(parts: &[(&str, &str, [f32; 3])], channels: &[&str]) -> Skeleton {
    let bone = |&(name, parent, place): &(&str, &str, [f32; 3])| {
        Bone::new(name, parts.iter().position(|part| part.0 == parent), Transform::from_translation(place.into()))
    };
    Skeleton::with_channels(parts.iter().map(bone), channels.iter().map(|&name| Channel::new(name, 0.0))).unwrap()
}

/// Returns keys at 30 a second.
fn sampled<T: KeyValue>(length: f32, value: impl Fn(f32) -> T) -> KeyChain<T> {
    let times = (0..=(30.0 * length) as usize).map(|frame| frame as f32 / 30.0);
    KeyChain::from_keys(Interpolation::Linear, times.map(|time| Key::new(time, value(time)))).unwrap()
}

/// Two seconds in which each bone of `BODY` sways, the hips go 2 along z, the head swells, and `Smile` rises to 1.
fn dance(skeleton: &Skeleton) -> Motion {
    let mut motion = Motion::empty("Dance", skeleton, 2.0).unwrap();
    for (index, (name, ..)) in BODY.into_iter().enumerate() {
        let sway = |time: f32| Vec3::new(3.0, 5.0, 2.0).map(|pace| 0.4 * (pace * time + index as f32).sin());
        let chains = motion.bone_mut(skeleton.bone_named(name).unwrap()).unwrap();
        chains.rotation = RotationChain::Quaternion(sampled(2.0, |time| Quat::from_scaled_axis(sway(time))));
        match name {
            "Hips" => chains.translation = sampled(2.0, |time| Vec3::new(0.0, 1.0, time)),
            "Head" => chains.scale = sampled(2.0, |time| Vec3::splat(1.0 + 0.1 * time)),
            _ => {}
        }
    }
    if let Ok(smile) = skeleton.channel_named("Smile") {
        *motion.channel_mut(smile).unwrap() = sampled(2.0, |time| time * time / 4.0);
    }
    motion
}

fn in_both_storages(motion: &Motion) -> [Clip; 2] {
    [BakeOptions::default(), BakeOptions::compact()].map(|options| {
        let clip = Clip::bake_with(motion, &options).unwrap();
        assert_eq!(clip.storage(), options.storage);
        clip
    })
}

fn pose_at(clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(time, &mut pose).unwrap();
    pose
}

/// Returns the worst error of a joint's position, among the first `bones`, at so many even times.
fn position_error(motion: &Motion, clip: &Clip, bones: usize, times: usize) -> f32 {
    let (mut exact, mut worst) = (Pose::new(motion.skeleton()), 0.0f32);
    for time in (0..=times).map(|step| motion.length() * step as f32 / times as f32) {
        motion.sample(time, &mut exact).unwrap();
        let (exact, baked) = (exact.to_model_matrices(), pose_at(clip, time).to_model_matrices());
        worst = (0..bones).map(|bone| exact[bone].w_axis.distance(baked[bone].w_axis)).fold(worst, f32::max);
    }
    worst
}

/// A seeded source of numbers from 0 to 1.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.roll(), self.roll(), self.roll()) * 2.0 - 1.0
    }
}
