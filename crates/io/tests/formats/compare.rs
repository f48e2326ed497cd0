//! Holds a model that was written and read again against its source.

use bunraku_io::anim::glam::{Mat4, Vec3};
use bunraku_io::anim::{Model, Motion, Pose, Skeleton, Vertices};

pub(crate) fn matrices(motion: &Motion, time: f32) -> Vec<Mat4> {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose.to_model_matrices().to_vec()
}

/// Returns both ends of a motion, and times between them that follow no frame rate.
pub(crate) fn times(motion: &Motion) -> Vec<f32> {
    (0..60).map(|step| (step as f32 * 0.618_034).fract()).chain([1.0]).map(|part| part * motion.length()).collect()
}

/// Returns each bone's index in a copy whose file nests the bones. Names may have changed, and bones may have been
/// added: one above several roots, and one at the end of each chain.
pub(crate) fn partners(source: &Skeleton, copy: &Skeleton) -> Vec<usize> {
    let roots = |skeleton: &Skeleton| -> Vec<usize> {
        (0..skeleton.bones().len()).filter(|&bone| skeleton.bones()[bone].parent.is_none()).collect()
    };
    let tops = if roots(copy).len() < roots(source).len() { copy.children(0).collect() } else { roots(copy) };
    let mut partners = vec![usize::MAX; source.bones().len()];
    roots(source).into_iter().zip(tops).for_each(|(root, top)| partners[root] = top);
    for bone in source.parents_first() {
        source.children(bone).zip(copy.children(partners[bone])).for_each(|(child, other)| partners[child] = other);
    }
    partners
}

/// The worst errors: of a joint's place against the extent of all, and of an axis against its length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Errors {
    pub(crate) place: f32,
    pub(crate) axis: f32,
}

pub(crate) fn errors(source: &Motion, copy: &Motion, times: &[f32]) -> Errors {
    let partners = partners(source.skeleton(), copy.skeleton());
    let (mut distance, mut axis, mut places) = (0.0_f32, 0.0_f32, Vec::new());
    for &time in times {
        let found = matrices(copy, time);
        for (expected, &partner) in matrices(source, time).into_iter().zip(&partners) {
            assert!(found[partner].is_finite());
            let difference = found[partner] - expected;
            places.push(expected.w_axis.truncate());
            distance = distance.max(difference.w_axis.length());
            let relative = |index: usize| difference.col(index).length() / expected.col(index).length().max(1e-3);
            axis = (0..3).map(relative).fold(axis, f32::max);
        }
    }
    Errors { place: distance / extent(&places).max(1e-3), axis }
}

pub(crate) fn extent(points: &[Vec3]) -> f32 {
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    low.distance(high)
}

/// Returns the corners of every triangle, skinned, with the meshes in the order of `rank` of their bones.
pub(crate) fn corners(model: &Model, matrices: &[Mat4], rank: impl Fn(usize) -> usize) -> Vec<Vec3> {
    let mut meshes: Vec<_> = model.meshes().iter().collect();
    meshes.sort_by_key(|mesh| rank(mesh.bone));
    let (mut corners, mut vertices) = (Vec::new(), Vertices::default());
    for mesh in meshes {
        mesh.deform(matrices, &vec![0.0; model.skeleton().channels().len()], &mut vertices).unwrap();
        corners.extend(mesh.triangles.as_flattened().iter().map(|&vertex| vertices.positions()[vertex as usize]));
    }
    corners
}

/// Returns the worst error of a skinned corner, against the extent of all.
pub(crate) fn mesh_error(source: &Model, copy: &Model, posed: [&[Mat4]; 2]) -> f32 {
    let partners = partners(source.skeleton(), copy.skeleton());
    let (expected, found) = (corners(source, posed[0], |bone| partners[bone]), corners(copy, posed[1], |bone| bone));
    assert_eq!(expected.len(), found.len());
    expected.iter().zip(found).map(|(expected, found)| expected.distance(found)).fold(0.0, f32::max) / extent(&expected)
}
