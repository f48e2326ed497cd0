//! Walks the puppet up and down stairs while it watches a ball that circles it, and writes a GIF. A braid that is
//! added to its head swings, and stays out of its back.
//!
//! `cargo run --release --example stairs [OUT.gif]`

use bunraku_anim::glam::{Mat4, Quat, Vec3, vec3};
use bunraku_anim::{
    Animator, Bone, BoneMap, Clip, Collider, Error, Fade, FootPlanter, Ground, Humanoid, LookAt, LookJoint,
};
use bunraku_anim::{Mesh, Model, RootMotion, Skeleton, Spring, SpringBones, SpringChain, SpringSettings, Transform};
use bunraku_preview::{Camera, Gif, Picture, Stage, puppet};

const SECONDS: u32 = 7;
const RATE: u32 = 60;
const FRAMES_PER_PICTURE: u32 = 3;

const RISE: f32 = 0.17;
const TREAD: f32 = 0.3;
const STEPS: u8 = 7;
/// Where the first step begins, and where the last one ends.
const SPAN: [f32; 2] = [1.4, 6.4];
const BRAID_RADIUS: f32 = 0.02;

fn height(z: f32) -> f32 {
    RISE * ((z - SPAN[0]).min(SPAN[1] - z) / TREAD).ceil().clamp(0.0, STEPS.into())
}

/// Returns a slab for each step.
fn stairs() -> Result<Model, Error> {
    const FACES: [[u32; 4]; 5] = [[2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mut model = Model::new(Skeleton::new([Bone::new("Stairs", None, Transform::IDENTITY)])?);
    for step in (0..STEPS).map(f32::from) {
        let (xs, ys, zs) =
            ([-0.5, 0.5], [step * RISE, (step + 1.0) * RISE], [SPAN[0] + step * TREAD, SPAN[1] - step * TREAD]);
        let corners: Vec<Vec3> = (0..8).map(|bits| vec3(xs[bits & 1], ys[bits >> 1 & 1], zs[bits >> 2])).collect();
        let triangles: Vec<_> = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        model.add_mesh(Mesh::new(0, corners, triangles))?;
    }
    Ok(model)
}

/// Returns the skeleton with five more bones, which hang from the back of the head.
fn with_braid(skeleton: &Skeleton) -> Result<Skeleton, Error> {
    let mut bones = skeleton.bones().to_vec();
    let knot = Transform::from_translation(vec3(0.0, 0.2, -0.1));
    bones.push(Bone::new("Braid", Some(skeleton.bone_named("Head")?), knot));
    for _ in 0..4 {
        bones.push(Bone::new("", Some(bones.len() - 1), Transform::from_translation(vec3(0.0, -0.09, -0.04))));
    }
    Skeleton::new(bones)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (model, stairs) = (puppet(), stairs()?);
    let skeleton = with_braid(model.skeleton())?;
    let bone = |name: &str| skeleton.bone_named(name);
    let walk = BoneMap::by_name(model.skeleton(), &skeleton).bind(model.motion_named("walk")?)?;
    let mut hero = Animator::new(&skeleton);
    hero.set_root_motion(Some(RootMotion::new(&skeleton, bone("Root")?)?))?;
    hero.play(&Clip::bake(&walk)?, Fade::NONE)?;

    let mut feet = FootPlanter::from_humanoid(&Humanoid::new(&skeleton))?;

    let (chest, head, braid) = (bone("Chest")?, bone("Head")?, bone("Braid")?);
    let joints = [
        LookJoint::new(chest, 1.0, 25.0, 10.0),
        LookJoint::new(bone("Neck")?, 1.0, 25.0, 15.0),
        LookJoint::new(head, 2.0, 45.0, 30.0),
    ];
    let mut look =
        LookAt::new(&skeleton, &joints, Vec3::Z, Vec3::Y)?.with_origin(Vec3::Y * 0.085)?.with_damping(0.12)?;

    let hair = Spring::new(25.0, 7.0).with_drag(0.6).with_gravity(Vec3::NEG_Y * 9.8).with_radius(BRAID_RADIUS);
    let skull = Collider::sphere(head, vec3(0.0, 0.1, -0.01), 0.11);
    let trunk = Collider::capsule(chest, Vec3::Y * 0.08, Vec3::NEG_Y * 0.25, 0.125);
    let settings = SpringSettings::new([SpringChain::from_branch(&skeleton, braid, hair)?], [skull, trunk]);
    let mut springs = SpringBones::new(&skeleton, &settings)?;

    let (mut stage, mut picture) = (Stage::new(), Picture::new(320, 300, [0; 3])?);
    stage.set_floor(0.0);
    let mut gif = Gif::new((RATE / FRAMES_PER_PICTURE) as f32)?;
    let (mut place, step) = (Transform::IDENTITY, 1.0 / f64::from(RATE));
    for frame in 0..SECONDS * RATE {
        // From the hips, which go up smoothly while the character is placed on one step after another.
        let orbit = Quat::from_rotation_y(1.8 * frame as f32 / RATE as f32) * vec3(0.0, 0.7, 0.9);
        hero.update_with(step, |pose, travel| {
            place = place * travel;
            place.translation.y = height(place.translation.z);
            feet.plant(pose, place, step, |point| Some(Ground::new(height(point.z), Vec3::Y)))?;
            let ball = pose.model_transform(bone("Hips")?).map(|hips| hips.translation + orbit);
            look.solve(pose, ball, step, 1.0)?;
            springs.update(pose, place, step)
        })?;

        if frame % FRAMES_PER_PICTURE == 0 {
            let matrices = hero.model_matrices();
            let in_world = |bone: usize, point| place.transform_point(matrices[bone].transform_point3(point));
            let hips = in_world(bone("Hips")?, Vec3::ZERO);
            stage.clear();
            stage.add_model(&stairs, Mat4::IDENTITY, &[Mat4::IDENTITY], &[])?;
            stage.add_model(&model, place.to_mat4(), &matrices[..braid], &[])?;
            stage.add_ball(hips + orbit, 0.05, [240, 180, 30]);
            for link in braid..matrices.len() {
                stage.add_rod(
                    in_world(link, Vec3::ZERO),
                    in_world(link, settings.chains[0].tip),
                    BRAID_RADIUS,
                    [34, 32, 38],
                );
            }
            stage.render(&Camera::orbit(hips, 4.6, -72.0, 8.0), &mut picture);
            gif.add(&picture)?;
        }
    }

    let path = std::env::args().nth(1).unwrap_or("stairs.gif".into());
    std::fs::write(&path, gif.finish()?)?;
    println!("wrote {path}");
    Ok(())
}
