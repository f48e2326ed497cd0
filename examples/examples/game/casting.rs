//! Finds a motion for each clip that the graph names. A game knows its own files; this one has to guess from names.

use bunraku_anim::{BoneMap, Model, Motion};

use crate::{Result, moves};

/// Each clip's name, and words that the name of such a motion holds, the likeliest first.
const PARTS: [(&str, &[&str]); 9] = [
    ("idle", &["idle", "survey"]),
    ("walk", &["walk", ""]),
    ("run", &["run"]),
    ("jump", &["jump_full_short", "jump"]),
    ("slash", &["slice_diagonal", "slash", "attack", "punch"]),
    ("chop", &["chop", "kick"]),
    ("hit", &["hit"]),
    ("death", &["death", "dying"]),
    ("wave", &["wave", "cheer"]),
];

/// What the file lacks, a humanoid gets from the puppet. Any other figure makes do with its walk.
pub(crate) fn motions(model: &Model) -> Result<Vec<Motion>> {
    let puppet = bunraku_preview::puppet();
    let mut spare = moves::motions(puppet.skeleton())?;
    spare.extend(puppet.motions().map(|(_, motion)| motion.clone()));
    let map = BoneMap::detect(puppet.skeleton(), model.skeleton()).ok();

    let mut motions = Vec::new();
    for (name, words) in PARTS {
        let borrowed = || map.as_ref()?.retarget(spare.iter().find(|motion| motion.name() == name)?).ok();
        let mut motion = match motion_like(model, words).cloned().or_else(borrowed) {
            Some(motion) => motion,
            None if name == "wave" => continue,
            None => stand_in(model, name)?,
        };
        motion.set_name(name);
        motions.push(motion);
    }
    Ok(motions)
}

/// Returns the motion with the shortest name that holds the first of `words` that any does.
fn motion_like<'a>(model: &'a Model, words: &[&str]) -> Option<&'a Motion> {
    words.iter().find_map(|word| {
        let motions = model.motions().map(|(_, motion)| motion);
        motions.filter(|motion| motion.name().to_lowercase().contains(word)).min_by_key(|motion| motion.name().len())
    })
}

/// Returns the walk at twice its speed for a run, and otherwise its first pose.
fn stand_in(model: &Model, name: &str) -> Result<Motion> {
    let Some(mut motion) = motion_like(model, &["walk", ""]).cloned() else {
        return Ok(Motion::new(name, model.skeleton(), 1.0)?);
    };
    match name {
        "run" => motion.set_speed(2.0 * motion.speed())?,
        _ => motion.set_length(0.0)?,
    }
    Ok(motion)
}
