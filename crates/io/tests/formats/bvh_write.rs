use bunraku_io::anim::glam::{Quat, Vec3};
use bunraku_io::anim::{Event, Interpolation, Mesh, Model, Motion, RotationChain, Skeleton};
use bunraku_io::{Document, ErrorKind, Format, WriteOptions};

use crate::compare::{Errors, errors, matrices, times};
use crate::models::*;
use crate::support::*;

fn errors_of(source: &Model, written: &Written) -> Errors {
    errors(first_motion(source), first_motion(&written.model), &times(first_motion(source)))
}

#[test]
fn joints_keep_their_places_and_axes_between_frames() {
    let model = waving(arm());
    let written = write(&model, Format::Bvh);
    let Errors { place, axis } = errors_of(&model, &written);
    assert!(place < 1e-3 && axis < 2e-3, "{place} {axis}");
    assert_eq!((first_motion(&written.model).length(), &written.warnings[..]), (1.0, &[][..]));
}

#[test]
fn uniform_scale_goes_into_the_offsets() {
    let mut bones = arm();
    bones[0].rest.scale = Vec3::splat(100.0);
    let model = waving(bones);
    let written = write(&model, Format::Bvh);
    assert!(errors_of(&model, &written).place < 1e-3);
    assert_eq!((written.text.matches("Xposition").count(), &written.warnings[..]), (1, &[][..]));
}

#[test]
fn other_scale_keeps_the_places_with_a_warning() {
    for scale in [Vec3::new(2.0, 1.0, 0.5), Vec3::new(-1.0, 1.0, 1.0)] {
        let mut bones = arm();
        bones[0].rest.scale = scale;
        let model = waving(bones);
        let written = write(&model, Format::Bvh);
        assert!(errors_of(&model, &written).place < 1e-3);
        assert_warns(&written.warnings, "cannot hold scale");
    }
}

#[test]
fn a_joint_that_stays_at_its_parent_is_not_read_as_adding() {
    let model = animated(arm(), 1.0, |motion| {
        motion.bone_mut(1).unwrap().translation = chain(Interpolation::Linear, &[(0.0, Vec3::ZERO)]);
    });
    assert!(errors_of(&model, &write(&model, Format::Bvh)).place < 1e-6);
}

#[test]
fn a_turn_of_720_degrees_runs_on_without_a_jump() {
    let model = spinning(720.0);
    let written = write(&model, Format::Bvh);
    assert!(errors_of(&model, &written).axis < 1e-4);
    assert_eq!(written.text.lines().last().unwrap().split(' ').nth(3), Some("720.0"));
}

#[test]
fn a_turn_through_gimbal_lock_takes_another_order() {
    let model = animated(arm(), 1.0, |motion| {
        let keys =
            [1.0, 2.0].map(|radians| (radians - 1.0, Quat::from_rotation_x(radians) * Quat::from_rotation_z(0.01)));
        motion.bone_mut(0).unwrap().rotation = RotationChain::Quaternion(chain(Interpolation::Linear, &keys));
    });
    assert!(errors_of(&model, &write(&model, Format::Bvh)).axis < 1e-3);
}

#[test]
fn a_recording_keeps_its_frames_orders_and_end_sites() {
    for frame_time in ["0.0083333", "0.1", "500000000"] {
        let source = read(format!(
            "HIERARCHY ROOT a {{ OFFSET 0 1 0 CHANNELS 6 Xposition Yposition Zposition Xrotation Yrotation Zrotation
             End Site {{ OFFSET 0 2 0 }} }} MOTION Frames: 3 Frame Time: {frame_time}
             0 1 0 10 20 30\n1 1 0 15.5 40 30\n2 1 0 20 50 -10"
        ));
        let written = write(source.model(), Format::Bvh);
        assert_same(&written.model.into(), &source);
        assert!(written.text.contains(&format!("Frame Time: {frame_time}\n")));
    }
}

#[test]
fn several_roots_get_one_above_them() {
    let mut bones = limb(&["Root", "Arm", "Hand", "Finger"]);
    (bones[0].parent, bones[2].parent) = (Some(3), None);
    bones[1].parent = None;
    let model = waving(bones);
    let written = write(&model, Format::Bvh);
    assert_eq!(written.text.matches("ROOT").count(), 1);
    assert!(errors_of(&model, &written).place < 1e-3);
    assert_warns(&written.warnings, "\"Root_2\" was added");
}

#[test]
fn awkward_names_become_unique_words() {
    let written = write(&waving(limb(&AWKWARD_NAMES)), Format::Bvh);
    let expected = "Left_Arm a_b Bone x two_lines Bone_2 Hand Hand_3 Hand_2 //_#_3;4, template 左腕 左腕_end";
    assert_eq!(names(&written.model).join(" "), expected);
    assert_warns(&written.warnings, "8 in all");
}

#[test]
fn the_motion_and_the_rate_can_be_chosen_and_losses_are_named() {
    let mut model = waving(arm());
    model.add_mesh(Mesh::new(0, Vec3::AXES, [[0, 1, 2]])).unwrap();
    let mut jump = Motion::empty("Jump", model.skeleton(), 2.0).unwrap();
    jump.bone_mut(0).unwrap().translation = chain(Interpolation::Step, &[(0.0, Vec3::ZERO), (1.0, Vec3::Y)]);
    jump.add_event(Event::point("land", 1.0)).unwrap();
    let mut options = WriteOptions::default();
    options.motion = Some(model.add_motion(jump).unwrap());
    assert_warns(&write(&model, Format::Bvh).warnings, "only the first of 2");
    for words in ["meshes", "events", "cannot follow"] {
        assert_warns(&write_with(&model, Format::Bvh, &options).warnings, words);
    }
    options.frames_per_second = Some(10.0);
    assert!(write_with(&model, Format::Bvh, &options).text.contains("Frames: 21\nFrame Time: 0.1\n"));
}

#[test]
fn a_model_without_motions_gets_one_frame_at_rest() {
    let written = write(&Model::new(Skeleton::new(arm()).unwrap()), Format::Bvh);
    let rest = matrices(first_motion(&animated(arm(), 0.0, |_| {})), 0.0);
    assert!(matrices(first_motion(&written.model), 0.0)[3].abs_diff_eq(rest[3], 1e-5));
}

#[test]
fn the_size_is_bounded() {
    let deep = write(&animated(limb(&["a"; 5000]), 0.0, |_| {}), Format::Bvh);
    assert!(deep.text.len() < 5000 * 400);

    let long = animated(arm(), 1e9, |motion| {
        motion.bone_mut(0).unwrap().translation = chain(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1e9, Vec3::Y)]);
    });
    assert!(write(&long, Format::Bvh).text.contains("Frames: 2\n"));
    let mut options = WriteOptions::default();
    options.frames_per_second = Some(30.0);
    assert_eq!(Document::from(long).to_bytes(Format::Bvh, &options).unwrap_err().kind(), ErrorKind::TooLarge);
}
