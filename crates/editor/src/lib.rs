//! The window of `bunraku-editor`, in which motions are keyed, copied and mirrored.
//!
//! [`Editor`] draws into any `egui::Ui`, so that tests can work it without a screen.

mod command;
mod dialog;
mod inspector;
mod menus;
mod picker;
mod session;
mod timeline;
mod transport;
mod viewport;

use std::path::Path;

use bunraku_anim::{Model, Motion, Selection};
use command::Command;
use dialog::{Dialog, Leaving};
use eframe::egui::{CentralPanel, Color32, Context, Panel, Pos2, ScrollArea, Theme, Ui, ViewportCommand};
use inspector::Inspector;
use session::Session;
use timeline::Timeline;
use viewport::Viewport;

/// The colour of what is selected.
const ACCENT: Color32 = Color32::from_rgb(255, 184, 72);
/// The colours of x, y and z.
const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 104, 104), Color32::from_rgb(120, 208, 112), Color32::from_rgb(104, 160, 255)];
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// The whole program: one open model, and the panels that show it.
#[derive(Debug)]
pub struct Editor {
    session: Session,
    viewport: Viewport,
    timeline: Timeline,
    inspector: Inspector,
    dialog: Option<Dialog>,
    /// Set once unsaved work has been dealt with.
    closing: bool,
    title: String,
}

impl Default for Editor {
    /// Opens the puppet.
    fn default() -> Self {
        let session = Session::puppet();
        Self {
            viewport: Viewport::default(),
            timeline: Timeline::new(session.skeleton()),
            inspector: Inspector::default(),
            dialog: None,
            closing: false,
            title: String::new(),
            session,
        }
    }
}

impl Editor {
    /// Opens a file in place of the model, whether or not that was saved.
    ///
    /// # Errors
    ///
    /// If the file cannot be read. The model stays, and the window shows why.
    pub fn open(&mut self, path: &Path) -> Result<(), bunraku_io::Error> {
        self.session = Session::open(path).inspect_err(|error| self.dialog = Some(Dialog::failed_open(path, error)))?;
        self.timeline.set_skeleton(self.session.skeleton());
        self.viewport.reset_camera();
        Ok(())
    }

    /// Returns the open model.
    pub fn model(&self) -> &Model {
        self.session.model()
    }

    /// Returns the motion that is being edited.
    pub fn motion(&self) -> &Motion {
        self.session.motion()
    }

    /// Returns the selected bone.
    pub fn bone(&self) -> Option<usize> {
        self.session.bone
    }

    /// Returns the selected keys.
    pub fn selection(&self) -> &Selection {
        &self.session.selection
    }

    /// Returns the current time in seconds.
    pub fn time(&self) -> f32 {
        self.session.time()
    }

    /// Returns where the motion window last had a bone's row at a time.
    pub fn key_position(&self, bone: usize, time: f32) -> Option<Pos2> {
        self.timeline.key_position(bone, time)
    }

    /// Returns where the 3D view last had a bone.
    pub fn bone_position(&self, bone: usize) -> Option<Pos2> {
        self.viewport.bone_position(bone)
    }

    /// Handles one frame's input, and draws the window.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        set_style(&context);
        self.handle_window_events(&context);
        let typed = command::read_keyboard(&context, self.dialog.is_none());
        // Whatever one press of a mouse button edits is one step of undo.
        let pressed = context.input(|input| input.pointer.any_down());
        self.session.set_grouping(pressed);
        typed.into_iter().for_each(|command| self.run(command));
        self.session.advance(context.input(|input| input.stable_dt));

        let mut clicked = Vec::new();
        self.show_panels(ui, &mut clicked);
        if !clicked.is_empty() || self.session.is_playing() {
            context.request_repaint();
        }
        clicked.into_iter().for_each(|command| self.run(command));
        self.show_dialog(&context);
        self.update_window(&context);
    }

    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        Panel::top("menus").show(ui, |ui| self.show_menus(ui, commands));
        Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        Panel::right("inspector").resizable(false).exact_size(264.0).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| self.inspector.show(ui, &mut self.session));
        });
        if self.timeline.visible {
            let height = ui.available_height();
            let panel = Panel::bottom("motion window").resizable(true).default_size(0.54 * height);
            panel.size_range(140.0..=(0.75 * height).max(140.0)).show(ui, |ui| {
                ui.add_space(4.0);
                transport::show(ui, &mut self.session, commands);
                self.timeline.show(ui, &mut self.session, commands);
            });
        } else {
            Panel::bottom("transport").show(ui, |ui| transport::show(ui, &mut self.session, commands));
        }
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.session));
    }

    fn handle_window_events(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.closing && self.session.is_modified() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Leaving::Quit);
        }
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.dialog = None;
            self.leave(Leaving::Open(path));
        }
    }

    fn update_window(&mut self, context: &Context) {
        let mark = if self.session.is_modified() { "*" } else { "" };
        let title = format!("{mark}{} - bunraku-editor", self.session.file_name());
        if title != self.title {
            self.title.clone_from(&title);
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if self.closing {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.visuals.error_fg_color = Color32::from_rgb(255, 130, 120);
        style.visuals.weak_text_color = Some(Color32::from_gray(145));
    });
}

/// Returns "1 key" or "2 keys".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns a name to show, since those in files may be empty.
fn shown_name(name: &str, kind: &str, index: usize) -> String {
    if name.trim().is_empty() { format!("({kind} {index})") } else { name.to_owned() }
}
