use bunraku_layout::{Direction, EventKind, Flex, FocusScope, Hud, Input, Object, ObjectId};

use crate::{DOWN, LEFT, RIGHT, UP, block, hud, step, walk};

/// Two columns of buttons side by side, of which the first is a scope.
fn columns<const N: usize>(hud: &mut Hud, scope: FocusScope) -> [[ObjectId; N]; 2] {
    let both = hud.add(None, Object::container(Flex::row(10.0))).unwrap();
    let column = Object::container(Flex::column(0.0));
    [column.clone().with_scope(scope), column].map(|column| {
        let column = hud.add(both, column).unwrap();
        [(); N].map(|()| hud.add(column, block(100.0, 20.0).focusable()).unwrap())
    })
}

#[test]
fn a_scope_remembers_where_the_focus_was() {
    let mut hud = hud();
    let [left, right] = columns::<3>(&mut hud, FocusScope::Open);
    assert_eq!(walk(&mut hud, [DOWN, RIGHT, DOWN, DOWN, LEFT]), [left[0], right[0], right[1], right[2], left[0]]);
}

#[test]
fn a_scope_holds_the_focus_or_brings_it_round() {
    for (scope, wraps, is_left) in
        [(FocusScope::Closed, false, false), (FocusScope::Wrap, true, false), (FocusScope::WrapVertical, true, true)]
    {
        let mut hud = hud();
        let [left, right] = columns::<3>(&mut hud, scope);
        let row = if wraps { 2 } else { 0 };
        assert_eq!(
            walk(&mut hud, [DOWN, UP, RIGHT]),
            [left[0], left[row], if is_left { right[row] } else { left[row] }]
        );
    }
}

#[test]
fn a_neighbor_given_outright_counts_while_it_can_have_the_focus() {
    let mut hud = hud();
    let [left, right] = columns::<3>(&mut hud, FocusScope::Closed);
    hud.set_neighbor(left[0], Direction::Down, right[2]).unwrap();
    assert_eq!(walk(&mut hud, [DOWN, DOWN]), [left[0], right[2]]);
    hud.remove(right[2]);
    hud.set_focus(left[0]).unwrap();
    assert_eq!(walk(&mut hud, [DOWN]), [left[1]]);
}

#[test]
fn a_held_direction_steps_at_once_and_then_repeats_at_any_frame_rate() {
    for rate in [30, 240] {
        let mut hud = hud();
        let [left, _] = columns::<20>(&mut hud, FocusScope::Open);
        let mut hold = |tilt: f32, seconds: f64| {
            for _ in 0..(seconds * f64::from(rate)).round() as u32 {
                hud.update(1.0 / f64::from(rate), &Input::new().with_held_direction([0.1, tilt]));
            }
            left.iter().position(|&row| hud.focus() == Some(row))
        };
        // Repeats come at 0.4, 0.48, 0.56 and 0.64 s.
        assert_eq!([hold(0.3, 1.0), hold(0.9, 0.3), hold(0.9, 0.4)], [None, Some(0), Some(4)]);
    }
}

#[test]
fn back_goes_to_the_topmost_modal_object_and_is_left_to_the_game_without_one() {
    let mut hud = hud();
    let back = Input::new().with_back(true);
    assert!(!hud.update(0.0, &back).used_navigation());
    let [menu, dialog] = [(); 2].map(|()| hud.add(None, block(9.0, 9.0).modal()).unwrap());
    assert_eq!(step(&mut hud, back.clone()), [(dialog, EventKind::Back)]);
    hud.remove(dialog);
    assert_eq!(step(&mut hud, back), [(menu, EventKind::Back)]);
}

#[test]
fn removing_the_focused_row_passes_the_focus_to_the_next_or_else_the_one_before() {
    let mut hud = hud();
    let [left, _] = columns::<4>(&mut hud, FocusScope::Open);
    hud.set_focus(left[2]).unwrap();
    for (removed, heir) in [(2, 3), (3, 1)] {
        hud.remove(left[removed]);
        step(&mut hud, Input::new());
        assert_eq!(hud.focus(), Some(left[heir]));
    }
}

#[test]
fn hiding_or_disabling_passes_the_focus_on_only_within_a_scope() {
    let changes: [fn(&mut Object); 2] = [|object| object.visible = false, |object| object.enabled = false];
    for change in changes {
        let mut hud = hud();
        let [scoped, plain] = columns::<3>(&mut hud, FocusScope::Open);
        for (focus, heir) in [(scoped[1], Some(scoped[2])), (plain[1], None)] {
            hud.set_focus(focus).unwrap();
            hud.edit(focus, change).unwrap();
            step(&mut hud, Input::new());
            assert_eq!(hud.focus(), heir);
        }
    }
}

#[test]
fn a_name_is_found_below_the_object_that_is_given() {
    let mut hud = hud();
    let [left, right] = columns::<1>(&mut hud, FocusScope::Open).map(|[row]| row);
    let icons = [left, right].map(|row| hud.add(row, block(5.0, 5.0).named("icon")).unwrap());
    assert_eq!([left, right].map(|row| hud.find_in(row, "icon")), icons.map(Some));
    assert_eq!(hud.find_in(left, "label"), None);
}
