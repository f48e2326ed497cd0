//! The one way in which a file is written: in one step, so that a failed or interrupted write leaves the old one whole.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::Error;
use crate::files::parent;

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

/// A path that has been found fit to write, before the work of making its content.
#[doc(hidden)]
#[derive(Debug)]
pub struct Destination {
    given: PathBuf,
    /// A link stays a link: it is the file at its end that is written, whether or not that exists.
    target: PathBuf,
    permissions: Option<Permissions>,
}

impl Destination {
    /// # Errors
    ///
    /// If the folder does not exist, or the path names a read-only file or something that is no file.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let check = || {
            let target = follow_links(path)?;
            fs::metadata(parent(&target))?;
            let old = fs::metadata(path).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::new(ErrorKind::InvalidInput, "this is a folder or a device, not a file"));
            }
            let permissions = old.map(|old| old.permissions());
            if permissions.as_ref().is_some_and(Permissions::readonly) {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            Ok(Self { given: path.to_owned(), target, permissions })
        };
        check().map_err(|error| Error::from_io(error).in_file(path))
    }

    /// # Errors
    ///
    /// If the system refuses the write.
    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        let temporary = self.write_unnamed(bytes).transpose().unwrap_or_else(|| self.write_named(bytes));
        let replaced = temporary.and_then(|temporary| temporary.persist(&self.target).map_err(|failure| failure.error));
        replaced.map_err(|error| Error::from_io(error).in_file(&self.given))
    }

    /// A file that gets its name only when it is whole leaves nothing behind if the program is stopped. Returns `None`
    /// where the file system has no such files.
    #[cfg(target_os = "linux")]
    fn write_unnamed(&self, bytes: &[u8]) -> io::Result<Option<TempPath>> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let Ok(file) = open(parent(&self.target), flags, Mode::from_raw_mode(0o666)) else { return Ok(None) };
        let file = File::from(file);
        self.fill(&file, bytes)?;
        let source = format!("/proc/self/fd/{}", file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        Ok(builder().make_in(parent(&self.target), link).ok().map(|named| named.into_temp_path()))
    }

    #[cfg(not(target_os = "linux"))]
    fn write_unnamed(&self, _: &[u8]) -> io::Result<Option<TempPath>> {
        Ok(None)
    }

    fn write_named(&self, bytes: &[u8]) -> io::Result<TempPath> {
        // `create_new` gives the permissions of any new file, where tempfile's own are for the owner alone.
        let named = builder().make_in(parent(&self.target), |name| File::create_new(name))?;
        self.fill(named.as_file(), bytes)?;
        Ok(named.into_temp_path())
    }

    fn fill(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        if let Some(permissions) = &self.permissions {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(permissions.clone());
        }
        file.write_all(bytes)?;
        file.sync_all()
    }
}

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".bunraku");
    builder
}

fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = parent(&path).join(next);
    }
    Err(io::Error::new(ErrorKind::InvalidInput, "the link leads round in a circle"))
}
