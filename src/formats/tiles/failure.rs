//! Tells what costs one tile from what ends the load.

use crate::formats::report::warn_once;
use std::path::Path;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    /// A file is missing or broken. The others are still of use.
    Damaged(String),
    /// A file is cut short, names a remote one or is past a limit.
    Refused(String),
}

impl Failure {
    pub fn truncated(cause: impl std::fmt::Display) -> Self {
        Self::Refused(format!("the file is truncated: {cause}"))
    }

    /// Puts the name of the file that failed in front of the message.
    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Damaged(cause) => Self::Damaged(format!("{}: {cause}", path.display())),
            Self::Refused(cause) => Self::Refused(format!("{}: {cause}", path.display())),
        }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Damaged(cause)
    }
}

impl From<&str> for Failure {
    fn from(cause: &str) -> Self {
        Self::Damaged(cause.into())
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        let (Failure::Damaged(cause) | Failure::Refused(cause)) = failure;
        cause
    }
}

/// What a load has left out. Each kind gets one warning.
#[derive(Clone, Default)]
pub struct Losses {
    /// What is wrong with each file that was skipped.
    pub damaged: Vec<String>,
    /// What the glTF reader has to say of models that are drawn all the same.
    pub flaws: Vec<String>,
    pub textures: Vec<String>,
    pub point_clouds: usize,
    /// Instances that have no position in the scene.
    pub out_of_range: usize,
}

impl Losses {
    /// Notes damage and goes on without a value. A refusal is passed on.
    pub fn tolerate<T>(&mut self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        match outcome {
            Err(Failure::Damaged(cause)) => {
                self.damaged.push(cause);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    pub fn warn(self, path: &Path) {
        let warn_of_count = |count: usize, text: &str| {
            warn_once(Some(path), (count > 0).then(|| format!("{text}: {count}")));
        };
        warn_of_count(self.point_clouds, "point clouds are not drawn; tiles skipped");
        warn_of_count(self.out_of_range, "some meshes are too far from the origin; left out");
        warn_once(Some(path), self.damaged.iter().map(|cause| format!("a tile is left out: {cause}")));
        warn_once(Some(path), self.textures.iter().map(|cause| format!("a texture is left out: {cause}")));
        warn_once(Some(path), self.flaws);
    }
}
