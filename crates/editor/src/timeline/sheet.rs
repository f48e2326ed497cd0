//! The dope sheet: names down, time across, and a square for each key.

use std::ops::{Range, RangeInclusive};

use bunraku_anim::{KEY_TIME_TOLERANCE, Motion, Selection, Skeleton, Track};
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Sense};
use eframe::egui::{Role, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::axis::TimeAxis;
use super::rows::{self, Row};
use crate::ACCENT;
use crate::session::Session;

const ROW_HEIGHT: f32 = 15.0;
const KEY_SIZE: f32 = 7.0;
/// Of keys that are closer together than this, in points, only the first is drawn. That bounds a frame's work.
const KEY_GAP: f32 = 5.0;
const INDENT: f32 = 5.0;
const MAX_INDENTS: usize = 10;
/// A drag outside the sheet scrolls it by this fraction of the pointer's distance in each frame.
const AUTOSCROLL_RATE: f32 = 0.2;

#[derive(Debug)]
enum Drag {
    /// A box selection from a time and a height in the sheet, which adds to `kept`.
    Box {
        time: f32,
        height: f32,
        kept: Selection,
    },
    Keys {
        time: f32,
        seconds: f32,
    },
}

#[derive(Debug)]
pub(super) struct DopeSheet {
    rows: Vec<Row>,
    /// Where the keys were last drawn.
    rect: Rect,
    /// How far down the sheet is scrolled, in points.
    pub(super) offset: f32,
    drag: Option<Drag>,
    /// The selected bone, once it has been scrolled to.
    scrolled_to: Option<usize>,
}

impl DopeSheet {
    pub(super) fn new(skeleton: &Skeleton) -> Self {
        Self { rows: rows::from_skeleton(skeleton), rect: Rect::ZERO, offset: 0.0, drag: None, scrolled_to: None }
    }

    pub(super) fn height(&self) -> f32 {
        self.rows.len() as f32 * ROW_HEIGHT
    }

    /// Returns the middle of a bone's row on the screen.
    pub(super) fn y_of(&self, bone: usize) -> Option<f32> {
        self.rows.iter().position(|row| row.bone() == Some(bone)).map(|row| self.row_rect(row, self.rect).center().y)
    }

    /// Returns the middle of a track's own row, if its bone is open.
    pub(super) fn y_of_track(&self, track: Track) -> Option<f32> {
        self.rows.iter().position(|row| row.tracks == [track]).map(|row| self.row_rect(row, self.rect).center().y)
    }

    pub(super) fn show(&mut self, ui: &Ui, names: Rect, keys: Rect, axis: &mut TimeAxis, session: &mut Session) {
        self.rect = keys;
        let is_new_bone = self.scrolled_to != session.bone;
        self.scrolled_to = session.bone;
        if is_new_bone
            && let Some(y) = session.bone.and_then(|bone| self.y_of(bone)).filter(|y| !keys.y_range().contains(*y))
        {
            self.offset += y - keys.center().y;
        }
        let response =
            ui.interact(keys, ui.scope_id().with("keys"), Sense::CLICK | Sense::DRAG).accessible_name("Keys");
        self.handle_drag(ui, &response, axis, session);
        self.offset = self.offset.min(self.height() - keys.height()).max(0.0);
        if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            self.click(ui, pointer, axis, session);
        }
        let label = ui.interact(names, ui.scope_id().with("names"), Sense::CLICK).accessible_name("Bone names");
        if label.clicked()
            && let Some(row) = label.interact_pointer_pos().and_then(|at| self.row_at(at.y))
        {
            select_row(row, session);
            if label.double_clicked() {
                session.selection = session.motion().select_tracks(row.tracks.iter().copied(), ..);
            }
        }
        if response.clicked() || response.drag_stopped() || label.clicked() {
            ui.ctx().request_repaint();
        }
        self.paint(ui, names, axis, session);
        self.show_expanders(ui, names);
    }

    /// A triangle before each bone's name.
    fn show_expanders(&mut self, ui: &Ui, names: Rect) {
        let mut clicked = None;
        for index in self.rows_between(self.offset, self.offset + self.rect.height()) {
            let Row { name, is_expanded: Some(is_expanded), .. } = &self.rows[index] else { continue };
            let label = self.row_rect(index, names);
            let rect = Rect::from_min_size(label.min + vec2(indent(&self.rows[index]), 0.0), Vec2::splat(ROW_HEIGHT));
            let response = ui.interact(rect.intersect(names), ui.scope_id().with(index), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Rows of {name}")));
            let response = response.on_hover_text("Translation, rotation and scale");
            let corners = if *is_expanded {
                [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]
            } else {
                [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]
            };
            let color = Color32::from_gray(if response.hovered() { 240 } else { 130 });
            let triangle = corners.map(|(x, y)| rect.center() + vec2(x, y)).to_vec();
            ui.painter_at(names).add(Shape::convex_polygon(triangle, color, Stroke::NONE));
            if response.clicked() {
                clicked = Some(index);
            }
        }
        if let Some(index) = clicked {
            rows::toggle(&mut self.rows, index);
            ui.ctx().request_repaint();
        }
    }

    /// Selects the row's bone and goes to the time, and selects the key if there is one.
    fn click(&self, ui: &Ui, pointer: Pos2, axis: &TimeAxis, session: &mut Session) {
        let hit = self.key_at(pointer, axis, session.motion());
        if let Some(row) = self.row_at(pointer.y) {
            select_row(row, session);
        }
        if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            session.seek(hit.span().map_or(axis.round(axis.time(pointer.x)), |span| *span.start()));
            session.selection = hit;
        } else if overlaps(&hit, &session.selection) {
            session.selection.remove(&hit);
        } else {
            session.selection.add(&hit);
        }
    }

    fn handle_drag(&mut self, ui: &Ui, response: &Response, axis: &mut TimeAxis, session: &mut Session) {
        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = origin
        {
            let (time, hit) = (axis.time(origin.x), self.key_at(origin, axis, session.motion()));
            self.drag = Some(if modifiers.command {
                if !hit.is_empty() && !overlaps(&hit, &session.selection) {
                    session.selection = hit;
                }
                Drag::Keys { time, seconds: 0.0 }
            } else {
                let kept = if modifiers.shift { session.selection.clone() } else { Selection::default() };
                Drag::Box { time, height: self.height_at(origin.y), kept }
            });
        }
        if response.dragged() && !response.dragged_by(PointerButton::Primary) {
            self.scroll(-response.drag_delta(), axis);
        }
        let (Some(mut drag), Some(pointer)) = (self.drag.take(), response.interact_pointer_pos()) else { return };
        let now = axis.time(pointer.x);
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return;
        }
        match &mut drag {
            Drag::Box { time, height, kept } => {
                let rows = &self.rows[self.rows_between(*height, self.height_at(pointer.y))];
                let tracks = rows.iter().flat_map(|row| row.tracks.iter().copied());
                let reach = KEY_SIZE / 2.0 * axis.seconds_per_point();
                session.selection =
                    session.motion().select_tracks(tracks, time.min(now) - reach..=time.max(now) + reach);
                session.selection.add(kept);
            }
            // Keys move only on release, so those that they pass over come to no harm.
            Drag::Keys { time, seconds } => {
                *seconds = snapped_move(now - *time, axis, session);
                ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
                session.set_status(format!("{seconds:+.3} s"));
                if response.drag_stopped() && *seconds != 0.0 {
                    session.move_selection(*seconds);
                }
            }
        }
        if !response.drag_stopped() {
            self.drag = Some(drag);
            if !self.rect.contains(pointer) {
                self.scroll((pointer - self.rect.clamp(pointer)) * AUTOSCROLL_RATE, axis);
                ui.ctx().request_repaint();
            }
        }
    }

    pub(super) fn scroll(&mut self, points: Vec2, axis: &mut TimeAxis) {
        axis.start += points.x * axis.seconds_per_point();
        self.offset += points.y;
    }

    fn paint(&self, ui: &Ui, names: Rect, axis: &TimeAxis, session: &Session) {
        let (labels, painter) = (ui.painter_at(names), ui.painter_at(self.rect));
        painter.rect_filled(self.rect, 0.0, Color32::from_gray(34));
        axis.paint_grid(&painter, session.motion().length());
        axis.paint_playhead(&painter, session.time());
        for index in self.rows_between(self.offset, self.offset + self.rect.height()) {
            let (row, label) = (&self.rows[index], self.row_rect(index, names));
            let selected = row.bone().is_some() && row.bone() == session.bone;
            let shade =
                if selected { ACCENT.gamma_multiply(0.16) } else { Color32::from_white_alpha(4 * (index % 2) as u8) };
            labels.rect_filled(label, 0.0, shade);
            painter.rect_filled(self.row_rect(index, self.rect), 0.0, shade);
            let is_part = row.is_expanded.is_none() && row.bone().is_some();
            let start = label.left_center() + Vec2::X * (indent(row) + ROW_HEIGHT * if is_part { 1.6 } else { 1.0 });
            let color = if selected { ACCENT } else { Color32::from_gray(200) };
            labels.text(start, Align2::LEFT_CENTER, &row.name, FontId::proportional(12.0), color);
            self.paint_keys(&painter, row, label.center().y, axis, session);
        }
        if let (Some(Drag::Box { time, height, .. }), Some(pointer)) = (&self.drag, ui.ctx().pointer_latest_pos()) {
            let outline = Rect::from_two_pos(pos2(axis.x(*time), self.rect.top() + height - self.offset), pointer);
            painter.rect(outline, 0.0, ACCENT.gamma_multiply(0.1), Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        }
    }

    fn paint_keys(&self, painter: &Painter, row: &Row, y: f32, axis: &TimeAxis, session: &Session) {
        let square = |time: f32| Rect::from_center_size(pos2(axis.x(time), y), Vec2::splat(KEY_SIZE));
        let (first, last) = (axis.time(self.rect.left() - KEY_SIZE), axis.time(self.rect.right() + KEY_SIZE));
        let (gap, dark) = (KEY_GAP * axis.seconds_per_point(), Color32::from_gray(24));
        let moved = if let Some(Drag::Keys { seconds, .. }) = self.drag { seconds } else { 0.0 };
        for time in
            thinned_key_times(row, first..=last, gap, |track, span| session.motion().key_times(track, span).next())
        {
            if !row.tracks.iter().any(|&track| session.selection.contains(track, time)) {
                painter.rect(square(time), 0.0, Color32::from_gray(225), Stroke::new(1.0, dark), StrokeKind::Outside);
            }
        }
        let selected = |track, span| session.selection.key_times(track, span).next();
        for time in thinned_key_times(row, first - moved..=last - moved, gap, selected) {
            painter.rect(square(time + moved), 0.0, dark, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        }
    }

    /// Selects the keys that make up the square at a point, if there is one.
    fn key_at(&self, point: Pos2, axis: &TimeAxis, motion: &Motion) -> Selection {
        let tracks = self.row_at(point.y).into_iter().flat_map(|row| row.tracks.iter().copied());
        let nearest = axis.key_near(motion, tracks.clone(), axis.time(point.x));
        nearest.map_or(Selection::default(), |time| motion.select_tracks(tracks, time..=time))
    }

    fn height_at(&self, y: f32) -> f32 {
        y - self.rect.top() + self.offset
    }

    fn row_at(&self, y: f32) -> Option<&Row> {
        self.rows.get((self.height_at(y) / ROW_HEIGHT) as usize)
    }

    fn rows_between(&self, first: f32, second: f32) -> Range<usize> {
        let (top, bottom) = (first.min(second) / ROW_HEIGHT, first.max(second) / ROW_HEIGHT);
        (top as usize).min(self.rows.len())..(bottom as usize + 1).min(self.rows.len())
    }

    fn row_rect(&self, row: usize, column: Rect) -> Rect {
        let top = self.rect.top() + row as f32 * ROW_HEIGHT - self.offset;
        Rect::from_x_y_ranges(column.x_range(), top..=top + ROW_HEIGHT)
    }
}

fn indent(row: &Row) -> f32 {
    INDENT * row.depth.min(MAX_INDENTS) as f32
}

/// Selects a row's bone, and shows its curves.
fn select_row(row: &Row, session: &mut Session) {
    session.bone = row.bone().or(session.bone);
    if let [track] = row.tracks[..] {
        session.curve = track;
    } else if session.curve.bone().is_none() {
        session.curve = Track::Rotation(0);
    }
}

/// Returns a row's times in a span, skipping `gap` after each. `first_in` gives a track's first time in a span.
fn thinned_key_times(
    row: &Row,
    span: RangeInclusive<f32>,
    gap: f32,
    first_in: impl Fn(Track, RangeInclusive<f32>) -> Option<f32>,
) -> impl Iterator<Item = f32> {
    let (mut from, end) = span.into_inner();
    std::iter::from_fn(move || {
        let time = row.tracks.iter().filter_map(|&track| first_in(track, from..=end)).reduce(f32::min)?;
        // A key just before `from` counts as on it, so the skip must be longer than that tolerance.
        from = time.max(from) + gap.max(2.0 * KEY_TIME_TOLERANCE).max(2.0 * f32::EPSILON * time.abs());
        Some(time)
    })
}

/// Returns how far a drag moves the selection: so that its first key lands on a frame, or without a frame rate by a
/// round step or onto another key, which keeps a capture's keys on its frames. It stops at time 0.
fn snapped_move(seconds: f32, axis: &TimeAxis, session: &Session) -> f32 {
    let first = session.selection.span().map_or(0.0, |span| *span.start());
    let on_frame = axis.frame_rate.map(|_| axis.round(first + seconds));
    let target = on_frame.or_else(|| axis.key_near(session.motion(), session.selection.tracks(), first + seconds));
    target.map_or(axis.round(seconds), |key| key - first).max(-first)
}

fn overlaps(first: &Selection, second: &Selection) -> bool {
    first.tracks().any(|track| first.key_times(track, ..).any(|time| second.contains(track, time)))
}
