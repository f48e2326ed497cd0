//! The curve editor: the curves of one track, whose keys and tangents can be dragged.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Error, KEY_TIME_TOLERANCE, Motion, Track};
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Key, PointerButton, Pos2, Rect, Response, RichText, Sense};
use eframe::egui::{Shape, Stroke, Ui, UiBuilder, pos2, vec2};

use super::axis::TimeAxis;
use super::plot::{Plot, value};
use crate::session::Session;
use crate::{AXIS_COLORS, AXIS_NAMES};

/// The pointer is on a key or a handle that is this near, in points. A key stays at its time until it is dragged twice
/// as far sideways.
const PICK_RADIUS: f32 = 7.0;

/// A key on one curve or, with a side (0 for in, 1 for out), that tangent's handle.
#[derive(Clone, Copy, Debug)]
struct ControlPoint {
    time: f32,
    curve: usize,
    side: Option<usize>,
}

#[derive(Debug)]
struct Drag {
    control: ControlPoint,
    start: Pos2,
    value: Vec3,
    /// As it was, so that the scale holds still under the pointer.
    plot: Plot,
    /// The times of the neighbouring keys, which it may not pass.
    limits: [f32; 2],
}

#[derive(Debug, Default)]
pub(super) struct CurveEditor {
    plot: Option<Plot>,
    drag: Option<Drag>,
}

impl CurveEditor {
    /// Returns where a key was last drawn, or with a side, that handle of it.
    pub(super) fn position(&self, motion: &Motion, time: f32, curve: usize, side: Option<usize>) -> Option<Pos2> {
        let plot = self.plot.as_ref()?;
        side.map_or(Some(plot.point(motion, time, curve)), |side| plot.handles(motion, time, curve)[side])
    }

    /// Draws the legend in `legend` and the curves in `rect`.
    pub(super) fn show(&mut self, ui: &mut Ui, legend: Rect, rect: Rect, axis: &TimeAxis, session: &mut Session) {
        show_kinds(ui, legend, session);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, Color32::from_gray(20));
        axis.paint_grid(&painter, session.motion().length());
        let response =
            ui.interact(rect, ui.scope_id().with("curves"), Sense::CLICK | Sense::DRAG).accessible_name("Curve editor");
        let Some(track) = session.curve_track() else { return };
        if self.plot.as_ref().is_some_and(|plot| plot.track != track) {
            self.plot = None;
        }
        self.interact(ui, &response, session);

        let mut plot = Plot::new(session.motion(), track, *axis, rect);
        if let Some(drag) = &self.drag {
            plot.range = drag.plot.range;
        }
        paint(ui, legend, &plot, session);
        axis.paint_playhead(&painter, session.time());
        self.plot = Some(plot);
    }

    fn interact(&mut self, ui: &Ui, response: &Response, session: &mut Session) {
        let Some(plot) = &self.plot else { return };
        if response.hover_pos().is_some_and(|pointer| control_at(plot, pointer, session).is_some()) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            let time = control_at(plot, pointer, session)
                .map_or(plot.axis.round(plot.axis.time(pointer.x)), |control| control.time);
            session.seek(time);
            session.selection = session.motion().select_tracks([plot.track], time..=time);
            ui.ctx().request_repaint();
        }
        if response.drag_started_by(PointerButton::Primary)
            && let Some(start) = ui.input(|input| input.pointer.press_origin())
            && let Some(control) = control_at(plot, start, session)
        {
            // Keeps the key far enough from its neighbours not to merge with them.
            let (motion, gap) = (session.motion(), 4.0 * KEY_TIME_TOLERANCE);
            let earliest = motion.previous_key([plot.track], control.time).map_or(0.0, |time| time + gap);
            let latest = motion.next_key([plot.track], control.time).map_or(motion.length(), |time| time - gap);
            let (value, limits) =
                (value(motion, plot.track, control.time), [earliest.min(control.time), latest.max(control.time)]);
            self.drag = Some(Drag { control, start, value, plot: plot.clone(), limits });
        }
        if self.drag.is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
            session.cancel_drag();
            self.drag = None;
        }
        if !response.dragged() {
            self.drag = None;
        }
        if let (Some(drag), Some(pointer)) = (&self.drag, response.interact_pointer_pos()) {
            drag.move_to(pointer, ui.input(|input| input.modifiers.shift), session);
        }
    }
}

impl Drag {
    /// With `break_tangents`, only the dragged tangent moves, and not the opposite one.
    fn move_to(&self, pointer: Pos2, break_tangents: bool, session: &mut Session) {
        let (ControlPoint { time, curve, side }, Plot { track, axis, .. }) = (self.control, &self.plot);
        if let Some(side) = side {
            let delta = pointer - pos2(axis.x(time), self.plot.y(self.value[curve]));
            let run = if side == 0 { delta.x.min(-1.0) } else { delta.x.max(1.0) };
            let slope = self.plot.value_delta(delta.y) / (run * axis.seconds_per_point());
            let slopes = [0, 1].map(|other| (other == side || !break_tangents).then_some(slope));
            return session.edit_drag(|motion| motion.set_tangents(*track, time, curve, slopes));
        }
        let (moved, mut value) = (pointer - self.start, self.value);
        value[curve] += self.plot.value_delta(moved.y);
        let is_shifted = moved.x.abs() > 2.0 * PICK_RADIUS && session.falloff == 0.0;
        let shifted = axis.round(time + moved.x * axis.seconds_per_point()).clamp(self.limits[0], self.limits[1]);
        let new_time = if is_shifted { shifted } else { time };
        session.edit_drag_at(time, |motion| {
            set_value(motion, *track, time, value)?;
            motion.move_keys_and_events(&motion.select_tracks([*track], time..=time), new_time - time).map(drop)
        });
        let new_time = session.motion().key_times(*track, new_time..=new_time).next().unwrap_or(new_time);
        session.seek(new_time);
        session.selection = session.motion().select_tracks([*track], new_time..=new_time);
    }
}

fn set_value(motion: &mut Motion, track: Track, time: f32, value: Vec3) -> Result<(), Error> {
    match track {
        Track::Translation(bone) => motion.set_translation(bone, time, value),
        Track::Rotation(bone) => motion.set_angles(bone, time, value),
        Track::Scale(bone) => motion.set_scale(bone, time, value),
        Track::Channel(channel) => motion.set_channel(channel, time, value.x),
        _ => Ok(()),
    }
}

/// Only the key at the current time has handles.
fn control_at(plot: &Plot, pointer: Pos2, session: &Session) -> Option<ControlPoint> {
    let (motion, mut controls) = (session.motion(), Vec::new());
    for curve in plot.curves() {
        let near = plot.keys.iter().filter(|&&time| (plot.axis.x(time) - pointer.x).abs() < PICK_RADIUS);
        controls.extend(near.map(|&time| (plot.point(motion, time, curve), ControlPoint { time, curve, side: None })));
        for (side, handle) in plot.handles(motion, session.time(), curve).into_iter().enumerate() {
            if let Some(handle) = handle {
                controls.push((handle, ControlPoint { time: session.time(), curve, side: Some(side) }));
            }
        }
    }
    let nearest = controls.into_iter().min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)));
    nearest.filter(|(point, _)| point.distance(pointer) < PICK_RADIUS).map(|(_, control)| control)
}

fn show_kinds(ui: &mut Ui, legend: Rect, session: &mut Session) {
    let Some(bone) = session.bone else { return };
    ui.new_child(UiBuilder::new().max_rect(legend)).horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (track, name) in Track::of_bone(bone).into_iter().zip(["Translation", "Rotation", "Scale"]) {
            let button = ui.selectable_label(session.curve_track() == Some(track), RichText::new(name).small());
            if button.accessible_name(format!("{name} curves")).clicked() {
                session.curve = track;
            }
        }
    });
}

fn paint(ui: &Ui, legend: Rect, plot: &Plot, session: &Session) {
    let (painter, labels, motion) = (ui.painter_at(plot.rect), ui.painter_at(legend), session.motion());
    let text = |value: f32| {
        if let Track::Rotation(_) = plot.track { format!("{:.1}°", value + 0.0) } else { format!("{value:.3}") }
    };
    let font = FontId::proportional(11.0);
    painter.hline(plot.rect.x_range(), plot.y(0.0), Stroke::new(1.0, Color32::from_white_alpha(24)));
    for value in [plot.range.min, plot.range.max] {
        painter.text(
            pos2(plot.rect.left() + 2.0, plot.y(value)),
            Align2::LEFT_CENTER,
            text(value),
            font.clone(),
            Color32::from_gray(140),
        );
    }
    for curve in plot.curves() {
        let (color, now) = (AXIS_COLORS[curve], session.time());
        let points = plot.samples.iter().map(|&(time, value)| pos2(plot.axis.x(time), plot.y(value[curve])));
        painter.add(Shape::line(points.collect(), Stroke::new(1.3, color)));
        for &time in &plot.keys {
            let radius = if session.selection.contains(plot.track, time) { 4.0 } else { 2.6 };
            painter.circle_filled(plot.point(motion, time, curve), radius, color);
        }
        for handle in plot.handles(motion, now, curve).into_iter().flatten() {
            painter.line_segment([plot.point(motion, now, curve), handle], Stroke::new(1.0, Color32::from_gray(200)));
            painter.circle(handle, 3.0, Color32::from_gray(20), Stroke::new(1.3, color));
        }
        let name = if plot.track.bone().is_some() { AXIS_NAMES[curve] } else { "Value" };
        let label = format!("{name}  {}", text(value(motion, plot.track, now)[curve]));
        labels.text(
            legend.left_top() + vec2(6.0, 22.0 + 14.0 * curve as f32),
            Align2::LEFT_TOP,
            label,
            font.clone(),
            color,
        );
    }
}
