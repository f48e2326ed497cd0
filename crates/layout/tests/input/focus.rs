use bunraku_layout::EventKind::{Activate, Blur, Focus};
use bunraku_layout::glam::Vec2;
use bunraku_layout::{Anchor, Ease, Error, Hud, Input, Object, ObjectId, Param, Region, State, States};

use crate::{FRAME, hud, square, step, tap};

const RIGHT: Vec2 = Vec2::X;
const LEFT: Vec2 = Vec2::NEG_X;
const DOWN: Vec2 = Vec2::Y;
const UP: Vec2 = Vec2::NEG_Y;

/// Three columns and two rows.
fn menu() -> (Hud, [ObjectId; 6]) {
    let mut hud = hud();
    let cell = |index: usize| square((index % 3) as f32 * 110.0, (index / 3) as f32 * 110.0).focusable();
    let buttons = std::array::from_fn(|index| hud.add(None, cell(index)).unwrap());
    (hud, buttons)
}

fn walk<const N: usize>(hud: &mut Hud, directions: [Vec2; N]) -> [ObjectId; N] {
    directions.map(|direction| {
        step(hud, Input::new().with_direction(direction));
        hud.focus().unwrap()
    })
}

#[test]
fn the_focus_moves_by_direction_and_stops_at_the_edge() {
    let (mut hud, buttons) = menu();
    let path = walk(&mut hud, [UP, RIGHT, DOWN, DOWN, RIGHT, RIGHT, UP, LEFT, LEFT + DOWN]);
    assert_eq!(path, [0, 1, 4, 4, 5, 5, 2, 1, 3].map(|index| buttons[index]));
    assert_eq!(step(&mut hud, Input::new().with_direction(UP)), [(buttons[3], Blur), (buttons[0], Focus)]);
}

#[test]
fn the_focus_skips_what_is_disabled_hidden_or_off_the_screen() {
    let (mut hud, buttons) = menu();
    hud.edit(buttons[1], |button| button.enabled = false).unwrap();
    hud.set_visible(buttons[5], false).unwrap();
    hud.add(None, square(900.0, 0.0).focusable()).unwrap();
    assert_eq!(walk(&mut hud, [RIGHT, RIGHT, RIGHT, DOWN]), [0, 2, 2, 4].map(|index| buttons[index]));
    assert_eq!(hud.set_focus(buttons[1]), Err(Error::NotFocusable));
}

#[test]
fn a_wider_button_below_is_not_to_the_right() {
    let mut hud = hud();
    let narrow = hud.add(None, square(0.0, 0.0).focusable()).unwrap();
    let wide = hud.add(None, Object::new(Region::rect(0.0, 110.0, 400.0, 50.0)).focusable()).unwrap();
    assert_eq!(walk(&mut hud, [DOWN, RIGHT, DOWN, UP]), [narrow, narrow, wide, narrow]);
}

#[test]
fn the_focus_goes_round_a_radial_menu() {
    let mut hud = hud();
    let [right, bottom, left, top] = [0.0, 90.0, 180.0, 270.0].map(|middle| {
        let sector = Object::new(Region::ring_sector(50.0, 100.0, middle - 45.0, 90.0));
        hud.add(None, sector.with_placement(Anchor::CENTER).focusable()).unwrap()
    });
    assert_eq!(walk(&mut hud, [UP, DOWN, LEFT, UP, RIGHT]), [right, bottom, left, top, right]);
}

#[test]
fn activation_goes_to_the_focus_and_is_left_to_the_game_without_one() {
    let (mut hud, buttons) = menu();
    let activate = Input::new().with_activate(true);
    assert!(!hud.update(FRAME, &activate).used_navigation());
    hud.set_focus(buttons[2]).unwrap();
    assert_eq!(step(&mut hud, activate.clone()), [(buttons[2], Focus), (buttons[2], Activate)]);
    let response = hud.update(FRAME, &activate);
    assert!(response.used_navigation() && response.clicked(buttons[2]));
    hud.remove(buttons[2]);
    assert_eq!(step(&mut hud, activate), [(buttons[2], Blur), (buttons[3], Focus)]);
}

#[test]
fn a_press_takes_the_focus_and_a_press_on_nothing_clears_it() {
    let (mut hud, buttons) = menu();
    hud.add(buttons[0], square(0.0, 0.0)).unwrap();
    step(&mut hud, tap(50.0, 50.0));
    assert_eq!(hud.focus(), Some(buttons[0]));
    step(&mut hud, tap(700.0, 50.0));
    assert_eq!(hud.focus(), None);
}

fn open_dialog(hud: &mut Hud, y: f32) -> [ObjectId; 3] {
    let dialog = hud.add(None, square(400.0, y).modal()).unwrap();
    let [yes, no] = [400.0, 510.0].map(|x| hud.add(dialog, square(x, y).focusable()).unwrap());
    step(hud, Input::new());
    [dialog, yes, no]
}

#[test]
fn a_modal_object_confines_the_focus_and_the_pointer() {
    let (mut hud, buttons) = menu();
    let [_, yes, no] = open_dialog(&mut hud, 0.0);
    assert_eq!(walk(&mut hud, [LEFT, RIGHT, DOWN, LEFT, LEFT]), [yes, no, no, yes, yes]);
    assert_eq!(hud.set_focus(buttons[0]), Err(Error::NotFocusable));
    for outside in [tap(50.0, 50.0), tap(700.0, 500.0)] {
        let response = hud.update(FRAME, &outside.into());
        assert!(response.events().is_empty() && response.used_pointer(0));
    }
    assert!(hud.update(FRAME, &tap(550.0, 50.0).into()).clicked(no));
}

#[test]
fn closing_a_modal_object_gives_the_focus_back() {
    let (mut hud, buttons) = menu();
    hud.set_focus(buttons[4]).unwrap();
    let [first, _, no] = open_dialog(&mut hud, 0.0);
    hud.set_focus(no).unwrap();
    let [second, yes, _] = open_dialog(&mut hud, 200.0);
    hud.remove(second);
    assert_eq!(step(&mut hud, Input::new()), [(yes, Blur), (no, Focus)]);
    hud.set_visible(first, false).unwrap();
    assert_eq!(step(&mut hud, Input::new()), [(no, Blur), (buttons[4], Focus)]);
}

#[test]
fn the_focus_enters_a_list_where_it_shows_and_walks_it_to_its_end() {
    let mut hud = hud();
    let slot = |y: f32, height: f32| Object::new(Region::rect(100.0, y, 200.0, height));
    let before = hud.add(None, slot(100.0, 40.0).focusable()).unwrap();
    let list = hud.add(None, slot(200.0, 120.0).clipping()).unwrap();
    let rows: Vec<_> = (0..10).map(|row| hud.add(list, slot(40.0 * row as f32, 40.0).focusable()).unwrap()).collect();
    let after = hud.add(None, slot(340.0, 40.0).focusable()).unwrap();
    hud.set_focus(before).unwrap();
    let path = walk(&mut hud, [UP, DOWN, DOWN, DOWN, DOWN, DOWN, DOWN, UP]);
    assert_eq!(path, [before, rows[5], rows[6], rows[7], rows[8], rows[9], after, rows[7]]);
}

#[test]
fn a_state_that_slides_sideways_does_not_steer_the_focus() {
    let mut hud = hud();
    let slide = States::new(0.0, Ease::Linear).with(State::Focused, Param::from_translation([20.0, 0.0]));
    let [top, bottom] = [0.0, 110.0].map(|y| hud.add(None, square(0.0, y).with_states(&slide).focusable()).unwrap());
    assert_eq!(walk(&mut hud, [DOWN, DOWN, LEFT]), [top, bottom, bottom]);
}
