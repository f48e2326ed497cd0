//! Onion skinning (ghosts of the neighbouring keys), and the motion path of the selected bone.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{MotionId, Pose, Track};
use eframe::egui::{Color32, Painter, Stroke};

use super::camera::Projection;
use crate::ACCENT;
use crate::session::Session;

const EARLIER: Color32 = Color32::from_rgb(255, 120, 110);
const LATER: Color32 = Color32::from_rgb(120, 230, 130);
/// A ghost is at least this many seconds away, since a capture's next key would hide behind the figure.
const GHOST_GAP: f32 = 0.08;
/// The path covers this many seconds either side of the current whole second, in that many steps.
const PATH_SECONDS: f32 = 2.0;
const PATH_STEPS: usize = 160;
/// More keys than this are not marked on the path.
const MAX_MARKS: usize = 40;

/// Ghosts are stick figures.
pub(super) fn paint_ghosts(painter: &Painter, projection: &Projection, session: &Session) {
    let (motion, time) = (session.motion(), session.time());
    let tracks = || session.bone.into_iter().flat_map(Track::of_bone);
    let times = [motion.previous_key(tracks(), time - GHOST_GAP), motion.next_key(tracks(), time + GHOST_GAP)];
    let mut pose = Pose::new(motion.skeleton());
    for (time, color) in times.into_iter().zip([EARLIER, LATER]) {
        let Some(time) = time else { continue };
        if motion.sample(time, &mut pose).is_err() {
            continue;
        }
        let joints: Vec<_> =
            pose.to_model_matrices().iter().map(|matrix| projection.project(matrix.w_axis.truncate())).collect();
        for (bone, joint) in motion.skeleton().bones().iter().zip(&joints) {
            if let (Some((from, _)), Some((to, _))) = (bone.parent.and_then(|parent| joints[parent]), joint) {
                painter.line_segment([from, *to], Stroke::new(1.5, color.gamma_multiply(0.5)));
            }
        }
    }
}

#[derive(Default)]
pub(super) struct MotionPath {
    /// The revision, the motion, the bone and the second that the points are for.
    cache_key: Option<(u64, MotionId, usize, f32)>,
    points: Vec<Vec3>,
    keys: Vec<Vec3>,
}

impl MotionPath {
    pub(super) fn paint(&mut self, painter: &Painter, projection: &Projection, session: &Session) {
        let Some(bone) = session.bone else { return };
        let (motion, second) = (session.motion(), session.time().round());
        let wanted = (session.model().revision(), session.current(), bone, second);
        if self.cache_key != Some(wanted) {
            self.cache_key = Some(wanted);
            let (start, end) = ((second - PATH_SECONDS).max(0.0), (second + PATH_SECONDS).min(motion.length()));
            let mut pose = Pose::new(motion.skeleton());
            let mut joint = |time: f32| {
                motion.sample(time, &mut pose).ok()?;
                Some(pose.model_matrix(bone)?.w_axis.truncate())
            };
            let times = (0..=PATH_STEPS).map(|step| start + (end - start) * step as f32 / PATH_STEPS as f32);
            self.points = times.filter_map(&mut joint).collect();
            let keys = Track::of_bone(bone).map(|track| motion.key_times(track, start..=end));
            self.keys =
                keys.into_iter().filter(|keys| keys.len() <= MAX_MARKS).flatten().filter_map(&mut joint).collect();
        }
        for pair in self.points.windows(2) {
            if let (Some((from, _)), Some((to, _))) = (projection.project(pair[0]), projection.project(pair[1])) {
                painter.line_segment([from, to], Stroke::new(1.2, ACCENT.gamma_multiply(0.75)));
            }
        }
        for (key, _) in self.keys.iter().filter_map(|&key| projection.project(key)) {
            painter.circle_filled(key, 2.2, Color32::WHITE);
        }
    }
}
