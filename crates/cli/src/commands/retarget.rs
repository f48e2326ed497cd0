use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_anim::{BoneMap, Motion, Pose, RetargetOptions};
use bunraku_io::takes::{is_empty_take, name_or_file_stem};
use clap::error::ErrorKind;

use crate::failure::{Failure, Result};
use crate::input::{Input, Reading};
use crate::output::Writing;
use crate::terminal::{self, bone_label, bone_list};
use crate::values::{Axis, finite, positive};

#[derive(clap::Args)]
#[command(override_usage = "bunraku retarget [OPTIONS] <SOURCE>... <TARGET> <OUT>")]
pub(crate) struct Retarget {
    /// The files with the motions, the file with the rig that gets them, and last the file to write: .glb, .gltf, .vrm,
    /// .vrma, .bvh or .x. SOURCE and TARGET may be `puppet`, and OUT may be a file that is read
    // One list, since clap would not let options stand between the files otherwise.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Frames a second, where OUT's format needs motions sampled [default: to suit the keys]
    #[arg(long, value_name = "RATE", value_parser = positive)]
    fps: Option<f64>,
    /// Name a take such as "mixamo.com" or "Take 001" after its file, and leave out such a take if it is empty
    #[arg(long)]
    name_by_file: bool,
    /// The index or name of the only motion to take from each SOURCE [default: all]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// JSON that adds to and overrides the matches: {"source bone": "target bone", "bone to ignore": null}
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Match by name alone and copy the keys as they are, for a motion made on the same rig
    #[arg(long, conflicts_with_all = ["travel_on_root", "plant_feet", "source_up", "source_pose", "target_pose"])]
    bind: bool,
    /// Give the hips' travel over the ground to the target's root bone
    #[arg(long)]
    travel_on_root: bool,
    /// Hold each foot still while the source's is planted
    #[arg(long)]
    plant_feet: bool,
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
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let [sources @ .., target, output] = &self.files[..] else { too_few_files() };
        if sources.is_empty() {
            too_few_files();
        }
        let mut writing = Writing::new(output, self.fps).unwrap_or_else(|error| error.exit());
        let target = self.reading.open(Some(target))?;
        if !self.bind {
            target.warn_of_doubtful_parts();
        }

        let (mut moved, mut report, mut last_matches) = (Vec::new(), Vec::new(), Vec::new());
        for path in sources {
            let source = self.reading.open(Some(path))?;
            let mut motions = source.one_or_all(self.motion.as_deref())?;
            if self.name_by_file && !motions.iter().all(|motion| is_empty_take(motion)) {
                motions.retain(|motion| !is_empty_take(motion));
            }
            if moved.is_empty() {
                writing.keep_rate_of(motions[0]);
            }
            let map = self.bone_map(&source, &target)?;
            for mut motion in self.transfer(&motions, &map, &source, &target)? {
                // A BVH's motion has no name but its file's.
                if self.name_by_file || motion.name().is_empty() {
                    motion.set_name(name_or_file_stem(motion.name(), path));
                }
                moved.push(motion);
            }

            let mut matches = Vec::new();
            print_matches(&map, &mut matches)?;
            if sources.len() > 1 {
                let note = if matches == last_matches { " matched the same" } else { "" };
                writeln!(report, "{}:{note}", terminal::printable(&source.label))?;
            }
            if matches != last_matches {
                report.extend(&matches);
            }
            last_matches = matches;
        }
        // The file is saved first, so that a reader who stops at the matches does not lose it.
        writing.save_with_added(target.document, moved, &mut report)?;
        Ok(out.write_all(&report)?)
    }

    fn transfer(&self, motions: &[&Motion], map: &BoneMap, source: &Input, target: &Input) -> Result<Vec<Motion>> {
        if !self.bind {
            source.warn_of_doubtful_parts();
        } else if let Some(fault) = motions.iter().find_map(|motion| map.check_rests(motion).err()) {
            let advice = "so copied keys may mangle the figure; retarget without --bind";
            terminal::warn(format_args!("{} and {}: {fault}, {advice}", source.label, target.label));
        }
        let mut options = RetargetOptions::from_skins(map, source.model(), target.model())?;
        options.travel_on_root = self.travel_on_root;
        options.plant_feet = self.plant_feet;
        options.source_up = self.source_up.map(Axis::direction);
        if let Some(time) = self.source_pose {
            options.source_reference = Some(pose_at(source, self.motion.as_deref(), time)?);
        }
        if let Some(time) = self.target_pose {
            options.target_reference = Some(pose_at(target, None, time)?);
        }
        let bar = terminal::progress("retargeting", motions.len());
        let moved = bar.wrap_iter(motions.iter()).map(|motion| {
            let moved = if self.bind { map.bind(motion) } else { map.retarget_with(motion, &options) };
            moved.map_err(|error| Failure::in_motion(motion, error))
        });
        moved.collect()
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

fn too_few_files() -> ! {
    clap::Error::raw(ErrorKind::TooFewValues, "retarget needs three files or more: <SOURCE>... <TARGET> <OUT>\n").exit()
}

fn pose_at(input: &Input, motion: Option<&str>, time: f64) -> Result<Pose> {
    let mut pose = Pose::new(input.model().skeleton());
    input.one_or_all(motion)?[0].sample(time as f32, &mut pose)?;
    Ok(pose)
}

fn apply_file(mut map: BoneMap, path: &Path) -> Result<BoneMap> {
    let pairs: BTreeMap<String, Option<String>> = bunraku_io::open_ron_or_json(path)?;
    let find = |rig: &str, skeleton: &bunraku_anim::Skeleton, name: &str| {
        let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&index| index < skeleton.bones().len());
        let missing = || Failure::in_file(path, format_args!("the {rig} has no bone \"{name}\""));
        skeleton.bone_named(name).ok().or_else(numbered).ok_or_else(missing)
    };
    let mut taken = HashSet::new();
    for (from, to) in &pairs {
        let source = find("source", map.source(), from)?;
        let Some(to) = to else {
            if let Some(target) = map.target_of(source) {
                map.remove(target);
            }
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
