//! Writes frames, meshes and animation sets.

mod animation;
mod mesh;
mod ticks;

use std::fmt::Display;

use bunraku_anim::glam::Mat4;
use bunraku_anim::{Mesh, Model, Motion};

use super::space::{Mirrors, mirror_matrix};
use crate::exchange::losses::{place, warn_of_motion};
use crate::exchange::names::{Names, join_allowed};
use crate::exchange::output::{Decimals, Output, Visit, depth_first};
use crate::warning::Warnings;
use crate::{Error, Format, WriteOptions};
use animation::Set;
use ticks::TickRate;

/// The templates that Direct3D does not register by itself.
const HEADER: &str = "xof 0303txt 0032

template AnimTicksPerSecond {
\t<9e415a43-7ba6-4a73-8743-b73d47e88476>
\tDWORD AnimTicksPerSecond;
}

template XSkinMeshHeader {
\t<3cf169ce-ff7c-44ab-93c0-f78f62d172e2>
\tWORD nMaxSkinWeightsPerVertex;
\tWORD nMaxSkinWeightsPerFace;
\tWORD nBones;
}

template SkinWeights {
\t<6f0d123b-bad2-4167-a0d0-80224f25fabb>
\tSTRING transformNodeName;
\tDWORD nWeights;
\tarray DWORD vertexIndices[nWeights];
\tarray FLOAT weights[nWeights];
\tMatrix4x4 matrixOffset;
}
";

/// The options have been checked: the motion is in the model.
pub(crate) fn write(model: &Model, options: &WriteOptions, warnings: &mut Warnings) -> Result<Vec<u8>, Error> {
    let bones = model.skeleton().bones();
    if bones.is_empty() {
        return Err(Error::invalid("DirectX .x cannot hold a model without bones"));
    }
    let chosen = model.motions().filter(|&(id, _)| options.motion.is_none_or(|only| only == id));
    let motions: Vec<&Motion> = chosen.map(|(_, motion)| motion).collect();
    let mut keys = 0;
    let sets = motions.iter().map(|motion| Set::new(motion, &mut keys).map_err(|error| error.at(place(motion))));
    let sets: Vec<Set<'_>> = sets.collect::<Result<_, _>>()?;
    let needed = sets.iter().map(Set::needed_rate).fold(TickRate::LOWEST, Ord::max);
    let rate = motions.iter().map(|motion| TickRate::highest_for(motion.length())).fold(needed, Ord::min);
    if rate < needed {
        warnings.add(format_args!("a motion is so long that keys were moved to {} ticks a second", rate.0));
    }

    let mut output = Output::default();
    output.line(HEADER);
    output.open("AnimTicksPerSecond {");
    output.line(format_args!("{};", rate.0));
    output.close();

    let mut names = Names::new(clean);
    let wanted: Vec<&str> = bones.iter().map(|bone| bone.name.as_str()).collect();
    let frame_names = names.take_all("Bone", &wanted, warnings);
    write_frames(&mut output, model, &frame_names, &mut names, warnings)?;

    // Nothing refers to a set, so it may keep a name that a frame has too.
    let wanted: Vec<&str> = motions.iter().map(|motion| motion.name()).collect();
    let set_names = Names::new(clean).take_all("Motion", &wanted, warnings);
    for ((motion, set), name) in motions.iter().zip(sets).zip(set_names) {
        warn_of_motion(Format::X, motion, warnings);
        set.write(&mut output, &name, &frame_names, rate).map_err(|error| error.at(place(motion)))?;
    }
    Ok(output.into_bytes())
}

/// A name is one word, which starts with no digit and is no keyword.
fn clean(name: &str) -> String {
    const KEYWORDS: &str = "array binary binary_resource char cstring double dword float sdword string sword \
                            template uchar ulonglong unicode word";
    let word = join_allowed(name, |character| character.is_alphanumeric() || matches!(character, '_' | '-'));
    let is_keyword = KEYWORDS.split(' ').any(|keyword| word.eq_ignore_ascii_case(keyword));
    let starts_as_number = word.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    if is_keyword || starts_as_number { format!("_{word}") } else { word }
}

fn write_frames(
    output: &mut Output,
    model: &Model,
    frame_names: &[String],
    names: &mut Names,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    let mut meshes: Vec<&Mesh> = model.sparse_meshes().iter().filter(|mesh| !mesh.triangles.is_empty()).collect();
    if meshes.iter().any(|mesh| mesh.hidden) {
        meshes.retain(|mesh| !mesh.hidden);
        warnings.add("DirectX .x cannot hide a mesh, so the hidden ones are left out");
    }
    if meshes.iter().any(|mesh| mesh.material.textures().next().is_some()) {
        warnings.add("DirectX .x cannot hold images: it names a base colour's side file, which is not copied");
    }
    let mirrors = Mirrors::of(model.skeleton());
    meshes.sort_by_key(|mesh| mesh.bone);
    if meshes.iter().any(|mesh| !mesh.morphs.is_empty()) {
        warnings.add("DirectX .x cannot hold morph targets");
    }
    for visit in depth_first(model.skeleton()) {
        let Visit::Enter(bone) = visit else {
            output.close();
            continue;
        };
        output.open(format_args!("Frame {} {{", frame_names[bone]));
        output.open("FrameTransformMatrix {");
        write_matrix(output, model.skeleton().bones()[bone].rest.to_mat4())?;
        output.close();
        let first = meshes.partition_point(|mesh| mesh.bone < bone);
        for mesh in meshes[first..].iter().take_while(|mesh| mesh.bone == bone) {
            mesh::write(output, mesh, &names.take(&mesh.name, "Mesh"), &mirrors, frame_names)?;
        }
    }
    Ok(())
}

fn write_matrix(output: &mut Output, matrix: Mat4) -> Result<(), Error> {
    if !matrix.is_finite() {
        return Err(Error::invalid("a bone's scale is too large to be written"));
    }
    output.line(format_args!("{};;", Decimals(&mirror_matrix(matrix).to_cols_array(), ',')));
    output.check_size()
}

/// Writes an item on each line, with commas between them and a semicolon after the last.
fn write_array<T: Display>(output: &mut Output, items: impl ExactSizeIterator<Item = T>) {
    let count = items.len();
    for (index, item) in items.enumerate() {
        output.line(format_args!("{item}{}", if index + 1 == count { ';' } else { ',' }));
    }
}

/// Writes a count, and then an array.
fn write_list<T: Display>(output: &mut Output, items: impl ExactSizeIterator<Item = T>) -> Result<(), Error> {
    output.line(format_args!("{};", items.len()));
    write_array(output, items);
    output.check_size()
}
