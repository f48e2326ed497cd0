//! What a game feels of a scene of many small trees: its plainest calls and its slowest frame, beside a flat loop.

#![allow(missing_docs, unreachable_pub)]

mod flat;
#[allow(dead_code, reason = "shared with the scene benchmark")]
mod side;
#[allow(dead_code, reason = "shared with the scene benchmark")]
mod trees;

use std::hint::black_box;
use std::time::{Duration, Instant};

use bunraku_math::glam::{Mat4, Vec3A};
use bunraku_scene::Scene;

use flat::FlatLoop;
use side::{SceneSide, Side, add_columns};
use trees::{NODES, Shape, Trees};

/// Each row is the run with the median ratio.
const RUNS: usize = 5;

/// The sides take this many turns of a few frames each, so that all but the first of a turn find their data cached.
const TURNS: usize = 10;
const FRAMES_A_TURN: usize = 4;

/// A frame of a longer game counts at its fastest over this many replays, which leaves out the machine's own hitches.
const REPLAYS: usize = 5;

/// Enough for every tree to be replaced twice, on average.
const CHURN_FRAMES: usize = 4000;

/// Ten seconds, in which nearly half the nodes get another parent.
const REPARENT_FRAMES: usize = 600;

/// The flat loop has this many turns in each replay.
const TURNS_A_REPLAY: usize = 30;

#[derive(Clone, Copy)]
struct Times {
    scene: Duration,
    /// The flat loop's fastest frame.
    flat: Duration,
    /// The flat loop's worst frame, by the scene's rule. All its frames are alike, so this shows the machine's drift.
    worst_flat: Option<Duration>,
}

impl Times {
    fn ratio(&self) -> f64 {
        self.scene.div_duration_f64(self.flat)
    }
}

fn main() {
    println!("| Frame | Scene | Flat loop | Ratio | The loop's own worst |\n| --- | --- | --- | --- | --- |");
    report("`set_local` on every node", || fastest_frame(write_one_by_one));
    report("`set_locals` for each tree", || fastest_frame(SceneSide::write_all));
    report("Worst frame, replacing 5 trees a frame", || worst_frame(CHURN_FRAMES, replace_trees));
    report("Worst frame, 100 reparents a frame with all roots moving", || worst_frame(REPARENT_FRAMES, reparent));
}

/// Skips the row unless its name has every word that the command line gives.
fn report(name: &str, run: impl Fn() -> Times) {
    if !std::env::args().skip(1).all(|word| word.starts_with('-') || name.contains(&word)) {
        return;
    }
    let mut runs = [(); RUNS].map(|()| run());
    runs.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let median @ Times { scene, flat, worst_flat } = runs[RUNS / 2];
    let drift = worst_flat.map_or(String::new(), |worst| format!("{:.2}", worst.div_duration_f64(flat)));
    println!("| {name} | {scene:.2?} | {flat:.2?} | {:.2} | {drift} |", median.ratio());
}

fn fastest_frame(write: impl Fn(&mut SceneSide, &Trees, usize)) -> Times {
    let (trees, mut side) = new_scene();
    let mut flat = FlatLoop::new(&trees);
    let mut fastest = [Duration::MAX; 2];
    for turn in 0..TURNS {
        let frames = turn * FRAMES_A_TURN..(turn + 1) * FRAMES_A_TURN;
        for frame in frames.clone() {
            fastest[0] = fastest[0].min(play(&mut side, |side| write(side, &trees, frame)));
        }
        for frame in frames {
            fastest[1] = fastest[1].min(time(|| flat.frame(&trees, frame)));
        }
    }
    for node in 0..NODES {
        assert_near(side.world(node), flat.world(node));
    }
    Times { scene: fastest[0], flat: fastest[1], worst_flat: None }
}

fn worst_frame(frames: usize, frame: impl Fn(&mut SceneSide, &mut Trees) -> Duration) -> Times {
    let (mut fastest, mut fastest_flat) = (vec![Duration::MAX; frames], [Duration::MAX; TURNS_A_REPLAY]);
    let turn_length = frames.div_ceil(TURNS_A_REPLAY);
    for replay in 0..REPLAYS {
        let (mut trees, mut side) = new_scene();
        let mut flat = FlatLoop::new(&trees);
        for (number, fastest) in fastest.iter_mut().enumerate() {
            // The loop pushes the scene out of the cache, so it comes before other frames in each replay.
            if number % turn_length == replay * turn_length / REPLAYS {
                let fastest_flat = &mut fastest_flat[number / turn_length];
                for number in 0..FRAMES_A_TURN {
                    *fastest_flat = time(|| flat.frame(&trees, number)).min(*fastest_flat);
                }
            }
            *fastest = frame(&mut side, &mut trees).min(*fastest);
        }
        for (node, parent) in trees.parents.iter().enumerate() {
            let local = side.scene.local(side.nodes[node]).unwrap().to_mat4();
            assert_near(side.world(node), parent.map_or(local, |parent| side.world(parent) * local));
        }
    }
    let (flat, worst_flat) = (fastest_flat.into_iter().min().unwrap(), fastest_flat.into_iter().max());
    Times { scene: fastest.into_iter().max().unwrap(), flat, worst_flat }
}

fn new_scene() -> (Trees, SceneSide) {
    let (trees, mut side) = (Trees::new(Shape::Props, NODES), SceneSide::default());
    side.plant(&trees, 0..NODES);
    side.update();
    (trees, side)
}

fn write_one_by_one(side: &mut SceneSide, trees: &Trees, frame: usize) {
    for (tree, nodes) in side.nodes.chunks(trees.tree_size).enumerate() {
        for (&node, &local) in nodes.iter().zip(&trees.poses[trees.first_pose(tree, frame)..]) {
            side.scene.set_local(node, local).unwrap();
        }
    }
}

fn replace_trees(side: &mut SceneSide, trees: &mut Trees) -> Duration {
    let replaced = [(); 5].map(|()| trees.any_tree());
    play(side, |side| {
        for tree in replaced {
            side.plant(trees, tree);
        }
    })
}

fn reparent(side: &mut SceneSide, trees: &mut Trees) -> Duration {
    let (moves, roots) = (trees.moves(100), trees.root_writes());
    play(side, |side| {
        side.reparent(&moves);
        for &(root, local) in &roots {
            side.scene.set_local(side.nodes[root], local).unwrap();
        }
    })
}

/// Times the edits, the update, and reading every matrix that changed.
fn play(side: &mut SceneSide, edit: impl FnOnce(&mut SceneSide)) -> Duration {
    time(|| {
        edit(side);
        side.scene.update();
        read(&side.scene)
    })
}

/// A function of its own, as the flat loop is. Within the timing code the sums of either would be kept on the stack.
#[inline(never)]
fn read(scene: &Scene) -> [Vec3A; 4] {
    let mut sums = [Vec3A::ZERO; 4];
    for (_, world) in scene.changed() {
        sums = add_columns(sums, &world);
    }
    sums
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

#[track_caller]
fn assert_near(actual: Mat4, expected: Mat4) {
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
}
