//! Keys half of a stride, and pastes its symmetric copy to make the other half.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Bone, Error, Model, Skeleton, Symmetry, Transform};

fn main() -> Result<(), Error> {
    let skeleton = Skeleton::new([
        Bone::new("Hips", None, Transform::from_translation(Vec3::Y)),
        Bone::new("Leg[L]", Some(0), Transform::from_translation(Vec3::X * 0.1)),
        Bone::new("Leg[R]", Some(0), Transform::from_translation(Vec3::X * -0.1)),
    ])?;
    let (left, right) = (skeleton.bone_named("Leg[L]")?, skeleton.bone_named("Leg[R]")?);
    let symmetry = Symmetry::new(&skeleton);
    let mut model = Model::new(skeleton);
    let walk = model.create_motion("walk", 1.0)?;

    model.edit(walk, |motion| {
        motion.add_angles(left, 0.25, Vec3::new(-30.0, 5.0, 0.0))?;
        motion.add_angles(right, 0.25, Vec3::new(20.0, 0.0, 0.0))?;
        motion.set_angles(left, 0.5, Vec3::ZERO)?;
        motion.set_angles(right, 0.5, Vec3::ZERO)
    })?;
    model.edit(walk, |motion| {
        let other_half = motion.copy_symmetric(&motion.select_all(), &symmetry)?;
        motion.paste(&other_half, 0.5)
    })?;

    let motion = model.motion(walk)?;
    for time in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (left, right) = (motion.angles(left, time)?.degrees, motion.angles(right, time)?.degrees);
        println!("{time:.2} s   left {left:.0}   right {right:.0}");
    }

    let keys = motion.key_count();
    model.undo();
    println!("{keys} keys; {} after undoing the paste", model.motion(walk)?.key_count());
    Ok(())
}
