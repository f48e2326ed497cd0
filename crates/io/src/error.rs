use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::printable::Printable;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write a file.
    Io(io::ErrorKind),
    /// Neither the content nor the extension is that of a known format.
    UnknownFormat,
    /// The file is of a kind that cannot be read or written, or its format's feature is off.
    Unsupported,
    /// The file is damaged, or an option or the model does not suit the call.
    Invalid,
    /// A limit on size would be passed.
    TooLarge,
}

/// Why a file could not be read or written, and where.
///
/// It prints as `file: place: cause` on one line, with any control characters escaped.
///
/// ```
/// let error = bunraku_io::Document::from_bytes(b"not a model").unwrap_err();
/// assert_eq!(error.kind(), bunraku_io::ErrorKind::UnknownFormat);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    place: Option<String>,
    cause: String,
}

impl Error {
    /// Returns what sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns the file that was being opened or saved, if the call was given one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns the line or element, such as `line 12` or `accessors[3]`, unless the fault is of the whole file.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Returns what is wrong, without the file or the place. It may quote the file, control characters included.
    pub fn reason(&self) -> &str {
        &self.cause
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, path: None, place: None, cause: cause.to_string() }
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn unsupported(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    /// Refuses a `count` that is over `limit`. `what` is a plural, such as "bones".
    pub(crate) fn check_limit(what: &str, count: usize, limit: usize) -> Result<(), Self> {
        if count <= limit {
            return Ok(());
        }
        Err(Self::new(ErrorKind::TooLarge, format_args!("there are more {what} than the limit of {limit}")))
    }

    /// Names the place, unless a more exact one has been named already.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub(crate) fn from_io(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::FileTooLarge => Self::new(ErrorKind::TooLarge, error),
            kind => Self::new(ErrorKind::Io(kind), error),
        }
    }
}

impl From<bunraku_anim::Error> for Error {
    fn from(error: bunraku_anim::Error) -> Self {
        let too_large = matches!(error, bunraku_anim::Error::TooLarge { .. });
        Self::new(if too_large { ErrorKind::TooLarge } else { ErrorKind::Invalid }, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", Printable(&path.to_string_lossy()))?;
        }
        if let Some(place) = &self.place {
            write!(f, "{}: ", Printable(place))?;
        }
        Printable(&self.cause).fmt(f)
    }
}

impl std::error::Error for Error {}
