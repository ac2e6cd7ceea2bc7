//! The built-in city.

use super::Scene;
use crate::{Error, Result};
use std::path::Path;

/// The most buildings that a city may have: with its trees and lamps, that fills a scene.
pub const MAX_BUILDINGS: usize = 16_000_000;

pub(super) fn generate(_buildings: usize, _seed: u64, _kit: Vec<(&Path, Scene)>) -> Result<Scene> {
    Err(Error::Input("the built-in city is not written yet".into()))
}
