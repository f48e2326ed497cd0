use std::io::Write;
use std::path::PathBuf;

use crate::failure::Result;
use crate::input::Reading;
use crate::output::Writing;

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
    #[command(flatten)]
    reading: Reading,
}

impl Convert {
    pub(crate) fn run(self, out: &mut impl Write) -> Result {
        let input = self.reading.open(Some(&self.file))?;
        let only = self.motion.map(|wanted| input.find(&wanted).map(|(id, _)| id)).transpose()?;
        self.writing.save(&input.document, only, out)
    }
}
