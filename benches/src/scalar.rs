//! Animation as it is usually first written: one bone at a time, with glam.

use bunraku_anim::{KeyChain, KeyValue, Motion, RotationChain, Skeleton, Transform};
use bunraku_math::glam::{Mat4, Quat, Vec3};

/// A list of keys for each track, sampled by binary search and glam's `slerp`.
#[derive(Debug)]
pub struct Clip {
    bones: Vec<(Transform, Track<Vec3>, Track<Quat>)>,
}

impl Clip {
    /// Copies a motion that has translation and quaternion keys on every bone.
    ///
    /// # Panics
    ///
    /// If it is of another kind.
    pub fn new(motion: &Motion) -> Self {
        let tracks = |(index, bone): (usize, &bunraku_anim::Bone)| {
            let chains = motion.bone(index).expect("every bone has keys");
            let RotationChain::Quaternion(rotation) = &chains.rotation else { panic!("the keys are not quaternions") };
            (bone.rest, Track::new(&chains.translation), Track::new(rotation))
        };
        Self { bones: motion.skeleton().bones().iter().enumerate().map(tracks).collect() }
    }

    /// Writes each bone's local transform.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        for (local, (rest, translation, rotation)) in pose.iter_mut().zip(&self.bones) {
            *local = Transform {
                translation: translation.sample(time, Vec3::lerp).unwrap_or(rest.translation),
                rotation: rotation.sample(time, Quat::slerp).unwrap_or(rest.rotation),
                scale: rest.scale,
            };
        }
    }
}

#[derive(Debug)]
struct Track<T> {
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: KeyValue> Track<T> {
    fn new(chain: &KeyChain<T>) -> Self {
        let (times, values) = chain.keys().map(|key| (key.time, key.value)).unzip();
        Self { times, values }
    }

    fn sample(&self, time: f32, mix: impl Fn(T, T, f32) -> T) -> Option<T> {
        match self.times.partition_point(|&key| key <= time) {
            0 => self.values.first().copied(),
            next if next == self.times.len() => self.values.last().copied(),
            next => {
                let fraction = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
                Some(mix(self.values[next - 1], self.values[next], fraction))
            }
        }
    }
}

/// Moves `pose` toward `other`.
pub fn blend(pose: &mut [Transform], other: &[Transform], weight: f32) {
    for (local, other) in pose.iter_mut().zip(other) {
        local.translation = local.translation.lerp(other.translation, weight);
        local.rotation = local.rotation.lerp(other.rotation, weight);
        local.scale = local.scale.lerp(other.scale, weight);
    }
}

/// Writes each bone's model matrix. Parents must come first in the skeleton.
pub fn local_to_model(skeleton: &Skeleton, pose: &[Transform], matrices: &mut [Mat4]) {
    for (index, (bone, local)) in skeleton.bones().iter().zip(pose).enumerate() {
        matrices[index] = bone.parent.map_or(local.to_mat4(), |parent| matrices[parent] * local.to_mat4());
    }
}
