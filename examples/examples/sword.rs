//! Puts a sword in the puppet's hand: a bone's matrix is the local of a scene node, in the same frame.
//!
//! `cargo run --release --example sword [OUT.png]`

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Animator, Clip, Fade, RootMotion, Transform};
use bunraku_preview::{Camera, Picture, Stage, puppet};
use bunraku_scene::Scene;

const SIZE: u32 = 280;
const PICTURES: u32 = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = puppet();
    let skeleton = model.skeleton();
    let hand = skeleton.bone_named("Hand[R]")?;
    let mut hero = Animator::new(skeleton);
    hero.set_root_motion(Some(RootMotion::new(skeleton, skeleton.bone_named("Root")?)?))?;
    hero.play(&Clip::bake(model.motion_named("walk")?)?, Fade::NONE)?;

    // The socket follows the hand, and the sword keeps its own grip under it.
    let mut scene = Scene::new();
    let mut place = Transform::from_rotation(Quat::from_rotation_y(0.3));
    let body = scene.add(None, place)?;
    let socket = scene.add(Some(body), Transform::IDENTITY)?;
    let sword = scene.add(Some(socket), Transform::from_translation(Vec3::NEG_Y * 0.08))?;

    let (mut stage, mut picture) = (Stage::new(), Picture::new(SIZE, SIZE, [0; 3])?);
    let mut sheet = Picture::new(SIZE * PICTURES, SIZE, [0; 3])?;
    stage.set_floor(0.0);
    for index in 0..PICTURES {
        place = place * hero.update(0.25)?;
        scene.set_local(body, place)?;
        scene.set_local(socket, hero.socket(hand).ok_or("the hand is not in the skeleton")?)?;

        let along = |z: f32| scene.convert_point(Vec3::Z * z, Some(sword), None);
        println!("the tip is at {:.2}", along(0.8)?);
        stage.clear();
        stage.add_model(&model, place.to_mat4(), hero.model_matrices(), hero.pose().channels())?;
        stage.add_rod(along(-0.12)?, along(0.08)?, 0.018, [60, 40, 30]);
        stage.add_ball(along(0.08)?, 0.035, [200, 160, 60]);
        stage.add_rod(along(0.08)?, along(0.8)?, 0.012, [150, 160, 175]);
        stage.render(&Camera::orbit(place.translation + Vec3::Y * 0.9, 4.2, -55.0, 10.0), &mut picture);
        sheet.paste(&picture, index * SIZE, 0);
    }

    let path = std::env::args().nth(1).unwrap_or("sword.png".into());
    std::fs::write(&path, sheet.to_png()?)?;
    println!("wrote {path}");
    Ok(())
}
