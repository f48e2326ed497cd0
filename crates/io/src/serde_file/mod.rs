//! Files that people write, such as graphs: serde types, in RON or JSON.

#[cfg(feature = "hud")]
pub(crate) mod hud;
mod suggest;

use std::path::Path;

use bunraku_anim::GraphSpec;
use ron::extensions::Extensions;
use serde::Deserializer;
use serde::de::DeserializeOwned;
use suggest::Suggesting;

use crate::{Error, files};

const MAX_BYTES: usize = 4 << 20;

/// Reads a graph's file: RON if its name ends in `.ron`, and otherwise JSON.
///
/// ```no_run
/// use bunraku_io::anim::{Clip, Graph};
///
/// let model = bunraku_io::open("hero.glb")?.into_model();
/// let clips: Result<Vec<Clip>, _> = model.motions().map(|(_, motion)| Clip::bake(motion)).collect();
/// let graph = Graph::new(&bunraku_io::open_graph("hero.json")?, &clips?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the file cannot be read, is over 4 MiB, is damaged or of a later version, or has a field that is not known.
#[doc(alias = "load_graph")]
pub fn open_graph(path: impl AsRef<Path>) -> Result<GraphSpec, Error> {
    open_ron_or_json(path.as_ref())
}

/// As [`open_graph`], for a file that is in memory. The name tells its format, and is given in errors.
///
/// # Errors
///
/// As [`open_graph`].
pub fn graph_from_bytes(bytes: &[u8], name: impl AsRef<Path>) -> Result<GraphSpec, Error> {
    parse(bytes, name.as_ref()).map_err(|error| error.in_file(name.as_ref()))
}

/// Reads any serde type as [`open_graph`] does. The command line reads its scripts and bone maps with it.
#[doc(hidden)]
pub fn open_ron_or_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = files::read(path, MAX_BYTES).map_err(Error::from_io);
    bytes.and_then(|bytes| parse(&bytes, path)).map_err(|error| error.in_file(path))
}

fn parse<T: DeserializeOwned>(bytes: &[u8], name: &Path) -> Result<T, Error> {
    Error::check_limit("bytes", bytes.len(), MAX_BYTES)?;
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        return Err(Error::invalid(format_args!("the text is not {}; save it as UTF-8", encoding.name())));
    }
    if text.trim().is_empty() {
        return Err(Error::invalid("the file is empty"));
    }
    if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let mut ron =
            ron::Deserializer::from_str_with_options(&text, &options).map_err(|error| ron_error(&error, &text))?;
        let value =
            deserialize(&mut ron).map_err(|(place, error)| within(ron_error(&ron.span_error(error), &text), place))?;
        ron.end().map_err(|error| ron_error(&ron.span_error(error), &text))?;
        Ok(value)
    } else {
        let mut json = serde_json::Deserializer::from_str(&text);
        let value = deserialize(&mut json).map_err(|(place, error)| within(json_error(&error, &text), place))?;
        json.end().map_err(|error| json_error(&error, &text))?;
        Ok(value)
    }
}

/// The error comes with the path to its field, unless that is the whole file.
fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(from: D) -> Result<T, (Option<String>, D::Error)> {
    serde_path_to_error::deserialize(Suggesting(from)).map_err(|error| {
        let mut segments = error.path().iter();
        let is_known = segments.any(|segment| !matches!(segment, serde_path_to_error::Segment::Unknown));
        (is_known.then(|| error.path().to_string().trim_end_matches(".?").to_owned()), error.into_inner())
    })
}

/// The parser takes a comment for a missing value or key, which hides the cause.
fn json_error(error: &serde_json::Error, text: &str) -> Error {
    let (line, column) = (error.line(), error.column());
    let rest = text.lines().nth(line.saturating_sub(1)).and_then(|line| line.get(column.saturating_sub(1)..));
    if error.is_syntax() && rest.is_some_and(|rest| ["//", "/*", "#"].iter().any(|mark| rest.starts_with(mark))) {
        return Error::invalid(format_args!(
            "there is a comment at line {line} column {column}; JSON allows none, RON does"
        ));
    }
    Error::invalid(error)
}

/// For a choice or a field's name in quotes, as JSON has them, the parser says only that it expected an identifier.
fn ron_error(error: &ron::error::SpannedError, text: &str) -> Error {
    let (start, end) = (&error.span.start, &error.span.end);
    if matches!(error.code, ron::Error::ExpectedIdentifier)
        && let Some(name) = quoted_at(text, end.line, end.col)
    {
        return Error::invalid(format_args!(
            "write {name:?} without quotes at line {} column {}; in RON a choice or a field's name has none",
            end.line, end.col
        ));
    }
    Error::invalid(format_args!("{} at line {} column {}", error.code, start.line, start.col))
}

/// Returns the string whose opening quote is at a line and a column, which count characters from 1.
fn quoted_at(text: &str, line: usize, column: usize) -> Option<&str> {
    let line = text.lines().nth(line.checked_sub(1)?)?;
    let (start, _) = line.char_indices().nth(column.checked_sub(1)?)?;
    let (quoted, _) = line[start..].strip_prefix('"')?.split_once('"')?;
    Some(quoted)
}

fn within(error: Error, place: Option<String>) -> Error {
    match place {
        Some(place) => error.at(place),
        None => error,
    }
}
