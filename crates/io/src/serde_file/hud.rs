//! A HUD's file, and reloading it when it changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bunraku_layout::{Hud, HudSpec};

use super::{open_ron_or_json, parse};
use crate::Error;

/// Reads a HUD's file: RON if its name ends in `.ron`, and otherwise JSON. It needs the feature `hud`.
///
/// ```no_run
/// use bunraku_layout::{Hud, Viewport};
///
/// let mut hud = Hud::new(Viewport::new([1280.0, 720.0]))?;
/// hud.load(&bunraku_io::open_hud("menu.ron")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As [`open_graph`](crate::open_graph).
#[doc(alias = "load_hud")]
pub fn open_hud(path: impl AsRef<Path>) -> Result<HudSpec, Error> {
    open_ron_or_json(path.as_ref())
}

/// As [`open_hud`], for a file that is in memory. The name tells its format, and is given in errors.
///
/// # Errors
///
/// As [`open_graph`](crate::open_graph).
pub fn hud_from_bytes(bytes: &[u8], name: impl AsRef<Path>) -> Result<HudSpec, Error> {
    parse(bytes, name.as_ref()).map_err(|error| error.in_file(name.as_ref()))
}

/// A HUD's file that is loaded again whenever it has been saved. It needs the feature `hud`.
///
/// ```no_run
/// use bunraku_layout::{Hud, Viewport};
///
/// let mut hud = Hud::new(Viewport::new([1280.0, 720.0]))?;
/// let mut file = bunraku_io::HudFile::load("menu.ron", &mut hud)?;
/// // Each frame.
/// if let Err(error) = file.reload(&mut hud) {
///     eprintln!("{error}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "hot reload")]
pub struct HudFile {
    path: PathBuf,
    /// The time and the length that the file had when it was last read.
    stamp: Option<(SystemTime, u64)>,
}

impl HudFile {
    /// Reads a file, and has a HUD [`load`](Hud::load) it.
    ///
    /// # Errors
    ///
    /// As [`open_hud`] and [`Hud::load`]. The HUD is then as it was.
    pub fn load(path: impl AsRef<Path>, hud: &mut Hud) -> Result<Self, Error> {
        let file = Self { path: path.as_ref().into(), stamp: stamp(path.as_ref()) };
        file.read_into(hud)?;
        Ok(file)
    }

    /// Loads the file again if it has been saved since it was last read, and returns whether it did. A file that is
    /// missing is waited for, since editors save by replacing it.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), once for each save.
    pub fn reload(&mut self, hud: &mut Hud) -> Result<bool, Error> {
        let stamp = stamp(&self.path);
        if stamp.is_none() || stamp == self.stamp {
            return Ok(false);
        }
        self.stamp = stamp;
        self.read_into(hud)?;
        Ok(true)
    }

    fn read_into(&self, hud: &mut Hud) -> Result<(), Error> {
        hud.load(&open_hud(&self.path)?).map_err(|error| Error::invalid(error).in_file(&self.path))
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}
