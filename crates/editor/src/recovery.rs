//! Autosave: a copy of unsaved work, for after a crash.
//!
//! Each window has a model file and, beside it, a lock file with the path that the work came from. The window holds the
//! lock while it runs, so a file that can be locked was left behind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use eframe::egui::Context;

use crate::session::{Session, Status};

/// The least time between two copies, in seconds.
const INTERVAL_SECONDS: f64 = 2.0;

#[derive(Debug)]
pub(crate) struct Autosave {
    pub(crate) path: PathBuf,
    pub(crate) original: Option<PathBuf>,
    lock_file: File,
}

impl Autosave {
    fn create(folder: &Path, original: Option<&Path>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = folder.join(format!("{now}-{}.glb", std::process::id()));
        let mut lock_file = File::create_new(path.with_extension("txt"))?;
        lock_file.lock()?;
        let original = original.map(std::path::absolute).transpose()?;
        lock_file.write_all(original.as_deref().and_then(Path::to_str).unwrap_or_default().as_bytes())?;
        Ok(Self { path, original, lock_file })
    }

    fn open_abandoned(path: PathBuf) -> Option<Self> {
        let (mut lock_file, mut original) = (File::open(path.with_extension("txt")).ok()?, String::new());
        lock_file.try_lock().ok()?;
        lock_file.read_to_string(&mut original).ok()?;
        Some(Self { path, original: Some(original).filter(|text| !text.is_empty()).map(PathBuf::from), lock_file })
    }

    /// A file that cannot be removed is offered again, which does no harm.
    pub(crate) fn remove(self) {
        let _ = fs::remove_file(&self.path);
        drop(self.lock_file);
        let _ = fs::remove_file(self.path.with_extension("txt"));
    }
}

/// Without a folder it does nothing.
#[derive(Debug, Default)]
pub(crate) struct Recovery {
    folder: Option<PathBuf>,
    own: Option<Autosave>,
    /// The revision that was last copied, and when.
    last: Option<(u64, f64)>,
    writer: Option<JoinHandle<Result<(), String>>>,
}

impl Recovery {
    /// Returns the newest copy that was left behind.
    pub(crate) fn start(&mut self, folder: &Path) -> Option<Autosave> {
        self.folder = Some(folder.to_owned());
        let mut paths: Vec<PathBuf> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "glb"));
        paths.sort();
        paths.into_iter().rev().find_map(Autosave::open_abandoned)
    }

    /// Takes over the copy whose work is now open.
    pub(crate) fn adopt(&mut self, copy: Autosave) {
        self.discard();
        self.own = Some(copy);
    }

    /// Brings the copy up to date, on a background thread.
    pub(crate) fn update(&mut self, context: &Context, session: &mut Session) {
        if let Some(Ok(Err(problem))) = self.writer.take_if(|writer| writer.is_finished()).map(JoinHandle::join) {
            session.status = Status::Problem(format!("No recovery copy could be kept: {problem}"));
        }
        if !session.is_modified() {
            return self.discard();
        }
        let revision = session.model().revision();
        let (now, is_dragging) = context.input(|input| (input.time, input.pointer.any_down()));
        let Some(folder) = self.folder.as_deref() else { return };
        let is_current = self.last.is_some_and(|(last, _)| last == revision);
        if is_current && self.writer.is_none() {
            return;
        }
        context.request_repaint_after(Duration::from_secs_f64(INTERVAL_SECONDS / 4.0));
        if self.writer.is_some() || is_dragging || self.last.is_some_and(|(_, time)| now < time + INTERVAL_SECONDS) {
            return;
        }
        self.last = Some((revision, now));
        match self.own.take().map_or_else(|| Autosave::create(folder, session.path()), Ok) {
            Ok(copy) => {
                let (document, path) = (session.document().clone(), copy.path.clone());
                self.writer =
                    Some(std::thread::spawn(move || document.save(path).map(drop).map_err(|error| error.to_string())));
                self.own = Some(copy);
            }
            Err(error) => {
                session.status =
                    Status::Problem(format!("No recovery copy can be kept in {}: {error}", folder.display()));
                self.folder = None;
            }
        }
    }

    pub(crate) fn discard(&mut self) {
        self.finish_writing();
        if let Some(copy) = self.own.take() {
            copy.remove();
        }
        self.last = None;
    }

    fn finish_writing(&mut self) {
        if let Some(writer) = self.writer.take() {
            let _ = writer.join();
        }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.finish_writing();
    }
}
