//! Buffer views that are compressed with meshopt.

use meshoptimizer_rs::{Workspace, codec};
use serde_json::Value;

use super::json::Fields;
use crate::Error;

/// No mode does better: a block of 256 elements takes at least a byte for each four of their bytes.
const MAX_RATIO: usize = 1024;

/// Returns the view that an extension's bytes stand for. The caller has held its size against a limit.
pub(super) fn decode(extension: &Value, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (count, stride) = (extension.required_whole("count")?, extension.required_whole("byteStride")?);
    if count.saturating_mul(stride) / MAX_RATIO > bytes.len() {
        return Err(Error::invalid(format_args!("{} bytes cannot hold {count} elements", bytes.len())));
    }
    let decompress = match extension.text("mode") {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(Error::invalid(format_args!("{other:?} is not a mode of meshopt"))),
    };
    let filter: fn(&mut [u8], usize, usize, &mut Workspace) -> _ = match extension.text("filter") {
        "" | "NONE" => |_, _, _, _| Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        "COLOR" => codec::decode_filter_color,
        other => return Err(Error::invalid(format_args!("{other:?} is not a filter of meshopt"))),
    };
    let decoded = std::panic::catch_unwind(|| {
        let mut workspace = Workspace::default();
        let mut view = decompress(count, stride, bytes, &mut workspace).ok()?;
        filter(&mut view, count, stride, &mut workspace).ok().map(|()| view)
    });
    decoded.ok().flatten().ok_or_else(|| Error::invalid("it is damaged"))
}
