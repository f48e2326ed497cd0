use std::io::Write;
use std::path::PathBuf;

use bunraku_anim::{BakeOptions, BoneMap, Clip, ClipSet, Deviation, LoopMode, Motion, RetargetOptions, RootMotion};
use bunraku_anim::{Storage, unknown_name};
use bunraku_io::takes::{Names, is_empty_take, name_or_file_stem};
use rayon::prelude::*;

use crate::failure::{Failure, Result};
use crate::input::{BAKED_EXTENSION, Input, Reading};
use crate::output::write_atomically;
use crate::terminal::{self, printable};
use crate::values::{path_ending_in, positive};

#[derive(clap::Args)]
pub(crate) struct Bake {
    /// The files with the motions, or `puppet`. The first gives the skeleton
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The file to write: .bunraku
    #[arg(short, long, value_name = "OUT", value_parser = path_ending_in(&[BAKED_EXTENSION]))]
    output: PathBuf,
    /// The most that a joint, or a point on its shell, may be off, as a part of the figure's size
    #[arg(long, value_name = "PART", default_value_t = BakeOptions::default().position_tolerance)]
    #[arg(value_parser = part, allow_negative_numbers = true)]
    tolerance: f32,
    /// How far from each joint its shell is, as a part of the figure's size
    #[arg(long, value_name = "PART", default_value_t = BakeOptions::default().shell)]
    #[arg(value_parser = part, allow_negative_numbers = true)]
    shell: f32,
    /// Mark a clip as playing once; give it for each such clip
    #[arg(long, value_name = "CLIP")]
    once: Vec<String>,
    /// Give every clip root motion, from the travel of this bone
    #[arg(long, value_name = "BONE")]
    root_motion: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

/// A motion, under the name that its clip gets.
struct Job {
    motion: Motion,
    /// What messages call its file.
    source: String,
    transfer: Transfer,
}

/// How a motion gets to the first input's skeleton.
enum Transfer {
    None,
    Bind(BoneMap),
    Retarget(BoneMap, Box<RetargetOptions>),
}

impl Bake {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let target = self.reading.open(Some(&self.inputs[0]))?;
        let root_motion = self.root_motion.as_deref().map(|bone| root_motion(&target, bone)).transpose()?;
        let mut jobs = self.jobs(&target)?;
        for name in &self.once {
            let index = find(&jobs, name)?;
            jobs[index].motion.set_loop_mode(LoopMode::Once);
        }
        let mut options = BakeOptions::compact();
        (options.position_tolerance, options.shell) = (self.tolerance, self.shell);

        let (mut baked, mut file_bytes) = (Vec::new(), 0);
        write_atomically(&self.output, || {
            let bar = terminal::progress("baking", jobs.len());
            let bake = |job: &Job| {
                let baked = job.bake(&options, root_motion.as_ref());
                bar.inc(1);
                baked
            };
            baked = jobs.par_iter().with_max_len(1).map(bake).collect::<Result<Vec<_>>>()?;
            let bytes =
                ClipSet::new(target.model().skeleton(), baked.iter().map(|(clip, _)| clip.clone()))?.to_bytes()?;
            file_bytes = bytes.len();
            Ok(bytes)
        })?;
        print_clips(&jobs, &baked, out)?;
        Ok(writeln!(out, "wrote {}: {file_bytes} bytes", printable(self.output.display()))?)
    }

    fn jobs(&self, target: &Input) -> Result<Vec<Job>> {
        let (mut jobs, mut names) = (Vec::new(), Names::default());
        for (index, path) in self.inputs.iter().enumerate() {
            let opened = if index == 0 { None } else { Some(self.reading.open(Some(path))?) };
            let (input, before) = (opened.as_ref().unwrap_or(target), jobs.len());
            for (_, motion) in input.model().motions().filter(|(_, motion)| !is_empty_take(motion)) {
                let transfer = Transfer::find(input, motion, target)?;
                let mut motion = motion.clone();
                motion.set_name(names.unique(&name_or_file_stem(motion.name(), path)));
                jobs.push(Job { motion, source: input.label.clone(), transfer });
            }
            if index > 0 && jobs.len() == before {
                terminal::warn(format_args!("{} has no motions", input.label));
            }
        }
        match (jobs.is_empty(), self.inputs.len()) {
            (true, 1) => Err(Failure::new(format_args!("{} has no motions", target.label))),
            (true, _) => Err(Failure::new("no input has any motions")),
            (false, _) => Ok(jobs),
        }
    }
}

impl Transfer {
    fn find(source: &Input, motion: &Motion, target: &Input) -> Result<Self> {
        let (from, to) = (source.model().skeleton(), target.model().skeleton());
        if from == to {
            return Ok(Self::None);
        }
        let by_name = BoneMap::by_name(from, to);
        let difference = match by_name.check_bind(motion) {
            Ok(()) => return Ok(Self::Bind(by_name)),
            Err(difference) => difference,
        };
        let map = BoneMap::detect(from, to).map_err(|error| {
            Failure::new(format_args!("{} and {}: {difference}, and {error}", source.label, target.label))
        })?;
        let options = RetargetOptions::from_skins(&map, source.model(), target.model())?;
        Ok(Self::Retarget(map, Box::new(options)))
    }
}

impl Job {
    fn bake(&self, options: &BakeOptions, root_motion: Option<&RootMotion>) -> Result<(Clip, Deviation)> {
        let bake = || {
            let motion = match &self.transfer {
                Transfer::None => self.motion.clone(),
                Transfer::Bind(map) => map.bind(&self.motion)?,
                Transfer::Retarget(map, options) => map.retarget_with(&self.motion, options)?,
            };
            let clip = Clip::bake_with(&motion, options)?;
            let deviation = clip.deviation(&motion, options)?;
            match root_motion {
                Some(root_motion) => Ok((clip.with_root_motion(root_motion)?, deviation)),
                None => Ok((clip, deviation)),
            }
        };
        bake().map_err(|error: bunraku_anim::Error| {
            Failure::new(format_args!("{}: motion \"{}\": {error}", self.source, self.motion.name()))
        })
    }
}

fn part(text: &str) -> std::result::Result<f32, &'static str> {
    Some(positive(text)? as f32).filter(|part| part.is_normal()).ok_or("it must be a part of the size, such as 0.001")
}

fn root_motion(input: &Input, bone: &str) -> Result<RootMotion> {
    let skeleton = input.model().skeleton();
    let names = skeleton.bones().iter().map(|bone| bone.name.as_str());
    let unknown = |_| Failure::new(format_args!("--root-motion: {}", unknown_name("bone", bone, names)));
    Ok(RootMotion::new(skeleton, skeleton.bone_named(bone).map_err(unknown)?)?)
}

/// Finds a clip as `--motion` does: by index, then by name, then by name in any letter case.
fn find(jobs: &[Job], wanted: &str) -> Result<usize> {
    let mut names = jobs.iter().map(|job| job.motion.name());
    (wanted.parse().ok().filter(|&index| index < jobs.len()))
        .or_else(|| names.clone().position(|name| name == wanted))
        .or_else(|| names.clone().position(|name| name.eq_ignore_ascii_case(wanted)))
        .ok_or_else(|| Failure::new(format_args!("--once: {}", unknown_name("clip", wanted, &mut names))))
}

fn print_clips(jobs: &[Job], baked: &[(Clip, Deviation)], out: &mut impl Write) -> Result {
    let width = terminal::column_width(baked.iter().map(|(clip, _)| printable(clip.name())).chain(["clip".into()]));
    writeln!(
        out,
        "{:4}  {:width$}  {:>8}  {:>9}  {:>9}  {:>14}",
        "", "clip", "seconds", "bytes", "error", "between frames"
    )?;
    for (index, (job, (clip, deviation))) in jobs.iter().zip(baked).enumerate() {
        let (name, seconds, bytes) = (printable(clip.name()), clip.length(), clip.file_bytes());
        let Deviation { on_frames, between_frames, .. } = deviation;
        write!(out, "{index:4}  {name:width$}  {seconds:8.3}  {bytes:9}  {on_frames:9.7}  {between_frames:14.7}")?;
        let notes = [
            (clip.loop_mode() == LoopMode::Once, "once"),
            (matches!(job.transfer, Transfer::Bind(_)), "bound"),
            (matches!(job.transfer, Transfer::Retarget(..)), "retargeted"),
            (clip.storage() != Storage::Compact, "not compact"),
        ];
        for (_, note) in notes.iter().filter(|(holds, _)| *holds) {
            write!(out, "  {note}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
