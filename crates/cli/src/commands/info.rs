use std::io::Write;
use std::path::PathBuf;

use bunraku_anim::{Clip, Humanoid, LoopMode, Motion, Skeleton, Symmetry};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::input::{BAKED_EXTENSION, Input, Reading, Take};
use crate::terminal::{self, bone_label, printable};

/// Deeper bones are indented no further, or a long chain would print a square of spaces.
const MAX_INDENT: usize = 32;

#[derive(clap::Args)]
pub(crate) struct Info {
    /// The model [default: the puppet]
    file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Info {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let input = self.reading.open_to_play(self.file.as_deref())?;
        if self.json {
            Ok(writeln!(out, "{}", terminal::json(&describe(&input, &input.symmetry(None)?)))?)
        } else {
            print(&input, out)
        }
    }
}

fn describe(input: &Input, symmetry: &Symmetry) -> Value {
    let (model, skeleton) = (input.model(), input.model().skeleton());
    let bones = skeleton.bones().iter().enumerate();
    let bones =
        bones.map(|(index, bone)| json!({"index": index, "node": bone.node, "name": bone.name, "parent": bone.parent}));

    let channels = skeleton.channels().iter().map(|channel| json!({"name": channel.name, "bone": channel.bone}));
    let meshes = model.sparse_meshes().iter().map(|mesh| {
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        json!({
            "name": mesh.name,
            "vertices": vertices,
            "triangles": triangles,
            "skinned": mesh.skin.is_some(),
            "hidden": mesh.hidden,
            "material": mesh.material.name,
        })
    });
    let motions = input.takes().enumerate().map(|(index, Take { motion, clip })| {
        let events =
            motion.events().iter().map(|event| json!({"name": event.name, "time": event.time, "end": event.end}));
        json!({
            "index": index,
            "name": motion.name(),
            "duration": motion.length(),
            "speed": motion.speed(),
            "loop": loop_name(motion),
            "events": Value::from_iter(events),
            "bytes": clip.map(Clip::file_bytes),
            "root_motion": clip.and_then(Clip::root_motion).map(|root| json!({"bone": root.bone()})),
        })
    });
    input.warn_of_doubtful_parts();
    let humanoid = input.humanoid();
    let parts = humanoid.parts().map(|(part, bone)| (part.to_string(), bone));
    json!({
        "format": input.document.format().map(|format| format.extension()).or(input.baked.as_ref().map(|_| BAKED_EXTENSION)),
        "bones": Value::from_iter(bones),
        "parts": Value::from_iter(parts),
        "part_warnings": humanoid.warnings(),
        "pairs": symmetry.pairs(),
        "unpaired": symmetry.unpaired(),
        "channels": Value::from_iter(channels),
        "meshes": Value::from_iter(meshes),
        "motions": Value::from_iter(motions),
        "warnings": Value::from_iter(input.document.warnings().iter().map(ToString::to_string)),
    })
}

fn print(input: &Input, out: &mut impl Write) -> Result {
    let (model, skeleton) = (input.model(), input.model().skeleton());
    let otherwise = if input.baked.is_some() { "baked" } else { "built in" };
    let format = input.document.format().map_or(otherwise.into(), |format| format.to_string());
    writeln!(out, "{} ({format})", printable(&input.label))?;

    writeln!(out, "\nbones: {}", skeleton.bones().len())?;
    print_tree(skeleton, out)?;
    input.warn_of_doubtful_parts();
    let humanoid = input.humanoid();
    print_parts(&humanoid, out)?;
    print_pairs(&input.symmetry(None)?, out)?;

    let triangles: usize = model.sparse_meshes().iter().map(|mesh| mesh.triangles.len()).sum();
    writeln!(out, "\nmeshes: {} ({triangles} triangles)", model.sparse_meshes().len())?;
    writeln!(out, "float channels: {}", skeleton.channels().len())?;

    writeln!(out, "\nmotions: {}", model.motions().len())?;
    let width = terminal::column_width(model.motions().map(|(_, motion)| printable(motion.name())));
    for (index, Take { motion, clip }) in input.takes().enumerate() {
        write!(
            out,
            "{index:4}  {:width$}  {:8.3} s  {}",
            printable(motion.name()),
            motion.length(),
            loop_name(motion)
        )?;
        if let Some(clip) = clip {
            write!(out, ", {} bytes", clip.file_bytes())?;
        }
        if let Some(root) = clip.and_then(Clip::root_motion) {
            write!(out, ", root motion: {}", bone_label(skeleton, root.bone()))?;
        }
        match motion.events().len() {
            0 => writeln!(out)?,
            count => writeln!(out, ", events: {count}")?,
        }
    }
    // The warnings themselves went to standard error.
    Ok(writeln!(out, "\nwarnings: {}", input.document.warnings().len() + humanoid.warnings().len())?)
}

fn print_tree(skeleton: &Skeleton, out: &mut impl Write) -> Result {
    let roots = skeleton.parents_first().filter(|&bone| skeleton.bones()[bone].parent.is_none());
    let mut waiting: Vec<(usize, usize)> = roots.rev().map(|root| (root, 0)).collect();
    while let Some((bone, depth)) = waiting.pop() {
        writeln!(out, "{bone:4}  {:indent$}{}", "", bone_label(skeleton, bone), indent = 2 * depth.min(MAX_INDENT))?;
        waiting.extend(skeleton.children(bone).rev().map(|child| (child, depth + 1)));
    }
    Ok(())
}

fn print_parts(humanoid: &Humanoid, out: &mut impl Write) -> Result {
    writeln!(out, "\nhumanoid parts: {}", humanoid.parts().count())?;
    let width = terminal::column_width(humanoid.parts().map(|(part, _)| part.to_string()));
    for (part, bone) in humanoid.parts() {
        writeln!(out, "      {part:width$}  {}", bone_label(humanoid.skeleton(), bone))?;
    }
    Ok(())
}

fn print_pairs(symmetry: &Symmetry, out: &mut impl Write) -> Result {
    let skeleton = symmetry.skeleton();
    writeln!(out, "\n{}", terminal::describe_symmetry(symmetry))?;
    let width = terminal::column_width(symmetry.pairs().iter().map(|&(left, _)| bone_label(skeleton, left)));
    for &(left, right) in symmetry.pairs() {
        writeln!(out, "      {:width$}  {}", bone_label(skeleton, left), bone_label(skeleton, right))?;
    }
    if !symmetry.unpaired().is_empty() {
        writeln!(out, "without a partner: {}", terminal::bone_list(skeleton, symmetry.unpaired().iter().copied()))?;
    }
    Ok(())
}

fn loop_name(motion: &Motion) -> &'static str {
    match motion.loop_mode() {
        LoopMode::Once => "once",
        LoopMode::PingPong => "ping-pong",
        _ => "loop",
    }
}
