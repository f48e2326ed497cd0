//! Making a game's loop out of a capture. Up is y.

mod seam;
mod search;
mod travel;

use std::ops::RangeInclusive;

use crate::clip::FOOTFALLS;
use crate::{Clip, Error, Motion};

/// Choices for [`Motion::make_loop`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoopOptions {
    /// The span to keep. By default it is [found](Motion::find_loop).
    pub span: Option<RangeInclusive<f32>>,
    /// How long a span that is found may be. At first 0.4 to 4 seconds.
    pub seconds: RangeInclusive<f32>,
    /// Whether it is [turned to face forwards](Motion::face_forwards), as it is by default.
    pub face_forwards: bool,
    /// Whether it is [put in place](Motion::put_in_place), as it is by default. Keep the travel for root motion.
    pub in_place: bool,
    /// Whether its [footfalls are marked](Motion::mark_footfalls), as they are by default.
    pub footfalls: bool,
}

impl Default for LoopOptions {
    fn default() -> Self {
        Self { span: None, seconds: 0.4..=4.0, face_forwards: true, in_place: true, footfalls: true }
    }
}

impl Motion {
    /// Trims the motion to a loop, [closes its seam](Self::close_seam), and does what else the options say. Returns the
    /// span that was kept.
    ///
    /// # Errors
    ///
    /// If the span is empty or not within the motion, or if one of those steps fails.
    #[doc(alias = "cycle")]
    pub fn make_loop(&mut self, options: &LoopOptions) -> Result<RangeInclusive<f32>, Error> {
        let span = match &options.span {
            Some(span) => span.clone(),
            None => self.find_loop(options.seconds.clone())?,
        };
        if !(0.0 <= *span.start()
            && span.start() < span.end()
            && *span.end() <= self.length() + crate::KEY_TIME_TOLERANCE)
        {
            return Err(Error::Invalid("a loop must end after it begins, and lie within the motion"));
        }
        self.all_or_nothing(|motion| {
            motion.trim(span.clone())?;
            if options.face_forwards {
                motion.face_forwards()?;
            }
            if options.in_place {
                motion.put_in_place()?;
            }
            motion.close_seam()?;
            if options.footfalls {
                motion.mark_footfalls()?;
            }
            Ok(span)
        })
    }

    /// Replaces the events `footfall[L]` and `footfall[R]` with those that [`Clip::with_footfalls`] finds, and returns
    /// how many there are.
    ///
    /// # Errors
    ///
    /// If the motion cannot be baked.
    pub fn mark_footfalls(&mut self) -> Result<usize, Error> {
        let is_footfall = |name: &str| FOOTFALLS.contains(&name);
        self.all_or_nothing(|motion| {
            for index in (0..motion.events().len()).rev() {
                if is_footfall(&motion.events()[index].name) {
                    motion.remove_event(index)?;
                }
            }
            let clip = Clip::bake(motion)?.with_footfalls();
            let footfalls = clip.events().iter().filter(|event| is_footfall(&event.name));
            for event in footfalls.clone() {
                motion.add_event(event.clone())?;
            }
            Ok(footfalls.count())
        })
    }
}
