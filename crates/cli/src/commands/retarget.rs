use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_anim::{BoneMap, Pose, RetargetOptions};

use crate::failure::{Failure, Result};
use crate::input::{Axis, Input, Reading, finite};
use crate::output::Writing;
use crate::terminal::{self, bone_label, bone_list};

#[derive(clap::Args)]
pub(crate) struct Retarget {
    /// The file with the motions, or `puppet`
    source: PathBuf,
    /// The file with the rig that gets them, or `puppet`
    target: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// The index or name of the only motion to take [default: all]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// JSON that adds to and overrides the matches: {"source bone": "target bone", "bone to ignore": null}
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Match by name alone and copy the keys as they are, for a motion made on the same rig
    #[arg(long, conflicts_with_all = ["travel_on_root", "source_up", "source_pose", "target_pose"])]
    bind: bool,
    /// Give the hips' travel over the ground to the target's root bone
    #[arg(long)]
    travel_on_root: bool,
    /// The axis that is up in SOURCE's motions, if not the one that is up in its rest pose
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true)]
    source_up: Option<Axis>,
    /// A time in SOURCE's first motion, or in M, at which it stands upright; used in place of its rest pose
    #[arg(long, value_name = "T", value_parser = finite)]
    source_pose: Option<f64>,
    /// A time in TARGET's first motion at which it stands upright; used in place of its rest pose
    #[arg(long, value_name = "T", value_parser = finite)]
    target_pose: Option<f64>,
    #[command(flatten)]
    reading: Reading,
}

impl Retarget {
    pub(crate) fn run(mut self, out: &mut impl Write) -> Result {
        let (source, target) = (self.reading.open(Some(&self.source))?, self.reading.open(Some(&self.target))?);
        let motions = source.one_or_all(self.motion.as_deref())?;
        self.writing.keep_rate_of(motions[0]);
        let map = self.bone_map(&source, &target)?;
        let mut options = RetargetOptions::from_skins(&map, source.model(), target.model())?;
        options.travel_on_root = self.travel_on_root;
        options.source_up = self.source_up.map(Axis::direction);
        if let Some(time) = self.source_pose {
            options.source_reference = Some(pose_at(&source, self.motion.as_deref(), time)?);
        }
        if let Some(time) = self.target_pose {
            options.target_reference = Some(pose_at(&target, None, time)?);
        }

        let bar = terminal::progress("retargeting", motions.len());
        let moved = bar.wrap_iter(motions.into_iter()).map(|motion| {
            let moved = if self.bind { map.bind(motion) } else { map.retarget_with(motion, &options) };
            let mut moved = moved.map_err(|error| Failure::in_motion(motion, error))?;
            // A BVH's motion has no name but its file's.
            if moved.name().is_empty() {
                moved.set_name(self.source.file_stem().unwrap_or_default().to_string_lossy());
            }
            Ok(moved)
        });
        let moved = moved.collect::<Result<_>>()?;
        drop(bar);

        // The file is saved first, so that a reader who stops at the matches does not lose it.
        let mut saved = Vec::new();
        self.writing.save_with_added(target.document, moved, &mut saved)?;
        print_matches(&map, out)?;
        Ok(out.write_all(&saved)?)
    }

    fn bone_map(&self, source: &Input, target: &Input) -> Result<BoneMap> {
        let (from, to) = (source.model().skeleton(), target.model().skeleton());
        let found = if self.bind { Ok(BoneMap::by_name(from, to)) } else { BoneMap::detect(from, to) };
        match &self.map {
            Some(path) => apply_file(found.unwrap_or_else(|_| BoneMap::new(from, to)), path),
            None => found.map_err(|error| {
                Failure::new(format_args!("{} and {}: {error}; pair bones with --map", source.label, target.label))
            }),
        }
    }
}

fn pose_at(input: &Input, motion: Option<&str>, time: f64) -> Result<Pose> {
    let mut pose = Pose::new(input.model().skeleton());
    input.one_or_all(motion)?[0].sample(time as f32, &mut pose)?;
    Ok(pose)
}

fn apply_file(mut map: BoneMap, path: &Path) -> Result<BoneMap> {
    let pairs: BTreeMap<String, Option<String>> = bunraku_io::open_written(path)?;
    let find = |rig: &str, skeleton: &bunraku_anim::Skeleton, name: &str| {
        let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&index| index < skeleton.bones().len());
        let missing = || Failure::in_file(path, format_args!("the {rig} has no bone \"{name}\""));
        skeleton.bone_named(name).ok().or_else(numbered).ok_or_else(missing)
    };
    let mut taken = HashSet::new();
    for (from, to) in &pairs {
        let source = find("source", map.source(), from)?;
        let Some(to) = to else {
            map.target_of(source).and_then(|target| map.remove(target));
            continue;
        };
        let target = find("target", map.target(), to)?;
        if !taken.insert(target) {
            return Err(Failure::in_file(path, format_args!("the target's bone \"{to}\" is given twice")));
        }
        map.insert(source, target)?;
    }
    Ok(map)
}

fn print_matches(map: &BoneMap, out: &mut impl Write) -> Result {
    let (source, target) = (|bone| bone_label(map.source(), bone), |bone| bone_label(map.target(), bone));
    let width = terminal::column_width(map.pairs().map(|(from, _)| source(from)));
    writeln!(out, "matches: {}", map.pairs().count())?;
    for (from, to) in map.pairs() {
        writeln!(out, "  {:width$} -> {}", source(from), target(to))?;
    }
    let unmatched = [bone_list(map.source(), map.unmatched_source()), bone_list(map.target(), map.unmatched_target())];
    for (rig, bones) in ["source", "target"].into_iter().zip(unmatched).filter(|(_, bones)| !bones.is_empty()) {
        writeln!(out, "unmatched in the {rig}: {bones}")?;
    }
    Ok(())
}
