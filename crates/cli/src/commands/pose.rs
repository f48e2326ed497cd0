use std::io::Write;
use std::path::PathBuf;

use bunraku_anim::glam::Mat4;
use bunraku_anim::{Clip, Motion};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::input::{Reading, Take};
use crate::terminal;
use crate::values::finite;

#[derive(clap::Args)]
pub(crate) struct Pose {
    /// The model [default: the puppet]
    file: Option<PathBuf>,
    /// The motion's index or name [default: the first, or the puppet's walk]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// Give the rest pose
    #[arg(long, conflicts_with = "motion")]
    rest: bool,
    /// Times in seconds, which are clamped to the motion
    #[arg(short, long, value_name = "T,T,...", default_value = "0", value_delimiter = ',')]
    #[arg(value_parser = finite, allow_hyphen_values = true)]
    time: Vec<f64>,
    /// Sample a baked clip, as a game would, in place of the exact keys
    #[arg(long)]
    baked: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Pose {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let input = self.reading.open_to_play(self.file.as_deref())?;
        let take = if self.rest { None } else { input.one(self.motion.as_deref())? };
        let bake = |motion: &Motion| {
            terminal::busy("baking", || Clip::bake(motion)).map_err(|error| Failure::in_motion(motion, error))
        };
        let clip = match take {
            Some(Take { motion, clip: None }) if self.baked => Some(bake(motion)?),
            _ => None,
        };
        let take = take.map(|take| Take { clip: take.clip.or(clip.as_ref()), ..take });

        // Every time is sampled before any is printed, so that a failure leaves no half of a result.
        let sample = |time: f64| -> Result<_> {
            let mut pose = bunraku_anim::Pose::new(input.model().skeleton());
            if let Some(take) = take {
                take.sample(time as f32, &mut pose)?;
            }
            let matrices = pose.to_model_matrices();
            let Some(bone) = matrices.iter().position(|matrix| !matrix.is_finite()) else {
                return Ok((pose, matrices));
            };
            let bone = terminal::bone_label(pose.skeleton(), bone);
            Err(Failure::new(format_args!("{}: the matrix of bone {bone} overflows at {time} s", input.label)))
        };
        for &time in &self.time {
            sample(time)?;
        }

        let [open, between, close] = if self.json { ["{\"frames\":[", ",", "]}\n"] } else { ["", "\n", ""] };
        for (index, &time) in self.time.iter().enumerate() {
            let (pose, matrices) = sample(time)?;
            out.write_all(if index == 0 { open } else { between }.as_bytes())?;
            if self.json {
                out.write_all(terminal::json(&json!({"time": time, "bones": bones(&pose, &matrices)})).as_bytes())?;
            } else {
                print_frame(time, &pose, &matrices, out)?;
            }
        }
        Ok(out.write_all(close.as_bytes())?)
    }
}

pub(super) fn bones(pose: &bunraku_anim::Pose, matrices: &[Mat4]) -> Vec<Value> {
    let bones = pose.skeleton().bones().iter().zip(matrices);
    let mut bones: Vec<Value> = bones
        .map(|(bone, world)| json!({"node": bone.node, "name": bone.name, "world": world.to_cols_array()}))
        .collect();
    for (channel, &weight) in pose.skeleton().channels().iter().zip(pose.channels()) {
        match channel.bone.map(|bone| &mut bones[bone]["weights"]) {
            Some(Value::Array(weights)) => weights.push(weight.into()),
            Some(first) => *first = json!([weight]),
            None => {}
        }
    }
    bones
}

fn print_frame(time: f64, pose: &bunraku_anim::Pose, matrices: &[Mat4], out: &mut impl Write) -> Result {
    let label = |bone| terminal::bone_label(pose.skeleton(), bone);
    let heading = format!("at {time} s");
    let width = terminal::column_width((0..matrices.len()).map(label).chain([heading.clone()]));
    writeln!(out, "{heading:width$}  {:>23}  {:>23}  {:>23}  {:>29}", "x axis", "y axis", "z axis", "position")?;
    for (bone, matrix) in matrices.iter().enumerate() {
        write!(out, "{:width$}", label(bone))?;
        for (column, width) in matrix.to_cols_array_2d().into_iter().zip([7, 7, 7, 9]) {
            // Without this, rounding noise would print as -0.0000.
            let [x, y, z, _] = column.map(|value| if value.abs() < 5e-5 { 0.0 } else { value });
            write!(out, "  {x:width$.4} {y:width$.4} {z:width$.4}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
