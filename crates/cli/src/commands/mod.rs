mod bake;
mod convert;
mod hud;
mod info;
mod make_loop;
mod mirror;
mod play;
mod pose;
mod preview;
mod retarget;

use std::io::Write;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Draw a motion as an animated GIF or a PNG contact sheet
    Preview(preview::Preview),
    /// List the bones, left/right pairs, motions and warnings of a file
    Info(info::Info),
    /// Print each bone's world matrix at given times
    Pose(pose::Pose),
    /// Run a graph of states on a character, by a script
    Play(play::Play),
    /// Write a file in another format
    Convert(convert::Convert),
    /// Append copies of motions with left and right exchanged
    Mirror(mirror::Mirror),
    /// Append a seamless loop that is cut from a capture
    Loop(make_loop::Loop),
    /// Append the motions of one rig to another
    Retarget(retarget::Retarget),
    /// Write a skeleton and compact clips, for a game to load
    Bake(bake::Bake),
    /// Draw a HUD file as a PNG, or one of its timelines as a GIF
    Hud(hud::Hud),
}

impl Command {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        match self {
            Self::Preview(command) => command.run(out),
            Self::Info(command) => command.run(out),
            Self::Pose(command) => command.run(out),
            Self::Play(command) => command.run(out),
            Self::Convert(command) => command.run(out),
            Self::Mirror(command) => command.run(out),
            Self::Loop(command) => command.run(out),
            Self::Retarget(command) => command.run(out),
            Self::Bake(command) => command.run(out),
            Self::Hud(command) => command.run(out),
        }
    }
}
