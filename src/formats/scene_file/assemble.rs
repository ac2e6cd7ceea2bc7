//! Loads what a description names and joins it into one scene.

use super::description::{City, Description, Model};
use super::join::{Layout, Part, join};
use super::materials::apply_edits;
use super::place::Terrain;
use super::placements::read_placements;
use super::real_places::{self, Rest};
use super::shapes::Shapes;
use crate::Result;
use crate::city;
use crate::formats::gltf::{self, ImageCache};
use crate::formats::kind::Kind;
use crate::formats::outside::folder_of;
use crate::messages::refusal;
use crate::scene::{Scene, Shader, Shape, ShapeRecord};
use crate::settings::ImageFile;
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::Path;

impl Description {
    pub fn assemble(self) -> Result<Scene> {
        let (mut parts, land) = self.load_parts()?;
        if let Some(city) = &self.city {
            parts.insert(0, Part { model: generate(city)?, layouts: vec![Layout::UNCHANGED] });
        }
        if parts.is_empty() && self.terrain.is_none() {
            tracing::warn!("the scene file has no [[model]] and no [city], so there is nothing to draw");
        }
        let name = self.file.as_deref().map_or("the scene".into(), Path::to_string_lossy);
        let mut scene = join(parts, self.lamps).map_err(|cause| refusal(format!("{name} {cause}")))?;
        land.add_to(&mut scene).map_err(|cause| refusal(format!("{name}: {cause}")))?;

        apply_edits(&self.materials, &mut scene.materials)?;
        self.cameras.apply(&mut scene)?;
        scene.settings = self.settings;
        if let Some(date) = &self.date {
            date.set_sun(&mut scene)?;
        }
        add_shapes(&mut scene, self.shapes);
        for model in self.models {
            scene.sources.push(model.file);
            scene.sources.extend(model.instances);
        }
        if let Some(Terrain::Files(files)) = self.terrain {
            scene.sources.extend(files);
        }
        if let Some(file) = self.file {
            scene.allow_folder(folder_of(&file))?;
            scene.sources.push(file);
        }
        list_sources(&mut scene);
        Ok(scene)
    }

    /// One part for each file, so that a file that many tables name is loaded once.
    fn load_parts(&self) -> Result<(Vec<Part>, Rest)> {
        let tables = &self.models;
        let layouts = map_in_parallel(tables, read_layout)?;
        let mut files: Vec<&Path> = Vec::new();
        let mut layouts_by_file: HashMap<&Path, Vec<Layout>> = HashMap::new();
        for (table, layout) in tables.iter().zip(layouts) {
            if !layout.changes_nothing() && Kind::of(&table.file).is_land() {
                let file = table.file.display();
                return Err(refusal(format!("{file} lies where it is on the map; it takes no `scale`, `up` or `instances`")));
            }
            let of_file = layouts_by_file.entry(&table.file).or_default();
            if of_file.is_empty() {
                files.push(&table.file);
            }
            of_file.push(layout);
        }
        let (models, land) = real_places::load(&files, &self.place, self.terrain.as_ref())?;
        let part = |(file, model)| Part { model, layouts: layouts_by_file.remove(file).unwrap_or_default() };
        Ok((files.into_iter().zip(models).map(part).collect(), land))
    }
}

/// The file's zones and tracks come after the city's, and so win over them.
fn add_shapes(scene: &mut Scene, shapes: Shapes) {
    let of_city = ShapeRecord::default().list(&scene.zones, &scene.tracks);
    for shape in shapes.list.iter().cloned() {
        match shape {
            Shape::Zone { zone, .. } => scene.zones.push(zone),
            Shape::Track(track) => scene.tracks.push(track),
        }
    }
    scene.sources.extend(shapes.masks.sources);
    scene.recipe.shapes = ShapeRecord::new(of_city, shapes.list);
}

fn read_layout(table: &Model) -> Result<Layout> {
    let rows = table.instances.as_deref().map(|path| read_placements(path, table.instances_up));
    Ok(Layout::new(table.up, table.scale, rows.transpose()?))
}

fn generate(city: &City) -> Result<Scene> {
    let files: Vec<&Path> = city.kit.iter().map(AsRef::as_ref).collect();
    let models = load_gltf_files(&files)?;
    city::generate(city.buildings, city.seed, files.into_iter().zip(models).collect())
}

pub fn load_gltf_files(files: &[&Path]) -> Result<Vec<Scene>> {
    let cache = ImageCache::default();
    map_in_parallel(files, |file| gltf::load_file(file, &cache))
}

/// Always reports the first failure in the list, whichever thread fails first.
pub fn map_in_parallel<T: Sync, U: Send>(
    items: &[T],
    map: impl Fn(&T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    let results: Vec<Result<U>> = items.par_iter().map(map).collect();
    results.into_iter().collect()
}

/// Adds shaders, snow textures and the environment to the scene's sources, and leaves each file in them once.
fn list_sources(scene: &mut Scene) {
    let snow = &scene.settings.snow;
    let overrides =
        scene.materials.iter().flat_map(|material| [&material.snow.noise_texture, &material.snow.texture]);
    let images = [&snow.noise_texture, &snow.texture].into_iter().chain(overrides).flatten();
    scene.sources.extend(images.map(|ImageFile { path, .. }| path.clone()));
    scene.sources.extend(scene.settings.light.environment.iter().map(|map| map.path.clone()));
    for material in &scene.materials {
        if let Shader::File(path) = &material.shader {
            scene.sources.push(path.clone());
        }
    }
    scene.sources.sort();
    scene.sources.dedup();
}
