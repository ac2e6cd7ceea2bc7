//! Opens a scene: a model, a scene file or the built-in city.

use super::description::{Description, Model};
use super::text::{MAX_FILE_MB, is_scene_file, read_text};
use crate::Result;
use crate::messages::refusal;
use crate::scene::Scene;
use std::path::Path;

impl Scene {
    /// Opens a `.gltf`, a `.glb` or a `.toml` scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Some(path.as_ref()), &[])
    }

    /// The built-in city: an old town of `buildings` buildings, the same for the same `seed`.
    pub fn city(buildings: usize, seed: u64) -> Result<Self> {
        Self::load(None, &city_overrides(buildings, seed))
    }

    /// Opens `path`, or the built-in city without one. Each of `sets` is a `KEY=VALUE` that overrides a
    /// key of the scene file, such as `snow.depth=0.5` or `city.buildings=100`.
    pub fn load(path: Option<&Path>, sets: &[String]) -> Result<Self> {
        let mut description = Description::default();
        match path {
            None => description.city = Some(Default::default()),
            Some(path) if is_scene_file(path) => {
                description = Description::of_file(path, &read_text(path, MAX_FILE_MB)?)?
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
        let mut sets = sets.to_vec();
        if let (None, Some(city)) = (path, &description.city) {
            sets.extend(city_overrides(city.buildings, city.seed));
        }
        let mut scene = description.assemble()?;
        scene.recipe.path = path.map(Into::into);
        scene.recipe.sets = sets;
        Ok(scene)
    }
}

fn city_overrides(buildings: usize, seed: u64) -> [String; 2] {
    [format!("city.buildings={buildings}"), format!("city.seed={seed}")]
}
