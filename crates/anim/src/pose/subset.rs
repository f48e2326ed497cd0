use std::sync::Arc;

use bunraku_math::glam::Mat4;
use bunraku_math::simd::{AffineX8, Lanes, QuatX8, Vec3X8, multiply_affine};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use crate::rows::Rows;
use crate::{Error, Skeleton};

/// A skeleton's level of detail: the bones that are animated on a distant character. Clones share their storage.
///
/// The others hold their rest pose and go along with their parents, so a mesh can be skinned as before. A change to
/// one in `update_with` is dropped. Work is saved on long runs of bones that are left out, such as a hand's fingers
/// or a face.
///
/// ```
/// use bunraku_anim::{Animator, Bone, BoneSubset, Skeleton, Transform};
///
/// let bone = |name, parent| Bone::new(name, parent, Transform::IDENTITY);
/// let skeleton = Skeleton::new([bone("Arm", None), bone("Hand", Some(0)), bone("Thumb", Some(1))])?;
/// let no_fingers = BoneSubset::without_descendants(&skeleton, &[1])?;
/// assert!(no_fingers.contains(1) && !no_fingers.contains(2));
/// Animator::new(&skeleton).set_bone_subset(Some(&no_fingers))?;
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[doc(alias = "LOD")]
#[derive(Clone, Debug)]
pub struct BoneSubset(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    skeleton: Skeleton,
    /// By group of eight bones: 1 for each that is kept, and 0 for each that is not.
    kept: Box<[Lanes]>,
    /// By row of a pose: whether it holds no bone that is kept.
    unneeded: Box<[bool]>,
    /// By bone.
    rest_locals: Box<[Mat4]>,
}

impl BoneSubset {
    /// Returns a subset without the descendants of `last_bones`. Those bones themselves are kept.
    ///
    /// # Errors
    ///
    /// If a bone does not exist.
    pub fn without_descendants(skeleton: &Skeleton, last_bones: &[usize]) -> Result<Self, Error> {
        let count = skeleton.bones().len();
        // By bone: whether its children are left out.
        let mut ends = vec![false; count];
        for &bone in last_bones {
            skeleton.check_bone(bone)?;
            ends[bone] = true;
        }
        let mut kept = vec![Lanes::default(); count.div_ceil(8)];
        for bone in skeleton.parents_first() {
            let is_left_out = skeleton.bones()[bone].parent.is_some_and(|parent| ends[parent]);
            ends[bone] |= is_left_out;
            kept[bone / 8].0[bone % 8] = f32::from(!is_left_out);
        }
        let mut unneeded = vec![false; skeleton.rest_rows().all().len()];
        for group in (0..kept.len()).filter(|&group| kept[group].0 == [0.0; 8]) {
            for row in rows_of(group, kept.len()) {
                unneeded[row] = true;
            }
        }
        let rest_locals = skeleton.bones().iter().map(|bone| bone.rest.to_mat4()).collect();
        Ok(Self(Arc::new(Shared {
            skeleton: skeleton.clone(),
            kept: kept.into(),
            unneeded: unneeded.into(),
            rest_locals,
        })))
    }

    /// Returns whether a bone is kept. One that does not exist is not.
    pub fn contains(&self, bone: usize) -> bool {
        self.0.kept.get(bone / 8).is_some_and(|group| group.0[bone % 8] > 0.0)
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    pub(crate) fn unneeded_rows(&self) -> &[bool] {
        &self.0.unneeded
    }

    /// Blends the rows that are needed.
    pub(crate) fn blend(&self, rows: &mut Rows, other: &Rows, weight: f32) {
        dispatch!(Level::new(), simd => blend(simd, &self.0.unneeded, rows, other, weight));
    }

    /// Puts the bones that are left out at rest, whatever numbers they held.
    pub(crate) fn reset_excluded(&self, rows: &mut Rows) {
        dispatch!(Level::new(), simd => reset_excluded(simd, &self.0, rows));
    }

    /// Takes the bones that are left out to be at rest. There must be a matrix for each bone.
    pub(crate) fn write_model_matrices(&self, rows: &Rows, matrices: &mut [Mat4]) {
        dispatch!(Level::new(), simd => local_to_model(simd, &self.0, rows, matrices));
    }
}

#[inline(always)]
fn rows_of(group: usize, groups: usize) -> impl Iterator<Item = usize> {
    let [rotation, translation, scale] = [4 * group, 4 * groups + 3 * group, 7 * groups + 3 * group];
    (rotation..rotation + 4).chain(translation..translation + 3).chain(scale..scale + 3)
}

#[inline(always)]
fn blend<S: Simd>(simd: S, unneeded: &[bool], rows: &mut Rows, other: &Rows, weight: f32) {
    let weight = f32x8::splat(simd, weight);
    let ((rotations, linear), (other_rotations, other_linear)) = (rows.split_mut(), other.split());
    let (unneeded_rotations, unneeded_linear) = unneeded.split_at(4 * rotations.len());
    for ((rotation, other), unneeded) in rotations.iter_mut().zip(other_rotations).zip(unneeded_rotations.chunks(4)) {
        if !unneeded[0] {
            QuatX8::load(simd, rotation).nlerp(QuatX8::load(simd, other), weight).store(rotation);
        }
    }
    for ((row, other), unneeded) in linear.iter_mut().zip(other_linear).zip(unneeded_linear) {
        if !unneeded {
            let from = row.load(simd);
            row.store((other.load(simd) - from).mul_add(weight, from));
        }
    }
}

#[inline(always)]
fn reset_excluded<S: Simd>(simd: S, subset: &Shared, rows: &mut Rows) {
    let (rows, rest) = (rows.all_mut(), subset.skeleton.rest_rows().all());
    for (group, kept) in subset.kept.iter().enumerate() {
        if kept.0 != [1.0; 8] {
            let is_kept = kept.load(simd).simd_gt(0.0);
            for row in rows_of(group, subset.kept.len()) {
                let chosen = is_kept.select(rows[row].load(simd), rest[row].load(simd));
                rows[row].store(chosen);
            }
        }
    }
}

#[inline(always)]
fn local_to_model<S: Simd>(simd: S, subset: &Shared, rows: &Rows, matrices: &mut [Mat4]) {
    let (parts, is_unneeded) = (rows.parts(), |group: usize| subset.unneeded[4 * group]);
    for (group, locals) in matrices.chunks_mut(8).enumerate() {
        if is_unneeded(group) {
            continue;
        }
        let whole = AffineX8::from_parts(
            Vec3X8::load(simd, &parts.translations[group]),
            QuatX8::load(simd, &parts.rotations[group]),
            Vec3X8::load(simd, &parts.scales[group]),
        );
        if let Some(locals) = locals.first_chunk_mut() {
            whole.store(simd, locals);
        } else {
            let mut padded = [Mat4::ZERO; 8];
            whole.store(simd, &mut padded);
            locals.copy_from_slice(&padded[..locals.len()]);
        }
    }
    for link in subset.skeleton.links() {
        let (child, parent) = (link.child as usize, link.parent as usize);
        let local = if is_unneeded(child / 8) { &subset.rest_locals[child] } else { &matrices[child] };
        matrices[child] = multiply_affine(simd, &matrices[parent], local);
    }
}
