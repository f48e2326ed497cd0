//! Keys an arm, bakes it, and prints where its hand is. Uses `bunraku-anim` alone.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Bone, Clip, Error, Interpolation, Key, KeyChain, Matrices, Motion, Pose, Skeleton, Transform};
use bunraku_anim::{EulerChain, EulerOrder, RotationChain};

fn main() -> Result<(), Error> {
    let skeleton = Skeleton::new([
        Bone::new("Arm", None, Transform::IDENTITY),
        Bone::new("Hand", Some(0), Transform::from_translation(Vec3::X)),
    ])?;

    // Euler keys keep their windings, so two keys make two whole turns.
    let keys = [Key::new(0.0, Vec3::ZERO), Key::new(2.0, Vec3::Z * 720.0)];
    let degrees = KeyChain::from_keys(Interpolation::Linear, keys)?;
    let mut motion = Motion::empty("Windmill", &skeleton, 2.0)?;
    motion.bone_mut(0)?.rotation = RotationChain::Euler(EulerChain::new(EulerOrder::default(), degrees));

    let clip = Clip::bake(&motion)?;
    let mut pose = Pose::new(&skeleton);
    let mut matrices = Matrices::new(skeleton.bones().len());
    for step in 0..=8 {
        let time = step as f32 / 4.0;
        clip.sample(time, &mut pose)?;
        pose.write_model_matrices(&mut matrices)?;
        println!("{time:.2} s: the hand is at {:.2}", matrices[1].w_axis.truncate());
    }
    Ok(())
}
