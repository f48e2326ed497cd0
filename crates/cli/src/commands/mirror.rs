use std::io::Write;
use std::path::PathBuf;

use bunraku_anim::{Motion, Symmetry};

use crate::failure::{Failure, Result};
use crate::input::Reading;
use crate::output::Writing;
use crate::terminal;
use crate::values::Axis;

/// Past this, partners are too far from each other's reflections for a mirrored copy to be trusted.
const MAX_ASYMMETRY: f32 = 0.1;

#[derive(clap::Args)]
pub(crate) struct Mirror {
    /// The file to read, or `puppet`
    #[arg(value_name = "IN")]
    file: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// The index or name of the only motion to mirror [default: all]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// The axis normal to the mirror's plane [default: found from the left/right pairs, or x]
    #[arg(long, value_enum, ignore_case = true)]
    axis: Option<Axis>,
    #[command(flatten)]
    reading: Reading,
}

impl Mirror {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let input = self.reading.open(Some(&self.file))?;
        let motions = input.one_or_all(self.motion.as_deref())?;
        let symmetry = input.symmetry(self.axis)?;
        input.warn_of_doubtful_parts();
        warn_of_doubts(&symmetry);

        let copy = |motion: &Motion| {
            let mut copy = symmetry.mirror_motion(motion).map_err(|error| Failure::in_motion(motion, error))?;
            copy.set_name(format!("{} mirrored", motion.name()).trim_start());
            Ok(copy)
        };
        let copies = terminal::busy("mirroring", || motions.into_iter().map(copy).collect::<Result<_>>())?;
        self.writing.save_with_added(input.document, copies, out)?;
        Ok(writeln!(out, "{}", terminal::describe_symmetry(&symmetry))?)
    }
}

fn warn_of_doubts(symmetry: &Symmetry) {
    if symmetry.pairs().is_empty() {
        terminal::warn("no bones are named as left and right partners, so each is mirrored by itself");
    }
    if !symmetry.unpaired().is_empty() {
        let bones = terminal::bone_list(symmetry.skeleton(), symmetry.unpaired().iter().copied());
        terminal::warn(format_args!("these bones have a side but no partner, and are mirrored by themselves: {bones}"));
    }
    if symmetry.asymmetry() > MAX_ASYMMETRY {
        let percent = 100.0 * symmetry.asymmetry();
        terminal::warn(format_args!(
            "the rest pose is not symmetric about the plane, so the copy is no true reflection: partners miss by {percent:.0}% of their width"
        ));
    }
}
