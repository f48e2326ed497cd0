use bunraku_anim::glam::{Mat4, Quat, Vec3, vec3};
use bunraku_anim::{
    Bone, BoneMap, Interpolation, Mesh, Model, Motion, Pose, RetargetOptions, Skeleton, Skin, Transform,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rigs::*;

pub(crate) fn retarget(motion: &Motion, target: &Skeleton) -> Motion {
    BoneMap::detect(motion.skeleton(), target).unwrap().retarget(motion).unwrap()
}

/// Checks the humanoid's own joints, to half a millimetre of the source.
#[track_caller]
pub(crate) fn assert_joints(source: &Motion, moved: &Motion, place: impl Fn(Vec3) -> Vec3) {
    let tolerance = 5e-4 * place(Vec3::X).distance(place(Vec3::ZERO));
    for time in times() {
        for (bone, (from, to)) in joints(source, time).into_iter().zip(joints(moved, time)).take(COUNT).enumerate() {
            assert!(place(from).distance(to) < tolerance, "bone {bone} at {time} is at {to}, not {}", place(from));
        }
    }
}

#[track_caller]
fn assert_limbs_parallel(source: &Motion, moved: &Motion, turn: Quat) {
    for time in times() {
        let (from, to) = (joints(source, time), joints(moved, time));
        for bone in [UPPER_ARM, FOREARM, THIGH, SHIN].into_iter().flat_map(|left| [left, left + RIGHT]) {
            let direction = |joints: &[Vec3]| (joints[bone + 1] - joints[bone]).normalize();
            assert!((turn * direction(&from)).distance(direction(&to)) < 1e-3, "bone {bone} at {time}");
        }
    }
}

/// Twice the legs, and shorter shins than thighs.
pub(crate) fn long_legged(naming: usize) -> Rig {
    Rig::new(naming).placed(|at| {
        at + Vec3::Y
            * if at.y > 0.8 {
                0.9
            } else if at.y > 0.4 {
                0.3
            } else {
                0.0
            }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1684),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn with_other_names_axes_and_size_every_joint_is_at_its_scaled_position(
        namings in [0..NAMINGS.len(), 0..NAMINGS.len()],
        seed in 0..100_usize,
        scale in 0.01..100_f32,
        unit in prop::sample::select(&[1.0_f32, 0.01, -1.0][..]),
        hangs in any::<bool>(),
    ) {
        let drop = Vec3::Y * f32::from(hangs);
        let source = Rig::new(namings[0]).placed(|at| at - drop).build_with(scattered_axes(seed));
        let axes = |bone| scattered_axes(seed + 1)(bone) * Mat4::from_scale(Vec3::splat(unit));
        let target = Rig::new(namings[1]).placed(|at| (at - drop) * scale).build_with(axes);
        let motion = dance(&source, 60.0, drop.y);
        assert_joints(&motion, &retarget(&motion, &target), |at| at * scale);
    }

    #[test]
    fn a_turned_target_moves_the_way_it_faces(seed in 0..1000_usize) {
        let turn = Quat::from_scaled_axis(2.0 * scatter(seed));
        let motion = dance(&Rig::new(0).build(), 60.0, 0.0);
        assert_joints(&motion, &retarget(&motion, &Rig::new(3).placed(|at| turn * at).build()), |at| turn * at);
    }
}

#[test]
fn windings_steps_stretch_and_scale_survive() {
    let mut motion = dance(&Rig::new(0).build(), 20.0, 0.0);
    set_degrees(&mut motion, HIPS, keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (0.5, Vec3::Y * 720.0)]));
    set_degrees(&mut motion, FOREARM, keys(Interpolation::Step, &[(0.0, Vec3::ZERO), (20.0 / 37.0, Vec3::Y * 90.0)]));
    motion.bone_mut(HAND).unwrap().translation =
        keys(Interpolation::Linear, &[(0.0, Vec3::X * 0.25), (1.0, Vec3::ONE)]);
    motion.bone_mut(CHEST).unwrap().scale = keys(Interpolation::Linear, &[(0.0, Vec3::ONE), (1.0, Vec3::splat(1.5))]);
    let target = Rig::new(3).placed(|at| at * 3.0).build_with(scattered_axes(1));
    assert_joints(&motion, &retarget(&motion, &target), |at| at * 3.0);
}

#[test]
fn limbs_point_alike_whatever_the_rest_poses_proportions_and_axes() {
    let z_up_facing_x = Quat::from_rotation_z(90_f32.to_radians()) * Quat::from_rotation_x(90_f32.to_radians());
    let motion = dance(&Rig::new(5).swung(THIGH, 20.0).build(), 50.0, 0.0);
    for turn in [Quat::IDENTITY, Quat::from_rotation_y(180_f32.to_radians()), z_up_facing_x] {
        let target = long_legged(3).swung(UPPER_ARM, -45.0).placed(|at| turn * at * 100.0);
        assert_limbs_parallel(&motion, &retarget(&motion, &target.build_with(scattered_axes(2))), turn);
    }
}

#[test]
fn travel_is_scaled_by_hip_height() {
    let moved = retarget(&dance(&Rig::new(0).build(), 0.0, 0.5), &long_legged(1).build());
    assert!(joints(&moved, 1.0)[FOOT].abs_diff_eq(vec3(0.1, 0.1 + 2.0 * 0.5, 2.0 * 2.0), 1e-4));
}

#[test]
fn a_crouch_keeps_the_feet_on_the_ground() {
    let mut crouch = dance(&Rig::new(0).build(), 0.0, -0.2);
    // The shins stay upright, so a rig with longer thighs has to sink farther than in proportion.
    for (bone, degrees) in [(THIGH, -60.0), (SHIN, 60.0), (THIGH + RIGHT, -60.0), (SHIN + RIGHT, 60.0)] {
        set_degrees(&mut crouch, bone, keys(Interpolation::Linear, &[(0.0, Vec3::X * degrees)]));
    }
    assert!((joints(&retarget(&crouch, &long_legged(1).build()), 0.5)[TOE].y - 0.02).abs() < 1e-4);
}

#[test]
fn a_splayed_rest_that_hangs_from_the_origin_stands_flat_on_the_ground() {
    let mut stand = dance(&Rig::new(5).swung(THIGH, 20.0).placed(|at| at - Vec3::Y).build(), 0.0, 1.07);
    for (bone, degrees) in [(THIGH, -20.0), (THIGH + RIGHT, 20.0)] {
        set_degrees(&mut stand, bone, keys(Interpolation::Linear, &[(0.0, Vec3::Z * degrees)]));
    }
    let target = Rig::new(1);
    for (found, rest) in joints(&retarget(&stand, &target.build()), 0.0).into_iter().zip(target.0) {
        assert!(found.abs_diff_eq(rest.2, 1e-4), "{} is at {found}", rest.0);
    }
}

#[test]
fn a_spine_of_any_length_bends_the_chest_alike() {
    let long = Rig::new(3).with_above(CHEST, "spine_03", vec3(0.0, 1.2, 0.0));
    for (source, target) in [(&long, &Rig::new(1)), (&Rig::new(1), &long)] {
        let mut bow = Motion::empty("bow", &source.build(), 1.0).unwrap();
        set_degrees(&mut bow, CHEST, keys(Interpolation::Linear, &[(0.0, Vec3::X * 40.0)]));
        let (from, to) = (joints(&bow, 0.0), joints(&retarget(&bow, &target.build()), 0.0));
        assert!((from[HEAD] - from[CHEST]).abs_diff_eq(to[HEAD] - to[CHEST], 1e-5));
        if let Some(extra) = to.get(COUNT) {
            assert!(((to[CHEST] - *extra).angle_between(Vec3::Y).to_degrees() - 20.0).abs() < 0.01);
        }
    }
}

#[test]
fn travel_stays_on_a_root_that_has_it_and_otherwise_goes_to_the_hips() {
    let mut motion = dance(&Rig::new(1).with_above(HIPS, "Root", Vec3::ZERO).build(), 20.0, 0.0);
    motion.bone_mut(COUNT).unwrap().translation = keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, Vec3::X)]);
    set_degrees(&mut motion, COUNT, keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, Vec3::Y * 90.0)]));
    assert_joints(&motion, &retarget(&motion, &Rig::new(0).build()), |at| at);

    let rooted = retarget(&motion, &Rig::new(0).with_above(HIPS, "Armature", Vec3::ZERO).build_with(scattered_axes(3)));
    assert_joints(&motion, &rooted, |at| at);
    assert!(joints(&rooted, 1.0)[COUNT].abs_diff_eq(Vec3::X, 1e-5));
}

#[test]
fn travel_can_be_given_to_the_root() {
    let motion = dance(&Rig::new(0).build(), 0.0, 0.3);
    let map = BoneMap::detect(motion.skeleton(), &Rig::new(1).with_above(HIPS, "Root", Vec3::ZERO).build()).unwrap();
    let mut options = RetargetOptions::default();
    options.travel_on_root = true;
    let moved = map.retarget_with(&motion, &options).unwrap();
    assert_joints(&motion, &moved, |at| at);
    assert!(joints(&moved, 1.0)[COUNT].abs_diff_eq(Vec3::Z * 2.0, 1e-5));
}

#[test]
fn feet_that_hang_from_the_root_stay_on_their_shins() {
    let motion = dance(&Rig::new(0).build(), 40.0, 0.0);
    let target = Rig::new(2).with_above(HIPS, "root", Vec3::ZERO).with_parent(FOOT, COUNT).build();
    let moved = retarget(&motion, &target);
    assert_joints(&motion, &moved, |at| at);
    assert_joints(&motion, &retarget(&moved, motion.skeleton()), |at| at);
}

#[test]
fn a_given_map_aligns_a_rig_whose_names_mean_nothing() {
    let mut target = long_legged(0).swung(UPPER_ARM, -45.0);
    target.0.iter_mut().for_each(|bone| bone.0.clear());
    let motion = dance(&Rig::new(0).build(), 50.0, 0.0);
    let mut map = BoneMap::new(motion.skeleton(), &target.build());
    (0..COUNT).for_each(|bone| map.insert(bone, bone).unwrap());
    assert_limbs_parallel(&motion, &map.retarget(&motion).unwrap(), Quat::IDENTITY);
}

#[test]
fn a_rest_with_z_up_whose_motion_has_y_up_comes_out_upright() {
    let source = Rig::new(0).placed(|at| Quat::from_rotation_x(90_f32.to_radians()) * (at - Vec3::Y)).build();
    let mut stand = dance(&source, 0.0, 1.0);
    set_degrees(&mut stand, HIPS, keys(Interpolation::Linear, &[(0.0, Vec3::X * -90.0)]));
    assert_joints(&stand, &retarget(&stand, &Rig::new(1).build()), |at| at);
}

#[test]
fn the_up_of_a_motion_can_be_given() {
    let mut stand = Motion::empty("stand", &Rig::new(0).build(), 1.0).unwrap();
    set_degrees(&mut stand, HIPS, keys(Interpolation::Linear, &[(0.0, Vec3::X * 90.0)]));
    stand.bone_mut(HIPS).unwrap().translation = keys(Interpolation::Linear, &[(0.0, Vec3::Z)]);
    let (map, mut options) =
        (BoneMap::detect(stand.skeleton(), &Rig::new(1).build()).unwrap(), RetargetOptions::default());
    options.source_up = Some(Vec3::Z);
    assert_joints(&stand, &map.retarget_with(&stand, &options).unwrap(), |at| vec3(at.x, at.z, -at.y));
    options.source_up = Some(Vec3::NAN);
    assert!(map.retarget_with(&stand, &options).is_err());
}

#[test]
fn a_rest_that_is_no_pose_gives_way_to_a_reference() {
    // The legs point up at rest, and the motion turns them down.
    let mut stand = dance(&Rig::new(0).swung(THIGH, 180.0).build(), 0.0, 0.0);
    for bone in [THIGH, THIGH + RIGHT] {
        set_degrees(&mut stand, bone, keys(Interpolation::Linear, &[(0.0, Vec3::Z * 180.0)]));
    }
    let moved = retarget(&stand, &Rig::new(1).build());
    assert_joints(&stand, &moved, |at| at);

    let (mut upright, mut options) = (Pose::new(stand.skeleton()), RetargetOptions::default());
    stand.sample(0.0, &mut upright).unwrap();
    options.target_reference = Some(upright);
    let back = BoneMap::detect(moved.skeleton(), stand.skeleton()).unwrap();
    assert_joints(&stand, &back.retarget_with(&moved, &options).unwrap(), |at| at);
    options.source_reference = options.target_reference.take();
    assert!(back.retarget_with(&moved, &options).is_err());
}

#[test]
fn a_rig_of_the_wrong_handedness_does_not_turn_its_back() {
    let motion = dance(&Rig::new(0).build(), 0.0, 0.0);
    let target = long_legged(4).placed(|at| at * vec3(-1.0, 1.0, 1.0)).build();
    assert_eq!(BoneMap::detect(motion.skeleton(), &target).unwrap().target_of(HAND), Some(HAND + RIGHT));
    assert!((joints(&retarget(&motion, &target), 1.0)[HIPS].z - 4.0).abs() < 1e-4);
}

/// The rig leaning forwards with one foot kicked up behind, and a skin that was bound standing, in other axes.
fn caught_running() -> Model {
    let standing = Rig::new(1).with_above(HIPS, "Mesh", Vec3::ZERO).build_with(|_| Mat4::from_rotation_x(1.5));
    let mut bones = standing.bones().to_vec();
    for (bone, radians) in [(SPINE, 0.4), (SHIN, 1.4), (THIGH + RIGHT, -0.3)] {
        bones[bone].rest.rotation *= Quat::from_rotation_x(radians);
    }
    let bound = Pose::new(&standing).to_model_matrices();
    let mut mesh = Mesh::new(COUNT, [], []);
    mesh.skin = Skin::new((0..COUNT).map(|bone| (bone, bound[bone].inverse() * bound[COUNT]))).ok();
    let mut model = Model::new(Skeleton::new(bones).unwrap());
    model.add_mesh(mesh).unwrap();
    model
}

#[test]
fn a_rest_in_mid_stride_gives_way_to_the_bind_pose() {
    let (motion, target) = (dance(&Rig::new(0).build(), 40.0, 0.0), caught_running());
    let map = BoneMap::detect(motion.skeleton(), target.skeleton()).unwrap();
    let options = RetargetOptions::from_skins(&map, &Model::new(motion.skeleton().clone()), &target).unwrap();
    assert_joints(&motion, &map.retarget_with(&motion, &options).unwrap(), |at| at);
}

#[test]
fn without_a_bind_pose_a_rest_in_mid_stride_is_still_stood_upright() {
    let found = joints(&retarget(&dance(&Rig::new(0).build(), 0.0, 0.0), caught_running().skeleton()), 0.0);
    assert!((found[HEAD] - found[HIPS]).angle_between(vec3(0.0, 0.6, 0.02)) < 1e-2);
    for foot in [FOOT, FOOT + RIGHT] {
        assert!((found[foot + 1] - found[foot]).abs_diff_eq(vec3(0.0, -0.08, 0.14), 1e-4) && found[foot + 1].y < 0.03);
    }
}

#[test]
fn a_rig_that_is_no_humanoid_goes_by_its_names() {
    let tail = |scale: f32| {
        Rig((0..COUNT)
            .map(|bone| (format!("tail{bone}"), bone.checked_sub(1), Vec3::X * scale * bone as f32))
            .collect())
    };
    let motion = dance(&tail(0.02).build(), 20.0, 0.0);
    assert_joints(&motion, &retarget(&motion, &tail(0.1).build_with(scattered_axes(4))), |at| at * 5.0);
}

#[test]
fn bones_that_do_not_move_get_no_keys() {
    let motion = dance(&Rig::new(0).build(), 0.0, 0.0);
    let moved = retarget(&motion, &long_legged(3).build_with(scattered_axes(5)));
    assert!(moved.bones().map(|(bone, _)| bone).eq([HIPS]));
}

#[test]
fn more_turns_than_keys_can_follow_are_an_error() {
    let mut spin = dance(&Rig::new(0).build(), 0.0, 0.0);
    set_degrees(&mut spin, HEAD, keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, vec3(1e8, 3e7, 7e7))]));
    let moved = BoneMap::by_name(spin.skeleton(), spin.skeleton()).retarget(&spin);
    assert!(matches!(moved, Err(bunraku_anim::Error::ToleranceNotMet { .. })));
}

#[test]
fn collapsed_and_absurd_input_gives_a_motion_or_an_error() {
    let motion = dance(&Rig::new(0).build(), 30.0, 0.0);
    for scale in [0.0, 1e-30, 1e30] {
        let bones = motion
            .skeleton()
            .bones()
            .iter()
            .map(|bone| Bone::new(&bone.name, bone.parent, Transform { scale: Vec3::splat(scale), ..bone.rest }));
        let odd = Skeleton::new(bones).unwrap();
        for (motion, target) in [(&motion, &odd), (&dance(&odd, 30.0, 0.0), motion.skeleton())] {
            let moved = BoneMap::by_name(motion.skeleton(), target).retarget(motion);
            assert!(moved.is_ok_and(|moved| moved.skeleton().matches(target)) || scale > 1.0);
        }
    }
}
