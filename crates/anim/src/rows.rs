//! How a pose lies in memory: as a structure of arrays, so that SIMD kernels take eight bones at a time.

use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::Lanes;

use crate::Error;

/// A quaternion whose squared length is this near 1 is normalised already. It is about four roundings of an `f32`.
const UNIT_SLACK: f32 = 5e-7;

/// The numbers of a pose, eight bones to a row: all rotations, then translations, scales and float channels.
///
/// Bone `b` is lane `b % 8` of group `b / 8`. Lanes past the last bone hold the identity.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    rows: Vec<Lanes>,
    groups: usize,
    channel_count: usize,
    /// How many entries of the owning pose's model-space cache are valid. Whatever may change a bone sets it to zero.
    pub(crate) cached: usize,
}

/// The groups of [`Rows`], by kind.
pub(crate) struct Parts<'a> {
    pub(crate) rotations: &'a [[Lanes; 4]],
    pub(crate) translations: &'a [[Lanes; 3]],
    pub(crate) scales: &'a [[Lanes; 3]],
}

impl Parts<'_> {
    /// As [`Rows::local`], and faster in a loop.
    #[inline(always)]
    pub(crate) fn local(&self, bone: usize) -> Transform {
        let (group, lane) = (bone / 8, |row: &Lanes| row.0[bone % 8]);
        Transform {
            translation: Vec3::from_array(self.translations[group].each_ref().map(lane)),
            rotation: Quat::from_array(self.rotations[group].each_ref().map(lane)),
            scale: Vec3::from_array(self.scales[group].each_ref().map(lane)),
        }
    }
}

impl Rows {
    /// Returns identity transforms and zero channels.
    pub(crate) fn new(bone_count: usize, channel_count: usize) -> Self {
        let groups = bone_count.div_ceil(8);
        let mut rows = vec![Lanes::default(); 10 * groups + channel_count.div_ceil(8)];
        for w in rows[..4 * groups].iter_mut().skip(3).step_by(4) {
            *w = Lanes([1.0; 8]);
        }
        rows[7 * groups..10 * groups].fill(Lanes([1.0; 8]));
        Self { rows, groups, channel_count, cached: 0 }
    }

    /// Takes the size of `other`. The numbers are left to be overwritten.
    #[inline]
    pub(crate) fn resize_like(&mut self, other: &Self) {
        self.rows.resize(other.rows.len(), Lanes::default());
        (self.groups, self.channel_count, self.cached) = (other.groups, other.channel_count, 0);
    }

    /// Returns the rotations, and the rows that blend linearly: translations, scales and channels.
    #[inline(always)]
    pub(crate) fn split(&self) -> (&[[Lanes; 4]], &[Lanes]) {
        let (rotations, linear) = self.rows.split_at(4 * self.groups);
        (rotations.as_chunks().0, linear)
    }

    #[inline(always)]
    pub(crate) fn split_mut(&mut self) -> (&mut [[Lanes; 4]], &mut [Lanes]) {
        self.cached = 0;
        let (rotations, linear) = self.rows.split_at_mut(4 * self.groups);
        (rotations.as_chunks_mut().0, linear)
    }

    #[inline(always)]
    pub(crate) fn parts(&self) -> Parts<'_> {
        let (rotations, linear) = self.split();
        let (translations, scales) = linear.as_chunks().0[..2 * self.groups].split_at(self.groups);
        Parts { rotations, translations, scales }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> &[Lanes] {
        &self.rows
    }

    #[inline(always)]
    pub(crate) fn all_mut(&mut self) -> &mut [Lanes] {
        self.cached = 0;
        &mut self.rows
    }

    #[inline]
    pub(crate) fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.rows)
    }

    #[inline]
    pub(crate) fn floats_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.all_mut())
    }

    /// Returns how many of [`floats`](Self::floats) belong to rotations. The linear numbers follow them.
    #[inline]
    pub(crate) fn rotation_numbers(&self) -> usize {
        32 * self.groups
    }

    /// Returns where a bone's numbers lie among the floats: four of rotation, three of translation and three of scale.
    pub(crate) fn numbers_of(&self, bone: usize) -> [usize; 10] {
        std::array::from_fn(|number| {
            // For the number's kind: the rows that a group has in earlier kinds, and in this one.
            let (before, size) = [(0, 4), (4, 3), (7, 3)][number.saturating_sub(1) / 3];
            8 * (before * self.groups + bone / 8 * size + number - before) + bone % 8
        })
    }

    /// Returns where a float channel lies among the floats.
    pub(crate) fn number_of_channel(&self, channel: usize) -> usize {
        80 * self.groups + channel
    }

    #[inline]
    pub(crate) fn channels(&self) -> &[f32] {
        &self.floats()[80 * self.groups..][..self.channel_count]
    }

    #[inline]
    pub(crate) fn channels_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.rows)[80 * self.groups..][..self.channel_count]
    }

    #[inline]
    pub(crate) fn rotation(&self, bone: usize) -> Quat {
        Quat::from_array(self.read(0, bone))
    }

    #[inline]
    pub(crate) fn translation(&self, bone: usize) -> Vec3 {
        Vec3::from_array(self.read(4, bone))
    }

    #[inline]
    pub(crate) fn scale(&self, bone: usize) -> Vec3 {
        Vec3::from_array(self.read(7, bone))
    }

    #[inline(always)]
    pub(crate) fn local(&self, bone: usize) -> Transform {
        Transform { translation: self.translation(bone), rotation: self.rotation(bone), scale: self.scale(bone) }
    }

    #[inline]
    pub(crate) fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        self.write(0, bone, rotation.to_array());
    }

    #[inline]
    pub(crate) fn set_translation(&mut self, bone: usize, translation: Vec3) {
        self.write(4, bone, translation.to_array());
    }

    #[inline]
    pub(crate) fn set_scale(&mut self, bone: usize, scale: Vec3) {
        self.write(7, bone, scale.to_array());
    }

    #[inline]
    pub(crate) fn set_local(&mut self, bone: usize, local: Transform) {
        self.set_translation(bone, local.translation);
        self.set_rotation(bone, local.rotation);
        self.set_scale(bone, local.scale);
    }

    /// `before` is the number of rows that each group has in earlier kinds.
    #[inline]
    fn read<const N: usize>(&self, before: usize, bone: usize) -> [f32; N] {
        let rows = &self.rows[before * self.groups + bone / 8 * N..][..N];
        std::array::from_fn(|component| rows[component].0[bone % 8])
    }

    #[inline]
    fn write<const N: usize>(&mut self, before: usize, bone: usize, values: [f32; N]) {
        self.cached = 0;
        let rows = &mut self.rows[before * self.groups + bone / 8 * N..][..N];
        for (row, value) in rows.iter_mut().zip(values) {
            row.0[bone % 8] = value;
        }
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        (&self.rows, self.groups, self.channel_count) == (&other.rows, other.groups, other.channel_count)
    }
}

impl Clone for Rows {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), cached: 0, ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.rows.clone_from(&source.rows);
        (self.groups, self.channel_count, self.cached) = (source.groups, source.channel_count, 0);
    }
}

/// Normalises, but leaves a quaternion that is already of unit length as it is, so that doing it twice is exact.
#[inline]
pub(crate) fn unit_rotation(rotation: Quat) -> Option<Quat> {
    if (rotation.length_squared() - 1.0).abs() <= UNIT_SLACK {
        return Some(rotation);
    }
    let wide = rotation.as_dquat();
    (wide.is_finite() && wide.length_squared() > 0.0).then(|| wide.normalize().as_quat())
}

#[inline(always)]
pub(crate) fn checked_transform(transform: Transform) -> Result<Transform, Error> {
    if !transform.is_finite() {
        return Err(Error::NotFinite("a transform"));
    }
    let rotation = unit_rotation(transform.rotation).ok_or(Error::Invalid("a rotation has zero length"))?;
    Ok(Transform { rotation, ..transform })
}
