//! Damped least squares with limits (Levenberg-Marquardt with an active set).
//!
//! Each step is the least turning of all joints that would bring the end to the target if the chain were linear. The
//! damping is in proportion to the distance left, so it takes short steps to a far target and reaches a near one in one
//! or two. A step is kept only if it helps. Lengths are in those of the chain, from its first joint.

use bunraku_math::glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

use super::joint::{Freedom, Joint};

/// An end that is this near has arrived.
pub(super) const TOLERANCE: f32 = 5e-5;
/// The most steps is the greater of this, and so many for each joint.
const STEPS: usize = 48;
const STEPS_PER_JOINT: usize = 4;
/// Smaller steps, in radians, are lost in rounding.
const MIN_STEP: f32 = 1e-5;
const MIN_DAMPING: f32 = 1e-5;
/// The damping for each unit of distance at first, and its factor after a step that helps and after one that does not.
const FIRST_DAMPING: f32 = 0.5;
const DAMPING_AFTER_GAIN: f32 = 0.5;
const DAMPING_AFTER_LOSS: f32 = 6.0;
/// How often a step is solved, each time without the degrees of freedom that the last pushed past a limit.
const ACTIVE_SET_PASSES: usize = 3;

/// A joint, and what follows it up to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) bone: usize,
    pub(super) joint: Joint,
    /// From the next joint's space at rest, or the end's, to this one's after its turn.
    pub(super) from_next: Affine3A,
    /// The angles that the pose came with, those being improved, and those on trial.
    pub(super) posed: Vec4,
    pub(super) angles: Vec4,
    trial: Vec4,
    /// Of the angles last tried: the turn, and the vector to the end in the joint's space at rest.
    rotation: Quat,
    lever: Vec3A,
    columns: [Column; 3],
}

/// A column of the Jacobian.
#[derive(Clone, Copy, Debug, Default)]
struct Column {
    freedom: Freedom,
    /// How a unit of that freedom moves the end.
    moves: Vec3A,
    /// Whether this step uses it.
    is_used: bool,
}

impl Link {
    pub(super) fn new(bone: usize, joint: Joint) -> Self {
        let (zero, from_next, rotation) = (Vec4::ZERO, Affine3A::IDENTITY, Quat::IDENTITY);
        let columns = Default::default();
        Self { bone, joint, from_next, posed: zero, angles: zero, trial: zero, rotation, lever: Vec3A::ZERO, columns }
    }
}

/// Returns where the end is with the angles that `pick` gives. `base` is the first joint's space at rest.
#[inline]
pub(super) fn end_with(links: &mut [Link], base: &Mat3A, pick: impl Fn(&Link) -> Vec4) -> Vec3A {
    let mut end = Vec3A::ZERO;
    for link in links.iter_mut().rev() {
        link.rotation = link.joint.rotation(pick(link));
        end = link.rotation * link.from_next.transform_point3a(end);
        link.lever = end;
    }
    *base * end
}

/// Improves the links' angles, and returns the distance that is left.
pub(super) fn descend(links: &mut [Link], base: &Mat3A, target: Vec3A) -> f32 {
    let mut error = target - end_with(links, base, |link| link.angles);
    let (mut damping_per_distance, mut has_moved) = (FIRST_DAMPING, true);
    for _ in 0..STEPS.max(STEPS_PER_JOINT * links.len()) {
        let distance = error.length();
        if distance <= TOLERANCE {
            break;
        }
        if has_moved {
            update_jacobian(links, base);
        }
        let size = try_step(links, error, (damping_per_distance * distance).max(MIN_DAMPING));
        let left = target - end_with(links, base, |link| link.trial);
        has_moved = left.length() < distance;
        if has_moved {
            for link in links.iter_mut() {
                link.angles = link.trial;
            }
            error = left;
        }
        if size < MIN_STEP {
            break;
        }
        damping_per_distance *= if has_moved { DAMPING_AFTER_GAIN } else { DAMPING_AFTER_LOSS };
    }
    error.length()
}

/// Finds the Jacobian at the angles last tried.
fn update_jacobian(links: &mut [Link], base: &Mat3A) {
    let mut space = *base;
    for link in links {
        let column =
            |freedom: Freedom| Column { freedom, moves: space * freedom.spin.cross(link.lever), is_used: true };
        link.columns = link.joint.freedoms(link.angles).map(column);
        space = space * Mat3A::from_quat(link.rotation) * link.from_next.matrix3;
    }
}

/// Sets the angles on trial by the step `Jᵀ (J Jᵀ + damping I)⁻¹ error`, and returns the largest turn among them.
fn try_step(links: &mut [Link], error: Vec3A, damping: f32) -> f32 {
    let is_free = |freedom: &Freedom, amount: f32| !freedom.is_stopped[usize::from(amount > 0.0)];
    for Column { freedom, moves, is_used } in links.iter_mut().flat_map(|link| &mut link.columns) {
        *is_used = is_free(freedom, moves.dot(error));
    }
    // A freedom that the step would push past its limit is left out, and the others make up for it.
    let mut pull = Vec3A::ZERO;
    for _ in 0..ACTIVE_SET_PASSES {
        let mut damped_jjt = Mat3A::IDENTITY * damping;
        for &Column { moves, .. } in links.iter().flat_map(|link| &link.columns).filter(|column| column.is_used) {
            damped_jjt += Mat3A::from_cols(moves * moves.x, moves * moves.y, moves * moves.z);
        }
        // A flat chain makes this nearly singular.
        pull = (damped_jjt.as_dmat3().inverse() * error.as_dvec3()).as_vec3a();
        let mut is_settled = true;
        for Column { freedom, moves, is_used } in links.iter_mut().flat_map(|link| &mut link.columns) {
            if *is_used && !is_free(freedom, moves.dot(pull)) {
                (*is_used, is_settled) = (false, false);
            }
        }
        if is_settled {
            break;
        }
    }

    let mut largest = 0f32;
    for link in links {
        let mut angles = link.angles;
        for Column { freedom, moves, .. } in link.columns.iter().filter(|column| column.is_used) {
            angles += freedom.change * moves.dot(pull);
            largest = largest.max(moves.dot(pull).abs());
        }
        link.trial = link.joint.limit(angles);
    }
    largest
}
