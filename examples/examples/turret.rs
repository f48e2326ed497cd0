//! A turret on a turning tank tracks a drone, and fires a shell that leaves the tank behind.
//!
//! `cargo run -p bunraku-examples --example turret`

use bunraku_scene::glam::{Quat, Vec3};
use bunraku_scene::{Error, Keep, Scene, Transform};

fn main() -> Result<(), Error> {
    let mut scene = Scene::new();
    let tank = scene.add(None, Transform::IDENTITY)?;
    let turret = scene.add(Some(tank), Transform::from_translation(Vec3::Y * 1.5))?;
    let shell = scene.add(Some(turret), Transform::from_translation(Vec3::NEG_Z * 2.0))?;
    let drone = scene.add(None, Transform::IDENTITY)?;

    for second in 0..6 {
        let time = second as f32;
        let driving = Transform::from_translation(Vec3::X * time);
        scene.set_local(tank, Transform { rotation: Quat::from_rotation_y(0.4 * time), ..driving })?;
        scene.set_local(drone, Transform::from_translation(Vec3::new(10.0 * time.cos(), 6.0, 10.0 * time.sin())))?;

        // The tank and the drone have just moved, and no update has run. The aim is true all the same.
        let target = scene.convert_point(Vec3::ZERO, Some(drone), None)?;
        scene.look_at(turret, target, Vec3::Y)?;
        let in_sights = scene.convert_point(Vec3::ZERO, Some(drone), Some(turret))?;

        if second == 3 {
            scene.reparent(shell, None, Keep::World)?;
        }
        scene.update();

        println!(
            "{second} s: the drone is {:.1} m ahead and {:.3} m off the aim; the shell is at {:.1}; {} nodes moved",
            -in_sights.z,
            in_sights.truncate().length(),
            scene.convert_point(Vec3::ZERO, Some(shell), None)?,
            scene.changed().count(),
        );
    }
    Ok(())
}
