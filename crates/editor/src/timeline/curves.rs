//! The selected bone's three angles over time.

use bunraku_anim::Track;
use bunraku_anim::glam::Vec3;
use eframe::egui::{Align2, Color32, FontId, Rect, Shape, Stroke, Ui, pos2, remap, vec2};

use super::axis::TimeAxis;
use crate::session::Session;
use crate::{AXIS_COLORS, AXIS_NAMES};

/// Points between samples.
const STRIDE: usize = 2;
/// A flat curve still gets this much room, in degrees.
const LEAST_RANGE: f32 = 10.0;

/// Draws the legend in `legend` and the curves in `plot`.
pub(super) fn show(ui: &Ui, legend: Rect, plot: Rect, axis: &TimeAxis, session: &Session) {
    let painter = ui.painter_at(plot);
    painter.rect_filled(plot, 0.0, Color32::from_gray(20));
    axis.paint_grid(&painter, session.motion().length());
    let Some(bone) = session.bone else { return };
    let angles = |time: f32| session.motion().angles(bone, time).unwrap_or_default().degrees;

    // Keys are drawn, and sampled exactly, unless there are too many to tell apart.
    let keys = session.motion().key_times(Track::Rotation(bone), axis.time(plot.left())..=axis.time(plot.right()));
    let keys: Vec<f32> = if keys.len() < plot.width() as usize / 6 { keys.collect() } else { Vec::new() };
    let even = (plot.left() as i32..=plot.right() as i32).step_by(STRIDE).map(|x| axis.time(x as f32));
    let mut times: Vec<f32> = even.chain(keys.iter().copied()).collect();
    times.sort_by(f32::total_cmp);
    let samples: Vec<(f32, Vec3)> = times.into_iter().map(|time| (axis.x(time), angles(time))).collect();

    let low = samples.iter().map(|(_, degrees)| degrees.min_element()).fold(0.0, f32::min);
    let high = samples.iter().map(|(_, degrees)| degrees.max_element()).fold(0.0, f32::max);
    let spare = (LEAST_RANGE - (high - low)).max(0.0) / 2.0;
    let (low, high) = (low - spare, high + spare);
    let y = |degrees: f32| remap(degrees, low..=high, plot.bottom() - 8.0..=plot.top() + 8.0);

    let (labels, font) = (ui.painter_at(legend), FontId::proportional(11.0));
    painter.hline(plot.x_range(), y(0.0), Stroke::new(1.0, Color32::from_white_alpha(24)));
    for degrees in [low, high] {
        let place = pos2(legend.right() - 4.0, y(degrees));
        labels.text(
            place,
            Align2::RIGHT_CENTER,
            format!("{}°", degrees.round() + 0.0),
            font.clone(),
            Color32::from_gray(140),
        );
    }
    for (index, color) in AXIS_COLORS.into_iter().enumerate() {
        painter.add(Shape::line(
            samples.iter().map(|&(x, degrees)| pos2(x, y(degrees[index]))).collect(),
            Stroke::new(1.3, color),
        ));
        for &time in &keys {
            painter.circle_filled(pos2(axis.x(time), y(angles(time)[index])), 2.2, color);
        }
        let text = format!("{}  {:.1}°", AXIS_NAMES[index], angles(session.time())[index]);
        labels.text(
            legend.left_center() + vec2(6.0, 14.0 * (index as f32 - 1.0)),
            Align2::LEFT_CENTER,
            text,
            font.clone(),
            color,
        );
    }
    axis.paint_cursor(&painter, session.time());
}
