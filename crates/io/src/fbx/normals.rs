//! Maya stores a skinned mesh's points in the bind pose, but may store its normals as the scene poses them.

use bunraku_anim::glam::{Mat3, Vec3};

use crate::exchange::surface::{Corner, Surface, Triangle};

/// Takes the normals back to the bind pose if they plainly fit the faces better there, and returns whether it did.
///
/// `poses` says what each joint does to the mesh's own space in the stored pose.
pub(super) fn unpose(surface: &mut Surface, poses: &[Mat3]) -> bool {
    // In the mean cosine between a corner's normal and its face's.
    const PLAINLY_BETTER: f64 = 0.01;
    let mut blends = vec![None; surface.points.len()];
    for &(point, influence) in &surface.weights {
        if let Some(blend) = blends.get_mut(point as usize) {
            *blend.get_or_insert(Mat3::ZERO) += poses[influence.joint as usize] * influence.weight;
        }
    }
    // Normals are posed by the inverse transpose.
    let unposed = |corner: &Corner| {
        blends[corner.point as usize].map_or(corner.normal, |blend| blend.transpose() * corner.normal)
    };
    let gain = |Triangle { corners, .. }: &Triangle| {
        let [first, second, third] = corners.map(|corner| surface.points[corner.point as usize]);
        let face = (second - first).cross(third - first).normalize_or_zero();
        let change =
            corners.iter().map(|corner| unposed(corner).normalize_or_zero() - corner.normal.normalize_or_zero());
        f64::from(change.sum::<Vec3>().dot(face)) / 3.0
    };
    let is_better = surface.triangles.iter().map(gain).sum::<f64>() > PLAINLY_BETTER * surface.triangles.len() as f64;
    if is_better {
        let corners = surface.triangles.iter_mut().flat_map(|triangle| &mut triangle.corners);
        for corner in corners {
            corner.normal = unposed(corner);
        }
    }
    is_better
}
