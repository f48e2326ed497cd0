//! Converting rotation chains between quaternions and Euler angles.

use bunraku_math::glam::{Quat, Vec3};

use super::fit::{Form, fit};
use super::value::Measure;
use super::{EulerChain, Key, KeyChain, RotationChain};
use crate::{Error, EulerOrder};

/// How closely an edit that has to convert a rotation chain follows it.
pub(in crate::motion) const EDIT_TOLERANCE_DEGREES: f32 = 0.02;
/// A `pre` and a `post` that together differ by less than this differ by rounding.
const SAME_FRAME_DEGREES: f32 = 1e-3;

impl RotationChain {
    /// Returns quaternion keys that follow this chain within a tolerance, whole turns included.
    ///
    /// A quaternion chain comes back as it is. Of an Euler chain, steps and jumps stay, and the rest becomes linear.
    ///
    /// # Errors
    ///
    /// As [`KeyChain::to_linear`].
    pub fn to_quaternion(&self, tolerance_degrees: f32) -> Result<KeyChain<Quat>, Error> {
        match self {
            Self::Euler(chain) => fit(chain, &KeyChain::default(), tolerance_degrees, |_| None),
            Self::Quaternion(chain) => Ok(chain.clone()),
        }
    }

    /// Returns linear quaternion keys, at strictly ascending times, that follow this chain within a tolerance.
    /// Neighbours are at most 90° apart, except across a step or a jump, and never of opposite sign.
    ///
    /// ```
    /// use bunraku_anim::{EulerChain, EulerOrder, Interpolation, Key, KeyChain, RotationChain, glam::Vec3};
    ///
    /// let keys = [Key::new(0.0, Vec3::ZERO), Key::new(1.0, Vec3::Y * 720.0)];
    /// let spin = EulerChain::new(EulerOrder::Zxy, KeyChain::from_keys(Interpolation::Linear, keys)?);
    /// assert_eq!(RotationChain::Euler(spin).to_linear(0.05)?.len(), 9);
    /// # Ok::<(), bunraku_anim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`KeyChain::to_linear`].
    pub fn to_linear(&self, tolerance_degrees: f32) -> Result<KeyChain<Quat>, Error> {
        Ok(self.fitted(&KeyChain::default(), tolerance_degrees, |_| None)?.straightened().with_aligned_signs())
    }

    /// Returns Euler keys between `pre` and `post` that follow this chain within a tolerance, each nearest to the one
    /// before.
    ///
    /// A chain that has this form comes back as it is. Otherwise steps and jumps stay, and the rest becomes linear.
    ///
    /// # Errors
    ///
    /// As [`KeyChain::to_linear`], and if `pre` or `post` is zero or not finite.
    pub fn to_euler(
        &self,
        order: EulerOrder,
        pre: Quat,
        post: Quat,
        tolerance_degrees: f32,
    ) -> Result<EulerChain, Error> {
        let form = EulerChain::new(order, KeyChain::default()).with_frame(pre, post)?;
        match self {
            Self::Euler(chain) if chain.has_form_of(&form) => Ok(chain.clone()),
            _ => Ok(EulerChain { degrees: self.fitted(&form, tolerance_degrees, |_| None)?, ..form }),
        }
    }

    pub(super) fn fitted<T: Form<Value = Quat>>(
        &self,
        target: &T,
        tolerance_degrees: f32,
        interruption: impl Fn(usize) -> Option<T::Stored>,
    ) -> Result<KeyChain<T::Stored>, Error> {
        match self {
            Self::Euler(chain) => fit(chain, target, tolerance_degrees, interruption),
            Self::Quaternion(chain) => fit(chain, target, tolerance_degrees, interruption),
        }
    }
}

impl EulerChain {
    /// Gives each key the angles nearest to the key before, which mends keys that wrap round at ±180°.
    ///
    /// The rotation at each key stays. A turn of more than 180° between two keys becomes the short way round.
    pub fn unwrap_angles(&mut self) {
        let mut keys: Vec<Key<Vec3>> = self.degrees.keys().collect();
        for index in 1..keys.len() {
            keys[index] = Rewinding::new(keys[index].value, keys[index - 1].value, self.order).key(keys[index]);
        }
        self.degrees = self.degrees.with_keys(keys.into_iter());
    }

    /// Returns whether the same angles mean the same rotation in both chains.
    pub(super) fn has_form_of(&self, other: &Self) -> bool {
        self.order == other.order && self.pre.distance(other.pre) + self.post.distance(other.post) < SAME_FRAME_DEGREES
    }
}

/// A change of angles that changes no rotation: whole turns, and perhaps the other of a rotation's two triples.
#[derive(Clone, Copy)]
pub(in crate::motion) struct Rewinding {
    signs: Vec3,
    offset: Vec3,
}

impl Rewinding {
    /// Returns the one that brings `degrees` nearest to `near`.
    pub(in crate::motion) fn new(degrees: Vec3, near: Vec3, order: EulerOrder) -> Self {
        let wound = |signs: Vec3, offset: Vec3| {
            let turns = (near / 360.0 - (degrees * signs + offset) / 360.0).round();
            Self { signs, offset: offset + 360.0 * turns }
        };
        let same = wound(Vec3::ONE, Vec3::ZERO);
        let other = wound(Vec3::ONE - 2.0 * Vec3::AXES[order.axes()[1]], Vec3::splat(180.0));
        let distance = |choice: Self| choice.degrees(degrees).distance_squared(near);
        if distance(other) < distance(same) { other } else { same }
    }

    pub(in crate::motion) fn key(self, key: Key<Vec3>) -> Key<Vec3> {
        let value = Some(self.degrees(key.value)).filter(|value| value.is_finite());
        Key::new(key.time, value.unwrap_or(key.value))
            .with_tangents(key.in_tangent * self.signs, key.out_tangent * self.signs)
    }

    fn degrees(self, degrees: Vec3) -> Vec3 {
        degrees * self.signs + self.offset
    }
}
