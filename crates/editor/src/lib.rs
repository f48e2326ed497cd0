//! The window of `bunraku-editor`, in which motions are posed, repaired and mirrored.
//!
//! [`Editor`] draws into any `egui::Ui`, so that tests can work it without a screen.

mod command;
mod dialog;
mod fields;
mod menus;
mod panel;
mod recovery;
mod session;
mod timeline;
mod transport;
mod viewport;

use std::path::Path;

use bunraku_anim::{Model, Motion, Selection, Track};
use command::Command;
use dialog::{Dialog, PendingAction};
use eframe::egui::{CentralPanel, Color32, Context, Panel, Pos2, Theme, Ui, ViewportCommand, Window};
use panel::SidePanel;
use recovery::Recovery;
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
    panel: SidePanel,
    recovery: Recovery,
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
            panel: SidePanel::default(),
            recovery: Recovery::default(),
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
        match Session::open(path) {
            Ok(session) => {
                self.set_session(session);
                Ok(())
            }
            Err(error) => {
                self.dialog = Some(Dialog::failed_open(path, &error));
                Err(error)
            }
        }
    }

    /// Keeps a copy of unsaved work in a folder from now on, and offers any that an earlier run left there.
    pub fn keep_recovery_in(&mut self, folder: &Path) {
        if let Some(copy) = self.recovery.start(folder)
            && self.dialog.is_none()
        {
            self.dialog = Some(Dialog::Recover(Some(copy)));
        }
    }

    fn set_session(&mut self, session: Session) {
        (self.session, self.panel) = (session, SidePanel::default());
        self.timeline.set_skeleton(self.session.skeleton());
        self.viewport.reset_camera();
        self.recovery.discard();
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

    /// Returns where the motion window last had a track's own row at a time.
    #[doc(hidden)]
    pub fn track_position(&self, track: Track, time: f32) -> Option<Pos2> {
        self.timeline.track_position(track, time)
    }

    /// Returns where a key last was on one of the curves or, with a side, its handle before it (0) or after it (1).
    #[doc(hidden)]
    pub fn curve_position(&self, time: f32, axis: usize, side: Option<usize>) -> Option<Pos2> {
        self.timeline.curve_position(self.motion(), time, axis, side)
    }

    /// Returns a point of the 3D view at which an axis's ring or arrow last was.
    #[doc(hidden)]
    pub fn gizmo_position(&self, axis: usize) -> Option<Pos2> {
        self.viewport.gizmo_position(axis)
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
        let (mut deferred, immediate): (Vec<_>, Vec<_>) =
            typed.into_iter().partition(|command| command.is_file_command());
        for command in immediate {
            self.run(command);
        }
        self.session.advance(context.input(|input| input.stable_dt));

        self.show_panels(ui, &mut deferred);
        if !deferred.is_empty() || self.session.is_playing() {
            context.request_repaint();
        }
        for command in deferred {
            self.run(command);
        }
        self.show_dialog(&context);
        self.update_window(&context);
        if self.closing { self.recovery.discard() } else { self.recovery.update(&context, &mut self.session) }
    }

    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        Panel::top("menus").show(ui, |ui| self.show_menus(ui, commands));
        Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        Panel::right("inspector")
            .resizable(false)
            .exact_size(264.0)
            .show(ui, |ui| self.panel.show(ui, &mut self.session, commands));
        if self.timeline.visible && self.timeline.is_floating {
            let (room, mut is_open) = (ui.available_rect_before_wrap(), true);
            let rect = room.with_min_y(room.center().y + 0.1 * room.height()).shrink(24.0);
            let window = Window::new("Motion window").default_rect(rect).min_size([420.0, 160.0]).open(&mut is_open);
            window.show(ui.ctx(), |ui| self.show_motion_window(ui, commands));
            self.timeline.visible = is_open;
        } else if self.timeline.visible {
            let height = ui.available_height();
            let panel = Panel::bottom("motion window").resizable(true).default_size(0.54 * height);
            panel.size_range(140.0..=(0.75 * height).max(140.0)).show(ui, |ui| {
                ui.add_space(4.0);
                self.show_motion_window(ui, commands);
            });
        } else {
            Panel::bottom("transport").show(ui, |ui| transport::show(ui, &mut self.session, commands));
        }
        let graph_pose = self.panel.graph_pose(self.session.model());
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.session, graph_pose));
    }

    fn show_motion_window(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        transport::show(ui, &mut self.session, commands);
        self.timeline.show(ui, &mut self.session, commands);
    }

    fn handle_window_events(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.closing && self.session.is_modified() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.confirm_unsaved(PendingAction::Quit);
        }
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.dialog = None;
            self.confirm_unsaved(PendingAction::Open(path));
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
fn display_name(name: &str, kind: &str, index: usize) -> String {
    if name.trim().is_empty() { format!("({kind} {index})") } else { name.to_owned() }
}
