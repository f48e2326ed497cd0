use std::io::Write;
use std::path::PathBuf;

use bunraku_io::Format;

use crate::failure::Result;
use crate::input::{Input, Reading, Take};
use crate::output::Writing;
use crate::terminal;
use crate::up_axis::stands_along_z;
use crate::values::Axis;

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// The file to read, or `puppet`
    #[arg(value_name = "IN")]
    file: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// The index or name of the only motion to write [default: all, or for BVH the first]
    #[arg(short, long, value_name = "M")]
    motion: Option<String>,
    /// The axis that is up in IN's motions; they are turned so that it becomes y
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true)]
    up: Option<Axis>,
    #[command(flatten)]
    reading: Reading,
}

impl Convert {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let mut input = self.reading.open(Some(&self.file))?;
        let only = self.motion.as_ref().map(|wanted| input.find(wanted).map(|(id, _)| id)).transpose()?;
        match self.up {
            Some(Axis::Y) => {}
            Some(up) => input.document.model_mut().stand_upright(up.direction())?,
            None => warn_if_z_up(&input, input.one_to_show(self.motion.as_deref())?),
        }
        self.writing.save(&input.document, only, out)
    }
}

/// A capture may rest along y and move along z. In any other file, that is a character lying down.
fn warn_if_z_up(input: &Input, take: Option<Take<'_>>) {
    let is_capture = input.document.format() == Some(Format::Bvh);
    if stands_along_z(input, take) && (is_capture || stands_along_z(input, None)) {
        let advice = "the figure stands along z, so it lies flat where y is up; --up z stands it upright";
        terminal::warn(format_args!("{}: {advice}", input.label));
    }
}
