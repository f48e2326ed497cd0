//! What menus, buttons and shortcuts can ask for.

use bunraku_anim::{Clipboard, Model, Motion, Selection, Track};
use bunraku_io::Format;
use eframe::egui::containers::menu::is_in_menu;
use eframe::egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui, ViewportCommand};

use crate::dialog::{Dialog, Leaving, Purpose};
use crate::session::{Notice, Session};
use crate::{Editor, counted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Open,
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
    ResetView,
}

const MAX_ASYMMETRY: f32 = 0.1;
const CONTROL: Modifiers = Modifiers::COMMAND;
const CONTROL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Those with Shift come first, because egui lets a shortcut match with Shift to spare.
const SHORTCUTS: [(Modifiers, Key, Command); 21] = [
    (CONTROL_SHIFT, Key::S, Command::SaveAs),
    (CONTROL_SHIFT, Key::Z, Command::Redo),
    (CONTROL, Key::O, Command::Open),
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
    (Modifiers::NONE, Key::F, Command::ResetView),
];

/// Returns the commands that were typed. While a text field has the keyboard, it gets the clipboard's keys instead.
pub(crate) fn read_keyboard(context: &Context, listening: bool) -> Vec<Command> {
    let take = |modifiers, key| context.input_mut(|input| input.count_and_consume_key(modifiers, key));
    if context.text_edit_focused() {
        use ViewportCommand::{RequestCopy, RequestCut, RequestPaste};
        for (key, request) in [(Key::C, RequestCopy), (Key::X, RequestCut), (Key::V, RequestPaste)] {
            if take(CONTROL, key) > 0 {
                context.send_viewport_cmd(request);
            }
        }
        return Vec::new();
    }
    // A widget that was reached with Tab keeps Space and the arrows.
    let focused = context.egui_wants_keyboard_input();
    let command_of = |event: &Event| {
        let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
        let fits = |wanted: Modifiers| modifiers.matches_logically(wanted) && !(focused && wanted.is_none());
        SHORTCUTS.iter().find(|shortcut| listening && shortcut.1 == key && fits(shortcut.0)).map(|shortcut| shortcut.2)
    };
    context.input(|input| input.events.iter().filter_map(command_of).collect())
}

impl Command {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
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
    fn obstacle(self, session: &Session) -> Option<&'static str> {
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
        let (shortcut, obstacle) = (self.shortcut(ui.ctx()), self.obstacle(session));
        let in_menu = is_in_menu(ui);
        let button =
            if in_menu { Button::new(self.label()).shortcut_text(&shortcut) } else { Button::new(self.label()) };
        let mut response = ui.add_enabled(obstacle.is_none(), button).accessible_name(self.label());
        if let Some(obstacle) = obstacle {
            response = response.on_disabled_hover_text(obstacle);
        } else if !in_menu && !shortcut.is_empty() {
            response = response.on_hover_text(shortcut);
        }
        commands.extend(response.clicked().then_some(self));
    }
}

impl Editor {
    pub(crate) fn run(&mut self, command: Command) {
        let session = &mut self.session;
        if let Some(obstacle) = command.obstacle(session) {
            session.notice = Notice::Problem(obstacle.into());
            return;
        }
        let name = session.motion().name().to_owned();
        match command {
            Command::Open => self.dialog = Some(Dialog::path(Purpose::Open, session)),
            Command::Save => self.save(None),
            Command::SaveAs => self.dialog = Some(Dialog::path(Purpose::Save(None), session)),
            Command::Export(format) => self.dialog = Some(Dialog::path(Purpose::Export(format), session)),
            Command::Quit => self.leave(Leaving::Quit),
            Command::Undo => session.travel(Model::undo),
            Command::Redo => session.travel(Model::redo),
            Command::SelectAll => session.selection = session.motion().select_all(),
            Command::Copy => session.hold(Some(session.motion().copy(&session.selection)), "Copied"),
            Command::CopySymmetric => {
                let copied = session.report(session.motion().copy_symmetric(&session.selection, &session.symmetry));
                session.hold(copied, "Copied the mirror image of");
                session.warn_of_pairs();
            }
            Command::Cut => {
                let cut = session.take_selection();
                session.hold(cut, "Cut");
            }
            Command::Paste => session.paste(),
            Command::Delete => {
                let count = session.take_selection().map_or(0, |keys| keys.len());
                session.say(format!("Deleted {}", counted(count, "key")));
            }
            Command::Earlier => session.move_selection(-self.timeline.step()),
            Command::Later => session.move_selection(self.timeline.step()),
            Command::NewMotion => session.new_motion(),
            Command::DuplicateMotion => session.add_motion(Ok(session.motion().clone()), &format!("{name} copy")),
            Command::RenameMotion => self.dialog = Some(Dialog::rename(name)),
            Command::DeleteMotion => session.delete_motion(),
            Command::MirrorMotion => {
                session.add_motion(session.symmetry.mirror_motion(session.motion()), &format!("{name} mirrored"));
                session.warn_of_pairs();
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
            Command::ResetView => {
                self.viewport.reset_camera();
                self.timeline.fit();
            }
        }
    }
}

impl Session {
    pub(crate) fn move_selection(&mut self, seconds: f32) {
        let selection = self.selection.clone();
        if let Some(moved) = self.edit(|motion| motion.move_keys(&selection, seconds)) {
            self.say(format!("Moved {} by {seconds:+.3} s", counted(moved.len(), "key")));
            self.selection = moved;
        }
    }

    fn hold(&mut self, keys: Option<Clipboard>, verb: &str) {
        if let Some(keys) = keys {
            self.say(format!("{verb} {}. Paste puts the first at the current time.", counted(keys.len(), "key")));
            self.clipboard = Some(keys);
        }
    }

    fn take_selection(&mut self) -> Option<Clipboard> {
        let selection = std::mem::take(&mut self.selection);
        self.edit(|motion| Ok(motion.cut(&selection)))
    }

    fn paste(&mut self) {
        let (Some(keys), time) = (self.clipboard.clone(), self.time()) else { return };
        if let Some(pasted) = self.edit(|motion| motion.paste(&keys, time)) {
            self.say(format!("Pasted {} at {time:.3} s", counted(pasted.len(), "key")));
            self.selection = pasted;
        }
    }

    /// Goes to a key of the selected bone or, where that has no more, of any bone.
    fn seek_key(&mut self, find: impl Fn(&Motion, Vec<Track>, f32) -> Option<f32>) {
        let own = self.bone.into_iter().flat_map(Track::of_bone).collect();
        let found = [own, Track::all(self.skeleton()).collect()].map(|tracks| find(self.motion(), tracks, self.time()));
        self.seek(found[0].or(found[1]).unwrap_or(self.time()));
    }

    fn warn_of_pairs(&mut self) {
        let unpaired = self.symmetry.unpaired();
        let warning = match unpaired.first().map(|&bone| &self.skeleton().bones()[bone].name) {
            _ if self.symmetry.pairs().is_empty() => {
                "No bone's name tells left from right, so each was mirrored by itself".into()
            }
            Some(name) => {
                format!("Mirrored, but {} had no partner, such as {name}", counted(unpaired.len(), "sided bone"))
            }
            None if self.symmetry.asymmetry() > MAX_ASYMMETRY => {
                "Mirrored, but the rest pose is not symmetric, so the sides will differ".into()
            }
            None => return,
        };
        self.notice = Notice::Problem(warning);
    }
}
