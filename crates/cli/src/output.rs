//! Writing models and pictures.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bunraku_anim::{Motion, MotionId, Track};
use bunraku_io::takes::Names;
use bunraku_io::{Destination, Document, Format, WriteOptions};
use clap::builder::TypedValueParser;

use crate::failure::Result;
use crate::terminal;
use crate::values::{path_ending_in, positive};

const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "vrma", "bvh", "x"];

#[derive(clap::Args)]
pub(crate) struct Writing {
    /// The file to write: .glb, .gltf, .vrm, .vrma, .bvh or .x. It may be a file that is read
    #[arg(value_parser = path_ending_in(MODEL_EXTENSIONS))]
    out: PathBuf,
    /// Frames a second, where OUT's format needs motions sampled [default: to suit the keys]
    #[arg(long, value_name = "RATE", value_parser = positive)]
    fps: Option<f64>,
}

impl Writing {
    /// For a command whose OUT ends a list of files.
    pub(crate) fn new(out: &Path, fps: Option<f64>) -> std::result::Result<Self, clap::Error> {
        let name = clap::Arg::new("OUT").required(true).index(1).num_args(1);
        let out =
            path_ending_in(MODEL_EXTENSIONS).parse_ref(&clap::Command::new("bunraku"), Some(&name), out.as_os_str())?;
        Ok(Self { out, fps })
    }

    /// Makes a BVH keep the frame rate of the recording that it is made from, unless another is asked for.
    pub(crate) fn keep_rate_of(&mut self, source: &Motion) {
        if self.holds_one_motion() {
            self.fps = self.fps.or_else(|| recorded_rate(source));
        }
    }

    fn holds_one_motion(&self) -> bool {
        Format::from_path(&self.out) == Some(Format::Bvh)
    }

    /// Writes a document with all its motions, or with `only` one.
    pub(crate) fn save(&self, document: &Document, only: Option<MotionId>, out: &mut impl Write) -> Result {
        let mut options = WriteOptions::default();
        options.motion = only;
        options.frames_per_second = self.fps;
        for warning in terminal::busy("writing", || document.save_with(&self.out, &options))? {
            terminal::warn(format_args!("{}: {warning}", self.out.display()));
        }
        Ok(writeln!(out, "wrote {}", terminal::printable(self.out.display()))?)
    }

    /// Writes a document with motions appended, each under a name of its own. A BVH gets the first of them alone.
    pub(crate) fn save_with_added(
        &self,
        mut document: Document,
        mut added: Vec<Motion>,
        out: &mut impl Write,
    ) -> Result {
        let holds_one = self.holds_one_motion();
        if holds_one && added.len() > 1 {
            let (path, name, count) = (self.out.display(), added[0].name(), added.len());
            terminal::warn(format_args!(
                "{path}: BVH holds one motion, so of {count} it gets \"{name}\"; see --motion"
            ));
            added.truncate(1);
        }
        let mut names: Names = document.model().motions().map(|(_, motion)| motion.name()).collect();
        let (mut last, mut lines) = (None, String::new());
        for mut motion in added {
            let name = names.unique(motion.name());
            let index = if holds_one { 0 } else { document.model().motions().len() };
            lines += &format!("  new motion {index}: {}\n", terminal::printable(&name));
            motion.set_name(name);
            last = Some(document.model_mut().add_motion(motion)?);
        }
        self.save(&document, last.filter(|_| holds_one), out)?;
        Ok(out.write_all(lines.as_bytes())?)
    }
}

/// Returns the rate of a motion whose rotation keys lie at even steps from end to end, as a capture's do.
fn recorded_rate(motion: &Motion) -> Option<f64> {
    // Keys that are sparser were set by hand, and keys that are denser are no real capture's.
    const RATES: RangeInclusive<f64> = 20.0..=1e4;
    // The part of a frame by which a key may miss it, since files round their times.
    const SLACK: f64 = 0.05;
    let chains = motion.bones().map(|(bone, _)| motion.key_times(Track::Rotation(bone), ..).collect::<Vec<f32>>());
    let times = chains.max_by_key(Vec::len)?;
    let rate = times.len().saturating_sub(1) as f64 / f64::from(motion.length());
    let even = times.iter().enumerate().all(|(frame, &time)| (f64::from(time) * rate - frame as f64).abs() < SLACK);
    (even && RATES.contains(&rate)).then_some(rate)
}

/// Replaces a file in one step, or not at all. The path is checked before `make` is called, which may take long.
pub(crate) fn write_atomically(path: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result {
    let destination = Destination::new(path)?;
    Ok(destination.write(&make()?)?)
}
