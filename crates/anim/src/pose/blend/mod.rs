//! Blends of many poses, of parts of poses, and of differences between poses.

pub(super) mod kernels;
#[cfg(test)]
mod tests;

use bunraku_math::glam::Quat;
use fearless_simd::{Level, dispatch};
pub(crate) use kernels::Weights;

use super::{Mask, Pose, Scratch};
use crate::error::{check_finite, checked_weight};
use crate::rows::Rows;
use crate::{Error, Skeleton};

impl Pose {
    /// Moves this pose toward `other`: not at all at weight 0, all the way at 1. The weight is clamped to that range.
    ///
    /// Rotations take the shortest way, by normalised linear interpolation.
    ///
    /// # Errors
    ///
    /// If `other` is of another skeleton, or the weight is not finite.
    pub fn blend(&mut self, other: &Pose, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(&other.skeleton)?;
        check_finite("the weight", weight)?;
        uniform(&mut self.rows, &other.rows, weight.clamp(0.0, 1.0));
        Ok(())
    }

    /// Overwrites this pose with the weighted mean of any number of others. Weights that add up to more than 1 are
    /// scaled down; the rest pose makes up a shortfall.
    ///
    /// # Errors
    ///
    /// If a pose is of another skeleton, or a weight is negative or not finite.
    pub fn set_blend(&mut self, poses: &[(&Pose, f32)]) -> Result<(), Error> {
        for &(pose, weight) in poses {
            self.skeleton().check_matches(pose.skeleton())?;
            check_finite("a weight", weight)?;
            if weight < 0.0 {
                return Err(Error::Invalid("a weight must not be negative"));
            }
        }
        let total: f64 = poses.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let Some((first, _)) = poses.first() else {
            self.reset();
            return Ok(());
        };
        let rest = (first.skeleton().rest_rows(), (1.0 - total) as f32);
        let shares = poses.iter().map(|&(pose, weight)| (&pose.rows, (f64::from(weight) / total.max(1.0)) as f32));
        dispatch!(Level::new(), simd => kernels::mean(simd, &mut self.rows, shares.chain([rest])));
        Ok(())
    }

    /// As [`blend`](Self::blend), with the weight of each bone and channel multiplied by its weight in the mask.
    ///
    /// # Errors
    ///
    /// If `other` or the mask is of another skeleton, or the weight is not finite.
    pub fn blend_masked(&mut self, other: &Pose, weight: f32, mask: &Mask) -> Result<(), Error> {
        let weights = self.checked_weights(other, weight, Some(mask))?;
        masked(&mut self.rows, &other.rows, weights);
        Ok(())
    }

    /// As [`blend_masked`](Self::blend_masked), but bones turn toward the way that they face in the model space of
    /// `other`. An upper body then aims where `other` has it, however the hips under it turn.
    ///
    /// Bones outside the mask keep their local rotations. Without a mask, all are inside.
    ///
    /// # Errors
    ///
    /// If `other` or the mask is of another skeleton, or the weight is not finite.
    pub fn blend_in_model_space(&mut self, other: &Pose, weight: f32, mask: Option<&Mask>) -> Result<(), Error> {
        let weights = self.checked_weights(other, weight, mask)?;
        Scratch::with(&self.skeleton, |scratch| {
            in_model_space(&self.skeleton, &mut self.rows, &other.rows, weights, &mut scratch.working.rotations);
        });
        Ok(())
    }

    /// Adds the difference between `other` and `reference`, by a weight from 0 to 1: a flinch or a breath on top of
    /// any pose. Rotations are added in each bone's own space, and scales multiply.
    ///
    /// # Errors
    ///
    /// If a pose or the mask is of another skeleton, or the weight is not finite.
    pub fn add_difference(
        &mut self,
        other: &Pose,
        reference: &Pose,
        weight: f32,
        mask: Option<&Mask>,
    ) -> Result<(), Error> {
        self.skeleton().check_matches(reference.skeleton())?;
        let weights = self.checked_weights(other, weight, mask)?;
        add(&mut self.rows, &other.rows, &reference.rows, weights);
        Ok(())
    }

    fn checked_weights<'a>(&self, other: &Pose, weight: f32, mask: Option<&'a Mask>) -> Result<Weights<'a>, Error> {
        self.skeleton().check_matches(other.skeleton())?;
        if let Some(mask) = mask {
            self.skeleton().check_matches(mask.skeleton())?;
        }
        Ok(Weights { overall: checked_weight(weight)?, mask })
    }
}

#[inline]
pub(crate) fn uniform(rows: &mut Rows, other: &Rows, weight: f32) {
    dispatch!(Level::new(), simd => kernels::blend(simd, rows, other, weight));
}

pub(crate) fn masked(rows: &mut Rows, other: &Rows, weights: Weights<'_>) {
    dispatch!(Level::new(), simd => {
        kernels::blend_rotations(simd, rows, other, weights);
        kernels::blend_linear(simd, rows, other, weights);
    });
}

pub(crate) fn add(rows: &mut Rows, other: &Rows, reference: &Rows, weights: Weights<'_>) {
    dispatch!(Level::new(), simd => kernels::add(simd, rows, other, reference, weights));
}

/// `model` takes each bone's rotation in model space: in the other pose, and in the result at full weight.
pub(crate) fn in_model_space(
    skeleton: &Skeleton,
    rows: &mut Rows,
    other: &Rows,
    weights: Weights<'_>,
    model: &mut [[Quat; 2]],
) {
    dispatch!(Level::new(), simd => kernels::blend_linear(simd, rows, other, weights));
    let shares = weights.mask.map(Mask::bone_weights);
    for bone in skeleton.parents_first() {
        let [other_above, above] = skeleton.bones()[bone].parent.map_or([Quat::IDENTITY; 2], |parent| model[parent]);
        let (local, facing) = (rows.rotation(bone), other_above * other.rotation(bone));
        let share = shares.map_or(1.0, |shares| shares[bone]);
        let mut wanted = local;
        if share > 0.0 {
            // The weight acts on local rotations. In model space a raised hand is half a turn from a hanging one,
            // and the shortest way between them would change sides.
            wanted = mix(local, above.conjugate() * facing, share).normalize();
            rows.set_rotation(bone, mix(local, wanted, weights.overall));
        }
        model[bone] = [facing, above * wanted];
    }
}

#[inline]
fn mix(from: Quat, to: Quat, weight: f32) -> Quat {
    if weight < 1.0 { from.lerp(to, weight) } else { to }
}
