use std::io::Write;
use std::path::PathBuf;

use bunraku_anim::{LoopOptions, Motion};
use bunraku_io::takes::name_or_file_stem;

use crate::failure::{Failure, Result};
use crate::input::Reading;
use crate::output::Writing;
use crate::terminal;
use crate::up_axis::default_up;
use crate::values::{Axis, finite, positive};

#[derive(clap::Args)]
pub(crate) struct Loop {
    /// The file to read, or `puppet`
    #[arg(value_name = "IN")]
    file: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// The motion's index or name [default: the first that is not empty]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// Where the loop begins, in seconds [default: found, or with --to, the start]
    #[arg(long, value_name = "T", value_parser = finite, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Where the loop ends, in seconds [default: found, or with --from, the end]
    #[arg(long, value_name = "T", value_parser = finite, allow_negative_numbers = true)]
    to: Option<f64>,
    /// The least length of a loop that is found
    #[arg(long, value_name = "S", value_parser = seconds, conflicts_with_all = ["from", "to"])]
    #[arg(default_value_t = *LoopOptions::default().seconds.start())]
    shortest: f32,
    /// The greatest length of a loop that is found
    #[arg(long, value_name = "S", value_parser = seconds, conflicts_with_all = ["from", "to"])]
    #[arg(default_value_t = *LoopOptions::default().seconds.end())]
    longest: f32,
    /// Keep the travel over the ground, for root motion
    #[arg(long)]
    keep_travel: bool,
    /// Do not turn the loop to face forwards
    #[arg(long)]
    keep_facing: bool,
    /// Do not mark the footfalls
    #[arg(long)]
    no_footfalls: bool,
    /// Stretch or squeeze the loop to this length
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
    /// Drop the keys without which no bone strays farther than this, in the model's units
    #[arg(long, value_name = "DISTANCE", value_parser = positive)]
    reduce: Option<f64>,
    #[command(flatten)]
    reading: Reading,
}

impl Loop {
    pub(crate) fn run(mut self, out: &mut impl Write) -> Result {
        let input = self.reading.open(Some(&self.file))?;
        let take = input.one_to_show(self.motion.as_deref())?;
        let take = take.ok_or_else(|| Failure::new(format_args!("{} has no motions", input.label)))?;
        if let Axis::Z = default_up(&input, Some(take)) {
            return Err(Failure::new(format_args!(
                "{}: the figure stands along z; first convert it with --up z",
                input.label
            )));
        }
        self.writing.keep_rate_of(take.motion);
        let mut motion = take.motion.clone();
        let report = terminal::busy("looping", || self.repair(&mut motion));
        let report = report.map_err(|error| Failure::in_motion(take.motion, error))?;
        motion.set_name(format!("{} loop", name_or_file_stem(motion.name(), &self.file)));
        self.writing.save_with_added(input.document, vec![motion], out)?;
        Ok(writeln!(out, "{report}")?)
    }

    /// Returns a line that says what was done.
    fn repair(&self, motion: &mut Motion) -> std::result::Result<String, bunraku_anim::Error> {
        let mut options = LoopOptions::default();
        if self.from.or(self.to).is_some() {
            options.span = Some(self.from.unwrap_or(0.0) as f32..=self.to.map_or(motion.length(), |to| to as f32));
        }
        options.seconds = self.shortest..=self.longest;
        (options.in_place, options.face_forwards) = (!self.keep_travel, !self.keep_facing);
        options.footfalls = !self.no_footfalls;
        let (from, to) = motion.make_loop(&options)?.into_inner();
        if let Some(seconds) = self.seconds {
            motion.scale_time(seconds as f32 / motion.length())?;
        }
        if let Some(distance) = self.reduce {
            motion.reduce_keys(distance as f32)?;
            motion.close_seam()?;
        }
        let (length, keys, events) = (motion.length(), motion.key_count(), motion.events().len());
        Ok(format!("cut from {from:.3} to {to:.3} s; length: {length:.3} s, keys: {keys}, events: {events}"))
    }
}

fn seconds(text: &str) -> std::result::Result<f32, &'static str> {
    positive(text).map(|seconds| seconds as f32)
}
