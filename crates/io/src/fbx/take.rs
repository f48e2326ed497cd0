//! Takes as motions. ufbx folds layers, pivots, pre-rotations and curves into linear keys.

use bunraku_anim::{BoneChains, Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain, Skeleton, Transform};

use super::cycles::{Cycles, INSTANT};
use super::load::{allocator, convert_error};
use super::nodes::Nodes;
use super::{place, rotation, transform, vector};
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// Curves between keys are sampled this often in a second, unless the keys are a recording's.
const SAMPLES_PER_SECOND: f64 = 60.0;
const MAX_SAMPLES_BETWEEN_KEYS: usize = 128;
/// A change of more than this within an instant is a jump.
const JUMP: f32 = 1e-4;
const MAX_TAKE_BYTES: usize = 256 << 20;

/// The property that holds a blend channel's weight, in percent.
const BLEND_WEIGHT: &str = "DeformPercent";

/// The take that is being baked.
struct Take<'a> {
    anim: &'a ufbx::Anim,
    /// The time in the file that becomes time 0.
    start: f64,
    cycles: Cycles<'a>,
}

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
        let baked = ufbx::bake_anim(self.scene, &stack.anim, self.settings()).map_err(|error| convert_error(&error))?;
        let has_span = stack.time_begin < stack.time_end;
        let (start, end) =
            if has_span { (stack.time_begin, stack.time_end) } else { (baked.key_time_min, baked.key_time_max) };
        let mut motion = Motion::empty(&*stack.element.name, skeleton, (end - start) as f32)?;

        let cycles = Cycles::of(stack, start, end);
        let take = Take { anim: &stack.anim, start, cycles };
        for node in &baked.nodes {
            if let Some(bone) = self.nodes.bone(node.typed_id) {
                self.bake_node(&take, node, motion.bone_mut(bone)?, warnings)?;
            }
        }
        for element in &baked.elements {
            for property in &element.props {
                if property.name == BLEND_WEIGHT {
                    self.bake_blend_weight(&take, element.element_id, &property.keys, &mut motion)?;
                } else if !property.constant_value {
                    let cause = format!("the keys of the property {:?} were left out", &*property.name);
                    warnings.add_at(place("take", &stack.element), cause);
                }
            }
        }
        Ok(motion)
    }

    /// Takes ufbx's keys, unless the node's curves are extrapolated; then it samples them over the whole take.
    fn bake_node(
        &mut self,
        take: &Take,
        node: &ufbx::BakedNode,
        chains: &mut BoneChains,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let source = &self.scene.nodes[node.typed_id as usize];
        // A scale that is not inherited whole is undone in the children, so they follow its curves too.
        let parent = source.parent.as_deref();
        let helper = parent.and_then(|parent| parent.scale_helper.as_deref());
        let elements: Vec<u32> = [source].into_iter().chain(helper).map(|node| node.element.element_id).collect();
        let key_times = node.translation_keys.iter().chain(&node.scale_keys).map(|key| key.time);
        let key_times = key_times.chain(node.rotation_keys.iter().map(|key| key.time));
        let times = take.cycles.times(&elements, key_times, SAMPLES_PER_SECOND);
        if !times.is_empty() {
            let local_at = |time| transform(&ufbx::evaluate_transform(take.anim, source, time));
            let samples = sample(&times, take.start, local_at, transform_jumps);
            if samples.iter().all(|(_, local)| local.is_finite()) {
                chains.translation = self.chain(&samples, |&(time, local)| (time, local.translation))?;
                let rotations = self.chain(&samples, |&(time, local)| (time, local.rotation))?;
                chains.rotation = RotationChain::Quaternion(rotations);
                chains.scale = self.chain(&samples, |&(time, local)| (time, local.scale))?;
                return Ok(());
            }
            warnings.add_at(place("node", &source.element), "a curve cannot go on past its keys, and is held");
        }
        let vectors = |key: &ufbx::BakedVec3| (key.time - take.start, vector(key.value));
        chains.translation = self.chain(&node.translation_keys, vectors)?;
        chains.scale = self.chain(&node.scale_keys, vectors)?;
        let rotations = self.chain(&node.rotation_keys, |key| (key.time - take.start, rotation(key.value)))?;
        chains.rotation = RotationChain::Quaternion(rotations);
        Ok(())
    }

    /// As [`bake_node`](Self::bake_node), for each float channel of a blend channel.
    fn bake_blend_weight(
        &mut self,
        take: &Take,
        element: u32,
        keys: &[ufbx::BakedVec3],
        motion: &mut Motion,
    ) -> Result<(), Error> {
        let times = take.cycles.times(&[element], keys.iter().map(|key| key.time), SAMPLES_PER_SECOND);
        let source = &self.scene.elements[element as usize];
        let percent = |time| ufbx::evaluate_prop(take.anim, source, BLEND_WEIGHT, time).value_vec4.x;
        let samples = sample(&times, take.start, |time| (percent(time) / 100.0) as f32, |a, b| (a - b).abs() > JUMP);
        let is_extrapolated = !samples.is_empty() && samples.iter().all(|(_, weight)| weight.is_finite());
        for &channel in self.nodes.channels_of(element) {
            *motion.channel_mut(channel)? = if is_extrapolated {
                self.chain(&samples, |&sample| sample)?
            } else {
                self.chain(keys, |key| (key.time - take.start, (key.value.x / 100.0) as f32))?
            };
        }
        Ok(())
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

fn transform_jumps(before: &Transform, after: &Transform) -> bool {
    !(before.translation.abs_diff_eq(after.translation, JUMP)
        && before.rotation.abs_diff_eq(after.rotation, JUMP)
        && before.scale.abs_diff_eq(after.scale, JUMP))
}

/// Returns a value at each time from `start`, and two where it jumps, as at the end of a cycle.
fn sample<T>(times: &[f64], start: f64, value: impl Fn(f64) -> T, jumps: impl Fn(&T, &T) -> bool) -> Vec<(f64, T)> {
    let mut samples = Vec::new();
    for &time in times {
        let (before, after) = (value(time - INSTANT), value(time + INSTANT));
        if time > start && jumps(&before, &after) {
            samples.push((time - start, before));
        }
        samples.push((time - start, after));
    }
    samples
}
