//! Choosing where on a stair a foot lands.
//!
//! The ball of the foot must stand on the highest ground under the foot. Where the heel or the tip would be on a
//! higher step than the ball, the foot is moved along its length, to whichever side of that edge is nearer.

use bunraku_math::glam::Vec3A;

use super::ground::{Probe, Sample};
use super::leg::LegPose;

/// The room left between the foot and a riser, in which it comes down or gets up.
const RISER_MARGIN: f32 = 0.05;
/// How far inside an edge the ball is put.
const EDGE_MARGIN: f32 = 0.015;
/// An edge is found to a sixteenth of the foot's length.
const BISECTIONS: usize = 4;

/// Where a foot is to land.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    /// The horizontal vector there from where the motion would put it.
    pub(super) shift: Vec3A,
    pub(super) floor: f32,
}

impl Foothold {
    /// Returns the foothold for a sole that comes down at `sole`. Of two, the one nearer to the shift `wanted` is
    /// taken.
    pub(super) fn find(probe: &mut Probe<'_>, leg_pose: &LegPose, sole: Vec3A, wanted: Vec3A) -> Option<Self> {
        let [heel, ball, tip] = leg_pose.outline;
        let (room, inset) = (RISER_MARGIN * leg_pose.length, EDGE_MARGIN * leg_pose.length);
        let along = |ahead: f32| sole.with_y(leg_pose.ankle.y) + leg_pose.heading * ahead;
        let standing_on = |ground: Sample, ahead: f32| Self {
            shift: leg_pose.heading * ahead,
            floor: ground.height_at(along(ahead), ground.slope),
        };

        let under_ball = probe.at(along(ball))?;
        for end in [heel - room, tip + room] {
            let is_step = |ground: &Sample, least: f32| under_ball.step_to(ground) > least;
            let Some(step) = probe.at(along(end)).filter(|ground| is_step(ground, probe.min_step())) else { continue };
            let (mut low, mut high) = ((ball, under_ball), (end, step));
            for _ in 0..BISECTIONS {
                let middle = low.0.midpoint(high.0);
                let Some(ground) = probe.at(along(middle)) else { break };
                if is_step(&ground, 0.5 * under_ball.step_to(&step)) {
                    high = (middle, ground);
                } else {
                    low = (middle, ground);
                }
            }
            // What rises little by little is a slope whose normal was not given.
            if low.1.step_to(&high.1) > probe.min_step() {
                let onto = standing_on(step, high.0 - ball + inset.copysign(end - ball));
                let clear = standing_on(under_ball, low.0 - end);
                let is_nearer = onto.shift.distance_squared(wanted) < clear.shift.distance_squared(wanted);
                return Some(if is_nearer { onto } else { clear });
            }
        }
        Some(standing_on(under_ball, 0.0))
    }
}
