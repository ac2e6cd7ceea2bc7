//! Makes the scene of a model's objects within a site.

use super::georeference::{Georeference, Y_UP_FROM_Z_UP};
use super::looks::{Materials, Painter};
use super::meshing::{Mesher, Triangles};
use super::model::{Model, Object};
use super::surfaces::Surfaces;
use crate::formats::gltf::{ImageCache, limits};
use crate::formats::linked_files::{finish_sources, load_textures};
use crate::formats::origin::origin_near;
use crate::formats::polygons::{bounds_of, is_in_range};
use crate::formats::report::{Checked, warn_once};
use crate::messages::shortened;
use crate::place::{Chunks, Site};
use crate::scene::{Instance, MAX_INSTANCES, Mesh, Scene, WorldBounds};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::iter::repeat_n;
use std::path::Path;

/// The corners of templates' polygons, once for each copy. A city's trees have a few thousand million.
const MAX_COPIED_CORNERS: u64 = 10_000_000_000;

/// An object in the scene's coordinates.
struct Located<'a> {
    object: &'a Object,
    bounds: WorldBounds,
    /// The index of a template, and where it stands.
    copies: Vec<(usize, DAffine3)>,
}

pub fn place(path: &Path, model: &Model, georeference: &Georeference, site: &Site) -> Checked<Scene> {
    check_copies(model)?;
    let vertices: Vec<DVec3> =
        model.vertices.par_iter().map(|&it| georeference.to_scene(it, &site.frame)).collect();
    let locate = |object| Located::new(object, model, &vertices, georeference, site);
    let objects: Vec<Located> = model.objects.par_iter().map(locate).collect();
    let objects = within_site(objects, site);

    let mut scene = Scene::default();
    scene.place.buildings = Some(objects.iter().filter(|located| located.object.is_building).count());
    let bounds = objects.iter().map(|located| located.bounds).fold(WorldBounds::EMPTY, WorldBounds::union);
    scene.origin = origin_near(bounds.center());
    let painter = load_painter(path, model, &objects, &mut scene)?;
    let mut materials = Materials::new();
    let mut bad_polygons = add_surfaces(&objects, &vertices, &painter, &mut materials, &mut scene);
    bad_polygons.extend(add_copies(&objects, &painter, &mut materials, &mut scene));
    scene.materials = materials.list;

    warn_of(path, bad_polygons, "a polygon that is broken or off the map is left out");
    let bad_textures = objects.iter().map(|it| (it.object, it.object.surfaces.bad_textures));
    warn_of(path, bad_textures, "a polygon with broken texture coordinates gets no texture");
    if scene.instances.is_empty() {
        warn_once(Some(path), ["it has no surfaces to draw here".into()]);
    }
    finish_sources(path, &mut scene)?;
    Ok(scene)
}

fn check_copies(model: &Model) -> Checked<()> {
    let sizes: Vec<usize> =
        model.templates.iter().map(|it| it.corners(&model.template_vertices).count()).collect();
    let copies = || model.objects.iter().flat_map(|object| &object.copies);
    limits::check_count(copies().count() as u64, MAX_INSTANCES as u64, "instances of templates")?;
    let corners = limits::total(copies().map(|copy| sizes[copy.template as usize] as u64));
    limits::check_count(corners, MAX_COPIED_CORNERS, "corners in instances of templates")
}

impl<'a> Located<'a> {
    fn new(
        object: &'a Object,
        model: &Model,
        vertices: &[DVec3],
        reference: &Georeference,
        site: &Site,
    ) -> Self {
        let copies = object.copies.iter();
        let copies: Vec<_> = copies
            .map(|it| (it.template as usize, reference.scene_from_template(it, model, &site.frame)))
            .collect();
        let anchors = copies.iter().map(|(_, transform)| transform.translation);
        Self { object, bounds: bounds_of(object.surfaces.corners(vertices).chain(anchors)), copies }
    }
}

/// A building is kept or left out with all its parts.
fn within_site<'a>(mut objects: Vec<Located<'a>>, site: &Site) -> Vec<Located<'a>> {
    let mut families = vec![WorldBounds::EMPTY; objects.len()];
    for Located { object, bounds, .. } in &objects {
        families[object.root] = families[object.root].union(*bounds);
    }
    objects.retain(|located| {
        let family = families[located.object.root];
        site.includes(family.center().xz(), family.size().xz().length() / 2.0)
    });
    objects
}

/// Loads the textures that `objects` use.
fn load_painter<'a>(
    path: &Path,
    model: &'a Model,
    objects: &[Located],
    scene: &mut Scene,
) -> Checked<Painter<'a>> {
    let templates: BTreeSet<usize> =
        objects.iter().flat_map(|it| &it.copies).map(|&(index, _)| index).collect();
    let of_templates = templates.into_iter().map(|index| &model.templates[index]);
    let shapes = objects.iter().map(|located| &located.object.surfaces).chain(of_templates);
    let used: BTreeSet<u32> = shapes.flat_map(|it: &Surfaces| &it.list).filter_map(|it| it.texture).collect();
    let names = used.into_iter().map(|index| (model.textures[index as usize].image.as_str(), path)).collect();
    let loaded = load_textures(path, names, &ImageCache::default(), scene)?;
    let images = model.textures.iter().map(|texture| loaded.get(&(texture.image.as_str(), path)).copied());
    Ok(Painter { model, images: images.collect() })
}

/// Returns how many bad polygons each object has.
fn add_surfaces<'a>(
    objects: &[Located<'a>],
    vertices: &[DVec3],
    painter: &Painter,
    materials: &mut Materials,
    scene: &mut Scene,
) -> Vec<(&'a Object, usize)> {
    let mesh = |Located { object, bounds, .. }: &Located| {
        let seed = crc32fast::hash(painter.model.objects[object.root].id.as_bytes()).into();
        Mesher { painter, vertices, class: object.class, seed }.mesh(&object.surfaces, bounds.center())
    };
    let meshes: Vec<Triangles> = objects.par_iter().map(mesh).collect();
    let mut chunks = Chunks::default();
    let mut bad_polygons = Vec::new();
    for (located, triangles) in objects.iter().zip(meshes) {
        bad_polygons.push((located.object, triangles.bad_polygons));
        if triangles.anchor.is_finite() {
            chunks.add(triangles.anchor, triangles.into_primitives(materials));
        }
    }
    chunks.add_to(scene, "city objects");
    bad_polygons
}

/// A template gets a mesh for each class of objects that use it. Returns the bad polygons likewise.
fn add_copies<'a>(
    objects: &[Located<'a>],
    painter: &Painter,
    materials: &mut Materials,
    scene: &mut Scene,
) -> Vec<(&'a Object, usize)> {
    let model = painter.model;
    let vertices: Vec<DVec3> =
        model.template_vertices.iter().map(|&vertex| Y_UP_FROM_Z_UP * vertex).collect();
    let template_from_mesh = DAffine3::from_mat3(Y_UP_FROM_Z_UP.transpose());
    let scene_from_world = DAffine3::from_translation(-scene.origin);
    let mut meshes = HashMap::new();
    let mut bad_polygons = Vec::new();
    for &Located { object, ref copies, .. } in objects {
        for &(template, world_from_template) in copies {
            if !is_in_range(world_from_template.translation) || !world_from_template.is_finite() {
                bad_polygons.push((object, 1));
                continue;
            }
            let mesh = *meshes.entry((template, object.class)).or_insert_with(|| {
                let mesher =
                    Mesher { painter, vertices: &vertices, class: object.class, seed: template as u64 };
                let triangles = mesher.mesh(&model.templates[template], DVec3::ZERO);
                bad_polygons.push((object, triangles.bad_polygons));
                let primitives = triangles.into_primitives(materials);
                (!primitives.is_empty()).then(|| {
                    scene.meshes.push(Mesh { name: format!("template {template}"), primitives });
                    scene.meshes.len() as u32 - 1
                })
            });
            let scene_from_mesh = (scene_from_world * world_from_template * template_from_mesh).as_affine3();
            scene.instances.extend(mesh.map(|mesh| Instance { scene_from_mesh, mesh }));
        }
    }
    bad_polygons
}

fn warn_of<'a>(path: &Path, counts: impl IntoIterator<Item = (&'a Object, usize)>, fault: &str) {
    let cases = counts.into_iter().flat_map(|(object, count)| repeat_n(object, count));
    warn_once(Some(path), cases.map(|object| format!("object {:?}: {fault}", shortened(&object.id))));
}
