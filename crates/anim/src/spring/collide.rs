//! Keeping a tail out of colliders without changing its bone's length.
//!
//! Seen from the joint, the directions that put the tail inside a sphere form a cone, so the bone is turned to that
//! cone's rim. A capsule is taken as its sphere that is nearest to the tail.

use bunraku_math::glam::{Affine3A, Vec3A};

/// Axes whose angle has a smaller squared sine than this are parallel.
const PARALLEL: f32 = 1e-6;
/// Leaving one collider may enter another, or another part of the same capsule.
const MAX_PASSES: usize = 8;
/// A tail is put outside by this part of the radius or of its bone, whichever is less, so that rounding does not find
/// it inside again.
const SKIN_WIDTH: f32 = 1e-4;
/// More than the rounding of a squared distance.
const ROUNDING: f32 = 1e-6;

/// A collider, placed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Capsule {
    pub(super) start: Vec3A,
    pub(super) span: Vec3A,
    pub(super) radius: f32,
}

impl Capsule {
    #[inline]
    pub(super) fn carried(&self, by: &Affine3A) -> Self {
        Self { start: by.transform_point3a(self.start), span: by.matrix3 * self.span, ..*self }
    }

    #[inline]
    pub(super) fn lerp(&self, other: &Self, fraction: f32) -> Self {
        // In this form one that stands still does so to the bit, however far away its centre is.
        let between = |from: Vec3A, to: Vec3A| from + (to - from) * fraction;
        Self { start: between(self.start, other.start), span: between(self.span, other.span), ..*other }
    }

    /// Returns the point of the middle line that is nearest to a point.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3A) -> Vec3A {
        let along = (point - self.start).dot(self.span) / self.span.length_squared().max(f32::MIN_POSITIVE);
        self.start + self.span * along.clamp(0.0, 1.0)
    }
}

/// The directions that are nearer to `axis` than this cosine.
#[derive(Clone, Copy)]
struct Cone {
    axis: Vec3A,
    cosine: f32,
}

impl Cone {
    /// Returns the nearest direction on the rim.
    fn rim(&self, direction: Vec3A) -> Vec3A {
        let out = self.axis.cross(direction).cross(self.axis).try_normalize();
        let sine = (1.0 - self.cosine * self.cosine).sqrt();
        self.axis * self.cosine + out.unwrap_or_else(|| self.axis.any_orthonormal_vector()) * sine
    }

    /// Returns the nearest direction on both rims, if they cross.
    fn crease(&self, other: &Self, direction: Vec3A) -> Option<Vec3A> {
        let (normal, between) = (self.axis.cross(other.axis), self.axis.dot(other.axis));
        let square = normal.length_squared();
        let [own, others] = [self.cosine - between * other.cosine, other.cosine - between * self.cosine];
        let middle = (self.axis * own + other.axis * others) / square;
        let height = ((1.0 - middle.length_squared()) / square).sqrt();
        (square > PARALLEL && height.is_finite()).then(|| middle + normal * height.copysign(normal.dot(direction)))
    }
}

/// Returns the direction near the given one in which a bone's tail, a ball of `radius`, touches no capsule.
#[inline]
pub(super) fn push_out(capsules: &[Capsule], joint: Vec3A, mut direction: Vec3A, length: f32, radius: f32) -> Vec3A {
    let mut last: Option<(usize, Cone)> = None;
    for _ in 0..MAX_PASSES {
        let mut is_clear = true;
        for (index, capsule) in capsules.iter().enumerate() {
            let (tail, reach) = (joint + direction * length, capsule.radius + radius);
            let center = capsule.nearest(tail);
            if tail.distance_squared(center) >= reach * reach * (1.0 + ROUNDING) {
                continue;
            }
            // In f64, because VRM files make a wall or a floor of a sphere that is kilometres wide.
            let gap = center.as_dvec3().distance_squared(joint.as_dvec3())
                - (f64::from(capsule.radius) + f64::from(radius)).powi(2);
            let distance = center.distance(joint);
            let (axis, cosine) =
                ((center - joint) / distance, (length * length + gap as f32) / (2.0 * length * distance));
            if !(axis.is_finite() && direction.dot(axis) > cosine) {
                continue;
            }
            let skin = SKIN_WIDTH * reach.min(length) * reach / (length * distance);
            let cone = Cone { axis, cosine: (cosine - skin).clamp(-1.0, 1.0) };

            let rim = cone.rim(direction);
            // Between two colliders, going from rim to rim would only creep towards the crease.
            let wedged = last.filter(|(before, last)| *before != index && rim.dot(last.axis) > last.cosine);
            direction = wedged.and_then(|(_, last)| cone.crease(&last, direction)).unwrap_or(rim).normalize();
            (last, is_clear) = (Some((index, cone)), false);
        }
        if is_clear {
            break;
        }
    }
    direction
}
