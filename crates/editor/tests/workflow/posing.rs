use bunraku_anim::glam::{Mat3, Vec3};
use bunraku_anim::{Mirror, Track};
use eframe::egui::{Key, Modifiers, vec2};

use crate::{CONTROL, User};

fn at_rest(bone: &str) -> User {
    let mut user = User::new();
    user.menu(&["Motion", "New motion"]);
    user.go_to(bone, 0.5);
    user
}

#[test]
fn a_ring_turns_the_bone_about_its_own_axis_in_one_step_of_undo() {
    for axis in 0..3 {
        let mut user = at_rest("Chest");
        let (before, chest) = (user.editor().motion().clone(), user.bone("Chest"));
        let (ring, centre) = (user.editor().gizmo_position(axis).unwrap(), user.editor().bone_position(chest).unwrap());
        let along = if axis == 1 { vec2(30.0, 0.0) } else { (ring - centre).rot90() * 0.6 };
        user.drag(Modifiers::NONE, ring, ring + along);
        let turn = Mat3::from_quat(user.pose(0.5).local(chest).unwrap().rotation);
        assert!(
            turn.col(axis).abs_diff_eq(Vec3::AXES[axis], 1e-4) && !turn.abs_diff_eq(Mat3::IDENTITY, 0.1),
            "axis {axis}"
        );
        assert_eq!(user.editor().motion().key_count(), before.key_count() + 1);
        user.press(CONTROL, Key::Z);
        assert_eq!(user.editor().motion(), &before);
    }
}

#[test]
fn an_arrow_moves_the_bone_along_it_and_with_the_pointer() {
    let mut user = at_rest("Hips");
    user.press(Modifiers::NONE, Key::G);
    let (arrow, before) =
        (user.editor().gizmo_position(1).unwrap(), user.editor().bone_position(user.bone("Hips")).unwrap());
    user.drag(Modifiers::NONE, arrow, arrow + vec2(15.0, 20.0));
    let moved = user.joint("Hips", 0.5) - user.joint("Hips", 0.0);
    assert!(moved.y < 0.0 && moved.with_y(0.0).length() < 1e-6);
    assert!((user.editor().bone_position(user.bone("Hips")).unwrap().y - before.y - 20.0).abs() < 1.0);
}

#[test]
fn a_foot_follows_the_pointer_and_stays_level_and_its_knee_goes_forwards() {
    let mut user = at_rest("Head");
    let foot = user.bone("Foot[L]");
    let start = user.editor().bone_position(foot).unwrap();
    user.drag(Modifiers::NONE, start, start + vec2(5.0, -40.0));
    assert!(user.editor().bone_position(foot).unwrap().distance(start + vec2(5.0, -40.0)) < 1.0);
    let [before, after] = [0.0, 0.5].map(|time| Mat3::from_mat4(user.pose(time).model_matrix(foot).unwrap()));
    assert!(before.abs_diff_eq(after, 1e-3) && user.joint("Shin[L]", 0.5).z > 0.1);
    assert_eq!(
        (user.editor().bone(), user.key_times("Thigh[L]"), user.key_times("Thigh[R]")),
        (Some(foot), vec![0.0, 0.5], vec![0.0])
    );
}

#[test]
fn typing_the_value_that_is_shown_makes_a_key() {
    let mut user = at_rest("Head");
    user.set_number("Angle X", "0");
    user.go_to("Head", 1.0);
    user.set_number("Angle X", "-80");
    assert_eq!(user.editor().motion().angles(user.bone("Head"), 0.5).unwrap().degrees, Vec3::ZERO);
}

#[test]
fn a_mirrored_walk_closes_without_a_key_at_its_middle_and_a_loop_spline_does_not_limp() {
    let mut user = at_rest("Head");
    for (bone, time, degrees) in
        [("Thigh[L]", 0.0, "-20"), ("Thigh[L]", 0.25, "15"), ("Thigh[R]", 0.0, "25"), ("Thigh[R]", 0.3, "-5")]
    {
        user.go_to(bone, time);
        user.set_number("Angle X", degrees);
    }
    user.press(CONTROL, Key::A);
    user.press(CONTROL, Key::B);
    user.set_number("Time", "0.5");
    user.press(CONTROL, Key::V);
    user.click("Loop spline");
    for time in (0..=10).map(|step| step as f32 / 20.0) {
        for (first, second) in [("Foot[L]", "Foot[R]"), ("Foot[R]", "Foot[L]")] {
            assert!(
                Mirror::X.point(user.joint(first, time)).abs_diff_eq(user.joint(second, time + 0.5), 1e-5),
                "{first} at {time}"
            );
        }
    }
}

#[test]
fn bones_are_paired_by_hand() {
    let mut user = at_rest("Neck");
    user.click("Angle X +");
    user.menu(&["Partner", "Chest", "Motion", "Add mirrored motion"]);
    let keys = |bone: &str| user.editor().motion().key_times(Track::Rotation(user.bone(bone)), ..).len();
    assert_eq!((keys("Neck"), keys("Chest")), (1, 2));
}
