//! The kinds of frame.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bunraku_math::Transform;

use super::side::Side;
use super::trees::{Shape, Trees};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Every local is written.
    All,
    /// Leaves, as many as 1% of the nodes, are written.
    Sparse,
    Idle,
    /// 1% of the nodes get another parent, and take their subtrees along.
    Reparent,
    /// The roots are written, so that everything moves.
    Roots,
    /// Every local is written, from a table as large as the scene.
    AllFromMemory,
    /// Every local is written, after twice as many reparentings as there are nodes.
    AllAfterReparenting,
    /// Every local is written, after five times as many trees as there are have been removed and added anew.
    AllAfterChurn,
}

impl Work {
    /// The first four are the usual frames of a game.
    pub const ALL: [Self; 8] = [
        Self::All,
        Self::Sparse,
        Self::Idle,
        Self::Reparent,
        Self::Roots,
        Self::AllFromMemory,
        Self::AllAfterReparenting,
        Self::AllAfterChurn,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "scene-all",
            Self::Sparse => "scene-sparse",
            Self::Idle => "scene-idle",
            Self::Reparent => "scene-reparent",
            Self::Roots => "scene-roots",
            Self::AllFromMemory => "scene-all-from-memory",
            Self::AllAfterReparenting => "scene-all-after-reparenting",
            Self::AllAfterChurn => "scene-all-after-churn",
        }
    }

    /// Builds the same scene on every side, with the past that this work asks for.
    pub fn prepare(self, shape: Shape, nodes: usize, sides: &mut [&mut dyn Side]) -> Trees {
        let mut trees =
            if self == Self::AllFromMemory { Trees::with_poses(shape, nodes, nodes) } else { Trees::new(shape, nodes) };
        sides.iter_mut().for_each(|side| side.plant(&trees, 0..nodes));
        if self == Self::AllAfterReparenting {
            for _ in 0..200 {
                let moves = trees.moves(nodes / 100);
                sides.iter_mut().for_each(|side| side.reparent(&moves));
            }
        }
        if self == Self::AllAfterChurn {
            for _ in 0..5 * nodes / trees.tree_size {
                let tree = trees.any_tree();
                sides.iter_mut().for_each(|side| side.plant(&trees, tree.clone()));
            }
        }
        for side in sides {
            Frame::Write(Vec::new()).play(&trees, *side);
        }
        trees
    }

    /// Makes up the next frame. The first has the number 1.
    pub fn frame(self, trees: &mut Trees, number: usize) -> Frame {
        match self {
            Self::Sparse => Frame::Write(trees.leaf_writes()),
            Self::Idle => Frame::Write(Vec::new()),
            Self::Reparent => Frame::Reparent(trees.moves(trees.parents.len() / 100)),
            Self::Roots => Frame::Write(trees.root_writes()),
            Self::All | Self::AllFromMemory | Self::AllAfterReparenting | Self::AllAfterChurn => {
                Frame::WriteAll(number)
            }
        }
    }
}

/// The edits of one frame, made up beforehand so that every side gets the same and none pays for the dice.
#[derive(Debug)]
pub enum Frame {
    WriteAll(usize),
    Write(Vec<(usize, Transform)>),
    Reparent(Vec<(usize, usize)>),
}

impl Frame {
    /// Edits, updates, and reads every matrix that changed. Returns the time of all three, and of the update alone.
    pub fn play(&self, trees: &Trees, side: &mut dyn Side) -> [Duration; 2] {
        let start = Instant::now();
        match self {
            Self::WriteAll(number) => side.write_all(trees, *number),
            Self::Write(writes) => side.write(writes),
            Self::Reparent(moves) => side.reparent(moves),
        }
        let edited = Instant::now();
        side.update();
        let update = edited.elapsed();
        black_box(side.read_changed());
        [start.elapsed(), update]
    }
}
