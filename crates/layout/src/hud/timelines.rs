use super::Hud;
use crate::motion::TimelinePlayback;
use crate::{Error, Timeline, TimelineId};

/// Timelines. Playing or seeking one takes its fields over from tweens and other timelines, as starting a tween does.
impl Hud {
    /// Adds a timeline, paused at its start. It changes nothing until it is played or sought.
    ///
    /// # Errors
    /// If one of its objects has been removed, or it has a value that is not finite or is out of range.
    pub fn add_timeline(&mut self, timeline: Timeline) -> Result<TimelineId, Error> {
        self.player.add_timeline(&self.tree, timeline)
    }

    /// Removes a timeline, and leaves its objects as they are. Returns whether it was there.
    pub fn remove_timeline(&mut self, id: TimelineId) -> bool {
        self.player.timelines.remove(id.0).is_some()
    }

    /// Plays a timeline on from where it is, or from its start if it has ended.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn play(&mut self, id: TimelineId) -> Result<(), Error> {
        let playing = self.player.playing(id)?;
        playing.speed = 1.0;
        playing.seek(&mut self.tree, if playing.is_at_end() { 0.0 } else { playing.seconds });
        Ok(())
    }

    /// Plays a timeline backwards from where it is: out of its loop, and through its intro to its start.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn reverse(&mut self, id: TimelineId) -> Result<(), Error> {
        let playing = self.player.playing(id)?;
        playing.speed = -1.0;
        playing.seek(&mut self.tree, playing.seconds);
        Ok(())
    }

    /// Stops a timeline where it is.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn pause(&mut self, id: TimelineId) -> Result<(), Error> {
        self.player.playing(id)?.speed = 0.0;
        Ok(())
    }

    /// Sets a timeline's objects as they are after playing for this long. It plays on from there if it was playing.
    ///
    /// # Errors
    /// If it has been removed, or the time is not finite.
    pub fn seek(&mut self, id: TimelineId, seconds: f64) -> Result<(), Error> {
        if !seconds.is_finite() {
            return Err(Error::NotFinite("the time"));
        }
        self.player.playing(id)?.seek(&mut self.tree, seconds);
        Ok(())
    }

    /// Returns whether a timeline is playing, forwards or in reverse.
    pub fn is_playing(&self, id: TimelineId) -> bool {
        self.player.timelines.get(id.0).is_some_and(|playing| playing.speed != 0.0)
    }

    /// Returns the time of a timeline's last keyframe.
    pub fn timeline_length(&self, id: TimelineId) -> Option<f64> {
        self.player.timelines.get(id.0).map(TimelinePlayback::length)
    }
}
