//! Biovision motion capture: a hierarchy of joints, then a row of numbers for each frame.

mod hierarchy;
mod keys;
mod rows;
mod words;

use bunraku_anim::{Model, Skeleton};

use crate::warning::Warnings;
use crate::{Error, ReadOptions, WriteOptions, text};
use hierarchy::Hierarchy;
use rows::Rows;
use words::Words;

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

/// The options have been checked: the motion is in the model, and the rate is positive.
pub(crate) fn write(_model: &Model, _options: &WriteOptions, _warnings: &mut Warnings) -> Result<Vec<u8>, Error> {
    Err(Error::unsupported("BVH cannot be written yet"))
}
