use bunraku_layout::EventKind::{TabSelected, Toggled, ValueChanged};
use bunraku_layout::{Anchor, Color, Error, EventKind, Hud, Input, Object, ObjectId, Paint, Part, Widget};

use crate::{DOWN, FRAME, LEFT, RIGHT, UP, block, button, down, hud, middle, place, step, tap, towards, up, walk};

fn part(hud: &Hud, widget: ObjectId, part: Part) -> ObjectId {
    hud.parts(widget, part).next().unwrap()
}

fn changes(hud: &mut Hud, input: impl Into<Input>) -> Vec<EventKind> {
    let kinds = step(hud, input).into_iter().map(|(_, kind)| kind);
    kinds.filter(|kind| matches!(kind, ValueChanged(_) | Toggled(_) | TabSelected(_))).collect()
}

#[test]
fn a_toggle_turns_by_a_click_or_the_key_and_its_knob_follows() {
    let mut hud = hud();
    let toggle = hud.add_widget(None, &Widget::toggle("", false)).unwrap();
    let knob = part(&hud, toggle, Part::Knob);
    let off = middle(&mut hud, knob);
    assert_eq!(changes(&mut hud, tap(off)), [Toggled(true)]);
    hud.update(1.0, &Input::new());
    assert_eq!((hud.is_on(toggle), middle(&mut hud, knob) - off), (Some(true), [18.0, 0.0].into()));
    assert_eq!(changes(&mut hud, Input::new().with_activate(true)), [Toggled(false)]);
    hud.set_on(toggle, true).unwrap();
    hud.edit(toggle, |toggle| toggle.enabled = false).unwrap();
    assert_eq!((changes(&mut hud, tap(off)), hud.is_on(toggle)), (vec![], Some(true)));
}

#[test]
fn a_sliders_knob_stays_under_the_pointer_and_a_cancel_puts_it_back() {
    let mut hud = hud();
    let slider = Widget::slider("", 0.0..=100.0, 50.0).with_part(Part::Track, |track| track.with_size([216.0, 6.0]));
    let slider = hud.add_widget(None, &slider).unwrap();
    assert_eq!(changes(&mut hud, down([70.0, 14.0])), [ValueChanged(25.0)]);
    assert_eq!(changes(&mut hud, down([170.0, 300.0])), [ValueChanged(75.0)]);
    let knob = part(&hud, slider, Part::Knob);
    assert_eq!(middle(&mut hud, knob).x, 170.0);
    assert_eq!(changes(&mut hud, down([900.0, 14.0])), [ValueChanged(100.0)]);
    assert_eq!(changes(&mut hud, Input::from(down([900.0, 14.0])).with_cancel(true)), [ValueChanged(50.0)]);
}

#[test]
fn a_press_on_a_sliders_label_only_gives_it_the_focus() {
    let mut hud = hud();
    let slider = Widget::slider("Volume", 0.0..=1.0, 0.5).with_part(Part::Label, |label| label.with_size([80.0, 20.0]));
    let slider = hud.add_widget(None, &slider).unwrap();
    assert_eq!([down([30.0, 14.0]), down([50.0, 14.0])].map(|mouse| changes(&mut hud, mouse)), [[], []]);
    assert_eq!(hud.focus(), Some(slider));
}

#[test]
fn left_and_right_take_a_slider_through_exact_steps_to_its_ends() {
    let mut hud = hud();
    let tenths = hud.add_widget(None, &Widget::slider("", 0.0..=1.0, 0.68).with_step(0.1)).unwrap();
    hud.set_focus(tenths).unwrap();
    let values: Vec<_> = (0..5).flat_map(|_| changes(&mut hud, towards(RIGHT))).collect();
    assert_eq!(values, [0.8, 0.9, 1.0].map(ValueChanged));

    let uneven = hud.add_widget(None, &Widget::slider("", 0.0..=10.0, 6.0).with_step(3.0)).unwrap();
    hud.set_focus(uneven).unwrap();
    let values: Vec<_> =
        [RIGHT, RIGHT, LEFT, LEFT].into_iter().flat_map(|way| changes(&mut hud, towards(way))).collect();
    assert_eq!(values, [9.0, 10.0, 9.0, 6.0].map(ValueChanged));
}

#[test]
fn tabs_show_one_page_and_the_focus_comes_back_to_its_tab() {
    let mut hud = hud();
    let pages = ["a", "b", "c"].map(|name| (name, button(300.0, 50.0).named(name)));
    let tabs = hud.add_widget(None, &Widget::tabs(pages)).unwrap();
    let [heads, pages] = [Part::Tab, Part::Page].map(|part| hud.parts(tabs, part).collect::<Vec<_>>());
    assert_eq!(walk(&mut hud, [DOWN, LEFT, DOWN, UP]), [heads[0], heads[2], pages[0], heads[2]]);
    assert_eq!(changes(&mut hud, Input::new().with_activate(true)), [TabSelected(2)]);
    assert_eq!(pages.iter().map(|&page| hud.is_shown(page)).collect::<Vec<_>>(), [false, false, true]);

    assert_eq!(walk(&mut hud, [DOWN]), [pages[2]]);
    hud.set_tab(tabs, 0).unwrap();
    assert_eq!(changes(&mut hud, Input::new()), []);
    assert_eq!(hud.focus(), Some(pages[0]));
    assert_eq!(walk(&mut hud, [UP]), [heads[0]]);
    assert!(hud.set_tab(tabs, 3).is_err());
}

#[test]
fn a_tooltip_waits_stays_on_the_screen_and_leaves_with_the_pointer() {
    let mut hud = hud();
    let corner = hud.add(None, block(60.0, 40.0).clipping().with_placement(Anchor::BOTTOM_RIGHT)).unwrap();
    let help = button(60.0, 40.0).with_tooltip("?").with_part(Part::Tooltip, |tip| tip.with_size([200.0, 30.0]));
    let help = hud.add_widget(corner, &help).unwrap();
    let (tooltip, mouse) = (part(&hud, help, Part::Tooltip), Input::from(up([770.0, 580.0])));
    hud.update(FRAME, &mouse);
    hud.update(0.3, &mouse);
    assert!(!hud.is_shown(tooltip));
    hud.update(0.3, &mouse);
    assert_eq!((hud.is_shown(tooltip), place(&mut hud, tooltip)), (true, [600.0, 524.0, 200.0, 30.0]));
    assert!(hud.draw_list().vertices().iter().any(|vertex| vertex.position[0] < 601.0), "it is not clipped");
    step(&mut hud, up([0.0, 0.0]));
    assert!(!hud.is_shown(tooltip));

    step(&mut hud, towards(DOWN));
    hud.update(0.6, &Input::new());
    assert!(hud.is_shown(tooltip), "the focus shows it too");
}

#[test]
fn a_state_paints_a_button_and_not_its_children() {
    let mut hud = hud();
    let icon = block(9.0, 9.0).with_paint(Color::hex(0xff0000)).pass_through();
    hud.add_widget(None, &button(60.0, 40.0).with_child(icon)).unwrap();
    let mut colors = |input: Input| {
        hud.update(0.0, &input);
        hud.update(1.0, &input);
        let vertices = hud.draw_list().vertices();
        [vertices[0].color, vertices[vertices.len() - 1].color]
    };
    let (resting, hovered) = (colors(Input::new()), colors(up([30.0, 20.0]).into()));
    assert!(resting[0] != hovered[0] && [resting[1], hovered[1]] == [[255, 0, 0, 255]; 2]);
}

#[test]
fn a_widget_that_is_restyled_or_loses_a_part_goes_on_working() {
    let mut hud = hud();
    let slider = Widget::slider("", 0.0..=1.0, 0.0).with_part(Part::Fill, |fill| fill.with_paint(Paint::Texture(7)));
    let slider = hud.add_widget(None, &slider).unwrap();
    hud.remove(part(&hud, slider, Part::Knob));
    assert_eq!(changes(&mut hud, tap([72.0, 14.0])), [ValueChanged(0.5)]);
    let fill = hud.object(part(&hud, slider, Part::Fill)).unwrap();
    assert_eq!((fill.paint, fill.fill_amount), (Paint::Texture(7), 0.5));
    hud.remove(part(&hud, slider, Part::Track));
    assert_eq!(changes(&mut hud, tap([5.0, 14.0])), []);
    hud.remove(slider);
    assert_eq!((hud.value(slider), hud.set_value(slider, 1.0)), (None, Err(Error::NoSuchObject)));
}

#[test]
fn a_widget_that_is_wrong_anywhere_adds_nothing() {
    let mut hud = hud();
    let list = |row_height, row| Widget::list([9.0, 9.0], 9, row_height, row);
    let wrong = [
        Widget::slider("", 1.0..=1.0, 1.0),
        Widget::slider("", 0.0..=1.0, f32::NAN),
        Widget::slider("", 0.0..=1.0, 0.0).with_step(0.0),
        list(0.0, button(1.0, 1.0)),
        list(9.0, button(-1.0, 1.0)),
        list(9.0, list(9.0, button(1.0, 1.0))),
    ];
    for wrong in wrong {
        assert!(hud.add_widget(None, &Widget::from(Object::label("")).with_child(wrong)).is_err());
    }
    assert!(hud.is_empty());
}
