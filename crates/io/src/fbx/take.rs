//! Takes as motions. ufbx folds layers, pivots, pre-rotations and curves into linear keys.

use bunraku_anim::{Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain, Skeleton};

use super::load::{allocator, refusal};
use super::nodes::Nodes;
use super::{place, rotation, vector};
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// Curves between keys are sampled this often in a second, unless the keys are a recording's.
const SAMPLES_PER_SECOND: f64 = 60.0;
const MAX_SAMPLES_BETWEEN_KEYS: usize = 128;
const MAX_TAKE_BYTES: usize = 256 << 20;

pub(super) struct Baker<'a> {
    scene: &'a ufbx::Scene,
    nodes: &'a Nodes<'a>,
    max_keys: usize,
    keys: usize,
}

impl<'a> Baker<'a> {
    pub(super) fn new(scene: &'a ufbx::Scene, nodes: &'a Nodes<'a>, options: &ReadOptions) -> Self {
        Self { scene, nodes, max_keys: options.max_keys, keys: 0 }
    }

    pub(super) fn motion(
        &mut self,
        stack: &ufbx::AnimStack,
        skeleton: &Skeleton,
        warnings: &mut Warnings,
    ) -> Result<Motion, Error> {
        let baked = ufbx::bake_anim(self.scene, &stack.anim, self.settings()).map_err(|error| refusal(&error))?;
        let has_span = stack.time_begin < stack.time_end;
        let (start, end) =
            if has_span { (stack.time_begin, stack.time_end) } else { (baked.key_time_min, baked.key_time_max) };
        let mut motion = Motion::empty(&*stack.element.name, skeleton, (end - start) as f32)?;

        for node in &baked.nodes {
            let Some(bone) = self.nodes.bone(node.typed_id) else { continue };
            let chains = motion.bone_mut(bone)?;
            let vectors = |key: &ufbx::BakedVec3| (key.time - start, vector(key.value));
            chains.translation = self.chain(&node.translation_keys, vectors)?;
            chains.scale = self.chain(&node.scale_keys, vectors)?;
            let rotations = self.chain(&node.rotation_keys, |key| (key.time - start, rotation(key.value)))?;
            chains.rotation = RotationChain::Quaternion(rotations);
        }
        for element in &baked.elements {
            for property in &element.props {
                let channels = self.nodes.channels_of(element.element_id);
                if property.name == "DeformPercent" {
                    for &channel in channels {
                        let weight = |key: &ufbx::BakedVec3| (key.time - start, (key.value.x / 100.0) as f32);
                        *motion.channel_mut(channel)? = self.chain(&property.keys, weight)?;
                    }
                } else if !property.constant_value {
                    let cause = format!("the keys of the property {:?} were left out", &*property.name);
                    warnings.add_at(place("take", &stack.element), cause);
                }
            }
        }
        Ok(motion)
    }

    fn settings(&self) -> ufbx::BakeOpts {
        let memory = (self.max_keys - self.keys).saturating_mul(size_of::<ufbx::BakedQuat>()).min(MAX_TAKE_BYTES);
        ufbx::BakeOpts {
            temp_allocator: allocator(memory),
            result_allocator: allocator(memory),
            resample_rate: SAMPLES_PER_SECOND,
            max_keyframe_segments: MAX_SAMPLES_BETWEEN_KEYS,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..ufbx::BakeOpts::default()
        }
    }

    /// A value that never changes gets one key, at the start.
    fn chain<K, T: KeyValue>(&mut self, keys: &[K], convert: impl Fn(&K) -> (f64, T)) -> Result<KeyChain<T>, Error> {
        self.keys += keys.len();
        Error::check_limit("keys", self.keys, self.max_keys)?;
        let keys = keys.iter().map(convert).map(|(time, value)| (time as f32, value));
        let keys: Vec<Key<T>> = keys.map(|(time, value)| Key::new(time, value)).collect();
        Ok(match keys.first() {
            Some(first) if keys.iter().all(|key| key.value == first.value) => {
                KeyChain::from_keys(Interpolation::Linear, [Key::new(0.0, first.value)])?
            }
            _ => KeyChain::from_keys(Interpolation::Linear, keys)?,
        })
    }
}
