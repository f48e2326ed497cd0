//! Takes the puppet from idle through walk to run over uneven ground while it waves, and writes a GIF.
//!
//! `cargo run --release --example terrain [OUT.gif]`

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Animator, BlendSpace, Clip, Ease, Error, Fade, FootPlanter, Ground, LayerMode, Mask, RootMotion};
use bunraku_anim::{Skeleton, Transform};
use bunraku_preview::{Camera, Gif, Picture, Stage, puppet};

const SECONDS: u32 = 7;
const RATE: u32 = 60;
const FRAMES_PER_PICTURE: u32 = 4;

fn height(x: f32, z: f32) -> f32 {
    0.22 * (0.9 * z).sin() + 0.05 * (2.1 * z + 1.0).sin() + 0.15 * (1.4 * x + 0.5 * z).sin()
}

fn ground(Vec3 { x, z, .. }: Vec3) -> Option<Ground> {
    let fall = |dx: f32, dz: f32| height(x - dx, z - dz) - height(x + dx, z + dz);
    Some(Ground::new(height(x, z), Vec3::new(fall(0.05, 0.0), 0.1, fall(0.0, 0.05))))
}

fn leg(skeleton: &Skeleton, side: &str) -> Result<[usize; 3], Error> {
    let bone = |name: &str| skeleton.bone_named(&format!("{name}[{side}]"));
    Ok([bone("Thigh")?, bone("Shin")?, bone("Foot")?])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = puppet();
    let skeleton = model.skeleton();
    let clip = |name| Clip::bake(model.motion_named(name)?);
    let gait = BlendSpace::with_markers([(0.0, &clip("walk")?), (1.0, &clip("run")?)], &["step[L]", "step[R]"])?;

    let mut hero = Animator::new(skeleton);
    hero.set_root_motion(Some(RootMotion::new(skeleton, skeleton.bone_named("Root")?)?))?;
    hero.play(&clip("idle")?, Fade::NONE)?;
    let right_arm = Mask::from_branch(skeleton, skeleton.bone_named("Shoulder[R]")?)?;
    let arm = hero.add_layer(LayerMode::ModelSpace, Some(right_arm))?;
    hero.layer_mut(arm)?.play(&clip("wave")?, Fade::seconds(0.6))?;
    let legs = [leg(skeleton, "L")?, leg(skeleton, "R")?];
    let mut feet = FootPlanter::new(skeleton, skeleton.bone_named("Hips")?, &legs)?;

    let (mut stage, mut picture) = (Stage::new(), Picture::new(200, 180, [0; 3])?);
    let mut gif = Gif::new((RATE / FRAMES_PER_PICTURE) as f32)?;
    let (mut place, step, mut footsteps) = (Transform::IDENTITY, 1.0 / f64::from(RATE), 0);
    for frame in 0..SECONDS * RATE {
        if frame == RATE {
            // Starting with a foot about to swing takes the first step from where it stands.
            hero.play_blend(&gait, Fade::seconds(0.4))?.seek(0.1)?;
        }
        hero.set_blend_point(Ease::SmoothStep.apply((frame as f32 / RATE as f32 - 3.2) / 2.0))?;
        hero.update_with(step, |pose, travel| {
            place = place * travel;
            place.translation.y = height(place.translation.x, place.translation.z);
            feet.plant(pose, place, step, ground)
        })?;
        footsteps += hero.events().count();

        if frame % FRAMES_PER_PICTURE == 0 {
            stage.clear();
            stage.set_terrain(place.translation, 5.0, height);
            stage.add_model(&model, place.to_mat4(), hero.model_matrices(), hero.pose().channels())?;
            stage.render(&Camera::orbit(place.translation + Vec3::Y * 0.85, 4.1, -48.0, 12.0), &mut picture);
            gif.add(&picture)?;
        }
    }

    let path = std::env::args().nth(1).unwrap_or("terrain.gif".into());
    std::fs::write(&path, gif.finish()?)?;
    println!("went {:.1} m in {footsteps} steps; wrote {path}", place.translation.z);
    Ok(())
}
