//! What menus, buttons and shortcuts can ask for.

use bunraku_anim::{Model, Motion, Selection};
use bunraku_io::Format;
use eframe::egui::containers::menu::is_in_menu;
use eframe::egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui, ViewportCommand};

use crate::dialog::{Dialog, PendingAction, Purpose};
use crate::session::{Session, Status};
use crate::{Editor, counted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Open,
    Import,
    OpenGraph,
    Save,
    SaveAs,
    Export(Format),
    Quit,
    Undo,
    Redo,
    SelectAll,
    Copy,
    CopySymmetric,
    Cut,
    Paste,
    Delete,
    Earlier,
    Later,
    NewMotion,
    DuplicateMotion,
    RenameMotion,
    DeleteMotion,
    MirrorMotion,
    ReverseMotion,
    ToStart,
    PreviousKey,
    PlayBackwards,
    Stop,
    Play,
    NextKey,
    PlayOrStop,
    Use(Tool),
    ResetView,
}

const CONTROL: Modifiers = Modifiers::COMMAND;
const CONTROL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Those with Shift come first, because in egui a shortcut without Shift also matches while Shift is held.
const SHORTCUTS: [(Modifiers, Key, Command); 24] = [
    (CONTROL_SHIFT, Key::S, Command::SaveAs),
    (CONTROL_SHIFT, Key::Z, Command::Redo),
    (CONTROL, Key::O, Command::Open),
    (CONTROL, Key::I, Command::Import),
    (CONTROL, Key::S, Command::Save),
    (CONTROL, Key::Q, Command::Quit),
    (CONTROL, Key::Z, Command::Undo),
    (CONTROL, Key::Y, Command::Redo),
    (CONTROL, Key::A, Command::SelectAll),
    (CONTROL, Key::C, Command::Copy),
    (CONTROL, Key::B, Command::CopySymmetric),
    (CONTROL, Key::X, Command::Cut),
    (CONTROL, Key::V, Command::Paste),
    (CONTROL, Key::D, Command::Delete),
    (CONTROL, Key::ArrowLeft, Command::Earlier),
    (CONTROL, Key::ArrowRight, Command::Later),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::Home, Command::ToStart),
    (Modifiers::NONE, Key::ArrowLeft, Command::PreviousKey),
    (Modifiers::NONE, Key::ArrowRight, Command::NextKey),
    (Modifiers::NONE, Key::Space, Command::PlayOrStop),
    (Modifiers::NONE, Key::R, Command::Use(Tool::Rotate)),
    (Modifiers::NONE, Key::G, Command::Use(Tool::Move)),
    (Modifiers::NONE, Key::F, Command::ResetView),
];

/// Returns the commands that were typed. A text field that has the keyboard keeps it for all but the commands of
/// the File menu.
pub(crate) fn read_keyboard(context: &Context, shortcuts_enabled: bool) -> Vec<Command> {
    let take = |modifiers, key| context.input_mut(|input| input.count_and_consume_key(modifiers, key));
    if context.text_edit_focused() {
        use ViewportCommand::{RequestCopy, RequestCut, RequestPaste};
        for (key, request) in [(Key::C, RequestCopy), (Key::X, RequestCut), (Key::V, RequestPaste)] {
            if take(CONTROL, key) > 0 {
                context.send_viewport_cmd(request);
            }
        }
    }
    if !shortcuts_enabled {
        return Vec::new();
    }
    // A widget that was reached with Tab keeps Space and the arrows.
    let focused = context.egui_wants_keyboard_input();
    let command_of = |event: &Event| {
        let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
        let fits = |wanted: Modifiers| modifiers.matches_logically(wanted) && !(focused && wanted.is_none());
        let &(_, _, command) = SHORTCUTS.iter().find(|&&(wanted, wanted_key, _)| wanted_key == key && fits(wanted))?;
        Some(command)
    };
    let mut commands: Vec<Command> = context.input(|input| input.events.iter().filter_map(command_of).collect());
    if context.text_edit_focused()
        && let Some(field) = context.memory(|memory| memory.focused())
    {
        commands.retain(|command| command.is_file_command());
        if !commands.is_empty() {
            context.memory_mut(|memory| memory.surrender_focus(field));
        }
    }
    commands
}

impl Command {
    /// File commands run after the panels, so that a number that was being typed is in the model by then.
    pub(crate) fn is_file_command(self) -> bool {
        matches!(self, Self::Open | Self::Import | Self::Save | Self::SaveAs | Self::Quit)
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::Import => "Import motions…",
            Self::OpenGraph => "Open a graph…",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Export(Format::Glb) => "Binary glTF (.glb)…",
            Self::Export(Format::Gltf) => "glTF (.gltf)…",
            Self::Export(Format::Bvh) => "This motion as BVH (.bvh)…",
            Self::Export(_) => "DirectX (.x)…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::SelectAll => "Select all",
            Self::Copy => "Copy",
            Self::CopySymmetric => "Symmetric copy",
            Self::Cut => "Cut",
            Self::Paste => "Paste",
            Self::Delete => "Delete",
            Self::Earlier => "Move earlier",
            Self::Later => "Move later",
            Self::NewMotion => "New motion",
            Self::DuplicateMotion => "Duplicate motion",
            Self::RenameMotion => "Rename motion…",
            Self::DeleteMotion => "Delete motion",
            Self::MirrorMotion => "Add mirrored motion",
            Self::ReverseMotion => "Reverse motion",
            Self::ToStart => "To start",
            Self::PreviousKey => "Previous key",
            Self::PlayBackwards => "Play backwards",
            Self::Stop => "Stop",
            Self::Play | Self::PlayOrStop => "Play",
            Self::NextKey => "Next key",
            Self::Use(Tool::Rotate) => "Rotate",
            Self::Use(Tool::Move) => "Move",
            Self::ResetView => "Reset view",
        }
    }

    /// Returns the shortcut as text, which is empty if there is none.
    pub(crate) fn shortcut(self, context: &Context) -> String {
        let command = if matches!(self, Self::Play | Self::Stop) { Self::PlayOrStop } else { self };
        let found = SHORTCUTS.iter().find(|shortcut| shortcut.2 == command);
        found.map_or(String::new(), |&(modifiers, key, _)| {
            context.format_shortcut(&KeyboardShortcut::new(modifiers, key))
        })
    }

    /// Returns why the command cannot be run now, if it cannot.
    fn disabled_reason(self, session: &Session) -> Option<&'static str> {
        use Command::*;
        match self {
            Undo if !session.model().can_undo() => Some("There is nothing to undo"),
            Redo if !session.model().can_redo() => Some("There is nothing to redo"),
            Copy | CopySymmetric | Cut | Delete | Earlier | Later if session.selection.is_empty() => {
                Some("Select keys first: drag a box in the motion window")
            }
            Paste if session.clipboard.is_none() => Some("Copy keys first"),
            DeleteMotion if session.model().motions().len() < 2 => Some("The only motion cannot be deleted"),
            _ => None,
        }
    }

    pub(crate) fn button(self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let (shortcut, disabled_reason) = (self.shortcut(ui.ctx()), self.disabled_reason(session));
        let in_menu = is_in_menu(ui);
        let button =
            if in_menu { Button::new(self.label()).shortcut_text(&shortcut) } else { Button::new(self.label()) };
        let mut response = ui.add_enabled(disabled_reason.is_none(), button).accessible_name(self.label());
        if let Some(disabled_reason) = disabled_reason {
            response = response.on_disabled_hover_text(disabled_reason);
        } else if !in_menu && !shortcut.is_empty() {
            response = response.on_hover_text(shortcut);
        }
        if response.clicked() {
            commands.push(self);
        }
    }
}

impl Editor {
    pub(crate) fn run(&mut self, command: Command) {
        let session = &mut self.session;
        if let Some(disabled_reason) = command.disabled_reason(session) {
            session.status = Status::Problem(disabled_reason.into());
            return;
        }
        let name = session.motion().name().to_owned();
        match command {
            Command::Open => self.dialog = Some(Dialog::path(Purpose::Open, session)),
            Command::Import => self.dialog = Some(Dialog::path(Purpose::Import, session)),
            Command::OpenGraph => self.dialog = Some(Dialog::path(Purpose::Graph, session)),
            Command::Save => self.save(None),
            Command::SaveAs => self.dialog = Some(Dialog::path(Purpose::Save(None), session)),
            Command::Export(format) => {
                self.dialog = Some(Dialog::path(Purpose::Export(format, session.frame_rate.map(f64::from)), session));
            }
            Command::Quit => self.confirm_unsaved(PendingAction::Quit),
            Command::Undo => session.step_history(Model::undo),
            Command::Redo => session.step_history(Model::redo),
            Command::SelectAll => session.selection = session.motion().select_all(),
            Command::Copy => session.set_clipboard(Some(session.motion().copy(&session.selection)), false, "Copied"),
            Command::CopySymmetric => {
                let copied = session.report(session.motion().copy_symmetric(&session.selection, &session.symmetry));
                session.set_clipboard(copied, true, "Copied the mirror image of");
                session.warn_of_mirror_problems();
            }
            Command::Cut => {
                let cut = session.cut_selection();
                session.set_clipboard(cut, false, "Cut");
            }
            Command::Paste => session.paste(),
            Command::Delete => {
                let count = session.cut_selection().map_or(0, |keys| keys.len());
                session.set_status(format!("Deleted {}", counted(count, "key")));
            }
            Command::Earlier => session.move_selection(-self.timeline.step()),
            Command::Later => session.move_selection(self.timeline.step()),
            Command::NewMotion => session.new_motion(),
            Command::DuplicateMotion => session.add_motion(Ok(session.motion().clone()), &format!("{name} copy")),
            Command::RenameMotion => self.dialog = Some(Dialog::rename(name)),
            Command::DeleteMotion => session.delete_motion(),
            Command::MirrorMotion => {
                session.add_motion(session.symmetry.mirror_motion(session.motion()), &format!("{name} mirrored"));
                session.warn_of_mirror_problems();
            }
            Command::ReverseMotion => {
                session.selection = Selection::default();
                session.edit(Motion::reverse);
            }
            Command::ToStart => session.seek(0.0),
            Command::PreviousKey => session.seek_key(|motion, tracks, time| motion.previous_key(tracks, time)),
            Command::NextKey => session.seek_key(|motion, tracks, time| motion.next_key(tracks, time)),
            Command::PlayBackwards => session.play(-1.0),
            Command::PlayOrStop if !session.is_playing() => session.play(1.0),
            Command::Play => session.play(1.0),
            Command::Stop | Command::PlayOrStop => session.seek(session.time()),
            Command::Use(tool) => self.viewport.tool = tool,
            Command::ResetView => {
                self.viewport.reset_camera();
                self.timeline.fit();
            }
        }
    }
}

/// What the gizmo's handles do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Rotate,
    Move,
}
