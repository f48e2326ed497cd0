//! Reads a file's objects, and then resolves the names by which they refer to each other.

mod animation;
mod mesh;
mod parser;
mod tokens;

use std::collections::HashMap;

use bunraku_anim::{Bone, Model, Skeleton, Transform};

use crate::exchange::cursor::{Cursor, Line};
use crate::exchange::surface::MeshBudget;
use crate::warning::Warnings;
use crate::{Error, ReadOptions, text};
use parser::{File, Parser};
use tokens::{DecimalMark, Tokens};

pub(crate) fn read(bytes: &[u8], options: &ReadOptions, warnings: &mut Warnings) -> Result<Model, Error> {
    if options.ticks_per_second.is_some_and(|rate| !(rate > 0.0 && rate.is_finite())) {
        return Err(Error::invalid("the tick rate must be a positive number"));
    }
    // A binary file is refused before its bytes are taken for text.
    after_header(&text::head(bytes))?;
    let text = text::decode(bytes, warnings);
    let mut file = parse(after_header(&text)?, options, warnings)?;

    let frames = ByName::new(file.bones.iter().map(|bone| bone.name.as_str()));
    let placed = place_meshes(&mut file, warnings);
    if file.bones.is_empty() {
        return Err(Error::invalid("the file holds no frames and no meshes"));
    }
    Error::check_limit("bones", file.bones.len(), options.max_bones)?;
    let mut model = Model::new(Skeleton::new(std::mem::take(&mut file.bones))?);

    let mut budget = MeshBudget::new(options);
    for (mesh, bone) in placed {
        let mesh = &file.meshes[mesh];
        budget.spend::<u8>(mesh.size()).map_err(|error| error.at(mesh.line))?;
        let surface = mesh.to_surface(bone, &frames, &file.materials, warnings);
        let add = |meshes: Vec<_>| meshes.into_iter().try_for_each(|mesh| Ok(model.add_mesh(mesh)?));
        surface.into_meshes(&mut budget).and_then(add).map_err(|error| error.at(mesh.line))?;
    }
    file.animations.add_to(&mut model, &frames, options, warnings)?;
    Ok(model)
}

/// Checks the header, such as `xof 0303txt 0032`, and returns what follows it.
fn after_header(text: &str) -> Result<Cursor<'_>, Error> {
    let mut cursor = Cursor::new(text);
    let mut field = |belongs: fn(&char) -> bool| {
        cursor.skip_blanks(|_| false);
        cursor.take_until(|character| !belongs(&character)).to_ascii_lowercase()
    };
    let fields = [char::is_ascii_alphabetic, char::is_ascii_digit, char::is_ascii_alphabetic, char::is_ascii_digit];
    let [magic, _version, encoding, _float_size] = fields.map(&mut field);
    match (magic.as_str(), encoding.as_str()) {
        ("xof", "txt") => Ok(cursor),
        ("xof", "bin") => Err(Error::unsupported("this .x file is binary, and only text is read: export it as text")),
        ("xof", "tzip" | "bzip") => {
            Err(Error::unsupported("this .x file is compressed, and only text is read: export it as plain text"))
        }
        _ => Err(Cursor::new(text).line().error("expected a header such as `xof 0303txt 0032`")),
    }
}

/// Exporters that print numbers in the user's locale write decimal commas, among the commas that part numbers.
fn parse<'a>(body: Cursor<'a>, options: &ReadOptions, warnings: &mut Warnings) -> Result<File<'a>, Error> {
    let parse = |mark, warnings: &mut Warnings| Parser::parse(Tokens::new(body, mark), options, warnings);
    if has_decimal_points(body.rest()) {
        return parse(DecimalMark::Point, warnings).map_err(|(error, _)| error);
    }
    match [DecimalMark::Point, DecimalMark::Comma].map(|mark| parse(mark, &mut Warnings::default()).err()) {
        [None, _] => parse(DecimalMark::Point, warnings),
        [_, None] => {
            warnings.add("the numbers were read as having decimal commas");
            parse(DecimalMark::Comma, warnings)
        }
        // The reading that gets farther is the likelier one.
        [Some(point), Some(comma)] => Err(if comma.1 > point.1 { comma } else { point }),
    }
    .map_err(|(error, _)| error)
}

fn has_decimal_points(text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_number = |(at, _): (usize, &str)| {
        text[..at].ends_with(is_digit) && text[at + 1..].trim_start_matches(is_digit).starts_with([',', ';'])
    };
    text.match_indices('.').any(is_number)
}

/// Returns each mesh with each frame that holds it or refers to it. A mesh without one gets a bone of its own.
fn place_meshes(file: &mut File<'_>, warnings: &mut Warnings) -> Vec<(usize, usize)> {
    let meshes = ByName::new(file.meshes.iter().map(|mesh| mesh.name));
    let mut placed = Vec::new();
    let mut is_placed = vec![false; file.meshes.len()];
    for &(frame, name, line) in &file.references {
        if let Some(&rest) = file.transforms.get(name) {
            file.bones[frame].rest = rest;
        } else if let Some(mesh) = meshes.find(name, line, warnings) {
            placed.push((mesh, frame));
            is_placed[mesh] = true;
        } else {
            warnings.add_at(line, format_args!("the reference to {name:?} names no mesh, and was left out"));
        }
    }
    for (index, mesh) in file.meshes.iter().enumerate() {
        if let Some(frame) = mesh.frame {
            placed.push((index, frame));
        } else if !is_placed[index] {
            placed.push((index, file.bones.len()));
            file.bones.push(Bone::new(mesh.name, None, Transform::IDENTITY));
        }
    }
    placed.sort_unstable();
    placed
}

/// Finds the first object with a name, in its own letter case or else in any.
struct ByName {
    /// The object, and whether a later one has the name too.
    exact: HashMap<String, (usize, bool)>,
    lower_case: HashMap<String, usize>,
}

impl ByName {
    fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut exact, mut lower_case) = (HashMap::new(), HashMap::new());
        for (index, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
            exact.entry(name.to_owned()).and_modify(|(_, is_repeated)| *is_repeated = true).or_insert((index, false));
            lower_case.entry(name.to_lowercase()).or_insert(index);
        }
        Self { exact, lower_case }
    }

    fn find(&self, name: &str, line: Line, warnings: &mut Warnings) -> Option<usize> {
        let Some(&(index, is_repeated)) = self.exact.get(name) else {
            return self.lower_case.get(&name.to_lowercase()).copied();
        };
        if is_repeated {
            warnings.add_at(line, format_args!("several objects are named {name:?}, and the first was taken"));
        }
        Some(index)
    }
}
