//! Hands a file to ufbx, within limits.

use std::collections::HashSet;

use ufbx::{AllocatorOpts, ErrorType, LoadOpts, ProgressCb, ProgressResult, SceneRoot};

use super::BINARY_MAGIC;
use crate::warning::Warnings;
use crate::{Error, ErrorKind, ReadOptions, text};

/// Returns the scene right-handed, y up and in metres, in nodes that each inherit their parent's whole matrix.
///
/// With it come the meshes whose geometric transform mirrors, which ufbx applies without turning their faces round.
pub(super) fn scene(
    bytes: &[u8],
    options: &ReadOptions,
    warnings: &mut Warnings,
) -> Result<(SceneRoot, HashSet<u32>), Error> {
    let text = (!bytes.starts_with(BINARY_MAGIC)).then(|| text::decode(bytes, warnings));
    // ufbx ends a comment at LF alone.
    let text = text.map(|text| if text.contains('\n') { text } else { text.replace('\r', "\n").into() });
    let content = text.as_ref().map_or(bytes, |text| text.trim_end_matches(['\0', '\x1a']).as_bytes());

    // ufbx's errors give no place, but its progress does.
    let mut reached = 0;
    let mut follow = |progress: &ufbx::Progress| {
        reached = progress.bytes_read as usize;
        ProgressResult::Continue
    };
    let followed = LoadOpts { progress_cb: ProgressCb::Mut(&mut follow), ..settings(content.len(), options) };
    let scene = ufbx::load_memory(content, followed).map_err(|error| {
        let reached = if error.type_ == ErrorType::TruncatedFile { content.len() } else { reached.min(content.len()) };
        let line = content[..reached].iter().filter(|&&byte| byte == b'\n').count() + 1;
        convert_error(&error).at(if text.is_some() {
            format!("near line {line}")
        } else {
            format!("near byte {reached}")
        })
    })?;
    for warning in &scene.metadata.warnings {
        warnings.add(format_args!("a fault in the file was passed over: {}", warning.description));
    }
    if !scene.nodes.iter().any(|node| node.mesh.is_some()) {
        return Ok((scene, HashSet::new()));
    }
    // An applied transform leaves no trace, so the nodes alone are read again.
    let geometry_transform_handling = ufbx::GeometryTransformHandling::Preserve;
    let nodes_only =
        LoadOpts { ignore_all_content: true, geometry_transform_handling, ..settings(content.len(), options) };
    let plain = ufbx::load_memory(content, nodes_only).map_err(|error| convert_error(&error))?;
    let mirroring =
        plain.nodes.iter().filter(|node| super::vector(node.geometry_transform.scale).element_product() < 0.0);
    Ok((scene, mirroring.filter_map(|node| Some(node.mesh.as_ref()?.element.typed_id)).collect()))
}

fn settings<'a>(file_bytes: usize, options: &ReadOptions) -> LoadOpts<'a> {
    // Real files take up to about 20 times their size. The rest is for arrays that compress unusually well.
    const GROWTH: usize = 256;
    let memory = file_bytes.saturating_mul(GROWTH).min(options.max_mesh_bytes);
    LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        node_depth_limit: u32::try_from(options.max_depth.max(1)).unwrap_or(u32::MAX),
        file_format: ufbx::FileFormat::Fbx,
        load_external_files: false,
        skip_skin_vertices: true,
        // By default ufbx gives a corner that has no normal the list's last one, which hides that it is missing.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        use_blender_pbr_material: true,
        progress_interval_hint: 256,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::Z,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..LoadOpts::default()
    }
}

/// Allows `bytes`, on top of what ufbx needs for any file.
pub(super) fn allocator(bytes: usize) -> AllocatorOpts {
    const BASE_BYTES: usize = 32 << 20;
    AllocatorOpts { memory_limit: bytes.saturating_add(BASE_BYTES), ..AllocatorOpts::default() }
}

pub(super) fn convert_error(error: &ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::OutOfMemory | ErrorType::MemoryLimit | ErrorType::AllocationLimit => {
            Error::new(ErrorKind::TooLarge, "reading this would pass the limit on memory")
        }
        ErrorType::NodeDepthLimit => Error::new(ErrorKind::TooLarge, "the nodes are nested deeper than the limit"),
        ErrorType::UnsupportedVersion => Error::unsupported("this version of FBX cannot be read"),
        ErrorType::TruncatedFile | ErrorType::EmptyFile => Error::invalid("the FBX file is truncated"),
        ErrorType::Unknown => Error::invalid("the FBX data is damaged or truncated"),
        _ => Error::invalid(format_args!("the FBX data is damaged: {}", error.description)),
    }
}
