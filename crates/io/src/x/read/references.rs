//! What frames refer to: matrices, meshes and other frames.

use bunraku_anim::{Bone, Mesh, Transform};

use super::by_name::ByName;
use super::file::File;
use crate::exchange::cursor::Line;
use crate::exchange::surface::MeshBudget;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

pub(super) struct Resolved {
    /// Each mesh with each frame that holds it or refers to it. A mesh without one gets a bone of its own.
    pub(super) placed: Vec<(usize, usize)>,
    /// Each bone that is a copy, with the bone that it copies, which comes before it.
    pub(super) copies: Vec<(usize, usize)>,
}

pub(super) fn resolve(
    file: &mut File<'_>,
    frames: &ByName,
    options: &ReadOptions,
    budget: &mut MeshBudget,
    warnings: &mut Warnings,
) -> Result<Resolved, Error> {
    let meshes = ByName::new(file.meshes.iter().map(|mesh| mesh.label));
    let transforms = ByName::new(file.transforms.iter().map(|transform| transform.0));
    let mut above: Vec<usize> = file.bones.iter().zip(0..).map(|(bone, index)| bone.parent.unwrap_or(index)).collect();
    let (mut placed, mut repeats) = (Vec::new(), Vec::new());
    let mut is_placed = vec![false; file.meshes.len()];
    for &(frame, label, line) in &file.references {
        if let Some(transform) = transforms.find_exactly(label, line, warnings) {
            file.bones[frame].rest = file.transforms[transform].1;
        } else if let Some(mesh) = meshes.find(label, line, warnings) {
            placed.push((mesh, frame));
            is_placed[mesh] = true;
        } else if let Some(child) = frames.find(label, line, warnings) {
            if file.bones[child].parent.is_none() && root(&mut above, frame) != child {
                (file.bones[child].parent, above[child]) = (Some(frame), frame);
            } else {
                repeats.push((frame, child, line));
            }
        } else if let Some(transform) = transforms.find(label, line, warnings) {
            file.bones[frame].rest = file.transforms[transform].1;
        } else {
            warnings.add_at(line, format_args!("the reference to {label} names no mesh or frame, and was left out"));
        }
    }
    for (index, mesh) in file.meshes.iter().enumerate() {
        if let Some(frame) = mesh.frame {
            placed.push((index, frame));
        } else if !is_placed[index] {
            placed.push((index, file.bones.len()));
            file.bones.push(Bone::new(mesh.label.name, None, Transform::IDENTITY));
        }
    }
    placed.sort_unstable();
    let mut resolved = Resolved { placed, copies: Vec::new() };
    if !repeats.is_empty() {
        resolved.copy_frames(&mut file.bones, &repeats, options, budget, warnings)?;
    }
    Ok(resolved)
}

impl Resolved {
    /// A bone has one parent, so each further frame that refers to it gets a copy, with all that is below it.
    fn copy_frames(
        &mut self,
        bones: &mut Vec<Bone>,
        repeats: &[(usize, usize, Line)],
        options: &ReadOptions,
        budget: &mut MeshBudget,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let (mut children, mut meshes) = (vec![Vec::new(); bones.len()], vec![Vec::new(); bones.len()]);
        for (index, bone) in bones.iter().enumerate() {
            if let Some(parent) = bone.parent {
                children[parent].push(index);
            }
        }
        for &(mesh, bone) in self.placed.iter() {
            meshes[bone].push(mesh);
        }
        let mut visited = bones.len();
        for &(frame, top, line) in repeats {
            // Each bone to copy, and the parent that its copy gets.
            let mut branch = vec![(top, frame)];
            let mut next = 0;
            while let Some(&(bone, _)) = branch.get(next) {
                branch.extend(children[bone].iter().map(|&child| (child, bones.len() + next)));
                next += 1;
            }
            visited += branch.len();
            Error::check_limit("bones", visited, options.max_bones).map_err(|error| error.at(line))?;
            if branch.iter().any(|&(bone, _)| bone == frame) {
                warnings.add_at(line, "a reference would make a frame its own ancestor, and was left out");
                continue;
            }
            for (original, parent) in branch {
                let (copy, Bone { name, rest, .. }) = (bones.len(), &bones[original]);
                budget
                    .spend::<u8>(name.len() + meshes[original].len() * size_of::<Mesh>())
                    .map_err(|error| error.at(line))?;
                bones.push(Bone::new(name, Some(parent), *rest));
                children.push(Vec::new());
                children[parent].push(copy);
                meshes.push(meshes[original].clone());
                self.placed.extend(meshes[copy].iter().map(|&mesh| (mesh, copy)));
                self.copies.push((copy, original));
            }
        }
        Ok(())
    }
}

/// Union-find with path halving: `above` has some ancestor of each frame, or for a root the frame itself.
fn root(above: &mut [usize], mut frame: usize) -> usize {
    while above[frame] != frame {
        above[frame] = above[above[frame]];
        frame = above[frame];
    }
    frame
}
