//! Opening a file, and finding a motion in it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use bunraku_anim::{Clip, ClipSet, Error, Humanoid, Model, Motion, MotionId, Pose, Symmetry, SymmetryOptions};
use bunraku_io::{Document, PositionChannels, ReadOptions};

use crate::failure::{Failure, Result};
use crate::terminal;
use crate::values::{Axis, has_extension, positive};

/// Stands for the built-in puppet, unless a file has this name.
const PUPPET: &str = "puppet";

pub(crate) const BAKED_EXTENSION: &str = "bunraku";

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// What the position channels of a BVH file do to OFFSET
    #[arg(long, value_name = "HOW", value_enum, default_value_t = Positions::Auto)]
    bvh_positions: Positions,
    /// The tick rate of a .x file [default: the one it declares, or 4800]
    #[arg(long, value_name = "RATE", value_parser = positive)]
    ticks_per_second: Option<f64>,
    /// Read side files that lie outside the model's folder
    #[arg(long)]
    allow_outside_folder: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Positions {
    /// Replace it, unless that would collapse the skeleton
    Auto,
    /// Replace it
    Replace,
    /// Add to it
    Add,
}

impl Reading {
    /// Opens a file that may be a baked one, for a command that only plays motions.
    pub(crate) fn open_to_play(&self, path: Option<&Path>) -> Result<Input> {
        match path.filter(|path| is_baked(path)) {
            Some(path) => open_baked(path),
            None => self.open(path),
        }
    }

    /// Opens a file with keys, or the puppet, and prints the warnings.
    pub(crate) fn open(&self, path: Option<&Path>) -> Result<Input> {
        if let Some(path) = path.filter(|path| is_baked(path)) {
            return Err(Failure::in_file(
                path,
                "a baked file has no keys or meshes; use the file that it was made from",
            ));
        }
        let Some(path) = path.filter(|path| *path != Path::new(PUPPET) || path.is_file()) else {
            return Ok(Input {
                document: bunraku_preview::puppet().into(),
                label: "the puppet".into(),
                default_motion: Some("walk"),
                baked: None,
            });
        };
        let mut options = ReadOptions::default();
        options.ticks_per_second = self.ticks_per_second;
        options.allow_outside_folder = self.allow_outside_folder;
        options.position_channels = match self.bvh_positions {
            Positions::Auto => PositionChannels::Auto,
            Positions::Replace => PositionChannels::Replace,
            Positions::Add => PositionChannels::Add,
        };
        let document = terminal::busy("reading", || Document::open_with(path, &options))?;
        let label = path.display().to_string();
        for warning in document.warnings().iter() {
            terminal::warn(format_args!("{label}: {warning}"));
        }
        Ok(Input { document, label, default_motion: None, baked: None })
    }
}

fn is_baked(path: &Path) -> bool {
    let mut start = [0; 8];
    let mut has_magic =
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && ClipSet::is_baked_file(&start);
    path.is_file() && (has_extension(path, BAKED_EXTENSION) || has_magic())
}

fn open_baked(path: &Path) -> Result<Input> {
    let bytes = fs::read(path).map_err(|error| Failure::in_file(path, error))?;
    let baked = ClipSet::from_bytes(&bytes).map_err(|error| Failure::in_file(path, error))?;
    let mut model = Model::new(baked.skeleton().clone());
    for clip in baked.clips() {
        let mut motion = Motion::empty(clip.name(), clip.skeleton(), clip.length())?;
        motion.set_speed(clip.speed())?;
        motion.set_loop_mode(clip.loop_mode());
        for event in clip.events() {
            motion.add_event(event.clone())?;
        }
        model.add_motion(motion)?;
    }
    Ok(Input { document: model.into(), label: path.display().to_string(), default_motion: None, baked: Some(baked) })
}

/// A motion to play: by its keys, or by its clip if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Take<'a> {
    pub(crate) motion: &'a Motion,
    pub(crate) clip: Option<&'a Clip>,
}

impl Take<'_> {
    fn is_empty(self) -> bool {
        match self.clip {
            Some(clip) => clip.length() == 0.0,
            None => self.motion.bones().next().is_none() && self.motion.channels().next().is_none(),
        }
    }

    pub(crate) fn sample(self, time: f32, pose: &mut Pose) -> std::result::Result<(), Error> {
        match self.clip {
            Some(clip) => clip.sample(time, pose),
            None => self.motion.sample(time, pose),
        }
    }
}

pub(crate) struct Input {
    pub(crate) document: Document,
    /// What messages call it.
    pub(crate) label: String,
    /// The motion to show when none is asked for, if not the first.
    default_motion: Option<&'static str>,
    /// The clips of a baked file. The document has a motion for each, with all but its keys.
    pub(crate) baked: Option<ClipSet>,
}

impl Input {
    pub(crate) fn model(&self) -> &Model {
        self.document.model()
    }

    pub(crate) fn takes(&self) -> impl Iterator<Item = Take<'_>> {
        let clip = |index: usize| self.baked.as_ref().map(|baked| &baked.clips()[index]);
        self.model().motions().enumerate().map(move |(index, (_, motion))| Take { motion, clip: clip(index) })
    }

    /// Finds a motion by index, then by name, then by name in any letter case. An index comes first so that every
    /// motion can be reached, whatever the names.
    pub(crate) fn find(&self, wanted: &str) -> Result<(MotionId, &Motion)> {
        let motions = || self.model().motions();
        (wanted.parse().ok().and_then(|index| motions().nth(index)))
            .or_else(|| motions().find(|(_, motion)| motion.name() == wanted))
            .or_else(|| motions().find(|(_, motion)| motion.name().eq_ignore_ascii_case(wanted)))
            .ok_or_else(|| Failure::new(format_args!("{} has no motion \"{wanted}\"; {}", self.label, self.choices())))
    }

    /// Returns the motion that is asked for or the default one; `None` only if there are no motions.
    pub(crate) fn one(&self, wanted: Option<&str>) -> Result<Option<Take<'_>>> {
        let Some(wanted) = wanted.or(self.default_motion) else { return Ok(self.takes().next()) };
        let (_, found) = self.find(wanted)?;
        Ok(self.takes().find(|take| std::ptr::eq(take.motion, found)))
    }

    /// As [`one`](Self::one), but passes over motions that show nothing, such as the empty take that starts many FBX
    /// files.
    pub(crate) fn one_to_show(&self, wanted: Option<&str>) -> Result<Option<Take<'_>>> {
        match self.takes().find(|take| !take.is_empty()) {
            Some(take) if wanted.or(self.default_motion).is_none() => Ok(Some(take)),
            _ => self.one(wanted),
        }
    }

    /// Returns the motion that is asked for, or all of them. There must be one.
    pub(crate) fn one_or_all(&self, wanted: Option<&str>) -> Result<Vec<&Motion>> {
        match wanted {
            Some(wanted) => Ok(vec![self.find(wanted)?.1]),
            None if self.model().motions().len() == 0 => {
                Err(Failure::new(format_args!("{} has no motions", self.label)))
            }
            None => Ok(self.model().motions().map(|(_, motion)| motion).collect()),
        }
    }

    pub(crate) fn symmetry(&self, axis: Option<Axis>) -> Result<Symmetry> {
        let mut options = SymmetryOptions::default();
        options.mirror = axis.map(Axis::mirror);
        Ok(match self.takes().find(|take| !take.is_empty()).and_then(|take| take.clip) {
            Some(clip) => Symmetry::from_clip(clip, &options)?,
            None => Symmetry::from_model(self.model(), &options)?,
        })
    }

    pub(crate) fn humanoid(&self) -> Humanoid {
        Humanoid::new(self.model().skeleton())
    }

    pub(crate) fn warn_of_doubtful_parts(&self) {
        for doubt in self.humanoid().warnings().iter() {
            terminal::warn(format_args!("{}: {doubt}", self.label));
        }
    }

    fn choices(&self) -> String {
        const LISTED: usize = 20;
        let motions = self.model().motions().enumerate();
        let names: Vec<_> =
            motions.take(LISTED).map(|(index, (_, motion))| format!("{index} \"{}\"", motion.name())).collect();
        match self.model().motions().len() {
            0 => "it has none".into(),
            1..=LISTED => format!("it has {}", names.join(", ")),
            count => format!("it has {} and {} more", names.join(", "), count - LISTED),
        }
    }
}
