//! Warnings of what BVH and .x cannot hold.

use bunraku_anim::{LoopMode, Motion};

use crate::Format;
use crate::warning::Warnings;

/// Neither format holds more of a motion than the keys of its bones.
pub(crate) fn warn_of_motion(format: Format, motion: &Motion, warnings: &mut Warnings) {
    let losses = [
        (motion.channels().any(|(_, chain)| !chain.is_empty()), "morph weights or other float channels"),
        (!motion.events().is_empty(), "events"),
        (motion.speed() != 1.0, "a speed"),
        (motion.loop_mode() != LoopMode::default(), "a loop mode"),
    ];
    for (_, what) in losses.into_iter().filter(|&(is_lost, _)| is_lost) {
        warnings.add_at(place(motion), format_args!("{format} cannot hold {what}"));
    }
}

/// Returns a motion as the place of an error or a warning.
pub(crate) fn place(motion: &Motion) -> String {
    format!("motion {:?}", motion.name())
}
