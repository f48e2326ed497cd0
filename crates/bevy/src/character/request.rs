//! What a game tells a character, kept as a value so that it can wait for the files.

use bunraku_anim::{Error, Fade, Parameter, unknown_name};

use super::player::Player;
use crate::rig::Rig;

/// A request concerns a name: of a clip or of a parameter.
#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    Play { fade: Fade, is_once: bool },
    SetNumber(f32),
    SetFlag(bool),
    Fire,
}

impl Request {
    pub(super) fn apply(self, name: &str, player: &mut Player, rig: &Rig) -> Result<(), String> {
        let done = match (self, &mut *player) {
            (Self::Play { fade, is_once }, player) => return player.play(rig, name, fade, is_once),
            (_, Player::Clips(_)) => return Err(format!("there is no graph, so no parameter {name:?}")),
            (Self::SetNumber(value), Player::Graph(graph)) => graph.set_number(name, value),
            (Self::SetFlag(value), Player::Graph(graph)) => graph.set_flag(name, value),
            (Self::Fire, Player::Graph(graph)) => graph.fire(name),
        };
        done.map_err(|cause| match (&cause, &rig.graph) {
            (Error::NoSuchName { kind, .. }, Some(graph)) => {
                let fitting = graph.parameters().filter(|&(_, parameter)| self.can_set(parameter));
                unknown_name(kind, name, fitting.map(|(name, _)| name))
            }
            _ => format!("{name}: {cause}"),
        })
    }

    fn can_set(self, parameter: Parameter) -> bool {
        match self {
            Self::SetNumber(_) => matches!(parameter, Parameter::Number(_)),
            Self::SetFlag(_) => !matches!(parameter, Parameter::Number(_)),
            Self::Fire => parameter == Parameter::Trigger,
            Self::Play { .. } => false,
        }
    }

    pub(super) fn is_play(self) -> bool {
        matches!(self, Self::Play { .. })
    }
}

/// The requests that could not be carried out yet: the last clip, and the last for each parameter.
#[derive(Debug, Default)]
pub(super) struct Pending(Vec<(Request, String)>);

impl Pending {
    /// Drops what a request makes pointless.
    pub(super) fn cancel(&mut self, request: Request, name: &str) {
        if request.is_play() {
            self.0.retain(|(old, _)| !old.is_play());
        } else {
            self.0.retain(|(old, old_name)| old.is_play() || old_name != name);
        }
    }

    pub(super) fn push(&mut self, request: Request, name: &str) {
        self.0.push((request, name.to_owned()));
    }

    pub(super) fn take(&mut self) -> Vec<(Request, String)> {
        std::mem::take(&mut self.0)
    }
}
