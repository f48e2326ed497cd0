use bunraku_layout::{Color, HudSpec, Input, Paint, Part};
use serde_json::{Value, json};

use crate::{DOWN, LEFT, down, hud, place, spec, walk};

#[test]
fn a_file_of_version_1_loads_as_it_always_has() {
    let mut hud = hud();
    hud.load(&serde_json::from_str(include_str!("version_1.json")).unwrap()).unwrap();
    hud.update(0.5, &Input::new());
    let [panel, volume, music, tabs, log, dial, badge] =
        ["panel", "volume", "music", "tabs", "log", "dial", "badge"].map(|name| hud.named(name).unwrap());
    assert_eq!(place(&mut hud, panel), [490.0, 20.0, 300.0, 400.0]);
    assert_eq!(place(&mut hud, badge), [8.0, 560.0, 40.0, 40.0]);
    let values = (hud.value(volume), hud.is_on(music), hud.tab(tabs), hud.row_count(log));
    assert_eq!(values, (Some(80.0), Some(true), Some(0), Some(500)));
    assert_eq!(hud.object(dial).unwrap().fill_amount, 0.5);
    let knob = hud.parts(volume, Part::Knob).next().unwrap();
    assert_eq!(hud.object(knob).unwrap().paint, Paint::Solid(Color::hex(0xff0000)));
    hud.set_focus(music).unwrap();
    assert_eq!(walk(&mut hud, [LEFT, DOWN]), [volume, music]);
}

#[test]
fn own_fields_count_over_styles_styles_over_the_template_and_that_over_the_widgets_style() {
    let mut hud = hud();
    let file = json!({
        "styles": {
            "button": {"z": 1, "grow": 1, "rotation": 1, "fill_amount": 0.1},
            "a": {"style": "b", "rotation": 3}, "b": {"fill_amount": 0.3, "rotation": 9}
        },
        "templates": {"card": {"widget": "button", "grow": 2, "rotation": 2, "children": [{"name": "icon"}]}},
        "objects": [{"name": "x", "template": "card", "style": ["a"], "fill_amount": 0.4, "children": [{}]}]
    });
    hud.load(&spec(file)).unwrap();
    let id = hud.named("x").unwrap();
    let x = hud.object(id).unwrap();
    assert_eq!((x.z, x.sizing.grow, x.param.rotation_degrees, x.fill_amount), (1, 2.0, 3.0, 0.4));
    assert_eq!((hud.children(id).count(), hud.children(id).next()), (2, hud.find("icon")));
}

#[test]
fn a_drop_target_is_hit_even_if_it_is_not_focusable() {
    let mut hud = hud();
    hud.load(&spec(json!({"objects": [{"name": "bin", "size": 50, "focusable": false, "drop_target": true}]})))
        .unwrap();
    assert_eq!(hud.hit_test([25.0, 25.0]), Some(hud.named("bin").unwrap()));
}

#[test]
fn a_style_with_an_empty_name_applies_only_where_it_is_asked_for() {
    let mut hud = hud();
    hud.load(&spec(json!({"styles": {"": {"z": 3}}, "objects": [{"name": "plain"}]}))).unwrap();
    assert_eq!(hud.object(hud.named("plain").unwrap()).unwrap().z, 0);
}

#[test]
fn each_spawned_copy_plays_its_own_timeline_and_is_removed_by_it() {
    let mut hud = hud();
    let rise =
        json!({"template": "hit", "removes": true, "keys": {"hit": [{"at": 0, "alpha": 1}, {"at": 1, "alpha": 0}]}});
    hud.load(&spec(json!({"templates": {"hit": {"text": "0"}}, "timelines": {"rise": rise}}))).unwrap();
    let copies = [(); 2].map(|()| {
        let copy = hud.spawn(None, "hit").unwrap();
        hud.update(0.25, &Input::new());
        copy
    });
    assert_eq!(copies.map(|copy| hud.object(copy).unwrap().param.color.alpha), [0.5, 0.75]);
    hud.update(0.6, &Input::new());
    assert_eq!(hud.children(None).collect::<Vec<_>>(), copies[1..]);
    assert_eq!(hud.spawn(None, "hitt").unwrap_err().to_string(), r#"there is no template "hitt"; did you mean "hit"?"#);
}

#[test]
fn words_from_the_game_are_never_markup() {
    let mut hud = hud();
    let spans = json!([{"text": "Hi "}, {"text": "you", "color": "#f00"}]);
    hud.load(&spec(json!({"objects": [{"name": "chat", "spans": spans, "text_color": "#00f"}]}))).unwrap();
    let (chat, words) = (hud.named("chat").unwrap(), r##"<b>[color=#f00]{0}\n"), (text: "##);
    assert_eq!(hud.object(chat).unwrap().text.as_ref().unwrap().color_at(4), Color::hex(0xff0000));
    hud.set_text(chat, words).unwrap();
    let text = hud.object(chat).unwrap().text.as_ref().unwrap();
    assert_eq!((text.as_str(), text.color_at(4)), (words, Color::hex(0x0000ff)));
}

#[test]
fn an_error_names_its_place_and_changes_nothing() {
    let within =
        |child: Value| json!({"styles": {"panel": {}}, "objects": [{"name": "menu", "children": [{}, child]}]});
    let timeline = |timeline: Value| json!({"objects": [{"name": "menu"}], "timelines": {"open": timeline}});
    let cases = [
        (
            within(json!({"style": "panle"})),
            r#"objects["menu"].children[1]: there is no style "panle"; did you mean "panel"?"#,
        ),
        (within(json!({"size": -1})), "children[1]: the region's size is out of range"),
        (within(json!({"size": 1e39})), "children[1]: the region's size is NaN or infinite"),
        (within(json!({"value": 1})), "the field value needs the widget slider"),
        (within(json!({"gap": 1})), "need a layout"),
        (within(json!({"widget": "list"})), "a list needs one child"),
        (
            within(json!({"widget": "list", "children": [{"name": "row", "neighbors": {"left": "menu"}}]})),
            "a list's row cannot have neighbors",
        ),
        (within(json!({"widget": "tabs", "children": [{}]})), "needs a title"),
        (within(json!({"widget": "slider", "parts": {"knob": {"radius": -1}}})), "the corner radius is out of range"),
        (
            within(json!({"name": "a", "neighbors": {"up": "mneu"}})),
            r#"children["a"]: there is no neighbor "mneu"; did"#,
        ),
        (
            timeline(json!({"keys": {"menus": []}})),
            r#"timelines.open: there is no object "menus"; did you mean "menu"?"#,
        ),
        (
            timeline(json!({"keys": {"menu": [{"at": 1, "alpha": 0}]}, "loop_from": 1})),
            "the loop's start is out of range",
        ),
        (
            json!({"styles": {"a": {"style": "b"}, "b": {"style": "a"}}}),
            "styles.a: a style or a template is made of itself",
        ),
        (json!({"templates": {"a": {"children": [{"template": "a"}]}}}), "a template holds itself"),
    ];
    let mut hud = hud();
    hud.load(&spec(json!({"objects": [{"name": "menu", "size": 50, "paint": "#fff"}]}))).unwrap();
    let before = (hud.find("menu"), hud.len(), hud.draw_list().vertices().to_vec());
    for (file, expected) in cases {
        let error = hud.load(&spec(file)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        assert_eq!((hud.find("menu"), hud.len(), hud.draw_list().vertices().to_vec()), before);
    }
}

#[test]
fn a_few_lines_that_stand_for_billions_of_objects_are_refused() {
    let level = |level: usize| {
        let children = if level == 0 { vec![] } else { vec![json!({"template": format!("t{}", level - 1)}); 10] };
        (format!("t{level}"), json!({"children": children}))
    };
    let file = json!({"templates": (0..10).map(level).collect::<serde_json::Map<_, _>>()});
    assert!(hud().load(&spec(file)).unwrap_err().to_string().contains("over 20000 objects"));
}

#[test]
fn a_file_that_is_written_wrongly_is_not_read() {
    let cases = [
        (r#"{"version": 2, "new": 1}"#, "of version 2"),
        (r#"{"version": 1, "styles": {"a": {}, "a": {}}}"#, r#""a" is given twice"#),
        (r#"{"version": 1, "objects": [{"paint": "red"}]}"#, "#rrggbb"),
        (r#"{"version": 1, "objects": [{"padding": [1, 2, 3]}]}"#, "a list of 4"),
        (r#"{"version": 1, "objects": [{"size": []}]}"#, "a list of 2"),
    ];
    for (text, expected) in cases {
        let error = serde_json::from_str::<HudSpec>(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// Adds the JSON pointer of each number.
fn numbers(value: &Value, place: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(place),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| numbers(item, format!("{place}/{index}"), found));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| numbers(field, format!("{place}/{name}"), found))
        }
        _ => {}
    }
}

#[test]
fn any_number_in_any_field_is_refused_or_draws_finite_vertices() {
    let (whole, mut places): (Value, _) = (serde_json::from_str(include_str!("version_1.json")).unwrap(), Vec::new());
    numbers(&whole, String::new(), &mut places);
    let (mut hud, mut loaded) = (hud(), 0);
    for place in &places {
        for number in [json!(0), json!(-1), json!(1e-40), json!(1e29), json!(f32::MAX), json!(u64::MAX)] {
            let mut file = whole.clone();
            *file.pointer_mut(place).unwrap() = number.clone();
            if !serde_json::from_value(file).is_ok_and(|file| hud.load(&file).is_ok()) {
                continue;
            }
            loaded += 1;
            hud.spawn(None, "slot").unwrap();
            for (tab, y) in [(0, 70.0), (0, 90.0), (1, 200.0), (1, 100.0)] {
                hud.set_tab(hud.named("tabs").unwrap(), tab).unwrap();
                hud.update(0.3, &Input::from(down([700.0, y]).with_wheel([0.0, -1.0])).with_direction(DOWN));
                let mut coordinates = hud.draw_list().vertices().iter().flat_map(|vertex| vertex.position);
                assert!(coordinates.all(f32::is_finite), "{place} = {number}");
            }
        }
    }
    assert!(loaded > 3 * places.len(), "{loaded}");
}
