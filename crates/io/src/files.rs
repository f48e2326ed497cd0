//! Reading a file, and its side files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// Reads a file, without trusting its stated size: a pipe or a device has none.
pub(crate) fn read(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::new(ErrorKind::FileTooLarge, format!("the file has more bytes than the limit of {max_bytes}"));
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > max_bytes as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder that a model's side files are read from.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    allow_outside: bool,
    max_bytes: usize,
}

impl Folder {
    /// The path is made absolute, because the working folder may change before a save.
    pub(crate) fn of(model: &Path, allow_outside: bool, max_bytes: usize) -> Self {
        let path = fs::canonicalize(parent(model)).unwrap_or_else(|_| parent(model).to_owned());
        Self { path, allow_outside, max_bytes }
    }

    pub(crate) fn holds(&self, file: &Path) -> bool {
        fs::canonicalize(parent(file)).is_ok_and(|folder| folder == self.path)
    }

    /// Returns where a side file is, once links are followed.
    pub(crate) fn locate(&self, name: &str) -> io::Result<PathBuf> {
        let path = fs::canonicalize(self.path.join(name))?;
        if !(self.allow_outside || path.starts_with(&self.path)) {
            return Err(outside_folder());
        }
        // Opening a pipe would wait for ever.
        if path.is_file() { Ok(path) } else { Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file")) }
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        read(&self.locate(name)?, self.max_bytes)
    }
}

pub(crate) fn outside_folder() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "it is outside the model's folder, and reading there was not allowed")
}
