//! An animation set.

use bunraku_anim::glam::Quat;
use bunraku_anim::{BoneChains, KeyChain, Motion, RotationChain};

use super::ticks::Sampler;
use super::write_list;
use crate::Error;
use crate::exchange::output::{Decimals, Output};
use crate::x::space::{mirror_vector, rotation_to_key};

const ROTATION_KEYS: u8 = 0;
const SCALE_KEYS: u8 = 1;
const POSITION_KEYS: u8 = 2;

/// An animated frame gets all three tracks, because players take a missing one for zero, not for the rest pose.
pub(super) fn write(
    output: &mut Output,
    motion: &Motion,
    name: &str,
    frame_names: &[String],
    sampler: &mut Sampler,
) -> Result<(), Error> {
    let has_keys =
        |chains: &BoneChains| !(chains.translation.is_empty() && chains.rotation.is_empty() && chains.scale.is_empty());
    let mut animated: Vec<usize> =
        motion.bones().filter(|(_, chains)| has_keys(chains)).map(|(bone, _)| bone).collect();
    // Only keys can give a set its length.
    if animated.is_empty() {
        animated.push(0);
    }

    let (no_vectors, no_rotations) = (KeyChain::default(), RotationChain::Quaternion(KeyChain::default()));
    output.open(format_args!("AnimationSet {name} {{"));
    for bone in animated {
        let (chains, rest, length) = (motion.bone(bone), motion.skeleton().bones()[bone].rest, motion.length());
        let rotation = chains.map_or(&no_rotations, |chains| &chains.rotation);
        let scale = chains.map_or(&no_vectors, |chains| &chains.scale);
        let translation = chains.map_or(&no_vectors, |chains| &chains.translation);

        output.open("Animation {");
        output.line(format_args!("{{ {} }}", frame_names[bone]));
        // Not every player takes the shorter way by itself.
        let mut previous = Quat::IDENTITY;
        write_keys(output, ROTATION_KEYS, &sampler.rotations(rotation, rest.rotation, length)?, |rotation| {
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            rotation_to_key(previous)
        })?;
        write_keys(output, SCALE_KEYS, &sampler.vectors(scale, rest.scale, length)?, |scale| scale.to_array())?;
        let positions = sampler.vectors(translation, rest.translation, length)?;
        write_keys(output, POSITION_KEYS, &positions, |position| mirror_vector(position).to_array())?;
        output.close();
    }
    output.close();
    Ok(())
}

fn write_keys<T: Copy, const N: usize>(
    output: &mut Output,
    kind: u8,
    keys: &[(u32, T)],
    mut numbers: impl FnMut(T) -> [f32; N],
) -> Result<(), Error> {
    output.open("AnimationKey {");
    output.line(format_args!("{kind};"));
    write_list(output, keys.iter().map(|&(tick, value)| format!("{tick};{N};{};;", Decimals(&numbers(value), ','))))?;
    output.close();
    Ok(())
}
