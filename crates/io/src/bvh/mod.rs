//! Biovision motion capture: a hierarchy of joints, then a row of numbers for each frame.

mod hierarchy;
mod keys;
mod rows;
mod words;
mod write;

use bunraku_anim::{Model, Skeleton};

use crate::warning::Warnings;
use crate::{Error, ReadOptions, text};
use hierarchy::Hierarchy;
use rows::Rows;
use words::Words;
pub(crate) use write::write;

/// Returns whether the content starts as this format does.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    Words::new(&text::head(bytes)).accept("HIERARCHY")
}

pub(crate) fn read(bytes: &[u8], options: &ReadOptions, warnings: &mut Warnings) -> Result<Model, Error> {
    let text = text::decode(bytes, warnings);
    let mut words = Words::new(&text);
    let hierarchy = Hierarchy::read(&mut words, options, warnings)?;
    let rows = Rows::read(&mut words, &hierarchy, options, warnings)?;

    let mut model = Model::new(Skeleton::new(hierarchy.bones)?);
    if let Some(rows) = rows {
        let motion = keys::motion(model.skeleton(), &hierarchy.joints, &rows, options.position_channels, warnings)?;
        model.add_motion(motion)?;
    }
    Ok(model)
}
