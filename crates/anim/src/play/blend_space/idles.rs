//! Tells the idles of a blend space that has no markers. Kept in step by phase, one would slow the gaits to its pace.

use crate::pose::position;
use crate::{Clip, LoopMode, Pose};

/// A loop travels if it ends farther than this from its start, as a part of the figure's size.
const MIN_TRAVEL: f32 = 0.1;
/// A clip on the spot that is over this many times as long as every gait is not the same cycle.
const MAX_LENGTH_RATIO: f32 = 2.0;

/// Returns for each clip whether it stays on the spot, and is far longer than all that travel.
pub(super) fn find<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> Vec<bool> {
    let seconds = |clip: &Clip| clip.length() / clip.speed();
    let all_loop = clips.clone().all(|clip| clip.loop_mode() == LoopMode::Loop);
    let longest_gait = clips.clone().filter(|clip| all_loop && travels(clip)).map(seconds).reduce(f32::max);
    clips.map(|clip| longest_gait.is_some_and(|gait| seconds(clip) > MAX_LENGTH_RATIO * gait)).collect()
}

fn travels(clip: &Clip) -> bool {
    let rest = Pose::new(clip.skeleton());
    let size = rest.to_model_matrices().iter().map(|matrix| position(matrix).length()).fold(0.0, f32::max);
    let [start, end] = [0.0, clip.length()].map(|time| {
        let mut pose = rest.clone();
        clip.sample_rows(time, &mut pose.rows, &[]);
        pose
    });
    // Only translations count, so that a limb that ends elsewhere is no travel.
    let mut shifted = start.clone();
    for bone in 0..clip.skeleton().bones().len() {
        shifted.rows.set_translation(bone, end.rows.translation(bone));
    }
    let (from, to) = (start.to_model_matrices(), shifted.to_model_matrices());
    from.iter().zip(to.iter()).any(|(from, to)| position(from).distance(position(to)) > MIN_TRAVEL * size)
}
