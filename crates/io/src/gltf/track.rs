//! Keys as glTF lays them out: a list of times and a flat list of numbers.

use bunraku_anim::glam::{Quat, Vec3, Vec4};
use bunraku_anim::{Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain};

use super::extras::Names;
use crate::Error;

/// What a standard channel animates: a node, and a part of it.
pub(super) type Slot = (usize, Property);

/// The part of a node that is animated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// One morph target's weight, which only a pointer can name.
    Weight(usize),
}

impl Property {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let whole = [Self::Translation, Self::Rotation, Self::Scale, Self::Weights];
        let one_weight = || name.strip_prefix("weights/")?.parse().ok().map(Self::Weight);
        whole.into_iter().find(|property| property.name().eq_ignore_ascii_case(name)).or_else(one_weight)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Translation => "translation",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Weights | Self::Weight(_) => "weights",
        }
    }

    pub(super) fn width(self) -> usize {
        match self {
            Self::Translation | Self::Scale => Vec3::WIDTH,
            Self::Rotation => Quat::WIDTH,
            Self::Weights | Self::Weight(_) => f32::WIDTH,
        }
    }
}

/// glTF's names for the interpolations that it has.
pub(super) const INTERPOLATIONS: Names<Interpolation> =
    Names(&[(Interpolation::Step, "STEP"), (Interpolation::Linear, "LINEAR"), (Interpolation::Cubic, "CUBICSPLINE")]);

/// A key's value as a row of numbers.
pub(super) trait Numbers: KeyValue {
    const WIDTH: usize;

    fn from_numbers(numbers: &[f32]) -> Self;

    /// Zeros fill up.
    fn to_vec4(self) -> Vec4;
}

impl Numbers for f32 {
    const WIDTH: usize = 1;

    fn from_numbers(numbers: &[f32]) -> Self {
        numbers[0]
    }

    fn to_vec4(self) -> Vec4 {
        Vec4::ZERO.with_x(self)
    }
}

impl Numbers for Vec3 {
    const WIDTH: usize = 3;

    fn from_numbers(numbers: &[f32]) -> Self {
        Self::from_slice(numbers)
    }

    fn to_vec4(self) -> Vec4 {
        self.extend(0.0)
    }
}

impl Numbers for Quat {
    const WIDTH: usize = 4;

    fn from_numbers(numbers: &[f32]) -> Self {
        Self::from_slice(numbers)
    }

    fn to_vec4(self) -> Vec4 {
        self.into()
    }
}

/// The keys of one or more chains that share their times. Each chain is a lane.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Track {
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
    /// For each time, every lane's value; with tangents, every lane's in-tangent before and out-tangent after.
    pub(super) numbers: Vec<f32>,
    pub(super) lanes: usize,
    pub(super) has_tangents: bool,
}

impl Track {
    /// Lays out chains that have the same times and interpolation.
    pub(super) fn from_chains<T: Numbers>(chains: &[&KeyChain<T>], has_tangents: bool) -> Self {
        let times: Vec<f32> = chains.iter().take(1).flat_map(|chain| chain.keys().map(|key| key.time)).collect();
        let mut numbers = Vec::new();
        for index in 0..times.len() {
            for part in if has_tangents { 0..3 } else { 1..2 } {
                for key in chains.iter().filter_map(|chain| chain.key(index)) {
                    let value = [key.in_tangent, key.value, key.out_tangent][part];
                    numbers.extend(&value.to_vec4().to_array()[..T::WIDTH]);
                }
            }
        }
        let interpolation = chains.first().map(|chain| chain.interpolation()).unwrap_or_default();
        Self { interpolation, times, numbers, lanes: chains.len(), has_tangents }
    }

    /// Puts a standard channel's keys into a motion, which grows to the last of them.
    ///
    /// `weights` has each node's channels, and the track must suit its slot.
    pub(super) fn apply(
        &self,
        (node, property): Slot,
        weights: &[Vec<usize>],
        motion: &mut Motion,
    ) -> Result<(), Error> {
        match property {
            Property::Translation => motion.bone_mut(node)?.translation = self.to_chain(0)?,
            Property::Rotation => motion.bone_mut(node)?.rotation = RotationChain::Quaternion(self.to_chain(0)?),
            Property::Scale => motion.bone_mut(node)?.scale = self.to_chain(0)?,
            Property::Weight(target) => *motion.channel_mut(weights[node][target])? = self.to_chain(0)?,
            Property::Weights => {
                for (lane, &channel) in weights[node].iter().enumerate() {
                    *motion.channel_mut(channel)? = self.to_chain(lane)?;
                }
            }
        }
        Ok(motion.set_length(self.times.iter().copied().fold(motion.length(), f32::max))?)
    }

    /// Returns one lane as a chain, with its keys in order of time.
    pub(super) fn to_chain<T: Numbers>(&self, lane: usize) -> Result<KeyChain<T>, Error> {
        let row = |row: usize| T::from_numbers(&self.numbers[(row * self.lanes + lane) * T::WIDTH..]);
        let key = |index: usize| match self.has_tangents {
            true => Key::new(self.times[index], row(3 * index + 1)).with_tangents(row(3 * index), row(3 * index + 2)),
            false => Key::new(self.times[index], row(index)),
        };
        if self.times.is_sorted() {
            return Ok(KeyChain::from_keys(self.interpolation, (0..self.times.len()).map(key))?);
        }
        let mut order: Vec<usize> = (0..self.times.len()).collect();
        order.sort_by(|&first, &second| self.times[first].total_cmp(&self.times[second]));
        Ok(KeyChain::from_keys(self.interpolation, order.into_iter().map(key))?)
    }
}
