//! `bunraku-editor [FILE] [--screenshot OUT.png]`

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Sender, channel};

use bunraku_editor::Editor;
use eframe::egui::{ColorImage, Ui, ViewportBuilder, ViewportCommand};

const USAGE: &str = "\
Pose, repair and mirror motions.

Usage: bunraku-editor [FILE] [--screenshot OUT.png]

  FILE                  A .glb, .gltf, .vrm, .vrma, .bvh, .x or .fbx file; without one, the built-in puppet
  --screenshot OUT.png  Draw the window once, and exit
  -h, --help            Print this help
  -V, --version         Print the version";

/// Panels find their sizes over the first frames.
const FRAMES_BEFORE_SCREENSHOT: u64 = 3;

fn main() -> ExitCode {
    let (mut file, mut screenshot) = (None, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "-h" | "--help" => return print_and_succeed(USAGE),
            "-V" | "--version" => return print_and_succeed(concat!("bunraku-editor ", env!("CARGO_PKG_VERSION"))),
            "--screenshot" => match arguments.next() {
                Some(path) => screenshot = Some(PathBuf::from(path)),
                None => return usage_error("--screenshot needs a file to write"),
            },
            text if text.starts_with('-') || file.is_some() => {
                return usage_error(&format!("unexpected argument {text}"));
            }
            _ => file = Some(PathBuf::from(&argument)),
        }
    }
    if screenshot.as_ref().is_some_and(|path| !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png"))) {
        return usage_error("the screenshot's name must end in .png");
    }
    match run(file, screenshot) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_and_succeed(text: &str) -> ExitCode {
    println!("{text}");
    ExitCode::SUCCESS
}

fn usage_error(reason: &str) -> ExitCode {
    eprintln!("error: {reason}\n\n{USAGE}");
    ExitCode::from(2)
}

fn run(file: Option<PathBuf>, screenshot: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let mut editor = Editor::default();
    // With a person in front of it, the window itself says why a file did not open.
    if let Some(path) = file
        && let Err(error) = editor.open(&path)
        && screenshot.is_some()
    {
        return Err(error.into());
    }
    if screenshot.is_none()
        && let Some(folder) = dirs::data_local_dir()
    {
        editor.keep_recovery_in(&folder.join("bunraku-editor").join("recovery"));
    }
    let (sender, pictures) = channel();
    let window = Window { editor, screenshot: screenshot.is_some().then_some(sender) };
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([720.0, 480.0]),
        // Otherwise Ctrl+V would be swallowed whenever the system's clipboard is empty.
        clipboard_shortcuts: false,
        ..Default::default()
    };
    eframe::run_native("bunraku-editor", options, Box::new(|_| Ok(Box::new(window))))
        .map_err(|error| format!("cannot open a window: {error}"))?;
    let Some(path) = screenshot else { return Ok(()) };
    let picture = pictures.try_recv().map_err(|_| "the window was closed before it was drawn")?;
    Ok(write_png(&path, &picture).map_err(|error| format!("{}: {error}", path.display()))?)
}

struct Window {
    editor: Editor,
    screenshot: Option<Sender<ColorImage>>,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.editor.show(ui);
        if self.screenshot.is_some() {
            ui.ctx().request_repaint();
        }
        if let Some(sender) = self.screenshot.take_if(|_| ui.ctx().cumulative_frame_nr() >= FRAMES_BEFORE_SCREENSHOT) {
            let context = ui.ctx().clone();
            ui.ctx().request_screenshot(move |picture| {
                // The receiver outlives the window.
                let _ = sender.send(ColorImage::clone(&picture));
                context.send_viewport_cmd(ViewportCommand::Close);
            });
        }
    }
}

fn write_png(path: &Path, picture: &ColorImage) -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width().try_into()?, picture.height().try_into()?);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> = picture.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bunraku_io::Destination::new(path)?.write(&bytes)?)
}
