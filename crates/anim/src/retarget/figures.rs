//! The two rigs as humanoids, as far as a map pairs their parts.

use super::reference::Reference;
use super::{BoneMap, RetargetOptions};
use crate::humanoid::{Body, Hierarchy, Humanoid, Rig, Twist, between};
use crate::{Error, Motion, Pose};

pub(super) struct Figures {
    /// Their bodies hold only the parts that are paired.
    pub(super) source: Reference,
    pub(super) target: Reference,
    // Of the target, with its unpaired parts too.
    pub(super) hierarchy: Hierarchy,
    pub(super) column: Vec<usize>,
    pub(super) twists: Vec<Twist>,
    pub(super) root: Option<usize>,
    /// Whether the target's hips follow a pelvis that does not carry the source's spine.
    pub(super) hips_follow_pelvis: bool,
}

impl Figures {
    pub(super) fn new(map: &BoneMap, motion: &Motion, options: &RetargetOptions) -> Result<Self, Error> {
        let (source_rig, target_rig) = (Rig::new(map.source()), Rig::new(map.target()));
        let (from, to) = (Humanoid::of(&source_rig).body, Humanoid::of(&target_rig).body);
        // The target's paired parts are its own, or the source's through the map, whichever are more.
        let own = to.map(|bone| map.source_of(bone).and(Some(bone)));
        let mapped = from.map(|bone| map.target_of(bone));
        let uses_mapped = mapped.parts().flatten().count() > own.parts().flatten().count();
        let paired = if uses_mapped { mapped } else { own };
        let whole = if uses_mapped { with_whole_trunk(&paired, map) } else { to.clone() };
        let hierarchy = Hierarchy::new(&target_rig, &whole);

        let source_body = paired.map(|bone| map.source_of(bone));
        let hips_follow_pelvis = from.pelvis.is_some() && from.pelvis == source_body.hips;
        let target = match &options.target_reference {
            Some(pose) => given(pose, &target_rig, paired)?.with_followers(&hierarchy),
            None => Reference::new(Pose::new(map.target()), paired),
        };
        let mut source = match &options.source_reference {
            Some(pose) => given(pose, &source_rig, source_body)?.with_followers(&Hierarchy::new(&source_rig, &from)),
            None => Reference::new(Pose::new(map.source()), source_body).corrected_by(motion, &target)?,
        };
        if let Some(up) = options.source_up {
            source = source.with_up(up)?;
        }
        let (column, twists) = (whole.column(), target_rig.twists(&whole));
        Ok(Self { source, target, hierarchy, column, twists, root: to.root, hips_follow_pelvis })
    }
}

fn given(pose: &Pose, rig: &Rig<'_>, body: Body) -> Result<Reference, Error> {
    pose.skeleton().check_matches(rig.skeleton)?;
    Ok(Reference::new(pose.clone(), body))
}

/// Adds the target's unpaired bones to a spine and a neck that it knows only through the source.
fn with_whole_trunk(paired: &Body, map: &BoneMap) -> Body {
    let list = |low: Option<usize>, high: Option<usize>| between(map.target(), low?, high?);
    let spine = list(paired.hips, paired.chest.or(paired.head)).unwrap_or_else(|| paired.spine.clone());
    let neck = list(paired.chest.or(paired.head), paired.head).unwrap_or_else(|| paired.neck.clone());
    let neck = if paired.chest.is_some() { neck } else { Vec::new() };
    Body { spine, neck, ..paired.clone() }
}
