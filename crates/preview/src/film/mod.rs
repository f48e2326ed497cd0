mod framing;
mod pace;
mod snapshot;
mod subject;

use bunraku_anim::{Clip, Model, Motion};
use bunraku_math::glam::{Mat4, Quat, Vec3};
use framing::Framing;
use pace::Pace;
pub use snapshot::Snapshot;
use subject::{Action, Subject};

use crate::gif::check_rate;
use crate::stage::{check_size, drawn_meshes, has_triangles};
use crate::{Error, Gif, Picture, Stage, Textures};

const SHEET_COLUMNS: u32 = 4;
const SHEET_ROWS: u32 = 3;

/// The camera is fitted to more moments than a sheet has cells, however short the motion.
const MIN_FRAMING_STEPS: usize = 48;

/// How a [`Film`] is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilmOptions {
    /// The width and height of a frame in pixels, from 16 to 2048; 400 by default.
    pub size: u32,
    /// Frames a second, from 1 to 50; 25 by default. A long motion or a heavy model gets fewer.
    pub frames_per_second: f32,
    /// Where the camera stands: 0 is at +z and 90 at +x; 50 by default.
    pub yaw_degrees: f32,
    /// The direction of the model that is drawn upwards; y by default.
    pub up: Vec3,
    /// Draws the bones even when the model has meshes.
    pub bones: bool,
}

impl Default for FilmOptions {
    fn default() -> Self {
        Self { size: 400, frames_per_second: 25.0, yaw_degrees: 50.0, up: Vec3::Y, bones: false }
    }
}

/// One motion of a model over a ground grid, with a camera that fits the figure and follows its travel.
///
/// The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Film<'a> {
    subject: Subject<'a>,
    options: FilmOptions,
    framing: Framing,
    pace: Pace,
    textures: Textures,
}

impl<'a> Film<'a> {
    /// Fits a camera to a motion, or with `None` to the rest pose.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the motion is of another skeleton, or the meshes are too large to draw.
    pub fn new(model: &'a Model, motion: Option<&'a Motion>, options: &FilmOptions) -> Result<Self, Error> {
        Self::of(model, motion.map_or(Action::Rest, Action::Motion), options)
    }

    /// Fits a camera to a clip.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn from_clip(model: &'a Model, clip: &'a Clip, options: &FilmOptions) -> Result<Self, Error> {
        Self::of(model, Action::Clip(clip), options)
    }

    /// Fits a camera to what a character did, such as one that a graph drives. Frames between snapshots are blended.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if there are no snapshots or their times do not ascend.
    #[doc(hidden)]
    pub fn from_snapshots(model: &'a Model, snapshots: &'a [Snapshot], options: &FilmOptions) -> Result<Self, Error> {
        Self::of(model, Action::Snapshots(snapshots, snapshot::checked_length(snapshots)?), options)
    }

    fn of(model: &'a Model, action: Action<'a>, options: &FilmOptions) -> Result<Self, Error> {
        check_rate(options.frames_per_second)?;
        if !(16..=2048).contains(&options.size) {
            return Err(Error::Invalid("the size must be from 16 to 2048 pixels"));
        }
        if !options.yaw_degrees.is_finite() {
            return Err(Error::Invalid("the yaw must be finite"));
        }
        let up = options.up.try_normalize().ok_or(Error::Invalid("the up direction is zero or not finite"))?;
        let seconds = if action.speed() == 0.0 { 0.0 } else { action.length() / action.speed().abs() };
        let draws_bones = options.bones || !has_triangles(model);
        let max_frames = pace::max_frames(model, draws_bones);
        let pace = Pace::new(seconds, options.frames_per_second, max_frames);

        let mut subject = Subject { model, action, upright: Quat::from_rotation_arc(up, Vec3::Y), links: None };
        let steps = if let Action::Rest = action { 1 } else { pace.frame_count.max(MIN_FRAMING_STEPS).min(max_frames) };
        let fractions = (0..=steps).map(|step| step as f32 / steps as f32);
        let mut textures = Textures::default();
        if draws_bones {
            subject.links = Some(subject.body_links(fractions.clone())?);
        } else {
            check_size(model)?;
            for mesh in drawn_meshes(model) {
                textures.prepare(mesh);
            }
        }
        let yaw = Quat::from_rotation_y(options.yaw_degrees.to_radians());
        let bounds =
            fractions.map(|fraction| subject.bounds(fraction, yaw.conjugate())).collect::<Result<Vec<_>, _>>()?;
        let framing = Framing::new(&bounds, action.length(), yaw);
        Ok(Self { subject, options: options.clone(), framing, pace, textures })
    }

    /// Says which textures are not drawn, because their images cannot be decoded.
    pub fn warnings(&self) -> Vec<String> {
        self.textures.warnings().collect()
    }

    /// Returns the number of frames in the GIF, at most 300.
    pub fn frame_count(&self) -> usize {
        self.pace.frame_count
    }

    /// Returns how many times faster than its own speed the GIF has to play the motion: 1 unless that is long.
    pub fn speed_up(&self) -> f32 {
        self.pace.speed_up
    }

    /// Returns the bytes of a GIF that plays the motion at its speed. `progress` is told of each frame that is done.
    ///
    /// # Errors
    ///
    /// If the encoder fails.
    pub fn to_gif(&self, mut progress: impl FnMut(usize)) -> Result<Vec<u8>, Error> {
        let backwards = self.subject.action.speed() < 0.0;
        let mut gif = Gif::new(self.pace.frames_per_second)?;
        for frame in 0..self.pace.frame_count {
            let fraction = self.fraction(frame, self.pace.frame_count);
            gif.add(&self.draw(if backwards { 1.0 - fraction } else { fraction })?)?;
            progress(frame + 1);
        }
        gif.finish()
    }

    /// Returns twelve frames at even steps through the motion, in three rows; or one frame if it has no length.
    ///
    /// # Errors
    ///
    /// If the sheet would be too large a picture.
    pub fn to_sheet(&self) -> Result<Picture, Error> {
        if self.subject.action.length() == 0.0 {
            return self.draw(0.0);
        }
        let (size, cells) = (self.options.size, SHEET_COLUMNS * SHEET_ROWS);
        let mut sheet = Picture::new(SHEET_COLUMNS * size, SHEET_ROWS * size, [255; 3])?;
        for cell in 0..cells {
            let frame = self.draw(self.fraction(cell as usize, cells as usize))?;
            sheet.paste(&frame, cell % SHEET_COLUMNS * size, cell / SHEET_COLUMNS * size);
        }
        Ok(sheet)
    }

    /// The end of a loop is its start, so it is not shown again.
    fn fraction(&self, frame: usize, count: usize) -> f32 {
        let steps = if self.subject.action.loops() { count } else { count - 1 };
        frame as f32 / steps.max(1) as f32
    }

    fn draw(&self, fraction: f32) -> Result<Picture, Error> {
        let (pose, matrices) = self.subject.pose(fraction, Quat::IDENTITY)?;
        let mut stage = Stage::with_textures(self.textures.clone());
        stage.set_floor(self.framing.floor);
        stage.set_grid_spacing(self.framing.grid_spacing);
        match &self.subject.links {
            Some(links) => stage.add_links(&matrices, links, self.framing.size),
            None => stage.add_model(self.subject.model, Mat4::IDENTITY, &matrices, pose.channels())?,
        }
        let mut picture = Picture::new(self.options.size, self.options.size, [0; 3])?;
        stage.render(&self.framing.camera(fraction), &mut picture);
        if let Action::Snapshots(snapshots, _) = self.subject.action {
            picture.write_caption(&snapshot::around(snapshots, fraction).0.caption);
        }
        Ok(picture)
    }
}
