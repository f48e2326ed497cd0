//! Ten columns of twenty labelled buttons, in the same font on both sides.

use std::hint::black_box;
use std::sync::Arc;

use bunraku_layout::{Flex, Hud, Input, Object, Viewport, Widget};
use bunraku_text::Fonts;

use crate::timing::race;
use crate::{FRAME, FRAMES};

const COLUMNS: usize = 10;
const ROWS: usize = 20;
const CHANGING: usize = 105;
const SCREEN: [f32; 2] = [1920.0, 1080.0];

fn labels() -> Vec<String> {
    (0..COLUMNS * ROWS).map(|index| format!("Button {index}")).collect()
}

/// The label is the longest of its column, so the columns after it move whenever it gains or loses a digit.
fn changed_label(frame: usize) -> String {
    format!("Gold found: {}", frame * 37 % 2000)
}

pub fn measure(changes: bool) -> [f64; 2] {
    let (mut ours, mut theirs) = (bunraku(changes), egui(changes));
    let least_vertices = 4 * labels().concat().replace(' ', "").len();
    let frames = |side: &mut dyn FnMut() -> usize| (0..FRAMES).for_each(|_| assert!(side() > least_vertices));
    race(FRAMES, [&mut || frames(&mut ours), &mut || frames(&mut theirs)])
}

/// Returns a frame, which returns its number of vertices.
fn bunraku(changes: bool) -> impl FnMut() -> usize {
    let mut hud = Hud::new(Viewport::new(SCREEN)).unwrap();
    hud.set_fonts(Fonts::new());
    let (menu, mut buttons) = (hud.add(None, Object::container(Flex::row(8.0))).unwrap(), Vec::new());
    for labels in labels().chunks(ROWS) {
        let column = hud.add(menu, Object::container(Flex::column(3.0))).unwrap();
        buttons.extend(labels.iter().map(|label| hud.add_widget(column, &Widget::button(label.as_str())).unwrap()));
    }
    let mut frame = 0;
    move || {
        frame += 1;
        if changes {
            hud.set_text(buttons[CHANGING], &changed_label(frame)).unwrap();
        }
        hud.update(FRAME, &Input::new());
        black_box(hud.draw_list()).vertices().len()
    }
}

fn egui(changes: bool) -> impl FnMut() -> usize {
    let (context, mut fonts) = (egui::Context::default(), egui::FontDefinitions::empty());
    fonts.font_data.insert("noto".into(), Arc::new(egui::FontData::from_static(ttf_noto_sans::REGULAR)));
    fonts.families.insert(egui::FontFamily::Proportional, vec!["noto".into()]);
    context.set_fonts(fonts);
    // Smoothed edges would be more triangles than a HUD makes.
    context.tessellation_options_mut(|options| options.feathering = false);
    let (mut labels, mut frame) = (labels(), 0);
    move || {
        frame += 1;
        if changes {
            labels[CHANGING] = changed_label(frame);
        }
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, SCREEN.into()));
        let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            ui.horizontal_top(|ui| {
                for labels in labels.chunks(ROWS) {
                    ui.vertical(|ui| labels.iter().for_each(|label| drop(ui.button(label.as_str()))));
                }
            });
        });
        output.textures_delta.clear();
        let primitives = black_box(context.tessellate(output.shapes, output.pixels_per_point));
        let vertices = primitives.iter().map(|clipped| match &clipped.primitive {
            egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.len(),
            _ => 0,
        });
        vertices.sum()
    }
}
