//! The events along the bottom of the ruler, where they can be dragged.

use bunraku_anim::{Event, Track};
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2};

use super::axis::TimeAxis;
use crate::session::Session;

const COLOR: Color32 = Color32::from_rgb(214, 140, 255);
/// Of a marker, in points.
const HALF_WIDTH: f32 = 2.5;
const HEIGHT: f32 = 11.0;

/// Dragging the start of a span moves all of it, and dragging its end moves only that. It is moved on release.
pub(super) fn show(ui: &Ui, ruler: Rect, axis: &TimeAxis, session: &mut Session) {
    let painter = ui.painter_at(ruler);
    let mut last_label_end = f32::NEG_INFINITY;
    let mut dropped = None;
    let marker = |time: f32| {
        Rect::from_x_y_ranges(
            axis.x(time) - HALF_WIDTH..=axis.x(time) + HALF_WIDTH,
            ruler.bottom() - HEIGHT..=ruler.bottom(),
        )
    };
    for (index, event) in session.motion().events().iter().enumerate() {
        let mut shown = Event::clone(event);
        for (is_end, time) in [(false, Some(event.time)), (true, event.end)] {
            let Some(rect) = time.map(marker).filter(|rect| rect.intersects(ruler)) else { continue };
            let name = format!("{} of {}", if is_end { "End" } else { "Time" }, event.name);
            let response = ui.interact(rect.expand(2.0), ui.scope_id().with((index, is_end)), Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, &name));
            let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
            let Some(pointer) = response.interact_pointer_pos() else { continue };
            if pointer.x.round() != rect.center().x.round() && ui.input(|input| input.pointer.is_decidedly_dragging()) {
                let (time, tracks) = (axis.time(pointer.x), session.bone.into_iter().flat_map(Track::of_bone));
                let time = axis.key_near(session.motion(), tracks, time).unwrap_or(axis.round(time));
                let time = time.clamp(0.0, session.motion().length());
                (shown.time, shown.end) = match is_end {
                    true => (event.time, Some(time.max(event.time))),
                    false => (time, event.end.map(|end| time + (end - event.time))),
                };
                if response.drag_stopped() {
                    dropped = Some((index, shown.clone()));
                }
            }
        }
        let (start, end) = (marker(shown.time), marker(shown.end.unwrap_or(shown.time)));
        for rect in [start, end, start.union(end).with_min_y(ruler.bottom() - 3.0)] {
            painter.rect_filled(rect, 1.0, COLOR);
        }
        if start.left() >= last_label_end && start.intersects(ruler) {
            let corner = pos2(start.right() + 5.0, ruler.bottom() - 2.0);
            last_label_end =
                painter.text(corner, Align2::LEFT_BOTTOM, &event.name, FontId::proportional(10.0), COLOR).right();
        }
    }
    if let Some((index, event)) = dropped {
        session.edit(|motion| motion.remove_event(index).and_then(|_| motion.add_event(event)));
        ui.ctx().request_repaint();
    }
}
