//! The values of arguments that several commands take, and their parsers.

use std::path::{Path, PathBuf};

use bunraku_anim::Mirror;
use bunraku_anim::glam::Vec3;
use clap::builder::{PathBufValueParser, TypedValueParser};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub(crate) fn mirror(self) -> Mirror {
        Mirror::ALL[self as usize]
    }

    pub(crate) fn direction(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }
}

pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a finite number")
}

pub(crate) fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("it must be a positive number")
}

pub(crate) fn not_negative(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number >= 0.0).ok_or("it must be a finite number, and not negative")
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn path_ending_in(extensions: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match extensions.iter().any(|end| has_extension(&path, end)) {
        true => Ok(path),
        false => Err(format!("the extension must be one of .{}", extensions.join(", ."))),
    })
}
