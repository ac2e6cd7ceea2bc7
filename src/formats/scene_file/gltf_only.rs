//! Stands in for `real_places.rs` in a build without the `places` feature.

use super::assemble::load_gltf_files;
use super::place::{PlaceTable, Terrain};
use crate::Result;
use crate::formats::kind::Kind;
use crate::formats::report::Checked;
use crate::messages::refusal;
use crate::scene::Scene;
use std::path::Path;

pub struct Rest;

pub fn load(files: &[&Path], place: &PlaceTable, terrain: Option<&Terrain>) -> Result<(Vec<Scene>, Rest)> {
    let needs_feature = |what: &str| refusal(format!("{what} needs snowcity's Cargo feature `places`"));
    if let Some(file) = files.iter().find(|file| Kind::of(file) != Kind::Gltf) {
        return Err(needs_feature(&file.to_string_lossy()));
    }
    if terrain.is_some() || *place != PlaceTable::default() {
        return Err(needs_feature("a scene with [place] or [terrain]"));
    }
    Ok((load_gltf_files(files)?, Rest))
}

impl Rest {
    pub fn add_to(self, _: &mut Scene) -> Checked<()> {
        Ok(())
    }
}
