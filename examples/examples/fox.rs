//! Blends Walk into Run on the Fox of the Khronos glTF samples, and writes a GIF.
//!
//! The file's motions play on the spot, out of phase, and have no events. This finds the strides in them, marks
//! those, and gives each motion the travel that its paws imply.
//!
//! `cargo run --release --example fox Fox.glb [OUT.gif]`

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Animator, BlendSpace, Clip, Ease, Error, Event, Fade, FootPlanter, Ground, Interpolation, Key};
use bunraku_anim::{KeyChain, Motion, Pose, RootMotion, Transform};
use bunraku_preview::{Camera, Gif, Picture, Stage};

const SECONDS: u32 = 6;
const RATE: u32 = 50;
/// How finely a motion is searched.
const SAMPLES: usize = 240;

const LEGS: [[&str; 3]; 4] = [
    ["b_LeftUpperArm_09", "b_LeftForeArm_010", "b_LeftHand_011"],
    ["b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08"],
    ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017"],
    ["b_RightLeg01_019", "b_RightLeg02_020", "b_RightFoot01_021"],
];

/// Returns the motion with a marker where the first paw is foremost and hindmost, and with travel on `root`.
fn prepare(motion: &Motion, root: usize, paws: [usize; 4]) -> Result<Clip, Error> {
    let (mut motion, mut pose) = (motion.clone(), Pose::new(motion.skeleton()));
    let interval = motion.length() / SAMPLES as f32;
    let mut paths = paws.map(|_| Vec::new());
    for sample in 0..SAMPLES {
        motion.sample(sample as f32 * interval, &mut pose)?;
        let matrices = pose.to_model_matrices();
        paths.iter_mut().zip(paws).for_each(|(path, paw)| path.push(matrices[paw].w_axis.truncate()));
    }

    for (name, sign) in [("reach", 1.0), ("push", -1.0)] {
        let ahead = |sample: usize| sign * paths[0][sample].z;
        let peak = (0..SAMPLES).max_by(|&a, &b| ahead(a).total_cmp(&ahead(b))).unwrap_or(0);
        motion.add_event(Event::point(name, peak as f32 * interval))?;
    }

    // The ground passes as fast as the paws go back in the lowest part of their paths.
    let mut pushes = Vec::new();
    for path in &paths {
        let mut back: Vec<&[Vec3]> = path.windows(2).filter(|pair| pair[1].z < pair[0].z).collect();
        back.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
        pushes.extend(back[..back.len() / 3].iter().map(|pair| pair[0].z - pair[1].z));
    }
    let stride = pushes.iter().sum::<f32>() / pushes.len() as f32 * SAMPLES as f32;
    let keys = [Key::new(0.0, Vec3::ZERO), Key::new(motion.length(), Vec3::Z * stride)];
    motion.bone_mut(root)?.translation = KeyChain::from_keys(Interpolation::Linear, keys)?;
    println!("{}: {stride:.0} units in {:.2} s", motion.name(), motion.length());
    Clip::bake(&motion)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let model = bunraku_io::open(arguments.next().ok_or("usage: fox Fox.glb [OUT.gif]")?)?.into_model();
    let skeleton = model.skeleton();
    let mut legs = [[0; 3]; 4];
    for (bone, name) in legs.as_flattened_mut().iter_mut().zip(LEGS.as_flattened()) {
        *bone = skeleton.bone_named(name)?;
    }
    let root = skeleton.bone_named("root")?;
    let paws = legs.map(|[_, _, ankle]| skeleton.children(ankle).next().unwrap_or(ankle));
    let clip = |name| prepare(model.motion_named(name)?, root, paws);
    let gait = BlendSpace::with_markers([(0.0, &clip("Walk")?), (1.0, &clip("Run")?)], &["reach", "push"])?;

    let mut fox = Animator::new(skeleton);
    fox.set_root_motion(Some(RootMotion::new(skeleton, root)?))?;
    fox.play_blend(&gait, Fade::NONE)?;
    let mut feet = FootPlanter::new(skeleton, skeleton.bone_named("b_Hip_01")?, &legs)?;

    let (mut stage, mut picture) = (Stage::new(), Picture::new(400, 240, [0; 3])?);
    stage.set_floor(0.0);
    stage.set_grid_spacing(25.0);
    let mut gif = Gif::new(RATE as f32 / 2.0)?;
    let (mut place, step) = (Transform::IDENTITY, 1.0 / f64::from(RATE));
    for frame in 0..SECONDS * RATE {
        fox.set_blend_point(Ease::SmoothStep.apply((frame as f32 / RATE as f32 - 2.0) / 2.0))?;
        fox.update_with(step, |pose, travel| {
            place = place * travel;
            feet.plant(pose, place, step, |_| Some(Ground::new(0.0, Vec3::Y)))
        })?;
        if frame % 2 == 0 {
            stage.clear();
            stage.add_model(&model, place.to_mat4(), fox.model_matrices(), fox.pose().channels())?;
            stage.render(
                &Camera::orbit(place.translation + Vec3::new(0.0, 35.0, -10.0), 260.0, 75.0, 12.0),
                &mut picture,
            );
            gif.add(&picture)?;
        }
    }

    let path = arguments.next().unwrap_or("fox.gif".into());
    std::fs::write(&path, gif.finish()?)?;
    println!("wrote {path}");
    Ok(())
}
