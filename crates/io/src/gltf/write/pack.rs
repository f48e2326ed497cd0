//! Joins the bytes that views cover into one buffer.

use std::ops::Range;

use serde_json::{Value, json};

use super::output::Output;
use crate::Error;
use crate::gltf::Source;
use crate::gltf::asset::byte_range;
use crate::gltf::extensions::{self, MESHOPT};
use crate::gltf::json::{Fields, Place, members_mut, remove, set_list};
use crate::warning::Warnings;

/// A run of an old buffer's bytes, and where it starts in the new one.
struct Span {
    old: Range<usize>,
    start: usize,
}

/// Returns the content of buffer 0. Buffers that could not be read come after it, with the URIs that they had.
pub(super) fn pack(output: &mut Output, source: Option<&Source>, warnings: &mut Warnings) -> Result<Vec<u8>, Error> {
    let Output { json, added, .. } = output;
    let old = source.into_iter().flat_map(|source| &source.asset.buffers);
    let buffers: Vec<Option<&[u8]>> =
        old.map(|buffer| buffer.as_ref().ok().map(|bytes| &bytes[..])).chain([Some(&added[..])]).collect();

    let mut ranges = vec![Vec::new(); buffers.len()];
    visit_views(json, |view| {
        let index = view.required_whole("buffer")?;
        let absent = || Error::invalid(format_args!("{} does not exist", Place("buffers", index)));
        if let Some(bytes) = buffers.get(index).ok_or_else(absent)? {
            ranges[index].push(byte_range(view, bytes)?);
        }
        Ok(())
    })?;
    let mut binary = Vec::new();
    let copy = |(bytes, ranges): (&Option<&[u8]>, _)| copy_spans(bytes.unwrap_or_default(), ranges, &mut binary);
    let spans: Vec<Vec<Span>> = buffers.iter().zip(ranges).map(copy).collect();

    let new_indices = list_buffers(json, &buffers, binary.len(), warnings)?;
    visit_views(json, |view| {
        let index = view.required_whole("buffer")?;
        view["buffer"] = new_indices[index].into();
        if buffers[index].is_some() {
            let offset = view.whole("byteOffset")?.unwrap_or(0);
            let span = &spans[index][spans[index].partition_point(|span| span.old.start <= offset) - 1];
            view["byteOffset"] = (span.start + offset - span.old.start).into();
        }
        Ok(())
    })?;
    Ok(binary)
}

/// Visits everything that names a range of a buffer.
fn visit_views(json: &mut Value, mut visit: impl FnMut(&mut Value) -> Result<(), Error>) -> Result<(), Error> {
    for (index, view) in members_mut(json.get_mut("bufferViews")).enumerate() {
        let locate = |error: Error| error.at(Place("bufferViews", index));
        visit(view).map_err(locate)?;
        for name in MESHOPT {
            let compressed = view.get_mut("extensions").and_then(|extensions| extensions.get_mut(name));
            if let Some(compressed) = compressed {
                visit(compressed).map_err(locate)?;
            }
        }
    }
    Ok(())
}

/// Bytes that several views cover are copied once, and every offset keeps its alignment.
fn copy_spans(bytes: &[u8], mut ranges: Vec<Range<usize>>, binary: &mut Vec<u8>) -> Vec<Span> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        let start = range.start / 4 * 4;
        match merged.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(start..range.end),
        }
    }
    let copy = |old: Range<usize>| {
        let start = binary.len().next_multiple_of(4);
        binary.resize(start, 0);
        binary.extend(&bytes[old.clone()]);
        Span { old, start }
    };
    merged.into_iter().map(copy).collect()
}

/// Rewrites the list of buffers, and returns the new index of each old one.
fn list_buffers(
    json: &mut Value,
    buffers: &[Option<&[u8]>],
    length: usize,
    warnings: &mut Warnings,
) -> Result<Vec<usize>, Error> {
    let old = json.list("buffers")?;
    let mut list = Vec::new();
    if length > 0 {
        let first_read = old.iter().zip(buffers).find(|(_, bytes)| bytes.is_some());
        let mut joined = first_read.map_or(json!({}), |(buffer, _)| buffer.clone());
        remove(&mut joined, "uri");
        joined["byteLength"] = length.into();
        list.push(joined);
    }
    let mut new_indices = vec![0; buffers.len()];
    for (index, buffer) in old.iter().enumerate().filter(|&(index, _)| buffers[index].is_none()) {
        if extensions::meshopt(buffer).is_none() {
            warnings.add_at(Place("buffers", index), "the buffer could not be read, and only its reference is kept");
        }
        new_indices[index] = list.len();
        list.push(buffer.clone());
    }
    set_list(json, "buffers", list);
    Ok(new_indices)
}
