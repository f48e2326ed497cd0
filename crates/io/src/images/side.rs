//! Images in side files.

use std::collections::{HashMap, HashSet};
use std::io;

use bunraku_anim::Image;

use crate::files::Folder;
use crate::warning::Warnings;

/// Hands out one image for each side file. A file is looked for at once, and read when its bytes are asked for.
pub(crate) struct SideImages<'a> {
    folder: Option<&'a Folder>,
    known: HashMap<String, Image>,
    /// The paths of those that cannot be read.
    missing: HashSet<String>,
}

impl<'a> SideImages<'a> {
    pub(crate) fn new(folder: Option<&'a Folder>) -> Self {
        Self { folder, known: HashMap::new(), missing: HashSet::new() }
    }

    pub(crate) fn is_missing(&self, image: &Image) -> bool {
        image.path().is_some_and(|path| self.missing.contains(path))
    }

    /// Returns the image at a path as FBX and .x give it, which is often one of the author's machine.
    pub(crate) fn named(&mut self, path: &str, warnings: &mut Warnings) -> Image {
        let path = path.replace("\\\\", "/").replace('\\', "/");
        self.found_by(&path, |folder| folder.find(&path), warnings)
    }

    /// `find` returns the path of the file from the folder.
    pub(crate) fn found_by(
        &mut self,
        path: &str,
        find: impl FnOnce(&Folder) -> io::Result<String>,
        warnings: &mut Warnings,
    ) -> Image {
        if let Some(image) = self.known.get(path) {
            return image.clone();
        }
        let name = path.rsplit('/').next().unwrap_or_default();
        let found = match self.folder {
            None => Err("the model was not read from a file".to_owned()),
            Some(folder) => match find(folder) {
                Ok(found) => Ok((folder.clone(), found)),
                Err(error) => {
                    warnings.add(format_args!("the texture {path:?} cannot be read: {error}"));
                    Err(error.to_string())
                }
            },
        };
        let image = match found {
            Ok((folder, found)) => Image::deferred(name, Some(&found.clone()), move || {
                folder.read(&found).map_err(|error| error.to_string())
            }),
            Err(reason) => {
                self.missing.insert(path.to_owned());
                Image::deferred(name, Some(path), || Err(reason))
            }
        };
        self.known.insert(path.to_owned(), image.clone());
        image
    }
}
