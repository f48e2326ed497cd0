use bunraku_layout::EventKind::{Click, DoubleClick, Enter, Leave, Press, Release, Scroll};
use bunraku_layout::glam::Vec2;
use bunraku_layout::{Button, Color, Hud, Input, InputOptions, Object, ObjectId, Param, Pointer, Region, Tween};

use crate::{CANCEL, CLICK, FRAME, PRESS, RELEASE, down, hud, square, step, tap, up};

fn with_button() -> (Hud, ObjectId) {
    let mut hud = hud();
    let button = hud.add(None, square(0.0, 0.0)).unwrap();
    (hud, button)
}

#[test]
fn a_blue_panel_turns_red_on_a_click() {
    let mut hud = hud();
    let param = Param::from_translation([310.0, 85.0]).with_rotation_degrees(30.0).with_color(Color::hex(0x0000ff));
    let panel = hud.add(None, Object::new(Region::rect(0.0, 0.0, 200.0, 80.0)).with_param(param)).unwrap();
    let colors = [tap(315.0, 160.0), down(410.0, 125.0), up(410.0, 125.0)].map(|pointer| {
        if hud.update(FRAME, &pointer.into()).clicked(panel) {
            hud.set_param(panel, param.with_color(Color::hex(0xff0000))).unwrap();
        }
        hud.draw_list().vertices()[0].color
    });
    assert_eq!(colors, [[0, 0, 255, 255], [0, 0, 255, 255], [255, 0, 0, 255]]);
}

#[test]
fn a_click_is_enter_press_release_click_leave() {
    let (mut hud, button) = with_button();
    assert_eq!(step(&mut hud, up(50.0, 50.0)), [(button, Enter)]);
    assert_eq!(step(&mut hud, down(50.0, 50.0)), [(button, PRESS)]);
    assert_eq!(step(&mut hud, down(90.0, 50.0)), []);
    assert_eq!(step(&mut hud, up(90.0, 50.0)), [(button, RELEASE), (button, CLICK)]);
    assert_eq!(step(&mut hud, up(150.0, 50.0)), [(button, Leave)]);
}

#[test]
fn a_press_and_release_within_one_frame_still_click() {
    let (mut hud, button) = with_button();
    let expected = [Enter, PRESS, RELEASE, CLICK].map(|kind| (button, kind));
    assert_eq!(step(&mut hud.clone(), tap(50.0, 50.0)), expected);
    assert_eq!(step(&mut hud, Input::from(down(50.0, 50.0)).with_pointer(up(60.0, 50.0))), expected);
}

#[test]
fn a_release_and_press_within_one_frame_end_one_press_and_begin_another() {
    let (mut hud, button) = with_button();
    step(&mut hud, down(50.0, 50.0));
    let again = down(50.0, 50.0).with_pressed(Button::Primary, true);
    assert_eq!(step(&mut hud, again), [RELEASE, CLICK, PRESS].map(|kind| (button, kind)));
}

#[test]
fn a_release_elsewhere_or_outside_the_window_is_no_click() {
    let mut hud = hud();
    let button = hud.add(None, square(-50.0, 0.0)).unwrap();
    for x in [300.0, -10.0] {
        step(&mut hud, down(10.0, 50.0));
        assert_eq!(step(&mut hud, up(x, 50.0)), [(button, Leave), (button, RELEASE)]);
    }
}

#[test]
fn a_press_is_cancelled_when_its_object_goes_out_of_reach() {
    let causes: [fn(&mut Hud, ObjectId); 4] = [
        |hud, parent| drop(hud.remove(parent)),
        |hud, parent| hud.set_visible(parent, false).unwrap(),
        |hud, parent| hud.edit(parent, |parent| parent.enabled = false).unwrap(),
        |hud, _| _ = hud.add(None, square(500.0, 0.0).modal()).unwrap(),
    ];
    for cause in causes {
        let (mut hud, parent) = with_button();
        let button = hud.add(parent, square(0.0, 0.0)).unwrap();
        step(&mut hud, down(50.0, 50.0));
        cause(&mut hud, parent);
        assert_eq!(step(&mut hud, down(50.0, 50.0)), [(button, CANCEL), (button, Leave)]);
        let response = hud.update(FRAME, &up(50.0, 50.0).into());
        assert!(response.events().is_empty() && response.used_pointer(0));
    }
}

#[test]
fn a_press_is_cancelled_when_its_pointer_is_gone_or_the_input_says_so() {
    let (mut hud, button) = with_button();
    step(&mut hud, down(50.0, 50.0));
    assert_eq!(step(&mut hud.clone(), Input::new()), [(button, CANCEL), (button, Leave)]);
    assert_eq!(step(&mut hud, Input::from(down(50.0, 50.0)).with_cancel(true)), [(button, CANCEL)]);
    assert_eq!(step(&mut hud, up(50.0, 50.0)), []);
}

#[test]
fn a_pointer_at_nan_stays_where_it_was() {
    let (mut hud, button) = with_button();
    assert_eq!(step(&mut hud, tap(f32::NAN, 50.0)), []);
    step(&mut hud, down(50.0, 50.0));
    assert_eq!(step(&mut hud, up(f32::NAN, 50.0)), [(button, RELEASE), (button, CLICK)]);
}

#[test]
fn only_the_second_of_two_quick_near_clicks_is_double() {
    let (mut hud, button) = with_button();
    let double = |hud: &mut Hud, seconds: f64, pointer: Pointer| {
        let response = hud.update(seconds, &pointer.into());
        response.events().last().is_some_and(|last| (last.object, last.kind) == (button, DoubleClick(Button::Primary)))
    };
    let clicks = [(0.1, 10.0), (0.1, 12.0), (0.1, 12.0), (0.5, 12.0), (0.1, 60.0), (0.1, 60.0)];
    let mut fingers = 0..;
    let found = clicks.map(|(seconds, x)| double(&mut hud, seconds, tap(x, 50.0).with_id(fingers.next().unwrap())));
    assert_eq!(found, [false, true, false, false, false, true]);

    let mut options = InputOptions::default();
    options.double_click_seconds = 1.0;
    hud.set_input_options(options).unwrap();
    assert_eq!([0.9, 0.9].map(|seconds| double(&mut hud, seconds, tap(5.0, 5.0))), [false, true]);
}

#[test]
fn pointers_and_buttons_are_followed_each_for_itself() {
    let (mut hud, left) = with_button();
    let right = hud.add(None, square(200.0, 0.0)).unwrap();
    step(&mut hud, Input::from(down(50.0, 50.0)).with_pointer(down(250.0, 50.0).with_id(7)));
    let other_button = down(50.0, 50.0).with_pressed(Button::Secondary, true);
    let response = hud.update(FRAME, &Input::from(other_button).with_pointer(up(250.0, 60.0).with_id(7)));
    let found: Vec<_> = response.events().iter().map(|event| (event.pointer, event.object, event.kind)).collect();
    let secondary = [Press, Release, Click].map(|kind| (Some(0), left, kind(Button::Secondary)));
    assert_eq!(found[..3], secondary);
    assert_eq!(found[3..], [(Some(7), right, RELEASE), (Some(7), right, CLICK)]);
    assert_eq!(response.events()[4].position, Some(Vec2::new(250.0, 60.0)));
    assert!(response.clicked(right) && !response.clicked(left));
}

#[test]
fn an_object_that_moves_under_a_still_pointer_is_entered_and_left() {
    let (mut hud, button) = with_button();
    hud.animate(button, Tween::translation([1000.0, 0.0], 10.0 * FRAME as f32)).unwrap();
    let frames = [0; 4].map(|_| step(&mut hud, up(250.0, 50.0)));
    assert_eq!(frames, [vec![], vec![(button, Enter)], vec![(button, Leave)], vec![]]);
}

#[test]
fn the_wheel_goes_to_the_nearest_scrollable_ancestor() {
    let (mut hud, plain) = with_button();
    let list = hud.add(None, square(200.0, 0.0).scrollable()).unwrap();
    hud.add(list, square(200.0, 0.0).disabled()).unwrap();
    for (x, object) in [(50.0, plain), (250.0, list)] {
        assert_eq!(step(&mut hud, up(x, 50.0).with_wheel(Vec2::Y)).last(), Some(&(object, Scroll(Vec2::Y))));
    }
}

#[test]
fn a_disabled_object_blocks_the_pointer_without_events() {
    let (mut hud, _beneath) = with_button();
    hud.add(None, square(0.0, 0.0).disabled()).unwrap();
    let response = hud.update(FRAME, &tap(50.0, 50.0).into());
    assert!(response.events().is_empty() && response.used_any_pointer());
}

#[test]
fn a_press_belongs_to_where_it_began_until_its_release() {
    let (mut hud, _) = with_button();
    let mut used = |frames: [Pointer; 4]| frames.map(|pointer| hud.update(FRAME, &pointer.into()).used_pointer(0));
    let (on, off) = (50.0, 300.0);
    assert_eq!(used([up(off, 9.0), tap(off, 9.0), up(on, 9.0), tap(on, 9.0)]), [false, false, true, true]);
    assert_eq!(used([down(on, 9.0), down(off, 9.0), up(off, 9.0), up(off, 9.0)]), [true, true, true, false]);
    assert_eq!(used([down(off, 9.0), down(on, 9.0), up(on, 9.0), up(on, 9.0)]), [false, false, false, true]);

    let response = hud.update(FRAME, &Input::from(down(on, 9.0)).with_pointer(down(off, 9.0).with_id(1)));
    assert_eq!([0, 1].map(|id| response.used_pointer(id)), [true, false]);
}

#[test]
fn a_response_that_is_kept_does_not_change() {
    let (mut hud, button) = with_button();
    let kept = hud.update(FRAME, &tap(50.0, 50.0).into());
    assert!(!hud.update(FRAME, &Input::new()).clicked(button));
    assert!(kept.clicked(button));
}
