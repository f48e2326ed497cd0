//! Time across the screen, and the ruler and scroll bars that move it.

use bunraku_anim::{Motion, Track};
use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use crate::ACCENT;
use crate::session::Session;

const PLAYHEAD: Color32 = Color32::from_rgb(96, 200, 255);
/// Room at either end, in points, to start a box outside the first and the last key.
pub(super) const MARGIN: f32 = 18.0;
/// The pointer is on a key that is this near, in points.
const SNAP: f32 = 5.0;
/// The least distance between the ruler's ticks, in points.
const TICK_GAP: f32 = 70.0;
/// A drag's step is at least this many points wide, and this many seconds long.
const MIN_STEP_POINTS: f32 = 2.5;
const MIN_STEP_SECONDS: f32 = 1e-3;
/// Zooming in stops at this many seconds, or at this fraction of the motion, where `f32` times get too coarse.
const MIN_VISIBLE_SECONDS: f32 = 0.02;
const MIN_VISIBLE_FRACTION: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct TimeAxis {
    /// Where on the screen the times run.
    pub(super) screen: Rangef,
    /// The time at the left end, and how many seconds reach to the right.
    pub(super) start: f32,
    pub(super) seconds: f32,
    /// What times snap to, if not round numbers.
    pub(super) frame_rate: Option<f32>,
}

impl TimeAxis {
    pub(super) fn x(&self, time: f32) -> f32 {
        self.screen.min + (time - self.start) / self.seconds_per_point()
    }

    pub(super) fn time(&self, x: f32) -> f32 {
        self.start + (x - self.screen.min) * self.seconds_per_point()
    }

    pub(super) fn seconds_per_point(&self) -> f32 {
        self.seconds / self.screen.span().max(1.0)
    }

    /// Returns the seconds that drags move by: a frame, or a round number that suits the zoom.
    pub(super) fn step(&self) -> f32 {
        match self.frame_rate {
            Some(rate) => rate.recip(),
            None => 10f32.powf((MIN_STEP_POINTS * self.seconds_per_point()).log10().ceil()).max(MIN_STEP_SECONDS),
        }
    }

    pub(super) fn round(&self, time: f32) -> f32 {
        // In f64, so that 0.3 is the f32 nearest to it.
        let steps_a_second = self.frame_rate.map_or(10f64.powf(-f64::from(self.step()).log10().round()), f64::from);
        ((f64::from(time) * steps_a_second).round() / steps_a_second) as f32
    }

    /// Returns the time of the key that a pointer at `time` is on, if any.
    pub(super) fn key_near(&self, motion: &Motion, tracks: impl Iterator<Item = Track>, time: f32) -> Option<f32> {
        let reach = SNAP * self.seconds_per_point();
        let keys = tracks.flat_map(|track| motion.key_times(track, time - reach..=time + reach));
        keys.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()))
    }

    /// Keeps the time `fixed` where it is on the screen.
    pub(super) fn zoom(&mut self, factor: f32, fixed: f32, length: f32) {
        let finest = MIN_VISIBLE_SECONDS.max(length * MIN_VISIBLE_FRACTION).min(length);
        let seconds = (self.seconds / factor).clamp(finest, length);
        self.start = fixed - (fixed - self.start) * (seconds / self.seconds);
        self.seconds = seconds;
    }

    /// Returns the round times in view that lie at least `gap` points apart, and the decimals that they need.
    pub(super) fn ticks(&self, gap: f32) -> (impl Iterator<Item = f32> + use<>, usize) {
        let least = gap * self.seconds_per_point();
        let power = 10f32.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power);
        let ticks = (self.start / step).floor() as i64..=((self.start + self.seconds) / step).ceil() as i64;
        (ticks.map(move |tick| tick as f32 * step), (-step.log10() - 0.01).ceil() as usize)
    }

    /// Shades what lies outside the motion, and draws lines at the round times.
    pub(super) fn paint_grid(&self, painter: &Painter, length: f32) {
        let rect = painter.clip_rect();
        for time in self.ticks(TICK_GAP).0 {
            painter.vline(self.x(time), rect.y_range(), Stroke::new(1.0, Color32::from_white_alpha(10)));
        }
        for outside in [rect.with_max_x(self.x(0.0)), rect.with_min_x(self.x(length))] {
            painter.rect_filled(outside.intersect(rect), 0.0, Color32::from_black_alpha(70));
        }
    }

    pub(super) fn paint_playhead(&self, painter: &Painter, time: f32) {
        painter.vline(self.x(time), painter.clip_rect().y_range(), Stroke::new(1.5, PLAYHEAD));
    }

    /// The time slider: a ruler, with the chosen span and the falloff marked on it.
    pub(super) fn show_ruler(&self, ui: &Ui, rect: Rect, session: &mut Session) {
        let response = ui.interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, session.time().into(), "Time slider"));
        if let Some(pointer) = response.interact_pointer_pos() {
            let (time, tracks) = (self.time(pointer.x), session.bone.into_iter().flat_map(Track::of_bone));
            session.seek(self.key_near(session.motion(), tracks, time).unwrap_or(self.round(time)));
            ui.ctx().request_repaint();
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, Color32::from_gray(46));
        if let Some(span) = &session.span {
            painter.rect_filled(
                Rect::from_x_y_ranges(self.x(*span.start())..=self.x(*span.end()), rect.y_range()),
                0.0,
                ACCENT.gamma_multiply(0.3),
            );
        }
        let fade = self.x(session.time() - session.falloff)..=self.x(session.time() + session.falloff);
        painter.rect_filled(Rect::from_x_y_ranges(fade, rect.y_range()), 0.0, PLAYHEAD.gamma_multiply(0.2));
        let (ticks, decimals) = self.ticks(TICK_GAP);
        for time in ticks.filter(|&time| time >= 0.0 && self.screen.expand(4.0).contains(self.x(time))) {
            let (x, color) = (self.x(time), Color32::from_gray(170));
            painter.vline(x, rect.bottom() - 5.0..=rect.bottom(), Stroke::new(1.0, color));
            painter.text(
                pos2(x, rect.top() + 1.0),
                Align2::CENTER_TOP,
                format!("{time:.decimals$}"),
                FontId::proportional(11.0),
                color,
            );
        }
        let tip = pos2(self.x(session.time()), rect.bottom());
        let handle =
            [(0.0, 0.0), (-6.0, -6.0), (-6.0, -13.0), (6.0, -13.0), (6.0, -6.0)].map(|(x, y)| tip + vec2(x, y));
        painter.add(Shape::convex_polygon(handle.to_vec(), PLAYHEAD, Stroke::NONE));
    }
}

/// A scroll bar along the longer side of `rect`, for seeing `visible` of `total` from `offset` on.
pub(super) fn scroll_bar(ui: &Ui, name: &str, rect: Rect, offset: &mut f32, visible: f32, total: f32) {
    let hidden = total - visible;
    if hidden <= 1e-4 * total {
        return;
    }
    let along = usize::from(rect.height() > rect.width());
    let thumb_length = (rect.size()[along] * visible / total).max(24.0);
    let travel = (rect.size()[along] - thumb_length).max(1.0);
    let thumb = |offset: f32| {
        let mut thumb = rect.shrink(1.0);
        thumb.min[along] = rect.min[along] + travel * offset / hidden;
        thumb.max[along] = thumb.min[along] + thumb_length;
        thumb
    };
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::DRAG).accessible_name(name);
    let is_off_thumb = |pointer: &Pos2| response.drag_started() && !thumb(*offset).expand(2.0).contains(*pointer);
    let jump = response.interact_pointer_pos().filter(is_off_thumb).map(|pointer| pointer - thumb(*offset).center());
    *offset = (*offset + jump.unwrap_or(response.drag_delta())[along] / travel * hidden).clamp(0.0, hidden);
    ui.painter().rect_filled(thumb(*offset), 4.0, Color32::from_gray(if response.hovered() { 140 } else { 90 }));
}
