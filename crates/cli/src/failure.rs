use std::fmt::Display;
use std::io;
use std::path::Path;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command stopped early. Bad usage never gets this far: the parser exits.
pub(crate) enum Failure {
    Input(String),
    /// The reader of standard output has seen enough, as `head` does.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn in_motion(motion: &bunraku_anim::Motion, cause: impl Display) -> Self {
        Self::Input(format!("motion \"{}\": {cause}", motion.name()))
    }
}

/// For standard output only. Errors of files name their file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format_args!("cannot write the results: {error}")),
        }
    }
}

impl From<bunraku_anim::Error> for Failure {
    fn from(error: bunraku_anim::Error) -> Self {
        Self::new(error)
    }
}

impl From<bunraku_io::Error> for Failure {
    fn from(error: bunraku_io::Error) -> Self {
        Self::new(error)
    }
}

impl From<bunraku_preview::Error> for Failure {
    fn from(error: bunraku_preview::Error) -> Self {
        Self::new(error)
    }
}
