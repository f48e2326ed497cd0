//! A motion's keys, as accessors in one buffer view.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::output::{Output, accessor, bounded_accessor, float_bytes};
use crate::Error;
use crate::gltf::accessor::Component;
use crate::gltf::extras;
use crate::gltf::json::{Fields, push};
use crate::gltf::track::Track;

/// Puts the keys of one motion into one view.
pub(super) struct KeyWriter<'a> {
    pub(super) output: &'a mut Output,
    view: usize,
    bytes: Vec<u8>,
    /// Most chains have the same times.
    times: HashMap<Vec<u8>, usize>,
}

impl<'a> KeyWriter<'a> {
    pub(super) fn new(output: &'a mut Output) -> Result<Self, Error> {
        Ok(Self { view: output.json.list("bufferViews")?.len(), output, bytes: Vec::new(), times: HashMap::new() })
    }

    /// Returns the accessors of the times and the values.
    pub(super) fn add(&mut self, track: &Track, width: usize) -> [usize; 2] {
        let time_bytes = float_bytes(&track.times);
        let times = self.times.get(&time_bytes).copied().unwrap_or_else(|| {
            let index = self.add_accessor(bounded_accessor(&track.times, 1), &time_bytes);
            self.times.insert(time_bytes, index);
            index
        });
        [times, self.add_accessor(accessor(Component::F32, track.numbers.len(), width), &float_bytes(&track.numbers))]
    }

    pub(super) fn add_accessor(&mut self, mut accessor: Value, bytes: &[u8]) -> usize {
        accessor["bufferView"] = self.view.into();
        accessor["byteOffset"] = self.bytes.len().into();
        self.bytes.extend(bytes);
        push(&mut self.output.json, "accessors", accessor)
    }

    pub(super) fn finish(self) {
        self.output.add_view(&self.bytes, json!({ "name": extras::VIEW_NAME }));
    }
}
