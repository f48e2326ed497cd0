//! Times a HUD's frames, from input to triangles: each beside another workload, or beside egui.

mod menu;
#[allow(dead_code, reason = "nothing here runs on threads")]
#[path = "../../src/timing.rs"]
mod timing;

use std::hint::black_box;

use bunraku_layout::glam::{DVec3, Vec2};
use bunraku_layout::{EventKind, Hud, Input, Object, Param, Pointer, Region, Viewport, Widget};
use bunraku_text::Fonts;
use timing::race;

const FRAME: f64 = 1.0 / 60.0;
const SCREEN: Vec2 = Vec2::new(3840.0, 2160.0);
const OBJECTS: usize = 10_000;
/// A run is this many frames, so that it has its share of those that cost more.
const FRAMES: usize = 20;

fn main() {
    println!("| Work | Against | A frame | The other | Ratio |\n| --- | --- | --- | --- | --- |");
    let rows = [
        ("1% of 10,000 rectangles moving", "All moving", moving(0.0)),
        ("The same, with some leaving the screen", "All moving", moving(100.0)),
        ("Scrolling 100,000 labelled rows", "100 rows", race(FRAMES, [&mut scrolling(100_000), &mut scrolling(100)])),
        ("200 buttons, one changing its words", "egui", menu::measure(true)),
        ("200 buttons, none changing", "egui", menu::measure(false)),
    ];
    for (work, other, [ours, theirs]) in rows {
        println!("| {work} | {other} | {:.2} µs | {:.1} µs | {:.2}x |", ours / 1e3, theirs / 1e3, theirs / ours);
    }
}

/// Objects jump about the screen, and `beyond` pixels past its edges.
fn moving(beyond: f32) -> [f64; 2] {
    // Multiples of three square roots, modulo 1, spread evenly.
    let spread = move |number: usize| {
        let fractions = (DVec3::new(2.0, 3.0, 5.0).map(f64::sqrt) * number as f64).fract().as_vec3();
        let place = fractions.truncate() * (SCREEN - 32.0 + 2.0 * beyond) - beyond;
        Param::from_translation(place).with_rotation_degrees(fractions.z * 360.0)
    };
    let side = |moves: usize| {
        let mut hud = Hud::new(Viewport::new(SCREEN)).unwrap();
        let add =
            |index| hud.add(None, Object::new(Region::rect(0.0, 0.0, 32.0, 16.0)).with_param(spread(index))).unwrap();
        let (ids, mut number): (Vec<_>, _) = ((0..OBJECTS).map(add).collect(), OBJECTS);
        move || {
            for _ in 0..moves {
                number += 1;
                hud.set_param(ids[number * 7919 % OBJECTS], spread(number)).unwrap();
            }
            hud.update(FRAME, &Input::new());
            let vertices = black_box(hud.draw_list()).vertices().len();
            assert!(vertices > 3 * OBJECTS && (beyond > 0.0 || vertices == 4 * OBJECTS));
        }
    };
    race(1, [&mut side(OBJECTS / 100), &mut side(OBJECTS)])
}

/// The wheel takes the list down and up over its last hundred rows, a row and a half a frame.
fn scrolling(rows: usize) -> impl FnMut() {
    const ROW_HEIGHT: f32 = 32.0;
    let mut hud = Hud::new(Viewport::new([1920.0, 1080.0])).unwrap();
    hud.set_fonts(Fonts::new());
    let list = hud.add_widget(None, &Widget::list([400.0, 640.0], rows, ROW_HEIGHT, Widget::button(""))).unwrap();
    hud.set_scroll(list, [0.0, (rows - 100) as f64 * f64::from(ROW_HEIGHT)]).unwrap();
    let mut way = 1.0;
    move || {
        way = -way;
        for _ in 0..FRAMES {
            let mut shown = 0;
            for event in hud.update(FRAME, &Pointer::at([200.0, 300.0]).with_wheel([0.0, way]).into()).events() {
                if let EventKind::ShowRow(row) = event.kind {
                    hud.set_text(event.object, &format!("Entry {row:06}")).unwrap();
                    shown += 1;
                }
            }
            assert!(shown > 0 && black_box(hud.draw_list()).vertices().len() > 20 * 11 * 4);
        }
    }
}
