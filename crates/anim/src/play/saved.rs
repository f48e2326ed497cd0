//! An animator's state as data that serde can store.

use serde::{Deserialize, Serialize};

use super::layer::{Entry, MAX_ENTRIES};
use super::player::Source;
use super::playhead::SavedPlayhead;
use super::sweep::Mark;
use super::warp::Warp;
use super::{Animator, BlendPoint, BlendSpace, Fading, Inertia, Layer, Player, ticks};
use crate::clip::root_motion::RootOptions;
use crate::glam::{Quat, Vec3};
use crate::rows::Rows;
use crate::{Axis, Clip, Error, Pose, Skeleton, Transform};

const VERSION: u32 = 1;

const DAMAGED: Error = Error::Invalid("the saved state is damaged");

/// All that an [`Animator`] has been told to play and how far it has come, fades included, for a saved game.
///
/// It holds no clips, masks or layer modes. Its fields are private, but later versions will read what this one writes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "snapshot")]
pub struct SavedAnimator {
    version: u32,
    bones: usize,
    layers: Vec<SavedLayer>,
    root: Option<RootOptions>,
    up: Axis,
    warps: Vec<Warp>,
    inertia: Option<SavedInertia>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedLayer {
    entries: Vec<(Fading, Option<SavedPlayer>)>,
    weight: f32,
    point: [f32; 2],
    lead: Option<(SavedClip, Mark)>,
    muted: Vec<usize>,
    pose: Option<SavedPose>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedPlayer {
    source: SavedSource,
    playhead: SavedPlayhead,
    root: Option<RootOptions>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedSource {
    Clip(SavedClip),
    Blend {
        space: usize,
        point: [f32; 2],
        #[serde(rename = "shown")]
        pose_point: [f32; 2],
        #[serde(rename = "lapped")]
        clock_offset: i64,
    },
    Pose,
}

/// A clip's name, and how many of that name come before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedClip(String, usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedInertia {
    elapsed: i64,
    duration: i64,
    offset: SavedPose,
    velocity: SavedPose,
}

/// Each bone's translation, rotation and scale, and the float channels.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedPose(Vec<([f32; 3], [f32; 4], [f32; 3])>, Vec<f32>);

impl Animator {
    /// Returns the state to store. `clips` and `spaces` are all that it may be playing.
    ///
    /// # Errors
    ///
    /// If it plays something else.
    pub fn save(&self, clips: &[Clip], spaces: &[BlendSpace]) -> Result<SavedAnimator, Error> {
        let (mixer, library) = (&self.mixer, Library { skeleton: self.skeleton(), clips, spaces });
        mixer.check_layers(self.skeleton())?;
        let inertia = mixer.inertia.as_deref().filter(|inertia| !inertia.is_finished());
        Ok(SavedAnimator {
            version: VERSION,
            bones: self.skeleton().bones().len(),
            layers: mixer.layers.iter().map(|layer| library.save_layer(layer)).collect::<Result<_, _>>()?,
            root: mixer.root,
            up: mixer.up,
            warps: mixer.warps.clone(),
            inertia: inertia.map(|inertia| SavedInertia {
                elapsed: inertia.elapsed,
                duration: inertia.duration,
                offset: library.save_pose(&inertia.offset.rows),
                velocity: library.save_pose(&inertia.velocity),
            }),
        })
    }

    /// Goes back to a stored state, from which it plays as the saved animator would have. The animator must have the
    /// same layers as that one. Clips are found by name, and spaces by their place in the list.
    ///
    /// The pose and the matrices are made anew, and there are no events.
    ///
    /// # Errors
    ///
    /// If the state is damaged or of a later version, is of another skeleton or number of layers, or names a clip or a
    /// space that is not given.
    pub fn restore(&mut self, saved: &SavedAnimator, clips: &[Clip], spaces: &[BlendSpace]) -> Result<(), Error> {
        let library = Library { skeleton: self.skeleton(), clips, spaces };
        if saved.version != VERSION {
            return Err(Error::Invalid("the saved state is of a later version"));
        }
        if saved.bones != self.skeleton().bones().len() {
            return Err(Error::OtherSkeleton);
        }
        crate::error::check_count("layers", self.mixer.layers.len(), saved.layers.len())?;

        let mut mixer = self.mixer.clone();
        mixer.check_layers(self.skeleton())?;
        mixer.log.forget_all();
        for (layer, saved) in mixer.layers.iter_mut().zip(&saved.layers) {
            library.restore_layer(saved, layer)?;
        }
        (mixer.root, mixer.up, mixer.warps) = (library.checked_root(saved.root)?, saved.up, saved.warps.clone());
        ensure(mixer.warps.iter().filter_map(Warp::target).all(|target| target.is_finite()))?;
        if let Some(inertia) = &mut mixer.inertia {
            inertia.advance_ticks(ticks::MAX);
        }
        if let Some(saved) = &saved.inertia {
            mixer.inertia = Some(Box::new(library.restore_inertia(saved)?));
            mixer.has_inertia = true;
        }
        // Posing would carry out a switch that the saved animator had still to make, so a copy is posed.
        self.mixer = mixer.clone();
        self.update_pose()?;
        self.update_matrices();
        self.mixer = mixer;
        Ok(())
    }
}

pub(crate) fn ensure(is_valid: bool) -> Result<(), Error> {
    if is_valid { Ok(()) } else { Err(DAMAGED) }
}

/// What a saved state refers to.
struct Library<'a> {
    skeleton: &'a Skeleton,
    clips: &'a [Clip],
    spaces: &'a [BlendSpace],
}

impl Library<'_> {
    fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Clip> {
        self.clips.iter().chain(self.spaces.iter().flat_map(BlendSpace::clips)).filter(move |clip| clip.name() == name)
    }

    fn save_clip(&self, clip: &Clip, is_it: impl Fn(&Clip) -> bool) -> Result<SavedClip, Error> {
        let name = clip.name().to_owned();
        match self.named(clip.name()).position(is_it) {
            Some(index) => Ok(SavedClip(name, index)),
            None => Err(Error::NoSuchName { kind: "clip", name }),
        }
    }

    fn restore_clip<'a>(&'a self, SavedClip(name, index): &'a SavedClip) -> Result<&'a Clip, Error> {
        let clip =
            self.named(name).nth(*index).ok_or_else(|| Error::NoSuchName { kind: "clip", name: name.clone() })?;
        self.skeleton.check_matches(clip.skeleton())?;
        Ok(clip)
    }

    fn save_layer(&self, layer: &Layer) -> Result<SavedLayer, Error> {
        let mut entries = Vec::new();
        for Entry { fading, player } in &layer.entries {
            let player = player.as_ref().map(|player| self.save_player(player)).transpose()?;
            entries.push((*fading, player));
        }
        let mut lead = None;
        if let Some((clip, mark)) = &layer.events.lead {
            // Just after a graph is replaced the lead is a clip of the old one, of which only the events matter.
            let same_events = |_| self.save_clip(clip, |other| other.events() == clip.events());
            let saved = self.save_clip(clip, |other| other.ptr_eq(clip)).or_else(same_events)?;
            lead = Some((saved, *mark));
        }
        Ok(SavedLayer {
            entries,
            weight: layer.weight,
            point: layer.point.0.into(),
            lead,
            muted: layer.events.muted.clone(),
            pose: layer.pose.as_ref().map(|pose| self.save_pose(&pose.rows)),
        })
    }

    fn restore_layer(&self, saved: &SavedLayer, layer: &mut Layer) -> Result<(), Error> {
        ensure(saved.entries.len() <= MAX_ENTRIES + 1 && (0.0..=1.0).contains(&saved.weight))?;
        layer.clear();
        (layer.weight, layer.point) = (saved.weight, BlendPoint::from(saved.point).checked()?);
        for (fading, player) in &saved.entries {
            ensure(fading.is_valid())?;
            let player = player.as_ref().map(|player| self.restore_player(player)).transpose()?;
            layer.entries.push(Entry { fading: *fading, player });
        }
        if let Some((clip, mark)) = &saved.lead {
            let clip = self.restore_clip(clip)?;
            ensure(mark.is_valid() && saved.muted.iter().all(|&index| index < clip.events().len()))?;
            layer.events.lead = Some((clip.clone(), *mark));
            layer.events.muted.extend(&saved.muted);
        }
        let mut pose = Pose::new(self.skeleton);
        if let Some(saved) = &saved.pose {
            self.restore_pose(saved, &mut pose.rows)?;
            ensure(pose.locals().all(|local| local.rotation.is_normalized()))?;
        }
        if saved.pose.is_some() || layer.pose.is_some() {
            layer.store_pose(&pose);
        }
        Ok(())
    }

    fn save_player(&self, player: &Player) -> Result<SavedPlayer, Error> {
        let source = match &player.source {
            Source::Clip(clip) => SavedSource::Clip(self.save_clip(clip, |other| other.ptr_eq(clip))?),
            Source::Blend(blend) => {
                let space = self.spaces.iter().position(|space| space.ptr_eq(blend.space())).ok_or(NO_SUCH_SPACE)?;
                SavedSource::Blend {
                    space,
                    point: blend.point.0.into(),
                    pose_point: blend.pose_point.0.into(),
                    clock_offset: blend.clock_offset,
                }
            }
            Source::Pose => SavedSource::Pose,
        };
        Ok(SavedPlayer { source, playhead: SavedPlayhead::new(&player.playhead), root: player.root })
    }

    fn restore_player(&self, saved: &SavedPlayer) -> Result<Player, Error> {
        let mut player = match saved.source {
            SavedSource::Clip(ref clip) => Player::from_clip(self.restore_clip(clip)?),
            SavedSource::Blend { space, point, pose_point, clock_offset } => {
                let space = self.spaces.get(space).ok_or(NO_SUCH_SPACE)?;
                self.skeleton.check_matches(space.skeleton())?;
                ensure((-ticks::MAX..ticks::MAX).contains(&clock_offset))?;
                let mut player = Player::from_space(space, BlendPoint::from(point).checked()?);
                if let Source::Blend(blend) = &mut player.source {
                    (blend.pose_point, blend.clock_offset) = (BlendPoint::from(pose_point).checked()?, clock_offset);
                }
                player
            }
            SavedSource::Pose => Player::from_pose(),
        };
        player.playhead = saved.playhead.restore().ok_or(DAMAGED)?;
        player.root = self.checked_root(saved.root)?;
        Ok(player)
    }

    fn checked_root(&self, root: Option<RootOptions>) -> Result<Option<RootOptions>, Error> {
        ensure(root.is_none_or(|root| (root.bone as usize) < self.skeleton.bones().len()))?;
        Ok(root)
    }

    fn restore_inertia(&self, saved: &SavedInertia) -> Result<Inertia, Error> {
        ensure((0..=saved.duration).contains(&saved.elapsed) && saved.duration <= ticks::MAX)?;
        let mut inertia = Inertia::new(self.skeleton);
        (inertia.elapsed, inertia.duration) = (saved.elapsed, saved.duration);
        for (saved, rows) in [(&saved.offset, &mut inertia.offset.rows), (&saved.velocity, &mut inertia.velocity)] {
            rows.all_mut().fill(Default::default());
            self.restore_pose(saved, rows)?;
        }
        Ok(inertia)
    }

    fn save_pose(&self, rows: &Rows) -> SavedPose {
        let locals = (0..self.skeleton.bones().len()).map(|bone| rows.local(bone));
        let bones = locals.map(|local| (local.translation.into(), local.rotation.into(), local.scale.into()));
        SavedPose(bones.collect(), rows.channels().to_vec())
    }

    fn restore_pose(&self, SavedPose(bones, channels): &SavedPose, rows: &mut Rows) -> Result<(), Error> {
        ensure(bones.len() == self.skeleton.bones().len() && channels.len() == rows.channels().len())?;
        for (bone, &(translation, rotation, scale)) in bones.iter().enumerate() {
            let (translation, scale) = (Vec3::from(translation), Vec3::from(scale));
            rows.set_local(bone, Transform { translation, rotation: Quat::from_array(rotation), scale });
        }
        rows.channels_mut().copy_from_slice(channels);
        ensure(rows.floats().iter().all(|number| number.is_finite()))
    }
}

const NO_SUCH_SPACE: Error = Error::Invalid("a blend space that is played is not among those given");
