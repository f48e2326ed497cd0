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

    /// Finds an image by a path from its author's machine: as given, then by ever shorter suffixes, then in `textures`.
    pub(crate) fn find(&self, name: &str) -> io::Result<String> {
        const MAX_FOLDERS: usize = 4;
        let exists =
            |name: &str| checked_path(name, self.allow_outside).and_then(|name| self.locate(&name).map(|_| name));
        exists(name).or_else(|error| {
            let parts: Vec<&str> = name.rsplit('/').filter(|part| !part.is_empty()).take(MAX_FOLDERS).collect();
            let suffixes =
                (1..=parts.len()).rev().map(|count| parts[..count].iter().rev().copied().collect::<Vec<_>>());
            let usual = parts.first().map(|file| vec!["textures", file]);
            let mut found = suffixes.chain(usual).filter_map(|parts| self.in_any_case(&parts));
            found.find_map(|name| exists(&name).ok()).ok_or(error)
        })
    }

    /// Returns a path as the folders spell it, for files that were made where letter case does not count.
    fn in_any_case(&self, parts: &[&str]) -> Option<String> {
        parts.iter().try_fold(String::new(), |folder, part| {
            let names = fs::read_dir(self.path.join(&folder)).ok()?.flatten().map(|entry| entry.file_name());
            let name = names.filter(|name| name.eq_ignore_ascii_case(part)).min_by_key(|name| name != part)?;
            Some(format!("{folder}{}{}", if folder.is_empty() { "" } else { "/" }, name.to_str()?))
        })
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        read(&self.locate(name)?, self.max_bytes)
    }
}

pub(crate) fn outside_folder() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "it is outside the model's folder, and reading there was not allowed")
}

/// Returns a path with `/` between folders, unless it is a URL or leads where it may not.
pub(crate) fn checked_path(text: &str, allow_outside: bool) -> io::Result<String> {
    let path = text.replace('\\', "/");
    let scheme = path.split('/').next().and_then(|first| first.split_once(':')).map(|(scheme, _)| scheme);
    // One letter is a Windows drive.
    if path.starts_with("//") || scheme.is_some_and(|scheme| scheme.len() > 1) {
        return Err(io::Error::new(io::ErrorKind::Unsupported, "it is a URL, and those are never followed"));
    }
    let descend = |depth: usize, part| match part {
        "" | "." => Some(depth),
        ".." => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    let inside = scheme.is_none() && !path.starts_with('/') && path.split('/').try_fold(0, descend).is_some();
    if inside || allow_outside { Ok(path) } else { Err(outside_folder()) }
}
