//! Which part of a body a point lies in, with a capsule round the trunk and round each bone of a limb.

use bunraku_math::glam::Vec3;

use super::body::Body;
use super::rig::Rig;

/// The radius of the capsules, in lengths of the trunk from the hips to the head.
const RADIUS: f32 = 0.4;
/// A hand's or a foot's capsule is as long as this share of the bone before it.
const END_LENGTH: f32 = 0.5;

impl Rig<'_> {
    /// Returns the part that a bone's joint lies in. All that is above the neck's base is of the head.
    pub(super) fn part_containing(&self, body: &Body, bone: usize) -> Option<usize> {
        let (point, hips, head) = (self.joint(bone), body.hips?, body.head.or(body.chest)?);
        let trunk = self.joint(head) - self.joint(hips);
        let is_below = |&part: &usize| (point - self.joint(part)).dot(trunk) >= 0.0;
        let in_trunk = match body.neck.first().is_some_and(is_below) {
            true => head,
            false => body.spine.iter().copied().chain(body.chest).chain([head]).rfind(is_below).unwrap_or(hips),
        };
        let mut segments = vec![(in_trunk, [self.joint(hips), self.joint(head) + RADIUS * trunk])];
        for limb in body.arms.iter().map(|arm| &arm[..]).chain(body.legs.iter().map(|leg| &leg[..3])) {
            let [Some(upper), Some(lower), Some(end)] = *limb else { continue };
            let [first, second, third] = [upper, lower, end].map(|part| self.joint(part));
            segments.extend([
                (end, [third, third + END_LENGTH * (third - second)]),
                (lower, [second, third]),
                (upper, [first, second]),
            ]);
        }
        let distances = segments.into_iter().map(|(part, ends)| (part, distance_to_segment(point, ends)));
        let (part, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < RADIUS * trunk.length()).then_some(part)
    }
}

fn distance_to_segment(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
