//! Where a scene came from.

use std::path::PathBuf;

/// The arguments of the [`Scene::load`](super::Scene::load) that makes a scene. The default stands for a
/// scene built in code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The model or scene file.
    pub path: Option<PathBuf>,
    /// `KEY=VALUE` overrides.
    pub sets: Vec<String>,
}
