use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::{Euler, EulerOrder};

use super::KeyChain;
use crate::Error;
use crate::rows::unit_rotation;

/// A bone's rotation over time.
#[derive(Clone, Debug, PartialEq)]
pub enum RotationChain {
    /// Three angles, which can turn any number of times between two keys.
    Euler(EulerChain),
    /// The rotation in the parent's space.
    Quaternion(KeyChain<Quat>),
}

impl RotationChain {
    /// Returns the rotation in the parent's space, or `None` if there are no keys or the time is NaN.
    pub fn sample(&self, time: f32) -> Option<Quat> {
        match self {
            Self::Euler(chain) => chain.sample(time),
            Self::Quaternion(chain) => chain.sample(time),
        }
    }

    /// Returns whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.times().is_empty()
    }

    /// Turns every key in the parent's space, exactly.
    pub(crate) fn turn(&mut self, turn: Quat) -> Result<(), Error> {
        *self = match &*self {
            Self::Euler(chain) => Self::Euler(chain.clone().with_frame(turn * chain.pre, chain.post)?),
            Self::Quaternion(chain) => Self::Quaternion(chain.mapped(|key| turn * key, |slope| turn * slope)?),
        };
        Ok(())
    }

    pub(crate) fn times(&self) -> &[f32] {
        match self {
            Self::Euler(chain) => chain.degrees.times(),
            Self::Quaternion(chain) => chain.times(),
        }
    }
}

/// Keys of Euler angles. The rotation in the parent's space is `pre * euler * post`.
///
/// ```
/// use bunraku_anim::{EulerChain, EulerOrder, Interpolation, Key, KeyChain, glam::Vec3};
///
/// let two_turns = [Key::new(0.0, Vec3::ZERO), Key::new(8.0, Vec3::Y * 720.0)];
/// let chain = EulerChain::new(EulerOrder::Zxy, KeyChain::from_keys(Interpolation::Linear, two_turns)?);
/// assert!((chain.sample(1.0).unwrap() * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct EulerChain {
    /// The angles about x, y and z, windings kept.
    pub degrees: KeyChain<Vec3>,
    pub(crate) order: EulerOrder,
    pub(crate) pre: Quat,
    pub(crate) post: Quat,
}

impl EulerChain {
    /// Returns a chain whose `pre` and `post` are the identity.
    pub fn new(order: EulerOrder, degrees: KeyChain<Vec3>) -> Self {
        Self { degrees, order, pre: Quat::IDENTITY, post: Quat::IDENTITY }
    }

    /// Returns the same keys between other constant rotations, which are normalised.
    ///
    /// # Errors
    ///
    /// If either is zero or not finite.
    pub fn with_frame(self, pre: Quat, post: Quat) -> Result<Self, Error> {
        let unit = |rotation: Quat| unit_rotation(rotation).ok_or(Error::Invalid("a rotation is zero or not finite"));
        Ok(Self { pre: unit(pre)?, post: unit(post)?, ..self })
    }

    /// Returns the sequence in which the angles apply.
    pub fn order(&self) -> EulerOrder {
        self.order
    }

    /// Returns the constant rotation on the parent's side of the angles.
    pub fn pre(&self) -> Quat {
        self.pre
    }

    /// Returns the constant rotation on the bone's side of the angles.
    pub fn post(&self) -> Quat {
        self.post
    }

    /// Returns the rotation in the parent's space, or `None` if there are no keys or the time is NaN.
    pub fn sample(&self, time: f32) -> Option<Quat> {
        Some(self.rotation_of(self.degrees.sample(time)?))
    }

    pub(crate) fn rotation_of(&self, degrees: Vec3) -> Quat {
        self.pre * Euler::from_degrees(degrees, self.order).to_quat() * self.post
    }
}
