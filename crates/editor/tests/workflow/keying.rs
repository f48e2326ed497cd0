use bunraku_anim::{Event, Interpolation, Track};
use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;

use crate::{CONTROL, User};

/// A new motion in which the head has keys at 0, 0.2 and 0.4.
fn nodding() -> User {
    let mut user = User::new();
    user.menu(&["Motion", "New motion"]);
    for time in [0.2, 0.4] {
        user.go_to("Head", time);
        user.click("Angle X +");
    }
    user
}

#[test]
fn a_click_in_the_view_selects_a_bone_and_a_drag_orbits() {
    let mut user = User::new();
    let shin = user.bone("Shin[R]");
    let place = user.editor().bone_position(shin).unwrap();
    user.drag(Modifiers::NONE, place, place);
    assert_eq!(user.editor().bone(), Some(shin));
    user.drag(Modifiers::NONE, place, place + vec2(200.0, 0.0));
    assert!(user.editor().bone_position(shin).unwrap().distance(place) > 5.0);
}

#[test]
fn buttons_and_shortcuts_cut_copy_paste_and_delete() {
    type Action = fn(&mut User, &str, Key);
    for act in [(|user, label, _| user.click(label)) as Action, |user, _, key| user.press(CONTROL, key)] {
        let mut user = nodding();
        user.drag(Modifiers::NONE, user.cell("Head", 0.1), user.cell("Head", 0.45));
        act(&mut user, "Cut", Key::X);
        assert_eq!(user.key_times("Head"), [0.0]);
        user.go_to("Head", 0.3);
        act(&mut user, "Paste", Key::V);
        assert_eq!(user.key_times("Head"), [0.0, 0.3, 0.5]);

        user.go_to("Head", 0.5);
        act(&mut user, "Copy", Key::C);
        act(&mut user, "Delete", Key::D);
        user.go_to("Head", 0.74);
        act(&mut user, "Paste", Key::V);
        act(&mut user, "Move later", Key::ArrowRight);
        assert_eq!(user.key_times("Head"), [0.0, 0.3, 0.75]);
    }
}

#[test]
fn dragged_keys_stop_at_zero_and_spare_those_they_pass() {
    let mut user = nodding();
    user.drag(CONTROL, user.cell("Head", 0.4), user.cell("Head", 0.1));
    assert_eq!(user.key_times("Head").len(), 3);
    user.drag(CONTROL, user.cell("Head", 0.2), user.cell("Head", -0.1));
    assert_eq!(user.key_times("Head").len(), 2);
}

#[test]
fn dragging_a_number_is_one_step_of_undo_and_leaving_one_is_none() {
    let mut user = User::new();
    user.set_number("Time", "0.333");
    let before = user.editor().motion().clone();
    let field = user.0.get_by_role_and_label(Role::SpinButton, "Angle X").rect().center();
    user.drag(Modifiers::NONE, field, field);
    user.press(Modifiers::NONE, Key::Enter);
    assert!(!user.editor().model().can_undo());

    user.drag(Modifiers::NONE, field, field + vec2(60.0, 0.0));
    assert_ne!(user.editor().motion(), &before);
    user.press(CONTROL, Key::Z);
    assert_eq!(user.editor().motion(), &before);
}

#[test]
fn the_six_buttons_move_the_time() {
    let mut user = nodding();
    for (button, time) in [("Previous key", 0.2), ("To start", 0.0), ("Next key", 0.2), ("Next key", 0.4)] {
        user.click(button);
        assert_eq!(user.editor().time(), time, "{button}");
    }
    user.set_number("Speed", "0.1");
    for (button, step) in [("Play", 0.3 * 0.05), ("Play backwards", -0.3 * 0.05), ("Stop", 0.0)] {
        user.click(button);
        let before = user.editor().time();
        user.0.step();
        assert!((user.editor().time() - before - step).abs() < 1e-5, "{button}");
    }
}

#[test]
fn interpolation_and_events_can_be_set() {
    let mut user = nodding();
    user.click("Spline");
    assert_eq!(user.editor().motion().interpolation(Track::Rotation(user.bone("Head"))), Some(Interpolation::Spline));
    user.click("Event name");
    user.enter("nod");
    assert_eq!(user.editor().motion().events(), [Event::point("nod", 0.4)]);
    user.click("Remove nod");
    assert!(user.editor().motion().events().is_empty());
}

#[test]
fn motions_are_mirrored_renamed_and_deleted_down_to_one() {
    let mut user = User::new();
    user.menu(&["Motion", "Add mirrored motion"]);
    assert_eq!(
        (user.editor().motion().name(), &*user.editor().motion().events()[0].name),
        ("walk mirrored", "step[R]")
    );
    user.menu(&["Motion", "Rename motion…"]);
    user.enter("stroll");
    user.menu(&["Motion", "Delete motion"]);
    user.press(CONTROL, Key::Z);
    assert_eq!(user.editor().motion().name(), "stroll");

    (0..5).for_each(|_| user.menu(&["Motion", "Delete motion"]));
    assert_eq!(user.editor().model().motions().len(), 1);
}

#[test]
fn the_motion_window_zooms_and_hides() {
    let mut user = User::new();
    let second = |user: &User| user.cell("Head", 1.0).x - user.cell("Head", 0.0).x;
    let before = second(&user);
    user.click("Zoom in");
    assert!((second(&user) / before - 2.0).abs() < 1e-3);
    user.menu(&["View", "Motion window"]);
    assert!(!user.sees("Time slider") && user.sees("Play backwards"));
}
