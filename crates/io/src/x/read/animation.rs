//! Animation sets, their animations, and the tick rate.

use std::collections::{BTreeMap, HashSet};

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Interpolation, Key, KeyChain, KeyValue, LoopMode, Model, Motion, RotationChain, Skeleton};

use super::by_name::ByName;
use super::parser::Parser;
use super::tokens::{Label, Member};
use crate::exchange::cursor::Line;
use crate::warning::Warnings;
use crate::x::space::rotation_from_key;
use crate::{Error, ReadOptions};

/// Direct3D's default.
const DEFAULT_TICKS_PER_SECOND: f64 = 4800.0;

#[derive(Default)]
pub(super) struct Animations<'a> {
    animations: Vec<Animation<'a>>,
    sets: Vec<Set<'a>>,
    /// Every rate that has been declared.
    rates: Vec<f64>,
    keys: usize,
}

/// The keys of one frame.
struct Animation<'a> {
    label: Label<'a>,
    line: Line,
    frame: Option<Label<'a>>,
    /// Whether its options say that it plays once.
    is_open: bool,
    tracks: Tracks,
}

/// Values by tick.
#[derive(Default)]
struct Tracks {
    translation: Vec<(f64, Vec3)>,
    rotation: Vec<(f64, Quat)>,
    scale: Vec<(f64, Vec3)>,
}

impl Tracks {
    fn len(&self) -> usize {
        self.translation.len() + self.rotation.len() + self.scale.len()
    }

    fn last_tick(&self) -> f64 {
        let vectors = self.translation.iter().chain(&self.scale).map(|key| key.0);
        vectors.chain(self.rotation.iter().map(|key| key.0)).fold(0.0, f64::max)
    }
}

struct Set<'a> {
    name: &'a str,
    line: Line,
    /// The last rate that was declared before the set.
    rate: Option<f64>,
    animations: Vec<usize>,
    references: Vec<Label<'a>>,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn read_tick_rate(&mut self, all: &mut Animations<'a>) -> Result<(), Error> {
        let rate = self.tokens.ticks()?;
        if rate <= 0.0 && self.options.ticks_per_second.is_none() {
            return Err(Error::invalid("the tick rate in AnimTicksPerSecond must be above zero"));
        }
        all.rates.push(rate);
        self.finish_object()
    }

    pub(super) fn read_animation_set(&mut self, name: &'a str, all: &mut Animations<'a>) -> Result<(), Error> {
        let (line, mut animations, mut references) = (self.tokens.line(), Vec::new(), Vec::new());
        while let Some(member) = self.tokens.member()? {
            match member {
                Member::Object(object) if object.is("Animation") => {
                    animations.push(self.read_animation(object.label, all)?)
                }
                Member::Object(object) if object.is("AnimTicksPerSecond") => self.read_tick_rate(all)?,
                Member::Reference(name) => references.push(name),
                other => self.skip(other)?,
            }
        }
        let rate = all.rates.last().copied();
        all.sets.push(Set { name, line, rate, animations, references });
        Ok(())
    }

    /// Returns the animation's index.
    pub(super) fn read_animation(&mut self, label: Label<'a>, all: &mut Animations<'a>) -> Result<usize, Error> {
        let mut animation =
            Animation { label, line: self.tokens.line(), frame: None, is_open: false, tracks: Tracks::default() };
        while let Some(member) = self.tokens.member()? {
            match member {
                Member::Object(object) if object.is("AnimationKey") => self.read_keys(&mut animation.tracks, all)?,
                Member::Object(object) if object.is("AnimationOptions") => {
                    let mut ahead = self.tokens;
                    animation.is_open = ahead.whole("0 or 1") == Ok(1);
                    self.tokens.skip_object()?;
                }
                Member::Reference(frame) if animation.frame.is_none() => animation.frame = Some(frame),
                other => self.skip(other)?,
            }
        }
        all.animations.push(animation);
        Ok(all.animations.len() - 1)
    }

    fn read_keys(&mut self, tracks: &mut Tracks, all: &mut Animations<'a>) -> Result<(), Error> {
        let kind = self.tokens.whole("the type of the keys")?;
        let declared = self.tokens.whole("the number of keys")? as usize;
        let mut found = 0;
        while !self.tokens.accept_close() {
            let before = tracks.len();
            self.read_key(kind, tracks)?;
            found += 1;
            all.keys += tracks.len() - before;
            Error::check_limit("keys", all.keys, self.options.max_keys)?;
        }
        if found != declared {
            self.warn(format_args!("the count says {declared} keys, but there are {found} to read"));
        }
        Ok(())
    }

    fn read_key(&mut self, kind: u32, tracks: &mut Tracks) -> Result<(), Error> {
        let tick = self.tokens.ticks()?;
        match (kind, self.tokens.whole("the number of values in the key")?) {
            (0, 4) => {
                let rotation = rotation_from_key(self.tokens.reals()?);
                if rotation.length_squared() == 0.0 {
                    return Err(Error::invalid("the rotation key is all zeros"));
                }
                tracks.rotation.push((tick, rotation));
            }
            (1, 3) => tracks.scale.push((tick, self.tokens.reals()?.into())),
            (2, 3) => tracks.translation.push((tick, self.tokens.point()?)),
            // Microsoft documents matrix keys as type 3, and writes them as type 4.
            (3 | 4, 16) => {
                let transform = self.read_transform()?;
                tracks.translation.push((tick, transform.translation));
                tracks.rotation.push((tick, transform.rotation));
                tracks.scale.push((tick, transform.scale));
            }
            (0..=4, count) => {
                return Err(Error::invalid(format_args!("a key of type {kind} cannot have {count} values")));
            }
            _ => return Err(Error::invalid(format_args!("there is no key type {kind}: the types are 0 to 4"))),
        }
        Ok(())
    }
}

impl Animations<'_> {
    /// Adds a motion for each set, and one for the animations that are in none.
    pub(super) fn add_to(
        mut self,
        model: &mut Model,
        frames: &ByName,
        copies: &[(usize, usize)],
        options: &ReadOptions,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        self.resolve_sets(warnings);
        // A set can refer to an animation that others use, so the keys are counted again.
        let used = self.sets.iter().flat_map(|set| &set.animations).map(|&index| &self.animations[index]);
        let mut keys = used.map(|animation| animation.tracks.len()).fold(0, usize::saturating_add);
        Error::check_limit("keys", keys, options.max_keys)?;

        let bones: Vec<Option<usize>> =
            self.animations.iter().map(|animation| animation.bone(frames, warnings)).collect();
        for set in &self.sets {
            let rate = options.ticks_per_second.or(set.rate).or(self.rates.first().copied()).unwrap_or_else(|| {
                warnings
                    .add(format_args!("no tick rate is declared, so {DEFAULT_TICKS_PER_SECOND} a second was assumed"));
                DEFAULT_TICKS_PER_SECOND
            });
            let motion = self.motion(set, rate, &bones, model.skeleton(), warnings);
            let mut motion = motion.map_err(|error| error.at(set.line))?;
            for &(copy, original) in copies {
                let chains = motion.bone(original).cloned();
                // Looking counts too, so that many sets and many copies cannot take long.
                keys += 1 + chains.as_ref().map_or(0, |chains| {
                    chains.translation.len() + rotation_keys(&chains.rotation) + chains.scale.len()
                });
                Error::check_limit("keys", keys, options.max_keys)?;
                if let Some(chains) = chains {
                    *motion.bone_mut(copy)? = chains;
                }
            }
            model.add_motion(motion)?;
        }
        Ok(())
    }

    fn resolve_sets(&mut self, warnings: &mut Warnings) {
        let by_name = ByName::new(self.animations.iter().map(|animation| animation.label));
        for set in &mut self.sets {
            for &name in &set.references {
                match by_name.find(name, set.line, warnings) {
                    Some(animation) => set.animations.push(animation),
                    None => warnings.add_at(set.line, format_args!("there is no animation {name} to add to the set")),
                }
            }
        }
        let used: HashSet<usize> = self.sets.iter().flat_map(|set| set.animations.iter().copied()).collect();
        let animations: Vec<usize> = (0..self.animations.len()).filter(|index| !used.contains(index)).collect();
        if let Some(line) = animations.first().map(|&first| self.animations[first].line) {
            self.sets.push(Set { name: "", line, rate: None, animations, references: Vec::new() });
        }
    }

    fn motion(
        &self,
        set: &Set<'_>,
        rate: f64,
        bones: &[Option<usize>],
        skeleton: &Skeleton,
        warnings: &mut Warnings,
    ) -> Result<Motion, Error> {
        let mut by_bone: BTreeMap<usize, Tracks> = BTreeMap::new();
        let mut last_tick = 0.0_f64;
        for &index in &set.animations {
            let tracks = &self.animations[index].tracks;
            last_tick = last_tick.max(tracks.last_tick());
            if let Some(bone) = bones[index].filter(|_| tracks.len() > 0) {
                let merged = by_bone.entry(bone).or_default();
                merged.translation.extend(&tracks.translation);
                merged.rotation.extend(&tracks.rotation);
                merged.scale.extend(&tracks.scale);
            }
        }

        let mut motion = Motion::empty(set.name, skeleton, (last_tick / rate) as f32)?;
        if set.animations.iter().any(|&index| self.animations[index].is_open) {
            motion.set_loop_mode(LoopMode::Once);
        }
        for (bone, Tracks { translation, rotation, scale }) in by_bone {
            let chains = motion.bone_mut(bone)?;
            chains.translation = chain(translation, rate, set.line, warnings)?;
            chains.scale = chain(scale, rate, set.line, warnings)?;
            if !rotation.is_empty() {
                chains.rotation = RotationChain::Quaternion(chain(rotation, rate, set.line, warnings)?);
            }
        }
        Ok(motion)
    }
}

fn rotation_keys(chain: &RotationChain) -> usize {
    match chain {
        RotationChain::Quaternion(chain) => chain.len(),
        RotationChain::Euler(chain) => chain.degrees.len(),
    }
}

impl Animation<'_> {
    fn bone(&self, frames: &ByName, warnings: &mut Warnings) -> Option<usize> {
        let frame = self.frame.unwrap_or_default();
        let bone = frames.find(frame, self.line, warnings);
        if bone.is_none() && self.tracks.len() > 0 {
            warnings.add_at(self.line, format_args!("there is no frame {frame}, so its keys were left out"));
        }
        bone
    }
}

fn chain<T: KeyValue>(
    mut keys: Vec<(f64, T)>,
    rate: f64,
    line: Line,
    warnings: &mut Warnings,
) -> Result<KeyChain<T>, Error> {
    if !keys.is_sorted_by_key(|key| key.0) {
        warnings.add_at(line, "some of the set's keys are out of order, and were sorted");
        keys.sort_by(|first, second| first.0.total_cmp(&second.0));
    }
    let keys = keys.into_iter().map(|(tick, value)| Key::new((tick / rate) as f32, value));
    Ok(KeyChain::from_keys(Interpolation::Linear, keys)?)
}
