use bunraku_layout::{Button, EventKind, Flex, Hud, Input, Object, ObjectId, Part, Widget};

use crate::{DOWN, FRAME, UP, button, down, hud, place, step, tap, up, walk};

/// A view 200 high, over rows that are 40 apart and end at `40 * count`.
fn view(hud: &mut Hud, parent: Option<ObjectId>, count: usize) -> (ObjectId, Vec<ObjectId>) {
    let view = Widget::scroll_view([200.0, 200.0]).with_object(|view| view.with_flex(Flex::column(0.0)));
    let view = hud.add_widget(parent, &view).unwrap();
    (view, (0..count).map(|_| hud.add_widget(view, &button(0.0, 40.0)).unwrap()).collect())
}

fn offset(hud: &Hud, view: ObjectId) -> f64 {
    hud.scroll(view).unwrap().y
}

#[test]
fn the_wheel_scrolls_to_the_ends_and_rows_are_hit_where_they_are() {
    let mut hud = hud();
    let (view, rows) = view(&mut hud, None, 20);
    let offsets = [-1.0, -100.0, 0.5, 100.0, -2.5].map(|notches| {
        step(&mut hud, up([50.0, 50.0]).with_wheel([0.0, notches]));
        offset(&hud, view)
    });
    assert_eq!(offsets, [48.0, 600.0, 576.0, 0.0, 120.0]);
    assert_eq!([10.0, 210.0].map(|y| hud.hit_test([50.0, y])), [Some(rows[3]), None]);
    for &row in &rows[6..] {
        hud.remove(row);
    }
    step(&mut hud, Input::new());
    assert_eq!(offset(&hud, view), 40.0);
}

#[test]
fn the_wheel_goes_to_the_outer_view_when_the_inner_is_at_its_end() {
    let mut hud = hud();
    let (outer, _) = view(&mut hud, None, 0);
    let (inner, _) = view(&mut hud, Some(outer), 6);
    hud.add_widget(outer, &button(0.0, 400.0)).unwrap();
    (0..2).for_each(|_| drop(step(&mut hud, up([50.0, 50.0]).with_wheel([0.0, -1.0]))));
    assert_eq!([inner, outer].map(|view| offset(&hud, view)), [40.0, 48.0]);
}

#[test]
fn a_drag_scrolls_without_a_click_and_coasts_as_far_at_any_frame_rate() {
    let ends = [30.0, 240.0].map(|rate| {
        let mut hud = hud();
        let (view, _) = view(&mut hud, None, 50);
        step(&mut hud, Input::new());
        (0..=15).for_each(|frame| drop(step(&mut hud, down([50.0, 190.0 - 10.0 * frame as f32]))));
        assert_eq!(offset(&hud, view), 150.0);
        let events = step(&mut hud, up([50.0, 30.0]));
        assert!(events.iter().all(|&(_, kind)| kind != EventKind::Click(Button::Primary)));
        (0..5 * rate as usize).for_each(|_| drop(hud.update(1.0 / rate, &Input::new())));
        offset(&hud, view)
    });
    // 600 a second for 0.325 s.
    assert!(ends.iter().all(|end| (end - 355.0).abs() < 4.0), "{ends:?}");
}

#[test]
fn a_drag_that_has_come_to_rest_does_not_coast() {
    let mut hud = hud();
    let (view, _) = view(&mut hud, None, 50);
    step(&mut hud, Input::new());
    (0..40).for_each(|frame| drop(step(&mut hud, down([50.0, 190.0 - 20.0 * frame.min(5) as f32]))));
    step(&mut hud, up([50.0, 90.0]));
    hud.update(FRAME, &Input::new());
    assert!((offset(&hud, view) - 100.0).abs() < 0.01);
}

#[test]
fn a_view_with_nothing_to_scroll_has_no_bar_and_keeps_an_unsteady_click() {
    let mut hud = hud();
    let (view, rows) = view(&mut hud, None, 5);
    for pointer in [down([50.0, 10.0]), down([60.0, 20.0])] {
        step(&mut hud, pointer);
    }
    assert!(hud.update(FRAME, &up([60.0, 20.0]).into()).clicked(rows[0]));
    assert!(hud.parts(view, Part::ScrollBar).all(|bar| !hud.object(bar).unwrap().visible));
}

#[test]
fn the_bar_shows_the_part_in_sight_and_can_be_dragged() {
    let mut hud = hud();
    let (view, _) = view(&mut hud, None, 20);
    let bar = hud.parts(view, Part::ScrollBar).next().unwrap();
    for pointer in [up([196.0, 10.0]), down([196.0, 10.0]), down([150.0, 85.0])] {
        step(&mut hud, pointer);
    }
    assert_eq!((offset(&hud, view), place(&mut hud, bar)), (300.0, [192.0, 75.0, 8.0, 50.0]));
}

#[test]
fn a_row_scrolls_sideways_by_the_usual_wheel() {
    let mut hud = hud();
    let shelf = Widget::scroll_view([200.0, 60.0]).with_object(|view| view.with_flex(Flex::row(0.0)).with_padding(0.0));
    let shelf = hud.add_widget(None, &(0..4).fold(shelf, |shelf, _| shelf.with_child(button(100.0, 40.0)))).unwrap();
    step(&mut hud, up([50.0, 30.0]).with_wheel([0.0, -100.0]));
    let bar = hud.parts(shelf, Part::ScrollBar).nth(1).unwrap();
    assert_eq!((hud.scroll(shelf), place(&mut hud, bar)), (Some([200.0, 0.0].into()), [100.0, 52.0, 100.0, 8.0]));
}

#[test]
fn the_focus_is_scrolled_into_sight_and_the_button_below_waits_its_turn() {
    let mut hud = hud();
    let menu = hud.add(None, Object::container(Flex::column(0.0))).unwrap();
    let (view, rows) = view(&mut hud, Some(menu), 8);
    let below = hud.add_widget(menu, &button(0.0, 40.0)).unwrap();
    assert_eq!(walk(&mut hud, [DOWN; 7]), rows[..7]);
    assert_eq!(offset(&hud, view), 80.0);
    assert_eq!(walk(&mut hud, [DOWN, DOWN, UP]), [rows[7], below, rows[7]]);
    hud.set_focus(rows[1]).unwrap();
    step(&mut hud, Input::new());
    assert_eq!(offset(&hud, view), 40.0);
}

#[test]
fn a_press_on_a_row_that_is_half_in_sight_does_not_scroll() {
    let mut hud = hud();
    let (view, rows) = view(&mut hud, None, 8);
    hud.set_scroll(view, [0.0, 20.0]).unwrap();
    assert!(hud.update(FRAME, &tap([50.0, 5.0]).into()).clicked(rows[0]));
    assert_eq!(offset(&hud, view), 20.0);
}

#[test]
fn a_view_keeps_its_place_while_it_is_hidden() {
    let mut hud = hud();
    let menu = hud.add(None, Object::container(Flex::column(0.0)).with_size([200.0, 200.0])).unwrap();
    let (view, rows) = view(&mut hud, Some(menu), 20);
    hud.edit(view, |view| *view = view.clone().with_size([0.0, 0.0])).unwrap();
    hud.set_scroll(view, [0.0, 400.0]).unwrap();
    for is_visible in [false, true] {
        hud.set_visible(view, is_visible).unwrap();
        step(&mut hud, Input::new());
    }
    assert_eq!(hud.hit_test([50.0, 10.0]), Some(rows[10]));
}
