//! Scene files and `--set`.
//!
//! Text becomes a checked [`Description`] first, so that a mistake is refused before any model is loaded.

mod assemble;
mod cameras;
mod description;
mod field;
mod materials;
mod placements;
mod save;
mod text;

use crate::Result;
use crate::messages::refusal;
use crate::scene::{Recipe, Scene};
use description::{Description, Model};
use std::path::Path;

/// The size of the largest scene file.
const MAX_FILE_MB: u64 = 64;

impl Scene {
    /// Opens a `.gltf`, a `.glb` or a `.toml` scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Some(path.as_ref()), &[])
    }

    /// The built-in city: an old town of `buildings` buildings, the same for the same `seed`.
    pub fn city(buildings: usize, seed: u64) -> Result<Self> {
        Self::load(None, &[format!("city.buildings={buildings}"), format!("city.seed={seed}")])
    }

    /// Opens `path`, or the built-in city without one. Each of `sets` is a `KEY=VALUE` that overrides a
    /// key of the scene file, such as `snow.depth=0.5` or `city.buildings=100`.
    pub fn load(path: Option<&Path>, sets: &[String]) -> Result<Self> {
        let mut description = Description::default();
        match path {
            None => description.city = Some(Default::default()),
            Some(path) if is_scene_file(path) => {
                description = Description::of_file(path, &text::read_text(path, MAX_FILE_MB)?)?
            }
            Some(path) => description.models.push(Model { file: path.into(), ..Model::default() }),
        }
        for set in sets {
            description.read_argument(set)?;
        }
        if let Some(model) = path.filter(|path| !is_scene_file(path) && description.city.is_some()) {
            let model = model.display();
            return Err(refusal(format!("city settings do not apply to {model}; leave it out for the city")));
        }
        let mut recipe = Recipe { path: path.map(Into::into), sets: sets.to_vec() };
        if let (None, Some(city)) = (path, &description.city) {
            recipe
                .sets
                .extend([format!("city.buildings={}", city.buildings), format!("city.seed={}", city.seed)]);
        }
        Ok(Self { recipe, ..description.assemble()? })
    }
}

fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
