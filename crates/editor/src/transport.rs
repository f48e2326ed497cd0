//! The transport bar: the motion's name, the playback buttons, the time and the speed.

use eframe::egui::{Button, Color32, ComboBox, DragValue, Pos2, Rect, Shape, Slider, Stroke, StrokeKind, Ui, vec2};

use crate::command::Command;
use crate::display_name;
use crate::menus::choose_motion;
use crate::session::Session;

/// A part of an icon, from left to right in points from the button's middle. egui's fonts have no such signs.
#[derive(Clone, Copy)]
enum IconPart {
    Block(f32, f32),
    /// From its base to its tip.
    Arrow(f32, f32),
    /// The outline of a key, by its middle.
    Key(f32),
}

const BUTTONS: [(&[IconPart], Command); 6] = [
    (&[IconPart::Block(-6.0, -4.0), IconPart::Arrow(5.0, -4.0)], Command::ToStart),
    (&[IconPart::Key(-5.0), IconPart::Arrow(8.0, 0.0)], Command::PreviousKey),
    (&[IconPart::Arrow(4.0, -6.0)], Command::PlayBackwards),
    (&[IconPart::Block(-5.0, 5.0)], Command::Stop),
    (&[IconPart::Arrow(-4.0, 6.0)], Command::Play),
    (&[IconPart::Arrow(-8.0, 0.0), IconPart::Key(5.0)], Command::NextKey),
];

impl IconPart {
    fn shape(self, middle: Pos2, color: Color32) -> Shape {
        let at = |x: f32, y: f32| middle + vec2(x, y);
        match self {
            Self::Block(left, right) => {
                Shape::rect_filled(Rect::from_min_max(at(left, -5.0), at(right, 5.0)), 0.0, color)
            }
            Self::Arrow(base, tip) => {
                // Corners have to go clockwise.
                let top = 5.5f32.copysign(base - tip);
                Shape::convex_polygon(vec![at(base, top), at(tip, 0.0), at(base, -top)], color, Stroke::NONE)
            }
            Self::Key(x) => {
                let square = Rect::from_center_size(at(x, 0.0), vec2(6.0, 6.0));
                Shape::rect_stroke(square, 0.0, Stroke::new(1.0, color), StrokeKind::Inside)
            }
        }
    }
}

pub(crate) fn show(ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        let index = session.model().motions().take_while(|(id, _)| *id != session.current()).count();
        let name = display_name(session.motion().name(), "motion", index);
        let motions = ComboBox::from_id_salt("motion").selected_text(name).width(160.0).truncate();
        motions.show_ui(ui, |ui| choose_motion(ui, session)).response.accessible_name("Current motion");

        for (icon, command) in BUTTONS {
            let button = ui.add(Button::new("").min_size([30.0, 0.0].into())).accessible_name(command.label());
            let color = ui.style().interact(&button).text_color();
            ui.painter().extend(icon.iter().map(|part| part.shape(button.rect.center(), color)));
            let hint = format!("{}   {}", command.label(), command.shortcut(ui.ctx()));
            if button.on_hover_text(hint.trim_end()).clicked() {
                commands.push(command);
            }
        }

        ui.separator();
        let mut time = session.time();
        let label = ui.label("Time");
        let field = DragValue::new(&mut time).speed(0.005).fixed_decimals(3).suffix(" s").update_while_editing(false);
        if ui.add(field.min_size([64.0, 0.0].into())).labelled_by(label.id).changed() {
            session.seek(time);
        }

        ui.separator();
        let label = ui.label("Speed");
        let slider = Slider::new(&mut session.speed, 0.3..=3.0).logarithmic(true).fixed_decimals(1).suffix("×");
        ui.add(slider).labelled_by(label.id);
        ui.separator();
        ui.weak("Ctrl+drag moves keys");
    });
}
