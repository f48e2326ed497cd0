use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_anim::Clip;
use bunraku_preview::{Film, FilmOptions};

use crate::failure::{Failure, Result};
use crate::input::{Input, Reading, Take};
use crate::output::write_atomically;
use crate::terminal;
use crate::up_axis::default_up;
use crate::values::{Axis, finite, has_extension, path_ending_in};

#[derive(clap::Args)]
pub(crate) struct Preview {
    /// The model [default: the puppet]
    file: Option<PathBuf>,
    /// The motion's index or name [default: the first that is not empty, or the puppet's walk]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// Draw the rest pose
    #[arg(long, conflicts_with = "motion")]
    rest: bool,
    /// A .gif, or a .png for a sheet of twelve frames
    #[arg(short, long, value_name = "OUT", default_value = "preview.gif", value_parser = path_ending_in(&["gif", "png"]))]
    output: PathBuf,
    /// The width and height of a frame
    #[arg(long, value_name = "PIXELS", default_value_t = FilmOptions::default().size)]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=2048))]
    size: u32,
    /// Frames a second in a GIF; a long motion gets fewer
    #[arg(long, value_name = "RATE", default_value_t = FilmOptions::default().frames_per_second as u8)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
    /// Where the camera stands: 0 is at +z and 90 at +x
    #[arg(long, value_name = "DEGREES", default_value_t = FilmOptions::default().yaw_degrees.into())]
    #[arg(value_parser = finite, allow_negative_numbers = true)]
    yaw: f64,
    /// The model's axis that is drawn upwards [default: y, or z for a BVH or baked figure that stands so]
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true)]
    up: Option<Axis>,
    /// Draw the bones even when there are meshes
    #[arg(long)]
    bones: bool,
    /// Draw the motion on the character in this file, which has the same rig; a baked file has no meshes of its own
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Preview {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let input = self.reading.open_to_play(self.file.as_deref())?;
        let take = if self.rest { None } else { input.one_to_show(self.motion.as_deref())? };
        let character = self.model.as_deref().map(|path| self.reading.open_to_play(Some(path))).transpose()?;
        let clip = match take.zip(character.as_ref()) {
            Some((take, character)) => Some(bind(take, character)?),
            None => take.and_then(|take| take.clip.cloned()),
        };
        let (model, motion) = (character.as_ref().unwrap_or(&input).model(), take.map(|take| take.motion));
        let mut options = FilmOptions::default();
        options.size = self.size;
        options.frames_per_second = self.fps.into();
        options.yaw_degrees = (self.yaw % 360.0) as f32;
        options.up = self.up.unwrap_or_else(|| default_up(&input, take)).direction();
        options.bones = self.bones;

        write_atomically(&self.output, || {
            let film = terminal::busy("fitting the camera", || match &clip {
                Some(clip) => Film::from_clip(model, clip, &options),
                None => Film::new(model, motion, &options),
            })?;
            draw(&film, &self.output)
        })?;
        let shown =
            motion.map_or("the rest pose".into(), |motion| format!("{} ({:.2} s)", motion.name(), motion.length()));
        Ok(writeln!(
            out,
            "{}",
            terminal::printable(format_args!("wrote {}: {}", self.output.display(), shown.trim_start()))
        )?)
    }
}

fn bind(take: Take<'_>, character: &Input) -> Result<Clip> {
    let clip = take.clip.cloned().map_or_else(|| terminal::busy("baking", || Clip::bake(take.motion)), Ok);
    let clip = clip.map_err(|error| Failure::in_motion(take.motion, error))?;
    clip.bind(character.model().skeleton()).map_err(|error| Failure::new(format_args!("{}: {error}", character.label)))
}

/// Returns a sheet or a GIF, by the file's name.
pub(super) fn draw(film: &Film<'_>, path: &Path) -> Result<Vec<u8>> {
    for warning in film.warnings() {
        terminal::warn(warning);
    }
    if has_extension(path, "png") {
        return Ok(terminal::busy("drawing", || film.to_sheet()?.to_png())?);
    }
    let (frames, speed_up) = (film.frame_count(), film.speed_up());
    if speed_up > 1.0 {
        terminal::warn(format_args!("to fit in {frames} frames, the motion is played {speed_up:.2} times as fast"));
    }
    let bar = terminal::progress("drawing", frames);
    Ok(film.to_gif(|done| bar.set_position(done as u64))?)
}
