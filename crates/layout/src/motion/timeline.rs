use crate::error::not_negative;
use crate::glam::Vec2;
use crate::id::Key;
use crate::values::{Fields, Values};
use crate::{Color, Ease, Error, ObjectId};

/// Values that an object has at one time of a [`Timeline`]. It holds only the fields that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Keyframe {
    seconds: f32,
    fields: Fields,
    values: Values,
    ease: Ease,
}

impl Keyframe {
    /// Makes an empty keyframe at a time that is not negative.
    pub fn at(seconds: f32) -> Self {
        Self { seconds, fields: Fields::NONE, values: Values::default(), ease: Ease::default() }
    }

    /// Sets the translation.
    pub fn with_translation(self, translation: impl Into<Vec2>) -> Self {
        self.with(Fields::TRANSLATION, |values| values.param.translation = translation.into())
    }

    /// Sets the rotation.
    pub fn with_rotation_degrees(self, degrees: f32) -> Self {
        self.with(Fields::ROTATION, |values| values.param.rotation_degrees = degrees)
    }

    /// Sets the scale.
    pub fn with_scale(self, scale: impl Into<Vec2>) -> Self {
        self.with(Fields::SCALE, |values| values.param.scale = scale.into())
    }

    /// Sets the colour, alpha included.
    pub fn with_color(self, color: Color) -> Self {
        self.with(Fields::RGB | Fields::ALPHA, |values| values.param.color = color)
    }

    /// Sets the alpha alone.
    pub fn with_alpha(self, alpha: f32) -> Self {
        self.with(Fields::ALPHA, |values| values.param.color.alpha = alpha)
    }

    /// Sets a gauge's amount.
    pub fn with_fill(self, amount: f32) -> Self {
        self.with(Fields::FILL, |values| values.fill_amount = amount)
    }

    /// Sets how many characters of a text are visible.
    pub fn with_characters(self, count: usize) -> Self {
        self.with(Fields::CHARACTERS, |values| values.characters = count as f32)
    }

    /// Sets the easing from the previous keyframe to this one. The default is linear.
    pub fn with_ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    fn with(mut self, fields: Fields, set: impl FnOnce(&mut Values)) -> Self {
        self.fields = self.fields | fields;
        set(&mut self.values);
        self
    }
}

/// Keyframes over any number of objects. It ends or loops at its last keyframe.
///
/// ```
/// use bunraku_layout::{Hud, Input, Keyframe, Object, Region, Timeline, Viewport};
///
/// let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
/// let title = hud.add(None, Object::new(Region::rect(0.0, 0.0, 200.0, 80.0)))?;
/// let alphas = [(0.0, 0.0), (1.0, 1.0), (1.5, 0.5), (2.0, 1.0)];
/// let keys = alphas.map(|(seconds, alpha)| Keyframe::at(seconds).with_alpha(alpha));
/// let fade_in_and_pulse = hud.add_timeline(Timeline::new().with_keys(title, keys).looping_from(1.0))?;
/// hud.play(fade_in_and_pulse)?;
/// hud.update(2.5, &Input::new());
/// assert_eq!(hud.object(title).map(|title| title.param.color.alpha), Some(0.5));
/// # Ok::<(), bunraku_layout::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
#[doc(alias = "animation")]
pub struct Timeline {
    pub(super) tracks: Vec<Track>,
    pub(super) loop_start: Option<f32>,
    pub(super) length: f32,
}

/// The keyframes of one field of one object, in order. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Track {
    pub object: Key,
    pub field: Fields,
    keys: Vec<Keyframe>,
}

impl Timeline {
    /// Makes an empty timeline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds keyframes for an object, in any order. Each field goes from one keyframe that has it to the next, and
    /// holds before the first and after the last.
    pub fn with_keys(mut self, ObjectId(object): ObjectId, keys: impl IntoIterator<Item = Keyframe>) -> Self {
        for key in keys {
            self.length = self.length.max(key.seconds);
            for field in (0..Fields::COUNT).map(Fields::single).filter(|&field| key.fields.has(field)) {
                match self.tracks.iter_mut().rfind(|track| (track.object, track.field) == (object, field)) {
                    Some(track) => track.keys.insert(track.keys_until(key.seconds), key),
                    None => self.tracks.push(Track { object, field, keys: vec![key] }),
                }
            }
        }
        self
    }

    /// Loops back to this time, which is before the last keyframe, whenever it reaches the end. What comes before is
    /// an intro.
    pub fn looping_from(self, seconds: f32) -> Self {
        Self { loop_start: Some(seconds), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the keyframe's time", &[self.length])?;
        for key in self.tracks.iter().flat_map(|track| &track.keys) {
            not_negative("the keyframe's time", &[key.seconds])?;
            key.values.validate()?;
        }
        not_negative("the loop's start", self.loop_start.as_slice())?;
        if self.loop_start.is_some_and(|start| start >= self.length) {
            return Err(Error::OutOfRange("the loop's start"));
        }
        Ok(())
    }
}

impl Track {
    pub(super) fn sample(&self, seconds: f32) -> Values {
        let next = self.keys_until(seconds);
        let from = &self.keys[next.saturating_sub(1)];
        let Some(to) = self.keys.get(next).filter(|_| next > 0) else { return from.values };
        from.values.lerp(&to.values, to.ease.apply((seconds - from.seconds) / (to.seconds - from.seconds)))
    }

    fn keys_until(&self, seconds: f32) -> usize {
        self.keys.partition_point(|key| key.seconds <= seconds)
    }
}
