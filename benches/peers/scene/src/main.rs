//! `bunraku-peers-scene WORK NODES TURNS THREADS` prints the timings as JSON, for `bunraku-peers` to read.

use std::error::Error;

use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bunraku_peers_scene::{Work, measure};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, nodes, turns, threads] = &arguments[..] else { return Err("expected WORK NODES TURNS THREADS".into()) };
    let work = Work::ALL.into_iter().find(|known| known.name() == work).ok_or("there is no such work")?;
    // The calling thread takes tasks too, so even a pool of one gives Bevy some help.
    let pool = TaskPoolBuilder::new().num_threads(threads.parse()?);
    ComputeTaskPool::get_or_init(|| pool.build());
    println!("{}", serde_json::to_string(&measure(work, nodes.parse()?, turns.parse()?))?);
    Ok(())
}
