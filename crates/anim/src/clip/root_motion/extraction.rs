//! Tells a clip's travel from its sway.
//!
//! Ground movement, height and heading are each judged by their net change over the clip. That is travel if it is
//! large, or larger than the sway about an even change. Lengths are in parts of the bone's height over the floor.

use bunraku_math::glam::{DMat3, DVec2, DVec3, Quat, Vec3};

use super::heading::{Heading, turn_between};
use super::{Axis, RootOptions, RootPath, Travel};
use crate::humanoid::descendants;
use crate::pose::{Space, position};
use crate::{Clip, LoopMode, Pose};

/// A stance may shift by this much between the start of a clip and its end.
const MAX_NET_SHIFT: f64 = 0.1;
/// Hips get no farther than this from their line without a step being taken.
const MAX_SWAY: f64 = 0.5;
/// The hips of a cartoon run rise and fall by 0.3; more is a jump. In a clip that plays once, far less is.
const MAX_BOB: f64 = 0.4;
const MAX_BOB_ONCE: f64 = 0.1;
/// Hips that stand are about 10° off those that walk, so starting to walk is no turn.
const MAX_NET_TURN: f64 = 15.0_f64.to_radians();
/// A clip whose limbs end farther than this from how they began, in radians, is no cycle.
const MAX_SEAM_ANGLE: f32 = 0.1;
/// In such a clip a net turn under [`MAX_NET_TURN`] may be a change of stance. It counts only if it is this many times
/// the swing.
const CLEAR_OF_SWING: f64 = 3.0;
/// A net turn or shift under this is the rounding of a clip's numbers.
const NOISE: f64 = 1e-3;
/// A bone that is lower than this, in parts of the reach of the bones below it, is a root made to carry travel.
const ON_THE_FLOOR: f64 = 0.1;
/// Between frames that are turned farther apart than this, in radians, the bone is looked at again.
const MAX_TURN_BETWEEN: f32 = 0.1;

/// The bone's trajectory through a clip, in model space.
pub(super) struct Trajectory {
    pub(super) times: Vec<f32>,
    pub(super) positions: Vec<Vec3>,
    pub(super) rotations: Vec<Quat>,
    /// The space of its parent, if that stays still.
    pub(super) still_parent: Option<Space>,
}

impl Trajectory {
    pub(super) fn of(clip: &Clip, bone: usize) -> Self {
        let (parent, position, rotation) = sample_in_model(clip, bone, 0.0);
        let mut trajectory =
            Self { times: vec![0.0], positions: vec![position], rotations: vec![rotation], still_parent: Some(parent) };
        for pair in clip.0.frames.times().windows(2) {
            let (_, _, next_rotation) = sample_in_model(clip, bone, pair[1]);
            let turn = trajectory.rotations[trajectory.rotations.len() - 1].angle_between(next_rotation);
            let parts = (turn / MAX_TURN_BETWEEN).ceil().max(1.0);
            for left in (0..parts as u32).rev() {
                let time = pair[1] - (pair[1] - pair[0]) * left as f32 / parts;
                if time > trajectory.times[trajectory.times.len() - 1] {
                    let (parent, position, rotation) = sample_in_model(clip, bone, time);
                    trajectory.still_parent = trajectory.still_parent.filter(|still| still.matrix == parent.matrix);
                    trajectory.times.push(time);
                    trajectory.positions.push(position);
                    trajectory.rotations.push(rotation);
                }
            }
        }
        trajectory
    }

    /// Returns the net change of a value that starts at zero, and its greatest distance from an even change.
    fn net_and_sway(&self, values: impl DoubleEndedIterator<Item = DVec3> + Clone) -> (f64, f64) {
        let net = values.clone().next_back().unwrap_or_default();
        let length = f64::from(self.times[self.times.len() - 1].max(f32::MIN_POSITIVE));
        let sways = values.zip(&self.times).map(|(value, &time)| value.distance(net * (f64::from(time) / length)));
        (net.length(), sways.fold(0.0, f64::max))
    }
}

/// Returns the space of the bone's parent, and the bone's position and rotation.
pub(super) fn sample_in_model(clip: &Clip, bone: usize, time: f32) -> (Space, Vec3, Quat) {
    let local = |bone| clip.sample_local(time, bone).unwrap_or_default();
    let parent = Space::above(clip.skeleton(), bone, local);
    let (position, rotation) = parent.in_model(&local(bone));
    (parent, position, rotation)
}

/// What is taken out of a clip, as a function of where its bone is. It is in ground space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extraction {
    /// Where the bone is held, and what the character turns about.
    pub(super) pivot: DVec3,
    /// The shift that is taken out is `follow * position + offset`.
    pub(super) follow: DMat3,
    pub(super) offset: DVec3,
    pub(super) heading: Heading,
}

impl Extraction {
    pub(super) fn new(clip: &Clip, trajectory: &Trajectory, options: RootOptions) -> Self {
        let (bone, up) = (options.bone as usize, options.up);
        let rest = Pose::new(clip.skeleton());
        let (rest_position, rest_rotation) = Space::in_pose(&rest, bone).in_model(&rest.rows.local(bone));
        let start = up.to_ground(trajectory.positions[0]);
        let moves: Vec<DVec3> = trajectory.positions.iter().map(|&position| up.to_ground(position) - start).collect();
        let height = height_over_floor(&rest, bone, start.y, up);

        let found = Heading::find(&trajectory.times, &trajectory.rotations, up);
        let angles = found.unwrapped(&trajectory.times, &trajectory.rotations, up);
        let (net_turn, swing) = trajectory.net_and_sway(angles.iter().map(|&angle| DVec3::Y * angle));
        let min_turn = if is_cycle(clip, bone) { swing } else { CLEAR_OF_SWING * swing };
        let (path, turns) = match (options.path, height) {
            (RootPath::Auto, Some(height)) if net_turn <= MAX_NET_TURN.min(min_turn.max(NOISE)) => {
                (unturning_path(trajectory, &moves, height), false)
            }
            (RootPath::Auto | RootPath::Turning, _) => (RootPath::Turning, net_turn.max(swing) > 0.0),
            (path, _) => (path, false),
        };

        let mut heading = if turns && options.yaw { found } else { Heading::Fixed(0.0) };
        if options.refaces {
            // The hips of a walk swing about the way that it faces.
            let mean = if turns { 0.0 } else { angles.iter().sum::<f64>() / angles.len() as f64 };
            heading = heading.plus(turn_between(rest_rotation, trajectory.rotations[0], up) + mean);
        }

        let along = moves[moves.len() - 1].with_y(0.0).normalize_or_zero();
        let mut follow = match path {
            RootPath::InPlace => DMat3::ZERO,
            RootPath::Straight => DMat3::from_cols(along * along.x, DVec3::ZERO, along * along.z),
            _ => DMat3::IDENTITY,
        };
        follow.y_axis.y = f64::from(height.is_none_or(|height| rises(clip, trajectory, &moves, height)));

        let axes = options.axes.map_or(DVec3::new(1.0, 0.0, 1.0), |axes| up.to_ground(axes.map(f32::from).into()));
        let (follow, pivot) = (DMat3::from_diagonal(axes) * follow, up.to_ground(rest_position).with_y(start.y));
        Self { pivot, follow, offset: axes * (start - pivot) - follow * start, heading }
    }

    #[inline]
    pub(super) fn shift(&self, position: DVec3) -> DVec3 {
        self.follow * position + self.offset
    }

    /// Returns a shift together with a turn about the pivot.
    #[inline]
    pub(super) fn travel(&self, shift: DVec3, heading: f64) -> Travel {
        let turn = Travel { half_turn: DVec2::from_angle(heading / 2.0), ..Travel::NONE };
        Travel { translation: shift + (self.pivot - turn.turn(self.pivot)), ..turn }
    }
}

fn is_cycle(clip: &Clip, bone: usize) -> bool {
    let rotation = |time: f32, below: usize| clip.sample_local(time, below).unwrap_or_default().rotation;
    let mut limbs = descendants(clip.skeleton(), bone);
    limbs.all(|below| rotation(0.0, below).angle_between(rotation(clip.length(), below)) <= MAX_SEAM_ANGLE)
}

/// Returns `None` for a bone that lies on the floor. The rest pose of a capture often hangs from hips at the origin.
fn height_over_floor(rest: &Pose, bone: usize, start: f64, up: Axis) -> Option<f64> {
    let matrices = rest.to_model_matrices();
    let at = |bone: usize| up.to_ground(position(&matrices[bone]));
    let (mut height, mut reach) = (start.abs().max(at(bone).y.abs()), 0.0_f64);
    for below in descendants(rest.skeleton(), bone) {
        height = height.max(at(bone).y - at(below).y);
        reach = reach.max(at(bone).distance(at(below)));
    }
    (height > ON_THE_FLOOR * reach).then_some(height)
}

/// A clip that goes far out and back, or round a corner, is followed wholly although it does not turn.
fn unturning_path(trajectory: &Trajectory, moves: &[DVec3], height: f64) -> RootPath {
    let level = moves.iter().map(|offset| offset.with_y(0.0));
    let (net, sway) = trajectory.net_and_sway(level.clone());
    let travels = net > (MAX_NET_SHIFT * height).min(sway.max(NOISE * height));
    let along = if travels { moves[moves.len() - 1].with_y(0.0) / net } else { DVec3::ZERO };
    let stays_near = level.clone().all(|offset| offset.distance(along * offset.dot(along)) <= MAX_SWAY * height);
    match (stays_near, travels) {
        (true, true) => RootPath::Straight,
        (true, false) => RootPath::InPlace,
        (false, _) => RootPath::Turning,
    }
}

/// Returns whether the change in height is travel, as in a climb or a jump, and not the bob of a walk.
fn rises(clip: &Clip, trajectory: &Trajectory, moves: &[DVec3], height: f64) -> bool {
    let (net, bob) = trajectory.net_and_sway(moves.iter().map(|offset| DVec3::Y * offset.y));
    let max_bob = if clip.loop_mode() == LoopMode::Once { MAX_BOB_ONCE } else { MAX_BOB };
    net > (MAX_NET_SHIFT * height).min(bob.max(NOISE * height)) || bob > max_bob * height
}
