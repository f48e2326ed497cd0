use bunraku_anim::glam::{Vec3, vec3};
use bunraku_anim::{Animator, BlendSpace, Clip, Fade, FootPlanter, Ground, Pose, RootMotion, Transform};
use bunraku_preview::puppet;

fn height(x: f32, z: f32) -> f32 {
    0.22 * (0.9 * z).sin() + 0.05 * (2.1 * z + 1.0).sin() + 0.15 * (1.4 * x + 0.5 * z).sin()
}

fn ground(Vec3 { x, z, .. }: Vec3) -> Option<Ground> {
    let fall = |dx: f32, dz: f32| height(x - dx, z - dz) - height(x + dx, z + dz);
    Some(Ground::new(height(x, z), vec3(fall(0.05, 0.0), 0.1, fall(0.0, 0.05))))
}

/// Returns the farthest that a planted foot goes over the ground in ten seconds, in lengths of the leg.
fn worst_slide(blend: f32) -> f32 {
    let model = puppet();
    let skeleton = model.skeleton();
    let clip = |name| Clip::bake(model.motion_named(name).unwrap()).unwrap();
    let bone = |name: &str| skeleton.bone_named(name).unwrap();
    let gait = BlendSpace::with_markers([(0.0, &clip("walk")), (1.0, &clip("run"))], &["step[L]", "step[R]"]).unwrap();
    let mut hero = Animator::new(skeleton);
    hero.set_root_motion(Some(RootMotion::new(skeleton, bone("Root")).unwrap())).unwrap();
    hero.set_blend_point(blend).unwrap();
    hero.play_blend(&gait, Fade::NONE).unwrap();
    let legs = ["L", "R"].map(|side| ["Thigh", "Shin", "Foot"].map(|part| bone(&format!("{part}[{side}]"))));
    let mut feet = FootPlanter::new(skeleton, bone("Hips"), &legs).unwrap();

    let rest = Pose::new(skeleton).to_model_matrices();
    let [hip, _, ankle] = legs[0].map(|bone| rest[bone].w_axis.truncate());
    let heel_and_toe = [Vec3::NEG_Y * ankle.y, skeleton.bones()[bone("Toe[L]")].rest.translation];
    let (mut place, mut planted, mut frames_planted, mut worst) = (Transform::IDENTITY, [None; 2], 0, 0.0f32);
    for _ in 0..600 {
        hero.update_with(1.0 / 60.0, |pose, travel| {
            place = place * travel;
            place.translation.y = height(place.translation.x, place.translation.z);
            feet.plant(pose, place, 1.0 / 60.0, ground)
        })
        .unwrap();
        for (leg, planted) in planted.iter_mut().enumerate() {
            let foot = place.to_mat4() * hero.model_matrices()[legs[leg][2]];
            let now = heel_and_toe.map(|point| foot.transform_point3(point).with_y(0.0));
            // A foot rolls about one end, so the end that moves less is the one on the ground.
            let slid = planted.map_or(Vec3::ZERO, |(last, slid): ([Vec3; 2], Vec3)| {
                let [heel, toe] = [now[0] - last[0], now[1] - last[1]];
                slid + if heel.length() < toe.length() { heel } else { toe }
            });
            *planted = feet.is_planted(leg).then_some((now, slid));
            if planted.is_some() {
                (worst, frames_planted) = (worst.max(slid.length()), frames_planted + 1);
            }
        }
    }
    assert!(frames_planted > 200, "planted for {frames_planted} frames");
    worst / hip.distance(ankle)
}

#[test]
fn a_foot_that_rolls_from_heel_to_toe_on_hills_slides_under_a_hundredth_of_the_leg() {
    let slides = [0.0, 0.25, 0.5, 0.75, 1.0].map(worst_slide);
    assert!(slides.iter().all(|&slide| slide < 0.01), "{slides:?}");
}
