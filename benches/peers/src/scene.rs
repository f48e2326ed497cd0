//! The scene rows: the worst shape counts, against whichever configuration of Bevy does that shape best.

use std::process::{Command, Stdio};

use bunraku_peers_scene::{Shape, Timing, Work};

use crate::Result;
use crate::report::Row;

/// `threads` is the size of the pool of Bevy's `multi_threaded` build. Our side has one thread.
pub fn measure(work: Work, nodes: usize, turns: usize, threads: usize) -> Result<Row> {
    let mut timings = bunraku_peers_scene::measure(work, nodes, turns);
    timings.extend(measure_multi_threaded(work, nodes, turns, threads)?);
    let bevys_best = |shape: Shape| {
        let of_shape = timings.iter().filter(|timing| timing.shape == shape.name());
        of_shape.min_by(|a, b| a.bevy[0].total_cmp(&b.bevy[0])).cloned()
    };
    let shapes: Vec<_> = Shape::ALL.into_iter().filter_map(bevys_best).collect();
    let lead = |timing: &Timing| timing.bevy[0] / timing.ours[0];
    let worst = shapes.iter().min_by(|a, b| lead(a).total_cmp(&lead(b))).ok_or("no shape was timed")?;
    let nanoseconds = [worst.ours[0], worst.bevy[0]];
    Ok(Row { work: work.name(), peer: "bevy_transform", unit: "frame", nanoseconds, shapes })
}

/// Has cargo build and run the same race with Bevy's other algorithm.
fn measure_multi_threaded(work: Work, nodes: usize, turns: usize, threads: usize) -> Result<Vec<Timing>> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or(env!("CARGO").into()))
        .args(["run", "--quiet", "--release", "--package", "bunraku-peers-scene", "--features", "multi_threaded"])
        .args(["--manifest-path", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"), "--", work.name()])
        .args([nodes, turns, threads].map(|number| number.to_string()))
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("the multi_threaded build ended with {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
