//! Finding the mirror plane from where the paired bones lie.

use bunraku_math::glam::{DAffine3, DVec3};

use super::frames::Frame;
use crate::Skeleton;

/// Pairs that miss each other's reflections by less than this share of their width are symmetric but for rounding.
const EXACT: f64 = 1e-4;
/// Pairs that miss by more than this are not in a symmetric pose at all.
pub(super) const MAX_ASYMMETRY: f64 = 0.1;
/// A slanted plane has to fit this many times better than the best along an axis.
const CLEARLY_BETTER: f64 = 4.0;
/// Within this of an axis, a slant is taken for an uneven rig, unless it fits exactly.
const SNAP_DEGREES: f64 = 10.0;
/// How many of the bones above the pairs lend their axes.
const MAX_ANCESTORS: usize = 32;
const POWER_ITERATIONS: usize = 16;
/// A pair's vote counts this much beside that of the pair above it.
const VOTE_FALLOFF: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    /// The distance from the origin along the normal.
    pub(super) offset: f64,
}

/// The positions of each left bone and its partner.
pub(super) struct Points(Vec<(DVec3, DVec3)>);

impl Points {
    pub(super) fn of(pairs: &[(usize, usize)], frames: &[Frame]) -> Self {
        let points = pairs.iter().map(|&(left, right)| (frames[left].position, frames[right].position));
        Self(points.filter(|(left, right)| left.is_finite() && right.is_finite()).collect())
    }

    /// Returns the plane with this normal that lies midway between the pairs.
    pub(super) fn plane(&self, normal: DVec3) -> Plane {
        let sum: DVec3 = self.0.iter().map(|(left, right)| left.midpoint(*right)).sum();
        Plane { normal, offset: sum.dot(normal) / self.0.len().max(1) as f64 }
    }

    /// Returns how far the pairs are from being each other's reflections, as a share of their width.
    pub(super) fn misfit(&self, normal: DVec3) -> f64 {
        let plane = self.plane(normal);
        let miss: f64 = self.0.iter().map(|&(left, right)| plane.reflect(left).distance_squared(right)).sum();
        let width: f64 = self.0.iter().map(|&(left, right)| left.distance_squared(right)).sum();
        if width > 0.0 { (miss / width).sqrt() } else { 0.0 }
    }

    /// Returns the distance between partners (root mean square).
    pub(super) fn width(&self) -> f64 {
        (self.0.iter().map(|&(left, right)| left.distance_squared(right)).sum::<f64>() / self.0.len().max(1) as f64)
            .sqrt()
    }

    /// Returns the direction in which the pairs lie apart, by power iteration from the widest.
    fn principal_direction(&self) -> Option<DVec3> {
        let spans = self.0.iter().map(|&(left, right)| left - right);
        let widest = spans.clone().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        (0..POWER_ITERATIONS).try_fold(widest, |guess, _| {
            spans.clone().map(|span| span * span.dot(guess)).sum::<DVec3>().try_normalize()
        })
    }
}

impl Plane {
    pub(super) fn reflection(self) -> DAffine3 {
        let [x, y, z] = DVec3::AXES.map(|axis| axis.reflect(self.normal));
        DAffine3::from_cols(x, y, z, self.reflect(DVec3::ZERO))
    }

    pub(super) fn reflect(self, point: DVec3) -> DVec3 {
        point - self.normal * (2.0 * (point.dot(self.normal) - self.offset))
    }
}

/// Real rigs are a little uneven, and a plane fitted freely would lean, and send a mirrored walk off at an angle. So
/// the model's axes are tried first, then those of the bones above the pairs, and a free fit last.
pub(super) fn find_normal(skeleton: &Skeleton, pairs: &[(usize, usize)], frames: &[Frame]) -> DVec3 {
    let points = Points::of(pairs, frames);
    let (Some(free), Some(&(left, _))) = (points.principal_direction(), pairs.first()) else { return DVec3::X };
    let above = skeleton.ancestors(left).take(MAX_ANCESTORS);
    let inner_axes: Vec<DVec3> = above.flat_map(|bone| DVec3::AXES.map(|axis| frames[bone].rotation * axis)).collect();
    let best = |axes: &[DVec3]| {
        let fits = axes.iter().map(|&axis| (points.misfit(axis), axis));
        fits.min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut chosen = best(&DVec3::AXES).unwrap_or((f64::INFINITY, DVec3::X));
    // Any one pair has a plane that fits it exactly, so a free fit needs two.
    for (axes, min_pairs) in [(&inner_axes[..], 1), (&[free][..], 2)] {
        let Some((misfit, normal)) = best(axes) else { continue };
        let exact = misfit < EXACT && points.0.len() >= min_pairs;
        let far = normal.dot(chosen.1).abs() < SNAP_DEGREES.to_radians().cos();
        if chosen.0 > EXACT && CLEARLY_BETTER * misfit < chosen.0 && (exact || far) {
            chosen = (misfit, normal);
        }
    }
    let normal = if chosen.0 > MAX_ASYMMETRY { axis_by_vote(skeleton, pairs, frames) } else { chosen.1 };
    normal * normal[normal.abs().max_position()].signum()
}

/// For a rig that rests in mid-stride, where no plane fits. Its hands and feet may be anywhere, but its hips and
/// shoulders still lie side by side, so each step down a limb counts for less.
fn axis_by_vote(skeleton: &Skeleton, pairs: &[(usize, usize)], frames: &[Frame]) -> DVec3 {
    let mut directions = vec![None; frames.len()];
    for &(left, right) in pairs {
        directions[left] = (frames[left].position - frames[right].position).try_normalize();
    }
    let (mut weights, mut votes) = (vec![1.0; frames.len()], DVec3::ZERO);
    for bone in skeleton.parents_first() {
        weights[bone] = skeleton.bones()[bone].parent.map_or(1.0, |parent| weights[parent]);
        if let Some(direction) = directions[bone] {
            votes += direction * direction * weights[bone];
            weights[bone] *= VOTE_FALLOFF;
        }
    }
    DVec3::AXES[votes.max_position()]
}
