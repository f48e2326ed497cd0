//! Animation sets.

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{KeyChain, Motion};

use super::ticks::TickRate;
use super::write_list;
use crate::Error;
use crate::exchange::output::{Decimals, Output};
use crate::x::space::{mirror_vector, rotation_to_key};

const ROTATION_KEYS: u8 = 0;
const SCALE_KEYS: u8 = 1;
const POSITION_KEYS: u8 = 2;

/// How far a curve may lie from the keys that replace it: in radians, or against the span of its values.
const TOLERANCE: f32 = 1e-4;
const MAX_KEYS: usize = 10_000_000;

/// A motion as linear keys.
pub(super) struct Set<'a> {
    motion: &'a Motion,
    animations: Vec<Animation>,
}

#[derive(Default)]
struct Animation {
    bone: usize,
    rotation: KeyChain<Quat>,
    scale: KeyChain<Vec3>,
    translation: KeyChain<Vec3>,
}

impl<'a> Set<'a> {
    /// `keys` counts the keys of all sets.
    pub(super) fn new(motion: &'a Motion, keys: &mut usize) -> Result<Self, Error> {
        let mut animations = Vec::new();
        for (bone, chains) in motion.bones() {
            let rotation = chains.rotation.to_linear(TOLERANCE.to_degrees())?;
            let (scale, translation) = (to_linear(&chains.scale)?, to_linear(&chains.translation)?);
            let count = rotation.len() + scale.len() + translation.len();
            *keys += count;
            Error::check_limit("keys to write", *keys, MAX_KEYS)?;
            if count > 0 {
                animations.push(Animation { bone, rotation, scale, translation });
            }
        }
        // Only keys can give a set its length.
        if animations.is_empty() {
            animations.push(Animation::default());
        }
        Ok(Self { motion, animations })
    }

    pub(super) fn needed_rate(&self) -> TickRate {
        let length = self.motion.length();
        let rates = self.animations.iter().flat_map(|Animation { rotation, scale, translation, .. }| {
            let vectors = [scale, translation].map(|chain| TickRate::needed_by(chain, length));
            vectors.into_iter().chain([TickRate::needed_by(rotation, length)])
        });
        rates.fold(TickRate::LOWEST, Ord::max)
    }

    /// An animated frame gets all three tracks, because players take a missing one for zero, not for the rest pose.
    pub(super) fn write(
        &self,
        output: &mut Output,
        name: &str,
        frame_names: &[String],
        rate: TickRate,
    ) -> Result<(), Error> {
        output.open(format_args!("AnimationSet {name} {{"));
        for Animation { bone, rotation, scale, translation } in &self.animations {
            let (rest, length) = (self.motion.skeleton().bones()[*bone].rest, self.motion.length());
            output.open("Animation {");
            output.line(format_args!("{{ {} }}", frame_names[*bone]));
            write_keys(output, ROTATION_KEYS, &rate.keys(rotation, rest.rotation, length), rotation_to_key)?;
            write_keys(output, SCALE_KEYS, &rate.keys(scale, rest.scale, length), |scale| scale.to_array())?;
            let positions = rate.keys(translation, rest.translation, length);
            write_keys(output, POSITION_KEYS, &positions, |position| mirror_vector(position).to_array())?;
            output.close();
        }
        output.close();
        Ok(())
    }
}

fn to_linear(chain: &KeyChain<Vec3>) -> Result<KeyChain<Vec3>, Error> {
    // Tangents can carry a curve far from its keys, so the range takes in a point between each pair. It is off the
    // middle, where equal tangents would cancel.
    let segments = chain.keys().zip(chain.keys().skip(1));
    let between = segments.filter_map(|(key, next)| chain.sample(key.time + 0.3 * (next.time - key.time)));
    let values = chain.keys().map(|key| key.value).chain(between);
    let (low, high) = values.fold((Vec3::MAX, Vec3::MIN), |(low, high), value| (low.min(value), high.max(value)));
    Ok(chain.to_linear((TOLERANCE * (high - low).max_element()).clamp(f32::MIN_POSITIVE, f32::MAX))?)
}

fn write_keys<T: Copy, const N: usize>(
    output: &mut Output,
    kind: u8,
    keys: &[(u32, T)],
    numbers: impl Fn(T) -> [f32; N],
) -> Result<(), Error> {
    if keys.iter().flat_map(|key| numbers(key.1)).any(|number| !number.is_finite()) {
        return Err(Error::invalid("a key is too large to be written"));
    }
    output.open("AnimationKey {");
    output.line(format_args!("{kind};"));
    write_list(output, keys.iter().map(|&(tick, value)| format!("{tick};{N};{};;", Decimals(&numbers(value), ','))))?;
    output.close();
    Ok(())
}
