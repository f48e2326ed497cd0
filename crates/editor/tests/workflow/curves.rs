use bunraku_anim::{Event, Interpolation, Track};
use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;

use crate::{CONTROL, User};

/// A new motion in which the head's x angle is 0, 30 and 10 at 0, 0.4 and 0.8 s, with an event at the top.
fn nodding() -> User {
    let mut user = User::new();
    user.menu(&["Motion", "New motion"]);
    for (time, degrees) in [(0.8, "10"), (0.4, "30")] {
        user.go_to("Head", time);
        user.set_number("Angle X", degrees);
    }
    user.click("Event name");
    user.enter("nod");
    user
}

fn angle(user: &User, time: f32) -> f32 {
    user.editor().motion().angles(user.bone("Head"), time).unwrap().degrees.x
}

#[test]
fn a_bones_translation_keys_are_deleted_from_a_row_of_their_own() {
    let mut user = User::new();
    let (root, hips) = (user.bone("Root"), user.bone("Hips"));
    user.go_to("Root", 0.0);
    let before = user.editor().motion().clone();
    user.click("Rows of Hips");
    let row = [-0.01, 1.01].map(|time| user.editor().track_position(Track::Translation(hips), time).unwrap());
    user.drag(Modifiers::NONE, row[0], row[1]);
    user.press(Modifiers::NONE, Key::Delete);
    let (old, new) = (before.bone(hips).unwrap(), user.editor().motion().bone(hips).unwrap());
    assert!(!old.translation.is_empty() && new.translation.is_empty() && new.rotation == old.rotation);
    assert_eq!(user.editor().motion().bone(root), before.bone(root));
}

#[test]
fn a_key_is_dragged_on_its_curve_but_not_past_the_next() {
    let mut user = nodding();
    let at = |user: &User, time| user.editor().curve_position(time, 0, None).unwrap();
    let (top, level) = (at(&user, 0.4), at(&user, 0.8));
    user.drag(Modifiers::NONE, top, top + vec2(3.0, (level.y - top.y) / 2.0));
    assert!(user.key_times("Head") == [0.0, 0.4, 0.8] && (angle(&user, 0.4) - 20.0).abs() < 0.1);

    user.drag(Modifiers::NONE, at(&user, 0.4), at(&user, 0.95));
    assert_eq!(user.key_times("Head"), [0.0, 0.7996, 0.8]);
    (0..2).for_each(|_| user.press(CONTROL, Key::Z));
    assert_eq!(angle(&user, 0.4), 30.0);
}

#[test]
fn a_tangent_is_dragged_on_both_sides_or_with_shift_on_one() {
    for (modifiers, is_smooth) in [(Modifiers::NONE, true), (Modifiers::SHIFT, false)] {
        let mut user = nodding();
        user.click("Spline");
        let handle = user.editor().curve_position(0.4, 0, Some(1)).unwrap();
        user.drag(modifiers, handle, handle + vec2(0.0, 25.0));
        assert_eq!(
            user.editor().motion().interpolation(Track::Rotation(user.bone("Head"))),
            Some(Interpolation::Cubic)
        );
        assert!(angle(&user, 0.4) == 30.0 && angle(&user, 0.42) < 28.0);
        assert_eq!(angle(&user, 0.38) > 30.5, is_smooth);
    }
}

#[test]
fn times_and_keys_snap_to_a_frame_rate() {
    let mut user = nodding();
    user.menu(&["Snap to frames", "24 fps"]);
    user.go_to("Neck", 0.26);
    assert_eq!(user.editor().time(), 0.25);
    user.drag(CONTROL, user.cell("Head", 0.8), user.cell("Head", 0.88));
    user.press(CONTROL, Key::ArrowLeft);
    assert_eq!(user.key_times("Head"), [0.0, 0.4, 0.83333]);
}

#[test]
fn an_event_is_dragged_and_moves_with_its_key() {
    let mut user = nodding();
    user.drag(CONTROL, user.cell("Head", 0.4), user.cell("Head", 0.5));
    assert_eq!(user.editor().motion().events(), [Event::point("nod", 0.5)]);
    let marker = user.middle_of("Time of nod");
    user.drag(Modifiers::NONE, marker, marker + (user.cell("Head", 0.25) - user.cell("Head", 0.5)));
    assert_eq!(
        (user.editor().motion().events(), user.key_times("Head")),
        (&[Event::point("nod", 0.25)][..], vec![0.0, 0.5, 0.8])
    );
}

#[test]
fn the_motion_window_floats_and_is_resized_by_a_corner() {
    let mut user = User::new();
    user.click("Float");
    let window = |user: &User| user.0.get_by_role_and_label(Role::Window, "Motion window").rect();
    let before = window(&user);
    user.drag(Modifiers::NONE, before.left_top(), before.left_top() + vec2(120.0, -80.0));
    assert!(
        (window(&user).size() - before.size() - vec2(-120.0, 80.0)).length() < 4.0,
        "{before} to {}",
        window(&user)
    );
}
