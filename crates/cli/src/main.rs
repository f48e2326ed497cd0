//! The `bunraku` command: previews, inspects, converts, mirrors, retargets and bakes motions.

mod commands;
mod failure;
mod input;
mod output;
mod terminal;
mod up_axis;
mod values;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use failure::Failure;

/// Previews, inspects, converts, mirrors, retargets and bakes motions in glTF, BVH, DirectX .x and FBX files.
///
/// Where a file is optional and left out, or is given as `puppet`, the built-in puppet is used.
#[derive(Parser)]
#[command(name = "bunraku", version, after_help = "Exit status: 0 for success, 1 for bad input, 2 for bad usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    match Arguments::parse().command.run(&mut out).and_then(|()| Ok(out.flush()?)) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Input(cause)) => {
            terminal::report("error", cause);
            ExitCode::FAILURE
        }
    }
}
