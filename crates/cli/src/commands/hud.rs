use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_layout::{self as layout, Input, ObjectId, TimelineId, Viewport};
use bunraku_preview::{Gif, Picture};
use bunraku_text::Fonts;

use crate::failure::{Failure, Result};
use crate::output::write_atomically;
use crate::terminal;
use crate::values::{has_extension, not_negative, path_ending_in, positive};

const BACKGROUND: [u8; 3] = [0x5c, 0x6b, 0x7d];
/// Stands in for the game's textures.
const TEXEL: [u8; 4] = [0x90, 0x90, 0x90, 0xff];
const MAX_FRAMES: usize = 600;
const MAX_SIDE: u32 = 4096;
/// A step in which every transition between states ends.
const SETTLE_SECONDS: f64 = 1e3;

#[derive(clap::Args)]
pub(crate) struct Hud {
    /// The HUD: .ron or .json
    file: PathBuf,
    /// A .png, or a .gif of a timeline
    #[arg(short, long, value_name = "OUT", default_value = "hud.png", value_parser = path_ending_in(&["png", "gif"]))]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x540", value_parser = size)]
    size: [u32; 2],
    /// Pixels to a unit of the HUD
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    scale: f64,
    /// A font for styles that name it, and for characters that the default lacks; may be repeated
    ///
    /// Without a NAME it is named after its file.
    #[arg(long, value_name = "[NAME=]FILE")]
    font: Vec<String>,
    /// Show an object that is hidden or on another tab; may be repeated
    #[arg(long, value_name = "NAME")]
    show: Vec<String>,
    /// Give an object the focus
    #[arg(long, value_name = "NAME")]
    focus: Option<String>,
    /// The timeline to play [default: for a GIF, the first]
    #[arg(short, long, value_name = "NAME")]
    timeline: Option<String>,
    /// The time of a PNG, or the length of a GIF [default: the timeline's length]
    #[arg(long, value_name = "S", value_parser = not_negative)]
    seconds: Option<f64>,
    /// Frames a second in a GIF
    #[arg(long, value_name = "RATE", default_value_t = 25, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
}

impl Hud {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let viewport = Viewport::new(self.size.map(|side| side as f32)).with_scale_factor(self.scale as f32);
        let mut hud = layout::Hud::new(viewport).map_err(Failure::new)?;
        let fonts = self.fonts()?;
        hud.set_fonts(fonts.clone());
        bunraku_io::HudFile::load(&self.file, &mut hud)?;
        self.arrange(&mut hud)?;
        warn_of_missing_characters(&hud, fonts);

        let is_gif = has_extension(&self.output, "gif");
        let timeline = self.timeline(&hud, is_gif)?;
        write_atomically(&self.output, || match timeline {
            Some(timeline) if is_gif => self.film(&mut hud, timeline),
            _ => {
                // Without a time, whatever plays is shown as its intro leaves it.
                let lengths = hud.timelines().filter_map(|(_, id)| hud.timeline_length(id));
                let end = timeline.and_then(|id| hud.timeline_length(id)).unwrap_or(lengths.fold(0.0, f64::max));
                if let Some(id) = timeline {
                    hud.play(id).map_err(Failure::new)?;
                }
                hud.update(self.seconds.unwrap_or(end), &Input::new());
                Ok(self.draw(&mut hud)?.to_png()?)
            }
        })?;
        Ok(writeln!(out, "wrote {}", terminal::printable(self.output.display()))?)
    }

    fn fonts(&self) -> Result<Fonts> {
        let mut fonts = Fonts::new();
        for given in &self.font {
            let (name, path) = match given.split_once('=').filter(|_| !Path::new(given).exists()) {
                Some((name, path)) => (name.into(), Path::new(path)),
                None => (Path::new(given).file_stem().unwrap_or_default().to_string_lossy(), Path::new(given)),
            };
            let bytes = std::fs::read(path).map_err(|error| Failure::in_file(path, error))?;
            fonts.add_fallback(&name, bytes).map_err(|error| Failure::in_file(path, error))?;
        }
        Ok(fonts)
    }

    /// Shows and focuses what was asked for, lets the states settle, and leaves the timelines at their start.
    fn arrange(&self, hud: &mut layout::Hud) -> Result {
        for name in &self.show {
            show(hud, hud.named(name).map_err(|error| Failure::in_file(&self.file, error))?).map_err(Failure::new)?;
        }
        if let Some(name) = &self.focus {
            let id = hud.named(name).map_err(|error| Failure::in_file(&self.file, error))?;
            show(hud, id)
                .and_then(|()| hud.set_focus(id))
                .map_err(|error| Failure::new(format_args!("--focus: {error}")))?;
        }
        let playing: Vec<TimelineId> = hud.timelines().map(|(_, id)| id).filter(|&id| hud.is_playing(id)).collect();
        for &id in &playing {
            hud.pause(id).map_err(Failure::new)?;
        }
        for seconds in [0.0, SETTLE_SECONDS] {
            hud.update(seconds, &Input::new());
        }
        for &id in &playing {
            hud.play(id).map_err(Failure::new)?;
        }
        Ok(())
    }

    fn timeline(&self, hud: &layout::Hud, is_needed: bool) -> Result<Option<TimelineId>> {
        let found = match &self.timeline {
            None if !is_needed => return Ok(None),
            None => hud.timelines().map(|(_, id)| id).next().ok_or("there is no timeline to make a GIF of".into()),
            Some(name) => hud.timeline(name).map_err(|error| error.to_string()),
        };
        found.map(Some).map_err(|reason| Failure::in_file(&self.file, reason))
    }

    fn film(&self, hud: &mut layout::Hud, timeline: TimelineId) -> Result<Vec<u8>> {
        let (rate, seconds) = (f64::from(self.fps), self.seconds.or(hud.timeline_length(timeline)).unwrap_or_default());
        // Lengths are f32, and their rounding must not add a frame.
        let frames = ((seconds * rate - 1e-3).ceil() as usize).saturating_add(1);
        if frames > MAX_FRAMES {
            return Err(Failure::new(format_args!("a GIF has up to {MAX_FRAMES} frames; lower --seconds or --fps")));
        }
        hud.play(timeline).map_err(Failure::new)?;
        let (mut gif, bar) = (Gif::new(self.fps.into())?, terminal::progress("drawing", frames));
        for frame in 0..frames {
            hud.update(if frame == 0 { 0.0 } else { 1.0 / rate }, &Input::new());
            gif.add(&self.draw(hud)?)?;
            bar.inc(1);
        }
        Ok(gif.finish()?)
    }

    fn draw(&self, hud: &mut layout::Hud) -> Result<Picture> {
        let mut picture = Picture::new(self.size[0], self.size[1], BACKGROUND)?;
        picture.draw_hud(hud.draw_list(), |_, _| TEXEL);
        Ok(picture)
    }
}

fn objects(hud: &layout::Hud) -> impl Iterator<Item = &layout::Object> {
    let mut stack: Vec<ObjectId> = hud.children(None).collect();
    std::iter::from_fn(move || {
        let id = stack.pop()?;
        stack.extend(hud.children(id));
        hud.object(id)
    })
}

/// Makes an object and its ancestors visible, and chooses the tabs that they are on.
fn show(hud: &mut layout::Hud, id: ObjectId) -> std::result::Result<(), layout::Error> {
    let Some(parent) = hud.parent(id) else { return hud.set_visible(id, true) };
    show(hud, parent)?;
    let page = hud.parts(parent, layout::Part::Page).position(|page| page == id);
    match page {
        Some(index) => hud.set_tab(parent, index),
        None => hud.set_visible(id, true),
    }
}

fn warn_of_missing_characters(hud: &layout::Hud, fonts: Fonts) {
    const LISTED: usize = 8;
    let characters = objects(hud).filter_map(|object| object.text.as_ref()).flat_map(|text| text.as_str().chars());
    let characters: BTreeSet<char> = characters.filter(|character| character.is_alphanumeric()).collect();
    let missing: String =
        characters.into_iter().filter(|&character| !fonts.has_glyph(character)).take(LISTED).collect();
    if !missing.is_empty() {
        terminal::warn(format_args!("no font has characters such as {missing}; give one with --font"));
    }
}

fn size(text: &str) -> std::result::Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("give a width and a height from 1 to {MAX_SIDE}, such as 1280x720"))
}
