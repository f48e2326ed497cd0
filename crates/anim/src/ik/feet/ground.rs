//! Asking for the ground, and telling a slope from a step.

use bunraku_math::glam::{Vec3, Vec3A, Vec4};

use super::horizontal;

/// Under the hip, ground farther than this from the character's own height is a wall or a drop.
pub(super) const MAX_RISE: f32 = 0.5;
/// From this far out the limit widens as a slope of 45° does, since a stride spans several stairs.
const UNDER_HIP: f32 = 0.3;
/// A difference in height that the slope does not explain is an edge from this size on.
pub(super) const MIN_STEP: f32 = 0.05;

/// The ground over or under a point, in world space, where y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The y of its surface.
    pub height: f32,
    /// The direction in which it faces, of any length.
    pub normal: Vec3,
}

impl Ground {
    /// Returns ground of this height and slope.
    pub fn new(height: f32, normal: Vec3) -> Self {
        Self { height, normal }
    }

    #[inline]
    pub(super) fn packed(self) -> Vec4 {
        self.normal.extend(self.height)
    }
}

/// The caller's closure, in whole vectors: it gives the normal and the height, or NaN for no ground.
pub(super) type Query<'a> = dyn FnMut(Vec3A) -> Vec4 + 'a;

/// The ground at one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) point: Vec3A,
    /// The gradient: horizontal, uphill, and as long as the rise over a unit of distance. At most 1, which is 45°.
    pub(super) slope: Vec3A,
}

impl Sample {
    /// Returns the height that the ground would have at another point, if it went on at this slope.
    #[inline(always)]
    pub(super) fn height_at(&self, point: Vec3A, slope: Vec3A) -> f32 {
        self.point.y + slope.dot(point - self.point)
    }

    /// Returns how much higher the other is than the slopes of the two explain.
    #[inline(always)]
    pub(super) fn step_to(&self, other: &Self) -> f32 {
        other.point.y - self.height_at(other.point, (self.slope + other.slope) * 0.5)
    }
}

/// The ground as one leg sees it.
pub(super) struct Probe<'a> {
    pub(super) ground: &'a mut Query<'a>,
    pub(super) hip: Vec3A,
    /// The character's own height, and the length of the leg.
    pub(super) height: f32,
    pub(super) length: f32,
}

impl Probe<'_> {
    pub(super) fn min_step(&self) -> f32 {
        MIN_STEP * self.length
    }

    /// Returns `None` where there is no ground that the foot could stand on.
    #[inline(always)]
    pub(super) fn at(&mut self, point: Vec3A) -> Option<Sample> {
        let ground = (self.ground)(point);
        self.sample(point, ground)
    }

    #[inline(always)]
    fn sample(&self, point: Vec3A, ground: Vec4) -> Option<Sample> {
        let (normal, height) = (Vec3A::from_vec4(ground), ground.w);
        let excess = (height - self.height).abs() - MAX_RISE * self.length;
        let is_near = excess <= 0.0 || excess <= horizontal(point - self.hip).length() - UNDER_HIP * self.length;
        if !(is_near && ground.is_finite()) {
            return None;
        }
        let downhill = horizontal(normal);
        let is_gentle = normal.y > 0.0 && downhill.length_squared() <= normal.y * normal.y;
        let slope = if is_gentle { downhill / -normal.y } else { -downhill.normalize_or_zero() };
        Some(Sample { point: point.with_y(height), slope })
    }
}

/// The ground under a foot.
pub(super) struct Support {
    /// At the ankle, the height of a plane of this slope that rests on the highest point.
    pub(super) height: f32,
    pub(super) slope: Vec3A,
    /// Which end of the foot is over that point, and the ground there.
    pub(super) end: usize,
    pub(super) ground: Sample,
    pub(super) has_edge: bool,
}

impl Support {
    #[inline(always)]
    pub(super) fn find(probe: &mut Probe<'_>, ends: [Vec3A; 2], ankle: Vec3A) -> Option<Self> {
        let grounds = [(probe.ground)(ends[0]), (probe.ground)(ends[1])];
        let (heel, tip) = (probe.sample(ends[0], grounds[0]), probe.sample(ends[1], grounds[1]));
        let (heel, tip) = (heel.or(tip)?, tip.or(heel)?);
        let (slope, step) = ((heel.slope + tip.slope) * 0.5, heel.step_to(&tip));
        let (end, ground) = if step > 0.0 { (1, tip) } else { (0, heel) };
        Some(Self {
            height: ground.height_at(ankle, slope),
            slope,
            end,
            ground,
            has_edge: step.abs() > probe.min_step(),
        })
    }
}
