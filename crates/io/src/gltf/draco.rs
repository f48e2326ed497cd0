//! Primitives that are compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use serde_json::Value;

use super::accessor::{Component, Decoded};
use super::json::Fields;
use crate::{Error, ErrorKind};

/// About what the decoder's tables take for a face while it works.
const BYTES_PER_FACE: usize = 128;

/// Returns the indices, under the name `indices`, and each attribute, in `max_bytes` at most.
pub(super) fn decode(extension: &Value, bytes: &[u8], max_bytes: usize) -> Result<Vec<(String, Decoded)>, Error> {
    let damaged = || Error::invalid("it is damaged");
    let decode = || {
        let limits = DecodeLimits::default()
            .with_max_points((max_bytes / size_of::<[f32; 3]>()) as u64)
            .with_max_faces((max_bytes / BYTES_PER_FACE) as u64)
            .with_max_decoded_bytes(max_bytes as u64);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(|error| {
            match error.kind() {
                draco_core::ErrorKind::LimitExceeded => {
                    Error::new(ErrorKind::TooLarge, "the Draco data would pass the limit on bytes of meshes")
                }
                _ => Error::invalid(format_args!("it is damaged ({error})")),
            }
        })?;
        let indices = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
        let mut lists = vec![("indices".to_owned(), Decoded { bytes: indices, width: 1, component: Component::U32 })];
        let mut total = 0_usize;
        for name in extension["attributes"].as_object().into_iter().flat_map(|attributes| attributes.keys()) {
            let id = u32::try_from(extension["attributes"].required_whole(name)?).ok();
            let attribute = id.and_then(|id| mesh.attribute_by_unique_id(id));
            let attribute = attribute.ok_or_else(|| Error::invalid(format_args!("it has no {name}")))?;
            let component = component(attribute.data_type()).ok_or_else(damaged)?;
            let width = usize::from(attribute.num_components());
            let size = width * component.size();
            total = total.saturating_add(mesh.num_points().saturating_mul(size.max(1)));
            Error::check_limit("bytes of meshes", total, max_bytes)?;
            let mut bytes = Vec::new();
            for point in 0..mesh.num_points() as u32 {
                let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(size);
                bytes.extend(attribute.buffer().data().get(start..start.saturating_add(size)).ok_or_else(damaged)?);
            }
            lists.push((name.clone(), Decoded { bytes, width, component }));
        }
        Ok(lists)
    };
    std::panic::catch_unwind(decode).unwrap_or_else(|_| Err(damaged()))
}

fn component(data_type: DataType) -> Option<Component> {
    Some(match data_type {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 | DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        _ => return None,
    })
}
