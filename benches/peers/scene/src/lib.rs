//! Plays the frames of the scene benchmark on a `Scene` and on bevy_transform in turn.
//!
//! A cargo feature picks one of Bevy's two algorithms, so no one program can hold both. `bunraku-peers` links this
//! library with the serial one, and runs this package's program for the `multi_threaded` one.

mod bevy_side;
#[path = "../../../benches/scene/side.rs"]
mod side;
#[path = "../../../benches/scene/trees.rs"]
mod trees;
#[path = "../../../benches/scene/work.rs"]
mod work;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use bevy_side::BevySide;
pub use bevy_side::to_bevy;
pub use side::{SceneSide, Side};
pub use trees::{NODES, Shape};
pub use work::Work;

/// Each side plays this many frames before the other has its turn, so that all but the first find their data cached.
const FRAMES_A_TURN: usize = 4;

/// For each side, in nanoseconds: the fastest frame, the fastest update, and the mean frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub shape: String,
    /// Bevy's build and setting.
    pub configuration: String,
    pub ours: [f64; 3],
    pub bevy: [f64; 3],
}

/// Times each shape against this build of Bevy, with its static optimizations on and off where that could help.
pub fn measure(work: Work, nodes: usize, turns: usize) -> Vec<Timing> {
    // The serial algorithm pays for marking the trees that changed, and never looks at the marks.
    let settings: &[bool] = if cfg!(feature = "multi_threaded") { &[true, false] } else { &[false] };
    let of_shape =
        |shape| settings.iter().map(move |&skips_still_trees| race(work, shape, nodes, turns, skips_still_trees));
    Shape::ALL.into_iter().flat_map(of_shape).collect()
}

fn race(work: Work, shape: Shape, nodes: usize, turns: usize, skips_still_trees: bool) -> Timing {
    let (mut ours, mut bevy) = (SceneSide::default(), BevySide::new(skips_still_trees));
    let mut sides: [&mut dyn Side; 2] = [&mut ours, &mut bevy];
    let mut trees = work.prepare(shape, nodes, &mut sides);
    let mut times = [[Duration::MAX, Duration::MAX, Duration::ZERO]; 2];
    for turn in 0..turns {
        let frames: Vec<_> =
            (1..=FRAMES_A_TURN).map(|frame| work.frame(&mut trees, turn * FRAMES_A_TURN + frame)).collect();
        for (side, times) in sides.iter_mut().zip(&mut times) {
            for frame in &frames {
                let [whole, update] = frame.play(&trees, *side);
                *times = [times[0].min(whole), times[1].min(update), times[2] + whole / (turns * FRAMES_A_TURN) as u32];
            }
        }
    }
    side::assert_agreement(&trees, &ours, &bevy);

    let build = if cfg!(feature = "multi_threaded") { "multi_threaded" } else { "serial" };
    let configuration = format!("{build}, static optimizations {}", if skips_still_trees { "on" } else { "off" });
    let [ours, bevy] = times.map(|times| times.map(|time| time.as_nanos() as f64));
    Timing { shape: shape.name().into(), configuration, ours, bevy }
}
