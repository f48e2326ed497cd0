//! Tells whether another program has changed what our exact keys stand for. It is part of the saved format.

use serde_json::Value;

use super::json::Fields;
use super::track::{Property, Slot, Track};
use crate::Error;
use bunraku_anim::Interpolation;
use bunraku_anim::glam::Mat4;

/// 64-bit FNV-1a over little-endian 32-bit words.
#[derive(Clone, Copy)]
pub(super) struct Checksum(u64);

impl Checksum {
    pub(super) const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x0100_0000_01b3;

    /// Covers the order, the parents and the rest pose of the nodes, as they are written but however spelled.
    pub(super) fn of_nodes(json: &Value) -> Result<Self, Error> {
        let mut sum = Self::EMPTY;
        for node in json.list("nodes")? {
            let mut children = node.wholes("children")?;
            children.sort_unstable();
            sum.add_word(children.len() as u32);
            for child in children {
                sum.add_word(child as u32);
            }
            sum.add_floats(&node.floats("translation")?.unwrap_or([0.0; 3]));
            sum.add_floats(&node.floats("rotation")?.unwrap_or([0.0, 0.0, 0.0, 1.0]));
            sum.add_floats(&node.floats("scale")?.unwrap_or([1.0; 3]));
            sum.add_floats(&node.floats("matrix")?.unwrap_or(Mat4::IDENTITY.to_cols_array()));
        }
        Ok(sum)
    }

    /// Standard channels are added in the order of their slots, so their order in the file does not count.
    pub(super) fn add_channel(&mut self, (node, property): Slot, track: &Track) {
        self.add_word(node as u32);
        self.add_word(match property {
            Property::Translation => 0,
            Property::Rotation => 1,
            Property::Scale => 2,
            Property::Weights => 3,
            Property::Weight(target) => 4 + target as u32,
        });
        self.add_word(match track.interpolation {
            Interpolation::Step => 0,
            Interpolation::Linear => 1,
            _ => 2,
        });
        self.add_keys(track);
    }

    pub(super) fn add_keys(&mut self, track: &Track) {
        self.add_word(track.times.len() as u32);
        self.add_floats(&track.times);
        self.add_floats(&track.numbers);
    }

    fn add_floats(&mut self, floats: &[f32]) {
        // Adding zero turns -0.0 into 0.0, as JavaScript does when it writes JSON.
        for float in floats.iter() {
            self.add_word((float + 0.0).to_bits());
        }
    }

    fn add_word(&mut self, word: u32) {
        for byte in word.to_le_bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(Self::PRIME);
        }
    }

    /// A string, because JSON's numbers lose digits in many programs.
    pub(super) fn to_json(self) -> Value {
        format!("{:016x}", self.0).into()
    }
}
