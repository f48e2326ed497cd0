//! The motion window: a time ruler over a dope sheet and a curve editor.

mod axis;
mod curves;
mod events;
mod plot;
mod rows;
mod sheet;

use axis::{MARGIN, TimeAxis, scroll_bar};
use bunraku_anim::{Motion, MotionId, Skeleton, Track};
use curves::CurveEditor;
use eframe::egui::{ComboBox, Pos2, Rangef, Rect, Ui, UiBuilder, pos2};
use sheet::DopeSheet;

use crate::command::Command::{self, *};
use crate::session::Session;

const NAMES_WIDTH: f32 = 190.0;
const RULER_HEIGHT: f32 = 28.0;
const BAR_WIDTH: f32 = 10.0;
const CURVES_SHARE: f32 = 0.36;
const FRAME_RATES: [f32; 6] = [24.0, 25.0, 30.0, 50.0, 60.0, 120.0];
/// A motion of no length still gets this much of the ruler.
const MIN_SECONDS: f32 = 0.1;
/// A zoom factor so small that it is always clamped to the whole motion.
const ZOOM_TO_FIT: f32 = 1e-9;

#[derive(Debug)]
pub(crate) struct Timeline {
    pub(crate) visible: bool,
    pub(crate) is_floating: bool,
    pub(crate) curves_visible: bool,
    sheet: DopeSheet,
    curves: CurveEditor,
    axis: TimeAxis,
    /// The motion in view and how many seconds there are to see of it, or `None` to see all of it next.
    shown: Option<(MotionId, f32)>,
    /// The current time, once it has been scrolled to.
    scrolled_to: f32,
}

impl Timeline {
    pub(crate) fn new(skeleton: &Skeleton) -> Self {
        let axis = TimeAxis { screen: Rangef::new(0.0, 800.0), start: 0.0, seconds: 1.0, frame_rate: None };
        Self {
            visible: true,
            is_floating: false,
            curves_visible: true,
            curves: CurveEditor::default(),
            sheet: DopeSheet::new(skeleton),
            axis,
            shown: None,
            scrolled_to: 0.0,
        }
    }

    pub(crate) fn set_skeleton(&mut self, skeleton: &Skeleton) {
        (self.sheet, self.curves) = (DopeSheet::new(skeleton), CurveEditor::default());
    }

    pub(crate) fn fit(&mut self) {
        self.shown = None;
    }

    /// Returns how far one press moves keys, in seconds.
    pub(crate) fn step(&self) -> f32 {
        self.axis.step()
    }

    pub(crate) fn key_position(&self, bone: usize, time: f32) -> Option<Pos2> {
        Some(pos2(self.axis.x(time), self.sheet.y_of(bone)?))
    }

    pub(crate) fn track_position(&self, track: Track, time: f32) -> Option<Pos2> {
        Some(pos2(self.axis.x(time), self.sheet.y_of_track(track)?))
    }

    pub(crate) fn curve_position(&self, motion: &Motion, time: f32, curve: usize, side: Option<usize>) -> Option<Pos2> {
        self.curves.position(motion, time, curve, side)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
        ui.horizontal_wrapped(|ui| {
            for group in [&[Undo, Redo][..], &[SelectAll, Copy, CopySymmetric, Cut, Paste, Delete], &[Earlier, Later]] {
                for command in group.iter() {
                    command.button(ui, session, commands);
                }
                ui.separator();
            }
            show_snapping(ui, &mut session.frame_rate);
            ui.toggle_value(&mut self.is_floating, "Float")
                .on_hover_text("In a window that can be moved, and resized by its corners");
        });
        self.axis.frame_rate = session.frame_rate;
        let (_, whole) = ui.allocate_space(ui.available_size());
        let (names, keys) =
            whole.with_max_x(whole.right() - BAR_WIDTH).split_left_right_at_x(whole.left() + NAMES_WIDTH);
        let (top, bottom) = (whole.top() + RULER_HEIGHT, whole.bottom() - BAR_WIDTH);
        let middle = bottom - if self.curves_visible { (bottom - top) * CURVES_SHARE } else { 0.0 };
        let band = |column: Rect, from: f32, to: f32| Rect::from_x_y_ranges(column.x_range(), from..=to.max(from));

        self.axis.screen = keys.x_range().shrink(MARGIN);
        let total = self.follow(session);
        self.show_zoom(ui, band(names, whole.top(), top), session.time(), total);
        if ui.rect_contains_pointer(whole) {
            let (zoom, scroll, pointer) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta(), input.pointer.latest_pos()));
            self.axis.zoom(zoom, self.axis.time(pointer.map_or(0.0, |pointer| pointer.x)), total);
            self.sheet.scroll(-scroll, &mut self.axis);
        }
        self.axis.start = self.axis.start.min(total - self.axis.seconds).max(0.0);

        let sheet = band(keys, top, middle);
        let (height, beside) = (self.sheet.height(), band(whole.with_min_x(keys.right()), top, middle));
        scroll_bar(ui, "Scroll bones", beside, &mut self.sheet.offset, sheet.height(), height);
        scroll_bar(
            ui,
            "Scroll time",
            band(keys, bottom, whole.bottom()),
            &mut self.axis.start,
            self.axis.seconds,
            total,
        );
        self.axis.show_ruler(ui, band(keys, whole.top(), top), session);
        events::show(ui, band(keys, whole.top(), top), &self.axis, session);
        // The sheet may scroll while it is dragged in; the bounds are applied in the next frame.
        let mut scrolled = self.axis;
        self.sheet.show(ui, band(names, top, middle), sheet, &mut scrolled, session);
        if self.curves_visible {
            self.curves.show(
                ui,
                band(names, middle + 3.0, bottom),
                band(keys, middle + 3.0, bottom),
                &self.axis,
                session,
            );
        }
        self.axis = scrolled;
    }

    /// Keeps up with the motion's length and the current time, and returns how many seconds there are to see.
    fn follow(&mut self, session: &Session) -> f32 {
        let motion = session.motion();
        let last_key = motion.previous_key(Track::all(motion.skeleton()), f32::INFINITY).unwrap_or(0.0);
        let total = motion.length().max(last_key).max(MIN_SECONDS);
        let zoomed = self.shown.is_some_and(|(id, old)| id == session.current() && self.axis.seconds < old);
        self.axis.seconds = if zoomed { self.axis.seconds.min(total) } else { total };
        self.shown = Some((session.current(), total));

        let (time, view) = (session.time(), self.axis.start..=self.axis.start + self.axis.seconds);
        let has_moved = self.scrolled_to != time;
        self.scrolled_to = time;
        if has_moved && !view.contains(&time) {
            self.axis.start = if time < *view.start() { time } else { time - self.axis.seconds };
        }
        total
    }

    fn show_zoom(&mut self, ui: &mut Ui, rect: Rect, time: f32, total: f32) {
        ui.new_child(UiBuilder::new().max_rect(rect)).horizontal_centered(|ui| {
            ui.weak("Zoom");
            for (text, name, factor) in [(" - ", "Zoom out", 0.5), (" + ", "Zoom in", 2.0), ("Fit", "Fit", ZOOM_TO_FIT)]
            {
                if ui.button(text).accessible_name(name).on_hover_text("Or Ctrl+scroll").clicked() {
                    self.axis.zoom(factor, time, total);
                }
            }
        });
    }
}

fn show_snapping(ui: &mut Ui, frame_rate: &mut Option<f32>) {
    let text = |rate: Option<f32>| rate.map_or("Snap: keys".into(), |rate| format!("{rate} fps"));
    let rates = ComboBox::from_id_salt("snap").selected_text(text(*frame_rate)).width(84.0).show_ui(ui, |ui| {
        for rate in [None].into_iter().chain(FRAME_RATES.map(Some)) {
            ui.selectable_value(frame_rate, rate, text(rate));
        }
    });
    rates.response.accessible_name("Snap to frames").on_hover_text("What the time and dragged keys snap to");
}
