//! How the source's model space lies in the target's.

use bunraku_math::glam::{Mat3, Quat, Vec3};

use super::BoneMap;
use super::reference::{Footing, Reference, nearest_axis};

/// A body that faces less than this away from an axis is meant to face along it.
const FACING_DEGREES: f32 = 20.0;

/// Joints this close, as a share of the rig's size, are in the same place.
const SAME_SHAPE: f32 = 1e-3;

/// A rig that is no humanoid is turned only if that cuts its squared error to this share.
const CLEARLY_BETTER: f32 = 0.25;

/// Takes directions and distances of the source to the target.
pub(crate) struct Fit {
    pub(crate) turn: Quat,
    pub(crate) scale: f32,
    /// Whether the two take every matched joint to its partner.
    pub(crate) same_shape: bool,
}

impl Fit {
    pub(crate) fn new(map: &BoneMap, source: &Reference, target: &Reference) -> Self {
        let from = PointCloud::of(map.pairs().map(|(bone, _)| source.position(bone)));
        let to = PointCloud::of(map.pairs().map(|(_, bone)| target.position(bone)));
        let ratios = [to.radius / from.radius, to.center.length() / from.center.length()];
        let scale = ratios.into_iter().find(|ratio| ratio.is_normal()).unwrap_or(1.0);
        if let Some(turn) = from.turn_onto(&to) {
            return Self { turn, scale, same_shape: true };
        }
        let turn = heading(source).zip(heading(target)).map(|(from, to)| to * from.conjugate());
        let turn = turn.unwrap_or_else(|| from.best_quarter_turns(&to));
        Self { turn, scale: hip_height_ratio(source, target).unwrap_or(scale), same_shape: false }
    }

    /// Returns a vector in the source's space as one in the target's.
    pub(super) fn carry(&self, vector: Vec3) -> Vec3 {
        self.turn * vector * self.scale
    }
}

/// Returns the rotation that takes x to the body's left and y to its up.
fn heading(rig: &Reference) -> Option<Quat> {
    let left = rig.left()?;
    let axis = nearest_axis(left).reject_from_normalized(rig.up).normalize();
    let left = if axis.angle_between(left) < FACING_DEGREES.to_radians() { axis } else { left };
    Some(Quat::from_mat3(&Mat3::from_cols(left, rig.up, left.cross(rig.up))).normalize())
}

/// Hip height is that of the hip joints over straight legs. An ankle's height is known only for a rig on the ground.
fn hip_height_ratio(source: &Reference, target: &Reference) -> Option<f32> {
    let grounded = source.footing() == Footing::Ground && target.footing() == Footing::Ground;
    let height = |rig: &Reference| Some(rig.leg_length()? + if grounded { rig.ankle_height() } else { 0.0 });
    Some(height(target)? / height(source)?)
}

/// Joints about their centre, scaled so that the farthest is at 1.
struct PointCloud {
    points: Vec<Vec3>,
    center: Vec3,
    radius: f32,
}

impl PointCloud {
    fn of(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let center = points.clone().sum::<Vec3>() / points.clone().count() as f32;
        let radius = points.clone().map(|point| point.distance(center)).fold(0.0, f32::max);
        Self { points: points.map(|point| (point - center) / radius.max(f32::MIN_POSITIVE)).collect(), center, radius }
    }

    /// Returns the rotation that puts every point on its partner, if there is one.
    fn turn_onto(&self, other: &Self) -> Option<Quat> {
        let farthest = |measure: &dyn Fn(Vec3) -> f32| {
            (0..self.points.len()).max_by(|&a, &b| measure(self.points[a]).total_cmp(&measure(self.points[b])))
        };
        let first = farthest(&Vec3::length)?;
        let second = farthest(&|point| point.cross(self.points[first]).length())?;
        let frame = |points: &[Vec3]| {
            let (x, y) = (points[first].try_normalize()?, points[first].cross(points[second]));
            let y = (y.length() > SAME_SHAPE).then(|| y.normalize())?;
            Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize())
        };
        let exact = frame(&self.points).zip(frame(&other.points)).map(|(from, to)| to * from.conjugate());
        let fits = |turn: &Quat| self.pairs(other).all(|(from, to)| (*turn * from).distance(to) < SAME_SHAPE);
        [self.best_quarter_turns(other)].into_iter().chain(exact).find(fits)
    }

    /// Returns the best of the 24 rotations that take axes to axes, or none unless that is clearly better.
    fn best_quarter_turns(&self, other: &Self) -> Quat {
        let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        let frames = axes.into_iter().flat_map(|x| axes.map(|y| Mat3::from_cols(x, y, x.cross(y))));
        let error = |turn: Mat3| self.pairs(other).map(|(from, to)| (turn * from).distance_squared(to)).sum::<f32>();
        let mut best = (Mat3::IDENTITY, error(Mat3::IDENTITY) * CLEARLY_BETTER - SAME_SHAPE * SAME_SHAPE);
        for turn in frames.filter(|frame| frame.z_axis != Vec3::ZERO) {
            let error = error(turn);
            // Of turns that fit equally, as round a straight chain, the least is taken.
            let trace = |turn: Mat3| turn.diagonal().element_sum();
            if error < best.1 || (error == best.1 && trace(turn) > trace(best.0)) {
                best = (turn, error);
            }
        }
        Quat::from_mat3(&best.0)
    }

    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Vec3, Vec3)> + 'a {
        self.points.iter().copied().zip(other.points.iter().copied())
    }
}
