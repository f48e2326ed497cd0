//! Finds the size that tolerances are shares of.
//!
//! A file holds more than its figure: cameras, lights, and a root that stays behind when the figure walks off. In each
//! pose the figure is grown from the middle of the bones that move, up to the first wide gap.

use bunraku_math::glam::{Mat4, Vec3A};

use crate::Motion;

/// A bone that is this many times as far from the middle as all nearer ones is no part of the figure.
const GAP: f32 = 2.5;
/// A size counts as at least this share of the distance from the origin, where f32 runs out of digits.
const SIZE_FLOOR: f32 = 0.01;
/// A rest pose that is smaller than this share of the moving figure is collapsed, or in other units.
const COLLAPSED: f32 = 0.25;
/// Finding the figure costs more than posing it, so it is done in one pose of so many.
const POSES_A_SEARCH: usize = 4;
/// Bones that are closer than this share of their distance from the origin differ only by rounding.
const ROUNDING: f32 = 16.0 * f32::EPSILON;
/// Keeps squared tolerances normal numbers.
pub(super) const TINY: f32 = 1e-12;

pub(super) struct Figure {
    /// By bone: whether it, or one above it, has keys.
    moves: Vec<bool>,
    /// The bones of the trees in which something has keys.
    candidates: Vec<usize>,
    at_rest: f32,
    in_motion: f32,
    /// By bone: its least distance from the figure's middle, or zero if it is ever part of the figure.
    apart: Vec<f32>,
    /// By bone: its greatest distance from the origin.
    reaches: Vec<f32>,
    poses: usize,
}

impl Figure {
    pub(super) fn new(motion: &Motion, rest: &[Mat4]) -> Self {
        let (skeleton, count) = (motion.skeleton(), rest.len());
        let (mut moves, mut roots, mut tree_moves) = (vec![false; count], vec![0; count], vec![false; count]);
        for bone in skeleton.parents_first() {
            let parent = skeleton.bones()[bone].parent;
            let has_keys = motion.bone(bone).is_some_and(|chains| chains.timings().any(|(times, _)| times.len() > 1));
            moves[bone] = has_keys || parent.is_some_and(|parent| moves[parent]);
            roots[bone] = parent.map_or(bone, |parent| roots[parent]);
            tree_moves[roots[bone]] |= has_keys;
        }
        if !moves.contains(&true) {
            moves.fill(true);
            tree_moves.fill(true);
        }
        let candidates = (0..count).filter(|&bone| tree_moves[roots[bone]]).collect();
        let (apart, reaches) = (vec![f32::INFINITY; count], vec![0.0; count]);
        let mut figure = Self { moves, candidates, at_rest: 0.0, in_motion: 0.0, apart, reaches, poses: 0 };
        figure.at_rest = figure.find(rest).extent;
        figure
    }

    /// Takes one pose of the motion into account.
    pub(super) fn add(&mut self, matrices: &[Mat4]) {
        for (reach, position) in self.reaches.iter_mut().zip(matrices.iter().map(position)) {
            *reach = reach.max(position.abs().max_element());
        }
        if self.poses.is_multiple_of(POSES_A_SEARCH) {
            self.add_extent(matrices);
        }
        self.poses += 1;
    }

    fn add_extent(&mut self, matrices: &[Mat4]) {
        let Found { middle, radius, extent } = self.find(matrices);
        self.in_motion = self.in_motion.max(extent);
        for (bone, position) in matrices.iter().map(position).enumerate() {
            let apart = if position.distance(middle) <= radius { 0.0 } else { (position - middle).abs().max_element() };
            self.apart[bone] = self.apart[bone].min(apart);
        }
    }

    /// Returns the longest side of the figure's box: at rest, unless the motion never has it so large.
    pub(super) fn size(&self) -> f32 {
        let size =
            if self.at_rest >= COLLAPSED * self.in_motion { self.at_rest.min(self.in_motion) } else { self.in_motion };
        let inside = self.candidates.iter().filter(|&&bone| self.apart[bone] == 0.0);
        inside.fold(size.max(TINY), |size, &bone| size.max(SIZE_FLOOR * self.reaches[bone]))
    }

    /// Returns the size for each bone. One that is no part of the figure has its distance from it.
    pub(super) fn sizes(&self) -> impl Iterator<Item = f32> + '_ {
        let size = self.size();
        self.apart.iter().zip(&self.reaches).map(move |(&apart, reach)| size.max(apart).max(SIZE_FLOOR * reach))
    }

    fn find(&self, matrices: &[Mat4]) -> Found {
        let moving = || self.candidates.iter().filter(|&&bone| self.moves[bone]).map(|&bone| position(&matrices[bone]));
        let middle = Vec3A::from_array([0, 1, 2].map(|axis| median(moving().map(|position| position[axis]))));
        let mut radius = median(moving().map(|position| position.distance(middle)));

        let positions = self.candidates.iter().map(|&bone| position(&matrices[bone]));
        let mut distances: Vec<f32> = positions.clone().map(|position| position.distance(middle)).collect();
        distances.sort_unstable_by(f32::total_cmp);
        // Bones that lie on each other give no length to judge a gap by.
        let rounding = ROUNDING * middle.length();
        for distance in distances {
            if radius > rounding && distance > GAP * radius {
                break;
            }
            radius = radius.max(distance);
        }
        let inside = positions.filter(|position| position.distance(middle) <= radius);
        let extent = inside.clone().fold(middle, Vec3A::max) - inside.fold(middle, Vec3A::min);
        Found { middle, radius, extent: extent.max_element() }
    }
}

/// The figure in one pose.
struct Found {
    middle: Vec3A,
    radius: f32,
    extent: f32,
}

fn position(matrix: &Mat4) -> Vec3A {
    Vec3A::from_vec4(matrix.w_axis)
}

/// Of an even number, the lower.
fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by(last / 2, f32::total_cmp).1
}
