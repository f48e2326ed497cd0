use bunraku_anim::MotionId;

use crate::Format;

/// What a BVH file's position channels mean. Producers differ, and the file does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PositionChannels {
    /// They replace OFFSET, unless they hold zeros that would collapse the skeleton; then they add, with a warning.
    #[default]
    Auto,
    /// They replace OFFSET.
    Replace,
    /// They add to OFFSET.
    Add,
}

/// Limits and choices for reading. The defaults suit any real file.
///
/// ```
/// let mut options = bunraku_io::ReadOptions::default();
/// options.max_file_bytes = 16 << 20;
/// options.ticks_per_second = Some(24.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format to assume when the content does not tell, in place of the extension's.
    pub format: Option<Format>,
    /// The most bytes in a file and its side files together. The default is 1 GiB.
    pub max_file_bytes: usize,
    /// The most bones, and the most float channels. The default is 1,000,000.
    pub max_bones: usize,
    /// The most keys in all motions together. The default is 30,000,000.
    pub max_keys: usize,
    /// The most bytes that the meshes and skins may take once read. The default is 768 MiB.
    pub max_mesh_bytes: usize,
    /// The most levels of nested blocks in BVH, .x and FBX. The default is 10,000.
    pub max_depth: usize,
    /// The most values in a glTF file's JSON, which take far more room in memory than as text. The default is
    /// 10,000,000.
    pub max_json_values: usize,
    /// Whether side files may lie outside the model's folder. Off by default. A URL is never followed.
    pub allow_outside_folder: bool,
    /// What a BVH file's position channels mean.
    pub position_channels: PositionChannels,
    /// The tick rate of a .x file, in place of the one that it declares or, failing that, 4800.
    pub ticks_per_second: Option<f64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: None,
            max_file_bytes: 1 << 30,
            max_bones: 1_000_000,
            max_keys: 30_000_000,
            max_mesh_bytes: 768 << 20,
            max_depth: 10_000,
            max_json_values: 10_000_000,
            allow_outside_folder: false,
            position_channels: PositionChannels::Auto,
            ticks_per_second: None,
        }
    }
}

/// Choices for writing.
///
/// ```
/// let mut options = bunraku_io::WriteOptions::default();
/// options.frames_per_second = Some(60.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The only motion to write. By default all are written; BVH, which holds one, gets the first.
    pub motion: Option<MotionId>,
    /// The rate at which motions are sampled, in a format that needs one. By default it suits the keys.
    pub frames_per_second: Option<f64>,
}
