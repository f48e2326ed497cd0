use bunraku_anim::{Model, Motion, Pose, RotationChain, Vertices};
use bunraku_math::Mirror;
use bunraku_math::glam::Vec3;
use bunraku_preview::puppet;

fn pose(motion: &Motion, phase: f32) -> Pose {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(phase * motion.length(), &mut pose).unwrap();
    pose
}

fn joint(motion: &Motion, name: &str, phase: f32) -> Vec3 {
    pose(motion, phase).model_matrix(motion.skeleton().bone_named(name).unwrap()).unwrap().w_axis.truncate()
}

/// Returns the heights of the lowest and the highest vertex.
fn heights(model: &Model, pose: &Pose) -> (f32, f32) {
    let (mut vertices, mut range) = (Vertices::default(), (f32::MAX, f32::MIN));
    for mesh in model.meshes() {
        mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
        range = vertices.positions().iter().fold(range, |(low, high), point| (low.min(point.y), high.max(point.y)));
    }
    range
}

fn phases(from: f32, to: f32) -> impl Iterator<Item = f32> + Clone {
    (0..=97).map(move |step| from + (to - from) * step as f32 / 97.0)
}

#[test]
fn it_rests_on_the_ground_at_a_persons_height() {
    let puppet = puppet();
    let (low, high) = heights(&puppet, &Pose::new(puppet.skeleton()));
    assert!(low.abs() < 1e-6 && (1.65..1.75).contains(&high), "{low} to {high}");
}

#[test]
fn its_surfaces_face_outwards() {
    for mesh in puppet().meshes() {
        let corners = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize]));
        assert!(corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() > 0.0, "{}", mesh.name);
    }
}

#[test]
fn every_motion_is_a_seamless_loop_of_euler_keys() {
    let puppet = puppet();
    assert_eq!(puppet.motions().map(|(_, motion)| motion.name()).collect::<Vec<_>>(), ["idle", "walk", "run", "wave"]);
    for (_, motion) in puppet.motions() {
        assert!(motion.bones().all(|(_, chains)| matches!(chains.rotation, RotationChain::Euler(_))));
        let (start, end) = (pose(motion, 0.0), pose(motion, 1.0));
        assert!(start.locals().zip(end.locals()).skip(1).all(|(start, end)| start.abs_diff_eq(end, 1e-4)));
    }
}

#[test]
fn a_planted_foot_stays_where_it_is_while_the_root_travels() {
    let puppet = puppet();
    for (name, flat, toe_off, stride) in [("walk", 0.1, 0.6, 1.2), ("run", 0.05, 0.3, 2.4), ("idle", 0.0, 1.0, 0.0)] {
        let motion = puppet.motion_named(name).unwrap();
        assert!(joint(motion, "Root", 1.0).abs_diff_eq(Vec3::Z * stride, 1e-6));
        let planted = joint(motion, "Toe[L]", flat);
        assert!((planted.y - 0.02).abs() < 1e-3);
        for phase in phases(flat, toe_off) {
            let slip = joint(motion, "Toe[L]", phase).distance(planted);
            assert!(slip < 3e-3, "{name} slips {slip} at {phase}");
        }
    }
}

#[test]
fn nothing_sinks_into_the_ground_and_only_the_run_leaves_it() {
    let puppet = puppet();
    for (_, motion) in puppet.motions() {
        let lows: Vec<f32> = phases(0.0, 1.0).map(|phase| heights(&puppet, &pose(motion, phase)).0).collect();
        let (least, most) =
            lows.iter().fold((f32::MAX, f32::MIN), |(least, most), &low| (low.min(least), low.max(most)));
        assert!(least > -5e-3, "{} sinks to {least}", motion.name());
        assert!(if motion.name() == "run" { most > 0.03 } else { most < 5e-3 }, "{} rises to {most}", motion.name());
    }
}

#[test]
fn half_a_cycle_later_the_pose_is_the_mirrored_pose() {
    let puppet = puppet();
    for motion in ["walk", "run"].map(|name| puppet.motion_named(name).unwrap()) {
        let skeleton = motion.skeleton();
        for phase in phases(0.0, 0.5) {
            let (now, later) = (pose(motion, phase), pose(motion, phase + 0.5));
            for (bone, name) in skeleton.bones().iter().map(|bone| &bone.name).enumerate().skip(1) {
                let partner =
                    if name.ends_with("[L]") { name.replace("[L]", "[R]") } else { name.replace("[R]", "[L]") };
                let expected = Mirror::X.transform(now.local(skeleton.bone_named(&partner).unwrap()).unwrap());
                assert!(later.local(bone).unwrap().abs_diff_eq(expected, 1e-5), "{name} at {phase}");
            }
        }
    }
}

#[test]
fn each_step_event_falls_where_that_foot_is_ahead_and_its_arm_behind() {
    let puppet = puppet();
    for motion in ["walk", "run"].map(|name| puppet.motion_named(name).unwrap()) {
        assert_eq!(motion.events().iter().map(|event| &event.name).collect::<Vec<_>>(), ["step[L]", "step[R]"]);
        for event in motion.events() {
            let phase = event.time / motion.length();
            let at =
                |bone: &str| joint(motion, &event.name.replace("step", bone), phase) - joint(motion, "Root", phase);
            assert!(at("Foot").z > 0.2 && at("Foot").y < 0.1 && at("Forearm").z < 0.0);
        }
    }
}

#[test]
fn the_wave_swings_the_right_hand_above_the_head() {
    let puppet = puppet();
    let wave = puppet.motion_named("wave").unwrap();
    assert!(phases(0.25, 0.7).all(|phase| joint(wave, "Hand[R]", phase).y > joint(wave, "Head", phase).y));
    assert!(joint(wave, "Hand[R]", 1.05 / 2.4).x - joint(wave, "Hand[R]", 0.8 / 2.4).x > 0.1);
}
