/// Why a picture could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument breaks the rule that the text gives.
    #[error("{0}")]
    Invalid(&'static str),
    /// The model, the motion and the matrices do not go together.
    #[error(transparent)]
    Anim(#[from] bunraku_anim::Error),
    /// The PNG or GIF encoder failed.
    #[error("cannot encode the picture: {0}")]
    Encoding(String),
}

impl Error {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}
