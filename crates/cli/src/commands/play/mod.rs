mod runner;
mod script;

use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_anim::{Clip, EventKind, Graph, GraphAnimator, GraphSpec, StateSpec};
use bunraku_preview::{Film, FilmOptions, Snapshot};
use runner::{Frame, Runner};
use serde_json::json;

use super::pose::bones;
use super::preview::draw;
use crate::failure::{Failure, Result};
use crate::input::{Input, Reading, Take};
use crate::output::write_atomically;
use crate::terminal;
use crate::up_axis::default_up;
use crate::values::{Axis, not_negative, path_ending_in, positive};

/// The seconds that are played after the script's last entry, unless a length is asked for.
const TAIL_SECONDS: f64 = 3.0;
const DEFAULT_RATE: f64 = 60.0;
/// More poses than this are not kept for a picture, which has far fewer frames.
const MAX_SNAPSHOTS: u64 = 3000;

#[derive(clap::Args)]
pub(crate) struct Play {
    /// The file with the clips, or `puppet`
    model: PathBuf,
    /// The graph: .json or .ron
    graph: PathBuf,
    /// What to do when, as in [{"time": 1.0, "set": {"speed": 1.2}}, {"time": 2.0, "fire": "jump"}]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// How long to play [default: until 3 s after the script's last entry]
    #[arg(long, value_name = "S", value_parser = not_negative, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Steps a second [default: 60, or 25 for a GIF]
    #[arg(long, value_name = "RATE", value_parser = positive, allow_negative_numbers = true)]
    fps: Option<f64>,
    /// Print every frame as JSON
    #[arg(long, conflicts_with = "output")]
    json: bool,
    /// Draw a .gif, or a .png for a sheet of twelve frames
    #[arg(short, long, value_name = "OUT", value_parser = path_ending_in(&["gif", "png"]))]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Play {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let spec = bunraku_io::open_graph(&self.graph)?;
        let input = self.reading.open_to_play(Some(&self.model))?;
        let character = GraphAnimator::new(&build(&spec, &self.graph, &input)?);
        let script = self.script.as_deref().map(|path| script::open(path, &character)).transpose()?.unwrap_or_default();

        let seconds = self.seconds.unwrap_or(script.last().map_or(0.0, |entry| entry.time) + TAIL_SECONDS);
        let mut options = FilmOptions::default();
        let rate =
            self.fps.unwrap_or(if self.output.is_some() { options.frames_per_second.into() } else { DEFAULT_RATE });
        let runner = Runner::new(character, script, seconds, rate)?;
        match &self.output {
            Some(path) => {
                options.frames_per_second = rate.clamp(1.0, 50.0) as f32;
                let up = match spec.root_motion.and_then(|root| root.up) {
                    Some(up) => [Axis::X, Axis::Y, Axis::Z][up as usize],
                    None => default_up(&input, None),
                };
                options.up = up.direction();
                write_atomically(path, || {
                    let snapshots = record(runner)?;
                    let film = terminal::busy("fitting the camera", || {
                        Film::from_snapshots(input.model(), &snapshots, &options)
                    })?;
                    draw(&film, path)
                })?;
                Ok(writeln!(out, "wrote {}: {seconds:.2} s", terminal::printable(path.display()))?)
            }
            None if self.json => print_json(runner, &input, out),
            None => print_changes(runner, out),
        }
    }
}

fn build(spec: &GraphSpec, path: &Path, input: &Input) -> Result<Graph> {
    let (bar, mut clips) = (terminal::progress("baking", input.one_or_all(None)?.len()), Vec::new());
    for Take { motion, clip } in bar.wrap_iter(input.takes()) {
        match clip.cloned().map_or_else(|| Clip::bake(motion), Ok) {
            Ok(clip) => clips.push(clip),
            Err(error) => terminal::warn(format_args!("motion \"{}\" is left out: {error}", motion.name())),
        }
    }
    let layers = std::iter::once(&spec.states).chain(spec.layers.iter().map(|layer| &layer.states));
    let graph = match layers.flatten().any(|(_, state)| mirrors(state)) {
        true => Graph::with_symmetry(spec, &clips, &input.symmetry(None)?),
        false => Graph::new(spec, &clips),
    };
    let graph = graph.map_err(|error| Failure::in_file(path, error))?;
    for warning in graph.warnings().iter() {
        terminal::warn(format_args!("{}: {warning}", path.display()));
    }
    Ok(graph)
}

fn mirrors(state: &StateSpec) -> bool {
    state.mirror
        || state.members.iter().any(|member| member.mirror)
        || state.states.iter().any(|(_, inner)| mirrors(inner))
}

fn kind_name(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Begin => "begin",
        EventKind::End => "end",
        _ => "point",
    }
}

fn print_json(mut runner: Runner, input: &Input, out: &mut impl Write) -> Result {
    let mut before = "{\"frames\":[";
    while let Some(Frame { time, events, placement, character }) = runner.next_frame()? {
        character.update_pose();
        if !(placement.is_finite() && character.update_matrices().iter().all(|matrix| matrix.is_finite())) {
            return Err(Failure::new(format_args!("{}: a matrix overflows at {time} s", input.label)));
        }
        let events: Vec<_> =
            events.iter().map(|(name, kind)| json!({"name": name, "kind": kind_name(*kind)})).collect();
        let frame = json!({
            "time": time,
            "states": character.states().collect::<Vec<_>>(),
            "events": events,
            "placement": placement.to_cols_array(),
            "bones": bones(character.pose(), character.model_matrices()),
        });
        write!(out, "{before}{}", terminal::json(&frame))?;
        before = ",";
    }
    Ok(writeln!(out, "]}}")?)
}

/// Prints a line for each frame in which anything happens, and for the last.
fn print_changes(mut runner: Runner, out: &mut impl Write) -> Result {
    writeln!(out, "{:>8}  {:>26}  state and events", "time", "position")?;
    let (mut shown, mut left) = (None, runner.frame_count());
    while let Some(Frame { time, events, placement, character }) = runner.next_frame()? {
        left -= 1;
        let states = Some(caption(character));
        if states == shown && events.is_empty() && left > 0 {
            continue;
        }
        let mut line = caption(character);
        for (name, kind) in events {
            line += &if kind == EventKind::Point {
                format!("  ({name})")
            } else {
                format!("  ({} {name})", kind_name(kind))
            };
        }
        // Without this, rounding noise would print as -0.000.
        let [x, y, z, _] = placement.w_axis.to_array().map(|value| if value.abs() < 5e-4 { 0.0 } else { value });
        writeln!(out, "{time:8.3}  {x:8.3} {y:8.3} {z:8.3}  {}", terminal::printable(line))?;
        shown = states;
    }
    Ok(())
}

fn caption(character: &GraphAnimator) -> String {
    character.states().collect::<Vec<_>>().join(" + ")
}

/// Keeps the first frame, the last, and evenly spaced ones between.
fn record(mut runner: Runner) -> Result<Vec<Snapshot>> {
    let every = runner.frame_count().div_ceil(MAX_SNAPSHOTS);
    let (mut left, mut snapshots) = (runner.frame_count(), Vec::new());
    while let Some(Frame { time, placement, character, .. }) = runner.next_frame()? {
        left -= 1;
        if snapshots.is_empty() || left.is_multiple_of(every) {
            snapshots.push(Snapshot::new(time as f32, character.update_pose().clone(), placement, caption(character)));
        }
    }
    Ok(snapshots)
}
