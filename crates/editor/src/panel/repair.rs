//! The Repair tab: turns motion capture into a looping clip, at one click or step by step.

use bunraku_anim::{Error, LoopOptions, Motion, Pose, Selection};
use eframe::egui::{Button, DragValue, Grid, Ui};

use crate::counted;
use crate::fields::number;
use crate::session::{Session, Status};

#[derive(Debug)]
pub(super) struct Repair {
    options: LoopOptions,
    time_factor: f32,
    /// Of the figure's size.
    tolerance_percent: f32,
}

impl Default for Repair {
    fn default() -> Self {
        Self { options: LoopOptions::default(), time_factor: 1.0, tolerance_percent: 0.1 }
    }
}

impl Repair {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        if session.humanoid.up(&session.pose()).is_some_and(|up| up.z > up.x.abs().max(up.y.abs())) {
            ui.label("The figure stands along z, and these tools take y for up.");
            if ui.button("Stand upright").on_hover_text("Turns every motion of the model").clicked() {
                session.stand_upright();
            }
            ui.separator();
        }
        self.show_span(ui, session);
        ui.separator();
        self.show_loop(ui, session);
        ui.separator();
        ui.strong("One step at a time");
        ui.horizontal_wrapped(|ui| show_steps(ui, session));
        ui.separator();
        Grid::new("whole").show(ui, |ui| self.show_time_and_keys(ui, session));
    }

    fn show_span(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.strong("Span");
        let length = session.motion().length();
        let (start, end) = session.span.clone().unwrap_or(0.0..=length).into_inner();
        let mut ends = [start, end];
        Grid::new("span").show(ui, |ui| {
            for (name, time) in ["From", "To"].into_iter().zip(&mut ends) {
                ui.label(name);
                *time = number(ui, name, *time, 0.005, 3).unwrap_or(*time).clamp(0.0, length);
                if ui.button("here").accessible_name(format!("{name} here")).on_hover_text("The current time").clicked()
                {
                    *time = session.time();
                }
                ui.end_row();
            }
        });
        if ends != [start, end] {
            session.span = Some(ends[0].min(ends[1])..=ends[0].max(ends[1]));
        }
        ui.horizontal(|ui| {
            let is_wanted =
                ui.button("Find a loop").on_hover_text("Choose the span whose ends are most alike").clicked();
            let (mut shortest, mut longest) = self.options.seconds.clone().into_inner();
            ui.weak("of");
            ui.add(DragValue::new(&mut shortest).range(0.01..=longest).speed(0.01)).accessible_name("Shortest loop");
            ui.weak("to");
            ui.add(DragValue::new(&mut longest).range(shortest..=1e3).speed(0.01).suffix(" s"))
                .accessible_name("Longest loop");
            self.options.seconds = shortest..=longest;
            if is_wanted && let Some(span) = session.report(session.motion().find_loop(shortest..=longest)) {
                session.seek(*span.start());
                session.set_status(format!("The best loop is from {:.3} to {:.3} s", span.start(), span.end()));
                session.span = Some(span);
            }
        });
    }

    fn show_loop(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.strong("Loop");
        ui.checkbox(&mut self.options.face_forwards, "Facing forwards");
        ui.checkbox(&mut self.options.in_place, "In place").on_hover_text("Keep the travel for root motion");
        ui.checkbox(&mut self.options.footfalls, "With footfalls");
        let hint = "Trim to the span, or else to the best loop, and close the seam";
        if ui.button("Make a loop").on_hover_text(hint).clicked() {
            self.options.span = session.span.clone();
            if let Some(span) = edit_and_deselect(session, |motion| motion.make_loop(&self.options)) {
                let events = counted(session.motion().events().len(), "event");
                session.seek(0.0);
                session.set_status(format!(
                    "Made a loop of {:.3} to {:.3} s, with {events}. Space plays it.",
                    span.start(),
                    span.end()
                ));
            }
        }
    }

    fn show_time_and_keys(&mut self, ui: &mut Ui, session: &mut Session) {
        if ui.button("Scale time").clicked()
            && edit_and_deselect(session, |motion| motion.scale_time(self.time_factor)).is_some()
        {
            session.set_status(format!("The motion now lasts {:.3} s", session.motion().length()));
        }
        ui.add(DragValue::new(&mut self.time_factor).range(0.01..=100.0).speed(0.01).prefix("× "))
            .accessible_name("Time factor");
        ui.end_row();

        if ui.button("Reduce keys").on_hover_text("Drop the keys that the motion can do without").clicked() {
            let tolerance = figure_size(session) * self.tolerance_percent / 100.0;
            if let Some(count) = edit_and_deselect(session, |motion| motion.reduce_keys(tolerance)) {
                session.set_status(format!("Dropped {}", counted(count, "key")));
            }
        }
        let field = DragValue::new(&mut self.tolerance_percent).range(0.001..=10.0).speed(0.005);
        ui.add(field.prefix("within ").suffix("%")).accessible_name("Tolerance").on_hover_text("Of the figure's size");
        ui.end_row();
    }
}

fn show_steps(ui: &mut Ui, session: &mut Session) {
    let trim = ui.add_enabled(session.span.is_some(), Button::new("Trim to the span"));
    if trim.on_disabled_hover_text("Choose a span first").clicked()
        && let Some(span) = session.span.clone()
    {
        edit_and_deselect(session, |motion| motion.trim(span));
    }
    type Step = fn(&mut Motion) -> Result<(), Error>;
    let steps: [(&str, Step, &str); 3] = [
        ("Face forwards", Motion::face_forwards, "The motion now faces as the rest pose does"),
        ("Put in place", Motion::put_in_place, "The travel was taken out"),
        ("Close the seam", Motion::close_seam, "The motion now ends as it begins"),
    ];
    for (name, step, done) in steps {
        if ui.button(name).clicked() && edit_and_deselect(session, step).is_some() {
            session.set_status(done);
        }
    }
    if ui.button("Mark footfalls").clicked() {
        match session.edit(Motion::mark_footfalls) {
            Some(0) => {
                session.status = Status::Problem("No footfalls were found: that takes a humanoid that steps".into())
            }
            Some(count) => session.set_status(format!("Marked {}", counted(count, "footfall"))),
            None => {}
        }
    }
}

/// Makes an edit after which the selection and the span mean nothing.
fn edit_and_deselect<R>(session: &mut Session, edit: impl FnOnce(&mut Motion) -> Result<R, Error>) -> Option<R> {
    let result = session.edit(edit)?;
    session.selection = Selection::default();
    session.span = None;
    Some(result)
}

fn figure_size(session: &Session) -> f32 {
    let rest = Pose::new(session.skeleton()).to_model_matrices();
    let joints = rest.iter().map(|matrix| matrix.w_axis.truncate());
    let max = joints.clone().reduce(|a, b| a.max(b)).unwrap_or_default();
    let min = joints.reduce(|a, b| a.min(b)).unwrap_or_default();
    let size = (max - min).max_element();
    if size.is_normal() { size } else { 1.0 }
}
