//! Runs the Fox of the Khronos glTF samples through bends and to a stop, and writes a GIF. The fox on the right has a
//! sprung tail, and the one on the left only what its motions give it.
//!
//! `cargo run --release --example tail Fox.glb [OUT.gif]`

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Animator, Clip, Collider, Ease, Fade, Spring, SpringBones, SpringChain, SpringSettings, Transform};
use bunraku_preview::{Camera, Gif, Picture, Stage};

const SECONDS: u32 = 5;
const RATE: u32 = 50;
const STOP_SECONDS: u32 = 3;
/// The fox is in centimetres.
const SPEED: f32 = 260.0;
const APART: Vec3 = Vec3::new(110.0, 0.0, 0.0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let model = bunraku_io::open(arguments.next().ok_or("usage: tail Fox.glb [OUT.gif]")?)?.into_model();
    let skeleton = model.skeleton();
    let (run, survey) = (Clip::bake(model.motion_named("Run")?)?, Clip::bake(model.motion_named("Survey")?)?);

    let fur = Spring::new(110.0, 7.0).with_drag(0.5).with_gravity(Vec3::NEG_Y * 300.0).with_radius(4.0);
    let tail = SpringChain::from_branch(skeleton, skeleton.bone_named("b_Tail01_012")?, fur)?;
    let body = Collider::capsule(skeleton.bone_named("b_Hip_01")?, Vec3::ZERO, Vec3::X * 30.0, 11.0);
    let mut springs = SpringBones::new(skeleton, &SpringSettings::new([tail], [body]))?;

    let mut fox = Animator::new(skeleton);
    fox.play(&run, Fade::NONE)?;
    let mut plain = fox.clone();
    let (mut stage, mut picture) = (Stage::new(), Picture::new(440, 280, [0; 3])?);
    stage.set_floor(0.0);
    stage.set_grid_spacing(25.0);
    let mut gif = Gif::new(RATE as f32 / 2.0)?;
    let (mut place, step) = (Transform::IDENTITY, 1.0 / f64::from(RATE));
    for frame in 0..SECONDS * RATE {
        if frame == STOP_SECONDS * RATE {
            fox.play(&survey, Fade::seconds(0.4))?;
            plain.play(&survey, Fade::seconds(0.4))?;
        }
        let time = frame as f32 / RATE as f32;
        let pace = Ease::SmoothStep.apply(time / 0.4) - Ease::SmoothStep.apply((time - STOP_SECONDS as f32) / 0.4);
        place.rotation = Quat::from_rotation_y(0.7 * pace * (4.0 * time).sin());
        place.translation += place.rotation * Vec3::Z * SPEED * pace / RATE as f32;

        plain.update(step)?;
        fox.update_with(step, |pose, _| springs.update(pose, place, step))?;

        if frame % 2 == 0 {
            stage.clear();
            let beside = Transform::from_translation(APART) * place;
            stage.add_model(&model, beside.to_mat4(), plain.model_matrices(), plain.pose().channels())?;
            stage.add_model(&model, place.to_mat4(), fox.model_matrices(), fox.pose().channels())?;
            let middle = place.translation + APART / 2.0 + Vec3::new(0.0, 25.0, -15.0);
            stage.render(&Camera::orbit(middle, 370.0, 195.0, 35.0), &mut picture);
            gif.add(&picture)?;
        }
    }

    let path = arguments.next().unwrap_or("tail.gif".into());
    std::fs::write(&path, gif.finish()?)?;
    println!("wrote {path}");
    Ok(())
}
