use std::collections::HashMap;

use bunraku_layout::{EventKind, Flex, FocusScope, Hud, Input, Object, ObjectId, Widget};

use crate::{DOWN, FRAME, UP, button, hud, place, step, tap, towards, up, walk};

/// Shows five rows of 40.
fn list(rows: usize) -> Widget {
    Widget::list([200.0, 200.0], rows, 40.0, button(0.0, 0.0))
}

fn shown(hud: &mut Hud, input: impl Into<Input>) -> Vec<(ObjectId, usize)> {
    let rows = step(hud, input).into_iter().map(|(row, kind)| match kind {
        EventKind::ShowRow(index) => Some((row, index)),
        _ => None,
    });
    rows.flatten().collect()
}

fn focused_row(hud: &Hud) -> Option<usize> {
    hud.row_index(hud.focus()?)
}

#[test]
fn a_long_list_has_the_objects_and_the_events_of_a_short_one_and_allocates_nothing() {
    let costs = [100, 100_000].map(|rows| {
        let mut hud = hud();
        hud.add_widget(None, &list(rows)).unwrap();
        let mut events = 0;
        let mut lap = || {
            for notches in [[-1.0; 30], [1.0; 30]].into_iter().flatten() {
                events += hud.update(FRAME, &up([50.0, 50.0]).with_wheel([0.0, notches]).into()).events().len();
                hud.draw_list();
            }
        };
        (0..2).for_each(|_| lap());
        assert_eq!(allocation_counter::measure(lap).count_total, 0);
        (hud.len(), events)
    });
    assert!(costs[0] == costs[1] && costs[0].0 <= 8, "{costs:?}");
}

#[test]
fn the_row_under_the_pointer_is_the_one_that_the_game_was_asked_to_show() {
    let mut hud = hud();
    let list = hud.add_widget(None, &list(100_000_000)).unwrap();
    let mut filled = HashMap::new();
    for offset in [0.0, 15.0, 55.0, 3_999_999_000.25, 3_999_998_990.25, 20.0] {
        hud.set_scroll(list, [0.0, offset]).unwrap();
        filled.extend(shown(&mut hud, Input::new()));
        for y in [1.0, 100.5, 199.0] {
            let (row, index) = (hud.hit_test([50.0, y]).unwrap(), ((offset + f64::from(y)) / 40.0) as usize);
            assert_eq!((filled[&row], hud.row_index(row)), (index, Some(index)));
            assert_eq!(place(&mut hud, row)[1], (index as f64 * 40.0 - offset) as f32);
        }
    }
}

#[test]
fn the_focus_walks_every_row_before_it_leaves() {
    let mut hud = hud();
    let menu = hud.add(None, Object::container(Flex::column(0.0))).unwrap();
    let [above, list, below] =
        [button(0.0, 40.0), list(30), button(0.0, 40.0)].map(|widget| hud.add_widget(menu, &widget).unwrap());
    hud.set_focus(above).unwrap();
    for index in 0..30 {
        let [row] = walk(&mut hud, [DOWN]);
        assert_eq!((focused_row(&hud), place(&mut hud, row)[1]), (Some(index), 40.0 * index.min(4) as f32 + 40.0));
    }
    assert_eq!(walk(&mut hud, [DOWN]), [below]);
    hud.set_scroll(list, [0.0, 400.0]).unwrap();
    step(&mut hud, towards(UP));
    assert!((10..15).contains(&focused_row(&hud).unwrap()));
}

#[test]
fn the_focus_stays_on_its_row_when_that_is_scrolled_away() {
    let mut hud = hud();
    let list = hud.add_widget(None, &list(100_000)).unwrap();
    step(&mut hud, tap([50.0, 100.0]));
    step(&mut hud, up([50.0, 100.0]).with_wheel([0.0, -1000.0]));
    assert_eq!((focused_row(&hud), hud.scroll(list).unwrap().y), (Some(2), 48_000.0));
    step(&mut hud, towards(DOWN));
    assert_eq!((focused_row(&hud), hud.scroll(list).unwrap().y), (Some(3), 120.0));
}

#[test]
fn a_list_that_wraps_goes_from_its_first_row_to_its_last() {
    let mut hud = hud();
    let list = hud.add_widget(None, &list(100_000).with_object(|list| list.with_scope(FocusScope::Wrap))).unwrap();
    let first = hud.scroll_to_row(list, 0).unwrap();
    hud.set_focus(first).unwrap();
    let rows = [UP, UP, DOWN, DOWN].map(|way| {
        step(&mut hud, towards(way));
        focused_row(&hud).unwrap()
    });
    assert_eq!(rows, [99_999, 99_998, 99_999, 0]);
}

#[test]
fn a_list_that_shrinks_asks_for_its_rows_again_and_passes_the_focus_to_its_last() {
    let mut hud = hud();
    let list = hud.add_widget(None, &list(500)).unwrap();
    let last = hud.scroll_to_row(list, 499).unwrap();
    hud.set_focus(last).unwrap();
    step(&mut hud, Input::new());
    hud.set_row_count(list, 499).unwrap();
    let indices: Vec<_> = shown(&mut hud, Input::new()).into_iter().map(|(_, index)| index).collect();
    assert_eq!((indices, focused_row(&hud)), ((494..499).collect(), Some(498)));

    hud.set_row_count(list, 0).unwrap();
    let events = step(&mut hud, Input::new().with_activate(true));
    assert!(events.iter().all(|&(_, kind)| kind == EventKind::Blur) && hud.focus().is_none(), "{events:?}");
    assert_eq!(hud.hit_test([50.0, 10.0]), Some(list));
}
