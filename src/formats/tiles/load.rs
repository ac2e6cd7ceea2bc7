//! The steps of loading: walk the tilesets, select the finest tiles, load their models, and set those upright.

use super::credits;
use super::failure::{Losses, Outcome};
use super::models::{self, Model};
use super::upright::{Upright, set_upright};
use super::volume::is_on_earth;
use super::walk::{Index, walk};
use crate::formats::outside::outside_files;
use crate::formats::report::{Checked, warn_once};
use crate::messages::progress;
use crate::place::{PlaceFile, Placed, Site, geodetic, middle_of};
use crate::scene::{Instance, LatLon, Material, Merger, Scene, WorldBounds, strays};
use glam::{DAffine3, Vec4};
use rayon::prelude::*;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// Tiles whose middle is within this many metres of zero keep zero as the scene's origin.
const NEAR_ZERO: f64 = 5000.0;
/// Where bounding volumes do not tell the place, this many tiles are loaded to find it.
const SAMPLE_TILES: usize = 4;

/// `path` is a tileset or one tile. What is read of it depends on the site, so its faults show when it is placed.
pub fn read(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    Ok(Box::new(Tiles { path: path.into(), whole_index: OnceCell::new() }))
}

struct Tiles {
    path: PathBuf,
    /// It is made only if the middle is asked for.
    whole_index: OnceCell<Outcome<Index>>,
}

impl PlaceFile for Tiles {
    /// The root's volume will not do: it may be a whole country, of which one town is on the disk.
    fn middle(&self) -> Option<LatLon> {
        let index = self.whole_index.get_or_init(|| walk(&self.path, None)).as_ref().ok()?;
        let mut selected = Vec::new();
        index.root.select(&mut selected, &mut Losses::default()).ok()?;
        let mut points: Vec<LatLon> =
            selected.iter().flat_map(|tile| tile.content.context.volume.outline()).collect();
        if points.is_empty() {
            selected.truncate(SAMPLE_TILES);
            let models = models::load(&selected, &mut Vec::new(), &mut Losses::default()).ok()?;
            let boxes = models.iter().flat_map(Model::boxes).filter(is_earth_centred);
            points.extend(boxes.map(|bounds| geodetic(bounds.center()).0));
        }
        middle_of(points.into_iter())
    }

    fn place(self: Box<Self>, site: &Site) -> Checked<Placed> {
        let Self { path, whole_index } = *self;
        // If the middle was asked for and not found, the site is not where the tiles are.
        let known_index = whole_index.into_inner().filter(|index| index.is_err() || site.radius.is_none());
        let Index { root, place, sources, mut losses } =
            known_index.unwrap_or_else(|| walk(&path, Some(site)))?;
        let mut scene = Scene { place, sources, ..Scene::default() };

        let mut selected = Vec::new();
        root.select(&mut selected, &mut losses)?;
        let models = models::load(&selected, &mut scene.sources, &mut losses)
            .map_err(|failure| without_name(failure.into(), &path))?;
        if let Some(cause) = losses.damaged.first().filter(|_| models.is_empty()) {
            return Err(without_name(cause.clone(), &path));
        }
        for model in &models {
            credits::add(&mut scene.place, &model.copyright);
        }

        progress!("Setting the tiles upright");
        let site = are_earth_centred(&models).then_some(site);
        let uprights: Vec<Upright> = models.into_par_iter().map(|model| set_upright(model, site)).collect();
        losses.out_of_range = uprights.iter().map(|upright| upright.out_of_range).sum();
        join(&mut scene, uprights);
        plaster_blank_materials(&mut scene);

        scene.outside_files = outside_files(&path, &scene.sources).map_err(|error| error.to_string())?;
        let is_explained = losses.point_clouds > 0 || losses.out_of_range > 0;
        if scene.instances.is_empty() && !is_explained {
            warn_once(Some(&path), ["it holds no triangles, or none within place.radius".into()]);
        }
        losses.warn(&path);
        Ok(Placed::Model(Box::new(scene)))
    }
}

/// The caller names the file that was opened, so a lone tile would be named twice.
fn without_name(cause: String, path: &Path) -> String {
    cause.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&cause).into()
}

fn is_earth_centred(bounds: &WorldBounds) -> bool {
    is_on_earth(bounds.center(), bounds.size().length() / 2.0)
}

/// A tileset does not say. Most of its models decide, so that a stray one does not.
fn are_earth_centred(models: &[Model]) -> bool {
    let first_boxes: Vec<WorldBounds> = models.par_iter().filter_map(|model| model.boxes().next()).collect();
    let votes = first_boxes.iter().filter(|bounds| is_earth_centred(bounds)).count();
    2 * votes >= first_boxes.len()
}

/// Many cities publish bare shapes in glTF's default white, which would vanish against the snow.
fn plaster_blank_materials(scene: &mut Scene) {
    const PLASTER: Vec4 = Vec4::new(0.56, 0.45, 0.33, 1.0);
    let is_blank =
        |material: &Material| material.base_color == Vec4::ONE && material.textures().next().is_none();
    let mut primitives = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if scene.materials.iter().all(is_blank) && primitives.all(|primitive| primitive.colors.is_empty()) {
        for material in &mut scene.materials {
            (material.base_color, material.metallic, material.roughness) = (PLASTER, 0.0, 1.0);
        }
    }
}

fn join(scene: &mut Scene, models: Vec<Upright>) {
    let positions = || {
        let instances = models.par_iter().flat_map(|model| &model.instances);
        instances.map(|(transform, _)| WorldBounds::point(transform.translation))
    };
    let middle = strays::middle(strays::union(positions()), positions);
    if middle.length() > NEAR_ZERO {
        scene.origin = middle.round();
    }

    let scene_from_world = DAffine3::from_translation(-scene.origin);
    let mut merger = Merger::default();
    for mut model in models.into_iter().filter(|model| !model.instances.is_empty()) {
        let first_mesh = merger.adopt_meshes(scene, &mut model.scene);
        for (world_from_mesh, mesh) in model.instances {
            let scene_from_mesh = (scene_from_world * world_from_mesh).as_affine3();
            scene.instances.push(Instance { scene_from_mesh, mesh: first_mesh + mesh });
        }
    }
}
