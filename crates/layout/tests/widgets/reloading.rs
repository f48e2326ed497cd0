use bunraku_layout::{Color, EventKind, Hud, Input, Paint, Param};
use serde_json::{Value, json};

use crate::{block, hud, place, spec, step};

fn menu(children: Value) -> Value {
    json!({"objects": [{"name": "menu", "layout": "column", "size": [300, 0], "children": children}]})
}

fn load(hud: &mut Hud, file: Value) {
    hud.load(&spec(file)).unwrap();
}

#[test]
fn ids_values_scrolling_and_the_focus_are_kept_while_the_looks_change() {
    let file = |paint: &str, extra: Value, row_radius: f32| {
        let row = json!({"widget": "button", "radius": row_radius});
        menu(json!([
            extra,
            {"name": "volume", "widget": "slider", "value": 0.1, "paint": paint},
            {"name": "music", "widget": "toggle"},
            {"name": "tabs", "widget": "tabs", "children": [
                {"tab": "A"},
                {"tab": "B", "name": "log", "widget": "list", "rows": 9, "size": [0, 96], "children": [row]}
            ]}
        ]))
    };
    let mut hud = hud();
    load(&mut hud, file("#000", json!({}), 1.0));
    let ids = |hud: &Hud| ["volume", "music", "tabs", "log"].map(|name| hud.named(name).unwrap());
    let before @ [volume, music, tabs, log] = ids(&hud);
    hud.set_value(volume, 0.7).and(hud.set_on(music, true)).and(hud.set_tab(tabs, 1)).unwrap();
    hud.set_row_count(log, 500).unwrap();
    let row = hud.scroll_to_row(log, 300).unwrap();
    hud.set_focus(row).unwrap();
    step(&mut hud, Input::new());
    hud.set_scroll(log, [0.0, 1234.0]).unwrap();

    // The second has other rows as well.
    for row_radius in [1.0, 2.0] {
        load(&mut hud, file("#f00", json!({"widget": "button", "size": [0, 50]}), row_radius));
        let events = step(&mut hud, Input::new());
        assert!(events.iter().any(|&(_, kind)| kind == EventKind::ShowRow(40)), "{events:?}");
        assert_eq!((ids(&hud), hud.object(volume).unwrap().paint), (before, Paint::Solid(Color::hex(0xff0000))));
        assert_eq!((hud.value(volume), hud.is_on(music), hud.tab(tabs)), (Some(0.7), Some(true), Some(1)));
        assert_eq!((hud.row_index(hud.focus().unwrap()), hud.scroll(log).unwrap().y), (Some(300), 1234.0));
        assert_eq!(place(&mut hud, volume)[1], 50.0);
    }
}

#[test]
fn what_the_game_has_set_is_kept_and_the_rest_follows_the_file() {
    let file = |words: &str, number: f32| {
        let label = |name| json!({"name": name, "text": words, "font_size": number, "rotation": number});
        menu(
            json!([label("set"), label("left"), {"name": "volume", "widget": "slider", "range": [0, 99], "value": number}]),
        )
    };
    let mut hud = hud();
    load(&mut hud, file("old", 10.0));
    let [set, left, volume] = ["set", "left", "volume"].map(|name| hud.named(name).unwrap());
    hud.set_text(set, "mine").and(hud.set_visible(set, false)).unwrap();
    hud.set_param(set, Param::IDENTITY.with_rotation_degrees(5.0)).unwrap();
    for number in [20.0, 30.0] {
        load(&mut hud, file("new", number));
        let looks = [set, left].map(|id| {
            let (object, text) = hud.object(id).map(|object| (object, object.text.as_ref().unwrap())).unwrap();
            (text.as_str(), text.style().size, object.param.rotation_degrees, object.visible)
        });
        assert_eq!(looks, [("mine", number, 5.0, false), ("new", number, number, true)]);
        assert_eq!(hud.value(volume), Some(number));
    }
}

#[test]
fn a_named_object_can_move_in_the_file_and_the_games_own_objects_stay() {
    let mut hud = hud();
    let below = hud.add(None, block(9.0, 9.0)).unwrap();
    load(&mut hud, json!({"objects": [{"name": "old", "children": [{"name": "ok", "widget": "button"}]}]}));
    let (above, ok) = (hud.add(None, block(9.0, 9.0)).unwrap(), hud.named("ok").unwrap());
    let badge = hud.add(ok, block(9.0, 9.0)).unwrap();
    hud.set_focus(ok).unwrap();
    step(&mut hud, Input::new());

    load(&mut hud, menu(json!([{"children": [{"name": "ok", "widget": "button"}]}])));
    assert_eq!(step(&mut hud, Input::new()), []);
    assert_eq!(hud.children(None).collect::<Vec<_>>(), [below, hud.named("menu").unwrap(), above]);
    assert_eq!((hud.focus(), hud.parent(badge), hud.len()), (Some(ok), Some(ok), 6));
}

#[test]
fn the_focus_of_an_object_that_the_file_drops_goes_to_its_neighbour() {
    let buttons = |names: &[&str]| menu(names.iter().map(|name| json!({"name": name, "widget": "button"})).collect());
    let mut hud = hud();
    load(&mut hud, buttons(&["a", "b", "c", "d"]));
    hud.set_focus(hud.find("b")).unwrap();
    load(&mut hud, buttons(&["a", "c", "d"]));
    step(&mut hud, Input::new());
    assert_eq!(hud.focus(), hud.find("c"));
}

#[test]
fn a_timeline_goes_on_from_where_it_was_with_its_new_keyframes() {
    let file = |field: &str, end: f32| {
        let keys = json!({"a": [{"at": 0, field: 0}, {"at": 4, field: end}]});
        json!({"objects": [{"name": "a"}], "timelines": {"go": {"autoplay": true, "keys": keys}}})
    };
    let mut hud = hud();
    load(&mut hud, file("rotation", 40.0));
    let (id, timeline) = (hud.named("a").unwrap(), hud.timeline("go").unwrap());
    hud.update(1.0, &Input::new());
    load(&mut hud, file("translation", 80.0));
    hud.update(1.0, &Input::new());
    assert_eq!((hud.object(id).unwrap().param, hud.timeline("go")), (Param::from_translation([40.0; 2]), Ok(timeline)));
    load(&mut hud, json!({"objects": [{"name": "a"}]}));
    assert_eq!((hud.object(id).unwrap().param, hud.is_playing(timeline)), (Param::IDENTITY, false));
}
