use std::io;
use std::path::Path;

use bunraku_anim::{Model, SpringSettings};

use crate::files::{self, Folder};
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::{Destination, Error, ErrorKind, Format, ReadOptions, Warning, WriteOptions};

/// Reads a file of any format, with the default options.
///
/// # Errors
///
/// If the file or a side file that it needs cannot be read, is of no known format, is damaged, or passes a limit.
pub fn open(path: impl AsRef<Path>) -> Result<Document, Error> {
    Document::open_with(path, &ReadOptions::default())
}

/// A model, the warnings from reading it, and the rest of its file, which is kept so that a save loses nothing.
///
/// ```
/// # #[cfg(feature = "gltf")] {
/// use bunraku_io::anim::{Bone, Model, Skeleton, Transform};
/// use bunraku_io::{Document, Format, WriteOptions};
///
/// let model = Model::new(Skeleton::new([Bone::new("Hips", None, Transform::IDENTITY)])?);
/// let (bytes, _warnings) = Document::from(model).to_bytes(Format::Glb, &WriteOptions::default())?;
///
/// let document = Document::from_bytes(&bytes)?;
/// assert_eq!(document.model().skeleton().bone_named("Hips")?, 0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("asset", "importer"))]
pub struct Document {
    model: Model,
    warnings: Vec<Warning>,
    format: Option<Format>,
    folder: Option<Folder>,
    #[cfg(feature = "gltf")]
    source: Option<std::sync::Arc<crate::gltf::Source>>,
}

impl Document {
    /// Reads a file, whose format is told from its content or, failing that, its extension.
    ///
    /// # Errors
    ///
    /// As [`open`].
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let options = ReadOptions { format: options.format.or(Format::from_path(path)), ..options.clone() };
        let folder = Folder::of(path, options.allow_outside_folder, options.max_file_bytes);
        let document = files::read(path, options.max_file_bytes)
            .map_err(Error::from_io)
            .and_then(|bytes| Self::read(&bytes, &options, &mut |name| folder.read(name), Some(&folder)))
            .map_err(|error| error.in_file(path))?;
        Ok(Self { folder: Some(folder), ..document })
    }

    /// Reads a file that is in memory and needs no side files, with the default options.
    ///
    /// # Errors
    ///
    /// If it is of no known format, is damaged, passes a limit, or needs a side file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let refuse = |_: &str| Err(io::Error::new(io::ErrorKind::NotFound, "no resolver for side files was given"));
        Self::from_bytes_with(bytes, &ReadOptions::default(), refuse)
    }

    /// Reads a file that is in memory. `resolve` returns the content of a side file, such as a glTF buffer.
    ///
    /// It is given a decoded path, relative to the model and with `/` between folders. That is never a URL, and
    /// leaves the model's folder only if the options allow it. It is not asked for images.
    ///
    /// # Errors
    ///
    /// If the file is of no known format, is damaged or passes a limit, or if `resolve` fails.
    pub fn from_bytes_with(
        bytes: &[u8],
        options: &ReadOptions,
        mut resolve: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        Self::read(bytes, options, &mut resolve, None)
    }

    fn read(
        bytes: &[u8],
        options: &ReadOptions,
        resolve: &mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
        folder: Option<&Folder>,
    ) -> Result<Self, Error> {
        Error::check_limit("bytes", bytes.len(), options.max_file_bytes)?;
        if bytes.is_empty() {
            return Err(Error::invalid("the file is empty"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Error::invalid("this is a Git LFS pointer, not the model: fetch it with `git lfs pull`"));
        }
        if matches!(bytes, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..]) {
            return Err(Error::unsupported("the text is encoded as UTF-32: save it as UTF-8"));
        }
        let format = Format::from_content(bytes).or(options.format);
        let format = format.ok_or_else(|| Error::new(ErrorKind::UnknownFormat, "this is not glTF, BVH, .x or FBX"))?;
        let mut warnings = Warnings::default();
        let mut images = SideImages::new(folder);
        let mut document: Self = match format {
            #[cfg(feature = "gltf")]
            Format::Glb | Format::Gltf => {
                let (model, source) = crate::gltf::read(bytes, format, options, resolve, &mut images, &mut warnings)?;
                Self { source: Some(source.into()), ..model.into() }
            }
            #[cfg(feature = "bvh")]
            Format::Bvh => crate::bvh::read(bytes, options, &mut warnings)?.into(),
            #[cfg(feature = "x")]
            Format::X => crate::x::read(bytes, options, &mut images, &mut warnings)?.into(),
            #[cfg(feature = "fbx")]
            Format::Fbx => crate::fbx::read(bytes, options, &mut images, &mut warnings)?.into(),
            #[allow(unreachable_patterns, reason = "reached when a feature is off")]
            _ => return Err(feature_is_off(format)),
        };
        crate::roles::mark_skinned(&mut document.model)?;
        document.model.clear_history();
        Ok(Self { warnings: warnings.into_vec(), format: Some(format), ..document })
    }

    /// Returns the model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Returns the model to edit.
    pub fn model_mut(&mut self) -> &mut Model {
        &mut self.model
    }

    /// Returns the model, and frees what was kept for saving.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// Returns the spring bones of a VRM file, for [`SpringBones`](bunraku_anim::SpringBones) on the skeleton as it was
    /// read. Other files have none.
    ///
    /// # Errors
    ///
    /// If they are damaged or of an unknown version, or have over 10,000 joints, or over a million colliders when each
    /// chain's are counted.
    #[doc(alias = "VRMC_springBone")]
    pub fn springs(&self) -> Result<SpringSettings, Error> {
        #[cfg(feature = "gltf")]
        if let Some(source) = &self.source {
            return source.springs();
        }
        Ok(SpringSettings::default())
    }

    /// Returns what was repaired, assumed or left out while reading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Returns the format that was read, or `None` for a document made from a model.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Writes a file in the format of its extension, and returns warnings of what that format cannot hold.
    ///
    /// The path may be the one that was opened. An old file is replaced in one step, or not at all.
    ///
    /// # Errors
    ///
    /// If the extension is not that of a format that can be written, the format cannot hold the model at all, or the
    /// system refuses the write.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
        self.save_with(path, &WriteOptions::default())
    }

    /// Writes a file as [`save`](Self::save) does, with options.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if the options name a motion that is not in the model or a rate that is not
    /// positive.
    pub fn save_with(&self, path: impl AsRef<Path>, options: &WriteOptions) -> Result<Vec<Warning>, Error> {
        let path = path.as_ref();
        let save = || {
            let unknown =
                || Error::new(ErrorKind::UnknownFormat, "the extension must be .glb, .gltf, .vrm, .vrma, .bvh or .x");
            let (format, destination) = (Format::from_path(path).ok_or_else(unknown)?, Destination::new(path)?);
            let (bytes, warnings) = self.write(format, options, Some(path))?;
            destination.write(&bytes)?;
            Ok(warnings)
        };
        save().map_err(|error: Error| error.in_file(path))
    }

    /// Returns the content of a file, and warnings of what its format cannot hold.
    ///
    /// # Errors
    ///
    /// If the format cannot be written or cannot hold the model at all, or if the options name a motion that is not
    /// in the model or a rate that is not positive.
    pub fn to_bytes(&self, format: Format, options: &WriteOptions) -> Result<(Vec<u8>, Vec<Warning>), Error> {
        self.write(format, options, None)
    }

    fn write(
        &self,
        format: Format,
        options: &WriteOptions,
        path: Option<&Path>,
    ) -> Result<(Vec<u8>, Vec<Warning>), Error> {
        if let Some(id) = options.motion {
            self.model.motion(id)?;
        }
        if options.frames_per_second.is_some_and(|rate| !(rate > 0.0 && rate.is_finite())) {
            return Err(Error::invalid("the frame rate must be a positive number"));
        }
        let mut warnings = Warnings::default();
        let bytes: Vec<u8> = match format {
            #[cfg(feature = "gltf")]
            Format::Glb | Format::Gltf => {
                let target = crate::gltf::Target { format, path, source_folder: self.folder.as_ref() };
                crate::gltf::write(&self.model, self.source.as_deref(), &target, options, &mut warnings)?
            }
            #[cfg(feature = "bvh")]
            Format::Bvh => crate::bvh::write(&self.model, options, &mut warnings)?,
            #[cfg(feature = "x")]
            Format::X => crate::x::write(&self.model, options, &mut warnings)?,
            Format::Fbx => return Err(Error::unsupported("FBX cannot be written: use .glb, .gltf, .bvh or .x")),
            #[allow(unreachable_patterns, reason = "reached when a feature is off")]
            _ => return Err(feature_is_off(format)),
        };
        Ok((bytes, warnings.into_vec()))
    }
}

impl From<Model> for Document {
    fn from(model: Model) -> Self {
        Self {
            model,
            warnings: Vec::new(),
            format: None,
            folder: None,
            #[cfg(feature = "gltf")]
            source: None,
        }
    }
}

fn feature_is_off(format: Format) -> Error {
    let feature = if format == Format::Glb { "gltf" } else { format.extension() };
    Error::unsupported(format_args!("{format} needs the `{feature}` feature of bunraku-io, which is off"))
}
