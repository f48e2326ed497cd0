//! Models to write.

use bunraku_io::anim::glam::{Quat, Vec3};
use bunraku_io::anim::{
    Bone, EulerChain, EulerOrder, Interpolation, Key, KeyChain, KeyValue, Model, Motion, RotationChain, Skeleton,
    Transform,
};

pub(crate) const AWKWARD_NAMES: [&str; 12] =
    ["Left Arm", "a\"b", "{", "} x {", "two\nlines", "", "Hand", "Hand", "Hand_2", "// # 3;4,", "template", "左腕"];

pub(crate) fn chain<T: KeyValue>(interpolation: Interpolation, keys: &[(f32, T)]) -> KeyChain<T> {
    KeyChain::from_keys(interpolation, keys.iter().map(|&(time, value)| Key::new(time, value))).unwrap()
}

pub(crate) fn euler(interpolation: Interpolation, keys: &[(f32, Vec3)]) -> RotationChain {
    RotationChain::Euler(EulerChain::new(EulerOrder::Zxy, chain(interpolation, keys)))
}

/// Returns a chain of bones with these names, each moved and turned from the one before.
pub(crate) fn limb(names: &[&str]) -> Vec<Bone> {
    let bone = |(index, name): (usize, &&str)| {
        let rotation = Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.2 * index as f32));
        let rest = Transform { translation: Vec3::new(0.2, 1.0, -0.3), rotation, scale: Vec3::ONE };
        Bone::new(*name, index.checked_sub(1), rest)
    };
    names.iter().enumerate().map(bone).collect()
}

pub(crate) fn arm() -> Vec<Bone> {
    limb(&["Hips", "Arm", "Hand", "Finger"])
}

pub(crate) fn animated(bones: Vec<Bone>, length: f32, animate: impl FnOnce(&mut Motion)) -> Model {
    let mut model = Model::new(Skeleton::new(bones).unwrap());
    let mut motion = Motion::empty("Wave", model.skeleton(), length).unwrap();
    animate(&mut motion);
    model.add_motion(motion).unwrap();
    model
}

/// Returns a model that moves its first three bones for a second, on curves of several kinds.
pub(crate) fn waving(bones: Vec<Bone>) -> Model {
    animated(bones, 1.0, |motion| {
        let path = [(0.1, Vec3::ZERO), (0.5, Vec3::new(1.0, 0.5, -2.0)), (1.2, Vec3::Y)];
        motion.bone_mut(0).unwrap().translation = chain(Interpolation::Spline, &path);
        let angles = [(0.0, Vec3::ZERO), (0.4, Vec3::new(40.0, -70.0, 20.0)), (1.0, Vec3::new(-30.0, 10.0, 80.0))];
        motion.bone_mut(1).unwrap().rotation = euler(Interpolation::Spline, &angles);
        let turns = [(0.2, Quat::from_rotation_x(1.0)), (0.9, -Quat::from_rotation_z(-1.5))];
        motion.bone_mut(2).unwrap().rotation = RotationChain::Quaternion(chain(Interpolation::Linear, &turns));
    })
}

pub(crate) fn spinning(degrees: f32) -> Model {
    animated(arm(), 1.0, |motion| {
        let keys = [(0.0, Vec3::ZERO), (1.0, Vec3::Y * degrees)];
        motion.bone_mut(0).unwrap().rotation = euler(Interpolation::Linear, &keys);
    })
}
