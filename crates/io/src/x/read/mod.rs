//! Reads a file's objects, and then resolves the names by which they refer to each other.

mod animation;
mod binary;
mod by_name;
mod declaration;
mod file;
mod mesh;
mod parser;
mod references;
mod tokens;

use std::borrow::Cow;

use bunraku_anim::{Model, Skeleton};

use crate::exchange::cursor::Cursor;
use crate::exchange::surface::MeshBudget;
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::x::space::Mirrors;
use crate::{Error, ReadOptions, text};
use by_name::ByName;
use file::File;
use references::Resolved;
use tokens::{DecimalMark, Tokens};

pub(crate) fn read(
    bytes: &[u8],
    options: &ReadOptions,
    images: &mut SideImages,
    warnings: &mut Warnings,
) -> Result<Model, Error> {
    if options.ticks_per_second.is_some_and(|rate| !(rate > 0.0 && rate.is_finite())) {
        return Err(Error::invalid("the tick rate must be a positive number"));
    }
    let (encoding, body) = unpack(bytes, options)?;
    let text = text::decode(&body, warnings);
    let mut file = match encoding {
        Encoding::Text => parse(after_header(&text)?, options, warnings)?,
        Encoding::CompressedText => parse(Cursor::new(&text), options, warnings)?,
        Encoding::Binary => {
            let tokens = Tokens::new(Cursor::counting_blocks(&text), DecimalMark::Point);
            File::parse(tokens, options, warnings).map_err(|(error, _)| error)?
        }
    };

    let frames = ByName::new(file.frames.iter().copied());
    let mut budget = MeshBudget::new(options);
    let Resolved { placed, copies } = references::resolve(&mut file, &frames, options, &mut budget, warnings)?;
    if file.bones.is_empty() {
        return Err(Error::invalid("the file holds no frames and no meshes"));
    }
    Error::check_limit("bones", file.bones.len(), options.max_bones)?;
    let mut model = Model::new(Skeleton::new(std::mem::take(&mut file.bones))?);

    let material_names = ByName::new(file.materials.iter().map(|material| material.label));
    let materials: Vec<_> = file.materials.iter().map(|material| material.to_mesh_material(images, warnings)).collect();
    let mirrors = Mirrors::of(model.skeleton());
    for (mesh, bone) in placed {
        let mesh = &file.meshes[mesh];
        budget.spend::<u8>(mesh.size()).map_err(|error| error.at(mesh.line))?;
        let mut surface = mesh.to_surface(bone, &frames, &material_names, &materials, warnings);
        let first_joint = surface.weights.first().map(|(_, influence)| surface.joints[influence.joint as usize]);
        if mirrors.mesh(bone, first_joint) {
            surface.flip_winding();
        }
        for part in surface.into_meshes(&mut budget).map_err(|error| error.at(mesh.line))? {
            model.add_mesh(part).map_err(|error| Error::from(error).at(mesh.line))?;
        }
    }
    file.animations.add_to(&mut model, &frames, &copies, options, warnings)?;
    Ok(model)
}

enum Encoding {
    Text,
    CompressedText,
    Binary,
}

/// Returns the bytes of a file's text. Only those of plain text still have the header.
fn unpack<'a>(bytes: &'a [u8], options: &ReadOptions) -> Result<(Encoding, Cow<'a, [u8]>), Error> {
    const HEADER_BYTES: usize = 16;
    let Some((header, body)) = bytes.split_at_checked(HEADER_BYTES) else { return Ok((Encoding::Text, bytes.into())) };
    let inflated = || binary::inflate(body, options.max_file_bytes);
    let to_text = |tokens: &[u8]| binary::to_text(tokens, header.ends_with(b"64"), options.max_file_bytes);
    Ok(match &header[8..12].to_ascii_lowercase()[..] {
        b"bin " => (Encoding::Binary, to_text(body)?.into()),
        b"bzip" => (Encoding::Binary, to_text(&inflated()?)?.into()),
        b"tzip" => (Encoding::CompressedText, inflated()?.into()),
        _ => (Encoding::Text, bytes.into()),
    })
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
        _ => Err(Cursor::new(text).line().error("expected a header such as `xof 0303txt 0032`")),
    }
}

/// Exporters that print numbers in the user's locale write decimal commas, among the commas that part numbers.
fn parse<'a>(body: Cursor<'a>, options: &ReadOptions, warnings: &mut Warnings) -> Result<File<'a>, Error> {
    let parse = |mark, warnings: &mut Warnings| File::parse(Tokens::new(body, mark), options, warnings);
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
