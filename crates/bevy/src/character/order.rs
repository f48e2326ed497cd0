//! What a game tells a character, kept as a value so that it can wait for the files.

use bunraku_anim::{Error, Fade, Parameter, unknown_name};

use super::player::Player;
use crate::rig::Rig;

/// An order concerns a name: of a clip or of a parameter.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Play { fade: Fade, is_once: bool },
    SetNumber(f32),
    SetFlag(bool),
    Fire,
}

impl Order {
    pub(super) fn carry_out(self, name: &str, player: &mut Player, rig: &Rig) -> Result<(), String> {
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

    fn is_play(self) -> bool {
        matches!(self, Self::Play { .. })
    }
}

/// The orders that could not be carried out yet: the last clip, and the last for each parameter.
#[derive(Debug, Default)]
pub(super) struct Waiting(Vec<(Order, String)>);

impl Waiting {
    /// Drops what an order makes pointless.
    pub(super) fn cancel(&mut self, order: Order, name: &str) {
        self.0.retain(|(old, old_name)| old.is_play() != order.is_play() || (!old.is_play() && old_name != name));
    }

    pub(super) fn push(&mut self, order: Order, name: &str) {
        self.0.push((order, name.to_owned()));
    }

    pub(super) fn take(&mut self) -> Vec<(Order, String)> {
        std::mem::take(&mut self.0)
    }
}
