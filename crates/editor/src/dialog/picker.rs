//! The desktop's own file dialog, which runs beside the window and may not exist at all.

use std::fmt;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use rfd::{AsyncFileDialog, FileHandle};

pub(crate) struct Picker(Pin<Box<dyn Future<Output = Option<FileHandle>>>>);

impl Picker {
    /// Asks for a file to open or, with `writing`, for one to write. It starts at `start`.
    pub(crate) fn start(start: &Path, extensions: &[&str], writing: bool) -> Self {
        let folder = if start.is_dir() { start } else { start.parent().unwrap_or(start) };
        let dialog = AsyncFileDialog::new().add_filter(extensions.join(", "), extensions).set_directory(folder);
        if writing {
            Self(Box::pin(dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file()))
        } else {
            Self(Box::pin(dialog.pick_file()))
        }
    }

    /// Gives `None` when it was cancelled, and also when there is no dialog.
    pub(crate) fn poll(&mut self) -> Poll<Option<PathBuf>> {
        self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())).map(|file| file.map(PathBuf::from))
    }
}

impl fmt::Debug for Picker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Picker")
    }
}
